"""Slots for firmware/net/tdma.c: one transfer at a time, each with room for all its retries."""

import math
from collections import defaultdict

from motewatt.errors import BadKeyError
from motewatt.preparing.apps.relay.schedule import NodeSchedule, Schedule, Slot, SlotKind, Workload
from motewatt.preparing.apps.relay.transfers import EVERY_CYCLE, Transfer
from motewatt.scenario.keys.network import MAX_RETRIES
from motewatt.values.units import format_quantity


def lay_out_tdma(work: Workload, interval_s: float) -> Schedule:
    table = _Timetable(work, interval_s)
    if work.spread:
        for node in reversed(work.network.topology.upwards[:-1]):
            if work.network.stops_at[node]:
                table.add_sync(node)
    made_at_s = {}
    for turn in work.turns:
        if turn.maker:
            made_at_s[turn.maker.source] = table.add_make(turn.maker.node, turn.maker.source)
        for transfer in turn.transfers:
            table.add_transfer(transfer)
    needs_s = max(table.ready_s.values())
    return Schedule(work.start_s, interval_s, needs_s, needs_s, made_at_s, table.nodes)


def _keeping_time(work: Workload, interval_s: float) -> tuple[float, int]:
    """The guard time, and after how many cycles clocks are set again."""
    point, timing = work.network.point, work.timing
    least_s, per_cycle_s = timing.step_s, work.spread * interval_s
    if work.spread:
        least_s += timing.step_s + 2 * timing.tick_s * math.sqrt(point.hops) + work.spread * work.start_s
    if point.guard is not None and point.guard < least_s + per_cycle_s:
        raise BadKeyError(
            "guard",
            f"{format_quantity(point.guard, 's')} is too short for the {point.board} with this `drift` and "
            f"`interval`. Give {format_quantity(1.01 * (least_s + per_cycle_s), 's')}, or leave it out.",
        )
    if not work.spread:
        return point.guard or least_s, 0
    if point.guard is not None:
        return point.guard, min(int((point.guard - least_s) / per_cycle_s), point.packets)
    # Listening early costs more, and sync frames less, the rarer they are. This is the least of the sum.
    best = round(math.sqrt(2 * timing.attempt_s(timing.sync_bytes) / per_cycle_s))
    every = min(max(best, 1), point.packets)
    return least_s + every * per_cycle_s, every


class _Timetable:
    def __init__(self, work: Workload, interval_s: float) -> None:
        self._work, self._timing, self._network = work, work.timing, work.network
        self._guard_s, self._sync_every = _keeping_time(work, interval_s)
        self.nodes = {node: self._node(node) for node in work.network.topology.nodes}
        self.ready_s: defaultdict[int, float] = defaultdict(float)
        """When each node has finished what it has been given so far."""
        self._clear_s = 0.0

    def add_make(self, node: int, source: int) -> float:
        """As late as leaves the packet ready when the channel is."""
        making_s = self._work.making_s(source)
        at_s = max(self.ready_s[node], self._clear_s - making_s - self.nodes[node].times_s["send_lead"])
        self.nodes[node].slots.append(Slot(SlotKind.MAKE, at_s, 0, EVERY_CYCLE, source))
        self.ready_s[node] = at_s + making_s
        return at_s

    def add_transfer(self, transfer: Transfer) -> None:
        sender, receiver = transfer.sender.node, transfer.receiver.node
        length_s = self._timing.transfer_s(
            self._work.frames(transfer), self._network.attempts(sender, receiver)
        )
        at_s = self._reserve(sender, receiver, length_s)
        for node, kind in ((sender, SlotKind.SEND), (receiver, SlotKind.RECEIVE)):
            self.nodes[node].slots.append(Slot(kind, at_s, length_s, transfer.cycles, transfer.sender.source))
        self.ready_s[receiver] += self._work.processing_s(transfer)

    def add_sync(self, child: int) -> None:
        """The parent has just set its own clock, by which it may have moved a little at each level above."""
        timing, topology = self._timing, self._network.topology
        parent, depth = topology.parents[child], len(topology.route(child)) - 1
        attempts = 1 + MAX_RETRIES if topology.loss(parent, child) else 1
        length_s = attempts * (timing.attempt_s(timing.sync_bytes) + timing.handling_s(timing.sync_bytes))
        early_s, late_s = depth * timing.tick_s, 2 * depth * timing.step_s
        at_s = self._reserve(parent, child, early_s + length_s + late_s)
        self.nodes[parent].slots.append(Slot(SlotKind.SYNC_SEND, at_s + early_s, length_s, 0, child))
        self.nodes[child].slots.append(
            Slot(SlotKind.SYNC_RECEIVE, at_s, early_s + length_s + late_s, 0, parent)
        )

    def _reserve(self, sender: int, receiver: int, length_s: float) -> float:
        timing = self._timing
        at_s = max(
            self._clear_s,
            self.ready_s[sender] + self.nodes[sender].times_s["send_lead"],
            self.ready_s[receiver] + timing.listen_lead_s + self._guard_s,
        )
        # A receiver that hears nothing listens for a guard time more, on a clock that may be as late.
        self._clear_s = at_s + length_s + 3 * self._guard_s
        self.ready_s[sender] = self.ready_s[receiver] = self._clear_s + timing.handling_s(0)
        return at_s

    def _node(self, node: int) -> NodeSchedule:
        work, timing = self._work, self._timing
        sent, heard = (
            max(sizes[node], timing.sync_bytes) for sizes in (work.longest_sent, work.longest_heard)
        )
        times_s = {
            "send_lead": timing.send_lead_s(sent),
            "listen_lead": timing.listen_lead_s,
            "guard": self._guard_s,
            "linger": timing.attempt_s(heard) + timing.handling_s(timing.sync_bytes),
            "raw_gap": timing.handling_s(sent),
            "sync_lead": timing.handling_s(timing.sync_bytes),
            "sync_air": timing.turnaround_s + timing.air_s(timing.sync_bytes),
        }
        return NodeSchedule(times_s, {"sync_every": self._sync_every}, buffers=work.peak[node])
