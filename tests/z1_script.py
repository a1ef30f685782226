"""Steps for tests/z1/firmware/script.c. A step with a `name` keeps its answer under that name."""

import functools
import struct
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, Link, NodeSetup

TICK_US = 1e6 / 32768
P1IN, P1IFG, P1IE, P4IN = 0x20, 0x23, 0x25, 0x1C


class Step(NamedTuple):
    verb: str
    data: bytes
    name: str | None = None


def radio(*data, name=None):
    return Step("R", bytes(data), name)


def flash(*data, name=None):
    return Step("F", bytes(data), name)


def read(address, name):
    return Step("b" if address < 0x100 else "r", struct.pack("<H", address), name)


def write(address, value):
    return Step("w", struct.pack("<HH", address, value))


def until(address, bits, name=None):
    """Its answer is how many ticks it waited."""
    return Step("u", struct.pack("<HH", address, bits), name)


def sleep(us):
    return Step("s", struct.pack("<H", round(us / TICK_US)))


@functools.cache
def image():
    return build(load_board("z1"), [Unit(Path(__file__).parent / "z1" / "firmware" / "script.c")]).image


def play(simulate, *scripts):
    """Runs each script on a node that hears all others. Gives the trace, and each node's answers."""
    nodes = []
    for number, steps in enumerate(scripts, 1):
        code = b"".join(step.verb.encode() + bytes([len(step.data)]) + step.data for step in steps)
        nodes.append(NodeSetup(number, image(), (("script", code + b"\0"),)))
    links = tuple(Link(a.id, b.id) for a in nodes for b in nodes if a is not b)
    trace = simulate(Job("z1", tuple(nodes), 5 * 10**9, links=links))
    assert trace.fault is None
    return trace, *(_answers(steps, node) for steps, node in zip(scripts, trace.nodes, strict=True))


def _answers(steps, node):
    answers = {}
    for step, line in zip([step for step in steps if step.verb not in "ws"], node.serial[:-1], strict=True):
        if step.name:
            answers[step.name] = bytes.fromhex(line.text) if step.verb in "RF" else int(line.text, 16)
    return SimpleNamespace(**answers)
