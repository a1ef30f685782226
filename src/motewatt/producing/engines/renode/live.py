"""A network that has been started in a Renode, and is paused between calls."""

import re
from collections.abc import Callable
from typing import cast, get_args

from motewatt.producing.engines.pausing import Event, EventKind, Pause
from motewatt.producing.engines.renode.script import TRACE_FILE, input_commands
from motewatt.values.job import Input
from motewatt.values.trace import Trace

_ANSWER = re.compile(r"(Paused|Ended) at (\d+) ns(?:, after a (\w+) of node (\d+) at (\d+) ns)?")


class RenodeRun:
    def __init__(self, command: Callable[..., str], read_trace: Callable[[], Trace]) -> None:
        self._command, self._read_trace = command, read_trace

    def run_until(self, time_ns: int, *events: EventKind, node: int | None = None) -> Pause:
        if not set(events) <= set(get_args(EventKind)):
            raise ValueError(f"{events} are not all kinds of event")
        awaited = ", ".join(events) or "none"
        answer = self._command(
            f'emulation RunMotesTo {time_ns:d} "{awaited}" {-1 if node is None else node:d}'
        )
        found = _ANSWER.search(answer)
        assert found, answer
        event = Event(cast(EventKind, found[3].lower()), int(found[4]), int(found[5])) if found[3] else None
        return Pause(int(found[2]), has_ended=found[1] == "Ended", event=event)

    def apply(self, node: int, given: Input) -> None:
        self._command(*input_commands(node, given))

    def finish(self) -> Trace:
        self._command(f'emulation FinishMotes "{TRACE_FILE}"')
        return self._read_trace()
