"""The modelled power traces of the benches that have `power_trace`."""

from collections.abc import Iterator

from motewatt.presenting.report.blocks import Block, Choice, Section, Text
from motewatt.presenting.report.power_chart import power_chart
from motewatt.presenting.report.views import varying
from motewatt.results.store import Results

ORDER = 6

_MAX_DRAWN = 24


def sections(results: Results) -> Iterator[Section]:
    if "power_trace_rounds" not in results.manifest.columns:
        return
    traced = results.ok.dropna(subset="power_trace_rounds")
    keys = varying(traced, results.manifest.swept)
    options: dict[str, list[Block]] = {}
    for point in traced["point"][:_MAX_DRAWN]:
        if assessment := results.details(point).power_trace:
            options[results.label(point, keys) or point] = [
                power_chart(assessment),
                Text(assessment.verdict()),
            ]
    if options:
        yield Section("Power traces", [Choice("Point", options)])
