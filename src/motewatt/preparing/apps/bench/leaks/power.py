"""A modelled power trace of one operation, from each instruction's class and the bits that it flips."""

import itertools
import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from motewatt.preparing.apps.bench.leaks.probe import Samples
from motewatt.values.assessment import PowerTrace, Round

CLASS_LEVELS = {"arithmetic": 8, "multiply": 16, "load": 14, "store": 14, "branch": 10, "other": 6}
"""For each cycle, in units of one flipped bit, in the order of InstructionClass. They are assumed."""

_MAX_LEVELS = 3000
_Addresses = NDArray[np.uint32]


def power_trace(samples: Samples, whole_cycles: int, rounds: Iterator[tuple[int, int, int]]) -> PowerTrace:
    """`rounds` has each round's number, and the indices of its first instruction and of the one after it."""
    cycles = samples["cycles"].astype(np.int64)
    starts = np.concatenate(([0], np.cumsum(cycles)))
    total = int(starts[-1])
    step = math.ceil(total / _MAX_LEVELS)
    edges = np.append(np.arange(0, total, step), total)
    # An instruction's flips are spread over its cycles, so the running sum is straight between two starts.
    charges = np.array(list(CLASS_LEVELS.values()))[samples["class"]] * cycles + samples["flips"]
    so_far = np.interp(edges, starts, np.concatenate(([0], np.cumsum(charges))))
    return PowerTrace(
        levels=tuple(np.round(np.diff(so_far) / np.diff(edges), 1).tolist()),
        cycles_per_level=step,
        whole=total >= 0.99 * whole_cycles - 20,
        rounds=tuple(
            Round(number=n, start=int(starts[first]), end=int(starts[end])) for n, first, end in rounds
        ),
    )


def block_rounds(pcs: _Addresses, entry: int, rounds: int) -> Iterator[tuple[int, int, int]]:
    """In each call of `entry`, the passes of the loop that runs once a round. The last round may follow the loop."""
    calls = [*np.flatnonzero(pcs == entry).tolist(), len(pcs)]
    for start, end in itertools.pairwise(calls):
        block = pcs[start:end]
        addresses, counts = np.unique(block, return_counts=True)
        loops = [
            np.flatnonzero(block == address) for address in addresses[np.isin(counts, (rounds, rounds - 1))]
        ]
        # A short loop over the bytes of a block may happen to run as often.
        loops = [passes for passes in loops if len(passes) > 1 and 3 * (passes[-1] - passes[0]) > len(block)]
        if loops:
            heads = (start + min(loops, key=lambda passes: passes[0])).tolist()
            while len(heads) <= rounds:
                heads.append(min(2 * heads[-1] - heads[-2], end))
            yield from ((n, *span) for n, span in enumerate(itertools.pairwise(heads), 1))


def permutation_rounds(pcs: _Addresses) -> Iterator[tuple[int, int, int]]:
    """For a cipher without blocks: the passes of the loop that does most of the work, counted anew after a pause."""
    _, firsts, counts = np.unique(pcs, return_index=True, return_counts=True)
    count = int(np.argmax(np.bincount(counts, weights=counts)))
    if count < 2:
        return
    heads = np.flatnonzero(pcs == pcs[firsts[counts == count].min()])
    period, number = int(np.diff(heads).min()), 0
    for previous, head in itertools.pairwise([-len(pcs), *heads.tolist()]):
        number = number + 1 if head - previous == period else 1
        yield number, head, min(head + period, len(pcs))
