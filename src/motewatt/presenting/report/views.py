"""The results by point, and the slices of a sweep that fit on one chart."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from motewatt.results.store import Results, brief, plain

AMOUNT_KEYS = ("payload", "hops", "rounds", "packets", "interval", "loss", "tx_power", "retries")
"""Keys that go on an axis. The others tell series apart."""

_SERIES_FIRST = ("scheme", "cipher", "mode", "mac", "engine", "split", "optimize")
_NOUNS = {"payload": "byte", "hops": "hop", "rounds": "round", "packets": "packet"}
_BOUNDS = ("energy_j", "energy_low_j", "energy_high_j")


@functools.lru_cache(maxsize=1)
def by_point(results: Results) -> pd.DataFrame:
    """The source's row of each point that ran well, or its first, with the sums over all nodes as `total_`."""
    rows = results.ok
    first = rows.iloc[(rows["role"] != "source").to_numpy().argsort(kind="stable")].drop_duplicates("point")
    totals = rows.groupby("point")[[*_BOUNDS, "delivered"]].sum(min_count=1).add_prefix("total_")
    return first.sort_index().join(totals, on="point")


def studies(results: Results) -> Iterator[tuple[str, pd.DataFrame, list[str]]]:
    """For each scenario, and each app in it: a prefix for its labels, its points, and the keys that vary there."""
    points = by_point(results)
    several = "scenario" in results.manifest.swept
    for name, whole in points.groupby("scenario", sort=False) if several else [("", points)]:
        for app, part in groups(whole, varying(whole, ["app"])):
            label = ", ".join(filter(None, (str(name), app)))
            yield (f"{label}: " if label else ""), part, varying(part, results.manifest.swept)


def varying(points: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    return [key for key in keys if points[key].nunique(dropna=False) > 1]


def shared(points: pd.DataFrame, keys: Sequence[str]) -> str:
    """In words, those of the keys in which the points agree: a caption says them once, so labels need not."""
    return name_of({key: points[key].iloc[0] for key in keys if not varying(points, [key])})


def hold(points: pd.DataFrame, keys: Sequence[str]) -> tuple[pd.DataFrame, str]:
    """The points at one value of each key, and that in words: the most common, and of those the largest."""
    words = []
    for key in [key for key in keys if points[key].nunique() > 1]:
        counts = points[key].value_counts()
        if len(counts):
            value = counts.index[counts == counts.max()].max()
            points = points[(points[key] == value) | points[key].isna()]
            words.append(name_of({key: value}))
    return points, ", ".join(words)


def split_keys(points: pd.DataFrame, keys: Sequence[str], most_series: int) -> tuple[list[str], list[str]]:
    """The keys that make one chart's series, and the rest, which make several charts."""
    series: list[str] = []
    for key in sorted(keys, key=lambda key: (*_SERIES_FIRST, key).index(key)):
        if len(points[[*series, key]].drop_duplicates()) <= most_series:
            series.append(key)
    return series, [key for key in keys if key not in series]


def groups(points: pd.DataFrame, keys: Sequence[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The points by the values of `keys`, each group with its name."""
    if not keys:
        yield "", points
        return
    for values, group in points.groupby(list(keys), sort=False, dropna=False):
        yield name_of(dict(zip(keys, values, strict=True))), group


def name_of(cells: dict[str, Any]) -> str:
    """Values as a sentence can hold them: `cc2650, tdma, 16 bytes, loss=0.1`."""
    return ", ".join(_words(key, value) for key, value in cells.items() if not pd.isna(value))


def point_name(results: Results, point: str) -> str:
    """The same for what tells a point from the others. Empty if there is only one."""
    return name_of(results.differences(point))


def _words(key: str, value: Any) -> str:
    if key in _NOUNS:
        return f"{plain(value)} {_NOUNS[key]}{'' if value == 1 else 's'}"
    return value if isinstance(value, str) and value[:1].isalpha() else f"{key}={brief(value, 60)}"
