"""What runs on the motes. Each app is a sub-package whose `APP` is an `App`.

It may also have `VARIANTS`: for a scenario key, the `App` that takes its place when that key is true.
"""

import functools
import importlib
import pkgutil
from collections.abc import Mapping
from typing import Any

from motewatt.preparing.apps.protocol import App, K


def app_for(point: K) -> App[K]:
    """For a whole point, which is the view that any app takes. Without `app`, it runs the user's `firmware`."""
    app, variants = _load(point.app or "firmware")
    return next((variant for key, variant in variants.items() if getattr(point, key)), app)


def all_apps() -> list[App[Any]]:
    found = [_load(module.name) for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return [*(app for app, _ in found), *(variant for _, variants in found for variant in variants.values())]


@functools.cache
def _load(name: str) -> tuple[App[Any], Mapping[str, App[Any]]]:
    package = importlib.import_module(f"{__name__}.{name}")
    return package.APP, getattr(package, "VARIANTS", {})
