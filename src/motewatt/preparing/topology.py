"""Who hears whom, and the route from each node to the sink: a line, a tree or a layout."""

import itertools
import math
import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from motewatt.errors import BadKeyError
from motewatt.scenario.kinds import ByNode
from motewatt.scenario.network_kinds import GRID_SPACING_M, MAX_NODES, Position
from motewatt.scenario.views import TopologyKeys
from motewatt.values.job import Link

TOPOLOGY_KEYS = frozenset({"hops", "parents", "positions", "range", "sink", "loss", "drift"})
"""The keys that `topology_of` reads, beside `seed`."""


@dataclass(frozen=True)
class Topology:
    sink: int
    parents: Mapping[int, int]
    """The next hop of every node but the sink."""
    positions: Mapping[int, Position]
    """The user's, or else a drawing of the tree with the sink on the right."""
    links: tuple[Link, ...]
    drift_ppm: Mapping[int, float]

    @cached_property
    def nodes(self) -> tuple[int, ...]:
        return tuple(sorted(self.positions))

    @cached_property
    def children(self) -> dict[int, list[int]]:
        return _children(self.parents, self.sink)

    @cached_property
    def upwards(self) -> tuple[int, ...]:
        """All nodes, branch by branch, each after its children."""
        return tuple(_upwards(self.children, self.sink))

    @cached_property
    def depth(self) -> int:
        """Hops on the longest route."""
        return max(len(self.route(node)) for node in self.nodes if not self.children[node]) - 1

    def route(self, node: int) -> tuple[int, ...]:
        """From the node to the sink, with both."""
        route = [node]
        while route[-1] != self.sink:
            route.append(self.parents[route[-1]])
        return tuple(route)

    def loss(self, sender: int, receiver: int) -> float:
        return self._losses[sender, receiver]

    @cached_property
    def _losses(self) -> dict[tuple[int, int], float]:
        return {(link.sender, link.receiver): link.loss for link in self.links}


def topology_of(point: TopologyKeys) -> Topology:
    """Raises BadKeyError for a network that is not one tree."""
    positions = dict(point.positions.nodes) if point.positions else {}
    for key in ("parents", "positions"):
        if (value := getattr(point, key)) and not 2 <= (size := _size(key, value)) <= MAX_NODES:
            raise BadKeyError(key, f"has {size} nodes. A network has from 2 to {MAX_NODES}.")
    in_range = [
        pair
        for pair in itertools.combinations(positions, 2)
        if math.dist(positions[pair[0]], positions[pair[1]]) <= point.range * (1 + 1e-9)
    ]
    if point.parents:
        parents = dict(point.parents.nodes)
    elif positions:
        parents = _shortest_routes(point, positions, in_range)
    else:
        parents = {node: node + 1 for node in range(1, point.hops + 1)}
    sink = _root(parents)
    if point.sink not in (None, sink):
        raise BadKeyError("sink", f"is {point.sink}, but all routes end at node {sink}. Leave `sink` out.")
    if point.parents and positions:
        _check_reach(point, parents, positions, in_range)
    nodes = sorted([*parents, sink])
    for key in ("loss", "drift"):
        check_nodes(key, getattr(point, key), nodes)
    if sink in dict(point.loss.nodes):
        raise BadKeyError("loss", f"node {sink} is the sink. Name a link by its end away from the sink.")
    topology = Topology(
        sink,
        parents,
        positions or _drawing(parents, sink),
        _links(point.loss, parents, in_range or parents.items()),
        _drifts(point, nodes),
    )
    if point.given("hops") and point.hops != topology.depth:
        key = "parents" if point.parents else "positions"
        raise BadKeyError("hops", f"is {point.hops}, but `{key}` gives {topology.depth}. Leave `hops` out.")
    return topology


def check_nodes(key: str, value: ByNode[Any], nodes: Iterable[int]) -> None:
    """Refuses a map that names a node that is not there."""
    known = set(nodes)
    for node, _ in value.nodes:
        if node not in known:
            raise BadKeyError(key, f"there is no node {node}. The network has {name_nodes(known)}.")


def name_nodes(nodes: Iterable[int]) -> str:
    """As in "node 3" or "nodes 1-3, 7"."""
    ordered = sorted(nodes)
    spans = []
    for _, group in itertools.groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        first, *rest = (node for _, node in group)
        spans.append(f"{first}-{rest[-1]}" if rest else str(first))
    return f"{'node' if len(ordered) == 1 else 'nodes'} {', '.join(spans)}"


def _size(key: str, value: ByNode[Any]) -> int:
    return len(value.nodes) + (key == "parents")


