"""Energy against each amount that was swept, and a heat map over two of them."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pandas as pd

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section
from motewatt.presenting.report.views import AMOUNT_KEYS, groups, hold, split_keys, studies
from motewatt.results.store import Results, plain
from motewatt.values.units import format_quantity

ORDER = 30

_MAX_SERIES = 8
_MAX_CHARTS = 12
_MAX_TICKS = 10
_AXES = {
    "payload": "Payload (bytes)",
    "interval": "Interval (s)",
    "tx_power": "Transmit power (dBm)",
    "loss": "Share of frames lost",
}


@dataclass(frozen=True)
class _Measure:
    title: str
    stem: str
    """Of the columns `STEM_j` and, if there are bounds, `STEM_low_j` and `STEM_high_j`."""


_OF_A_NETWORK = (
    _Measure("The source's energy", "energy"),
    _Measure("All nodes' energy", "total_energy"),
    _Measure("The source's cipher energy per packet", "cipher_energy"),
)
_OF_A_BENCH = (_Measure("Energy of the operation", "energy"),)


def sections(results: Results) -> Iterator[Section]:
    lines: dict[str, dict[str, list[Block]]] = {key: {} for key in AMOUNT_KEYS}
    answers: dict[str, list[str]] = {}
    maps: dict[str, list[Block]] = {}
    for prefix, points, varied in studies(results):
        axes = [key for key in AMOUNT_KEYS if key in varied and pd.api.types.is_numeric_dtype(points[key])]
        others = [key for key in varied if key not in axes]
        is_bench = (points["role"] == "bench").all()
        measures = _OF_A_BENCH if is_bench else _OF_A_NETWORK
        for axis in axes:
            if is_bench and axis == "payload":
                continue  # the ciphers' section draws that
            held, words = hold(points, [key for key in axes if key != axis])
            series, facets = split_keys(held, others, _MAX_SERIES)
            for name, facet in itertools.islice(groups(held, facets), _MAX_CHARTS):
                drawn = [(label, rows.sort_values(axis)) for label, rows in groups(facet, series)]
                if drawn := [(label, rows) for label, rows in drawn if rows[axis].nunique() > 1]:
                    charts = [
                        _lines(drawn, axis, m, words) for m in measures if facet[f"{m.stem}_j"].sum() > 0
                    ]
                    lines[axis][f"{prefix}{name}"] = [*charts]
                    context = ", ".join(filter(None, (prefix[:-2], name, drawn[0][0], words)))
                    answers.setdefault(axis, [_answer(drawn[0][1], axis, measures, context)])
        if len(axes) > 1:
            held, words = hold(points, axes[2:])
            for name, facet in itertools.islice(groups(held, others), _MAX_CHARTS):
                if facet[axes[0]].nunique() > 1 and facet[axes[1]].nunique() > 1:
                    maps[f"{prefix}{name}"] = [_heat_map(facet, axes[:2], m, words) for m in measures[:2]]
    for axis, options in lines.items():
        if options:
            yield Section(
                f"Energy against {axis.replace('_', ' ')}", [Choice("Show", options)], answers[axis]
            )
    if maps:
        yield Section("Two sweeps at once", [Choice("Show", maps)])


def _axis_title(key: str) -> str:
    return _AXES.get(key, key.capitalize())


def _colour_name(series: str) -> str:
    return series.partition(", ")[2] or series


def _dash_name(series: str) -> str:
    return series.partition(", ")[0] if ", " in series else ""


def _lines(series: Sequence[tuple[str, pd.DataFrame]], axis: str, measure: _Measure, held: str) -> Chart:
    column = f"{measure.stem}_j"
    factor, unit = style.axis_unit(max(rows[column].max() for _, rows in series), "J")
    # The first key of a series is told by the dash, so that two lines that nearly coincide both show.
    colours = list(dict.fromkeys(_colour_name(name) for name, _ in series))
    dashes = list(dict.fromkeys(_dash_name(name) for name, _ in series))
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(rows) <= 30 else "lines",
            "name": style.chart_text(name),
            "x": rows[axis].tolist(),
            "y": (rows[column] * factor).tolist(),
            "error_y": style.error_bars(rows, measure.stem, factor) | {"visible": len(rows) <= 30},
            "hovertemplate": f"%{{y:.4~g}} {unit}",
            **style.series_style(colours.index(_colour_name(name)), dashes.index(_dash_name(name))),
        }
        for name, rows in series
    ]
    values = sorted({value for _, rows in series for value in rows[axis].dropna()})
    legible = all(b - a >= (values[-1] - values[0]) / _MAX_TICKS for a, b in itertools.pairwise(values))
    layout = {
        "xaxis": {"title": {"text": _axis_title(axis)}, **({"tickvals": values} if legible else {})},
        "yaxis": {"title": {"text": f"Energy ({unit})"}, "rangemode": "tozero"},
        "showlegend": len(series) > 1,
    }
    caption = f"With {held}." if held else ""
    return Chart(f"{measure.title} against {axis}", style.plain_figure(traces, layout), caption, half=True)


def _heat_map(points: pd.DataFrame, axes: Sequence[str], measure: _Measure, held: str) -> Chart:
    grid = points.pivot_table(index=axes[1], columns=axes[0], values=f"{measure.stem}_j")
    factor, unit = style.axis_unit(grid.max().max(), "J")
    trace = {
        "type": "heatmap",
        "x": [plain(value) for value in grid.columns],
        "y": [plain(value) for value in grid.index],
        "z": [[float(f"{value * factor:.4g}") for value in row] for row in grid.to_numpy()],
        "colorscale": "Cividis",
        "colorbar": {"title": {"text": unit}, "thickness": 14},
        "texttemplate": "%{z:.3~g}" if max(grid.shape) <= 10 else "",
        "hovertemplate": f"{axes[0]} %{{x}}, {axes[1]} %{{y}}: %{{z}} {unit}<extra></extra>",
    }
    layout = {
        f"{letter}axis": {"title": {"text": _axis_title(key)}, "type": "category", "showgrid": False}
        for letter, key in zip("xy", axes, strict=True)
    }
    title = f"{measure.title} over {axes[0]} and {axes[1]}"
    return Chart(title, style.plain_figure([trace], layout), f"With {held}." if held else "", half=True)


def _answer(rows: pd.DataFrame, axis: str, measures: Sequence[_Measure], context: str) -> str:
    """More hops show in all nodes' energy, and anything else at the source."""
    measure = measures[1] if axis == "hops" and len(measures) > 1 else measures[0]
    rows = rows.dropna(subset=[axis])
    first, last = (format_quantity(rows[f"{measure.stem}_j"].iloc[place], "J") for place in (0, -1))
    change = f"stays at {first}" if first == last else f"goes from {first} to {last}"
    return (
        f"{measure.title} {change} as {axis} goes from {plain(rows[axis].iloc[0])} to "
        f"{plain(rows[axis].iloc[-1])}{f' ({context})' if context else ''}."
    )
