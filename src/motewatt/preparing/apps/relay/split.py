"""Who runs how many of each packet's rounds, and which links then carry unfinished state."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from motewatt.errors import BadKeyError
from motewatt.preparing.topology import Topology, check_nodes, name_nodes
from motewatt.scenario.kinds import ByNode
from motewatt.scenario.network_kinds import Split, SplitKind


@dataclass(frozen=True)
class Flow:
    """One source's packets."""

    route: tuple[int, ...]
    """From the source to the sink, whichever way the packets go."""
    shares: tuple[int, ...]
    """Rounds at each node of the route but the sink; none unless they are distributed."""

    @property
    def source(self) -> int:
        return self.route[0]

    @property
    def exposed_hops(self) -> int:
        """How many links, from the source on, carry plaintext or part-encrypted state."""
        return max((hop for hop, share in enumerate(self.shares) if share), default=0)


def distribute(
    split: Split, rounds: int, topology: Topology, sources: Sequence[int], trusted: ByNode[bool] | None
) -> tuple[Flow, ...]:
    """Raises BadKeyError for a split that does not add up, or that lets state leave the trusted zone."""
    routes = [topology.route(source) for source in sources]
    if isinstance(split, str):
        shares = [_by_rule(split, rounds, route, trusted) for route in routes]
    elif (by_source := _nested(split)) is not None:
        shares = _by_source(by_source, rounds, routes)
    else:
        check_nodes("split", split, topology.nodes)
        shares = _by_node(split, rounds, routes)  # type: ignore[arg-type]
    flows = tuple(itertools.starmap(Flow, zip(routes, shares, strict=True)))
    for flow in flows:
        _check_zone(flow, rounds, trusted)
    return flows


def zone_of(route: Sequence[int], trusted: ByNode[bool] | None) -> int:
    """How many nodes, from the source on, may share the rounds. A source may always run them all."""
    inside = itertools.takewhile(lambda node: trusted is None or trusted.of(node), route[:-1])
    return max(1, len(list(inside)))


def as_split(flows: Sequence[Flow]) -> Split:
    """The map that gives these flows: by node if that can say it, and else by source."""
    relayed = {node for flow in flows for node in flow.route[1:]}
    by_node: dict[int, set[int]] = {}
    for flow in flows:
        for node, share in zip(flow.route, flow.shares, strict=False):
            if node != flow.source or node not in relayed:
                by_node.setdefault(node, set()).add(share)
    if all(len(shares) == 1 for shares in by_node.values()):
        return ByNode(None, tuple(sorted((node, shares.pop()) for node, shares in by_node.items())))
    maps = {
        flow.source: ByNode(
            None, tuple(sorted(p for p in zip(flow.route, flow.shares, strict=False) if p[1]))
        )
        for flow in flows
    }
    return ByNode(None, tuple(sorted(maps.items())))


def _evenly(rounds: int, nodes: int) -> tuple[int, ...]:
    """What does not divide goes to the first nodes, so that the state is finished soonest."""
    return tuple(rounds // nodes + (place < rounds % nodes) for place in range(nodes))


def _by_rule(rule: str, rounds: int, route: Sequence[int], trusted: ByNode[bool] | None) -> tuple[int, ...]:
    nodes = len(route) - 1
    if rule == "source-one" and nodes > 1:
        return (1, *_evenly(rounds - 1, nodes - 1))
    sharing = zone_of(route, trusted) if rule == "even-trusted" else nodes
    return _evenly(rounds, sharing) + (0,) * (nodes - sharing)


def _nested(split: ByNode[int] | ByNode[ByNode[int]]) -> Mapping[int, ByNode[int]] | None:
    return {source: item for source, item in split.nodes if isinstance(item, ByNode)} or None


def _by_node(split: ByNode[int], rounds: int, routes: Sequence[tuple[int, ...]]) -> list[tuple[int, ...]]:
    """On its own packets, a relay also runs the rounds that the nodes behind it would have."""
    relays = {node for route in routes for node in route[1:]}
    shares = {route: _adding_up(split, rounds, route) for route in routes if route[0] not in relays}
    for route in set(routes) - set(shares):
        ahead = [split.of(node) or 0 for node in route[1:-1]]
        shares[route] = (rounds - sum(ahead), *ahead)
    return [shares[route] for route in routes]


def _by_source(
    maps: Mapping[int, ByNode[int]], rounds: int, routes: Sequence[tuple[int, ...]]
) -> list[tuple[int, ...]]:
    sources = {route[0] for route in routes}
    if set(maps) != sources:
        raise BadKeyError(
            "split", f"has maps for {name_nodes(maps)}, but {name_nodes(sources)} have traffic."
        )
    for route in routes:
        if astray := {node for node, _ in maps[route[0]].nodes} - set(route):
            raise BadKeyError("split", f"the packets of node {route[0]} do not pass {name_nodes(astray)}.")
    return [_adding_up(maps[route[0]], rounds, route) for route in routes]


def _adding_up(split: ByNode[int], rounds: int, route: Sequence[int]) -> tuple[int, ...]:
    if dict(split.nodes).get(route[-1]):
        raise BadKeyError("split", f"node {route[-1]} is the sink, which runs none of the rounds.")
    shares = tuple(split.of(node) or 0 for node in route[:-1])
    if sum(shares) != rounds:
        raise BadKeyError(
            "split",
            f"adds up to {sum(shares)} rounds between node {route[0]} and the sink, but the cipher has "
            f"{rounds}. This would do: {_written(route, _evenly(rounds, len(shares)))}.",
        )
    return shares


def _check_zone(flow: Flow, rounds: int, trusted: ByNode[bool] | None) -> None:
    zone = zone_of(flow.route, trusted)
    if trusted is None or flow.exposed_hops < zone:
        return
    outsider = next(node for node in flow.route if not trusted.of(node))
    inside = [node for node, member in trusted.nodes if member]
    hint = " To trust several nodes write `trusted: 1-3`; a list is a sweep." if len(inside) == 1 else ""
    raise BadKeyError(
        "trusted",
        f"with this `split`, node {outsider} would hold part-encrypted state, and it is not trusted. Trust "
        f"it, or use `split: even-trusted`, which here is {_written(flow.route, _evenly(rounds, zone))}.{hint}",
    )


def _written(route: Sequence[int], shares: Sequence[int]) -> str:
    return str(SplitKind().cell(ByNode(None, tuple(p for p in zip(route, shares, strict=False) if p[1]))))
