"""A network's boards, implementations, schemes and MACs side by side."""

from collections.abc import Iterator

import pandas as pd

from motewatt.analysing.ratios import compare
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section
from motewatt.presenting.report.sections.states import stacked_states
from motewatt.presenting.report.views import AMOUNT_KEYS, hold, name_of, shared, studies, varying
from motewatt.results.store import Results
from motewatt.values.units import format_quantity

ORDER = 8

_MAX_BARS = 30


def sections(results: Results) -> Iterator[Section]:
    options: dict[str, list[Block]] = {}
    answers: list[str] = []
    for prefix, points, varied in studies(results):
        choices = [key for key in varied if key not in AMOUNT_KEYS]
        points, held = hold(points[points["role"] == "source"], [key for key in varied if key in AMOUNT_KEYS])
        if differing := varying(points, choices):
            held = ", ".join(filter(None, (shared(points, choices), held)))
            rows = points.nsmallest(_MAX_BARS, "energy_j")
            names = [name_of({key: row[key] for key in differing}) for _, row in rows.iterrows()]
            caption = (
                f"The source's energy over the whole run{f', with {held}' if held else ''}, lowest first."
            )
            if len(points) > _MAX_BARS:
                caption += f" These are the best {_MAX_BARS} of {len(points):,}."
            figure = stacked_states(rows, names, "", lying=True)
            options[prefix.removesuffix(": ")] = [Chart("The alternatives at the source", figure, caption)]
            answers = answers or _answer(results, points, differing, held)
    if options:
        yield Section("Alternatives compared", [Choice("Scenario", options)], answers)


def _answer(results: Results, points: pd.DataFrame, choices: list[str], held: str) -> list[str]:
    best, worst = points.nsmallest(1, "energy_j"), points.nlargest(1, "energy_j")
    if not (ratio := compare(results, worst, best)):
        return []
    least, most = (name_of({key: rows[key].iloc[0] for key in choices}) for rows in (best, worst))
    bounds = (
        f"{ratio.low:.3g} to {ratio.high:.3g}" + ", too small a difference to call" * ratio.too_small_to_call
    )
    return [
        f"The source spends least with {least}: {format_quantity(best['energy_j'].iloc[0], 'J')}"
        f"{f' ({held})' if held else ''}. With {most} it spends {ratio.ratio:.3g} times as much ({bounds})."
    ]
