"""The 30 numbers that a Collect View sink prints for each packet, as in Contiki's `rpl-collect` example."""

import math
import re
from collections.abc import Mapping
from typing import ClassVar

from motewatt.producing.logs.dialects.base import Context, NodeReader
from motewatt.producing.logs.findings import NodeId

_WRAP = 1 << 16
_CLOCK_HZ = 128
_USUAL_PERIOD_S = 60
_MOST_HALVINGS = 16
_MOST_LATE = 3
_N = r" +(\d{1,5})"
_SKIP = r" +\d{1,5}"


class CollectView(NodeReader):
    """Totals are the sum of the deltas, which the sender halves together until they fit into 16 bits.

    A record does not say how often. The sender's own clock does, if the record before it arrived too.
    """

    name = "collect-view"
    words = (" 22 ",)
    # The sink's seconds (two words), the sender, its sequence number, its clock, then cpu, lpm, tx and rx.
    pattern = re.compile(
        rf"(?<![\d.])30{_N * 2}{_SKIP}{_N * 2}{_SKIP * 2} +22{_N}{_SKIP}{_N * 4}(?:{_SKIP}){{15}}\s*$",
        re.ASCII,
    )
    remnant = re.compile(rf"(?<![\d.])30(?:{_SKIP}){{7}} +22 ", re.ASCII)
    counts = ("cpu", "lpm", "tx", "rx")
    names_nodes = True
    consequences: ClassVar[Mapping[str, str]] = {
        **NodeReader.consequences,
        "unknown-length": "Collect View scales its counts down, and only the record before shows by how much. "
        f"Their lengths were estimated from the sink's clock, or else as {_USUAL_PERIOD_S} s. That changes seconds "
        "and joules, and hardly duty cycles and mean power.",
    }

    def __init__(self, node: NodeId, context: Context) -> None:
        super().__init__(self.short_name(node), context)
        self._address = node
        self._clock = self._sink_s = 0

    @classmethod
    def node_in(cls, match: re.Match[str]) -> NodeId:
        high, low = divmod(int(match[3]), 256)
        return f"{low}.{high}" if high else low

    @classmethod
    def short_name(cls, node: NodeId) -> NodeId:
        """In Cooja, mote 2 has the address 2.2 with IPv6, and 2.0 with Rime."""
        low, _, high = str(node).partition(".")
        return int(low) if low == high else node

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        high_s, low_s, _, sequence, clock, *ticks = map(int, match.groups())
        if max(clock, *ticks) >= _WRAP:
            self.note("garbled", ": a number has more than 16 bits")
            return
        # A packet that arrives twice does so at another time.
        if self.context.repeats((self._address, self.context.run, sequence, clock, *ticks)):
            self.note("duplicate")
            return
        sink_s, last = high_s * _WRAP + low_s, self.sequence
        periods = self._periods(sequence)
        halvings = None
        if periods == 1 or (periods == 0 and sequence <= 1):
            halvings = self._halvings(ticks, (clock - self._clock * periods) % _WRAP)
        follows = periods == 1 and halvings is not None
        if halvings is None:
            waited_s = (sink_s - self._sink_s) / periods if periods > 0 else 0
            halvings = self._estimate(ticks, waited_s if 0 < waited_s < 86400 else _USUAL_PERIOD_S)
        if periods >= 0:
            if periods == 0 and last is not None:
                self.restarts.add(sequence, self.context.line)
            self.sequence, self._clock, self._sink_s = sequence, clock, sink_s
        cpu, lpm, tx, rx = (count << halvings for count in ticks)
        self.account.add((cpu, lpm, 0, tx, rx, cpu + lpm), stamp, follows=follows)

    def _periods(self, sequence: int) -> int:
        """Since the last record: 0 for the first of a boot, and -1 for a late one. After 255 comes 128."""
        if (last := self.sequence) is None:
            if sequence > 1:
                self.note("starts-mid-run", f": #{sequence}")
            return 0
        if sequence > 1 and 0 < last - sequence <= _MOST_LATE:
            self.note("out-of-order", f": #{sequence} was counted, though listed as missing")
            return -1
        periods = sequence - last + 128 * (128 <= sequence < last)
        if (last, sequence) == (255, 0):
            return 1
        if periods <= 0:
            self.note("reboot", f": #{sequence} follows #{last}")
        elif periods > 1:
            self.note("gap", f": {periods - 1:,} before #{sequence}")
        return max(periods, 0)

    def _halvings(self, ticks: list[int], clock_step: int) -> int | None:
        """The fewest with which the record is as long as the step of the clock, which has 16 bits too."""
        for halvings in range(_MOST_HALVINGS + 1):
            length = ((ticks[0] + ticks[1]) << halvings) * _CLOCK_HZ / self.context.tick_hz
            miss = (length - clock_step + _WRAP / 2) % _WRAP - _WRAP / 2
            if abs(miss) <= 2 + 0.02 * min(length, _WRAP / 2):
                return halvings
        return None

    def _estimate(self, ticks: list[int], length_s: float) -> int:
        if max(ticks) < _WRAP // 4 or not ticks[0] + ticks[1]:  # too small to have been halved
            return 0
        self.note("unknown-length")
        return max(0, round(math.log2(length_s * self.context.tick_hz / (ticks[0] + ticks[1]))))
