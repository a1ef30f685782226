"""The split with the longest time to the first death.

Lifetime is not linear in power, but it falls as power rises. So a lifetime is a budget of power for
each node, and a split is the best when no other stays under all the budgets of its own lifetime.
Each step asks HiGHS for the split that stays furthest under them, as in Dinkelbach's method.

A small network is solved whole. In a large one, each packet's rounds first go to a single node, and
then a few sources at a time, around the node that dies first, are solved again with the rest fixed.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from motewatt.analysing.planner.model import Model, Shares, work_along
from motewatt.analysing.planner.program import Program

_EXACT_PLACES, _PART_PLACES = 40, 24
"""Nodes, summed over the sources' routes: in a network that is solved whole, and in a part of another."""
_MAX_STEPS = 20
_MAX_PARTS = 80
_SAME = 1e-9


@dataclass(frozen=True)
class Solution:
    shares: Shares
    proven: bool
    """Whether the model has no split that lives longer."""


def solve(model: Model, start: Shares) -> Solution:
    """Among the splits that live longest, one whose unfinished state crosses few links.

    Shelf life and nodes that can run no rounds are left out. They cap every split alike, and without
    them the plan still spares the nodes that would come next.
    """
    supplies = {node: replace(supply, shelf_life_s=math.inf) for node, supply in model.supplies.items()}
    everyone = range(len(model.chains))
    model = _part(replace(model, supplies=supplies), start, everyone)
    small = len(everyone) == 1 or sum(len(chain.nodes) for chain in model.chains) <= _EXACT_PLACES
    solution = (
        _longest(Program(model, exact=True), model, start) if small else _longest_in_parts(model, start)
    )
    shares, lifetime_s = solution.shares, model.lifetime_s(solution.shares)
    for group in [list(everyone)] if small else _groups(model, everyone):
        safer = _with(shares, group, Program(_part(model, shares, group)).safest(lifetime_s))
        if model.lifetime_s(safer) >= lifetime_s * (1 - _SAME):
            shares = safer
    return replace(solution, shares=shares)


def _longest(program: Program, model: Model, start: Shares) -> Solution:
    best, lifetime_s = start, model.lifetime_s(start)
    for _ in range(_MAX_STEPS):
        if not 0 < lifetime_s < math.inf:
            return Solution(best, True)
        shares, bound = program.longest(lifetime_s)
        if not shares or (reached_s := model.lifetime_s(shares)) <= lifetime_s * (1 + _SAME):
            return Solution(best, bool(shares) and bound < 1 + 1e-5)
        best, lifetime_s = shares, reached_s
    return Solution(best, False)


def _longest_in_parts(model: Model, start: Shares) -> Solution:
    shares = _longest(Program(model, whole=True), model, start).shares
    for _ in range(_MAX_PARTS if model.supplies else 0):
        powers_w = model.powers_w(shares)
        lives_s = {node: supply.lifetime_s(powers_w[node]) for node, supply in model.supplies.items()}
        weakest = min(lives_s, key=lambda node: lives_s[node])
        if powers_w[weakest] <= model.base_w[weakest] or not 0 < lives_s[weakest] < math.inf:
            return Solution(shares, True)
        group = next(_groups(model, _neediest_first(model, shares, weakest, lives_s)))
        part = _part(model, shares, group)
        better = _longest(Program(part), part, [shares[index] for index in group]).shares
        if (improved := _with(shares, group, better)) == list(shares):
            break
        shares = improved
    return Solution(shares, not model.supplies)


def _neediest_first(model: Model, shares: Shares, weakest: int, lives_s: dict[int, float]) -> list[int]:
    """The chains that load the weakest node, and then those that load the nodes which could relieve it."""
    loaded = [
        {node for node, work in zip(chain.nodes, work_along(own), strict=True) if any(work)}
        for chain, own in zip(model.chains, shares, strict=True)
    ]
    helpers = {
        n for chain, nodes in zip(model.chains, loaded, strict=True) if weakest in nodes for n in chain.nodes
    }
    return sorted(
        (index for index, nodes in enumerate(loaded) if nodes & helpers),
        key=lambda index: min(lives_s.get(node, math.inf) for node in loaded[index] & helpers),
    )


def _groups(model: Model, indices: Iterable[int]) -> Iterator[list[int]]:
    group: list[int] = []
    for index in indices:
        if group and sum(len(model.chains[each].nodes) for each in (*group, index)) > _PART_PLACES:
            yield group
            group = []
        group.append(index)
    yield group


def _part(model: Model, shares: Shares, group: Sequence[int]) -> Model:
    """The model of some chains, with the others' shares fixed."""
    others = [index for index in range(len(model.chains)) if index not in group]
    rest = replace(model, chains=tuple(model.chains[index] for index in others))
    chains = tuple(model.chains[index] for index in group)
    nodes = {node for chain in chains for node in chain.nodes}
    return replace(
        model,
        chains=chains,
        base_w=rest.powers_w([shares[index] for index in others]),
        supplies={node: supply for node, supply in model.supplies.items() if node in nodes},
    )


def _with(shares: Shares, group: Sequence[int], new: Shares | None) -> Shares:
    changed = dict(zip(group, new, strict=True)) if new else {}
    return [changed.get(index, own) for index, own in enumerate(shares)]
