"""What an engine offers if its runs can pause."""

from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from motewatt.values.job import Input, Job
from motewatt.values.trace import Trace

EventKind = Literal["line", "frame", "pin"]
"""A node has printed a line, has begun to send a frame, or has changed a pin that it drives."""


@dataclass(frozen=True)
class Event:
    kind: EventKind
    node: int
    time_ns: int


@dataclass(frozen=True)
class Pause:
    time_ns: int
    """Every node has done all that comes before this. After an event it may be a radio's turnaround later."""
    has_ended: bool
    """Whether the job's limit, its last line or a fault has come."""
    event: Event | None


class LiveRun(Protocol):
    """Pauses change nothing in the trace. Each method raises PointFailed if the simulator does not do it."""

    def run_until(self, time_ns: int, *events: EventKind, node: int | None = None) -> Pause:
        """Goes on until that time, or the first of those events on `node` or on any node."""

    def apply(self, node: int, given: Input) -> None:
        """Adds an input, for the time of the pause or later."""

    def finish(self) -> Trace:
        """Ends the run where it is."""


@runtime_checkable
class PausingEngine(Protocol):
    def start(self, job: Job) -> LiveRun:
        """The job, paused at its start. It ends if the engine starts or runs another."""
