"""The logs inside a zip or a tar file. They are read where they are, and nothing is unpacked to disk."""

import functools
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from motewatt.errors import InputError
from motewatt.values.decoding import readable

ZIP_SIGNS = (b"PK\x03\x04", b"PK\x05\x06")
MAX_MEMBERS = 10_000
DAMAGE = (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, lzma.LZMAError)

_ALWAYS_BYTES = 64 << 20
_MAX_RATIO = 200
"""An archive may unpack to _ALWAYS_BYTES, or to this many times its size. Logs shrink 5 to 50 times."""
_LITTER = ("__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini")
_OFFICE_SIGNS = {"[Content_Types].xml", "META-INF/manifest.xml"}


class Allowance:
    """How much more may be unpacked from one archive."""

    def __init__(self, archive: Path) -> None:
        self._archive = archive
        self._left = max(_ALWAYS_BYTES, _MAX_RATIO * archive.stat().st_size)

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise InputError(
                f"{self._archive}: unpacks to more than the limit of {_MAX_RATIO} times its size. "
                "If it does hold logs, unpack it and name them."
            )


@dataclass(frozen=True)
class Member:
    archive: Path
    name: str
    open: Callable[[], IO[bytes] | None]
    allowance: Allowance
    """Counts what is really read, since a member may be packed again with gzip."""

    def __str__(self) -> str:
        return f"{self.archive}/{self.name}"


def members_of(path: Path, opened: ExitStack) -> list[Member] | None:
    """None for a file that is no archive. The members can be read until `opened` closes."""
    if not path.is_file():  # a pipe can be read only once
        return None
    declared, allowance = Allowance(path), Allowance(path)
    members = []
    try:
        if not (listing := _listing(path, opened)):
            return None
        for count, (written, size, open_member) in enumerate(listing):
            declared.spend(size)
            if count >= MAX_MEMBERS:
                raise InputError(f"{path}: has more than the limit of {MAX_MEMBERS:,} files.")
            name = PurePosixPath(readable(written).replace("\\", "/").lstrip("/"))
            if not any(part in _LITTER or part.startswith("._") for part in name.parts):
                members.append(Member(path, str(name), open_member, allowance))
    except (*DAMAGE, NotImplementedError, ValueError):
        raise InputError(f"{path}: is an archive that is damaged or cut short. Fetch it again.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}.") from None
    if not members:
        raise InputError(f"{path}: is an archive with no file in it.")
    return members


_Listing = Iterator[tuple[str, int, Callable[[], IO[bytes] | None]]]


def _listing(path: Path, opened: ExitStack) -> _Listing | None:
    with path.open("rb") as file:
        if file.read(4) in ZIP_SIGNS:
            return _in_zip(path, opened.enter_context(zipfile.ZipFile(path)))
    try:
        tar = opened.enter_context(tarfile.open(path))  # noqa: SIM115, as `opened` closes it
    except DAMAGE:
        return None
    # Zero bytes, with which a serial capture may start, pass for an empty tar file.
    return _in_tar(tar) if next(iter(tar), None) else None


def _in_zip(path: Path, archive: zipfile.ZipFile) -> _Listing:
    if _OFFICE_SIGNS.intersection(archive.namelist()):
        raise InputError(f"{path}: is a spreadsheet or a document. Save it as CSV or as plain text.")
    for info in archive.infolist():
        if info.flag_bits & 1:
            raise InputError(f"{path}: needs a password. Unpack it, and name the logs in it.")
        # zipfile unpacks other methods with no bound on memory, or not at all.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path}: is not packed with Deflate. Unpack it, and name the logs in it.")
        if not info.filename.endswith(("/", "\\")):
            yield info.filename, info.file_size, functools.partial(archive.open, info)


def _in_tar(archive: tarfile.TarFile) -> _Listing:
    for info in archive:
        if info.isfile():
            yield info.name, info.size, functools.partial(archive.extractfile, info)
