"""What runs, and on what."""

from typing import Annotated

from motewatt.producing.engines import engine_names
from motewatt.scenario.keys.group import Keys
from motewatt.scenario.kinds import Choice, Count
from motewatt.values.boards import board_names, timing_names


class TargetKeys(Keys):
    app: Annotated[str | None, Choice("bench", "relay")] = None
    """`bench` is one operation on one node; `relay` is a source, relays and a sink."""
    board: Annotated[str, Choice(found_by=board_names)]
    """The mote."""
    engine: Annotated[str, Choice(found_by=engine_names)] = "renode"
    """The simulator. Cooja runs only the Z1."""
    timing: Annotated[str | None, Choice(found_by=timing_names)] = None
    """The cycle table, on a board that has several; `motewatt list boards` names them."""
    seed: Annotated[int, Count(0, 2**31 - 1001)] = 1
    """Decides keys, plaintexts, nonces and which frames are lost."""
    repeats: Annotated[int, Count(1, 1000)] = 1
    """Runs with successive seeds. Results are their means, with 95% intervals."""
