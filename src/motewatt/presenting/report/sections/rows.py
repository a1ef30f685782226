"""The result table, and what made it."""

from collections.abc import Iterator

import pandas as pd

from motewatt.presenting.report.blocks import Section, Table
from motewatt.results.store import Results, brief

ORDER = 95

_MAX_CELLS = 1_300_000
_ALWAYS = ("node", "role", "energy_j", "energy_low_j", "energy_high_j")
_IF_ROOM = (
    *("cipher_energy_j", "cycles", "lifetime_s", "cpu_s", "tx_s", "rx_s", "power_w", "energy_per_packet_j"),
    *("energy_j_ci95", "delivered", "delivered_ci95", "latency_s", "rounds_run", "flash_bytes", "ram_bytes"),
    "verified",
)


def sections(results: Results) -> Iterator[Section]:
    rows, swept = results.ok, results.manifest.swept
    if len(rows):
        names = [name for name in (*swept, *_ALWAYS, *_IF_ROOM) if rows[name].notna().any()]
        names = names[: max(len(swept) + len(_ALWAYS), _MAX_CELLS // len(rows))]
        frame = rows[[*names, "point"]].head(_MAX_CELLS // len(names))
        caption = "results.csv has every column, with all its digits."
        if len(frame) < len(rows):
            caption = f"These are the first {len(frame):,} of {len(rows):,} rows. results.csv has them all."
        doubts = [f"The report's table has only the first {len(frame):,} rows."] * (len(frame) < len(rows))
        yield Section("All results", [Table("Every point and node", frame, caption)], doubts=doubts)
    yield Section("What was run", [Table("Settings and tools", _settings(results))])


def _settings(results: Results) -> pd.DataFrame:
    rows = []
    for key in results.manifest.keys:
        if values := [brief(value, 70) for value in results.points[key].dropna().unique()]:
            more = f", … ({len(values):,} values)" if len(values) > 12 else ""
            rows.append((key, ", ".join(values[:12]) + more))
    rows += [("motewatt", results.manifest.motewatt), *results.manifest.tools.items()]
    return pd.DataFrame(rows, columns=["setting", "values"])
