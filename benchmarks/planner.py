"""Plans a 100-node tree in which every node has traffic, beside one plain run of the same tree."""

import random
import tempfile
import time
from pathlib import Path

from motewatt.analysing.planner.outcome import Outcome
from motewatt.running.lab import Lab, RunOptions
from motewatt.scenario.document import from_python
from motewatt.scenario.load import Scenario, load_scenario
from motewatt.workflows.plan import plan_scenario
from motewatt.workflows.run import run_scenario

NODES = 100


def tree(seed: int) -> Scenario:
    dice = random.Random(1)
    keys = {
        "app": "relay",
        "board": "z1",
        "cipher": "xtea",
        "mode": "cbc",
        "payload": 64,
        "packets": 3,
        "seed": seed,
        "scheme": "distributed",
        "traffic": "all",
        "parents": {node: dice.randint(node + 1, min(node + 25, NODES)) for node in range(1, NODES)},
        "charge": {node: f"{dice.randint(20, 100)}%" for node in range(1, NODES)},
        "battery": {"default": "2xaa", NODES: "mains"},
    }
    return load_scenario(None, {key: from_python(value, key) for key, value in keys.items()})


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Lab(RunOptions(jobs=1, cache=False)) as lab:
        run_scenario(tree(1), Path(scratch, "warm-up"), lab)
        seconds = {}
        for seed, (name, command) in enumerate({"run": run_scenario, "plan": plan_scenario}.items(), start=2):
            wall_s, cpu_s = time.perf_counter(), time.process_time()
            results = command(tree(seed), Path(scratch, name), lab)
            seconds[name] = time.perf_counter() - wall_s
            print(
                f"{name}: {seconds[name]:.1f} s, with {time.process_time() - cpu_s:.1f} CPU s outside Renode"
            )
        print(f"A plan takes {seconds['plan'] / seconds['run']:.1f} times as long as a run.")
        print(*Outcome.of(results).sentences(results), sep="\n")
        print(results.manifest.checks[0].message)


if __name__ == "__main__":
    main()
