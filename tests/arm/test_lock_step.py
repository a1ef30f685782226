"""Our Cortex-M3 beside Renode's: registers, flags and all of RAM must agree after every instruction."""

from pathlib import Path

import pytest
import thumb_streams

from motewatt.preparing.build import Unit, build
from motewatt.producing.engines import EngineOptions
from motewatt.producing.engines.renode.engine import RenodeEngine
from motewatt.producing.engines.renode.script import Command, script
from motewatt.values.boards import load_board
from motewatt.values.job import Job, NodeSetup

HERE = Path(__file__).parent


class EngineWithReference(RenodeEngine):
    def scripts(self, job):
        scripts = super().scripts(job)
        reference = (
            'mach create "reference"\nmachine LoadPlatformDescription @reference.repl\n'
            f"sysbus LoadELF @../../firmware/{job.images[0].file_name}\n"
        )
        scripts["run.resc"] = reference + script(job, [Command("mote", "LockStep")])
        return {**scripts, "reference.repl": (HERE / "reference.repl").read_text()}


@pytest.fixture(scope="module")
def lock_step():
    engine = EngineWithReference(EngineOptions(), [HERE / "LockStep.cs"])

    def lock_step(unit):
        node = NodeSetup(1, build(load_board("cc2538"), [unit]).image)
        (trace,) = engine.run([Job("cc2538", (node,), limit_ns=10**9)])
        if isinstance(trace, Exception):
            raise trace
        assert trace.fault.text == "hit a breakpoint instruction"
        return trace.nodes[0].probes.lock_step

    yield lock_step
    engine.close()


@pytest.mark.parametrize("seed", range(2))
def test_random_instructions(lock_step, tmp_path, seed):
    source = tmp_path / "stream.S"
    source.write_text(thumb_streams.program(seed, 6000))
    seen = lock_step(Unit(source))
    assert seen["steps"] > 15_000
    # test_exceptions.py covers those that wait or raise.
    assert set(seen["unseen"]) == {"Undecoded", "Undefined", "Native", "Wfi", "Wfe", "Sev", "Svc"}


@pytest.mark.parametrize("optimize", ["-O0", "-Oz", "-O3"])
def test_compiled_c(lock_step, optimize):
    assert lock_step(Unit(HERE / "workload.c", (optimize,)))["steps"] > 10_000
