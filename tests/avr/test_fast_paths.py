"""Skipped loops and the profile's short cuts change nothing on the AVR."""

import avr_programs
import pytest
from avr_programs import WAITS
from command import ROOT
from fast_and_plain import both_ways

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import FunctionPhase, Job, Link, NodeSetup, PinInput

MS = 10**6
SKIPPED = "SkippedCycles"


@pytest.fixture
def compare(renode, simulate):
    return lambda job: both_ways(renode, simulate, job, [SKIPPED])


def alone(image, limit_ns, **setup):
    return Job("uno", (NodeSetup(1, image, **{"profile": True} | setup),), limit_ns, measure_from_ns=MS + 7)


@pytest.mark.parametrize("seed", range(8))
def test_random_programs(compare, tmp_path, seed):
    image = avr_programs.random_image(tmp_path, seed)
    button = tuple(PinInput(n * 17 * MS + seed, 3, 2, n % 2 == 1) for n in range(1, 9))
    phases = tuple(FunctionPhase(name, image.symbols[name].address) for name in ("f13", "now")[: seed % 3])
    outcome = compare(
        alone(image, 200 * MS, inputs=button, phases=phases, profile=seed % 4 != 3, stacks="any")
    )
    assert outcome.trace.fault is None
    assert len(set(outcome.lines)) > 5
    assert outcome.shares[SKIPPED] > 0.05


@pytest.mark.parametrize("wait", WAITS)
def test_a_loop_is_skipped_only_if_it_changes_nothing_or_counts_down(compare, tmp_path, wait):
    outcome = compare(alone(avr_programs.image(tmp_path, WAITS[wait] + "\nret"), 100 * MS))
    assert len(outcome.lines) > 100
    if wait.startswith("while"):
        assert outcome.shares[SKIPPED] < 0.1
    elif wait != "asleep":
        assert outcome.shares[SKIPPED] > 0.6


def test_a_count_that_is_all_of_a_function_is_charged_to_it(compare, tmp_path):
    body = "ldi r24, lo8(50000)\nldi r25, hi8(50000)\ncall delay\nret\nfunction delay\nsbiw r24, 1\nbrne delay\nret"
    image = avr_programs.image(tmp_path, body)
    outcome = compare(alone(image, 500 * MS))
    assert outcome.shares[SKIPPED] > 0.8
    paths = outcome.trace.nodes[0].probes.profile.paths
    (delay,) = (path for path in paths if path.address == image.symbols["delay"].address)
    # Four cycles a pass. The first call began before the measured run, and the last has not ended.
    assert delay.cycles / (4 * 50000) == pytest.approx(delay.calls + 0.5, abs=1)


def test_the_looks_cover_a_loop_that_never_reaches_a_peripheral(compare, tmp_path):
    """Nothing but the sampler then stops the core. Its last look stands for up to 4% of the run."""
    image = avr_programs.image(tmp_path, "cli\n1: call answer\nrjmp 1b\nfunction answer\nldi r24, 11\nret")
    (node,) = compare(alone(image, 200 * MS)).trace.nodes
    assert sum(look.cycles for look in node.looks) == pytest.approx(node.run.cycles, rel=0.04)


def test_a_wait_for_a_pin_gets_the_same_warning(compare, tmp_path):
    outcome = compare(alone(avr_programs.image(tmp_path, "cli\n1: sbis 0x09, 2\nrjmp 1b"), 600 * MS))
    assert "polls the I/O register at 0x29" in outcome.trace.warnings[0].text
    assert outcome.shares[SKIPPED] > 0.8


def test_a_stack_that_ticks_and_polls(compare):
    source = ROOT / "benchmarks" / "stack.c"
    nodes = tuple(
        NodeSetup(n, build(load_board("mica2"), [Unit(source, (f"-DROOT={n == 1:d}",))]).image, profile=True)
        for n in (1, 2)
    )
    outcome = compare(Job("mica2", nodes, 4000 * MS, measure_from_ns=50 * MS, links=(Link(1, 2), Link(2, 1))))
    assert outcome.trace.fault is None
    assert len(outcome.trace.packets) > 0


def test_code_with_no_symbol_keeps_its_callers(compare, tmp_path):
    """A compiler's helpers often have none. Over many ticks, one comes just as the helper has been called."""
    body = (
        "call outer\nret\nfunction outer\nldi r22, 99\n1: call inner\ndec r22\nbrne 1b\nret\n"
        "function inner\ncall helper\nret\n.size inner, . - inner\nhelper: nop\nret"
    )
    image = avr_programs.image(tmp_path, body, period=4)
    paths = compare(alone(image, 50 * MS)).trace.nodes[0].probes.profile.paths
    names = ["", "(interrupts)"]
    for path in paths[len(names) :]:
        names.append(f"{names[path.parent]};{image.function_at(path.address) or '?'}")
    assert {name.partition(";start")[2] for name in names[2:] if "(interrupts)" not in name} == {
        "",
        ";round",
        ";round;outer",
        ";round;outer;inner",
        ";round;outer;inner;?",
        ";report",
        ";report;put",
    }
