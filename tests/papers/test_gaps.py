"""All five studies, run whole: each figure has ours beside it, and each gap has its evidence and its reason.

Nothing here needs a gap to exist, so coming nearer to a paper fails no test.
"""

import re

import numpy as np
import pytest

from motewatt.analysing.measurements.causes import cause
from motewatt.analysing.measurements.claims import DIFFERS, SAME_TREND, claims_of
from motewatt.results.store import Results

GAP = (DIFFERS, SAME_TREND)
RESTATED_GAP = re.compile(r"^Ours agrees with \d+ of \d+ figures, .*?, with a ratio of \S+\.(?: |$)")
NEARLY_AGREES = "No other point of the scenario closes the gap."
"""Said in place of a figure where the median is within its tolerance, and other points were tried."""


@pytest.fixture(scope="module")
def results(run):
    results = run("papers")
    assert results.passed
    return results


@pytest.fixture(scope="module")
def claims(results):
    return claims_of(results)


@pytest.fixture(scope="module")
def shaken(results):
    """The same claims, from copies of the results with noise on every measured value.

    A figure that comes from the runs moves with them. A digit in a label, a message or a paper does not.
    Each noise is added once and taken away once, so that it cannot close a gap both times.
    """
    return [claims_of(with_noise(results, seed, spread)) for seed in (1, 2) for spread in (0.2, -0.2)]


def with_noise(results, seed, spread):
    copy, random = Results(results.folder), np.random.default_rng(seed)
    for table in (copy.table, copy.phases):
        for column in table.select_dtypes("number").columns.difference([*copy.manifest.keys, "node"]):
            table[column] = table[column] * random.lognormal(size=len(table)) ** spread
    return copy


def explanation(claim, claims):
    """The cause as the report gives it, without the sentence that only says where the gap is."""
    return RESTATED_GAP.sub("", cause(claim, [other for other in claims if other.scenario == claim.scenario]))


def numbers(text):
    return set(re.findall(r"\d+(?:[.,]\d+)*", text))


def test_every_study_is_compared(claims):
    studies = {claim.scenario for claim in claims if claim.run}
    assert studies >= {"forte", "hung-hsu", "rizvi", "tsao", "zambonin"}


def test_only_a_missing_cooja_leaves_a_figure_or_a_what_if_without_ours(claims):
    problems = [
        (claim.name, side.problem)
        for claim in claims
        for pair in claim.pairs
        for side in filter(None, (pair, pair.what_if))
        if side.problem
    ]
    assert [(name, problem) for name, problem in problems if "Cooja" not in problem] == []


def test_each_evidence_cell_gives_a_figure_from_the_runs(claims, shaken):
    unmoved = [
        pair.evidence
        for claim, *versions in zip(claims, *shaken, strict=True)
        for pair, *twins in zip(claim.pairs, *(version.pairs for version in versions), strict=True)
        if pair.evidence and all(twin.evidence == pair.evidence for twin in twins)
    ]
    assert unmoved == []


def test_the_cause_of_each_gap_has_a_figure_from_the_runs(claims, shaken):
    def has_evidence(index):
        said = explanation(claims[index], claims)
        versions = [explanation(each[index], each) for each in shaken if each[index].verdict in GAP]
        return said == NEARLY_AGREES or any(numbers(said) - numbers(version) for version in versions)

    assert [c.name for index, c in enumerate(claims) if c.verdict in GAP and not has_evidence(index)] == []


def test_each_gap_has_a_reason_in_words(claims):
    assert [claim.name for claim in claims if claim.verdict in GAP and not claim.note] == []
