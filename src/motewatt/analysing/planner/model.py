"""Each node's mean power as a function of the split, and the time to the first death that follows."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from motewatt.pricing.lifetime import Supply

Shares = Sequence[Sequence[int]]
"""For each chain, the rounds at each of its nodes."""


class Work(NamedTuple):
    """What a node does with one packet, or what each of those things costs it."""

    runs: float
    """Any rounds at all: calls, loops, and moving the state in and out of registers."""
    rounds: float
    first: float
    last: float
    """The cipher's first and last rounds differ from the others, and modes work there too."""
    takes_state: float
    passes_state: float
    """Under CTR and CBC decryption, unfinished state makes the packet longer."""

    def dot(self, other: "Work") -> float:
        return sum(a * b for a, b in zip(self, other, strict=True))


def work_along(shares: Sequence[int]) -> Iterator[Work]:
    """`shares` are in the order of travel, and add up to the cipher's rounds."""
    total = sum(shares)
    for before, after in itertools.pairwise(itertools.accumulate(shares, initial=0)):
        runs = after > before
        yield Work(
            runs,
            after - before,
            runs and before == 0,
            runs and after == total,
            0 < before < total,
            0 < after < total,
        )


@dataclass(frozen=True)
class Chain:
    """The nodes that may share one source's rounds, in the order of travel."""

    nodes: tuple[int, ...]
    prices_w: tuple[Work, ...]


@dataclass(frozen=True)
class Model:
    rounds: int
    chains: tuple[Chain, ...]
    base_w: Mapping[int, float]
    """What each node would draw if it ran no rounds."""
    supplies: Mapping[int, Supply]
    """Of the nodes that are not on mains."""
    downwards: bool = False
    """Whether the packets travel towards their sources."""

    def powers_w(self, shares: Shares) -> dict[int, float]:
        powers = dict(self.base_w)
        for chain, own in zip(self.chains, shares, strict=True):
            for node, price, work in zip(chain.nodes, chain.prices_w, work_along(own), strict=True):
                powers[node] += price.dot(work)
        return powers

    def lifetime_s(self, shares: Shares) -> float:
        powers = self.powers_w(shares)
        return min((supply.lifetime_s(powers[n]) for n, supply in self.supplies.items()), default=math.inf)
