"""The statistics of Cooja's PowerTracker plug-in, which watches the simulated radio."""

import re
from operator import sub

from motewatt.producing.logs.dialects.base import Context, NodeReader
from motewatt.producing.logs.findings import NodeId

_KEYS = ("MONITORED", "ON", "TX", "RX", "INT")


class PowerTracker(NodeReader):
    """Totals are those of the last snapshot. Its `ON` holds `TX`, and its `RX` is only the frames."""

    name = "powertracker"
    words = (" us",)
    pattern = re.compile(r"_(\d{1,9}) ([A-Z]{2,12}) (\d{1,20}) us\b", re.ASCII)
    remnant = re.compile(r"_\d+ (MONITORED|ON|TX) ")
    counts = ("tx", "rx", "elapsed")
    unit_hz = 1_000_000
    names_nodes = True

    def __init__(self, node: NodeId, context: Context) -> None:
        super().__init__(node, context)
        self._snapshot: list[int] = []
        self._line = 0

    @classmethod
    def node_in(cls, match: re.Match[str]) -> NodeId:
        return int(match[1])

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        key, micros = match[2], int(match[3])
        if key not in _KEYS:
            if not self.context.repeats(key):
                self.context.findings.note("unknown-lines", f"{key}, first on line {self.context.line}")
        elif key == "MONITORED":
            if self._snapshot != [micros]:
                self.finish()
            self._snapshot, self._line = [micros], self.context.line
        elif _KEYS.index(key) == len(self._snapshot):
            self._snapshot.append(micros)
            if key == "TX":
                self._close(*self._snapshot)
                self._snapshot = []
        elif key == "ON" and self._snapshot[1:] != [micros]:
            self._snapshot = []
            self.note("torn-block", ": a snapshot with no MONITORED line")

    def finish(self) -> None:
        if self._snapshot:
            self.note("torn-block", ": a snapshot with no ON or no TX line", self._line)

    def _close(self, monitored: int, on: int, tx: int) -> None:
        if not tx <= on <= monitored:
            self.note("garbled", ": TX, ON and MONITORED are not in rising order")
            return
        steps = tuple(map(sub, (0, 0, 0, tx, on - tx, monitored), self.account.totals))
        if self.account.records and not any(steps):
            self.note("duplicate")
            return
        if min(steps) < 0:
            self.note("reset")
        self.account.add(steps, None, follows=False)
        if min(steps) < 0:
            self.account.samples.clear()
