"""Runs one bench over many keys and plaintexts, and compares the runs instruction by instruction."""

from collections.abc import Iterator

from motewatt.errors import PointFailed, PointSkipped
from motewatt.preparing.apps.bench import app as bench
from motewatt.preparing.apps.bench.leaks import power, probe
from motewatt.preparing.apps.protocol import Experiment, Simulate
from motewatt.preparing.apps.target import on_target
from motewatt.preparing.ciphers.suite import Suite, draw
from motewatt.scenario.views import SuiteKeys
from motewatt.values.assessment import Assessment
from motewatt.values.engines import abilities_of
from motewatt.values.image import Image
from motewatt.values.trace import NodeTrace, Trace

INPUTS = 32
"""Values of each secret, beside the point's own."""


def assess(point: SuiteKeys, simulate: Simulate, inputs: int = INPUTS) -> Assessment:
    """For a checked bench point. Every run's output is verified, or PointFailed says which was not."""
    if not abilities_of(point.engine).compares_runs:
        raise PointSkipped(
            f"The leak check watches every instruction, which the engine {point.engine} cannot."
        )
    suite = None if point.function else Suite(point)
    sizes = {"key": len(suite.key) if suite else 0, "plaintext": point.payload}
    secrets = [secret for secret, size in sizes.items() if size]
    if not secrets:
        raise PointSkipped("With no key and no payload, there is no secret to leak.")

    def prepare(**changed: bytes) -> Experiment[SuiteKeys]:
        return on_target(bench.APP.prepare(point.but(**changed), simulate))

    baseline = prepare()
    changes = [(name, value) for name in secrets for value in _values(point.seed, name, sizes[name], inputs)]
    variants = [(name, prepare(**{name: value})) for name, value in changes]
    run_ns = simulate(baseline.job).nodes[0].serial[-1].time_ns
    jobs = [(name, variant.job) for name, variant in variants]
    nodes = simulate(probe.comparison_job(baseline.job, jobs, run_ns)).nodes
    for (name, value), (_, variant), node in zip(changes, variants, nodes[1:], strict=True):
        try:
            variant.observe(Trace(nodes=(node.model_copy(update={"id": bench.NODE}),)))
        except PointFailed as error:
            raise PointFailed(f"With the {name} {value[:40].hex()}: {error}") from None

    (image,) = baseline.job.images
    totals = {phase: [node.phases[phase].cycles for node in nodes] for phase in nodes[0].phases}
    cycles = {
        phase: (min(totals[phase]), max(totals[phase])) for phase in ("setup", "cipher") if phase in totals
    }
    steady = {phase for phase, (fewest, most) in cycles.items() if fewest == most}
    findings = probe.read_findings(nodes[0], image)
    samples = probe.read_samples(nodes[0])
    drives_engine = _drives_engine(nodes[0])
    rounds = _rounds(suite, image, samples) if suite and not drives_engine else iter(())
    return Assessment(
        varied=dict.fromkeys(secrets, inputs),
        cycles=cycles,
        # Two paths of equal length move cycles from one instruction to another, and change no total.
        findings=tuple(found for found in findings if found.kind != "cycles" or found.phase not in steady),
        drives_engine=drives_engine,
        power=power.power_trace(samples, nodes[0].phases["cipher"].cycles, rounds),
    )


def _values(seed: int, secret: str, size: int, count: int) -> list[bytes]:
    """Code often takes a short cut for all zeros or all ones, which random values would never hit."""
    drawn = (draw(seed, f"leaks {secret} {number}", size) for number in range(count))
    return [bytes(size), b"\xff" * size, *drawn][:count]


def _drives_engine(node: NodeTrace) -> bool:
    return any(state.accelerator.endswith("busy") for state, _ in node.times(node.phases["cipher"]))


def _rounds(suite: Suite[SuiteKeys], image: Image, samples: probe.Samples) -> Iterator[tuple[int, int, int]]:
    if suite.cipher.interface == "message":
        return power.permutation_rounds(samples["pc"]) if suite.key else iter(())
    inverts = suite.inverts and suite.point.operation == "decrypt"
    entry = image.symbols.get("cipher_decrypt" if inverts else "cipher_encrypt")
    rounds = suite.point.rounds or suite.rounds
    return power.block_rounds(samples["pc"], entry.address, rounds) if entry else iter(())
