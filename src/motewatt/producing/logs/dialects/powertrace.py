"""Contiki's Powertrace `P` line, and the `DEEP_LPM` line that motewatt's firmware prints after it."""

import re
from collections.abc import Mapping, Sequence
from operator import sub
from typing import ClassVar

from motewatt.producing.logs import narrow
from motewatt.producing.logs.dialects.base import Context, NodeReader
from motewatt.producing.logs.findings import NodeId

_WRAP = 1 << 32
# Possessive, which makes a match a third quicker.
_NUMBER = r" ++([0-9]{1,20}+)"
_SIX_COUNTERS = _NUMBER * 4 + r" ++[0-9]{1,20}+" * 2


class Powertrace(NodeReader):
    """Totals are the last cumulative values of each boot. A line's own deltas only serve to check them."""

    name = "powertrace"
    words = (" P ", " DEEP_LPM ")
    pattern = re.compile(
        rf"(?<!\d)(\d{{1,20}}) +(?:P +(\d{{1,3}}\.\d{{1,3}}){_NUMBER}{_SIX_COUNTERS * 2} +\("
        rf"|DEEP_LPM +(\d{{1,3}}\.\d{{1,3}}){_NUMBER * 2} +\d)",
        re.ASCII,
    )
    remnant = re.compile(r"\d (P|DEEP_LPM) +\d+(\.|$)")
    counts = ("cpu", "lpm", "tx", "rx")
    consequences: ClassVar[Mapping[str, str]] = {
        "gap": "The counters are cumulative, so the next record makes up for them.",
        "starts-mid-run": "The counters are cumulative, so the totals run from boot.",
    }

    def __init__(self, node: NodeId, context: Context) -> None:
        super().__init__(node, context)
        self.address = ""
        self._clock = 0
        self._counts: Sequence[int] = (0, 0, 0, 0)
        self._deep = 0
        self._deltas_fit = self._is_narrow = False

    @classmethod
    def node_in(cls, match: re.Match[str]) -> NodeId:
        address = match[2] or match[12]
        low, high = map(int, address.split("."))
        return address if high else low

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        if match[2] is None:
            self._feed_deep(int(match[1]), int(match[13]), int(match[14]))
            return
        numbers = tuple(map(int, match.group(1, 3, 4, 5, 6, 7, 8, 9, 10, 11)))
        clock, sequence, counts, deltas = numbers[0], numbers[1], numbers[2:6], numbers[6:]
        if self.is_repeat(sequence, numbers, stamp):
            return
        steps: Sequence[int] = tuple(map(sub, counts, self._counts))
        last = self.sequence
        follows = last is not None and sequence == last + 1
        if not follows and last is not None and sequence <= last and not self.is_late(sequence, stamp):
            self.restarts.add(sequence, self.context.line)
        if follows and steps == deltas:
            self._deltas_fit = True
        elif last is None:
            self.address = match[2]
            self._note_start(sequence, counts, deltas)
            steps = self._since_boot(sequence, counts, deltas)
        elif self.is_late(sequence, stamp):
            self.note("out-of-order", f": #{sequence} adds nothing to the totals")
            return
        elif sequence > last and (unwrapped := self._unwrapped_16(sequence - last, counts, steps, deltas)):
            steps = unwrapped
        elif self._rebooted(clock, sequence, last, steps, deltas):
            self.note("reboot", f": #{sequence} follows #{last}")
            steps, follows, self._deep, self._deltas_fit = (
                self._since_boot(sequence, counts, deltas),
                False,
                0,
                False,
            )
        elif checked := self._checked(sequence - last, steps, deltas):
            steps = checked
        else:
            return
        cpu, lpm, tx, rx = steps
        self.account.add((cpu, lpm, 0, tx, rx, cpu + lpm), stamp, follows=follows)
        self.sequence, self._clock, self._counts = sequence, clock, counts

    def _note_start(self, sequence: int, counts: Sequence[int], deltas: Sequence[int]) -> None:
        if max(counts) < narrow.WRAP <= (sequence + 1) * deltas[1] and sequence:
            self.note("wrapped-earlier")
        if sequence:
            self.note("starts-mid-run", f": #{sequence}")
        if (sequence + 1) * sum(deltas[:2]) - sum(counts[:2]) > _WRAP * 0.9 and counts != deltas:
            self.note("wrapped-earlier")

    @staticmethod
    def _since_boot(sequence: int, counts: Sequence[int], deltas: Sequence[int]) -> Sequence[int]:
        """A boot's first deltas are its totals, even where those were cut to 16 bits."""
        return (
            deltas if sequence == 0 and counts == tuple(delta % narrow.WRAP for delta in deltas) else counts
        )

    def _unwrapped_16(
        self, periods: int, counts: Sequence[int], steps: Sequence[int], deltas: Sequence[int]
    ) -> Sequence[int] | None:
        """For totals that are printed in 16 bits, whose steps differ from the deltas by whole turns."""
        if max(*counts, *self._counts) >= narrow.WRAP:
            return None
        turns = [
            round((periods * delta - step) / narrow.WRAP) for step, delta in zip(steps, deltas, strict=True)
        ]
        steps = [step + max(turn, step < 0) * narrow.WRAP for step, turn in zip(steps, turns, strict=True)]
        if periods > 1 and self._is_narrow:
            self.note("hidden-wraps")
            return steps
        if periods > 1 or not any(turns) or max(map(abs, map(sub, steps, deltas))) > 64:
            return None
        self.note("wrap-16")
        self._is_narrow = True
        return steps

    def _rebooted(
        self, clock: int, sequence: int, last: int, steps: Sequence[int], deltas: Sequence[int]
    ) -> bool:
        if sequence == 0 or (sequence <= last and clock < self._clock):
            return True
        # The lines that would have shown it may be lost. The CPU's two counters hardly ever wrap together.
        return max(steps[:2]) < 0 and not all(map(_wrapped, steps[:2], deltas))

    def _checked(self, periods: int, steps: Sequence[int], deltas: Sequence[int]) -> Sequence[int] | None:
        """The steps with wraps undone, or None for a line that has lost or gained a digit."""
        wraps = [step < 0 and _wrapped(step, delta) for step, delta in zip(steps, deltas, strict=True)]
        steps = [step + _WRAP * wrap for step, wrap in zip(steps, wraps, strict=True)]
        # The firmware reads its counters again for the next baseline, so a delta may be a little short.
        slack = 64 + (deltas[0] + deltas[1]) // 200
        fits = periods == 1 and max(map(abs, map(sub, steps, deltas))) <= slack
        trusted, self._deltas_fit = self._deltas_fit, fits
        if trusted and ((periods == 1 and not fits) or min(steps) < 0):
            self.note("garbled", ": the counters disagree with the line before")
            return None
        if min(steps) < 0:
            self.note("garbled", ": a counter falls, so this line or the one before it is wrong")
        if any(wraps):
            self.note("wrap")
        if periods > 1:
            self.note("gap", f": {periods - 1:,} before it")
        return steps

    def _feed_deep(self, clock: int, sequence: int, deep: int) -> None:
        """It says how much of the `P` line's LPM was deep."""
        if (clock, sequence) != (self._clock, self.sequence):
            return
        step = (deep - self._deep) % _WRAP
        if step > self.account.totals[1]:
            self.note("garbled", ": more deep sleep than sleep")
            return
        self.account.amend((0, -step, step, 0, 0, 0))
        self.account.known.add("deep_lpm")
        self.account.firmware = "motewatt"
        self._deep = deep


def _wrapped(step: int, delta: int) -> bool:
    """Whether a counter that fell went over the top: it was near there, or the line's delta says so."""
    return step + _WRAP >= 0 and (step + _WRAP < _WRAP // 2 or abs(step + _WRAP - delta) < delta // 100)
