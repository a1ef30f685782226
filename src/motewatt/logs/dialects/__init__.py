"""The built-in dialects, one a file."""

from motewatt.logs.dialects.base import NodeReader
from motewatt.logs.dialects.collect_view import CollectView
from motewatt.logs.dialects.energest_example import EnergestExample
from motewatt.logs.dialects.energest_line import EnergestLine
from motewatt.logs.dialects.powertrace import Powertrace
from motewatt.logs.dialects.powertracker import PowerTracker
from motewatt.logs.dialects.simple_energest import SimpleEnergest

FIRMWARE_DIALECTS: tuple[type[NodeReader], ...] = (Powertrace, SimpleEnergest, EnergestLine, EnergestExample)
DIALECTS: tuple[type[NodeReader], ...] = (*FIRMWARE_DIALECTS, PowerTracker, CollectView)
"""Where a log has several, the first is read: they measure the same time, and the first says most."""
