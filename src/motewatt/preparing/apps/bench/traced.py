"""A bench with `power_trace`: the leak check also runs, and its modelled power trace goes into the report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from motewatt.preparing.apps.bench import app as bench
from motewatt.preparing.apps.bench.leaks.assess import assess
from motewatt.preparing.apps.protocol import Experiment, Observation, Simulate
from motewatt.scenario.views import SuiteKeys
from motewatt.values.details import Details
from motewatt.values.trace import Trace


class TracedBench:
    keys = bench.APP.keys | {"power_trace"}
    columns: ClassVar[Mapping[str, str]] = {
        **bench.APP.columns,
        "power_trace_rounds": "How many rounds the modelled power trace marks, with `power_trace`",
    }

    def check(self, point: SuiteKeys) -> SuiteKeys:
        return bench.APP.check(point)

    def prepare(self, point: SuiteKeys, simulate: Simulate) -> Experiment[SuiteKeys]:
        experiment = bench.APP.prepare(point, simulate)
        assessment = assess(point, simulate)

        def observe(trace: Trace) -> Observation:
            observation = experiment.observe(trace)
            (facts,) = observation.nodes
            facts = replace(facts, more={**facts.more, "power_trace_rounds": len(assessment.power.rounds)})
            return replace(observation, nodes=(facts,), details=Details(power_trace=assessment))

        return replace(experiment, observe=observe)
