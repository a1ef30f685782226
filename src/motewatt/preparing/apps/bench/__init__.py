"""The `bench` app: one operation on one node, and the leak check of it."""

from motewatt.preparing.apps.bench.app import APP
from motewatt.preparing.apps.bench.traced import TracedBench
from motewatt.preparing.apps.protocol import App
from motewatt.scenario.views import SuiteKeys

VARIANTS: dict[str, App[SuiteKeys]] = {"power_trace": TracedBench()}

__all__ = ["APP", "VARIANTS"]
