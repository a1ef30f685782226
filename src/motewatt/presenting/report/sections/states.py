"""Where each node's energy goes."""

from collections.abc import Iterator

import pandas as pd
import plotly.graph_objects as go

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section
from motewatt.presenting.report.views import point_name
from motewatt.results.store import Results, plain
from motewatt.values.units import format_quantity

ORDER = 10

_MAX_POINTS = 24
_CAPTION = "Whiskers span the bounds that the currents' ranges and the timing error allow."


def sections(results: Results) -> Iterator[Section]:
    priced = results.ok[results.ok["energy_j"] > 0]
    options: dict[str, list[Block]] = {}
    answers: list[str] = []
    for point in results.examples(_MAX_POINTS):
        rows = priced[priced["point"] == point]
        if len(rows):
            names = [
                f"{plain(node)} {role}" if isinstance(role, str) else plain(node)
                for node, role in zip(rows["node"], rows["role"], strict=True)
            ]
            chart = Chart("Energy per node, by state", stacked_states(rows, names, "Node"), _CAPTION)
            options[results.label(point) or point] = [chart]
            answers = answers or [_answer(rows, point_name(results, point))]
    if options:
        yield Section("Energy by state", [Choice("Point", options)], answers)


def stacked_states(rows: pd.DataFrame, names: list[str], axis: str, *, lying: bool = False) -> go.Figure:
    """A bar for each row, with its bounds."""
    factor, unit = style.axis_unit(rows["energy_j"].max(), "J")
    along, across = ("y", "x") if lying else ("x", "y")
    labels = [style.chart_text(name) for name in names]
    bars = [
        {
            "type": "bar",
            "name": label,
            "orientation": "h" if lying else "v",
            along: labels,
            across: (rows[f"{state}_j"] * factor).tolist(),
            "marker": {"color": colour},
            "hovertemplate": f"%{{{across}:.4~g}} {unit}",
        }
        for state, (label, colour) in style.STATES.items()
        if rows[f"{state}_j"].sum() > 0
    ]
    whiskers = {
        "type": "scatter",
        "mode": "markers",
        "name": "Total",
        "showlegend": False,
        along: labels,
        across: (rows["energy_j"] * factor).tolist(),
        "marker": {"size": 1, "color": style.NEUTRAL},
        f"error_{across}": style.error_bars(rows, "energy", factor),
        "hovertemplate": f"%{{{across}:.4~g}} {unit}",
    }
    layout = {
        "barmode": "stack",
        "bargap": 0.25 if len(rows) > 2 else 0.6,
        "legend": {"traceorder": "normal"},
        f"{along}axis": {
            "type": "category",
            "title": {"text": axis},
            "autorange": "reversed" if lying else True,
        },
        f"{across}axis": {"title": {"text": f"Energy ({unit})"}},
        **({"height": 140 + 28 * len(rows)} if lying else {}),
    }
    return style.plain_figure([*bars, whiskers], layout)


def _answer(rows: pd.DataFrame, label: str) -> str:
    row = rows.iloc[int(rows["energy_j"].to_numpy().argmax())]
    state = max(style.STATES, key=lambda state: row[f"{state}_j"] if pd.notna(row[f"{state}_j"]) else 0)
    low, high = row["energy_low_j"], row["energy_high_j"]
    bounds = f" ({format_quantity(low, 'J')} to {format_quantity(high, 'J')})" if pd.notna(low) else ""
    who = "The operation takes" if row["role"] == "bench" else f"Node {plain(row['node'])} uses"
    most = f" the most of {len(rows)} nodes:" if len(rows) > 1 else ""
    during = f" in {format_quantity(row['duration_s'], 's')}" if pd.notna(row["duration_s"]) else ""
    sentence = (
        f"{who}{most} {format_quantity(row['energy_j'], 'J')}{bounds}{during}, "
        f"{row[f'{state}_j'] / row['energy_j']:.0%} of it for {style.STATE_WORDS[state]}"
    )
    return sentence + (f" ({label})." if label else ".")
