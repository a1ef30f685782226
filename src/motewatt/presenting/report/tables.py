"""A table block in the compact form that reports/table.js shows and exports."""

import math
from typing import Any

import numpy as np
import pandas as pd

from motewatt.presenting.report.blocks import Table
from motewatt.results.columns import unit_of
from motewatt.results.store import plain

# Tables past this many cells carry fewer digits, to keep the page small. results.csv has them all.
_LARGE = 100_000


def table_data(table: Table) -> dict[str, Any]:
    digits = 4 if table.frame.size > _LARGE else 9
    columns = [
        {
            "name": str(name),
            "unit": table.units.get(str(name)) or unit_of(str(name)),
            **_values(column, digits),
        }
        for name, column in table.frame.items()
    ]
    return {"title": table.title, "rows": len(table.frame), "columns": columns}


def _values(column: "pd.Series[Any]", digits: int) -> dict[str, Any]:
    """Text is a list of distinct `labels`, and the values are places in it."""
    column = column.infer_objects()
    if pd.api.types.is_bool_dtype(column):
        column = column.map({True: "true", False: "false"})
    codes, distinct = pd.factorize(column)
    if pd.api.types.is_numeric_dtype(column):
        numbers = np.array([*(_number(value, digits) for value in distinct.tolist()), None], dtype=object)
        return {"values": numbers[codes].tolist()}
    return {"labels": [plain(value) for value in distinct], "values": codes.tolist()}


def _number(value: float, digits: int) -> float | str:
    if math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return int(value) if value == int(value) else float(f"{value:.{digits}g}")
