"""Both ends of platforms/plugin/Probes/LeakProbe.cs: the job that runs it, and what it writes."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from motewatt.values.assessment import KINDS, Finding
from motewatt.values.image import Image
from motewatt.values.job import Job, LeakProbe, NodeSetup
from motewatt.values.trace import NodeTrace

Samples = NDArray[np.void]
_SAMPLE = np.dtype([("pc", "<u4"), ("cycles", "<u4"), ("class", "<u2"), ("flips", "<u2")])


def comparison_job(baseline: Job, variants: Sequence[tuple[str, Job]], run_ns: int) -> Job:
    """One node for each bench, with the secret that it changes. Each starts `run_ns` after the one before."""

    def node(place: int, secret: str | None, job: Job) -> NodeSetup:
        (alone,) = job.nodes
        return replace(
            alone, id=place + 1, power_on_ns=place * run_ns, profile=False, leak_probe=LeakProbe(secret)
        )

    nodes = (node(0, None, baseline), *(node(place, *variant) for place, variant in enumerate(variants, 1)))
    return replace(baseline, nodes=nodes, limit_ns=nodes[-1].power_on_ns + baseline.limit_ns)


def read_findings(baseline: NodeTrace, image: Image) -> list[Finding]:
    """One for each kind, phase and function. The operation's come before the key schedule's."""
    assert baseline.probes.leaks
    groups = defaultdict(list)
    for found in baseline.probes.leaks.findings:
        function = image.function_at(found.pc) or hex(found.pc)
        groups[found.kind, found.phase, function].append(found)
    findings = (
        Finding(
            kind=kind,
            phase=phase,
            function=function,
            secrets=tuple(sorted({found.secret for found in group})),
            instructions=len({found.pc for found in group}),
            first_address=min(found.pc for found in group),
        )
        for (kind, phase, function), group in groups.items()
    )
    return sorted(findings, key=lambda found: (KINDS.index(found.kind), found.phase, -found.instructions))


def read_samples(baseline: NodeTrace) -> Samples:
    """The first instructions of the operation."""
    assert baseline.probes.leaks
    return np.frombuffer(base64.b64decode(baseline.probes.leaks.samples), _SAMPLE)
