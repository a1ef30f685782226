"""How far the figures can be trusted: the input that matters most, and differences too small to call."""

import itertools
from collections.abc import Iterator

import pandas as pd

from motewatt.analysing.ratios import compare, quantity
from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section, Table
from motewatt.presenting.report.views import AMOUNT_KEYS, by_point, hold, name_of, point_name, studies
from motewatt.pricing.bounds import Comparison, Swing, swings
from motewatt.results.store import Results, plain
from motewatt.values.units import format_quantity

ORDER = 60

_MAX_POINTS = 6
_MAX_INPUTS = 8
_MAX_COMPARISONS = 40
_MAX_VALUES = 12
_DOUBTFUL_SHARE = 0.01
_NOT_CHOICES = (
    *AMOUNT_KEYS,
    *("log", "seed", "battery", "charge", "harvest", "key", "plaintext", "iv", "duration", "warm_up"),
)

_Pair = tuple[str, str, str, Comparison]
"""The two sides, what they have in common, and the first over the second."""


def sections(results: Results) -> Iterator[Section]:
    points = by_point(results)
    options: dict[str, list[Block]] = {}
    answers: list[str] = []
    unsure: dict[str, None] = {}
    for point in results.examples(_MAX_POINTS):
        row, label = points[points["point"] == point], results.label(point)
        if row["role"].isna().all():  # with no source, the node that uses the most
            row = results.ok[results.ok["point"] == point].nlargest(1, "energy_j")
        energy = quantity(results, row, "energy_j")
        if energy and (found := swings(energy)) and (energy_j := row["energy_j"].iloc[0]):
            who = (
                "the operation's"
                if row["role"].iloc[0] == "bench"
                else f"node {plain(row['node'].iloc[0])}'s"
            )
            options[label or point] = [_tornado(found[:_MAX_INPUTS], energy_j, who)]
            unsure |= {s.input.name: None for s in found if _is_in_doubt(s, energy_j)}
            answers = answers or [_matters_most(found[0], energy_j, who, point_name(results, point))]
    if not options:
        return
    blocks: list[Block] = [Choice("Point", options)]
    if pairs := list(itertools.islice(_pairs(results), _MAX_COMPARISONS)):
        blocks.append(_comparisons(pairs))
        if close := [pair for pair in pairs if pair[3].too_small_to_call and pair[3].ratio != 1]:
            answers.append(_too_close(*close[0]))
    if (timing := _timing(results)) is not None:
        blocks.append(timing)
    doubts = [
        f"The energy rests on figures that are unverified or assumed: {'; '.join(unsure)}. See Error bars."
    ]
    yield Section("Error bars", blocks, answers, doubts=doubts if unsure else ())


def _is_in_doubt(swing: Swing, energy_j: float) -> bool:
    return not swing.input.trusted and abs(swing.high - swing.low) > _DOUBTFUL_SHARE * energy_j


def _matters_most(swing: Swing, energy_j: float, who: str, label: str) -> str:
    doubt = "" if swing.input.trusted else ", which is unverified"
    ends = {"lower": 1 - swing.low / energy_j, "higher": swing.high / energy_j - 1}
    sides = [f"{share:.0%} {side}" for side, share in ends.items() if share > 0.005]
    if len({side.split()[0] for side in sides}) < len(sides):
        sides[1] = "higher"
    effect = f"make {who} energy up to {' or '.join(sides)}" if sides else f"change {who} energy by under 1%"
    return (
        f"The uncertainty that matters most is {swing.input.name}{doubt}. "
        f"By itself it could {effect}{f' ({label})' if label else ''}."
    )


def _too_close(this: str, other: str, held: str, found: Comparison) -> str:
    return (
        f"The difference between {this} and {other} is too small to call: the first may take from "
        f"{1 - found.low:,.1%} less energy to {found.high - 1:,.1%} more{f' ({held})' if held else ''}."
    )


def _tornado(found: list[Swing], energy_j: float, who: str) -> Chart:
    names = [
        style.chart_text(
            s.input.name.removeprefix("the ").rpartition(" on the ")[0] + " *" * (not s.input.trusted)
        )
        for s in found
    ]
    ends = {"At its low end": [s.low for s in found], "At its high end": [s.high for s in found]}
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": names,
            "x": [round(100 * (value / energy_j - 1), 3) for value in values],
            "marker": {"color": colour},
            "hovertemplate": "%{x:+.3~g}%",
        }
        for (name, values), colour in zip(ends.items(), style.PALETTE, strict=False)
    ]
    layout = {
        "barmode": "overlay",
        "height": 150 + 30 * len(found),
        "xaxis": {"title": {"text": "Change in energy (%)"}},
        "yaxis": {"type": "category", "autorange": "reversed"},
    }
    caption = (
        f"What each input alone does to {who} {format_quantity(energy_j, 'J')}. The error bars have them all at one "
        "end at once. A star marks a current that is unverified, or a timing error that is assumed."
    )
    return Chart("The inputs that matter most", style.plain_figure(bars, layout), caption)


def _pairs(results: Results) -> Iterator[_Pair]:
    """For each choice that was swept, its values in order of energy, each against the one below it."""
    for prefix, points, varied in studies(results):
        for key in (key for key in varied if key not in _NOT_CHOICES):
            rows, held = hold(points[points[key].notna()], [other for other in varied if other != key])
            rows = rows.dropna(subset=["energy_j"]).drop_duplicates(key).nsmallest(_MAX_VALUES, "energy_j")
            for place in range(1, len(rows)):
                if found := compare(results, rows.iloc[[place]], rows.iloc[[place - 1]]):
                    this, other = (name_of({key: rows[key].iloc[at]}) for at in (place, place - 1))
                    yield f"{prefix}{this}", other, held, found


def _comparisons(pairs: list[_Pair]) -> Table:
    frame = pd.DataFrame(
        [
            (this, other, c.ratio, c.low, c.high, c.verdict, c.matters_most, held)
            for this, other, held, c in pairs
        ],
        columns=["this", "against", "ratio", "low", "high", "verdict", "matters most", "with"],
    )
    caption = (
        "The whole energy of the source, or else of the first node. A current that both sides use moves both, "
        "and so does the timing error of the same code, so these bounds are tighter than the two error bars."
    )
    return Table("Which differences are real", frame, caption)


def _timing(results: Results) -> Table | None:
    if results.manifest.command == "import":
        return None
    ok = results.points[results.points["status"] == "ok"]
    accelerated = set(results.states["point"][results.states["accelerator"].str.endswith("busy")])
    rows: dict[tuple[object, ...], None] = {}
    for point in (*ok.drop_duplicates(["board", "timing"]).index, *sorted(accelerated)):
        pricing = results.pricing(point)
        for part in ("cpu", "accelerator") if point in accelerated else ("cpu",):
            timing = pricing.tariff.timing[part]
            rows[
                pricing.board, part, timing.error, "measured" if timing.measured else "assumed", timing.basis
            ] = None
    frame = pd.DataFrame(list(rows), columns=["board", "part", "error", "trust", "basis"])
    return Table("Timing errors", frame, units={"error": "%"})
