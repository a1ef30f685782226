"""What `motewatt plan` found, and how its prediction compares with the run."""

from collections.abc import Iterator

import pandas as pd

from motewatt.analysing.planner.outcome import PLAN_FILE, Outcome
from motewatt.presenting.report.blocks import Block, Section, Table, Text
from motewatt.presenting.report.sections.network import network_blocks
from motewatt.results.store import Results
from motewatt.values.units import format_quantity

ORDER = 5


def sections(results: Results) -> Iterator[Section]:
    if not results.manifest.attachments.plan:
        return
    outcome = Outcome.of(results)
    rows = {name: results.ok[results.ok["point"] == point] for name, point in outcome.points.items()}
    planned = rows["planned"]
    if planned.empty:
        return
    nodes = pd.DataFrame(
        {
            "node": planned["node"],
            "rounds": planned["rounds_run"],
            "predicted_power_w": planned["node"].map(outcome.predicted_w),
            "simulated_power_w": planned["power_w"],
        }
    )
    lifetimes = {
        f"Lifetime, {name}": own.set_index("node")["lifetime_s"] for name, own in reversed(rows.items())
    }
    blocks: list[Block] = [
        Text(
            f"One more round of a packet costs a node {format_quantity(outcome.round_j, 'J')}. The plan predicts "
            f"the first death after {format_quantity(outcome.predicted_lifetime_s, 's', 4)}, and its run is "
            f"{outcome.miss(results):.2%} from that. To run it again: motewatt run {PLAN_FILE}"
        ),
        *network_blocks(results, outcome.points["planned"], planned),
        Table(
            "The plan, by node",
            nodes.join(pd.DataFrame(lifetimes), on="node"),
            "Where several sources' packets pass a node, its rounds are their mean. A node on mains has no lifetime.",
            dict.fromkeys(lifetimes, "s"),
        ),
    ]
    yield Section("The plan", blocks, outcome.sentences(results))
