"""Implementations: each C file, bundled or the user's, that has a `motewatt cipher` comment."""

import functools
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from motewatt.errors import InputError, suggest
from motewatt.scenario.document import parse_data
from motewatt.values.boards import firmware_files
from motewatt.values.files import read_text

_COMMENT = re.compile(r"/\*+[\s*]*motewatt cipher[ \t]*$(.*?)\*/", re.DOTALL | re.MULTILINE | re.IGNORECASE)
_Rounds = Annotated[int, Field(ge=1, le=255)]
_HINTS = {
    "rounds": "give up to 255 rounds for each key length in bits, as in {128: 10, 256: 14}",
    "tag_bytes": "list the lengths, of up to 16 bytes, as in [8, 16]",
}
_KeyBits = Annotated[int, Field(ge=8, le=512, multiple_of=8)]


class Declaration(BaseModel):
    """What the comment says."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: Literal[1] = 1
    title: str = ""
    interface: Literal["block", "message"] = "block"
    """Whether the file implements ciphers/cipher.h, or modes/message.h and so needs no mode."""
    reference: str | None = None
    """A module in `references`, or a Python file beside the C file."""
    block_bytes: Annotated[int, Field(ge=4, le=16)] = 16
    rounds: dict[_KeyBits, _Rounds] = {}
    """For each key length in bits."""
    round_ranges: bool = True
    nonce_bytes: Annotated[int, Field(ge=0, le=16)] = 0
    tag_bytes: tuple[Annotated[int, Field(ge=1, le=16)], ...] = ()
    """These two are for the message interface. A block cipher's come from its mode."""
    accelerator: str | None = None
    """The module in `accelerators` that knows the hardware which it drives."""

    @model_validator(mode="after")
    def _has_geometry(self) -> Self:
        if self.interface == "block" and not (self.rounds and "block_bytes" in self.model_fields_set):
            raise ValueError("a block cipher needs lines such as `block_bytes: 16` and `rounds: {128: 10}`")
        return self


class Cipher(Declaration):
    path: Path

    @property
    def name(self) -> str:
        return normal_name(self.path.stem)


def normal_name(text: str) -> str:
    return re.sub("[_–—]", "-", text.lower())


def read_cipher(path: Path) -> Cipher | None:
    """None for a C file that declares no cipher."""
    text = read_text(path)
    if not (comment := _COMMENT.search(text)):
        return None
    first_line = text.count("\n", 0, comment.start(1)) + 1
    body = re.sub(r"(?m)^[ \t]*\**[ \t]*", "", comment[1])
    values: dict[str, object] = {}
    lines: dict[str, int] = {}
    for number, line in enumerate(body.split("\n"), first_line):
        if line.strip():
            key, value = _read_line(line, f"{path}:{number}")
            if key in values:
                raise InputError(f"{path}:{number}: `{key}` is given twice.")
            values[key], lines[key] = value, number
    try:
        return Cipher.model_validate({**values, "path": path})
    except ValidationError as error:
        problem = error.errors()[0]
        key = str(problem["loc"][0]) if problem["loc"] else ""
        what = f"{key}: {problem['input']!r} will not do" if key else "the comment is incomplete"
        why = _HINTS.get(key) or problem["msg"].removeprefix("Value error, ")
        raise InputError(f"{path}:{lines.get(key, first_line)}: {what}: {why}.") from None


def _read_line(line: str, where: str) -> tuple[str, object]:
    key, _, text = (part.strip() for part in line.partition(":"))
    key = key.lower()
    if key not in Declaration.model_fields:
        hint = suggest(key, Declaration.model_fields)
        raise InputError(f"{where}: '{key}' is not a key of a `motewatt cipher` comment. {hint}")
    if key in ("title", "reference"):
        return key, text
    try:
        return key, parse_data(text.replace(":", ": "), where)
    except InputError:
        raise InputError(
            f"{where}: {key}: cannot read '{text}'. Write values like 16, false or {{128: 10, 256: 14}}."
        ) from None


@functools.cache
def bundled_ciphers() -> dict[str, Cipher]:
    found = (read_cipher(path) for path in firmware_files("ciphers/*.c"))
    return {cipher.name: cipher for cipher in found if cipher}
