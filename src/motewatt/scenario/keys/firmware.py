"""The user's own firmware."""

from typing import Annotated

from motewatt.scenario.firmware_kinds import Inputs, Line, Phases, PinLevels, Timeline
from motewatt.scenario.keys.group import Keys
from motewatt.scenario.kinds import ByNode, File, Flag, PerNode, Quantity, UserFile

MAX_DURATION_S = 7 * 86400


class FirmwareKeys(Keys):
    firmware: Annotated[ByNode[UserFile] | None, PerNode(File())] = None
    """Your own ELF file, in place of `app`; or one by node: `{1: server.elf, default: client.elf}`."""
    duration: Annotated[float, Quantity("s", 1e-6, MAX_DURATION_S)] = 60.0
    """How long `firmware` runs from power-on, including `warm_up`."""
    warm_up: Annotated[float, Quantity("s", 0, MAX_DURATION_S)] = 0.0
    """How much of the start of `duration` is not counted, such as the time to join the network."""
    phases: Annotated[tuple[tuple[str, str], ...], Phases()] = ()
    """Names for parts of `firmware` to measure, each a function or a pin: `{send: radio_send, led: PC0}`."""
    uart_input: Annotated[ByNode[Timeline[str]] | None, Inputs(Line(), "{2 s: help}")] = None
    """Lines typed at the console, by time: `{2 s: help}`. For some nodes only: `{1: {2 s: help}}`."""
    gpio_input: Annotated[
        ByNode[Timeline[tuple[tuple[str, bool], ...]]] | None, Inputs(PinLevels(), "{1 s: PA3 low}")
    ] = None
    """Levels put on input pins, by time: `{1 s: PA3 low, 1.1 s: PA3 high}`; by node like `uart_input`."""


class ProfileKeys(Keys):
    """Every app has these."""

    profile: Annotated[bool | None, Flag()] = None
    """Whether to give energy by function. By default it is on for `firmware` on Renode, and off for an `app`."""
