"""A contest's charts."""

from typing import Any

import pandas as pd

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Chart
from motewatt.presenting.report.ciphers.contests import ENERGY, Contest

_LOG_FROM = 20
"""An axis is logarithmic once its largest value is this many times its smallest."""


def pareto_front(flash_bytes: "pd.Series[float]", energy_j: "pd.Series[float]") -> "pd.Index[int]":
    """The rows that are cheaper than all smaller ones, smallest first."""
    both = pd.DataFrame({"flash": flash_bytes, "energy": energy_j}).sort_values(["flash", "energy"])
    return both.index[both["energy"] < both["energy"].cummin().shift(fill_value=float("inf"))]


def ranked(contest: Contest) -> Chart:
    rows, scores = contest.finalists, contest.scores_j
    factor, unit = style.axis_unit(scores.max(), "J")
    per_call = scores / rows[ENERGY]
    bounds = rows[[ENERGY, "cipher_energy_low_j", "cipher_energy_high_j"]].mul(per_call, axis="index")
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": [
            f"{style.chart_text(name)}: {score / scores.min():.3g}×"
            for name, score in zip(rows["name"], scores, strict=True)
        ],
        "x": (scores * factor).tolist(),
        "error_x": style.error_bars(bounds, "cipher_energy", factor),
        "marker": {"color": [_style(contest, name)["marker"]["color"] for name in rows["name"]]},
        "hovertemplate": f"%{{x:.4~g}} {unit}<extra></extra>",
    }
    layout = {
        "xaxis": {"title": {"text": f"Energy {contest.basis} ({unit})"}},
        "yaxis": {"type": "category", "autorange": "reversed"},
        "showlegend": False,
    }
    caption = "Whiskers are each energy's own bounds. Much of that error is shared, so the ratios are surer."
    return Chart("Energy of one operation", style.plain_figure([bars], layout), caption, half=True)


def against_flash(contest: Contest) -> Chart:
    rows, scores = contest.finalists, contest.scores_j
    factor, unit = style.axis_unit(scores.max(), "J")
    front = pareto_front(rows["flash_bytes"], scores)
    line = {
        "type": "scatter",
        "mode": "lines",
        "name": "Pareto front",
        "x": rows["flash_bytes"][front].tolist(),
        "y": (scores[front] * factor).tolist(),
        "line": {"color": style.NEUTRAL, "shape": "hv", "dash": "dot"},
        "hoverinfo": "skip",
    }
    dots = [
        {
            "type": "scatter",
            "mode": "markers",
            "name": style.chart_text(name),
            "x": [flash],
            "y": [score * factor],
            "marker": _style(contest, name)["marker"] | {"size": 12},
            "hovertemplate": f"%{{x}} bytes, %{{y:.4~g}} {unit}",
        }
        for name, flash, score in zip(rows["name"], rows["flash_bytes"], scores, strict=True)
    ]
    layout = {
        "xaxis": {"title": {"text": "Flash (bytes)"}, "rangemode": "tozero"},
        "yaxis": _energy_axis(f"Energy {contest.basis} ({unit})", scores),
    }
    caption = (
        f"On the Pareto front, where no rival is both smaller and cheaper: {', '.join(rows['name'][front])}."
    )
    return Chart("Energy against flash", style.plain_figure([line, *dots], layout), caption, half=True)


def against_payload(contest: Contest) -> Chart:
    factor, unit = style.axis_unit(contest.rows[ENERGY].max(), "J")
    lines = [
        {
            "type": "scatter",
            "mode": "lines+markers" if len(rows) <= 30 else "lines",
            "name": style.chart_text(name),
            "x": rows["payload"].tolist(),
            "y": (rows[ENERGY] * factor).tolist(),
            "hovertemplate": f"%{{y:.4~g}} {unit}",
            **_style(contest, str(name)),
        }
        for name, rows in contest.rows.sort_values("payload", kind="stable").groupby("name", sort=False)
    ]
    largest = contest.rows.groupby("name")[ENERGY].max()
    layout = {
        "xaxis": {"title": {"text": "Payload (bytes)"}, "rangemode": "tozero"},
        "yaxis": _energy_axis(f"Energy ({unit})", largest),
        "showlegend": len(lines) > 1,
    }
    caption = (
        "Without the key schedule. A block cipher's cost rises a block at a time, between the sizes tried."
    )
    return Chart("Energy of one operation against payload", style.plain_figure(lines, layout), caption)


def _style(contest: Contest, name: str) -> dict[str, Any]:
    return style.series_style(contest.colour_of(name))


def _energy_axis(title: str, values: "pd.Series[float]") -> dict[str, Any]:
    if values.max() < _LOG_FROM * values.min():
        return {"title": {"text": title}, "rangemode": "tozero"}
    return {"title": {"text": f"{title}, log scale"}, "type": "log", "dtick": "D2", "tickformat": "~g"}
