"""The payload from which an accelerator beats the best software."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from motewatt.presenting.report.blocks import Table
from motewatt.presenting.report.ciphers.contests import ENERGY, Contest
from motewatt.presenting.report.ciphers.ranking import versus
from motewatt.pricing.bounds import Comparison
from motewatt.results.store import Results, plain
from motewatt.scenario.ciphers import bundled_ciphers


@dataclass(frozen=True)
class Crossing:
    label: str
    hardware: str
    software: str
    """The cheapest at `payload`."""
    wins: str
    wins_with_setup: str
    payload: int
    """From which the hardware wins, or else the largest."""
    ratio: Comparison
    """Of the software's energy to the hardware's, there."""

    @property
    def sentence(self) -> str:
        return (
            f"{self.hardware} beats the best software {self.wins}. "
            f"At {self.payload} bytes, {self.software} takes {self.ratio} its energy ({self.label})."
        )


def crossings(results: Results, contest: Contest) -> Iterator[Crossing]:
    rows = contest.rows[contest.rows["payload"] > 0].sort_values("payload", kind="stable")
    rows = rows.assign(with_setup_j=rows[ENERGY] + rows["setup_energy_j"].fillna(0))
    known = bundled_ciphers()
    algorithm = rows["cipher"].map(lambda name: known[name].reference if name in known else None)
    drives_hardware = rows["cipher"].map(lambda name: name in known and bool(known[name].accelerator))
    for name, own in rows[drives_hardware & (rows["accelerator_j"] > 0)].groupby("name", sort=False):
        alike = ~drives_hardware & (algorithm == algorithm[own.index[0]])
        for key in ("mode", "key_bits"):
            alike &= rows[key] == own[key].iloc[0]
        rivals = rows[alike & rows["payload"].isin(own["payload"])]
        if rivals.empty:
            continue
        own = own[own["payload"].isin(rivals["payload"])]
        payload, wins = first_win(own, rivals, ENERGY)
        best = rivals[rivals["payload"] == payload].nsmallest(1, ENERGY)
        ratio = versus(results, best, own[own["payload"] == payload])
        with_setup = first_win(own, rivals, "with_setup_j")[1]
        yield Crossing(contest.title, str(name), best["name"].iloc[0], wins, with_setup, payload, ratio)


def first_win(own: pd.DataFrame, rivals: pd.DataFrame, column: str) -> tuple[int, str]:
    """The payload from which `own` is cheapest at every size tried, and that in words."""
    to_beat = rivals.groupby("payload")[column].min()
    sizes = [int(size) for size in own["payload"]]
    lost = [size for size, energy in zip(sizes, own[column], strict=True) if energy >= to_beat[size]]
    if not lost:
        return sizes[0], f"from {sizes[0]} bytes, the least tried"
    if lost[-1] == sizes[-1]:
        never = f"at no payload tried, up to {sizes[-1]} bytes"
        return sizes[-1], never if lost == sizes else "only at some payloads"
    after = sizes[sizes.index(lost[-1]) + 1]
    return after, f"from {after} bytes, but not at {lost[-1]}"


def table(found: list[Crossing]) -> Table:
    frame = pd.DataFrame(
        {
            "With": each.label,
            "Hardware": each.hardware,
            "Wins": each.wins,
            "With a new key each time": each.wins_with_setup,
            "Best software": each.software,
            "Software's energy over hardware's": f"{each.ratio} at {plain(each.payload)} bytes",
        }
        for each in found
    )
    caption = "Against the cheapest software for the same algorithm, mode and key length, at each payload."
    return Table("Where hardware starts to win", frame, caption)