def _root(parents: Mapping[int, int]) -> int:
    rooted: set[int] = set()
    for node in parents:
        walk: list[int] = []
        while node in parents and node not in rooted:
            if node in walk:
                cycle = " -> ".join(map(str, [*walk[walk.index(node) :], node]))
                raise BadKeyError("parents", f"has a cycle, {cycle}. Every route must end at the sink.")
            walk.append(node)
            node = parents[node]
        rooted.update(walk)
    roots = set(parents.values()) - set(parents)
    if len(roots) > 1:
        raise BadKeyError("parents", f"{name_nodes(roots)} have no parent. Only the sink may have none.")
    return roots.pop()


def _shortest_routes(
    point: TopologyKeys, positions: Mapping[int, Position], in_range: Iterable[tuple[int, int]]
) -> dict[int, int]:
    """Fewest hops; among equals the nearest neighbour, and then the lowest number."""
    sink = point.sink or max(positions)
    if sink not in positions:
        raise BadKeyError("sink", f"there is no node {sink}. The network has {name_nodes(positions)}.")
    neighbours: dict[int, set[int]] = {node: set() for node in positions}
    for one, other in in_range:
        neighbours[one].add(other)
        neighbours[other].add(one)
    parents: dict[int, int] = {}
    ring = {sink}
    while ring:
        outer = {node for inner in ring for node in neighbours[inner]} - {sink, *parents}
        for node in outer:
            choices = ((math.dist(positions[node], positions[n]), n) for n in neighbours[node] & ring)
            parents[node] = min(choices)[1]
        ring = outer
    if cut_off := set(positions) - {sink, *parents}:
        gap = min(math.dist(positions[a], positions[b]) for a in cut_off for b in (sink, *parents))
        raise BadKeyError(
            "positions",
            f"{name_nodes(cut_off)} cannot reach the sink, node {sink}. "
            f"The gap is {gap:.4g} m, and `range` is {point.range:g} m.",
        )
    return dict(sorted(parents.items()))


def _check_reach(
    point: TopologyKeys,
    parents: Mapping[int, int],
    positions: Mapping[int, Position],
    in_range: Iterable[tuple[int, int]],
) -> None:
    if odd := set(positions) ^ {*parents, *parents.values()}:
        raise BadKeyError("positions", f"and `parents` differ in {name_nodes(odd)}. Name every node in both.")
    pairs = set(in_range)
    for node, parent in parents.items():
        if (min(node, parent), max(node, parent)) not in pairs:
            distance = math.dist(positions[node], positions[parent])
            raise BadKeyError(
                "parents",
                f"node {node} is {distance:.4g} m from parent {parent}, and `range` is {point.range:g} m.",
            )


def _links(
    loss: ByNode[float], parents: Mapping[int, int], pairs: Iterable[tuple[int, int]]
) -> tuple[Link, ...]:
    links = []
    for one, other in pairs:
        child = one if parents.get(one) == other else other if parents.get(other) == one else None
        share = (loss.default if child is None else loss.of(child)) or 0.0
        links += [Link(one, other, share), Link(other, one, share)]
    return tuple(links)


def _drifts(point: TopologyKeys, nodes: Iterable[int]) -> dict[int, float]:
    if point.drift.nodes or not point.drift.default:
        return {node: point.drift.of(node) or 0.0 for node in nodes}
    dice = random.Random(f"drift {point.seed}")
    return {node: round(point.drift.default * (2 * dice.random() - 1), 3) for node in nodes}


def _children(parents: Mapping[int, int], sink: int) -> dict[int, list[int]]:
    children: dict[int, list[int]] = {node: [] for node in (*parents, sink)}
    for node in sorted(parents):
        children[parents[node]].append(node)
    return children


def _upwards(children: Mapping[int, list[int]], sink: int) -> list[int]:
    order, waiting = [], [sink]
    while waiting:
        order.append(waiting.pop())
        waiting += children[order[-1]]
    return order[::-1]


def _drawing(parents: Mapping[int, int], sink: int) -> dict[int, Position]:
    """A column for each depth, a row for each leaf, and each parent midway between its children."""
    children = _children(parents, sink)
    order = _upwards(children, sink)
    depths = {sink: 0}
    for node in reversed(order[:-1]):
        depths[node] = depths[parents[node]] + 1
    rows: dict[int, float] = {}
    free_rows = itertools.count()
    for node in order:
        below = children[node]
        rows[node] = (rows[below[0]] + rows[below[-1]]) / 2 if below else next(free_rows)
    deepest = max(depths.values())
    return {n: ((deepest - depths[n]) * GRID_SPACING_M, rows[n] * GRID_SPACING_M) for n in sorted(order)}
