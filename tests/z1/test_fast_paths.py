"""Compiled code, skipped loops and the profile's short cuts change nothing on the MSP430."""

import functools
from dataclasses import replace
from itertools import pairwise

import msp430_programs
import pytest
from command import ROOT
from fast_and_plain import both_ways
from msp430_programs import WAITS

from motewatt.preparing.build import Unit, build
from motewatt.producing.engines.renode.script import Command
from motewatt.values.boards import load_board
from motewatt.values.job import FunctionPhase, Job, Link, NodeSetup, PinInput, PowerInput

MS = 10**6
SKIPPED, COMPILED = "SkippedCycles", "CompiledCycles"


@pytest.fixture
def compare(renode, simulate):
    return lambda job, *commands: both_ways(renode, simulate, job, (SKIPPED, COMPILED), *commands)


def alone(image, limit_ns, **setup):
    return Job(
        "z1", (NodeSetup(1, image, **{"profile": True} | setup),), limit_ns, measure_from_ns=3 * MS + 7
    )


def cycles_in(outcome, image, function):
    paths = outcome.trace.nodes[0].probes.profile.paths
    return sum(path.cycles for path in paths if path.address == image.symbols[function].address)


@pytest.mark.parametrize("seed", range(12))
def test_random_programs(compare, tmp_path, seed):
    image = msp430_programs.random_image(tmp_path, seed)
    button = tuple(PinInput(n * 31 * MS + seed, 1, 5, n % 2 == 0) for n in range(1, 9))
    phases = tuple(FunctionPhase(name, image.symbols[name].address) for name in ("f17", "now")[: seed % 3])
    job = alone(image, 400 * MS, inputs=button, phases=phases, profile=seed % 4 != 3, stacks="any")
    outcome = compare(
        replace(job, timing=("mspsim", "cpux")[seed % 2]), Command("cpu", "CompileAfter", (seed,))
    )
    assert outcome.trace.fault is None
    assert len(set(outcome.lines)) > 5
    assert outcome.shares[COMPILED] > 0.1


@pytest.mark.parametrize("wait", WAITS)
def test_a_loop_is_skipped_only_if_its_passes_change_nothing(compare, tmp_path, wait):
    image = msp430_programs.image(tmp_path, WAITS[wait] + "\nret", period=9000)
    outcome = compare(alone(image, 300 * MS))
    assert len(outcome.lines) > 100
    if wait.startswith("while"):
        assert outcome.shares[SKIPPED] < 0.1
    elif "deadline" in wait:
        # The count changes every 150 cycles, and a pass or two have to run each time.
        assert outcome.shares[SKIPPED] + outcome.shares[COMPILED] > 0.7
        assert outcome.shares[SKIPPED] > (0 if "call" in wait else 0.5)
    elif wait != "asleep":
        assert outcome.shares[SKIPPED] > 0.6


def test_a_new_crossing_is_charged_to_the_state_in_which_it_was_made(compare, tmp_path):
    """Compiled code logs each call, as the stack pointer is new. The callee switches the ADC's reference."""
    calls = "mov #1000, r6\n1: push r6\ncall #toggle\ndec r6\njne 1b\nadd #2000, r1\nret\n"
    callee = "function toggle\ncall #spoil_stack\nxor #0x20, &0x1A0\nret"
    image = msp430_programs.image(tmp_path, calls + callee, period=60000)
    outcome = compare(alone(image, 100 * MS), Command("cpu", "CompileAfter", (0,)))
    assert outcome.shares[COMPILED] > 0.3
    assert max(sum(map(bool, path.times_ns)) for path in outcome.trace.nodes[0].probes.profile.paths) > 1


def test_skipped_passes_are_charged_to_their_functions(compare, tmp_path):
    image = msp430_programs.image(tmp_path, "1: call #spoil_stack\ncall #copy_ticks\njmp 1b", period=60000)
    outcome = compare(alone(image, 1000 * MS))
    assert outcome.shares[SKIPPED] > 0.8
    # By MSPSim's table: two CALLs and a JMP; PUSH #N, INCD and RET; PUSH &EDE, POP and RET.
    own = {"round": 5 + 5 + 2, "spoil_stack": 5 + 1 + 3, "copy_ticks": 5 + 2 + 3}
    passes = outcome.trace.nodes[0].run.cycles / sum(own.values())
    for function, cycles in own.items():
        assert cycles_in(outcome, image, function) / passes == pytest.approx(cycles, rel=0.002)


def test_a_wait_for_a_pin_gets_the_same_warning(compare, tmp_path):
    image = msp430_programs.image(tmp_path, "dint\n1: bit.b #0x20, &0x28\njne 1b")
    outcome = compare(alone(image, 1500 * MS))
    assert "polls the register at 0x28" in outcome.trace.warnings[0].text
    assert outcome.shares[SKIPPED] > 0.8


ENDINGS = {
    "overflowed its stack": "1: push r7\njmp 1b",
    "is in a reset loop (it jumped": "1: inc r7\nbit #0x3FF, r7\njne 1b\npush #start\nret",
    "is in a reset loop (the watchdog": "mov #0x5A08, &0x120\n1: jmp 1b",
    "jumped to 0x": "mov #100, r7\n1: mov #2f, r5\ndec r7\njne 3f\nmov #0x0A00, r5\n3: br r5\n2: jmp 1b",
}


@pytest.mark.parametrize("fault", ENDINGS)
def test_a_fault_in_hot_code_comes_at_the_same_cycle(compare, tmp_path, fault):
    outcome = compare(alone(msp430_programs.image(tmp_path, ENDINGS[fault]), 300 * MS, stacks="any"))
    assert outcome.trace.fault.text.startswith(fault)


def test_more_crossings_than_the_profile_remembers(compare, tmp_path):
    """Each call is made with another stack pointer."""
    calls = "call #copy_ticks\ncall #spoil_stack\ncall #now\n" * 4
    body = f"mov #3000, r6\n1: decd r1\n{calls}dec r6\njne 1b\nadd #6000, r1\nret"
    assert len(compare(alone(msp430_programs.image(tmp_path, body), 700 * MS)).lines) >= 2


@functools.cache
def stack_image(is_root):
    return build(load_board("z1"), [Unit(ROOT / "benchmarks" / "stack.c", (f"-DROOT={is_root:d}",))]).image


@pytest.mark.parametrize("timing", ["mspsim", "cpux"])
def test_a_stack_that_ticks_and_polls(compare, timing):
    restart = (PowerInput(2500 * MS, False), PowerInput(2600 * MS, True))
    nodes = tuple(
        NodeSetup(n, stack_image(n == 1), drift_ppm=7.0 * n, profile=True, inputs=restart * (n == 2))
        for n in (1, 2, 3)
    )
    links = tuple(Link(*ends) for pair in pairwise((1, 2, 3)) for ends in (pair, pair[::-1]))
    outcome = compare(Job("z1", nodes, 6000 * MS, measure_from_ns=50 * MS, links=links, timing=timing))
    assert "beacon 2 at depth 2" in outcome.lines
    assert outcome.shares[COMPILED] + outcome.shares[SKIPPED] > 0.8
