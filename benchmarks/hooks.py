"""Why motewatt has its own Cortex-M3: its speed beside that of Renode's core with the hooks that its timing needs.

The cache needs the address of every access, and the pipeline the path through every block. The hooks here are empty,
so they bound the speed of any model on Renode's core, which would still not see the operands of a division.
"""

from contextlib import closing
from pathlib import Path

from stock import StockRenode

from motewatt.preparing.build import Unit, build
from motewatt.producing.engines import EngineOptions
from motewatt.producing.engines.renode.engine import RenodeEngine
from motewatt.values.boards import load_board
from motewatt.values.job import Job, NodeSetup

_RUN_S = 1.0
_RUNS = 4
_HOOKS = {
    "no hooks and no timing": ("cpu PC",),
    "an empty block hook": ("cpu AddEmptyHooks false",),
    "empty block and access hooks": ("cpu AddEmptyHooks true",),
}


def main() -> None:
    image = build(load_board("cc2650"), [Unit(Path(__file__).with_suffix(".c"))]).image
    job = Job("cc2650", (NodeSetup(1, image),), limit_ns=int(_RUN_S * 1e9), measure_from_ns=0)
    with closing(RenodeEngine(EngineOptions())) as engine, closing(StockRenode()) as renode:

        def ours() -> float:
            (trace,) = engine.run([job])
            (node,) = trace.nodes
            assert node.states[node.timeline.states[-1]].cpu != "active", "the work did not end"
            return engine.stepping_cpu_s

        def theirs(hooks: tuple[str, ...]) -> float:
            renode.load(image, vector_table=0)
            renode.monitor.run(*hooks)
            return renode.run_for(_RUN_S)

        # The first runs also pay for .NET's compiler.
        ours_s = min(ours() for _ in range(_RUNS))
        cpu_s = {"motewatt's core, with its whole timing model": ours_s}
        for name, hooks in _HOOKS.items():
            cpu_s[f"Renode's core, {name}"] = min(theirs(hooks) for _ in range(_RUNS))
        instructions = renode.number("cpu ExecutedInstructions")
    for name, seconds in cpu_s.items():
        print(f"{name:48}{instructions / seconds / 1e6:7.1f} MIPS {ours_s / seconds:7.2f} times our speed")


if __name__ == "__main__":
    main()
