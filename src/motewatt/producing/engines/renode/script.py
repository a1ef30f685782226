"""A job as a Renode script."""

import struct
from collections import defaultdict
from collections.abc import Iterator

from motewatt.values.job import FunctionPhase, Job, NodeSetup, SerialInput, Setting

TRACE_FILE = "replay.json"


def script(job: Job) -> str:
    """It runs from the job's own folder, and holds no text of the user's other than as hex."""
    reaches = defaultdict(list)
    for link in job.links:
        reaches[link.sender].append(Setting("mote", "Reaches", (link.receiver, float(link.loss))))
    lines = ["# Replay with `motewatt renode run.resc`. It writes the trace to replay.json.", "logLevel 2"]
    for node in job.nodes:
        lines += [
            "",
            f'mach create "node{node.id}"',
            f"machine LoadPlatformDescription @{job.board}.repl",
            f"sysbus LoadELF @../../firmware/{node.image.file_name}",
            *(_command(setting) for setting in (*_settings(node), *reaches[node.id])),
        ]
    if job.measure_from_ns is None:
        run = f"RunMotes {job.seed} {job.limit_ns}"
    else:
        run = f"RunMotesBetween {job.seed} {job.measure_from_ns} {job.limit_ns}"
    return "\n".join([*lines, "", f'emulation {run} "{TRACE_FILE}"', ""])


def _settings(node: NodeSetup) -> Iterator[Setting]:
    yield Setting("mote", "Id", (node.id,))
    if node.drift_ppm:
        yield Setting("mote", "DriftPpm", (float(node.drift_ppm),))
    if node.power_on_ns:
        yield Setting("mote", "PowerOnNs", (node.power_on_ns,))
    for symbol, data in node.memory:
        if data:
            yield Setting("mote", "Load", (node.image.symbols[symbol].address, data))
    for event in node.inputs:
        if isinstance(event, SerialInput):
            yield Setting("mote", "TypeAt", (event.time_ns, event.data))
        else:
            yield Setting("mote", "ApplyPinAt", (event.time_ns, event.port, event.pin, event.level))
    if node.profile or any(isinstance(phase, FunctionPhase) for phase in node.phases):
        yield Setting("mote", "Profile", (_ranges(*(function.range for function in node.image.functions)),))
    for phase in node.phases:
        if isinstance(phase, FunctionPhase):
            yield Setting("mote", "WatchFunction", (phase.name.encode(), phase.address))
        else:
            yield Setting("mote", "WatchPin", (phase.name.encode(), phase.port, phase.pin))
    yield from _guards(node)
    yield from node.settings


def _guards(node: NodeSetup) -> Iterator[Setting]:
    symbols = node.image.symbols
    if node.stacks == "one":
        yield Setting("mote", "GuardStack", (_ranges(range(1, symbols["hal_stack_bottom"].address)), True))
    elif node.stacks and node.image.data_ranges:
        yield Setting("mote", "GuardStack", (_ranges(*node.image.data_ranges), False))
    if limits := node.confinement:
        lists = ((symbols["main"].range,), limits.code, (limits.data,), limits.owned)
        yield Setting("mote", "ConfineBench", (*(_ranges(*each) for each in lists), limits.shares_frame))
    elif node.is_bench:
        yield Setting("mote", "WatchBench", (_ranges(symbols["main"].range),))


def _ranges(*ranges: range) -> bytes:
    """For AddressRange.Parse."""
    return b"".join(struct.pack("<II", each.start, len(each)) for each in ranges)


def _command(setting: Setting) -> str:
    return " ".join([setting.target, setting.member, *map(_argument, setting.arguments)])


def _argument(value: int | float | bool | str | bytes) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.9f}"
    if isinstance(value, int):
        return str(value)
    return f'"{value.hex() if isinstance(value, bytes) else value}"'
