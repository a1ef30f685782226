"""When each node does what, and the interval that this needs."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from motewatt.errors import BadKeyError
from motewatt.preparing.apps.relay.costs import Costs
from motewatt.preparing.apps.relay.network import Network
from motewatt.preparing.apps.relay.timing import Timing
from motewatt.preparing.apps.relay.transfers import Transfer, turns_of
from motewatt.values.units import format_quantity

MAX_INTERVAL_S = 3600


class SlotKind(IntEnum):
    MAKE = 0
    SEND = 1
    RECEIVE = 2
    SYNC_SEND = 3
    SYNC_RECEIVE = 4


@dataclass(frozen=True)
class Slot:
    kind: SlotKind
    at_s: float
    length_s: float
    cycles: int
    peer: int
    """The flow's source; for a sync slot, the neighbour."""


@dataclass
class NodeSchedule:
    times_s: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    """With `times_s`, the MAC's fields of `struct net_config`."""
    slots: list[Slot] = field(default_factory=list)
    wakes_s: dict[int, float] = field(default_factory=dict)
    """Under phase lock, when each node answered a strobe, from the start of the run and before it."""
    buffers: int = 0
    """Without which the node cannot work."""
    spare_buffers: int = 0
    """Which it can use, if there is room."""


@dataclass(frozen=True)
class Schedule:
    start_s: float
    interval_s: float
    needs_s: float
    """The shortest interval that would do."""
    likes_s: float
    """The shortest in which no packet has to wait for another."""
    made_at_s: Mapping[int, float]
    """By source, how far into each cycle its packet is made."""
    nodes: Mapping[int, NodeSchedule]


class Workload:
    """What either kind of MAC has to fit into a cycle."""

    def __init__(self, network: Network, costs: Costs) -> None:
        self.network = network
        self.timing = Timing(network.board, network.wire)
        self._work_s = functools.partial(costs.work_s, network)
        self.turns, self.peak = turns_of(network)
        self.start_s = math.ceil((1.25 * costs.boot_s + self.timing.listen_lead_s + 0.05) * 10) / 10
        drift = network.point.drift
        errors = network.topology.drift_ppm.values()
        self.spread = (max(errors) - min(errors) if drift.nodes else 2 * abs(drift.default or 0)) / 1e6
        """How fast two clocks can move apart."""
        self.longest_sent: Counter[int] = Counter()
        self.longest_heard: Counter[int] = Counter()
        for transfer in self.transfers:
            first = self.frames(transfer)[0]
            sender, receiver = transfer.sender.node, transfer.receiver.node
            self.longest_sent[sender] = max(self.longest_sent[sender], first)
            self.longest_heard[receiver] = max(self.longest_heard[receiver], first)

    @property
    def transfers(self) -> list[Transfer]:
        return [transfer for turn in self.turns for transfer in turn.transfers]

    def frames(self, transfer: Transfer) -> tuple[int, ...]:
        """A batch may hold the records of any flow that passes its sender."""
        network = self.network
        batched = network.batch_at(transfer.sender.node) > 1
        stops = network.stops_at[transfer.sender.node] if batched else [transfer.sender]
        counter = max((stop.counter for stop in stops), key=network.wire.record_bytes)
        return network.wire.frames(counter, transfer.records)

    def making_s(self, source: int) -> float:
        return self.timing.record_s() + self._work_s(self.network.journeys[source][0])

    def processing_s(self, transfer: Transfer) -> float:
        """At the receiver, from the end of the last frame."""
        network = self.network
        batched = network.batch_at(transfer.sender.node) > 1
        stops = network.stops_at[transfer.receiver.node] if batched else [transfer.receiver]
        each_s = self.timing.record_s() + max(map(self._work_s, stops))
        return self.timing.handling_s(self.frames(transfer)[0]) + transfer.records * each_s


def fit(network: Network, lay_out: Callable[[float], Schedule]) -> Schedule:
    """At the user's interval, or else at the fewest whole seconds that leave room. Raises BadKeyError."""
    point = network.point
    schedule = lay_out(point.interval or 1.0)
    while point.interval is None and schedule.interval_s < schedule.likes_s <= MAX_INTERVAL_S:
        schedule = lay_out(float(math.ceil(schedule.likes_s)))
    if schedule.needs_s > schedule.interval_s:
        short = f"{format_quantity(point.interval, 's')} is too short: " if point.interval else ""
        raise BadKeyError(
            "interval",
            f"{short}with {point.payload} bytes over {point.hops} hop{'s' * (point.hops > 1)} on the "
            f"{point.board}, {_need(schedule, lay_out)}.",
        )
    limit_s = (2**32 - 1) / network.board.tick_hz - schedule.start_s - MAX_INTERVAL_S
    if point.packets * schedule.interval_s > limit_s:
        raise BadKeyError(
            "packets",
            f"{point.packets} packets take {format_quantity(point.packets * schedule.interval_s, 's')}, and the "
            f"{point.board}'s counters wrap after {format_quantity(limit_s, 's')}. "
            f"Give at most {int(limit_s // schedule.interval_s)}.",
        )
    return schedule


def _need(schedule: Schedule, lay_out: Callable[[float], Schedule]) -> str:
    """With drift, a longer interval has longer guard times, and so needs a little more again."""
    while schedule.interval_s < schedule.needs_s <= MAX_INTERVAL_S:
        schedule = lay_out(_rounded_up(schedule.needs_s))
    if schedule.needs_s > schedule.interval_s:
        return "the schedule fits no interval. Use fewer sources, fewer retries or less drift"
    said = (
        f"the schedule takes {format_quantity(schedule.interval_s, 's')}. Give at least that, or leave it out"
    )
    if schedule.likes_s > schedule.interval_s:
        said += f". Below about {format_quantity(_rounded_up(schedule.likes_s), 's')}, packets can be lost"
    return said


def _rounded_up(seconds: float) -> float:
    """To three digits."""
    step: float = 10 ** (math.floor(math.log10(seconds)) - 2)
    return math.ceil(seconds * 1.001 / step) * step
