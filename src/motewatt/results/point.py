"""What one point adds to the results."""

import itertools
import json
import weakref
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from motewatt.preparing.apps.protocol import NodeFacts, Observation
from motewatt.pricing import Pricing
from motewatt.pricing.functions import function_tables
from motewatt.results.columns import FACTS
from motewatt.scenario.kinds import Cell
from motewatt.values.files import digest
from motewatt.values.image import Image
from motewatt.values.trace import NodeTrace, SerialLine, Trace

Row = dict[str, Cell]

TRACE_FILE = "trace.json.gz"
DETAILS_FILE = "details.json"
PHASE_AMOUNTS = (
    "count",
    "cycles",
    "time_s",
    "energy_j",
    "cycles_per_call",
    "time_per_call_s",
    "energy_per_call_j",
)

_pricing_keys: dict[int, str] = {}


@dataclass
class PointResult:
    id: str
    keys: Row
    status: Literal["ok", "skipped", "failed"] = "ok"
    reason: str | None = None
    rows: list[Row] = field(default_factory=list)
    """One for each node, from `node` on."""
    tables: dict[str, list[Row]] = field(default_factory=dict)
    """Rows for states.csv and its like, by the file's stem."""
    files: dict[str, bytes | str] = field(default_factory=dict)
    """By path in the results folder."""
    images: Sequence[Image] = ()
    """One for all nodes, or one for each in order of id."""
    pricing: Pricing | None = None
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    alerts: tuple[str, ...] = ()
    """The warnings that put the whole result in doubt."""

    def add_trace(self, trace: Trace, observation: Observation, pricing: Pricing) -> None:
        """Prices the trace into rows. A profile needs `images` to be set."""
        counted = [facts.delivered for facts in observation.nodes if facts.delivered is not None]
        delivered = sum(counted) if counted else None
        nodes = {node.id: node for node in trace.nodes}
        self.pricing, self.notes = pricing, observation.notes
        images = dict(zip(nodes, itertools.cycle(self.images), strict=False))
        for facts in observation.nodes:
            node = nodes[facts.node]
            priced = pricing.columns(node, cipher_calls=facts.cipher_calls, delivered=delivered)
            derived = facts.derive(priced) if facts.derive else {}
            self.rows.append({"node": facts.node, "role": facts.role, **priced, **derived, **_columns(facts)})
            states = [{"node": node.id, **row} for row in pricing.ledger(node)]
            profile = function_tables(node, images[node.id], pricing) if node.probes.profile else {}
            for name, rows in {"states": states, "phases": _phases(node, states), **profile}.items():
                self.tables.setdefault(name, []).extend(rows)
        if observation.details:
            self.files[f"points/{self.id}/{DETAILS_FILE}"] = json.dumps(
                observation.details.model_dump(mode="json", exclude_none=True)
            )


def pricing_key(pricing: Pricing) -> str:
    """A sweep's points share a few pricings, each too large to hash for every point."""
    if id(pricing) not in _pricing_keys:
        _pricing_keys[id(pricing)] = digest(pricing.model_dump_json())[:16]
        weakref.finalize(pricing, _pricing_keys.pop, id(pricing), None)
    return _pricing_keys[id(pricing)]


def evidence(folder: str, trace: Trace, packed: bytes) -> dict[str, bytes | str]:
    """A run's raw records. The log has the form of Cooja's, so `motewatt import` and old scripts read it."""
    lines = sorted(
        (line.time_ns, str(node.id), _logged(line)) for node in trace.nodes for line in node.serial
    )
    log = "".join(f"{ns // 1_000_000}\tID:{node}\t{text}\n" for ns, node, text in lines)
    files: dict[str, bytes | str] = {f"{folder}/{TRACE_FILE}": packed, f"{folder}/serial.log": log}
    for each in trace.nodes:
        if any(line.hex or "\0" in line.text for line in each.serial):
            files[f"{folder}/serial-{each.id}.bin"] = b"".join(line.data for line in each.serial)
    return files


def _logged(line: SerialLine) -> str:
    """What would not be text, or would break the log's lines, is written as \\xNN."""
    text = line.text if line.hex is None else line.data.strip(b"\r\n").decode(errors="backslashreplace")
    return text.replace("\0", "\\x00").replace("\r", "\\x0d")


def _columns(facts: NodeFacts) -> Row:
    return {**{name: getattr(facts, name) for name in FACTS}, **facts.more}


def _phases(node: NodeTrace, states: Sequence[Mapping[str, Cell]]) -> list[Row]:
    energy_j: dict[Cell, float] = defaultdict(float)
    for row in states:
        energy_j[row["phase"]] += float(row["energy_j"] or 0)
    return [
        {
            "node": node.id,
            "phase": name,
            "count": phase.count,
            "cycles": phase.cycles,
            "time_s": phase.duration_ns / 1e9,
            "energy_j": energy_j[name],
            "cycles_per_call": phase.cycles / phase.count,
            "time_per_call_s": phase.duration_ns / 1e9 / phase.count,
            "energy_per_call_j": energy_j[name] / phase.count,
        }
        for name, phase in node.phases.items()
        if phase.count
    ]
