"""The built-in dialects, one a file."""

from motewatt.producing.logs.dialects.base import NodeReader
from motewatt.producing.logs.dialects.collect_view import CollectView
from motewatt.producing.logs.dialects.energest_example import EnergestExample
from motewatt.producing.logs.dialects.energest_line import EnergestLine
from motewatt.producing.logs.dialects.powertrace import Powertrace
from motewatt.producing.logs.dialects.powertracker import PowerTracker
from motewatt.producing.logs.dialects.simple_energest import SimpleEnergest

FIRMWARE_DIALECTS: tuple[type[NodeReader], ...] = (Powertrace, SimpleEnergest, EnergestLine, EnergestExample)
DIALECTS: tuple[type[NodeReader], ...] = (*FIRMWARE_DIALECTS, PowerTracker, CollectView)
"""Where a log has several, the first is read: they measure the same time, and the first says most."""
