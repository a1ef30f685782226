"""What a reader tells the user about a log: what it dropped and why, and what looks like a mistake."""

from collections.abc import Mapping
from dataclasses import dataclass, field

NodeId = int | str

_MAX_EXAMPLES = 8

HEADLINES = {
    "non-utf8": "Some bytes are not UTF-8, and were skipped as line noise",
    "long-line": "Lines of more than 65,536 characters are too long to be serial output, and were dropped",
    "spliced-line": "Lines that break off, or run into another message, were dropped",
    "no-node": "Records that lack the node's id, where the others have one, were dropped",
    "torn-block": "Blocks that lack some of their lines were dropped",
    "garbled": "Numbers that do not fit their neighbours were not counted",
    "unfinished-line": "The last line has no line end, so its last number may be cut short",
    "duplicate": "Repeated records were counted once",
    "out-of-order": "Some records came late",
    "gap": "Records are missing",
    "starts-mid-run": "The log starts in the middle of a run",
    "reboot": "Nodes started again; the totals add up all their boots",
    "reset": "PowerTracker was reset; the totals are those of its last snapshot",
    "wrap": "32-bit counters wrapped, and were unwrapped",
    "wrap-16": "16-bit counters wrapped, and were unwrapped with the help of each line's deltas",
    "hidden-wraps": "Records are missing, so several wraps of a 16-bit counter may hide there, and totals be too low",
    "wrap-or-reboot": "A wrap of the 16-bit counters cannot be told from a reboot",
    "unknown-length": "Some records do not show how much time they cover",
    "wrapped-earlier": "Counters wrapped before the log starts, so the totals since boot are too low",
    "unknown-lines": "Lines from a patched Cooja were not counted",
    "partial-record": "Some records lack states that others have; the states that they have were counted",
}


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str


@dataclass
class Findings:
    """Events by kind. It keeps the first few of each, so a huge log gives a short list."""

    counts: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)

    def note(self, kind: str, example: str) -> None:
        self.counts[kind] = self.counts.get(kind, 0) + 1
        if self.counts[kind] <= _MAX_EXAMPLES:
            self.examples.setdefault(kind, []).append(example)

    def summary(self, consequences: Mapping[str, str] | None = None) -> list[Finding]:
        findings = []
        for kind, examples in self.examples.items():
            more = self.counts[kind] - len(examples)
            listed = "; ".join([*examples, f"and {more:,} more"] if more else examples)
            findings.append(
                Finding(kind, f"{HEADLINES[kind]}: {listed}. {(consequences or {}).get(kind, '')}".rstrip())
            )
        return findings
