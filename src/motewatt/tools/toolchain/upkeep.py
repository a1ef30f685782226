"""What the cache and the tools take on disk, and freeing it."""

import contextlib
import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from motewatt.tools.cache.entries import SHELVES
from motewatt.tools.cache.holds import is_held, remove_unless_held, scratch_folders
from motewatt.tools.toolchain.install import tools_prefix
from motewatt.tools.toolchain.plugin import plugin_path
from motewatt.values.paths import tools_dir

_TOOL_FOLDER = re.compile(r"conda-[0-9a-f]{12}|installing-\d+|plugins/[0-9a-f]{16}")


@dataclass(frozen=True)
class Usage:
    name: str
    holds: str
    count: int
    size_bytes: int


def usage() -> Iterator[Usage]:
    for shelf in SHELVES:
        yield _usage(shelf.folder, shelf.holds, shelf.files())
    yield _usage("tools", "Renode, clang and the plug-in", filter(Path.exists, _current_tools()))
    yield _usage("old tools", "those of other versions of motewatt", _old_tools())
    abandoned = (folder for folder in scratch_folders() if not is_held(folder))
    yield _usage("scratch", "temporary folders of runs that were killed", abandoned)


def prune(older_than_s: float = 0) -> int:
    """Frees all but the current tools and the folders that a run is using. Returns the bytes."""
    before, freed = time.time() - older_than_s, 0
    for path in (path for shelf in SHELVES for path in shelf.files()):
        with contextlib.suppress(FileNotFoundError):
            if (status := path.stat()).st_mtime <= before:
                path.unlink()
                freed += status.st_size
    for folder in (*(old for old in _old_tools() if old.stat().st_mtime <= before), *scratch_folders()):
        size = _size(folder)
        freed += size if remove_unless_held(folder) else 0
    return freed


def _current_tools() -> tuple[Path, ...]:
    return tools_prefix(), plugin_path().parent


def _old_tools() -> list[Path]:
    root, current = tools_dir(), _current_tools()
    return [
        path
        for path in (*root.glob("*"), *root.glob("plugins/*"))
        if _TOOL_FOLDER.fullmatch(path.relative_to(root).as_posix()) and path not in current
    ]


def _usage(name: str, holds: str, paths: Iterable[Path]) -> Usage:
    sizes = [_size(path) for path in paths]
    return Usage(name, holds, len(sizes), sum(sizes))


def _size(path: Path) -> int:
    inside = (Path(root, name) for root, _, names in os.walk(path) for name in names)
    total = 0
    for file in inside if path.is_dir() else (path,):
        with contextlib.suppress(OSError):  # a run has removed it
            total += file.lstat().st_size
    return total
