"""What a trace says was sent and what arrived, whatever the firmware says."""

import bisect
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from motewatt.preparing.apps.relay.network import Network
from motewatt.preparing.apps.relay.schedule import Schedule, SlotKind
from motewatt.preparing.apps.relay.wire import Record, data_frames, read_record, records_in, without_repeats
from motewatt.values.trace import Packet, Trace


@dataclass(frozen=True)
class Traffic:
    frames: Counter[int]
    """Data frames by sender, repeats included."""
    repeats: Counter[int]
    arrived: dict[int, list[Record]]
    """By the node at which their route ends."""
    left_sink: list[Record]


class CycleClock:
    """Turns a place in a cycle into the trace's time."""

    def __init__(self, network: Network, schedule: Schedule, trace: Trace) -> None:
        self._network, self._interval_s = network, schedule.interval_s
        self._starts_ns = {node.id: node.run.start_ns for node in trace.nodes if node.run}

    def time_ns(self, node: int, cycle: int, at_s: float) -> float:
        keeper = self._network.sink if self._network.point.mac == "tdma" else node
        rate = 1 + self._network.topology.drift_ppm[keeper] / 1e6
        return self._starts_ns[keeper] + (cycle * self._interval_s + at_s) * 1e9 / rate


def traffic_in(trace: Trace, network: Network, schedule: Schedule, clock: CycleClock) -> Traffic:
    if network.wire.raw:
        return _raw_traffic(trace, network, schedule, clock)
    frames = list(data_frames(network.wire, trace.packets))
    sent = Counter(frame.packet.sender for frame in frames)
    heard = defaultdict(list)
    for frame in frames:
        if frame.receiver in frame.packet.heard_by:
            heard[frame.receiver].append(frame)
    arrived = {}
    for node in {journey[-1].node for journey in network.journeys.values()}:
        ending = {stop.source for stop in network.stops_at[node] if stop.after is None}
        arrived[node] = [
            record for record in records_in(network.wire, heard[node]) if record.source in ending
        ]
    repeats = sent - Counter(frame.packet.sender for frame in without_repeats(frames))
    from_sink = (frame for frame in frames if frame.packet.sender == network.sink)
    return Traffic(sent, repeats, arrived, list(records_in(network.wire, from_sink)))


def _raw_traffic(trace: Trace, network: Network, schedule: Schedule, clock: CycleClock) -> Traffic:
    """Only its slot tells what a raw frame is."""
    by_sender = defaultdict(list)
    for packet in trace.packets:
        by_sender[packet.sender].append(packet)
    sent: Counter[int] = Counter()
    left_sink = []
    arrived: dict[int, list[Record]] = {journey[-1].node: [] for journey in network.journeys.values()}
    for node in network.topology.nodes:
        for source, number, packets in _raw_slots(by_sender[node], node, network, schedule, clock):
            sent[node] += len(packets)
            name = source.to_bytes(2, "little") + number.to_bytes(2, "little")
            data = name + b"".join(map(network.wire.frame_of, packets))
            record, last = read_record(network.wire, data, packets[-1].end_ns), network.journeys[source][-1]
            if record and node == network.sink:
                left_sink.append(record)
            if record and node == last.before and all(last.node in packet.heard_by for packet in packets):
                arrived[last.node].append(record)
    return Traffic(sent, Counter(), arrived, left_sink)


def _raw_slots(
    packets: list[Packet], node: int, network: Network, schedule: Schedule, clock: CycleClock
) -> Iterator[tuple[int, int, list[Packet]]]:
    """The source, the packet's number and the frames of each slot in which the node sent data."""
    slots = [slot for slot in schedule.nodes[node].slots if slot.kind in (SlotKind.SEND, SlotKind.SYNC_SEND)]
    uses = [(cycle, slot) for cycle in range(network.point.packets) for slot in slots]
    # Each frame goes to the nearest slot, since a node that has missed a sync frame is early or late.
    borders_ns = [
        (clock.time_ns(node, cycle, slot.at_s + slot.length_s) + clock.time_ns(node, later, following.at_s))
        / 2
        for (cycle, slot), (later, following) in itertools.pairwise(uses)
    ]
    by_use = defaultdict(list)
    for packet in packets:
        by_use[bisect.bisect(borders_ns, packet.start_ns)].append(packet)
    for index, frames in by_use.items():
        cycle, slot = uses[index]
        if slot.kind == SlotKind.SEND:
            yield slot.peer, cycle, frames
