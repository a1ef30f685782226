"""The two lines of whole seconds that Contiki-NG's Energest example prints."""

import re
from operator import sub

from motewatt.producing.logs.dialects.base import Context, NodeReader
from motewatt.producing.logs.findings import NodeId

_SECONDS = r" *(\d{1,10})s"


class EnergestExample(NodeReader):
    """Totals are the last record of each boot."""

    name = "energest-example"
    words = ("DEEP LPM", "LISTEN")
    pattern = re.compile(
        rf"CPU{_SECONDS} +LPM{_SECONDS} +DEEP LPM{_SECONDS} +Total time{_SECONDS}"
        rf"|Radio LISTEN{_SECONDS} +TRANSMIT{_SECONDS} +OFF{_SECONDS}",
        re.ASCII,
    )
    remnant = re.compile(r"\ds +DEEP LPM|Radio LISTEN")
    unit_hz = 1

    def __init__(self, node: NodeId, context: Context) -> None:
        super().__init__(node, context)
        self._open: tuple[int, ...] = ()
        self._open_line = 0
        self._counts = (0, 0, 0, 0, 0, 0)
        self._last_radio: tuple[int, ...] = ()

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        numbers = tuple(int(number) for number in match.groups() if number)
        if match[1]:
            if numbers != self._open:
                self.finish()
            self._open, self._open_line = numbers, self.context.line
        elif self._open:
            self._close(self._open, numbers, stamp)
            self._open, self._last_radio = (), numbers
        elif numbers != self._last_radio:
            self.note("torn-block", ": a radio line with no CPU line")

    def finish(self) -> None:
        if self._open:
            self.note("torn-block", ": a CPU line with no radio line", self._open_line)

    def _close(self, cpu_line: tuple[int, ...], radio_line: tuple[int, ...], stamp: float | None) -> None:
        (cpu, lpm, deep, total), (rx, tx, off) = cpu_line, radio_line
        # Each of three parts is rounded down, so their sum may be two short of the total.
        if abs(total - cpu - lpm - deep) > 3 or abs(total - rx - tx - off) > 3:
            self.note("garbled", ": the states do not add up to the total time")
            return
        counts = (cpu, lpm, deep, tx, rx, total)
        if stamp is not None and self.is_repeat(total, counts, stamp):
            return
        steps, follows = tuple(map(sub, counts, self._counts)), self.account.records > 0
        if min(steps) < 0:
            self.note("reboot", f": the total time goes from {self._counts[-1]} s to {total} s")
            self.restarts.add(total, self.context.line)
            steps, follows = counts, False
        self.account.add(steps, stamp, follows=follows)
        self._counts = counts
