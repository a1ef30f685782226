"""The same firmware on Renode and on Cooja, side by side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section, Table, Text
from motewatt.results.store import Results, plain

ORDER = 50

_ENGINES = {"renode": "Renode", "cooja": "Cooja"}
_STATES = ("cpu", "lpm", "deep_lpm", "tx", "rx")
_MAX_POINTS = 24
_LOSSES = "Each simulator draws its own losses, so such runs agree on average, not frame by frame."
_CONTIKI = (
    "In Cooja, Contiki boots half a second later and so draws other random numbers, and Contiki-NG's radio is off "
    "until the node has sent once. A `warm_up` that covers joining the network leaves most of that out."
)


def sections(results: Results) -> Iterator[Section]:
    pairs = _pairs(results)
    if pairs.empty:
        return
    times = _times(pairs)
    keys = [key for key in results.manifest.swept if key != "engine"]
    awake = times[times["state"].isin(["cpu", "tx", "rx"])]
    by_gap = awake.sort_values("difference", key=np.abs, ascending=False, kind="stable")
    shown = set(results.focus) or set(by_gap["point"].drop_duplicates()[:_MAX_POINTS])
    options = {
        (results.label(str(point), keys) if keys else "") or str(point): _blocks(rows)
        for point, rows in times.groupby("point", sort=False)
        if point in shown
    }
    blocks: list[Block] = [Choice("Point", options)] if options else []
    if (pairs["loss"].dropna().astype(str).str.strip("0.") != "").any():
        blocks.append(Text(_LOSSES))
    if pairs["app"].isna().any():
        blocks.append(Text(_CONTIKI))
    yield Section("Renode and Cooja", blocks, [_answer(pairs, by_gap)])


def _pairs(results: Results) -> pd.DataFrame:
    """A row for each node of each point that ran well on both: Renode's cells, and Cooja's with `_cooja`."""
    if "engine" not in results.manifest.swept:
        return pd.DataFrame()
    # Whether a run is profiled follows from its engine.
    keys = [key for key in results.manifest.keys if key not in ("engine", "profile")]
    ours, theirs = (results.ok[results.ok["engine"] == engine] for engine in _ENGINES)
    return ours.merge(theirs.drop_duplicates([*keys, "node"]), on=[*keys, "node"], suffixes=("", "_cooja"))


def _times(pairs: pd.DataFrame) -> pd.DataFrame:
    """A row for each node and each state that it spent time in."""
    columns = [
        pairs[["point", "node"]].assign(
            state=state, renode=pairs[f"{state}_s"], cooja=pairs[f"{state}_s_cooja"]
        )
        for state in _STATES
    ]
    times = pd.concat(columns).sort_index(kind="stable")
    times = times[times["renode"] + times["cooja"] > 0]
    return times.assign(
        difference=(times["renode"] - times["cooja"]) / times["cooja"].where(times["cooja"] > 0)
    )


def _blocks(rows: pd.DataFrame) -> list[Block]:
    bars = [
        {
            "type": "bar",
            "name": style.STATES[state][0],
            "x": [plain(node) for node in part["node"]],
            "y": (100 * part["difference"]).tolist(),
            "marker": {"color": style.STATES[state][1]},
            "hovertemplate": "%{y:+.3f}%",
        }
        for state in _STATES
        if len(part := rows[rows["state"] == state])
    ]
    reach = max(1.0, 110 * rows["difference"].abs().max())
    layout = {
        "barmode": "group",
        "showlegend": True,
        "xaxis": {"type": "category", "title": {"text": "Node"}},
        "yaxis": {"title": {"text": "Renode less Cooja (%)"}, "range": [-reach, reach]},
    }
    table = rows.drop(columns="point").rename(columns=_ENGINES)
    table["state"] = [style.STATES[state][0] for state in table["state"]]
    return [
        Chart("Difference in time, by node and state", style.plain_figure(bars, layout)),
        Table("Time per node and state", table, units={"Renode": "s", "Cooja": "s", "difference": "%"}),
    ]


def _answer(pairs: pd.DataFrame, by_gap: pd.DataFrame) -> str:
    worst = by_gap.iloc[0]
    where = f"node {plain(worst['node'])}, {style.STATE_WORDS[worst['state']]}"
    counted = pairs.dropna(subset=["cycles", "cycles_cooja"])
    same = len(counted) and counted["cycles"].equals(counted["cycles_cooja"])
    equal = " Their cycle counts are equal." if same else ""
    return (
        f"Renode and Cooja differ by at most {abs(worst['difference']):.2%} "
        f"in any node's CPU, transmit or receive time ({where}).{equal}"
    )
