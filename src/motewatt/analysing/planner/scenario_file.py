"""The plan as a scenario that can be run."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import yaml

from motewatt.scenario.kinds import ByNode, UserFile
from motewatt.scenario.load import FORMAT, Part
from motewatt.scenario.point import Point


class _Dumper(yaml.SafeDumper):
    """Scenario files keep every scalar as text, so a number needs no quotes."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


def scenario_text(part: Part, planned: Point, folder: Path) -> str:
    """The user's keys as they wrote them, with the plan's. Paths are from `folder`, where the file goes."""
    draft = part.drafts[0]
    keys = {"format": str(FORMAT), "name": f"{part.name}-planned"}
    for key, entry in draft.origins.items():
        moved = {file.written: _from(folder, file.path) for file in _files_in(getattr(draft.point, key))}
        keys[key] = _replaced(entry.plain(), moved)
    plan = {"interval": f"{planned.interval!r} s", "scheme": "distributed", "split": _as_text(planned.split)}
    budgets = {"budgets": part.budgets.plain()} if part.budgets.value else {}
    text = yaml.dump(
        keys | plan | budgets, Dumper=_Dumper, sort_keys=False, default_flow_style=None, allow_unicode=True
    )
    return f"# Written by `motewatt plan`: the split with the longest time to the first death.\n{text}"


def _files_in(value: object) -> Iterator[UserFile]:
    if isinstance(value, UserFile):
        yield value
    elif isinstance(value, ByNode | tuple):
        for item in (value.default, value.nodes) if isinstance(value, ByNode) else value:
            yield from _files_in(item)


def _from(folder: Path, path: Path) -> str:
    return Path(os.path.relpath(path, folder.resolve())).as_posix()


def _replaced(value: Any, texts: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(item, texts) for key, item in value.items()}
    if isinstance(value, list):
        return [_replaced(item, texts) for item in value]
    return texts.get(value.strip(), value)


def _as_text(split: object) -> Any:
    return (
        {str(node): _as_text(item) for node, item in split.nodes} if isinstance(split, ByNode) else str(split)
    )
