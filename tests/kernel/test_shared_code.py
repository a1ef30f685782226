"""Nodes share the code that they decode and compile. A write to one node's flash changes that node alone."""

import pytest

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, NodeSetup

MS = 10**6
PROGRAM = r"""
#include "hal/hal.h"
#include "lib/print.h"
__attribute__((naked, noinline, aligned(16))) int answer(int asked)
{
    __asm__("cbz r0, 1f; movs r0, #11; 1: bx lr");
}
int main(void)
{
    hal_init();
    for (int i = 0; i < CALLS; i++) answer(CALLS > 1);
    hal_sleep_until(HAL_TICK_HZ / 5);
    print_number(answer(1)), print("\n");
    for (;;) hal_sleep_until(hal_now() + 10000);
}
"""


def printed(trace):
    return [line.text for node in trace.nodes for line in node.serial]


@pytest.mark.parametrize("calls", [1, 100_000], ids=["not yet run", "compiled"])
@pytest.mark.parametrize("write", ["WriteByte {at} 99", "WriteWord {at} 0x2063", "LoadBinary @{file} {at}"])
def test_the_monitor_patches_one_node(renode, simulate, tmp_path, calls, write):
    (tmp_path / "main.c").write_text(PROGRAM)
    (tmp_path / "patch").write_bytes(bytes([99]))
    image = build(load_board("cc2538"), [Unit(tmp_path / "main.c", (f"-DCALLS={calls}",))]).image
    job = Job("cc2538", tuple(NodeSetup(n, image) for n in (1, 2)), 300 * MS, measure_from_ns=0)
    run = renode.start(job)
    run.run_until(150 * MS)
    patch = write.format(at=(image.symbols["answer"].address & ~1) + 2, file=tmp_path / "patch")
    renode.monitor.run('mach set "node2"', f"sysbus {patch}")
    run.run_until(job.limit_ns)
    assert printed(run.finish()) == ["11", "99"]
    assert printed(simulate(job)) == ["11", "11"]


# By board: a function that returns 11, and where in it that number's byte lies.
ELEVEN = {
    "z1": ("mov #11, r12\\nret", 2),
    "sky": ("mov #11, r12\\nret", 2),
    "micaz": ("ldi r24, 11\\nclr r25\\nret", 0),
}


@pytest.mark.parametrize("calls", [0, 3000], ids=["not yet run", "run often"])
@pytest.mark.parametrize("patched", [1, 2])
@pytest.mark.parametrize("board", ELEVEN)
def test_so_it_does_on_the_other_cores(renode, simulate, tmp_path, board, patched, calls):
    code, offset = ELEVEN[board]
    (tmp_path / "main.c").write_text(PROGRAM.replace("cbz r0, 1f; movs r0, #11; 1: bx lr", code))
    image = build(load_board(board), [Unit(tmp_path / "main.c", (f"-DCALLS={calls}",))]).image
    job = Job(board, tuple(NodeSetup(n, image) for n in (1, 2)), 400 * MS, measure_from_ns=0)
    run = renode.start(job)
    run.run_until(150 * MS)
    at = image.symbols["answer"].address + offset
    (byte,) = renode.monitor.run(f'mach set "node{patched}"', f"sysbus ReadByte {at}")
    renode.monitor.run(f"sysbus WriteByte {at} {int(byte, 0) + 1}")
    run.run_until(job.limit_ns)
    assert printed(run.finish()) == ["12" if n == patched else "11" for n in (1, 2)]
    assert printed(simulate(job)) == ["11", "11"]
