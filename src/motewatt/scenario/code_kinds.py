"""Kinds of value for the keys that name code."""

import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from motewatt.scenario.ciphers import bundled_ciphers, normal_name
from motewatt.scenario.kinds import Choice, Kind, Text, scalar

_PATH_FLAGS = ("-I", "-isystem", "-iquote", "-include")
_PLAIN_FLAG = re.compile(
    r"-[DU][A-Za-z_].*|-std=\w+|-W(?![alp],)[\w=+-]+|-w|-g|-pedantic(-errors)?|-[fm][\w+-]+(=[\w.,+-]+)?"
)
# These would load or write files, or leave objects that the linker cannot measure.
_UNFIT_FLAG = re.compile(r"-f(plugin|pass-plugin|lto|syntax-only|save|time-trace|profile|module).*|-mllvm")


class CipherName(Choice):
    """A bundled cipher or one of the user's. Only `source` can tell, so the app checks the name."""

    def __init__(self) -> None:
        super().__init__(found_by=bundled_ciphers)

    def parse(self, raw: Any, folder: Path) -> str:
        return normal_name(scalar(raw))

    def schema(self) -> dict[str, Any]:
        return {"anyOf": [super().schema(), {"type": "string"}]}


class Identifier(Kind):
    def parse(self, raw: Any, folder: Path) -> str:
        name = scalar(raw).removesuffix("()")
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise ValueError(f"'{name}' is not the name of a C function. Give the name alone, like crc16.")
        return name


@dataclass(frozen=True)
class Flags:
    written: str
    words: tuple[str, ...] = field(compare=False)
    """With absolute paths."""

    def __str__(self) -> str:
        return self.written


class CompilerFlags(Kind):
    """Split as a shell would, but nothing is expanded or run. Paths start at the scenario."""

    def parse(self, raw: Any, folder: Path) -> Flags:
        written = Text().parse(raw, folder)
        try:
            pending = shlex.split(written)[::-1]
        except ValueError as error:
            raise ValueError(f"cannot be split into flags: {str(error).lower()}.") from None
        words = []
        while pending:
            word = pending.pop()
            if word in ("-D", "-U", *_PATH_FLAGS):
                if not pending:
                    raise ValueError(f"{word} needs a value after it.")
                word += pending.pop()
            words += self._check(word, folder)
        return Flags(written, tuple(words))

    def _check(self, word: str, folder: Path) -> list[str]:
        if flag := next((flag for flag in _PATH_FLAGS if word.startswith(flag)), None):
            name = word.removeprefix(flag)
            path = folder / Path(name).expanduser()
            if not (path.is_file() if flag == "-include" else path.is_dir()):
                raise ValueError(f"{flag} names '{name}', which is not in {folder.resolve()}.")
            return [flag, str(path.resolve())]
        if word.startswith("-O"):
            raise ValueError(f"{word} belongs in its own key. Write `optimize: {word[1:]}`.")
        if not _PLAIN_FLAG.fullmatch(word) or _UNFIT_FLAG.fullmatch(word):
            raise ValueError(
                f"'{word}' cannot be used. Give include paths (-I), defines (-D, -U), -include, -std=, "
                "warnings (-W) or options for code generation (-f, -m)."
            )
        return [word]
