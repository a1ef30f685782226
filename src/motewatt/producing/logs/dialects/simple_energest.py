"""The block that Contiki-NG's simple-energest service prints each period."""

import re
from dataclasses import dataclass, field

from motewatt.producing.logs.dialects.base import Context, NodeReader
from motewatt.producing.logs.findings import NodeId

_LABELS = ("CPU", "LPM", "Deep LPM", "Radio Tx", "Radio Rx")


@dataclass
class _Block:
    number: int
    seconds: int
    stamp: float | None
    line: int
    ticks: list[int] = field(default_factory=list)
    period: int = 0
    shares_fit: bool = True


class SimpleEnergest(NodeReader):
    """Totals are the sum over whole blocks: a header, then five states in order with one denominator."""

    name = "simple-energest"
    words = ("permil", "Period summary", ": Energest")
    pattern = re.compile(
        r"Period summary #(\d{1,20}) \((\d{1,20}) seconds\)"
        r"|(CPU|Deep LPM|LPM|Radio [TR]x) *: *(\d{1,20})/ *(\d{1,20}) \((\d{1,20}) permil\)"
        r"|Radio total *:[ \d/]*\(\d+ permil\)|Total time *: *\d+\s*$",
        re.ASCII,
    )
    remnant = re.compile(r"(CPU|LPM|Radio [TR]x|Radio total|Total time) *:|Period summary|permil\)")

    def __init__(self, node: NodeId, context: Context) -> None:
        super().__init__(node, context)
        self.longest = (0, 0)
        """The longest period: in whole seconds by its header, and in ticks."""
        self._block: _Block | None = None
        self._previous: tuple[object, ...] = ()
        self._shares_fit = False
        self._counted: int | None = None
        self._headless = False

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        number, seconds, label, ticks, period, permil = groups = match.groups()
        if not (number or label):
            return
        if groups == self._previous and (label or (self._block and self._block.stamp == stamp)):
            self.note("duplicate")
            return
        self._previous = groups
        block = self._block
        if number:
            self.finish()
            self._block, self._headless = _Block(int(number), int(seconds), stamp, self.context.line), False
        elif not block:
            if not self._headless:
                self.note("torn-block", ": a block with no header")
            self._headless = True
        elif label != _LABELS[len(block.ticks)] or (block.ticks and int(period) != block.period):
            self.finish()
        else:
            count, block.period = int(ticks), int(period)
            block.ticks.append(count)
            # Older firmware works out the share in 32 bits, where it overflows.
            if (
                count < (1 << 32) // 1000
                and abs(count * 1000 - int(permil) * block.period) > 2 * block.period
            ):
                block.shares_fit = False
            if len(block.ticks) == len(_LABELS):
                self._block = None
                self._close(block)

    def finish(self) -> None:
        if block := self._block:
            self._block, self._headless = None, True
            if not self.is_repeat(block.number, (), block.stamp):
                self.advance(block.number, block.stamp)
                self.note("torn-block", f": period #{block.number}", block.line)

    def _close(self, block: _Block) -> None:
        if self.is_repeat(block.number, tuple(block.ticks), block.stamp):
            return
        skipped = self.sequence != self._counted
        follows = self.advance(block.number, block.stamp) and not skipped
        elapsed = sum(block.ticks[:3])
        trusted, self._shares_fit = self._shares_fit, block.shares_fit
        if (elapsed and abs(elapsed - block.period) > block.period // 100 + 2) or (
            trusted and not block.shares_fit
        ):
            self.note("garbled", f": period #{block.number} does not add up", block.line)
            return
        self.account.add((*block.ticks, elapsed), block.stamp, follows=follows)
        self.longest = max(self.longest, (block.seconds, block.period))
        self._counted = block.number
