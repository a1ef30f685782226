"""Builds the list of register accesses that firmware/steps.c runs."""

import functools
import struct
from pathlib import Path

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, Link, NodeSetup

WRITE, READ, AWAIT, SPIN, SLEEP, MARK, FEED = range(1, 8)


@functools.cache
def image():
    return build(load_board("cc2538"), [Unit(Path(__file__).parent / "firmware" / "steps.c")]).image


class Steps:
    def __init__(self, inputs=()):
        self.inputs = tuple(inputs)
        self.steps = []
        self.shared = b""
        self.base = image().symbols["shared"].address

    def step(self, operation, a=0, b=0, c=0):
        self.steps.append(struct.pack("<4I", operation, a, b, c))
        return self

    def write(self, address, *values):
        """Several values go to consecutive registers."""
        for i, value in enumerate(values):
            self.step(WRITE, address + 4 * i, value)
        return self

    def feed(self, address, data):
        """Writes each byte to the one register."""
        return self.step(FEED, address, self.place(bytes(data)), len(data))

    def read(self, *addresses):
        for address in addresses:
            self.step(READ, address)
        return self

    def wait_for(self, address, bits, value=None):
        return self.step(AWAIT, address, bits, bits if value is None else value)

    def until(self, time_us):
        return self.step(SPIN, round(time_us * 32768 / 1e6))

    def sleep(self, *, deep):
        return self.step(SLEEP, deep)

    def mark(self, phase=None):
        return self.step(MARK, {None: 0, "setup": 2, "cipher": 4}[phase])

    def place(self, data):
        """Puts bytes in RAM, and returns their address. The first are on a boundary of 1 KB."""
        address = self.base + len(self.shared)
        self.shared += data + bytes(-len(data) % 4)
        assert len(self.shared) <= 512
        return address

    def node(self, number):
        assert len(self.steps) < 200
        memory = (("steps", b"".join(self.steps) + bytes(4)), ("shared", self.shared.ljust(512, b"\0")))
        return NodeSetup(number, image(), memory, inputs=self.inputs)


class Result:
    def __init__(self, steps, node):
        self.node = node
        assert [line.text for line in node.serial[-1:]] == ["END"], "the steps never ended"
        answers, shared = (bytes.fromhex(line.text) for line in node.serial[-3:-1])
        self.answers = [word for (word,) in struct.iter_unpack("<I", answers)]
        self.memory = lambda address, count: shared[address - steps.base :][:count]

    def duration_us(self, phase="setup"):
        return self.node.phases[phase].duration_ns / 1e3


def attempt(simulate, *programs):
    """The trace, whatever went wrong. All nodes hear each other."""
    nodes = tuple(steps.node(number) for number, steps in enumerate(programs, 1))
    links = tuple(Link(a.id, b.id) for a in nodes for b in nodes if a is not b)
    return simulate(Job("cc2538", nodes, 400_000_000, links=links))


def perform(simulate, *programs, warns=()):
    """The trace, and then each node's result. The run must give one warning with each text in `warns`."""
    trace = attempt(simulate, *programs)
    texts = [warning.text for warning in trace.warnings]
    assert (trace.fault, len(texts)) == (None, len(warns)), texts
    assert all(part in text for part, text in zip(warns, texts, strict=True)), texts
    return trace, *map(Result, programs, trace.nodes)
