"""The line, tree or layout, drawn with each node's rounds and energy."""

import math
from collections.abc import Hashable, Iterator, Mapping
from html import escape
from typing import Any

import pandas as pd

from motewatt.preparing.topology import name_nodes
from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Block, Choice, Drawing, Section, Text
from motewatt.results.store import Results
from motewatt.values.units import format_quantity

ORDER = 22

_MAX_POINTS, _MAX_DRAWN_NODES = 16, 1000
_SPACING, _RADIUS, _MARGIN, _MAX_SIDE = 96, 17, 56, 4000
_NODES_IN_A_ROW = 11
_EXPOSED, _WORKING = style.PALETTE[3], style.PALETTE[1]
_WHY = (
    "Some links, dashed in the report, carry plaintext or part-encrypted state, and are not confidential: one "
    "or two rounds give away the plaintext or the key, and under CTR the data travels in the clear until the "
    "last round. Every node that runs a round holds the key. Keep all of them, and the air between them, in a "
    "trusted zone."
)

Place = tuple[float, float]


def sections(results: Results) -> Iterator[Section]:
    rows = results.ok
    if "link_exposed" not in rows:
        return
    networks = rows[rows["parent"].notna()]
    distributed = networks[networks["scheme"] == "distributed"]
    examples = set(results.examples(_MAX_POINTS)) | set(distributed["point"].tail(0 if results.focus else 1))
    chosen = networks[networks["point"].isin(examples)].drop_duplicates("point").iloc[::-1]
    options: dict[str, list[Block]] = {}
    drawn = 0
    for point in chosen.sort_values("scheme", kind="stable")["point"]:
        own = rows[rows["point"] == point]
        if drawn < _MAX_DRAWN_NODES and (blocks := network_blocks(results, point, own)):
            options[results.label(point) or point] = blocks
            drawn += len(own)
    if options:
        yield Section("The network", [Choice("Point", options)])


def network_blocks(results: Results, point: str, rows: pd.DataFrame) -> list[Block]:
    """Empty if the point's folder has been deleted."""
    positions = {node: (x, y) for node, x, y in results.details(point).positions or ()}
    if not positions:
        return []
    if pd.notna(rows["positions"].iloc[0]):
        places = _scaled(positions)
    elif len({y for _, y in positions.values()}) > 1:
        # A tree is stretched, so that its links pass beside the labels.
        places = _scaled({node: (2 * x, y) for node, (x, y) in positions.items()})
    else:
        places = _folded(positions)
    caption = (
        "Under each node: the rounds that it runs for a packet, and its energy over the run. "
        "The deeper its colour, the more rounds. Arrows show the way that packets go."
    )
    blocks: list[Block] = [
        Drawing("Rounds and energy by node", _svg(rows.to_dict("records"), places), caption)
    ]
    exposed = rows[rows["link_exposed"].eq(True)]
    if len(exposed):
        zone = name_nodes({*map(int, exposed["node"]), *map(int, exposed["parent"])})
        blocks.append(Text(f"{_WHY} Here that is {zone}.", warning=True))
    return blocks


def _folded(positions: Mapping[int, Place]) -> dict[int, Place]:
    """A long line winds back and forth."""
    places: dict[int, Place] = {}
    for index, node in enumerate(sorted(positions, key=lambda node: positions[node])):
        row, column = divmod(index, _NODES_IN_A_ROW)
        column = _NODES_IN_A_ROW - 1 - column if row % 2 else column
        places[node] = (_MARGIN + column * _SPACING, _MARGIN / 2 + row * 1.2 * _SPACING)
    return places


def _scaled(positions: Mapping[int, Place]) -> dict[int, Place]:
    """So that the two nearest nodes leave room for their labels."""
    spots = set(positions.values())
    nearest = min((math.dist(a, b) for a in spots for b in spots if a < b), default=1.0)
    xs, ys = zip(*spots, strict=True)
    scale = min(1.15 * _SPACING / nearest, _MAX_SIDE / max(max(xs) - min(xs), max(ys) - min(ys), 1e-9))
    return {
        node: (_MARGIN + (x - min(xs)) * scale, _MARGIN / 2 + (y - min(ys)) * scale)
        for node, (x, y) in positions.items()
    }


def _svg(rows: list[dict[Hashable, Any]], places: Mapping[int, Place]) -> str:
    width = max(x for x, _ in places.values()) + _MARGIN
    height = max(y for _, y in places.values()) + _RADIUS + 42
    most_rounds = max(row["rounds_run"] for row in rows) or 1
    links = [_link(row, places) for row in rows if pd.notna(row["parent"])]
    nodes = [_node(row, places[int(row["node"])], row["rounds_run"] / most_rounds) for row in rows]
    return (
        f'<svg viewBox="0 0 {width:.0f} {height:.0f}" width="{width:.0f}" style="max-width:100%;height:auto" '
        'role="img" aria-label="The network" text-anchor="middle" font-size="12" fill="currentColor">'
        f"{''.join(links + nodes)}</svg>"
    )


def _link(row: Mapping[Hashable, Any], places: Mapping[int, Place]) -> str:
    start, end = places[int(row["node"])], places[int(row["parent"])]
    if row["operation"] == "decrypt":
        start, end = end, start
    tip = math.dist(start, end) - _RADIUS - 2
    degrees = math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    # A link that runs down from a node starts below its labels, and one that runs up ends there.
    tail = _RADIUS + 2 + 34 * (60 < degrees < 120)
    tip -= 34 * (-120 < degrees < -60)
    colour, dashes = (_EXPOSED, "5 3") if row["link_exposed"] else (style.NEUTRAL, "none")
    return (
        f'<g transform="translate({start[0]:.0f} {start[1]:.0f}) rotate({degrees:.0f})">'
        f'<path d="M{tail} 0H{tip - 7:.0f}" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>'
        f'<path d="M{tip:.0f} 0l-8 -4v8z" fill="{colour}"/></g>'
    )


def _node(row: Mapping[Hashable, Any], place: Place, depth: float) -> str:
    rounds = row["rounds_run"]
    work = "sink" if row["role"] == "sink" else f"{rounds:.3g} round{'s' * (rounds != 1)}"
    life = f", lives {format_quantity(row['lifetime_s'], 's')}" if pd.notna(row["lifetime_s"]) else ""
    corner = 4 if row["role"] == "sink" else _RADIUS
    return (
        f'<g transform="translate({place[0]:.0f} {place[1]:.0f})">'
        f"<title>Node {int(row['node'])}, {escape(row['role'])}{life}</title>"
        f'<rect x="-{_RADIUS}" y="-{_RADIUS}" width="{2 * _RADIUS}" height="{2 * _RADIUS}" rx="{corner}" '
        f'fill="{_WORKING}" fill-opacity="{0.65 * depth:.2f}" stroke="currentColor"/>'
        f'<text y="5" font-size="14" font-weight="600">{int(row["node"])}</text>'
        f'<text y="{_RADIUS + 16}">{work}</text>'
        f'<text y="{_RADIUS + 31}">{format_quantity(row["energy_j"], "J")}</text></g>'
    )
