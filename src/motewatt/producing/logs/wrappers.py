"""What a collector puts in front of each line: a time stamp and the node's id."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from motewatt.errors import InputError

SERIAL = "serial"
TESTLOG = "cooja-testlog"


@dataclass(frozen=True)
class Wrapper:
    name: str
    head: str
    """A pattern with two groups: the stamp, and the node."""
    stamp: Callable[[str], float | None]
    stamp_s: float = 1.0
    """The length of the stamp's unit."""
    tidy: Callable[[str], str] | None = None
    """Takes from the message what the collector has added to it."""
    only_looks: bool = False
    """Whether `head` finds the node anywhere in the line, and takes nothing from it."""

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(f'[ \t"]*{self.head}', re.ASCII)

    @cached_property
    def line_starts(self) -> re.Pattern[str]:
        """Finds every line's node, in text that starts with a line end."""
        return re.compile('\n[ \t"]*' + self.head.replace("(", "(?:", 1), re.ASCII)

    @cached_property
    def inside(self) -> re.Pattern[str]:
        """Finds a second head, in a line that lost its end and runs into the next."""
        return re.compile("(?!)" if self.only_looks else self.head, re.ASCII)


def _clock_seconds(text: str) -> float:
    *larger, seconds = text.replace(",", ".").split(":")
    return float(seconds) + sum(int(part) * 60**place for place, part in enumerate(reversed(larger), 1))


def _wall_seconds(text: str) -> float | None:
    try:
        return (datetime.fromisoformat(text) - datetime(1970, 1, 1)).total_seconds()
    except ValueError:
        return None


def _bytes_literal(text: str) -> str:
    """Line noise is written as escapes there, whose digits must not join a number."""
    text = text.rstrip()
    text = text[:-1] if text.endswith(("'", '"')) else text + "…"
    return (
        re.sub(r"\\x1b\[[0-9;]*m|\\[rn]$|\\r(?=\\n$)", "", text).replace("\\t", "\t")
        if "\\" in text
        else text
    )


def _last_cell(text: str) -> str:
    """Without its closing quote, and the empty cells that a spreadsheet adds."""
    return text.rstrip('",; ')


_RENODE_LEFTOVERS = re.compile(r"\[[0-9;]+m| \(\d+\)$")
_ID = r"[ \t]+ID:(\d{1,9})(?:\t| |$)"
_ID_CELL = r'"?[ \t]*[,;|][ \t]*"?ID:(\d{1,9})"?(?: ?[,;|] ?"?|\t| |$)'
_STAMPS: tuple[tuple[str, str, Callable[[str], float], float], ...] = (
    ("cooja-output-ms", r"(\d{1,15})", float, 1e-3),
    ("cooja-output-mmss", r"((?:\d{1,9}:)?\d{1,9}:\d\d[.,]\d{1,3})", _clock_seconds, 1),
    ("testbed-seconds", r"(\d{1,12}\.\d{1,9})", float, 1),
)

WRAPPERS = (
    *(Wrapper(name, stamp + _ID, read, unit_s) for name, stamp, read, unit_s in _STAMPS),
    *(Wrapper(name, stamp + _ID_CELL, read, unit_s, _last_cell) for name, stamp, read, unit_s in _STAMPS),
    Wrapper("collect-view-log", r"(\d{4,15})[ \t]()(?=30(?: \d{1,5}){7} 22 )", float, 1e-3),
    Wrapper(
        "testbed-job-log",
        r"\[(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,\d{3})\] \w+:[\w-]+\.(\d{1,9}): \S+ < b['\"]",
        _wall_seconds,
        tidy=_bytes_literal,
    ),
    Wrapper("iot-lab", r"(\d{9,11}\.\d{1,9});([A-Za-z][\w-]{0,40}-\d{1,9});", float),
    # Renode rounds its virtual time to three digits, which is of no use for durations.
    Wrapper(
        "renode",
        r"([\d:.]{0,20}) ?\[[A-Z]+\] (?:([^/:\n]{1,60})/)?[\w.-]+: \[host: [^\]\n]*\] ?",
        lambda _: None,
        tidy=lambda text: _RENODE_LEFTOVERS.sub("", text),
    ),
    Wrapper(TESTLOG, r"(\d{4,15})(?::| node-| (?=\d{1,5} ))(\d{1,5})[: ]", float, 1e-6),
)


LABELLED = Wrapper(
    "labelled",
    r"()(?=.{0,120}?(?<![A-Za-z])(?:ID:|(?i:(?:node|mote)(?:[ _]?id)?[:=_#-]?)) ?(\d{1,9})(?![\dA-Za-z]|\.\d))",
    lambda _: None,
    only_looks=True,
)
"""For a prefix of any other shape that has `ID:3`, `node 3` or `mote-3` in it."""


def users_wrapper(pattern: str) -> Wrapper:
    try:
        if re.compile(pattern).groups != 1:
            raise re.error("it needs one group in brackets, around the node's name")
        wrapper = Wrapper("node-pattern", rf"()(?=.*?(?:{pattern}))", lambda _: None, only_looks=True)
        re.compile(wrapper.head, re.ASCII)
    except (re.error, RecursionError, OverflowError, ValueError) as error:
        raise InputError(rf"--node-pattern: cannot be used: {error}. Write it like '^ttyUSB(\d+)'.") from None
    return wrapper


def in_microseconds(wrapper: Wrapper) -> Wrapper:
    """A script's lines look like Cooja's own. Only the pace of the counters tells their stamps from milliseconds."""
    return replace(wrapper, name="cooja-script-us", stamp_s=1e-6)


def wrapper_of(line: str) -> Wrapper | None:
    return next((wrapper for wrapper in WRAPPERS if wrapper.pattern.match(line)), None)


def detect_wrapper(lines: Sequence[str]) -> Wrapper | None:
    """The commonest, if a tenth of the lines have it: scripts and testbeds mix in lines of their own."""
    votes = Counter(filter(None, map(wrapper_of, lines))).most_common(1)
    return votes[0][0] if votes and votes[0][1] * 10 >= len(lines) else None
