"""manifest.json: what made a results folder, and which of its files are motewatt's."""

import json
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from motewatt.errors import InputError
from motewatt.results.attachments import Attachments
from motewatt.values.version import __version__

MANIFEST = "manifest.json"
FORMAT = 1


class PointRecord(BaseModel):
    pricing: str | None = None
    """A key of the manifest's `pricings`."""
    firmware: tuple[str, ...] = ()
    """Its images in firmware/: one for all nodes, or one for each."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    alerts: tuple[str, ...] = ()
    """The warnings that put the whole result in doubt, and so stand at its top."""


class Check(BaseModel):
    """The outcome of a budget, or of another test that a command ran."""

    name: str
    passed: bool
    message: str = ""
    group: str = "budgets"


class Manifest(BaseModel):
    format: Literal[1] = 1
    motewatt: str = __version__
    command: str = "run"
    name: str
    description: str = ""
    scenarios: list[dict[str, Any]] = []
    """Each scenario's keys as they were written, with the options applied."""
    keys: list[str] = []
    """The columns that say what a point is."""
    given: list[str] = []
    """Those of them that the user set. Empty if the command does not tell them apart."""
    swept: list[str] = []
    """Those of them that take more than one value."""
    columns: dict[str, str] = {}
    """The other columns, with their meanings."""
    types: dict[str, dict[str, Literal["number", "text", "truth"]]] = {}
    """By table and column."""
    tools: dict[str, str] = {}
    firmware: dict[str, str] = {}
    """The SHA-256 of each image in firmware/."""
    pricings: dict[str, Any] = {}
    """Current models and batteries, whole, so that the folder needs no other file."""
    points: dict[str, PointRecord] = {}
    checks: list[Check] = []
    attachments: Attachments = Field(default_factory=Attachments)
    files: list[str] = []
    """Everything that motewatt wrote here. It replaces or removes nothing else."""


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
    except FileNotFoundError:
        problem = f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{folder}: is not a motewatt results folder: {problem}.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except ValueError:
        raise InputError(f"{path}: is not valid JSON. Run the scenario again.") from None
    if not isinstance(content, dict) or "motewatt" not in content:
        raise InputError(f"{path}: was not written by motewatt.")
    if content.get("format") != FORMAT:
        raise InputError(
            f"{path}: has format {content.get('format')}, from motewatt {content['motewatt']}. "
            f"This is {__version__}, which reads format {FORMAT}. Upgrade it."
        )
    try:
        return Manifest.model_validate(content)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise InputError(f"{path}: is damaged at `{field}`. Run the scenario again.") from None
