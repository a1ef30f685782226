"""The mistakes that people really make when they collect counters, told in plain words."""

import statistics
from collections.abc import Iterable, Iterator, Mapping

from motewatt.producing.logs.account import Account
from motewatt.producing.logs.findings import Finding, NodeId
from motewatt.values.counters import COUNTERS, Counters

NATIVE_HZ = 1_000_000
_KNOWN_RATES = {
    16384: "as on a Z1 in an older Cooja, which runs at half speed",
    32768: "as on a Sky, a Z1 or a CC2538",
    62500: "as on an nRF52840",
    65536: "as on a CC13xx or CC26xx",
    NATIVE_HZ: "as on Cooja's native motes",
}
_RATE_TOLERANCE = 0.02
_STAMP_JITTER_S = 0.5
_ALWAYS = 0.99


def name_nodes(nodes: Iterable[NodeId]) -> str:
    names = [str(node) for node in nodes]
    more = f" and {len(names) - 10:,} more" if len(names) > 10 else ""
    return f"node{'s' * (len(names) > 1)} {', '.join(names[:10])}{more}"


def pace(accounts: Iterable[Account]) -> tuple[float, float] | None:
    """Ticks for each unit of the stamps, and the span of stamps behind that: the median node's."""
    paces = [
        (a.paced_ticks / a.paced_stamps, a.paced_stamps) for a in accounts if a.paced_stamps and a.paced_ticks
    ]
    return statistics.median_low(paces) if paces else None


def other_rate(tick_hz: float, low_hz: float, high_hz: float) -> float | None:
    """The rate that evidence points to, if it rules out `tick_hz`."""
    if low_hz <= tick_hz <= high_hz:
        return None
    return next((rate for rate in _KNOWN_RATES if low_hz <= rate <= high_hz), round((low_hz + high_hz) / 2))


def rate_by_stamps(tick_hz: float, measured_hz: float, span_s: float) -> float | None:
    slack = _RATE_TOLERANCE + _STAMP_JITTER_S / span_s
    return other_rate(tick_hz, measured_hz / (1 + slack), measured_hz * (1 + slack))


def clock_mismatch(tick_hz: float, seen_hz: float, evidence: str) -> Finding:
    cause = f", {_KNOWN_RATES[int(seen_hz)]}" if seen_hz in _KNOWN_RATES else ""
    return Finding(
        "clock-mismatch",
        f"The tick rate does not fit {evidence}: the counters run at {seen_hz:.10g} Hz{cause}, but the totals use "
        f"{tick_hz:.10g} Hz. Duty cycles and mean power hold either way. With `--tick-hz {seen_hz:.10g}`, seconds "
        f"and joules would be {tick_hz / max(seen_hz, 1):.3g} times these.",
    )


def suspicious_totals(nodes: Mapping[NodeId, Counters]) -> Iterator[Finding]:
    if zero := [node for node, c in nodes.items() if not any(c.seconds(name) for name in COUNTERS)]:
        yield Finding(
            "all-zero",
            f"Every counter is zero on {name_nodes(zero)}, so Energest is probably off. "
            "Build with `#define ENERGEST_CONF_ON 1` in project-conf.h.",
        )
    timed = {node: c for node, c in nodes.items() if c.duration_s and c.firmware == "contiki"}
    sleepless = [node for node, c in timed.items() if c.covers_cpu and not c.lpm and not c.deep_lpm]
    # One node among sleepers is a busy root, and its count is right.
    if sleepless and len(sleepless) == len(timed):
        if all(c.tick_hz == NATIVE_HZ for c in timed.values()):
            why = (
                "Cooja's native motes count only the radio, and then the CPU's energy and the lifetime mean "
                "nothing. Use an emulated mote, such as a Z1 or a Sky, for those."
            )
        else:
            why = (
                "It is priced as running all the time. Look for a process that never yields, a busy wait, or "
                "low-power modes that are switched off. If it does sleep, its port does not book that in Energest."
            )
        yield Finding("cpu-never-sleeps", f"The CPU never sleeps, on any node. {why}")
    radio_s = {node: (c.seconds("tx") or 0) + (c.seconds("rx") or 0) for node, c in timed.items()}
    if always_on := [node for node, c in timed.items() if radio_s[node] >= _ALWAYS * (c.duration_s or 0)]:
        yield Finding(
            "radio-always-on",
            f"The radio is always on at {name_nodes(always_on)}, so listening hides every other cost. "
            "If that is not meant, use a MAC that duty-cycles, such as TSCH or ContikiMAC.",
        )
    if too_long := [
        node for node, c in timed.items() if radio_s[node] > 1.05 * (c.duration_s or 0) + 2 / c.tick_hz
    ]:
        yield Finding(
            "radio-exceeds-elapsed",
            f"The radio is on for longer than the whole run at {name_nodes(too_long)}, which cannot be. "
            "Check the order and the units of the counters.",
        )
    if partial := [c for c in nodes.values() if not c.covers_cpu or c.tx is None or c.rx is None]:
        lacking = [name for name in COUNTERS if name != "deep_lpm" and partial[0].seconds(name) is None]
        radio_only = lacking == ["cpu", "lpm"]
        yield Finding(
            "radio-only" if radio_only else "missing-states",
            f"The log has no time for {' or '.join(lacking)}, so the energy is "
            f"{'that of the radio alone' if radio_only else 'that of the other states'}, "
            "and of the lifetime only an upper bound can be given.",
        )
