"""Simulators. Each is a sub-package whose `open_engine` gives an `Engine`.

A file of the same name under platforms/engines/ states what it can do.
"""

import importlib

from motewatt.producing.engines.protocol import Engine, EngineOptions

__all__ = ["Engine", "EngineOptions", "open_engine"]


def open_engine(name: str, options: EngineOptions | None = None) -> Engine:
    """Finds or installs the simulator, or raises ToolError. No process starts until the first job."""
    engine: Engine = importlib.import_module(f"{__name__}.{name}").open_engine(options or EngineOptions())
    return engine
