"""Energy by function, from the call paths that the plug-in's profile recorded."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from motewatt.pricing import Pricing
from motewatt.scenario.kinds import Cell
from motewatt.values.image import Image
from motewatt.values.trace import NO_SUPPLY, NodeTrace

INTERRUPTS = "(interrupts)"
WAKING = "(waking up)"
NAMELESS = "(no symbol)"
SEPARATOR = ";"


class _Stack(NamedTuple):
    """A call path, by the names of its functions."""

    text: str
    last: str
    functions: tuple[str, ...]
    """Each only once."""

    def then(self, name: str) -> "_Stack":
        functions = self.functions if name in self.functions else (*self.functions, name)
        return _Stack(f"{self.text}{SEPARATOR}{name}" if self.text else name, name, functions)


# What the last function of a call path spent in its own instructions: calls, cycles, seconds and joules.
_Cost = tuple[int, int, float, float]
_NOTHING: _Cost = (0, 0, 0.0, 0.0)
_PROGRAM = _Stack("", "", ())


def function_tables(node: NodeTrace, image: Image, pricing: Pricing) -> dict[str, list[dict[str, Cell]]]:
    """The node's rows of functions.csv and stacks.csv. In each, `energy_j` adds up to the node's `cpu_j`."""
    if not node.probes.profile:
        return {}
    by_function: dict[str, _Cost] = {}
    by_stack: dict[str, _Cost] = {}
    total_j: defaultdict[str, float] = defaultdict(float)
    for stack, cost in _costs(node, image, pricing):
        calls, _, time_s, energy_j = cost
        if calls or time_s:
            _add(by_function, stack.last, cost)
            _add(by_stack, stack.text, cost)
            for name in stack.functions:
                total_j[name] += energy_j
    total_j.pop(INTERRUPTS, None)
    ranked = sorted(total_j, key=lambda name: (-by_function.get(name, _NOTHING)[-1], name))
    return {
        "functions": [
            _row(node, "function", name, by_function.get(name, _NOTHING)) | {"total_j": total_j[name]}
            for name in ranked
        ],
        "stacks": [_row(node, "stack", text, by_stack[text]) for text in sorted(by_stack)],
    }


def _add(sums: dict[str, _Cost], key: str, cost: _Cost) -> None:
    old = sums.get(key)
    sums[key] = (old[0] + cost[0], old[1] + cost[1], old[2] + cost[2], old[3] + cost[3]) if old else cost


def _row(node: NodeTrace, column: str, name: str, cost: _Cost) -> dict[str, Cell]:
    calls, cycles, time_s, energy_j = cost
    return {
        "node": node.id,
        column: name,
        "calls": calls,
        "cycles": cycles,
        "time_s": time_s,
        "energy_j": energy_j,
    }


def _costs(node: NodeTrace, image: Image, pricing: Pricing) -> Iterator[tuple[_Stack, _Cost]]:
    """Shares out each running state's time in the run, so that the few cycles in no function are not lost."""
    assert node.run and node.probes.profile
    paths = node.probes.profile.paths
    stacks = [_PROGRAM, _PROGRAM.then(INTERRUPTS)]
    called = paths[len(stacks) :]
    seen_ns = dict(enumerate(map(sum, zip_longest(*(path.times_ns for path in called), fillvalue=0))))
    shares = []
    for index, (state, run_ns) in enumerate(zip(node.states, node.run.times_ns, strict=True)):
        if not run_ns or state.cpu == NO_SUPPLY or pricing.tariff.cpu_states[state.cpu].column != "cpu":
            continue
        power_w = pricing.tariff.rate(state).cpu_j
        if state.cpu == "waking" or not seen_ns.get(index):
            stack = _PROGRAM.then(WAKING if state.cpu == "waking" else NAMELESS)
            yield stack, (0, 0, run_ns / 1e9, run_ns / 1e9 * power_w)
        else:
            shares.append((index, run_ns / seen_ns[index] / 1e9, power_w))
    names = {
        address: (image.function_at(address) or NAMELESS).replace(SEPARATOR, ":")
        for address in {path.address for path in paths}
    }
    for path in called:
        stacks.append(stacks[path.parent].then(names[path.address]))
        times_ns, time_s, energy_j = path.times_ns, 0.0, 0.0
        for index, seconds_per_ns, power_w in shares:
            if index < len(times_ns) and times_ns[index]:
                part_s = times_ns[index] * seconds_per_ns
                time_s, energy_j = time_s + part_s, energy_j + part_s * power_w
        yield stacks[-1], (path.calls, path.cycles, time_s, energy_j)
