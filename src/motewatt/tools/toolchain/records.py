"""Checks installed tools against the lists of files that conda packages leave in conda-meta/."""

import hashlib
import json
import os
from pathlib import Path
from typing import Any

# Nothing that motewatt runs reads these, and people delete them to save space.
_SPARE = ("share/", "include/", "etc/", "man/")


def matches_its_records(prefix: Path, *, thorough: bool) -> bool:
    try:
        records = [json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json")]
        files = [file for record in records for file in record["paths_data"]["paths"]]
        return all(
            _is_whole(prefix, file, thorough) for file in files if not file["_path"].startswith(_SPARE)
        )
    except (OSError, ValueError, LookupError, TypeError):
        return False


def _is_whole(prefix: Path, file: dict[str, Any], thorough: bool) -> bool:
    path = f"{prefix}/{file['_path']}"
    size = os.lstat(path).st_size
    if file["path_type"] != "hardlink":
        return True
    if "prefix_placeholder" in file:  # the installer has written the folder's name into it
        return size > 0
    if size != file.get("size_in_bytes", size):
        return False
    if not thorough:
        return True
    with Path(path).open("rb") as content:
        recorded: str = file.get("sha256_in_prefix", file["sha256"])
        return hashlib.file_digest(content, "sha256").hexdigest() == recorded
