"""What runs on the motes. Each app is a sub-package whose `APP` is an `App`.

It may also have `VARIANTS`: for a scenario key, the `App` that takes its place when that key is true.
"""

import functools
import importlib
import pkgutil
from collections.abc import Mapping

from motewatt.preparing.apps.protocol import App
from motewatt.scenario.point import Point


def app_for(point: Point) -> App:
    """A point without `app` runs the user's `firmware`."""
    app, variants = _load(point.app or "firmware")
    return next((variant for key, variant in variants.items() if getattr(point, key)), app)


def all_apps() -> list[App]:
    found = [_load(module.name) for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return [*(app for app, _ in found), *(variant for _, variants in found for variant in variants.values())]


@functools.cache
def _load(name: str) -> tuple[App, Mapping[str, App]]:
    package = importlib.import_module(f"{__name__}.{name}")
    return package.APP, getattr(package, "VARIANTS", {})
