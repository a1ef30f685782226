"""What runs on the motes. Each app is a module or sub-package whose `APP` is an `App`."""

import functools
import importlib

from motewatt.preparing.apps.protocol import App
from motewatt.scenario.point import Point, kinds


def app_for(point: Point) -> App:
    """A point without `app` runs the user's `firmware`."""
    return _load("bench.traced" if point.app == "bench" and point.power_trace else point.app or "firmware")


def all_apps() -> list[App]:
    return [_load(name) for name in (*kinds()["app"].schema()["enum"], "bench.traced", "firmware")]


@functools.cache
def _load(name: str) -> App:
    app: App = importlib.import_module(f"{__name__}.{name}").APP
    return app
