"""Renode with motewatt's plug-in: the default engine."""

from motewatt.producing.engines.protocol import EngineOptions
from motewatt.producing.engines.renode.engine import RenodeEngine


def open_engine(options: EngineOptions) -> RenodeEngine:
    return RenodeEngine(options)
