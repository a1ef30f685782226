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
