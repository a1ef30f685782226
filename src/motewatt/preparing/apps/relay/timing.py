"""How long the radio's work takes on a board, at most. Times are in seconds."""

import math
from collections.abc import Sequence

from motewatt.preparing.apps.relay.wire import CHECKSUM_BYTES, STAMP_BYTES, Wire
from motewatt.values.boards import Board

_CRYSTAL_HZ = 32768
"""No sleep timer resolves more, whatever unit it counts in."""

# Allowances for firmware/net and the drivers, in CPU cycles. They size slots, in which a node sleeps
# once its work is done. A node that overruns them fails the point.
_STEP_CYCLES = 500
_FRAME_CYCLES = 1500
_RECORD_CYCLES = 2500
_BYTE_CYCLES = 16


class Timing:
    def __init__(self, board: Board, wire: Wire) -> None:
        radio = wire.radio
        self._wire = wire
        self._tick_hz = board.tick_hz
        self.tick_s = 1 / min(board.tick_hz, _CRYSTAL_HZ)
        self._cycle_s = 1 / board.clock_hz
        self._byte_s = radio.byte_us / 1e6
        self.turnaround_s = radio.turnaround_us / 1e6
        self.step_s = 2 * self.tick_s + _STEP_CYCLES * self._cycle_s
        """From one event until the firmware has acted on it."""
        self.ack_wait_s = 0 if wire.raw else radio.ack_wait_us / 1e6 + 2 * self.tick_s
        self.listen_lead_s = radio.startup_us / 1e6 + self.step_s
        self.wake_s = board.wake_us / 1e6
        self.backoff_s = 10 * self._byte_s
        """802.15.4's unit of 20 symbols."""
        self.sample_s = self.turnaround_s + 4 * self._byte_s + self.step_s
        """One assessment of the channel, from idle."""
        self.gap_s = self.ack_wait_s + self.turnaround_s + 2 * self.step_s
        """From the end of an unanswered frame until its repeat starts."""
        self.sync_bytes = wire.header_bytes + STAMP_BYTES

    def ticks(self, seconds: float) -> int:
        return math.ceil(seconds * self._tick_hz)

    def air_s(self, frame_bytes: int) -> float:
        return (self._wire.radio.overhead_bytes + frame_bytes + CHECKSUM_BYTES) * self._byte_s

    def handling_s(self, frame_bytes: int) -> float:
        """To build a frame and load it, or to read it and take it apart."""
        cycles = _FRAME_CYCLES + _BYTE_CYCLES * frame_bytes
        return frame_bytes * self._wire.radio.load_us_per_byte / 1e6 + cycles * self._cycle_s

    def record_s(self) -> float:
        """To make, route or deliver a record, without the cipher."""
        return (_RECORD_CYCLES + _BYTE_CYCLES * self._wire.message_bytes) * self._cycle_s

    def send_lead_s(self, frame_bytes: int) -> float:
        return self.listen_lead_s + self.handling_s(frame_bytes)

    def attempt_s(self, frame_bytes: int) -> float:
        return self.air_s(frame_bytes) + self.gap_s + self.handling_s(0)

    def transfer_s(self, frames: Sequence[int], attempts: float) -> float:
        """From the first frame's turnaround until the last attempt at the last frame has been answered."""
        between = (len(frames) - 1) * (self.handling_s(frames[0]) + self.step_s)
        return between + attempts * sum(map(self.attempt_s, frames))
