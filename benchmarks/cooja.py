"""Renode with the plug-in against Cooja, on the same Z1 ELF files. It needs a Cooja: see docs/cooja.md.

Speed is simulated seconds per CPU second of the simulator's whole process, while it steps. Each workload runs
twice in one process: first as it starts, with its just-in-time compiler still at work, and then warm.
For those figures Cooja runs without the listeners that record power states and frames, so that they cost it
nothing. The wall time is that of the whole `motewatt run`, with the firmware already built.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from motewatt.errors import MotewattError, PointFailed
from motewatt.preparing.apps import app_for
from motewatt.producing.engines import EngineOptions
from motewatt.producing.engines.cooja.engine import CoojaEngine
from motewatt.producing.engines.renode.engine import RenodeEngine
from motewatt.running.lab import Lab
from motewatt.scenario.load import load_scenario, parse_settings
from motewatt.values.job import Job
from motewatt.workflows.run import check_scenario

LINE = ["app=relay", "hops=10", "interval=1 s"]
WORKLOADS = {
    "one busy mote": [
        "app=bench",
        f"source={Path(__file__).with_name('busy_mote.c')}",
        "function=encrypt_often",
    ],
    "11 motes, a packet a second": [*LINE, "mac=tdma", "packets=1000"],
    "11 motes, 8 wake-ups a second": [*LINE, "mac=lpl", "check_rate=8", "packets=200"],
}


class BareCooja(CoojaEngine):
    def scripts(self, job: Job) -> dict[str, str]:
        listeners = r"watch(Power|Health)\(node\);|watchAir\(\);"
        return {name: re.sub(listeners, "", text) for name, text in super().scripts(job).items()}


def job_of(settings: list[str]) -> Job:
    (task,) = check_scenario(load_scenario(None, parse_settings(settings)))
    with Lab() as lab:
        return app_for(task.point).prepare(task.point, lab.simulate).job


def speeds(engine: RenodeEngine | CoojaEngine, job: Job) -> list[float]:
    found = []
    try:
        for trace in engine.run([job, job]):
            if isinstance(trace, PointFailed) or trace.fault:
                sys.exit(str(trace) if isinstance(trace, PointFailed) else job.describe(trace.fault))
            simulated_s = max(node.serial[-1].time_ns for node in trace.nodes) / 1e9
            found.append(simulated_s / engine.stepping_cpu_s)
    finally:
        engine.close()
    return found


def wall_s(settings: list[str], options: list[str]) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "motewatt", "run", "--no-cache", "--out", f"{scratch}/out", *options]
        start = time.monotonic()
        subprocess.run([*command, *(f"--set={each}" for each in settings)], check=True, capture_output=True)
        return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cooja", type=Path)
    parser.add_argument("--java", type=Path)
    given = parser.parse_args()
    options = EngineOptions(cooja=given.cooja, java=given.java)
    passed_on = [f"--{name}={value}" for name, value in vars(given).items() if value]
    cooja = BareCooja(options)
    print(f"{'':32}{'':24}{'Renode':>10}{'Cooja':>10}{'ratio':>8}")
    for name, keys in WORKLOADS.items():
        settings = ["board=z1", *keys]
        job = job_of(settings)
        first, warm = zip(speeds(RenodeEngine(options), job), speeds(cooja, job), strict=True)
        walls = [wall_s([*settings, f"engine={engine}"], passed_on) for engine in ("renode", "cooja")]
        for title, measure, (ours, theirs), ratio in (
            (name, "speed, first run", first, first[0] / first[1]),
            ("", "speed, warm", warm, warm[0] / warm[1]),
            ("", "whole command, seconds", walls, walls[1] / walls[0]),
        ):
            print(f"{title:32}{measure:24}{ours:10.1f}{theirs:10.1f}{ratio:8.1f}", flush=True)


if __name__ == "__main__":
    try:
        main()
    except MotewattError as error:
        sys.exit(str(error))
