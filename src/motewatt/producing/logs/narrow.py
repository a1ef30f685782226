"""Running totals that are printed in 16 bits, and so wrap every two seconds at 32,768 Hz."""

from collections.abc import Iterator, Mapping, Sequence

from motewatt.producing.logs.account import Account
from motewatt.producing.logs.findings import Finding, Findings, NodeId
from motewatt.values.counters import COUNTERS, Ticks

WRAP = 1 << 16
_JITTER = 256


class NarrowTotals:
    """One node's totals if its counters have 16 bits, and the evidence that they do."""

    def __init__(self, node: NodeId, findings: Findings) -> None:
        self.account = Account()
        self.fits = True
        """Whether every number so far could be such a counter's."""
        self.wraps = self.sure_wraps = 0
        self.longest_stamps = 0.0
        """The longest wait between two records, in the wrapper's unit."""
        self._node, self._findings = node, findings
        self._last: dict[str, Ticks] = {}
        self._usual: dict[str, Ticks] = {}
        """Each state's largest step so far."""
        self._rises: dict[str, int] = {}
        self._dips: dict[str, int] = {}
        """How often each state has fallen by a little, as deltas do all the time."""

    @property
    def keeps_rising(self) -> bool:
        """Whether some counters only ever rise or wrap, for longer than deltas would by chance."""
        return sum(rises for state, rises in self._rises.items() if rises >= 3 + 8 * self._dips[state]) >= 6

    def add(self, record: Mapping[str, Ticks], stamp: float | None, line: int) -> None:
        self.fits = all(isinstance(value, int) and value < WRAP for value in record.values())
        if not self.fits:
            return
        changes = {state: value - self._last.get(state, 0) for state, value in record.items()}
        steps = {state: change % WRAP for state, change in changes.items()}
        rebooted = self._rebooted(record, changes, f"node {self._node}, line {line}")
        for state, change in changes.items() if self._last else ():
            self._rises[state] = self._rises.get(state, 0) + (change > 0)
            self._dips[state] = self._dips.get(state, 0) + (-WRAP // 2 < change < 0)
        if rebooted:
            steps = dict(record)
        elif self._last:
            self._usual |= {state: max(self._usual.get(state, 0), step) for state, step in steps.items()}
            if stamp is not None and self.account.stamp is not None:
                self.longest_stamps = max(self.longest_stamps, stamp - self.account.stamp)
        counts = [steps.get(state, 0) for state in COUNTERS]
        self.account.known.update(record)
        self.account.add((*counts, steps.get("elapsed", sum(counts[:3]))), stamp, follows=not rebooted)
        self._last |= record

    def _rebooted(self, record: Mapping[str, Ticks], changes: Mapping[str, Ticks], where: str) -> bool:
        """After a wrap a counter has gone on by its usual step. After a reboot all are within a step of zero."""
        if not (fallen := [state for state, change in changes.items() if change < 0]):
            return False
        most = {state: 2 * usual + _JITTER for state, usual in self._usual.items()}
        no_wrap = any(changes[state] % WRAP > most.get(state, WRAP - _JITTER * 16) for state in fallen)
        near_zero = all(value <= most.get(state, WRAP) for state, value in record.items())
        all_fell = len(fallen) > 1 and max(changes.values()) <= 0
        rebooted = (no_wrap and near_zero and bool(most)) or (all_fell and (no_wrap or not most))
        if rebooted:
            sure = no_wrap and near_zero and bool(most)
        else:
            sure = not no_wrap and (max(changes.values()) > 0 or not near_zero)
            self.wraps += 1
            self.sure_wraps += sure
        if not sure:
            self._findings.note("wrap-or-reboot", f"{where}, taken as a {'reboot' if rebooted else 'wrap'}")
        elif rebooted:
            self._findings.note("reboot", where)
        return rebooted


def about_wraps(nodes: Sequence[NarrowTotals], tick_hz: float, stamp_s: float) -> Iterator[Finding]:
    """A counter that goes all the way round between two records leaves no sign in them."""
    turn_s = WRAP / tick_hz
    yield Finding(
        "wrap-16",
        f"The counters were taken to have 16 bits: they wrap {sum(node.wraps for node in nodes):,} times, and "
        "were unwrapped. If that is wrong, give `--counter-bits 32`.",
    )
    longest_s = max(node.longest_stamps for node in nodes) * stamp_s
    advice = "Print the counters with %lu, or more often."
    if not longest_s:
        yield Finding(
            "hidden-wraps",
            f"A 16-bit counter goes round in {turn_s:.3g} s, and the log has no time stamps. If its records are "
            f"further apart, several wraps may hide between two, and every figure is wrong. {advice}",
        )
    elif longest_s >= turn_s:
        counted_s = sum(node.account.paced_ticks for node in nodes) / tick_hz
        stamped_s = sum(node.account.paced_stamps for node in nodes) * stamp_s
        yield Finding(
            "hidden-wraps",
            f"Records are up to {longest_s:.3g} s apart, and a 16-bit counter goes round in {turn_s:.3g} s, so "
            f"several wraps may hide between two. The counters cover {counted_s:,.1f} s of the {stamped_s:,.1f} s "
            f"that the time stamps span. What is missing makes every figure wrong. {advice}",
        )
    firsts = (node.account.first for node in nodes)
    if any(
        stamp and stamp * stamp_s >= turn_s and stamp * stamp_s - ticks / tick_hz > turn_s / 2
        for stamp, ticks in firsts
    ):
        yield Finding(
            "wrapped-earlier",
            "The counters may have wrapped before the first record, so what it says of the time since boot may be "
            "too low.",
        )
