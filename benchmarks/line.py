"""An 11-node relay line at a packet a second, with cycle timing, against Renode's own serial loop.

Renode's loop steps 11 machines at a 192 us quantum, which is a radio's turnaround. Its cores only sleep and it has
no radios, so no firmware could make it faster. The target is 100 times its speed, in under 1 GB.
"""

import resource
import sys
from contextlib import closing
from pathlib import Path

from stock import StockRenode

from motewatt.preparing.apps import app_for
from motewatt.preparing.build import Unit, build
from motewatt.producing.engines import EngineOptions
from motewatt.producing.engines.renode.engine import RenodeEngine
from motewatt.scenario.load import load_scenario, parse_settings
from motewatt.values.boards import load_board
from motewatt.workflows.run import check_scenario

_LINE = ("app=relay", "board=cc2538,cc2650", "hops=10", "packets=300", "interval=1 s")
_MACHINES, _QUANTUM_S, _STOCK_RUN_S = 11, 192e-6, 0.5
_MIN_RATIO, _MAX_MB = 100, 1000
# The first run also pays for .NET's compiler.
_RUNS = 3


def our_speeds() -> dict[str, float]:
    """Simulated seconds per CPU second, by board. Booting and printing count for CPU time only."""
    speeds = {}
    with closing(RenodeEngine(EngineOptions())) as engine:
        for task in check_scenario(load_scenario(None, parse_settings(_LINE))):
            experiment = app_for(task.point).prepare(task.point, lambda job: next(engine.run([job])))
            runs = [(next(engine.run([experiment.job])), engine.stepping_cpu_s) for _ in range(_RUNS)]
            trace, cpu_s = min(runs, key=lambda run: run[1])
            nodes = experiment.observe(trace).nodes
            assert (len(nodes), nodes[-1].delivered) == (_MACHINES, task.point.packets)
            speeds[task.point.board] = trace.nodes[0].run.duration_ns / 1e9 / cpu_s
    return speeds


def stock_speed() -> float:
    image = build(load_board("cc2650"), [Unit(Path(__file__).with_suffix(".c"))]).image
    with closing(StockRenode()) as renode:
        renode.load(image, vector_table=0, machines=_MACHINES, quantum_s=_QUANTUM_S)
        return _STOCK_RUN_S / min(renode.run_for(_STOCK_RUN_S) for _ in range(_RUNS))


def main() -> int:
    ours = our_speeds()
    peak_mb = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e3
    )
    stock = stock_speed()
    print(f"Renode's own loop: {stock:.2f} simulated seconds per CPU second")
    for board, speed in ours.items():
        print(f"motewatt, {board}: {speed:.0f}, which is {speed / stock:.0f} times as fast")
    print(f"motewatt's simulator took at most {peak_mb:.0f} MB")
    return 0 if min(ours.values()) >= _MIN_RATIO * stock and peak_mb < _MAX_MB else 1


if __name__ == "__main__":
    sys.exit(main())
