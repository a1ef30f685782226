"""One operation on one node, between markers: a cipher's, or a function of the user's."""

import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import ClassVar

from motewatt.errors import BadKeyError, InputError, PointFailed, PointSkipped
from motewatt.preparing.apps.protocol import App, Experiment, NodeFacts, Observation, Simulate
from motewatt.preparing.build import Firmware, Unit, build
from motewatt.preparing.ciphers.own_code import library_notes, symbol_of, user_units, with_hint
from motewatt.preparing.ciphers.resolve import resolve_payload
from motewatt.preparing.ciphers.suite import SUITE_KEYS, Footprint, Suite, Witness, draw, footprint
from motewatt.scenario.keys.cipher import MAX_ASSOCIATED, MAX_PAYLOAD
from motewatt.scenario.kinds import Cell
from motewatt.scenario.views import SuiteKeys
from motewatt.values.boards import firmware_files, load_board
from motewatt.values.engines import engines_for
from motewatt.values.job import Confinement, Job, NodeSetup
from motewatt.values.paths import FIRMWARE
from motewatt.values.trace import NodeTrace, Trace

NODE = 1
LIMIT_CYCLES = 300_000_000
"""A bench that runs for longer has hung."""

_SPARE_BYTES = 16
# Two sizes, so that a sweep builds at most twice, and small inputs leave an AVR's RAM to the code.
_BUFFER_BYTES = (160, MAX_ASSOCIATED + MAX_PAYLOAD + _SPARE_BYTES)
# The firmware's own estimate of its stack, for a board with no simulator, looks at this many bytes.
_PAINT_BYTES = 2048
_FUNCTION_KEYS = {"source", "function", "cflags", "optimize", "payload", "plaintext"}
_AVR_TABLES = "There a `const` table takes RAM, unless it is `const ROM` from lib/storage.h."


@dataclass(frozen=True)
class _Input:
    data: bytes
    nonce: bytes = b""
    associated: bytes = b""


class Bench:
    keys = SUITE_KEYS | {"rounds", "function"}
    columns: ClassVar[Mapping[str, str]] = {
        "cycles_per_byte": "`cycles` for each byte of payload",
        "cipher_s_per_byte": "`cipher_s` for each byte of payload",
        "cipher_energy_per_byte_j": "`cipher_energy_j` for each byte of payload",
        "stack_bytes": "how far the stack pointer went down. `ram_bytes` includes this",
    }

    def check(self, point: SuiteKeys) -> SuiteKeys:
        if point.function is None:
            return Suite(point).point
        if not point.source:
            raise BadKeyError("function", f"needs `source`, the C files that hold {point.function}().")
        if point.given("cipher") and point.cipher:
            raise BadKeyError(
                "function", "cannot go with `cipher`. To compare them, give each one of `cases`."
            )
        user_units(point, ())
        return resolve_payload(point).but(**dict.fromkeys(self.keys - _FUNCTION_KEYS))

    def prepare(self, point: SuiteKeys, simulate: Simulate) -> Experiment[SuiteKeys]:
        return _function(point, simulate) if point.function else _cipher(point, simulate)


APP: App[SuiteKeys] = Bench()


def measure(point: SuiteKeys, simulate: Simulate) -> NodeFacts:
    """A verified bench of the point's cipher, for other apps to plan with."""
    experiment = APP.prepare(APP.check(point.but(app="bench")), simulate)
    return experiment.observe(simulate(experiment.job)).nodes[0]


def witness(simulate: Simulate) -> Witness:
    """Seals a message on the simulated board, for a cipher that has no host reference."""

    def seal(point: SuiteKeys) -> bytes:
        suite = Suite(point)
        job, _ = _cipher_job(suite, _Input(suite.plaintext(), suite.nonce(), suite.associated), opens=False)
        return bytes.fromhex(_printed(simulate(job).node(NODE), "OUTPUT"))

    return seal


def _function(point: SuiteKeys, simulate: Simulate) -> Experiment[SuiteKeys]:
    units = user_units(point, (f"-{point.optimize}",))
    data = draw(point.seed, "plaintext", point.payload) if point.plaintext is None else point.plaintext
    symbol = symbol_of(str(point.function))
    try:
        job, sizes = _job(point, units, (f'-DBENCH_FUNCTION="{symbol}"',), _Input(data))
    except InputError as error:
        if f"undefined symbol: {symbol}\n" not in str(error):
            raise
        raise BadKeyError(
            "function",
            f"`source` does not define {point.function}(), or it is static or inline. "
            f"It should be `void {point.function}(uint8_t *data, size_t size)`.",
        ) from None

    stack_of = _stack_reader(job, point, simulate)

    def observe(trace: Trace) -> Observation:
        return Observation((_facts(point, trace, sizes, stack_of(trace)),), library_notes(job.images[0]))

    return Experiment(point, job, observe)


