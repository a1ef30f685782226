"""Which implementation a mote should use: benches ranked, and set against payload, flash and hardware."""

import itertools
from collections.abc import Iterator

from motewatt.presenting.report.blocks import Block, Choice, Section
from motewatt.presenting.report.ciphers import charts, hardware, ranking
from motewatt.presenting.report.ciphers.contests import contests
from motewatt.results.store import Results

ORDER = 7

_MAX_CONTESTS = 16
_MAX_ANSWERS = 3


def sections(results: Results) -> Iterator[Section]:
    ranked: dict[str, list[Block]] = {}
    sized: dict[str, list[Block]] = {}
    winners: dict[str, str] = {}
    crossings: list[hardware.Crossing] = []
    for contest in itertools.islice(contests(results), _MAX_CONTESTS):
        if contest.rows.groupby("name")["payload"].nunique().max() > 1:
            sized[contest.label] = [charts.against_payload(contest)]
        if len(contest.finalists) > 1:
            table = ranking.ranking(results, contest)
            ranked[contest.label] = [
                charts.ranked(contest),
                charts.against_flash(contest),
                table,
                ranking.costs(contest),
            ]
            winners.setdefault(contest.board, ranking.answer(results, contest))
            crossings += hardware.crossings(results, contest)
    if ranked:
        yield Section("Implementations ranked", [Choice("Show", ranked)], [*winners.values()][:_MAX_ANSWERS])
    if sized:
        yield Section("Cipher energy against payload", [Choice("Show", sized)])
    if crossings:
        yield Section("Hardware against software", [hardware.table(crossings)], [crossings[0].sentence])
