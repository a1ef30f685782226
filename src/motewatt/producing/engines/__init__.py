"""Simulators. Each is a sub-package whose `open_engine` gives an `Engine`."""

import importlib
import pkgutil

from motewatt.producing.engines.protocol import Engine, EngineOptions

__all__ = ["Engine", "EngineOptions", "engine_names", "open_engine"]


def engine_names() -> tuple[str, ...]:
    return tuple(sorted(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg))


def open_engine(name: str, options: EngineOptions | None = None) -> Engine:
    """Finds or installs the simulator, or raises ToolError. No process starts until the first job."""
    engine: Engine = importlib.import_module(f"{__name__}.{name}").open_engine(options or EngineOptions())
    return engine
