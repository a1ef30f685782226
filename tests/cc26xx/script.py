"""Builds the list of steps that firmware/script.c runs. Addresses and layouts here are from TI's headers."""

import functools
import struct
from pathlib import Path

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, Link, NodeSetup

WRITE, READ, AWAIT, CALL, SPIN, SLEEP, MARK, WRITE_BYTE = range(1, 9)
SHARED_BYTES = 768
TICK_US = 1e6 / 32768


@functools.cache
def image(board, source="script.c"):
    return build(load_board(board), [Unit(Path(__file__).parent / "firmware" / source)]).image


class Script:
    def __init__(self, board="cc2650", inputs=()):
        self.board = board
        self.inputs = tuple(inputs)
        self.steps = []
        self.shared = b""
        self.base = image(board).symbols["shared"].address

    def step(self, *words):
        self.steps.append(struct.pack("<9I", *words, *[0] * (9 - len(words))))
        return self

    def write(self, address, value):
        return self.step(WRITE, address, value)

    def write_byte(self, address, value):
        return self.step(WRITE_BYTE, address, value)

    def read(self, *addresses):
        for address in addresses:
            self.step(READ, address)
        return self

    def wait_for(self, address, bits):
        return self.step(AWAIT, address, bits)

    def rom(self, table, slot, *arguments):
        return self.step(CALL, table, slot, *arguments)

    def returned(self):
        """Answers with what the last ROM call returned."""
        return self.read(0)

    def until(self, time_us):
        return self.step(SPIN, round(time_us * 65536 / 1e6))

    def sleep(self, *, deep):
        return self.step(SLEEP, deep)

    def mark(self, phase=None):
        return self.step(MARK, {None: 0, "setup": 2, "cipher": 4}[phase])

    def place(self, data):
        """Puts bytes in RAM, and returns their address."""
        address = self.next_address
        self.shared += data + bytes(-len(data) % 4)
        assert len(self.shared) <= SHARED_BYTES
        return address

    @property
    def next_address(self):
        return self.base + len(self.shared)

    def node(self, number):
        assert len(self.steps) < 80
        memory = (("steps", b"".join(self.steps) + bytes(4)), ("shared", self.shared))
        return NodeSetup(number, image(self.board), memory, inputs=self.inputs)


def clocked(peripheral, **options):
    """Powers the serial domain too, and opens the peripheral's gate for run mode."""
    script = Script(**options).rom(14, 5, 2).wait_for(0x40082140, 2)
    return script.rom(14, 7, peripheral).write(0x40082028, 1)


class Result:
    def __init__(self, script, node):
        self.node = node
        answers, shared = (bytes.fromhex(line.text) for line in node.serial[-3:-1])
        self.answers = [word for (word,) in struct.iter_unpack("<I", answers)]
        self.memory = lambda address, count: shared[address - script.base :][:count]

    def cpu_us(self, phase="setup"):
        times = {}
        for state, ns in self.node.times(self.node.phases[phase]):
            times[state.cpu] = times.get(state.cpu, 0) + ns / 1e3
        return times


def attempt(simulate, *scripts):
    """The trace, whatever went wrong."""
    nodes = tuple(script.node(number) for number, script in enumerate(scripts, 1))
    links = tuple(Link(a.id, b.id) for a in nodes for b in nodes if a is not b)
    return simulate(Job(scripts[0].board, nodes, 10**9, links=links))


def perform(simulate, *scripts, warns=None):
    """The trace of a run that must be clean but for the warning with those words, and then each node's result."""
    trace = attempt(simulate, *scripts)
    assert trace.fault is None
    assert [warns in warning.text if warns else warning for warning in trace.warnings] == [True] * bool(warns)
    return trace, *map(Result, scripts, trace.nodes)