def _cipher(point: SuiteKeys, simulate: Simulate) -> Experiment[SuiteKeys]:
    suite = Suite(point, witness(simulate))
    point, plaintext, nonce = suite.point, suite.plaintext(), suite.nonce()
    opens = point.operation == "decrypt"
    if opens and suite.inverts and point.rounds not in (None, suite.rounds):
        # What is left after some of the rounds has no padding to check or remove.
        data = Suite(point.but(rounds=None)).sealed(plaintext, nonce) if suite.verified else b""
        expected, shown = suite.part_opened(data, nonce), None
        runner = Suite(point.but(padding="zero"))
    elif opens:
        data, runner, shown = suite.sealed(plaintext, nonce), suite, point.payload
        expected = suite.opened(plaintext)
    else:
        data, runner, shown, expected = plaintext, suite, None, suite.sealed(plaintext, nonce)
    job, sizes = _cipher_job(runner, _Input(data, nonce, suite.associated), opens=opens)
    stack_of = _stack_reader(job, point, simulate)

    def observe(trace: Trace) -> Observation:
        facts = _facts(point, trace, sizes, stack_of(trace))
        if problem := _difference(bytes.fromhex(facts.output_hex or ""), expected):
            judge = "the host's reference" if suite.verified else "the plaintext that it encrypted"
            raise PointFailed(f"The output of {point.cipher} differs from {judge}: {problem}.")
        facts = replace(
            facts,
            rounds_run=point.rounds or suite.rounds if point.mode else None,
            air_bytes=suite.message_bytes,
            padding_bytes=suite.padding_bytes,
            output_hex=expected[:shown].hex(),
            verified=suite.verified,
        )
        return Observation((facts,), suite.notes)

    return Experiment(point, job, observe)


def _cipher_job(suite: Suite[SuiteKeys], given: _Input, *, opens: bool) -> tuple[Job, Footprint]:
    flags = (*suite.flags(opens=opens), f"-DBENCH_OPENS={int(opens)}")
    job, sizes = _job(suite.point, suite.units(opens=opens), flags, given)
    (node,) = job.nodes
    node = replace(node, memory=node.memory + suite.memory, coprocessor=suite.coprocessor)
    return replace(job, nodes=(node,)), sizes


def _job(point: SuiteKeys, units: list[Unit], flags: tuple[str, ...], given: _Input) -> tuple[Job, Footprint]:
    board = load_board(point.board)
    associated = given.associated + bytes(-len(given.associated) % 4)
    size = next(size for size in _BUFFER_BYTES if size >= len(associated) + point.payload + _SPARE_BYTES)
    app = Unit(FIRMWARE / "apps/bench.c", (*flags, f"-DBENCH_BUFFER_BYTES={size}"))
    try:
        firmware = build(board, [app, *units])
    except InputError as error:
        raise InputError(with_hint(str(error))) from None
    except PointSkipped as error:
        if point.source and board.elf_machine == "EM_AVR" and "more ram" in str(error):
            raise PointSkipped(f"{error} {_AVR_TABLES}") from None
        raise
    lengths = (len(given.data), len(given.associated), len(associated), _PAINT_BYTES)
    settings = struct.pack("<16s4H", given.nonce, *lengths)
    buffer = (associated + given.data).ljust(size, b"\0")
    start = firmware.image.symbols["bench_buffer"].address + len(associated)
    data = range(start, start + (len(given.data) if point.function else point.payload + _SPARE_BYTES))
    confinement = _confinement(firmware, units, data, point) if point.source else None
    memory = (("bench_settings", settings), ("bench_buffer", buffer))
    job = Job(
        board=board.name,
        nodes=(
            NodeSetup(NODE, firmware.image, memory, stacks="one", is_bench=True, confinement=confinement),
        ),
        limit_ns=10**9 + LIMIT_CYCLES * 10**9 // board.clock_hz,
        seed=point.seed,
        engine=point.engine,
    )
    return job, footprint(firmware, units)


def _confinement(firmware: Firmware, units: list[Unit], data: range, point: SuiteKeys) -> Confinement:
    """The user's code answers for what the C library writes on its behalf."""
    checked = [unit.path for unit in units if unit.users] + firmware_files("libc/*.c", "lib/string.c")
    code, owned = (
        tuple(place for path in paths for place in firmware.places.get(path, ()))
        for paths in (checked, [unit.path for unit in units])
    )
    return Confinement(code, data, owned, shares_frame=not point.function)


def _stack_reader(job: Job, point: SuiteKeys, simulate: Simulate) -> Callable[[Trace], int]:
    """If the point's engine follows neither the stack pointer nor the writes, one that does runs the job first."""
    able = engines_for(job.board, lambda engine: engine.follows_stack)
    watched = None if point.engine in able else simulate(replace(job, engine=able[0]))
    return lambda trace: (watched or trace).node(NODE).stack_bytes or 0


def _printed(node: NodeTrace, word: str) -> str:
    for line in reversed(node.serial):
        head, _, rest = line.text.partition(" ")
        if head == word:
            return rest
    raise PointFailed(f"The bench did not print its {word} line.")


def _facts(point: SuiteKeys, trace: Trace, sizes: Footprint, stack: int) -> NodeFacts:
    node = trace.node(NODE)
    run, setup = node.phases["cipher"], node.phases.get("setup")
    seconds = run.duration_ns / 1e9

    def per_byte(priced: Mapping[str, Cell]) -> dict[str, Cell]:
        energy_j = priced["cipher_energy_j"]
        return {
            "cipher_energy_per_byte_j": float(energy_j) / point.payload
            if energy_j and point.payload
            else None
        }

    return NodeFacts(
        NODE,
        "bench",
        cycles=run.cycles,
        setup_cycles=setup.cycles if setup else None,
        flash_bytes=sizes.flash_bytes,
        ram_bytes=sizes.ram_bytes + stack,
        output_hex=_printed(node, "OUTPUT"),
        cipher_calls=1,
        derive=per_byte,
        more={
            "cycles_per_byte": run.cycles / point.payload if point.payload else None,
            "cipher_s_per_byte": seconds / point.payload if point.payload else None,
            "stack_bytes": stack,
        },
    )


def _difference(output: bytes, expected: bytes) -> str | None:
    if len(output) != len(expected):
        return f"it has {len(output)} bytes, not {len(expected)}"
    for at, (got, wanted) in enumerate(zip(output, expected, strict=True)):
        if got != wanted:
            return f"from byte {at} it is {output[at : at + 16].hex()}, not {expected[at : at + 16].hex()}"
    return None
