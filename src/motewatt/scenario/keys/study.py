"""What the five studies need beyond a cipher and a network."""

from typing import Annotated

from motewatt.scenario.keys.group import Keys
from motewatt.scenario.kinds import Choice, Count, Flag


class StudyKeys(Keys):
    coprocessor_port: Annotated[str | None, Choice("parallel", "uart")] = "parallel"
    """How the Mica2 is wired to `aes-coprocessor`, `xtea-coprocessor` or `present-coprocessor`."""
    coprocessor_baud: Annotated[int | None, Count(300, 921600)] = 57600
    """The baud rate with `coprocessor_port: uart`. It must be 921600 divided by a whole number."""
    power_trace: Annotated[bool, Flag()] = False
    """Whether a bench also runs the leak check, to draw its modelled power trace in the report."""
