"""`Energest: SEQUENCE CPU LPM TX RX`, which a course's Contiki 3 projects print."""

import re

from motewatt.producing.logs.dialects.base import Context, NodeReader
from motewatt.producing.logs.findings import NodeId


class EnergestLine(NodeReader):
    """Totals are the sum of the deltas."""

    name = "energest-line"
    words = ("Energest: ",)
    pattern = re.compile(r"Energest:" + r" +(\d{1,10})" * 5 + r"\s*$", re.ASCII)
    remnant = re.compile(r"Energest: +\d")
    counts = ("cpu", "lpm", "tx", "rx")

    def __init__(self, node: NodeId, context: Context) -> None:
        super().__init__(node, context)
        self._rx_digits = 0

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        sequence, cpu, lpm, tx, rx = numbers = tuple(map(int, match.groups()))
        if self.is_repeat(sequence, numbers, stamp):
            return
        if not self.context.line_ended:
            short = len(match[5]) < self._rx_digits
            verdict = "dropped, as it is shorter than the one before" if short else "counted"
            self.note("unfinished-line", f" was {verdict}")
            if short:
                return
        self._rx_digits = len(match[5])
        follows = self.advance(sequence, stamp, modulus=1 << 16)
        self.account.add((cpu, lpm, 0, tx, rx, cpu + lpm), stamp, follows=follows)
