"""What distributing the rounds saves against end-to-end encryption, stated three ways."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from motewatt.analysing.ratios import Measure, compare
from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section, Table, Text
from motewatt.presenting.report.views import groups, hold, name_of, shared, split_keys, studies, varying
from motewatt.pricing.bounds import Comparison
from motewatt.results.store import Results

ORDER = 8

WAYS: dict[Measure, str] = {
    "cipher_energy_j": "Source's cipher energy",
    "energy_j": "Source's whole energy",
    "lifetime_s": "Network lifetime",
}
_PHRASES = {
    "cipher_energy_j": ("cuts", "raises", "the source's cipher energy"),
    "energy_j": ("cuts", "raises", "its whole energy"),
    "lifetime_s": ("shortens", "lengthens", "the network's life"),
}
_OF_THE_SCHEME = ("scheme", "split", "trusted")
_AXES = {"hops": "Hops", "payload": "Payload (bytes)"}
_MAX_SERIES, _MAX_ROWS, _MAX_CASES, _MAX_WEAKEST = 8, 500, 12, 12
_MAX_SPLIT_LETTERS = 40
_EXPLANATION = (
    "A positive figure is a gain from distributing the rounds: less energy, or a longer time to the first "
    "death. The first is the figure that Forte, Cirani and Ferrari give. The second adds the radio and sleep, "
    "which distributing does not shrink, and the round counter's byte. The third also counts the relays, "
    "which take over the rounds and, since they receive as well as send, usually die first."
)
_UNEQUAL = (
    "At some points one scheme needs a longer interval than the other, and so sends fewer packets a day. Only "
    "the cipher's energy is compared there. Give an `interval` that is long enough for both."
)
_ONE_SEED = (
    "Frames are lost at random, and each scheme ran with one seed, so part of the difference may be chance. "
    "With `repeats: 10` the bounds include that."
)


def sections(results: Results) -> Iterator[Section]:
    for prefix, points, varied in studies(results):
        if {"end-to-end", "distributed"} <= set(points["scheme"]):
            pairs = _pairs(results, points, varied)
            if len(pairs):
                yield _section(results, prefix, pairs, varied)


def _pairs(results: Results, points: pd.DataFrame, varied: Sequence[str]) -> pd.DataFrame:
    """The distributed points that have an end-to-end twin, each with the three gains as shares."""
    rows = results.ok[results.ok["point"].isin(points["point"])]
    at_sources = rows[rows["role"] == "source"].groupby("point")[["cipher_energy_j", "energy_j"]].sum()
    measures = at_sources.join(rows.groupby("point")["lifetime_s"].min())
    common = ["scenario", *(key for key in varied if key not in _OF_THE_SCHEME)]
    twins = points[points["scheme"] == "end-to-end"].drop_duplicates(common)
    pairs = points[points["scheme"] == "distributed"].merge(
        twins[common].assign(twin=twins["point"], twin_interval=twins["interval"]), on=common
    )
    ratios = measures.loc[pairs["point"]].reset_index(drop=True) / measures.loc[pairs["twin"]].to_numpy()
    ratios.loc[pairs["interval"] != pairs["twin_interval"], ["energy_j", "lifetime_s"]] = math.nan
    return pairs.assign(**{label: _gain(measure, ratios[measure]) for measure, label in WAYS.items()})


def _gain(measure: Measure, ratio: Any) -> Any:
    return ratio - 1 if measure == "lifetime_s" else 1 - ratio


def _section(results: Results, prefix: str, pairs: pd.DataFrame, swept: list[str]) -> Section:
    varied = [key for key in swept if pairs[key].nunique() > 1]
    largest, held = hold(pairs, [key for key in _AXES if key in varied])
    others = [key for key in swept if key not in (*_AXES, "scheme")]
    held = ", ".join(filter(None, (shared(largest, [key for key in others if key != "split"]), held)))
    others = [key for key in others if key == "split" or varying(largest, [key])]
    cases = largest.head(_MAX_CASES).to_dict("records")
    compared = [_comparisons(results, case) for case in cases]
    names = [_name(case, others) or "distributed" for case in cases]
    summary = pd.DataFrame(
        {"Case": name} | {label: _in_words(measure, own[measure]) for measure, label in WAYS.items()}
        for name, own in zip(names, compared, strict=True)
    )
    sources = results.ok[results.ok["point"].isin(pairs["point"]) & (results.ok["role"] == "source")]
    caption = (
        f"With {held}. " * bool(held)
        + "The sources' energies are added up. " * bool(sources["point"].duplicated().any())
        + "Errors that both schemes share cancel, and the bounds in brackets are from those that are left."
        + " They include the spread between seeds." * bool((pairs["repeats"] > 1).any())
    )
    blocks: list[Block] = [Text(_EXPLANATION), Table("The saving, three ways", summary, caption)]
    if (pairs["interval"] != pairs["twin_interval"]).any():
        blocks.append(Text(_UNEQUAL, warning=True))
    if ((pairs["repeats"] == 1) & (pd.to_numeric(pairs["loss"], errors="coerce") != 0)).any():
        blocks.append(Text(_ONE_SEED, warning=True))
    capped = results.ok["point"].isin([*pairs["point"], *pairs["twin"]]) & (
        results.ok["lifetime_s"] == results.ok.groupby("point")["lifetime_s"].transform("min")
    )
    if (results.ok["lifetime_limit"][capped] == "shelf life").any():
        blocks.append(Text("Where the batteries' shelf life ends first, no scheme changes the lifetime."))
    charts = {key: _charts(pairs, key, varied) for key in _AXES if key in varied}
    for options in filter(None, charts.values()):
        blocks.append(Choice("With", options) if len(options) > 1 else options[""][0])
    if len(pairs) > len(cases):
        listed = pairs[[*varied, *WAYS.values()]].head(_MAX_ROWS)
        cut = f"The first {_MAX_ROWS} of {len(pairs):,}." if len(pairs) > _MAX_ROWS else ""
        blocks.append(Table("The saving at each point", listed, cut, dict.fromkeys(WAYS.values(), "%")))
    where = ", ".join(filter(None, [_name(cases[-1], others), held]))
    return Section(f"{prefix}Is distributing the rounds worth it?", blocks, [_answer(where, compared[-1])])


def _name(case: Mapping[Hashable, Any], keys: Sequence[str]) -> str:
    cells = {key: case[key] for key in keys}
    if len(str(cells.get("split"))) > _MAX_SPLIT_LETTERS:
        cells["split"] = f"the split of point {case['point']}"
    return name_of(cells)


def _comparisons(results: Results, case: Mapping[Hashable, Any]) -> dict[Measure, Comparison | None]:
    a, b = (results.ok[results.ok["point"] == case[each]] for each in ("point", "twin"))
    sources = a[a["role"] == "source"], b[b["role"] == "source"]
    weakest = a.nsmallest(_MAX_WEAKEST, "lifetime_s"), b.nsmallest(_MAX_WEAKEST, "lifetime_s")
    return {
        way: _compare(results, *(weakest if way == "lifetime_s" else sources), way)
        if math.isfinite(case[label])
        else None
        for way, label in WAYS.items()
    }


def _compare(results: Results, a: pd.DataFrame, b: pd.DataFrame, way: Measure) -> Comparison | None:
    """With the bounds widened by the 95% intervals over seeds, where there are any."""
    comparison, column = compare(results, a, b, way), f"{way}_ci95"
    if comparison is None or column not in a:
        return comparison
    sides = (rows.head(1) if way == "lifetime_s" else rows for rows in (a, b))
    chance = math.hypot(*(math.hypot(*rows[column].dropna()) / (rows[way].sum() or 1) for rows in sides))
    return replace(comparison, low=comparison.low / (1 + chance), high=comparison.high * (1 + chance))


def _in_words(measure: Measure, comparison: Comparison | None) -> str:
    if comparison is None or not math.isfinite(comparison.ratio):
        return ""
    low, high = sorted(_gain(measure, ratio) for ratio in (comparison.low, comparison.high))
    gain = _percent(_gain(measure, comparison.ratio))
    if _percent(low) == _percent(high):
        return gain
    return f"{gain} ({_percent(low)} to {_percent(high)}{', too small to call' * (low < 0 < high)})"


def _percent(share: float) -> str:
    return f"{share:+.1%}" if abs(share) >= 0.0005 else "0.0%"


def _answer(where: str, comparisons: dict[Measure, Comparison | None]) -> str:
    changes: list[str] = []
    for measure, comparison in comparisons.items():
        if comparison and math.isfinite(change := comparison.ratio - 1):
            less, more, thing = _PHRASES[measure]
            thing = thing if changes else thing.replace("its", "the source's")
            moved = f"{less if change < 0 else more} {thing} by {abs(change):.1%}"
            moved += " (too small to call)" * (comparison.low < 1 < comparison.high)
            changes.append(moved if abs(change) >= 0.0005 else f"leaves {thing} as it is")
    *first, last = changes or ["changes nothing that can be measured"]
    listed = f"{', '.join(first)} and {last}" if first else last
    return f"Distributing the rounds {listed}{f' ({where})' if where else ''}."


def _charts(pairs: pd.DataFrame, axis: str, varied: Sequence[str]) -> dict[str, list[Block]]:
    """One chart, or one for each value of the keys that do not fit into its legend."""
    pairs, held = hold(pairs, [key for key in _AXES if key != axis and key in varied])
    series, rest = split_keys(pairs, [key for key in varied if key not in _AXES], _MAX_SERIES)
    parts = [(name, part) for name, part in groups(pairs, rest) if part[axis].nunique() > 1][:_MAX_CASES]
    if len(parts) == 1:
        held = ", ".join(filter(None, (parts[0][0], held)))
    title, caption = f"The saving against {axis}", f"With {held}." if held else ""
    return {
        name if len(parts) > 1 else "": [Chart(title, _side_by_side(part, axis, series), caption)]
        for name, part in parts
    }


def _side_by_side(pairs: pd.DataFrame, axis: str, series: Sequence[str]) -> go.Figure:
    """Each way has a scale of its own, since they differ a hundredfold."""
    traces = []
    layout: dict[str, Any] = {}
    for place, label in enumerate(WAYS.values()):
        suffix = str(place + 1) if place else ""
        layout[f"xaxis{suffix}"] = {
            "domain": [0.36 * place, 0.36 * place + 0.28],
            "anchor": f"y{suffix}",
            "title": {"text": _AXES[axis]},
        }
        layout[f"yaxis{suffix}"] = {
            "anchor": f"x{suffix}",
            "title": {"text": f"{label}: gain (%)"},
            "rangemode": "tozero",
        }
        for index, (name, group) in enumerate(groups(pairs.sort_values(axis, kind="stable"), series)):
            traces.append(
                {
                    "type": "scatter",
                    "mode": "lines+markers",
                    "name": style.chart_text(name),
                    "legendgroup": str(index),
                    "showlegend": bool(name) and not place,
                    "x": group[axis].tolist(),
                    "y": (100 * group[label]).tolist(),
                    "xaxis": f"x{suffix}",
                    "yaxis": f"y{suffix}",
                    "hovertemplate": "%{y:+.2f}%",
                    **style.series_style(index),
                }
            )
    return style.plain_figure(traces, layout)
