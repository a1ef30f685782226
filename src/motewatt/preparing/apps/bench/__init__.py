"""The `bench` app: one operation on one node, and the leak check of it."""

from motewatt.preparing.apps.bench.app import APP
from motewatt.preparing.apps.bench.traced import TracedBench

VARIANTS = {"power_trace": TracedBench()}

__all__ = ["APP", "VARIANTS"]
