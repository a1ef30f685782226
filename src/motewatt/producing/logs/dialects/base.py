"""What all dialects share: a reader for each node, and the rules for sequence numbers."""

import re
from collections.abc import Hashable, Mapping
from typing import ClassVar

from motewatt.producing.logs.account import Account
from motewatt.producing.logs.findings import Findings, NodeId
from motewatt.producing.logs.tangles import Restarts
from motewatt.values.counters import COUNTERS

REMEMBERED_RECORDS = 500_000
_MOST_LATE = 3


class Context:
    """What the readers of one dialect in one log share."""

    def __init__(self, tick_hz: float = 32768) -> None:
        self.tick_hz = tick_hz
        """The rate at which Contiki's counters are expected to run."""
        self.findings = Findings()
        self.narrow_findings = Findings()
        """What there is to say if the counters turn out to have 16 bits."""
        self.line = 0
        self.text = ""
        """The whole line, with its wrapper."""
        self.line_ended = True
        self.run = 0
        """Counts the runs in a file that Cooja appended to."""
        self._recent: set[int] = set()
        self._older: set[int] = set()

    def repeats(self, record: Hashable) -> bool:
        """Whether the same record was among the last REMEMBERED_RECORDS."""
        key = hash(record)
        if key in self._recent or key in self._older:
            return True
        if len(self._recent) >= REMEMBERED_RECORDS:
            self._older, self._recent = self._recent, set()
        self._recent.add(key)
        return False


class NodeReader:
    """Reads one node's records in one dialect. A dialect is a subclass."""

    name: ClassVar[str]
    words: ClassVar[tuple[str, ...]]
    """Every line of the dialect has one of them. Other lines are never matched against `pattern`."""
    pattern: ClassVar[re.Pattern[str]]
    remnant: ClassVar[re.Pattern[str]]
    """Finds what is left of a line that `pattern` no longer matches."""
    counts: ClassVar[tuple[str, ...]] = COUNTERS
    unit_hz: ClassVar[float | None] = None
    """Where the numbers are not in the node's ticks."""
    names_nodes: ClassVar[bool] = False
    """Whether `node_in` is preferred to the wrapper's id."""
    consequences: ClassVar[Mapping[str, str]] = {
        "gap": "Their time is lost, and mean power is over the records that are there.",
        "starts-mid-run": "What came before is not in the totals.",
    }
    """What a kind of finding means for the totals."""
    is_free_form: ClassVar[bool] = False
    """Whether its lines may look like anything, even a wrapper."""

    def __init__(self, node: NodeId, context: Context) -> None:
        self.node = node
        self.context = context
        self.account = Account()
        self.account.known.update(self.counts)
        self.sequence: int | None = None
        self.restarts = Restarts()
        self._boots = 0
        self._last_record: Hashable = None

    @classmethod
    def claims(cls, line: str) -> bool:
        """Whether a line, which may still have its wrapper, looks like one of the dialect's."""
        return bool(cls.remnant.search(line))

    @classmethod
    def holds_counts(cls, match: re.Match[str]) -> bool:
        return True

    @classmethod
    def node_in(cls, match: re.Match[str]) -> NodeId | None:
        """The node that the line itself names."""
        return None

    @classmethod
    def short_name(cls, node: NodeId) -> NodeId:
        """What the results call the node, unless another has that name."""
        return node

    @classmethod
    def record_at(cls, line: str) -> int | None:
        """Where a record's numbers start in a line."""
        found = cls.remnant.search(line)
        return found.start() if found else None

    def feed(self, match: re.Match[str], stamp: float | None) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Called at the end of the log."""

    def is_several(self, *, has_id: bool) -> bool:
        """Whether these records come from several nodes. `has_id` says that the log names their node."""
        return self.restarts.are_turns(self.account.records, has_id=has_id)

    def note(self, kind: str, detail: str = "", line: int | None = None) -> None:
        self.context.findings.note(kind, f"node {self.node}, line {line or self.context.line}{detail}")

    def is_repeat(self, sequence: int, values: Hashable, stamp: float | None) -> bool:
        """Without a stamp, a node that starts again may print the very same lines, and those are new."""
        if stamp is None:
            if sequence == 0 and (sequence, values) != self._last_record:
                self._boots += 1
            self._last_record = (sequence, values)
        if self.context.repeats((self.node, self.context.run, self._boots, stamp, sequence, values)):
            self.note("duplicate")
            return True
        return False

    def is_late(self, sequence: int, stamp: float | None) -> bool:
        """A record that was overtaken by the next few has both a lower number and an earlier stamp."""
        last, last_stamp = self.sequence, self.account.stamp
        if last is None or stamp is None or last_stamp is None:
            return False
        return stamp < last_stamp and sequence > 0 and 0 < last - sequence <= _MOST_LATE

    def advance(self, sequence: int, stamp: float | None, modulus: int | None = None) -> bool:
        """For records that hold deltas. Notes what is odd, and says whether this is simply the next one."""
        last = self.sequence
        if last is not None and sequence == last + 1:
            self.sequence = sequence
            return True
        if self.is_late(sequence, stamp):
            self.note("out-of-order", f": #{sequence} was counted, though listed as missing")
            return False
        self.sequence = sequence
        if last is None:
            if sequence:
                self.note("starts-mid-run", f": #{sequence}")
            return False
        step = sequence - last
        if modulus and step < 0 and step + modulus <= 64:
            step += modulus
        if step <= 0:
            self.restarts.add(sequence, self.context.line)
            lost = f", and #0 to #{sequence - 1} are missing" if sequence else ""
            self.note("reboot", f": #{sequence} follows #{last}{lost}")
        elif step > 1:
            span = f"#{last + 1} to #{sequence - 1} ({step - 1:,})" if step > 2 else f"#{last + 1}"
            self.note("gap", f": {span}")
        return step == 1
