"""Sorts benches into contests: sets that differ only in their implementation and their payload."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from motewatt.preparing.ciphers.accelerators import accelerator_keys
from motewatt.presenting.report.views import groups, hold, name_of, studies
from motewatt.results.store import Results, plain

ENERGY = "cipher_energy_j"

_WHO = ("cipher", "function")
_HOW = ("mode", "optimize", "key_bits", "tag_bytes", "padding", "cflags")
"""These tell rivals apart while they fit on one chart, and contests beyond that."""
_FOLLOWERS = ("payload", "plaintext", "key", "iv", "source")
_MAX_RIVALS = 10


@dataclass(frozen=True)
class Contest:
    label: str
    rows: pd.DataFrame
    """Each with its rival's `name`, and no two for one name and payload."""

    @property
    def board(self) -> str:
        return str(self.rows["board"].iloc[0])

    @property
    def title(self) -> str:
        return self.label if self.board in self.label else ", ".join(filter(None, (self.board, self.label)))

    @cached_property
    def finalists(self) -> pd.DataFrame:
        """A row for each rival, cheapest by the byte first: at the payload that most share, or its nearest."""
        rows = self.rows[(self.rows["cipher"] != "none") & (self.rows["payload"] > 0)]
        if rows.empty:
            return rows
        distance = (rows["payload"] - hold(rows, ["payload"])[0]["payload"].iloc[0]).abs()
        rows = rows.assign(distance=distance, per_byte_j=rows[ENERGY] / rows["payload"])
        return rows.sort_values("distance", kind="stable").drop_duplicates("name").sort_values("per_byte_j")

    @property
    def basis(self) -> str:
        """What the finalists are compared on, as the end of a sentence."""
        sizes = self.finalists["payload"].unique()
        return f"for {plain(sizes[0])} bytes" if len(sizes) == 1 else "per byte"

    @property
    def scores_j(self) -> "pd.Series[float]":
        return self.finalists[ENERGY if self.finalists["payload"].nunique() == 1 else "per_byte_j"]

    def colour_of(self, name: str) -> int:
        return list(self.rows["name"].unique()).index(name)


def contests(results: Results) -> Iterator[Contest]:
    for prefix, points, varied in studies(results):
        points = points[(points["role"] == "bench") & (points[ENERGY] > 0)].copy()
        if points.empty:
            continue
        # In a sweep over a key of the hardware's, software runs once for each value, to the same effect.
        of_hardware = [key for key in varied if key in accelerator_keys()]
        for key in of_hardware:
            points[key] = points[key].where(points["accelerator_j"] > 0)
        names = [*_WHO, *of_hardware]
        for key in _HOW:
            if key in varied and _fits(points, names, key):
                names.append(key)
        facets = [key for key in varied if key not in (*names, *_FOLLOWERS)]
        keys_are_swept = points.groupby("cipher")["key_bits"].nunique().max() > 1
        for label, rows in groups(points, facets):
            # A key length that only follows from the cipher is named where the rivals differ in it.
            named = keys_are_swept or rows["key_bits"].nunique() > 1
            shown = rows[[key for key in names if named or key != "key_bits"]]
            rows = rows.assign(name=[_name(cells) for cells in shown.astype(object).T.to_dict().values()])
            yield Contest(f"{prefix}{label}".removesuffix(": "), rows.drop_duplicates(["name", "payload"]))


def _fits(points: pd.DataFrame, names: list[str], key: str) -> bool:
    """Whether the key adds no rivals, as when `cases` gives each its own value, or few enough."""
    before, after = (len(points[keys].drop_duplicates()) for keys in (names, [*names, key]))
    return after <= max(before, _MAX_RIVALS)


def _name(cells: dict[Any, Any]) -> str:
    """Such as `aes-hw (ccm, polling)`."""
    who, _, how = name_of(cells).partition(", ")
    return f"{who} ({how})" if how else who
