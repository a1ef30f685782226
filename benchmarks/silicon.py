"""Cycle counts of the cc2650 board against those that CMEmu's authors measured on the chip.

It runs every archive under FOLDER, with the cache, the line buffer and the write buffer on.
docs/accuracy.md says where the archives come from.
"""

from pathlib import Path

import cmemu

from motewatt.errors import PointFailed
from motewatt.producing.engines import EngineOptions
from motewatt.producing.engines.renode.engine import RenodeEngine
from motewatt.producing.engines.renode.script import Command, script
from motewatt.values.job import Job, NodeSetup

_LIMIT_NS = 120 * 10**9
_TIME_LIMIT_S = 3600


class Simulator:
    def __init__(self) -> None:
        self._engine = RenodeEngine(EngineOptions(_TIME_LIMIT_S), [Path(__file__).with_suffix(".cs")])
        self.close = self._engine.close

    def cycles(self, case: cmemu.Case) -> int:
        report = Command("cpu", "ReportAt", (case.exit_address, case.result_address))
        commands = [Command("vims", "PrefetchFromReset"), report]
        job = Job("cc2650", (NodeSetup(1, case.image),), _LIMIT_NS)
        (trace,) = self._engine.run([job], [self._engine.scripts(job) | {"run.resc": script(job, commands)}])
        if isinstance(trace, PointFailed):
            raise trace
        if trace.fault:
            raise PointFailed(job.describe(trace.fault))
        return int(trace.nodes[0].serial[-2].text)


if __name__ == "__main__":
    print(cmemu.summary(cmemu.compare(Simulator, __doc__)))
