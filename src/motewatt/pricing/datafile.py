"""What the files under models/, and users' own, have in common."""

from collections.abc import Collection
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from motewatt.scenario.document import Entry, read_document
from motewatt.scenario.kinds import Choice, Kind, Text

Verified = Literal["yes", "second-hand", "no", "user"]
"""Read in its source; read where another quotes the source; recalled or estimated; given by the user."""

VERIFIED_WORDS: dict[Verified, str] = {
    "yes": "verified",
    "second-hand": "second-hand",
    "no": "unverified",
    "user": "your figure",
}


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class Fields:
    """A map in a data file. Each value is read by a kind, and each error names its line."""

    def __init__(self, entry: Entry, known: Collection[str], what: str) -> None:
        self.entry, self.what = entry, what
        self.entries = entry.fields(known, what)

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def get(self, key: str, kind: Kind, default: Any = None) -> Any:
        return value_of(self.entries[key], kind, key) if key in self else default

    def need(self, key: str, kind: Kind, example: str) -> Any:
        if key not in self:
            raise self.entry.error(f"{self.what} needs `{key}`, as in `{key}: {example}`.")
        return self.get(key, kind)

    def text(self, key: str, default: str = "") -> str:
        return " ".join(self.get(key, Text(), default).split())

    def verified(self) -> Verified:
        word: Verified = self.get("verified", Choice("yes", "second-hand", "no", "true", "false"), "user")
        synonyms: dict[str, Verified] = {"true": "yes", "false": "no"}
        return synonyms.get(word, word)


def value_of(entry: Entry, kind: Kind, name: str = "") -> Any:
    if entry.value is None:
        raise entry.error(f"{name or 'it'} has no value. Give one, or delete the line.")
    try:
        return kind.parse(entry.plain(), Path())
    except ValueError as error:
        raise entry.error(f"{name}: {error}" if name else str(error)) from None


def open_fields(path: Path, known: Collection[str], what: str) -> Fields:
    fields = Fields(read_document(path), ("format", *known), what)
    if (version := fields.text("format", "1")) != "1":
        raise fields.entries["format"].error(f"this release reads format 1, not '{version}'.")
    return fields
