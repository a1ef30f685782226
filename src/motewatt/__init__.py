"""What firmware costs in energy on low-power wireless nodes, before there is hardware.

The names in `__all__` and the Robot Framework library `motewatt.robot` are the public API.
Every other module is internal.
"""

from typing import TYPE_CHECKING, Any

from motewatt.errors import InputError, MotewattError, ToolError
from motewatt.values.version import __version__

if TYPE_CHECKING:
    from motewatt.api import Results, load, run

__all__ = ["InputError", "MotewattError", "Results", "ToolError", "__version__", "load", "run"]


def __getattr__(name: str) -> Any:
    """pandas takes a while to import, and the command line often has no need of it."""
    if name in __all__:
        from motewatt import api

        return getattr(api, name)
    raise AttributeError(f"module 'motewatt' has no attribute {name!r}")
