"""Both ends of platforms/plugin/Probes/LeakProbe.cs: the job that runs it, and what it writes."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motewatt.values.assessment import KINDS, Finding
from motewatt.values.image import Image
from motewatt.values.job import Job, NodeSetup, Setting
from motewatt.values.trace import NodeTrace

Samples = NDArray[np.void]
_SAMPLE = np.dtype([("pc", "<u4"), ("cycles", "<u4"), ("class", "<u2"), ("flips", "<u2")])
_NAME = "leaks"


def comparison_job(baseline: Job, variants: Sequence[tuple[str, Job]], run_ns: int) -> Job:
    """One node for each bench, with the secret that it changes. Each starts `run_ns` after the one before."""
    functions = b"".join(function.address.to_bytes(4, "little") for function in baseline.images[0].functions)
    probes = [(Setting("mote", "LeakBaseline", (functions,)), baseline)]
    probes += [(Setting("mote", "LeakVariant", (secret,)), job) for secret, job in variants]

    def node(place: int, probe: Setting, job: Job) -> NodeSetup:
        (alone,) = job.nodes
        settings = (*alone.settings, probe)
        return replace(alone, id=place + 1, power_on_ns=place * run_ns, profile=False, settings=settings)

    nodes = tuple(node(place, *probe) for place, probe in enumerate(probes))
    return replace(baseline, nodes=nodes, limit_ns=nodes[-1].power_on_ns + baseline.limit_ns)


def read_findings(baseline: NodeTrace, image: Image) -> list[Finding]:
    """One for each kind, phase and function. The operation's come before the key schedule's."""
    groups = defaultdict(list)
    for found in baseline.probes[_NAME]["findings"]:
        function = image.function_at(found["pc"]) or hex(found["pc"])
        groups[found["kind"], found["phase"], function].append(found)
    findings = (
        Finding(
            kind=kind,
            phase=phase,
            function=function,
            secrets=tuple(sorted({found["secret"] for found in group})),
            instructions=len({found["pc"] for found in group}),
            first_address=min(found["pc"] for found in group),
        )
        for (kind, phase, function), group in groups.items()
    )
    return sorted(findings, key=lambda found: (KINDS.index(found.kind), found.phase, -found.instructions))


def read_samples(baseline: NodeTrace) -> Samples:
    """The first instructions of the operation."""
    return np.frombuffer(base64.b64decode(baseline.probes[_NAME]["samples"]), _SAMPLE)
