"""A log file as batches of clean lines, in constant memory."""

import gzip
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motewatt.errors import InputError
from motewatt.producing.logs.archive import DAMAGE, ZIP_SIGNS, Member
from motewatt.producing.logs.findings import Findings
from motewatt.values.decoding import decode_stream

CHUNK_BYTES = 1 << 20
MAX_LINE = 1 << 16

_OTHER_PACKINGS = (*ZIP_SIGNS, b"\xfd7zXZ\0", b"BZh91AY", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")
_ESCAPE = re.compile(r"\x1b(?:\[[0-9;?]{0,32}[A-Za-z])?")
# A serial port may end a line with CR alone, or with more than one before the LF.
_LINE_END = re.compile(r"\r*\n\r?|\r")
_INVISIBLE = {"\ufeff": "", "\u200b": "", "\x1a": "", "\u00a0": " "}


class NoLogError(InputError):
    """A file that is whole, and holds no record. In an archive it is passed over."""


@dataclass(frozen=True)
class Batch:
    text: str
    """Whole lines, parted by LF, with none at the end."""
    first_line: int
    ended: bool = True
    """False for a last line that has no line end."""


def read_batches(source: Path | Member, findings: Findings) -> Iterator[Batch]:
    """The file may be a pipe, or packed with gzip."""
    try:
        file: Any = source.open("rb") if isinstance(source, Path) else source.open()
        with file:
            sign = file.peek(8)
            if sign.startswith(_OTHER_PACKINGS):
                raise NoLogError(f"{source}: is packed in a way that cannot be read here. Unpack it first.")
            chunks = _chunks(
                gzip.GzipFile(fileobj=file) if sign.startswith(b"\x1f\x8b\x08") else file, source
            )
            yield from _batches(decode_stream(next(chunks, b""), chunks), findings)
    except (gzip.BadGzipFile, NotImplementedError, *DAMAGE):
        raise InputError(f"{source}: is a packed file that is damaged or cut short.") from None
    except OSError as error:
        advice = " Name the logs in it, as in FOLDER/*.log." * isinstance(error, IsADirectoryError)
        raise InputError(f"{source}: cannot be read: {error.strerror or error}.{advice}") from None


def _chunks(file: Any, source: Path | Member) -> Iterator[bytes]:
    while chunk := file.read(CHUNK_BYTES):
        if isinstance(source, Member):
            source.allowance.spend(len(chunk))
        yield chunk


def _batches(pieces: Iterator[str], findings: Findings) -> Iterator[Batch]:
    line, rest, overlong = 1, "", False
    for piece in itertools.chain(pieces, [""]):
        text, held = _unify_line_ends(rest + piece.replace("\0", ""), is_last=not piece)
        whole, found, rest = text.rpartition("\n")
        if found:
            if overlong:
                whole, overlong = whole[whole.find("\n") :] if "\n" in whole else "", False
            yield Batch(_clean(whole, line, findings), line)
            line += whole.count("\n") + 1
        if len(rest) > MAX_LINE:
            if not overlong:
                findings.note("long-line", f"line {line}")
            rest, overlong = "", True
        rest += held
    if rest and not overlong:
        yield Batch(_clean(rest, line, findings), line, ended=False)


def _unify_line_ends(text: str, *, is_last: bool) -> tuple[str, str]:
    """Also gives what is held back, since a line end may go on in the next piece."""
    cut = len(text) if is_last else max(len(text.rstrip("\r\n")), len(text) - 8)
    text, held = text[:cut], text[cut:]
    if "\r" not in text:
        return text, held
    only_crlf = text.count("\r") == text.count("\r\n")
    return text.replace("\r\n", "\n") if only_crlf else _LINE_END.sub("\n", text), held


def _clean(text: str, first_line: int, findings: Findings) -> str:
    place, line = 0, first_line
    while (found := text.find("\ufffd", place)) >= 0:
        line += text.count("\n", place, found)
        findings.note("non-utf8", f"line {line}")
        if (place := text.find("\n", found)) < 0:
            break
    if "\x1b" in text:
        text = _ESCAPE.sub("", text)
    for sign, meaning in _INVISIBLE.items():
        if sign in text:
            text = text.replace(sign, meaning)
    return text
