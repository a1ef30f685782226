"""Drives a board's HAL and radio driver from a test, through tests/boards/firmware/puppet.c."""

import functools
import re
import struct
from dataclasses import dataclass
from pathlib import Path

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import Board, board_names, load_board
from motewatt.values.job import Job, Link, NodeSetup
from motewatt.values.trace import NodeTrace

FOLDER = Path(__file__).parent / "boards" / "firmware"
OPERATIONS = re.findall(r"^    ([A-Z_]+),$", (FOLDER / "puppet.h").read_text(), re.MULTILINE)
PHASES = {"setup": 1, "cipher": 2, "send": 3, "compute": 4, "reversal": 5, "receive": 6}
PAN = 0xABCD
BROADCAST = 0xFFFF

BOARDS = board_names()
RADIO_BOARDS = tuple(name for name in BOARDS if load_board(name).radio)


@functools.cache
def image(name):
    board = load_board(name)
    files = ["puppet.c", *(["puppet_radio.c"] if board.radio else [])]
    return build(board, [Unit(FOLDER / file, ("-Wall", "-Wextra", "-Werror")) for file in files]).image


def data_frame(destination, length=20, *, ack=False, sequence=7, pan=PAN):
    """An IEEE 802.15.4 data frame with short addresses, without its checksum."""
    header = struct.pack("<HBHHH", 0x8841 | 0x20 * ack, sequence, pan, destination, 0x0101)
    return header + bytes((sequence + 11 * i) % 256 for i in range(length - len(header)))


def digest(frame):
    return functools.reduce(lambda total, byte: (total * 33 + byte) % 2**32, frame, 0)


class Puppet:
    """One node's list of calls. Times are in microseconds from the start of its run."""

    def __init__(self, board, *, raw=False, tx_dbm=None):
        self.board = board
        self.raw = raw
        self.tx_dbm = min(board.radio.tx_dbm, key=abs) if tx_dbm is None and board.radio else tx_dbm
        self.steps = []
        self.frames = b""

    def do(self, *operations):
        for operation in operations:
            self.step(operation)
        return self

    def step(self, operation, argument=0):
        self.steps.append(OPERATIONS.index(operation) | argument << 8)
        return self

    def until(self, time_us, operation="SLEEP_UNTIL"):
        return self.step(operation, ticks(self.board, time_us))

    def mark(self, phase=None):
        return self.step("MARK", PHASES.get(phase, 0) << 1)

    def load(self, frame):
        self.step("LOAD", len(self.frames) << 8 | len(frame))
        self.frames += frame
        return self

    def send(self, *, listen=False):
        return self.step("SEND", listen)

    def setup(self, node):
        assert len(self.steps) < 100
        assert len(self.frames) <= 256
        memory = [("steps", struct.pack(f"<{len(self.steps) + 1}I", *self.steps, 0))]
        if self.board.radio:
            memory += [("config", struct.pack("<HHb?", PAN, node, self.tx_dbm, self.raw))]
            memory += [("frames", self.frames)]
        return NodeSetup(node, image(self.board.name), tuple(memory))


def ticks(board, time_us):
    return round(time_us * board.tick_hz / 1e6)


def job(*puppets, links=None, seed=1, limit_s=20.0):
    """The nodes are numbered from 1, and all hear each other unless `links` says otherwise."""
    nodes = tuple(puppet.setup(node) for node, puppet in enumerate(puppets, 1))
    if links is None:
        links = [Link(a.id, b.id) for a in nodes for b in nodes if a is not b]
    return Job(puppets[0].board.name, nodes, int(limit_s * 1e9), links=tuple(links), seed=seed)


@dataclass(frozen=True)
class Outcome:
    board: Board
    node: NodeTrace

    @property
    def answers(self):
        return [int(word) for word in self._line("ANSWERS")[1:]]

    @property
    def counted_us(self):
        """Powertrace's count. Its `lpm` is all sleep, of which `deep_lpm` is a part."""
        counts = [*self._line(" P ")[4:8], self._line(" DEEP_LPM ")[4]]
        names = ("cpu", "lpm", "tx", "rx", "deep_lpm")
        return {
            name: int(count) * 1e6 / self.board.tick_hz for name, count in zip(names, counts, strict=True)
        }

    def time_us(self, column, phase=None):
        """What the simulator saw in `cpu`, `lpm`, `deep_lpm`, `tx` or `rx`."""
        times = self.node.times(self.node.phases[phase] if phase else self.node.run)
        return (
            sum(ns for state, ns in times if column in (self.board.cpu_states[state.cpu], state.radio)) / 1e3
        )

    def start_us(self, phase):
        return self.since_start_us(self.node.phases[phase].start_ns)

    def since_start_us(self, time_ns):
        return (time_ns - self.node.run.start_ns) / 1e3

    def duration_us(self, phase):
        return self.node.phases[phase].duration_ns / 1e3

    def _line(self, word):
        return next(line.text for line in self.node.serial if word in line.text).split()


def play(simulate, *puppets, **options):
    """The trace of a run that must be clean, and then each node's outcome."""
    work = job(*puppets, **options)
    trace = simulate(work)
    assert [work.describe(incident) for incident in (trace.fault, *trace.warnings) if incident] == []
    assert [line.text for node in trace.nodes for line in node.serial if "FAIL" in line.text] == []
    return trace, *(Outcome(puppets[0].board, node) for node in trace.nodes)


def tick_us(board):
    return 1e6 / board.tick_hz


def slack_us(board):
    """Room for the few hundred instructions between a step and the next, or around an interrupt."""
    return 600e6 / board.clock_hz
