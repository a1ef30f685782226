"""The ranking, and what each rival costs to set up, to run and to store."""

from dataclasses import replace

import pandas as pd

from motewatt.analysing.ratios import compare
from motewatt.presenting.report.blocks import Table
from motewatt.presenting.report.ciphers.contests import Contest
from motewatt.pricing.bounds import Comparison
from motewatt.results.store import Results
from motewatt.values.units import format_quantity


def versus(results: Results, a: pd.DataFrame, b: pd.DataFrame) -> Comparison:
    """One row's energy per byte over another's."""
    found = compare(results, a, b, "cipher_energy_j")
    assert found, "a contest holds only rows that have an energy"
    scale = float(b["payload"].iloc[0] / a["payload"].iloc[0])
    return replace(found, ratio=found.ratio * scale, low=found.low * scale, high=found.high * scale)


def ranking(results: Results, contest: Contest) -> Table:
    rows = contest.finalists
    places = [rows.iloc[[place]] for place in range(len(rows))]
    to_best = [versus(results, row, places[0]) for row in places[1:]]
    to_next = [versus(results, row, above) for row, above in zip(places[1:], places, strict=False)]
    frame = pd.DataFrame(
        {
            "Rank": range(1, len(rows) + 1),
            "Implementation": rows["name"],
            "Energy": contest.scores_j,
            "Against the best": [1, *(each.ratio for each in to_best)],
            "At least": [None, *(each.low for each in to_best)],
            "At most": [None, *(each.high for each in to_best)],
            "Against the one above": ["", *map(_gap, to_next)],
            "Output": [
                "verified" if pd.notna(done) and done else "not verified" for done in rows["verified"]
            ],
        }
    )
    caption = (
        f"One operation's energy {contest.basis}, without the key schedule. The board's currents are the same "
        "on both sides of a ratio and cancel. The timing model's error differs from program to program, so it "
        "stays in the bounds."
    )
    units = {"Energy": "J"} | dict.fromkeys(("Against the best", "At least", "At most"), "x")
    return Table("Ranking", frame, caption, units)


def costs(contest: Contest) -> Table:
    rows = contest.finalists
    frame = pd.DataFrame(
        {
            "Implementation": rows["name"],
            "Set-up cycles": rows["setup_cycles"],
            "Set-up time": rows["setup_s"],
            "Set-up energy": rows["setup_energy_j"],
            "Cycles a byte": rows["cycles_per_byte"].round(1),
            "Time a byte": rows["cipher_s_per_byte"],
            "Energy a byte": rows["per_byte_j"],
            "Flash bytes": rows["flash_bytes"],
            "RAM bytes": rows["ram_bytes"],
            "Bytes added": rows["air_bytes"] - rows["payload"],
        }
    )
    caption = (
        "Set-up is the key schedule, which runs once for each key. Figures by the byte are the ranked operation's "
        "over its payload. RAM includes the stack. Padding and the tag are the bytes added on the air."
    )
    units = {"Set-up time": "s", "Time a byte": "s", "Set-up energy": "J", "Energy a byte": "J"}
    return Table("Set-up, cost per byte and memory", frame.dropna(axis="columns", how="all"), caption, units)


def answer(results: Results, contest: Contest) -> str:
    """Sets the winner against another cipher if there is one, which says more than its own variant."""
    best, others = contest.finalists.iloc[:1], contest.finalists.iloc[1:]
    unlike = others[others["cipher"] != best["cipher"].iloc[0]]
    rival = (others if unlike.empty else unlike).iloc[:1]
    energy = format_quantity(contest.scores_j.iloc[0], "J")
    return (
        f"The cheapest is {best['name'].iloc[0]}, at {energy} {contest.basis}, and {rival['name'].iloc[0]} takes "
        f"{versus(results, rival, best)} as much ({contest.title})."
    )


def _gap(ratio: Comparison) -> str:
    size = f"{ratio.ratio - 1:.1%} more" if ratio.ratio < 2 else f"{ratio.ratio:.3g} times as much"
    return f"{size}: too small to call" if ratio.too_small_to_call else size
