"""Energy by function: a flame graph and a table, with sleep and the radio beside them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import pandas as pd
import plotly.graph_objects as go

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section, Table
from motewatt.presenting.report.views import point_name
from motewatt.pricing.functions import INTERRUPTS, NAMELESS, SEPARATOR, WAKING
from motewatt.results.store import Results, plain
from motewatt.values.units import format_quantity

ORDER = 45

_MAX_POINTS, _MAX_NODES, _MAX_ROWS = 4, 6, 60
_SMALLEST_SHARE = 0.005
_WARM = ("#F2C14E", "#F4A259", "#F6D186", "#F08A5D", "#EBB36B")
_Path = tuple[str, ...]


def sections(results: Results) -> Iterator[Section]:
    profiled = set(results.functions["point"])
    points = [point for point in results.examples(_MAX_POINTS) if point in profiled] or sorted(profiled)[:1]
    options: dict[str, list[Block]] = {}
    answers: list[str] = []
    for point in points:
        nodes = results.ok[results.ok["point"] == point].nlargest(_MAX_NODES, "cpu_j", keep="first")
        for _, row in nodes.iterrows():
            functions, stacks = (
                table[(table["point"] == point) & (table["node"] == row["node"])]
                for table in (results.functions, results.stacks)
            )
            if len(functions) and row["cpu_j"] > 0:
                name = f"{results.label(point)} node {plain(row['node'])}".strip()
                options[name] = _blocks(row, functions, stacks)
                answers = answers or [_answer(point_name(results, point), row, functions)]
    if options:
        yield Section("Energy by function", [Choice("Node", options)], answers)


def _blocks(row: "pd.Series[float]", functions: pd.DataFrame, stacks: pd.DataFrame) -> list[Block]:
    states = {state: row[f"{state}_j"] for state in style.STATES if row[f"{state}_j"] > 0}
    own_j = {
        ("CPU", *stack.split(SEPARATOR)): energy_j
        for stack, energy_j in zip(stacks["stack"], stacks["energy_j"], strict=True)
    }
    whole: dict[_Path, float] = {
        ("Node", style.STATES[state][0]): energy_j for state, energy_j in states.items()
    }
    beside = pd.DataFrame(
        {"function": f"({style.STATE_WORDS[state]})", "time_s": row.get(f"{state}_s"), "energy_j": energy_j}
        for state, energy_j in states.items()
        if state != "cpu"
    )
    table = pd.concat([functions.head(_MAX_ROWS), beside]).sort_values(
        "energy_j", ascending=False, kind="stable"
    )
    table["share"] = table["energy_j"] / row["energy_j"]
    return [
        Chart("The CPU beside sleep and the radio", _flames(whole)),
        Chart(
            "Flame graph of the CPU's energy",
            _flames(own_j),
            "Width is energy, and each function stands on its caller. Click one to widen it.",
        ),
        Table(
            "Energy by function",
            table[["function", "calls", "cycles", "time_s", "energy_j", "share", "total_j"]],
            "energy_j is spent in the function's own instructions, and total_j with all that it calls. "
            f"The share is of the node's energy. functions.csv has all {len(functions)} functions.",
            {"share": "%"},
        ),
    ]


def _flames(own_j: Mapping[_Path, float]) -> go.Figure:
    """Paths too narrow to see are counted with their callers."""
    total_j: dict[_Path, float] = defaultdict(float)
    for path, energy_j in own_j.items():
        for depth in range(1, len(path) + 1):
            total_j[path[:depth]] += energy_j
    whole_j = sum(own_j.values())
    ids = {path: str(i) for i, path in enumerate(total_j) if total_j[path] >= _SMALLEST_SHARE * whole_j}
    left_j = {path: total_j[path] for path in ids}
    for path in ids:
        if path[:-1]:
            left_j[path[:-1]] -= total_j[path]
    known = {**dict(style.STATES.values()), "Node": style.NEUTRAL, INTERRUPTS: style.PALETTE[5]}
    trace = {
        "type": "icicle",
        "ids": list(ids.values()),
        "parents": [ids.get(path[:-1], "") for path in ids],
        "labels": [style.chart_text(path[-1]) for path in ids],
        "values": [max(left_j[path], 0) for path in ids],
        "customdata": [f"{format_quantity(total_j[p], 'J')}, {total_j[p] / whole_j:.1%}" for p in ids],
        "texttemplate": "%{label}",
        "hovertemplate": "%{label}: %{customdata}<extra></extra>",
        "marker": {"colors": [known.get(p[-1], _WARM[sum(p[-1].encode()) % len(_WARM)]) for p in ids]},
        "tiling": {"orientation": "v", "flip": "y", "pad": 1},
        "pathbar": {"visible": False},
        "leaf": {"opacity": 1},
    }
    margin = dict.fromkeys("lrtb", 4)
    return style.plain_figure([trace], {"height": 50 + 22 * max(map(len, ids)), "margin": margin})


def _answer(label: str, row: "pd.Series[float]", functions: pd.DataFrame) -> str:
    top = functions.iloc[0]
    name = {WAKING: "waking up", NAMELESS: "code that has no symbol"}.get(
        top["function"], f"{top['function']}()"
    )
    return (
        f"The CPU takes {100 * row['cpu_j'] / row['energy_j']:.3g}% of node {plain(row['node'])}'s energy, and "
        f"{top['energy_j'] / row['cpu_j']:.0%} of that goes into {name}{f' ({label})' if label else ''}."
    )
