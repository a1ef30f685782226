"""Marking a folder as in use. The mark ends with the process, however that ends."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Self

_SCRATCH = "motewatt-scratch-"


class Hold:
    """Keeps `remove_unless_held` away from a folder. Raises FileNotFoundError if that came first."""

    def __init__(self, folder: Path) -> None:
        self._descriptor: int | None = _lock(folder, shared=True)

    def release(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


_held: dict[tuple[int, int], Hold] = {}


def hold_for_good(folder: Path) -> None:
    """Makes the folder if need be, and holds it for as long as the process lives."""
    while True:
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(FileNotFoundError):  # it was pruned just then
            status = folder.stat()
            if (status.st_dev, status.st_ino) not in _held:
                _held[status.st_dev, status.st_ino] = Hold(folder)
            return


def is_held(folder: Path) -> bool:
    try:
        os.close(_lock(folder, shared=False))
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def remove_unless_held(folder: Path) -> bool:
    try:
        descriptor = _lock(folder, shared=False)
    except OSError:
        return False
    try:
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        os.close(descriptor)
    return True


def _lock(folder: Path, *, shared: bool) -> int:
    import fcntl  # here, since reading results needs no Unix

    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX | fcntl.LOCK_NB)
        if not os.path.samestat(os.fstat(descriptor), folder.stat()):
            raise FileNotFoundError(folder)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


class Scratch:
    """A temporary folder. If its process is killed, the next run or `motewatt cache prune` removes it."""

    def __init__(self) -> None:
        while True:
            self.path = Path(tempfile.mkdtemp(prefix=_SCRATCH))
            with contextlib.suppress(FileNotFoundError):  # another run took it for an abandoned one
                self._hold = Hold(self.path)
                return

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.remove()

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)
        self._hold.release()


def scratch_folders() -> Iterator[Path]:
    """The user's own, in use or not."""
    for path in Path(tempfile.gettempdir()).glob(f"{_SCRATCH}*"):
        with contextlib.suppress(OSError):
            if not path.is_symlink() and path.is_dir() and path.stat().st_uid == os.getuid():
                yield path


def clear_abandoned_scratch() -> None:
    for folder in scratch_folders():
        remove_unless_held(folder)
