"""Budgets, and the points that failed, were skipped or came with a warning."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from motewatt.presenting.report.blocks import Block, Section, Table
from motewatt.results.store import Results

ORDER = 0

_MAX_MESSAGES = 500
_GRAVITY = ("failed", "warning", "skipped", "note")


def sections(results: Results) -> Iterator[Section]:
    blocks: list[Block] = []
    answers = []
    if checks := results.manifest.checks:
        rows = [(check.name, "holds" if check.passed else "FAILS", check.message) for check in checks]
        blocks.append(Table("Budgets and checks", pd.DataFrame(rows, columns=["check", "result", "detail"])))
        if broken := [check for check in checks if not check.passed]:
            answers.append(
                f"{len(broken)} of {len(checks)} checks fail, first {broken[0].name}: {broken[0].message}"
            )
    failed = results.points["reason"][results.points["status"] == "failed"]
    if len(failed):
        answers.append(f"{len(failed):,} of {len(results.points):,} points failed. {failed.iloc[0][:300]}")
    if messages := _messages(results):
        frame = pd.DataFrame(messages[:_MAX_MESSAGES], columns=["kind", "message", "points", "such as"])
        caption = f"The first {_MAX_MESSAGES} of {len(messages):,}." if len(messages) > _MAX_MESSAGES else ""
        blocks.append(Table("Failures, warnings and notes", frame, caption))
    if blocks:
        yield Section("Checks and notes", blocks, answers)


def _messages(results: Results) -> list[tuple[str, str, int, str]]:
    points: dict[tuple[str, str], list[str]] = defaultdict(list)
    for point, status, reason in results.points[["status", "reason"]].itertuples():
        record = results.manifest.points[point]
        said = [*(("warning", text) for text in record.warnings), *(("note", text) for text in record.notes)]
        for message in said if status == "ok" else [(status, reason), *said]:
            points[message].append(point)
    ordered = sorted(points.items(), key=lambda item: _GRAVITY.index(item[0][0]))
    return [(kind, text, len(ids), results.label(ids[0]) or ids[0]) for (kind, text), ids in ordered]
