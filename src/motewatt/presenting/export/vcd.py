"""Power states as a value change dump (IEEE 1364), for GTKWave or PulseView."""

import itertools
from collections.abc import Callable, Iterator, Sequence

from motewatt.values.trace import NodeTrace, State

_Change = tuple[int, str]


def vcd(nodes: Sequence[NodeTrace], current_a: Callable[[State], float]) -> str:
    """For each node, a wire for each state that it was ever in, and its current in amperes."""
    header = ["$version motewatt $end", "$timescale 1 ns $end"]
    changes: list[_Change] = []
    codes = (f"s{number}" for number in itertools.count())
    for node in nodes:
        used = {index: node.states[index] for index in sorted(set(node.timeline.states))}
        wires = {name: next(codes) for name in sorted({name for s in used.values() for name in _high(s)})}
        current = next(codes)
        header.append(f"$scope module node{node.id} $end")
        header += [f"$var wire 1 {code} {name} $end" for name, code in wires.items()]
        header += [f"$var real 64 {current} current_a $end", "$upscope $end"]
        values = {
            index: {f"r{current_a(state):.6g} {current}"}
            | {f"{int(name in _high(state))}{code}" for name, code in wires.items()}
            for index, state in used.items()
        }
        changes += _changes(node, values)
        changes += [(node.timeline.end_ns, f"x{code}") for code in wires.values()]
    lines = [*header, "$enddefinitions $end"]
    for time_ns, group in itertools.groupby(sorted(changes), lambda change: change[0]):
        lines += [f"#{time_ns}", *(text for _, text in group)]
    return "\n".join(lines) + "\n"


def _high(state: State) -> list[str]:
    parts = {"cpu": state.cpu, "radio": state.radio, "accelerator": state.accelerator}
    return [f"{part}_{mode}".replace("-", "_") for part, mode in parts.items() if mode != "off"]


def _changes(node: NodeTrace, values: dict[int, set[str]]) -> Iterator[_Change]:
    before: set[str] = set()
    for time_ns, index in zip(node.timeline.times_ns, node.timeline.states, strict=True):
        yield from ((time_ns, text) for text in values[index] - before)
        before = values[index]
