"""Decides what the numbers of a user's pattern are: deltas, or running totals of 32 or of 16 bits."""

from collections.abc import Iterator

from motewatt.errors import InputError
from motewatt.producing.logs.dialects.custom import Counts, Custom
from motewatt.producing.logs.findings import Finding


def are_narrow(readers: list[Custom], counts: Counts | None, bits: int | None) -> bool:
    """Whether they are running totals of 16 bits."""
    fit = all(reader.narrow.fits for reader in readers)
    if bits == 16 and not fit:
        raise InputError(
            "--counter-bits: is 16, but the log has a count that is no whole number below 65,536."
        )
    if bits or counts == "delta" or not fit:
        return bits == 16
    totals = [reader.narrow for reader in readers]
    return any(each.sure_wraps and (counts or each.keeps_rising or _mostly_rise(readers)) for each in totals)


def choose_counts(
    readers: list[Custom], counts: Counts | None, *, narrow: bool, has_ids: bool
) -> Iterator[Finding]:
    """Gives each reader the account that holds its totals."""
    chosen = counts or ("cumulative" if narrow or _mostly_rise(readers) else "delta")
    rises, steps, falls = _course(readers)
    if not counts and steps:
        meaning, other = (
            ("running totals", "delta") if chosen == "cumulative" else ("deltas, and added up", "cumulative")
        )
        course = "rise or wrap" if narrow else f"rise together in {rises:,} of {steps:,} steps"
        yield Finding(
            "unknown-dialect",
            f"The numbers of your pattern {course}, so they were taken as {meaning}. If that is wrong, give "
            f"`--counts {other}`." + " The lines name no node, so all count as one node's." * (not has_ids),
        )
    if chosen == "delta":
        return
    for reader in readers:
        reader.account = reader.narrow.account if narrow else reader.running
    if falls and not narrow:
        listed = ", ".join(map(str, sorted(line for reader in readers for line in reader.fall_lines)[:8]))
        text = f"The totals fall {falls:,} times (line {listed}). Each fall counts as a new boot."
        if all(reader.narrow.fits for reader in readers):
            text += (
                " A 16-bit counter's wrap cannot be told from that: if it is one, give `--counter-bits 16`."
            )
        yield Finding("reboot", text)


def _course(readers: list[Custom]) -> tuple[int, int, int]:
    """How often all numbers rise together, in how many steps, and how often one falls."""
    return (
        sum(reader.rises for reader in readers),
        sum(reader.running.records - 1 for reader in readers),
        sum(reader.falls for reader in readers),
    )


def _mostly_rise(readers: list[Custom]) -> bool:
    """Running totals rise nearly every time; deltas go up and down."""
    rises, steps, falls = _course(readers)
    return rises > 0.6 * steps and rises >= 3 * falls
