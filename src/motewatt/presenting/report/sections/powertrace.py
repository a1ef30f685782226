"""The firmware's own count beside the simulator's."""

from collections.abc import Iterator

import pandas as pd

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Chart, Choice, Section, Table, Text
from motewatt.results.store import Results, plain
from motewatt.values.counters import COUNTERS

ORDER = 55

_MAX_POINTS = 8
_MAX_NODES = 200
_WHY = (
    "The firmware counts whole timer ticks. It has one counter for the CPU, whether that is waking up or at full "
    "speed, and none for an accelerator, for a radio that is starting, or for what overlapped."
)


def sections(results: Results) -> Iterator[Section]:
    rows = results.ok[results.ok["powertrace_energy_j"].notna() & (results.ok["energy_j"] > 0)]
    if results.manifest.command == "import" or rows.empty:
        return
    counted_s = rows["powertrace_duration_s"]
    # Other people's firmware counts whole periods of its own, which do not fill the measured run.
    other_span = rows["firmware"].notna() & (counted_s > 0)
    scale = (rows["duration_s"] / counted_s).where(other_span, 1)
    counted_j = rows["powertrace_energy_j"] * scale.mask(
        rows["warm_up"].astype(float) > 0, 1
    )  # scaled already
    rows = rows.assign(scale=scale, counted_j=counted_j, difference=counted_j / rows["energy_j"] - 1)
    shown = [point for point in results.examples(_MAX_POINTS) if point in set(rows["point"])]
    options = {
        results.label(point) or point: _point_blocks(rows[rows["point"] == point].head(_MAX_NODES))
        for point in shown or rows["point"].unique()[:_MAX_POINTS]
    }
    gaps = rows["difference"].abs()
    text = (
        f"The energy by the firmware's own count differs from the simulator's by {gaps.median():.1%}"
        + f" on the median node, and by {gaps.max():.1%} at most" * (len(rows) > 1)
        + f". {_WHY}"
    )
    yield Section("Powertrace beside the simulator", [Text(text), Choice("Point", options)])


def _point_blocks(rows: pd.DataFrame) -> list[Block]:
    factor, unit = style.axis_unit(rows["energy_j"].max(), "J")
    nodes = [style.chart_text(plain(node)) for node in rows["node"]]
    accounts = {"Simulator": rows["energy_j"], "Powertrace": rows["counted_j"]}
    bars = [
        {"type": "bar", "name": name, "x": nodes, "y": (j * factor).tolist()} for name, j in accounts.items()
    ]
    layout = {
        "barmode": "group",
        "bargap": 0.25 if len(rows) > 2 else 0.6,
        "height": 320,
        "xaxis": {"type": "category", "title": {"text": "Node"}},
        "yaxis": {"title": {"text": f"Energy ({unit})"}},
    }
    caption = ""
    if (rows["scale"] != 1).any():
        caption = (
            "The firmware's count covers another span than the run, so here it is scaled to the run's length."
        )
    times = [
        (row["node"], style.STATES[name][0], row[f"{name}_s"], counted * row["scale"])
        for row in rows.to_dict("records")
        for name in COUNTERS
        if pd.notna(counted := row[f"powertrace_{name}_s"]) and (counted or row[f"{name}_s"])
    ]
    table = pd.DataFrame(times, columns=["node", "state", "simulator_s", "powertrace_s"])
    table["difference_s"] = table["powertrace_s"] - table["simulator_s"]
    return [
        Chart("The two accounts of each node's energy", style.plain_figure(bars, layout), caption),
        Table("The two accounts of its time", table, caption),
    ]
