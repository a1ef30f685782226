"""Colours and chart defaults. The palette is Okabe and Ito's, which colour-blind readers can tell apart."""

import html
import math
from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from motewatt.pricing.columns import STATE_LABELS

PALETTE = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#56B4E9", "#CC79A7", "#8C8C8C", "#B8A900")
NEUTRAL = "#7A7F87"
"""Shows on both the light and the dark theme."""
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down")
DASHES = ("solid", "dash", "dot", "dashdot")

_STATE_COLOURS = {
    "cpu": "#E69F00",
    "lpm": "#56B4E9",
    "deep_lpm": "#8C8C8C",
    "tx": "#D55E00",
    "rx": "#0072B2",
    "accelerator": "#009E73",
}
STATES = {state: (label, _STATE_COLOURS[state]) for state, label in STATE_LABELS.items()}
"""By the stem of the result columns: the label and the colour."""

STATE_WORDS = {
    "cpu": "the CPU",
    "lpm": "light sleep",
    "deep_lpm": "deep sleep",
    "tx": "transmitting",
    "rx": "listening",
    "accelerator": "the accelerator",
}

_PREFIXES = ("p", "n", "µ", "m", "", "k")


def figure(x_title: str = "", y_title: str = "", **layout: Any) -> go.Figure:
    """An empty chart. The page gives it the reader's theme."""
    axes = {"xaxis": {"title": {"text": x_title}}, "yaxis": {"title": {"text": y_title}}}
    chart = go.Figure(layout={"template": "none", "colorway": PALETTE, **axes})
    return chart.update_layout(**layout) if layout else chart


def plain_figure(traces: Sequence[dict[str, Any]], layout: dict[str, Any]) -> go.Figure:
    """A chart from plotly's plain form. Skipping its checks makes it some twenty times as quick to build."""
    return go.Figure(list(traces), {"template": {}, "colorway": PALETTE, **layout}, _validate=False)


def error_bars(rows: pd.DataFrame, stem: str, factor: float) -> dict[str, Any]:
    """From the columns `STEM_low_j` and `STEM_high_j`, if the rows have them."""
    if f"{stem}_low_j" not in rows:
        return {"array": []}
    middle = rows[f"{stem}_j"]
    return {
        "type": "data",
        "array": ((rows[f"{stem}_high_j"] - middle) * factor).tolist(),
        "arrayminus": ((middle - rows[f"{stem}_low_j"]) * factor).tolist(),
        "thickness": 1,
        "width": 3,
    }


def series_style(index: int, variant: int = 0) -> dict[str, Any]:
    """Arguments for a scatter trace, which differs from the others in more than colour."""
    colour = PALETTE[index % len(PALETTE)]
    return {
        "line": {"color": colour, "dash": DASHES[(index // len(PALETTE) + variant) % len(DASHES)]},
        "marker": {
            "color": colour,
            "symbol": SYMBOLS[index % len(SYMBOLS)] + "-open" * (variant % 2),
            "size": 8,
        },
    }


def axis_unit(largest: float, unit: str) -> tuple[float, str]:
    """The factor and the unit that suit an axis: (1000, "mJ")."""
    step = math.floor(math.log10(largest) / 3) if 0 < largest < math.inf else 0
    step = max(-4, min(0 if unit == "s" else 1, step))
    return 1000.0**-step, _PREFIXES[step + 4] + unit


def chart_text(text: object) -> str:
    """Plotly reads tags and links in its labels, so users' text goes through this."""
    return html.escape(str(text), quote=False)
