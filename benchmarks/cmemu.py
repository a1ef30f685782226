"""Runs a simulator on CMEmu's archives, which hold a CC2650's flash images and the cycles that it took."""

import argparse
import ast
import csv
import os
import queue
import statistics
import struct
import sys
import tarfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import msgpack
import zstandard

from motewatt.errors import InputError, MotewattError, PointFailed
from motewatt.values.image import Image

_ALL_ON = ("cache_enabled", "lbEn", "wbEn")
# In a shorter case, a few cycles of the harness outweigh the benchmark.
_MIN_CYCLES = 1000


@dataclass(frozen=True)
class Case:
    name: str
    """The archive's path in the folder, without its suffix. Two of CMEmu's are both called rsa."""
    number: int
    image: Image
    """Its reset vector skips TI's start-up code, which needs the chip's ROM."""
    exit_address: int
    result_address: int
    """Where the firmware leaves the difference of its two readings of the cycle counter."""
    measured: int


class Simulator(Protocol):
    def cycles(self, case: Case) -> int: ...

    def close(self) -> None: ...


def compare(open_simulator: Callable[[], Simulator], description: str) -> list[tuple[Case, int]]:
    """Does what the command line asks. Returns the cases long enough to judge by, with their simulated cycles."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="holds CMEmu's .tzst archives")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.csv")
    parser.add_argument("--jobs", type=int, default=min(os.cpu_count() or 1, 8), help="simulators at once")
    options = parser.parse_args()
    try:
        cases = read_folder(options.folder)
        options.out.parent.mkdir(parents=True, exist_ok=True)
        with options.out.open("w", newline="", encoding="utf-8") as file:
            rows = list(zip(cases, _simulate(open_simulator, cases, max(options.jobs, 1)), strict=True))
            table = [(case.name, case.number, case.measured, cycles) for case, cycles in rows]
            csv.writer(file, lineterminator="\n").writerows(
                [("name", "case", "measured", "simulated"), *table]
            )
    except (MotewattError, OSError) as error:
        parser.exit(getattr(error, "exit_status", InputError.exit_status), f"{error}\n")
    return [(case, cycles) for case, cycles in rows if cycles is not None and case.measured > _MIN_CYCLES]


def errors(rows: list[tuple[Case, float]]) -> list[float]:
    return [abs(cycles / case.measured - 1) for case, cycles in rows]


def summary(rows: list[tuple[Case, float]]) -> str:
    if not rows:
        return f"No case above {_MIN_CYCLES} cycles ran."
    shares = errors(rows)
    close = sum(share <= 0.01 for share in shares)
    worst = rows[shares.index(max(shares))][0]
    return (
        f"{len(rows)} cases above {_MIN_CYCLES} cycles: median error {statistics.median(shares):.3%}, "
        f"worst {max(shares):.3%} ({worst.name}, case {worst.number}), {close} within 1%."
    )


def _simulate(open_simulator: Callable[[], Simulator], cases: list[Case], jobs: int) -> list[int | None]:
    """None for a case that does not run to its end, such as one that needs TI's ROM."""
    simulators = [open_simulator() for _ in range(jobs)]
    idle: queue.SimpleQueue[Simulator] = queue.SimpleQueue()
    for simulator in simulators:
        idle.put(simulator)

    def run(case: Case) -> int | None:
        simulator = idle.get()
        try:
            cycles = simulator.cycles(case)
            print(f"{case.name} {case.number}: measured {case.measured}, simulated {cycles}", file=sys.stderr)
            return cycles
        except PointFailed as error:
            print(f"{case.name} {case.number}: no result. {error}", file=sys.stderr)
            return None
        finally:
            idle.put(simulator)

    pool = ThreadPoolExecutor(jobs)
    try:
        return list(pool.map(run, cases))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for simulator in simulators:
            simulator.close()


def read_folder(folder: Path) -> list[Case]:
    """The cases with the cache, the line buffer and the write buffer on, in every archive under `folder`."""
    archives = sorted(folder.rglob("*.tzst"))
    if not archives:
        raise InputError(f"{folder} holds no .tzst archive. docs/accuracy.md says where CMEmu keeps them.")
    names = (path.relative_to(folder).with_suffix("").as_posix() for path in archives)
    return [case for path, name in zip(archives, names, strict=True) for case in _read_archive(path, name)]


def _read_archive(path: Path, name: str) -> list[Case]:
    try:
        with zstandard.open(path) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            files = {
                Path(member.name).name: tar.extractfile(member).read() for member in tar if member.isfile()
            }
        numbers = sorted(int(Path(file).stem) for file in files if file.endswith(".dump"))
        dumps = {number: msgpack.unpackb(files[f"{number}.dump"]) for number in numbers}
        return [
            _case(name, number, files[f"{number}.flash"], dump)
            for number, dump in dumps.items()
            if all(map(ast.literal_eval(dump["configuration_name"]).__getitem__, _ALL_ON))
        ]
    except (OSError, zstandard.ZstdError, tarfile.TarError, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path} is not one of CMEmu's CC2650 benchmark archives: {error!r}") from None


def _case(name: str, number: int, flash: bytes, dump: dict) -> Case:
    result = {entry["symbol_name"]: entry for entry in dump["mem_dump"]}["cyccnt"]
    entry = dump["emulator_main_addr"] | 1
    image = _elf(flash[:4] + struct.pack("<I", entry) + flash[8:], entry)
    measured = int.from_bytes(bytes(result["content"]), "little")
    return Case(name, number, image, dump["emulator_exit_addr"], result["addr"], measured)


def _elf(flash: bytes, entry: int) -> Image:
    """An Arm executable with one segment, at address 0."""
    header = struct.pack(
        "<16sHHIIIIIHHHHHH", b"\x7fELF\1\1\1", 2, 40, 1, entry, 52, 0, 0, 52, 32, 1, 40, 0, 0
    )
    return Image(header + struct.pack("<8I", 1, 84, 0, 0, len(flash), len(flash), 5, 4) + flash)
