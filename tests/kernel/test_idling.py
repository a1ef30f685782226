"""A node that only polls lets the others run ahead of it. That changes no result."""

import functools
import random
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest
from fast_and_plain import both_ways

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import board_names, load_board
from motewatt.values.job import Job, Link, NodeSetup, PowerInput

MS, TURNAROUND_NS = 10**6, 192_000
RADIO_BOARDS = [name for name in board_names() if load_board(name).radio]
CORTEX_BOARDS = ["cc2538", "cc2650"]


@functools.cache
def image(board):
    return build(load_board(board), [Unit(Path(__file__).with_name("listener.c"))]).image


def listeners(board, seed):
    nodes = tuple(
        NodeSetup(n, image(board), (("seed", bytes([10 * seed + n])),), drift_ppm=9.0 * n, profile=True)
        for n in (1, 2, 3, 4)
    )
    links = tuple(Link(*pair, loss=0.1) for pair in permutations((1, 2, 3, 4), 2))
    return Job(board, nodes, 700 * MS, measure_from_ns=0, links=links)


def counter(renode, node, command):
    (answer,) = renode.monitor.run(f'mach set "node{node}"', command)
    return int(answer, 0)


@pytest.mark.parametrize("board", RADIO_BOARDS)
@pytest.mark.parametrize("seed", range(2))
def test_nodes_that_poll_together(renode, simulate, board, seed):
    outcome = both_ways(renode, simulate, listeners(board, seed), ["SkippedCycles"])
    assert outcome.trace.fault is None
    assert outcome.lines
    assert sum(bool(packet.heard_by) for packet in outcome.trace.packets) > 1
    assert counter(renode, 4, "mote IdleTurns") > 10 or board not in CORTEX_BOARDS


ECHO = r"""
#include "hal/radio.h"
#include "lib/print.h"
#include "lib/storage.h"
LOADED uint8_t role;
static uint8_t frame[100];
int main(void)
{
    hal_init();
    radio_init(&(struct radio_config){.raw = true});
    radio_wake();
    radio_listen();
    radio_load(frame, role == 1 ? 100 : 5);
    for (ticks_t start = hal_now() + HAL_TICK_HZ / 10; role == 1 && !hal_reached(hal_now(), start);) {}
    uint32_t passes = 0;
    while (role == 2 && radio_clear()) {}
    while (role == 2 && AWAITS_END && !radio_clear()) {}
    while (role == 3 && radio_clear()) passes++;
    if (role != 3) radio_send(false);
    print_number(passes), print("\n");
    for (;;) hal_sleep_until(hal_now() + 1000);
}
"""


@pytest.mark.parametrize("change", ["start", "cut"])
def test_an_idle_node_answers_a_change_on_the_air_in_time(renode, simulate, tmp_path, change):
    """Node 2 senses node 1's frame, and sends as soon as that starts or is cut off. Node 3 counts until then."""
    (tmp_path / "main.c").write_text(ECHO)
    unit = Unit(tmp_path / "main.c", (f"-DAWAITS_END={change == 'cut':d}",))
    firmware = build(load_board("cc2538"), [unit]).image
    nodes = [NodeSetup(n, firmware, (("role", bytes([n])),)) for n in (1, 2, 3)]
    job = Job("cc2538", tuple(nodes), 120 * MS, measure_from_ns=0, links=(Link(1, 2, loss=1.0), Link(2, 3)))
    change_ns = simulate(job).packets[0].start_ns
    if change == "cut":
        nodes[0] = replace(nodes[0], inputs=(PowerInput(change_ns + MS, False),))
        change_ns += MS + TURNAROUND_NS
    outcome = both_ways(renode, simulate, replace(job, nodes=tuple(nodes)), ["SkippedCycles"])
    assert outcome.trace.packets[1].start_ns == pytest.approx(change_ns + TURNAROUND_NS, abs=20_000)
    assert int(outcome.lines[0]) > 1000
    assert counter(renode, 2, "mote IdleTurns") > 0


def cycles_at_pauses(renode, job, *commands):
    run, rng = renode.start(job), random.Random(4)
    for node in job.nodes:
        renode.monitor.run(f'mach set "node{node.id}"', *commands)
    for time_ns in sorted(rng.randrange(job.limit_ns) for _ in range(40)):
        pause = run.run_until(time_ns, *rng.choice([[], ["frame"], ["line"]]))
        yield pause.time_ns, [counter(renode, node.id, "cpu Cycles") for node in job.nodes]
    run.run_until(job.limit_ns)
    yield run.finish()


@pytest.mark.parametrize("board", [*CORTEX_BOARDS, "z1"])
def test_a_pause_finds_every_node_at_its_time(renode, simulate, board):
    job = listeners(board, 4)
    plain = list(cycles_at_pauses(renode, job, "mote FastPaths false"))
    assert list(cycles_at_pauses(renode, job)) == plain
    assert plain[-1] == simulate(job)


@pytest.mark.parametrize("board", [*CORTEX_BOARDS, "z1"])
@pytest.mark.parametrize("counts", [(60000, 0, 0), (60001, 60000, 0), (60000, 60001, 0), (0, 60000, 60000)])
def test_a_fault_finds_the_others_at_its_time(renode, simulate, tmp_path, board, counts):
    """A node faults once it has counted that far. With 0 it polls, and no alarm would bring it back."""
    (tmp_path / "main.c").write_text(
        """#include "hal/hal.h"
        #include "lib/storage.h"
        LOADED uint16_t count;
        volatile uint8_t never;
        int main(void)
        {
            hal_init();
            for (volatile uint16_t i = 0; i < count; i++) {}
            while (!count && !never) {}
            ((void (*)(void))0x10)();
        }"""
    )
    firmware = build(load_board(board), [Unit(tmp_path / "main.c")]).image
    nodes = tuple(
        NodeSetup(n, firmware, (("count", count.to_bytes(2, "little")),), profile=True)
        for n, count in enumerate(counts, 1)
    )
    trace = both_ways(renode, simulate, Job(board, nodes, 200 * MS, measure_from_ns=0), []).trace
    failed, waiting = counts.index(60000), counts.index(0)
    assert trace.fault.node == failed + 1
    assert counter(renode, waiting + 1, "mote IdleTurns") > 0 or board not in CORTEX_BOARDS
    assert trace.nodes[waiting].run.cycles == pytest.approx(trace.nodes[failed].run.cycles, abs=48e6 * 200e-6)
