"""What the plug-in's instruction probes add to a node's trace."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

LeakKind = Literal["cycles", "branches", "addresses"]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class CallPath(_Record):
    """What a function spent in its own instructions, when it was called by way of `parent`."""

    parent: int
    """An index into the profile's `paths`."""
    address: int
    """The function's first, or -1 for code outside every function."""
    calls: int
    cycles: int
    times_ns: tuple[int, ...]
    """By the node's `states`, without the zeros at the end."""


class Profile(_Record):
    paths: tuple[CallPath, ...]
    """The first two are the roots, of the program and of its interrupts. Each other comes after its parent."""


class Divergence(_Record):
    """An instruction at which a run with another secret differed from the recorded one."""

    kind: LeakKind
    pc: int
    secret: str
    phase: Literal["setup", "cipher"]


class LeakRecord(_Record):
    findings: tuple[Divergence, ...]
    samples: str
    """The operation's first instructions, packed and in Base64."""


class Probes(_Record):
    model_config = ConfigDict(extra="allow")  # for a probe that a test compiles into the plug-in

    profile: Profile | None = None
    leaks: LeakRecord | None = None
