"""Settings for firmware/net/contention.c. Nothing is scheduled but when each packet is made."""

import math
import random
from collections import defaultdict

from motewatt.errors import PointSkipped
from motewatt.preparing.apps.relay.schedule import NodeSchedule, Schedule, Workload
from motewatt.preparing.apps.relay.transfers import Transfer
from motewatt.values.units import format_quantity

_FIRST_BACKOFF_UNITS = 8


def lay_out_contention(work: Workload, interval_s: float) -> Schedule:
    """Sources take turns if the interval has room for that, and overlap as far as it has not."""
    network, point = work.network, work.network.point
    mac = _Mac(work, interval_s)
    starts_s, flush_s = {}, {}
    busy_s: defaultdict[int, float] = defaultdict(float)
    likes_s = longest_s = 0.0
    for turn in work.turns:
        typical_s = 0.0
        if turn.maker:
            starts_s[turn.maker.source] = likes_s
            typical_s = work.making_s(turn.maker.source)
            likes_s += typical_s
        for transfer in turn.transfers:
            flush_s[transfer.sender.node] = likes_s
            active_s = work.timing.transfer_s(work.frames(transfer), 1) + work.processing_s(transfer)
            for stop in (transfer.sender, transfer.receiver):
                busy_s[stop.node] += active_s
            typical_s += active_s + mac.wait_s / 2
            likes_s += mac.ample_s(transfer)
        longest_s = max(longest_s, typical_s)
    needs_s = max(longest_s, *busy_s.values())
    squeeze = 1.0 if likes_s <= interval_s else max(interval_s - 2 * longest_s, 0) / likes_s
    gap_s = squeeze * likes_s / len(starts_s)
    if network.downwards:
        made_at_s = {source: place * gap_s for place, source in enumerate(sorted(starts_s))}
    else:
        made_at_s = {source: squeeze * start_s for source, start_s in starts_s.items()}

    dice = random.Random(f"contention {point.seed}")
    phases_s = {node: dice.random() * mac.period_s for node in network.topology.nodes}
    # Senders start out knowing the phases, since learning them is paid once and not in every run's time.
    wakes_s = {node: at_s + mac.check_s - mac.period_s for node, at_s in phases_s.items() if point.phase_lock}
    nodes = {}
    for node in network.topology.nodes:
        times_s = mac.times_s(node) | {
            "make_at": made_at_s.get(node, 0),
            "make_gap": gap_s,
            "flush_at": squeeze * flush_s.get(node, 0),
            "check_phase": phases_s[node],
        }
        counts = {"seed": 1 + int(dice.random() * 0xFFFF), "samples": mac.samples}
        spare = len(network.stops_at[node]) + 2
        nodes[node] = NodeSchedule(
            times_s, counts, wakes_s=wakes_s, buffers=work.peak[node], spare_buffers=spare
        )
    return Schedule(work.start_s, interval_s, needs_s, max(likes_s, needs_s), made_at_s, nodes)


class _Mac:
    def __init__(self, work: Workload, interval_s: float) -> None:
        self._work, timing, point = work, work.timing, work.network.point
        sizes = {size for transfer in work.transfers for size in work.frames(transfer)}
        self._lpl = point.mac == "lpl"
        self.period_s = 1 / point.check_rate if self._lpl else 0.0
        # Some sample must fall on a strobe, so they span a gap, and none is further apart than a frame is long.
        span_s = timing.gap_s + 2 * timing.tick_s
        shortest = min(*sizes, *work.network.wire.frames(0))
        self._sample_gap_s = min(timing.air_s(shortest) - timing.step_s, span_s)
        self.samples = 1 + math.ceil(span_s / self._sample_gap_s)
        self.check_s = (self.samples - 1) * self._sample_gap_s + timing.sample_s
        self._awake_s = (
            timing.air_s(max(sizes)) + timing.attempt_s(max(sizes)) + timing.handling_s(max(sizes))
        )
        self._drift_s = work.spread * interval_s * work.network.batch
        least_s = 2 * (timing.listen_lead_s + self.check_s)
        if self._lpl and self.period_s < least_s:
            raise PointSkipped(
                f"The {point.board} takes {format_quantity(least_s / 2, 's')} to wake and check the channel, "
                f"so `check_rate` can be at most {math.floor(10 / least_s) / 10:g} Hz."
            )
        self.wait_s = self.period_s if self._lpl else _FIRST_BACKOFF_UNITS * timing.backoff_s
        """The most before a first attempt is heard."""

    def times_s(self, node: int) -> dict[str, float]:
        timing = self._work.timing
        return {
            "listen_lead": timing.listen_lead_s,
            "guard": timing.sample_s + self._work.spread * self._work.start_s,
            "backoff": timing.backoff_s,
            "check_period": self.period_s,
            "sample_gap": self._sample_gap_s,
            "awake_time": self._awake_s,
            "phase_lead": self._lead_s(node) if self._work.network.point.phase_lock else 0,
        }

    def ample_s(self, transfer: Transfer) -> float:
        """For a transfer with twice the usual number of repeats, each after a longer wait."""
        work, sender, receiver = self._work, transfer.sender.node, transfer.receiver.node
        through = (1 - work.network.topology.loss(sender, receiver)) ** 2
        repeats = min(work.network.attempts(sender, receiver) - 1, 2 / max(through, 1e-9) - 2)
        frames = work.frames(transfer)
        waits = (1 if self._lpl else len(frames)) + (2 if self._lpl else 4) * repeats * len(frames)
        sending_s = work.timing.transfer_s(frames, 1 + repeats) + self._lead_s(sender)
        return waits * self.wait_s + sending_s + work.processing_s(transfer)

    def _lead_s(self, node: int) -> float:
        """The sender gets ready and checks the channel; the receiver woke up to a check and a strobe before."""
        timing, size = self._work.timing, self._work.longest_sent[node]
        return timing.send_lead_s(size) + 2 * self.check_s + timing.attempt_s(size) + self._drift_s
