"""The user's C files: their compiler flags, and the ciphers that they declare."""

import re

from motewatt.errors import BadKeyError, suggest
from motewatt.preparing.build import Unit
from motewatt.scenario.ciphers import Cipher, bundled_ciphers, read_cipher
from motewatt.scenario.views import SuiteKeys
from motewatt.values.boards import firmware_files
from motewatt.values.image import Image

# The firmware has these names too, and so have many test programs.
_TAKEN_NAMES = ("print", "print_number", "print_hex", "finish", "fail")
_LIBRARY = "docs/own-code.md lists what the C library has."
_HINTS = {
    r"undefined symbol: (malloc|calloc|realloc|free)$": "There is no heap. Use a static array, or the stack.",
    r"undefined symbol: (\w*printf|\w*scanf|f?puts|putchar|f(open|read|write|flush)|std(in|out|err))$": (
        "There is no console, file or formatted text. Keep such calls in main(), which is ignored, "
        "and leave results in the data."
    ),
    r"undefined symbol: (sin|cos|tan|atan2?|exp|log(2|10)?|pow|fmod)f?$": (
        "Of <math.h> there are fabs, sqrt, floor, ceil, trunc and round. Add a C file with any other to `source`."
    ),
    r"undefined symbol: ": f"Add the C file that defines it to `source`. {_LIBRARY}",
    r"fatal error: '.*' file not found": (
        f"Give the header's folder in `cflags`, as -Ifolder. No SDK or operating system is there. {_LIBRARY}"
    ),
    r"call to undeclared (library )?function": _LIBRARY,
}


def declared_ciphers(point: SuiteKeys) -> dict[str, Cipher]:
    found: dict[str, Cipher] = {}
    for file in point.source:
        if file.path.suffix not in (".c", ".s", ".S"):
            raise BadKeyError(
                "source",
                f"'{file}' is not a .c, .s or .S file. Headers and references need not be listed.",
            )
        if cipher := read_cipher(file.path):
            if cipher.name in bundled_ciphers() or found.get(cipher.name, cipher) != cipher:
                raise BadKeyError("source", f"there is already a cipher '{cipher.name}'. Rename '{file}'.")
            found[cipher.name] = cipher
    return found


def find_cipher(point: SuiteKeys) -> Cipher:
    """Without `cipher`, it is the one that `source` declares."""
    own = declared_ciphers(point)
    if point.source and not own and not (point.given("cipher") and point.cipher in bundled_ciphers()):
        raise BadKeyError(
            "source",
            "declares no cipher. To bench a function, name it in `function`. A cipher's C file starts with a "
            "`/* motewatt cipher` comment; `motewatt new` writes an example.",
        )
    if own and not point.given("cipher"):
        if len(own) > 1:
            raise BadKeyError(
                "source", f"declares several ciphers. Choose with `cipher: [{', '.join(own)}]`."
            )
        return next(iter(own.values()))
    known = bundled_ciphers() | own
    if (name := point.cipher or "") not in known:
        raise BadKeyError("cipher", f"'{name}' is not known. {suggest(name, known)}")
    return known[name]


def user_units(point: SuiteKeys, flags: tuple[str, ...], cipher: Cipher | None = None) -> list[Unit]:
    """All of `source`, but of the files that declare a cipher only the one in use."""
    rivals = {other.path for other in declared_ciphers(point).values() if cipher and other != cipher}
    paths = dict.fromkeys(file.path for file in point.source if file.path not in rivals)
    renames = [f"-D{name}={symbol_of(name)}" for name in _TAKEN_NAMES]
    flags = (*flags, *renames, *(point.cflags.words if point.cflags else ()))
    # A file may keep the main() that tests it on a desktop. Under another name, the linker drops it.
    units = [Unit(path, (f"-Dmain=main_of_source_{at}", *flags), users=True) for at, path in enumerate(paths)]
    return units + [Unit(path) for path in firmware_files("libc/*.c") if units]


def symbol_of(name: str) -> str:
    """What the linker calls a function of the user's."""
    return f"{name}_of_source" if name in _TAKEN_NAMES else name


def library_notes(image: Image) -> tuple[str, ...]:
    note = "Floating point runs in motewatt's own C routines. A toolchain's tuned library may take far fewer cycles."
    return (note,) if {"single_pack", "double_pack"} & image.symbols.keys() else ()


def with_hint(message: str) -> str:
    """The compiler's or the linker's message, and then what would work."""
    hint = next((hint for sign, hint in _HINTS.items() if re.search(sign, message, re.MULTILINE)), None)
    return f"{message}\n{hint}" if hint else message
