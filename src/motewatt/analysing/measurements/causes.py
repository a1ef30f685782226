"""Why a claim was not reproduced, as far as the results show. Each sentence is worked out from them."""

import math
import re
import statistics
from collections.abc import Sequence

from motewatt.analysing.measurements.claims import NOT_RUN, REPRODUCED, Claim, median
from motewatt.analysing.measurements.match import Pair
from motewatt.values.units import format_quantity

_TIME_OF = {"cipher_energy_j": "cipher_s", "setup_energy_j": "setup_s", "energy_j": "duration_s"}
_TIME_OF |= {"tx_j": "tx_s", "rx_j": "rx_s", "cpu_j": "cpu_s", "phase_energy_j": "phase_s"}
# A variant is worth naming if it leaves at most this share of the gap, in logarithms.
_NARROWS = 0.8
_AGREES = "which agrees"
_NEARER = "which is nearer but leaves a gap"


def cause(claim: Claim, others: Sequence[Claim]) -> str:
    """`others` are the scenario's claims, among which an energy may find its time."""
    missing = [pair.problem.partition("\n")[0] for pair in claim.pairs if pair.problem]
    if claim.verdict == NOT_RUN:
        return missing[0]
    sentences = []
    if claim.verdict != REPRODUCED:
        evidence = dict.fromkeys(pair.evidence for pair in claim.run)
        power = _power(claim, others)
        what_if = _what_if(claim)
        variant = _variant(claim, must_agree=bool(power or what_if))
        found = [power or _line(claim), what_if, variant, *evidence]
        sentences = [_outliers(claim), *found] if any(found) else [_outliers(claim), _no_variant(claim)]
    if missing:
        sentences.append(f"{len(missing)} of {len(claim.pairs)} figures have none of ours. {missing[0]}")
    return " ".join(filter(None, sentences))


def closed_by(claim: Claim) -> str:
    """The what-if or the setting with which a claim that is not reproduced would be, if there is one."""
    if claim.verdict in (REPRODUCED, NOT_RUN):
        return ""
    label, assumed = _assumed(claim)
    candidates = {label: assumed, **_variants(claim)}
    return next((name for name, ours in candidates.items() if name and _agrees(claim, ours)), "")


def _outliers(claim: Claim) -> str:
    off = [pair for pair in claim.run if not pair.agrees(pair.ours)]
    if len(off) == len(claim.run):
        return ""
    worst = max(off, key=lambda pair: _distance(pair.ratio))
    own = [
        f"{key}={value}"
        for key, value in worst.figure.where.items()
        if any(pair.figure.where.get(key) != value for pair in claim.run)
    ]
    return (
        f"Ours agrees with {len(claim.run) - len(off)} of {len(claim.run)} figures, and is furthest off at "
        f"{' '.join(own) or f'line {worst.figure.line}'}, with a ratio of {worst.ratio:.3g}."
    )


def _power(claim: Claim, others: Sequence[Claim]) -> str:
    """An energy is a time and a power. Where both were measured, the gap splits between them."""
    times = {
        (pair.figure.quantity, *sorted(pair.figure.where.items())): pair
        for other in others
        for pair in other.run
    }
    both = []
    for pair in claim.run if claim.run[0].formula.unit == "J" else ():
        quantity = re.sub(r"\w+", lambda word: _TIME_OF.get(word[0], word[0]), pair.figure.quantity)
        time = times.get((quantity, *sorted(pair.figure.where.items())))
        if time and time.formula.unit == "s" and time.ours and time.figure.value:
            both.append((pair.figure.value / time.figure.value, pair.ours / time.ours, time.ratio))
    if not both:
        return ""
    theirs, ours, time_ratio = map(statistics.median, zip(*both, strict=True))
    return (
        f"Their energy over their time is {format_quantity(theirs, 'W')}, and ours is {format_quantity(ours, 'W')}; "
        f"our time is {time_ratio:.3g} times theirs."
    )


def _what_if(claim: Claim) -> str:
    label, assumed = _assumed(claim)
    if not label:
        return ""
    if problems := [pair.what_if.problem for pair in claim.run if pair.what_if and pair.what_if.problem]:
        return f"With {label}: {problems[0].splitlines()[0]}"
    if _agrees(claim, assumed):
        return _with(claim, label, assumed, _AGREES)
    verdict = _NEARER if _narrows(claim, assumed) else "which does not close the gap"
    return _with(claim, label, assumed, verdict)


