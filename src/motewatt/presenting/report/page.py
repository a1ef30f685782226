"""Lays the sections out as one HTML file that needs no network."""

import base64
import functools
import json
from collections.abc import Sequence
from typing import Any

import jinja2
from markupsafe import Markup
from plotly.offline import get_plotlyjs
from plotly.utils import PlotlyJSONEncoder

from motewatt.presenting.report.blocks import Chart, Download, Section, Table
from motewatt.presenting.report.collect import headlines
from motewatt.presenting.report.tables import table_data
from motewatt.results.store import Results
from motewatt.values.paths import REPORTS


def render_page(results: Results, sections: Sequence[Section]) -> str:
    return (
        _environment()
        .get_template("report.html.j2")
        .render(
            manifest=results.manifest,
            passed=results.passed,
            counts=results.points["status"].value_counts().to_dict(),
            alerts=results.alerts(3),
            headlines=headlines(sections),
            sections=sections,
            plotly=Markup(get_plotlyjs()),
        )
    )


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(REPORTS),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"kind": lambda block: type(block).__name__, "data": _data, "data_url": _data_url}
    environment.globals["asset"] = lambda name: Markup((REPORTS / name).read_text(encoding="utf-8"))
    return environment


def _data(block: Chart | Table) -> Markup:
    """JSON that is safe inside a script element, whatever text it holds."""
    if isinstance(block, Table):
        text = json.dumps(table_data(block), separators=(",", ":"))
    else:
        figure: dict[str, Any] = block.figure.to_plotly_json()
        figure["layout"].pop("template", None)
        text = json.dumps(figure | {"title": block.title}, separators=(",", ":"), cls=PlotlyJSONEncoder)
    return Markup(text.replace("<", "\\u003c"))


def _data_url(block: Download) -> str:
    content = block.content.encode() if isinstance(block.content, str) else block.content
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()
