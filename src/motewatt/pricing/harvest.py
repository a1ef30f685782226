"""Power that comes in: a constant, or a time series that repeats."""

import itertools
import re
from pathlib import Path

from motewatt.errors import InputError
from motewatt.pricing.datafile import Record
from motewatt.values.sheet import read_sheet
from motewatt.values.units import UNITS, parse_quantity, split_quantity

MAX_ROWS = 100_000
_MAX_BYTES = 8 << 20
_MAX_W = 100
_MAX_S = 100 * 31557600
_COLUMNS = (("time", "s"), ("power", "W"))


class Harvest(Record):
    """Each power holds for its step. After the last step the first comes again."""

    name: str
    steps_s: tuple[float, ...]
    powers_w: tuple[float, ...]

    @property
    def mean_w(self) -> float:
        return sum(s * w for s, w in zip(self.steps_s, self.powers_w, strict=True)) / sum(self.steps_s)


def constant_harvest(power_w: float) -> Harvest:
    return Harvest(name="constant", steps_s=(1.0,), powers_w=(power_w,))


def read_harvest(path: Path, name: str) -> Harvest:
    """Columns `time` and `power`. Units stand in the header (`time_h`, `power (uW)`) or in each cell."""
    sheet = read_sheet(path, _is_heading, "time_s,power_w", MAX_ROWS, _MAX_BYTES)
    header_line, header = sheet.header
    columns = [_column(header, word, unit, f"{path}:{header_line}") for word, unit in _COLUMNS]
    notation = sheet.notation([index for index, _, _ in columns])
    times_s: list[float] = []
    powers_w: list[float] = []
    for line, cells in sheet.rows:
        try:
            if empty := [header[index] for index, _, _ in columns if not any(cells[index : index + 1])]:
                raise ValueError(f"has no value under `{empty[0]}`. Give one, or delete the row.")
            time_s, power_w = (
                _cell(notation.plain(cells[index]), unit, written) for index, unit, written in columns
            )
            if times_s and not times_s[-1] < time_s <= times_s[0] + _MAX_S:
                raise ValueError(f"the time '{cells[columns[0][0]]}' must come after the row before it.")
            if not 0 <= power_w <= _MAX_W:
                raise ValueError(f"the power '{cells[columns[1][0]]}' is not between 0 and {_MAX_W} W.")
        except ValueError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        times_s.append(time_s)
        powers_w.append(power_w)
    steps_s = [later - time for time, later in itertools.pairwise(times_s)]
    return Harvest(name=name, steps_s=(*steps_s, steps_s[-1] if steps_s else 1.0), powers_w=tuple(powers_w))


def _heading(word: str, cell: str) -> re.Match[str] | None:
    """Its group is the unit, if any."""
    return re.fullmatch(rf"{word}(?:[ _]in\b)?[\s_(\[/-]*([a-z]*)[)\]]?", cell.lower())


def _is_heading(cell: str) -> bool:
    return any(_heading(word, cell) for word, _ in _COLUMNS)


def _column(header: list[str], word: str, unit: str, where: str) -> tuple[int, str, str]:
    """The column's index, its SI unit, and the unit in its heading, if any."""
    found = [(index, match[1]) for index, heading in enumerate(header) if (match := _heading(word, heading))]
    if len(found) != 1:
        raise InputError(
            f"{where}: the header needs one `{word}` column, as in `time_s,power_w` or `time_h,power_uw`, "
            f"but is `{','.join(header)[:80]}`."
        )
    index, written = found[0]
    if written and written not in UNITS[unit]:
        raise InputError(
            f"{where}: '{header[index]}' has the wrong unit. Write it like `{word}_{unit.lower()}`."
        )
    if f"M{unit}" in header[index] and not header[index].isupper():
        raise InputError(f"{where}: '{header[index]}' could be mega- or milli-. Write m{unit} for milli-.")
    return index, unit, written


def _cell(text: str, unit: str, heading_unit: str) -> float:
    number, written = split_quantity(text)
    if written or not heading_unit:
        return parse_quantity(text, unit)
    return float(number * UNITS[unit][heading_unit])
