"""Hardware that a cipher's C file drives. Each module has `KEYS`, its scenario keys, and
`attach(point, cipher) -> Attachment`, which raises PointSkipped on a board without that hardware."""

import functools
import importlib
import pkgutil
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from motewatt.errors import InputError, suggest
from motewatt.scenario.ciphers import Cipher
from motewatt.scenario.views import SuiteKeys
from motewatt.values.job import Coprocessor


@dataclass(frozen=True)
class Attachment:
    sources: tuple[Path, ...] = ()
    """The driver. It counts towards the cipher's flash and RAM."""
    flags: tuple[str, ...] = ()
    memory: tuple[tuple[str, bytes], ...] = ()
    coprocessor: Coprocessor | None = None
    mode_source: Path | None = None
    """Takes the place of the mode's C file."""
    substitute: Cipher | None = None
    """Software that runs in the cipher's place."""
    notes: tuple[str, ...] = ()


@functools.cache
def _modules() -> dict[str, ModuleType]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name: importlib.import_module(f"{__name__}.{name}") for name in names}


def accelerator_keys(but: str | None = None) -> frozenset[str]:
    return frozenset(key for name, module in _modules().items() if name != but for key in module.KEYS)


def attach(point: SuiteKeys, cipher: Cipher) -> Attachment:
    if cipher.accelerator is None:
        return Attachment()
    if cipher.accelerator not in _modules():
        hint = suggest(cipher.accelerator, _modules())
        raise InputError(f"{cipher.path}: accelerator: '{cipher.accelerator}' is not known. {hint}")
    attachment: Attachment = _modules()[cipher.accelerator].attach(point, cipher)
    return attachment
