"""Where the energy of a call to the Mica2's coprocessor goes."""

from collections.abc import Iterator

from motewatt.presenting.report import style
from motewatt.presenting.report.blocks import Chart, Section
from motewatt.presenting.report.views import varying
from motewatt.results.store import Results, plain
from motewatt.values.units import format_quantity

ORDER = 26

_MAX_BARS = 24
_PARTS = {"send": "Send", "compute": "Compute", "reversal": "Port reversal", "receive": "Receive"}
_CAPTION = (
    "Of the mote and the FPGA together. The FPGA starts to compute while the port is reversed, so Compute is the "
    "wait that is left. Its cycles and its power while it computes are assumed; its pins' power is left out."
)


def sections(results: Results) -> Iterator[Section]:
    benches = results.ok[results.ok["role"] == "bench"].set_index("point")
    phases = results.phases[results.phases["point"].isin(benches.index)]
    points = list(phases["point"][phases["phase"] == "send"])[:_MAX_BARS]
    if not points:
        return
    energy = phases[phases["point"].isin(points)].pivot(index="point", columns="phase", values="energy_j")
    parts = energy.reindex(index=points, columns=list(_PARTS)).fillna(0).rename(columns=_PARTS)
    totals = energy["cipher"].reindex(points)
    parts["The mode and the calls"] = totals - parts.sum(axis="columns")
    keys = varying(benches.loc[points], results.manifest.swept)
    benches["coprocessor_baud"] = benches["coprocessor_baud"].where(benches["coprocessor_port"] == "uart")
    names = [
        style.chart_text(
            " ".join(
                [*map(plain, benches[keys].loc[str(point)].dropna()), f"({format_quantity(total, 'J')})"]
            )
        )
        for point, total in totals.items()
    ]
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "y": names,
            "x": (100 * parts[name] / totals).tolist(),
            "customdata": [format_quantity(value, "J") for value in parts[name]],
            "hovertemplate": "%{customdata}",
        }
        for name in parts
    ]
    layout = {
        "barmode": "stack",
        "height": 150 + 26 * len(points),
        "legend": {"traceorder": "normal"},
        "xaxis": {"title": {"text": "Share of the call's energy (%)"}},
        "yaxis": {"type": "category", "autorange": "reversed"},
    }
    yield Section("Coprocessor", [Chart("Energy by phase", style.plain_figure(bars, layout), _CAPTION)])