def _assumed(claim: Claim) -> tuple[str, list[float]]:
    """The what-if's label and values. A figure that has none keeps ours."""
    labels = dict.fromkeys(pair.what_if.label for pair in claim.run if pair.what_if)
    return " or ".join(labels), [(pair.what_if or pair).ours for pair in claim.run]


def _with(claim: Claim, name: str, values: Sequence[float], verdict: str) -> str:
    facts = [f"ours is {claim.amount(values[0])}"] if len(claim.run) == 1 else []
    if not (facts and claim.run[0].figure.bound):
        facts.append(f"the ratio is {median(_ratios(claim, values)):.3g}")
    return f"With {name}, {' and '.join(facts)}, {verdict}."


def _agrees(claim: Claim, values: Sequence[float]) -> bool:
    return all(map(Pair.agrees, claim.run, values))


def _narrows(claim: Claim, values: Sequence[float]) -> bool:
    return _gap(claim, values) < _NARROWS * _gap(claim, [pair.ours for pair in claim.run])


def _variant(claim: Claim, must_agree: bool) -> str:
    """The scenario's other setting that agrees, or that overshoots, or that comes nearest.

    Once a gap is split into power and time, slower code that makes up for a lower power is no cause.
    """
    values = _variants(claim)
    ratios = {name: median(_ratios(claim, ours)) for name, ours in values.items()}
    nearest = sorted(values, key=lambda name: round(_gap(claim, values[name]), 6))
    is_off = abs(claim.ratio - 1) > claim.run[0].figure.tolerance
    verdicts = {
        _AGREES: [name for name in values if _agrees(claim, values[name])],
        "so theirs lies between": [
            name for name in nearest if is_off and (ratios[name] < 1) != (claim.ratio < 1)
        ],
        _NEARER: [name for name in nearest if _narrows(claim, values[name])],
    }
    for verdict, names in list(verdicts.items())[: 1 if must_agree else None]:
        for name in names[:1]:
            return _with(claim, name, values[name], verdict)
    return ""


def _no_variant(claim: Claim) -> str:
    ratios = {name: median(_ratios(claim, ours)) for name, ours in _variants(claim).items()}
    moved = {
        name: ratio for name, ratio in ratios.items() if abs(ratio - claim.ratio) > 0.01 * abs(claim.ratio)
    }
    if abs(claim.ratio - 1) <= claim.run[0].figure.tolerance and moved:
        return "No other point of the scenario closes the gap."
    if not moved:
        return "No other point of the scenario changes it, so the runs do not show the cause."
    name = min(moved, key=lambda name: abs(moved[name] - 1))
    return f"No other point of the scenario closes the gap: with {name}, the ratio is {moved[name]:.3g}."


def _variants(claim: Claim) -> dict[str, list[float]]:
    """Those that every figure has."""
    names = [name for name in claim.run[0].variants if all(name in pair.variants for pair in claim.run)]
    return {name: [pair.variants[name] for pair in claim.run] for name in names}


def _ratios(claim: Claim, values: Sequence[float]) -> list[float]:
    return list(map(Pair.ratio_of, claim.run, values))


def _gap(claim: Claim, values: Sequence[float]) -> float:
    return statistics.fmean(map(_distance, _ratios(claim, values)))


def _distance(ratio: float) -> float:
    return abs(math.log(ratio)) if ratio > 0 else 10


def _line(claim: Claim) -> str:
    """Where both sides lie on straight lines, the gap splits into a part that grows and a fixed part."""
    if not claim.axis or claim.run[0].figure.percent:
        return ""
    steps = [float(pair.figure.where[claim.axis]) for pair in claim.run]
    sides = ([pair.figure.value for pair in claim.run], [pair.ours for pair in claim.run])
    if any(len(set(side)) == 1 or abs(statistics.correlation(steps, side)) < 0.95 for side in sides):
        return ""
    theirs, ours = (statistics.linear_regression(steps, side) for side in sides)
    return (
        f"As straight lines, theirs is {claim.amount(theirs.intercept)} + {claim.amount(theirs.slope)} × "
        f"{claim.axis}, and ours {claim.amount(ours.intercept)} + {claim.amount(ours.slope)} × {claim.axis}."
    )
