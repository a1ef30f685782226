"""One node's running totals, in constant memory."""

from collections.abc import Sequence

from motewatt.values.counters import COUNTERS, Counters, Firmware, Ticks

MAX_SAMPLES = 240


class Account:
    """Ticks are COUNTERS and then the elapsed time. A stamp is the wrapper's time, in the wrapper's unit."""

    def __init__(self) -> None:
        self.totals: Sequence[Ticks] = (0,) * (len(COUNTERS) + 1)
        self.known: set[str] = set()
        """The counters that the dialect has."""
        self.firmware: Firmware = "contiki"
        self.records = 0
        self.first: tuple[float | None, Ticks] = (None, 0)
        """The first record's stamp, and the time that it covers."""
        self.stamp: float | None = None
        self.paced_ticks: Ticks = 0
        self.paced_stamps = 0.0
        """With `paced_ticks`: how far both clocks went between records that follow each other."""
        self.samples: list[tuple[float | None, Sequence[Ticks]]] = []
        self._stride = 1

    def add(self, ticks: Sequence[Ticks], stamp: float | None, *, follows: bool) -> None:
        """`follows` says that `ticks` cover just the time since the node's last record."""
        if not self.records:
            self.first = (stamp, ticks[-1])
        elif self.records % self._stride == 0:
            self.samples.append((self.stamp, self.totals))
            if len(self.samples) >= MAX_SAMPLES:
                self.thin()
        if follows and stamp is not None and self.stamp is not None and stamp >= self.stamp:
            self.paced_ticks += ticks[-1]
            self.paced_stamps += stamp - self.stamp
        self.amend(ticks)
        self.stamp = stamp
        self.records += 1

    def amend(self, ticks: Sequence[Ticks]) -> None:
        """Adds to the last record."""
        a, b = self.totals, ticks  # written out, since this runs for every record
        self.totals = (a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3], a[4] + b[4], a[5] + b[5])

    def thin(self) -> None:
        """Keeps every other sample, from now on too."""
        del self.samples[::2]
        self._stride *= 2

    def counters(self, tick_hz: float, stamp_s: float | None = None) -> Counters:
        """`stamp_s` is the length of a stamp's unit. With it, the counters carry their history."""
        return Counters(
            tick_hz=tick_hz,
            firmware=self.firmware,
            elapsed=self.totals[-1] if "elapsed" in self.known else None,
            history=() if stamp_s is None else self._history(tick_hz, stamp_s),
            **{name: total for name, total in zip(COUNTERS, self.totals, strict=False) if name in self.known},
        )

    def _history(self, tick_hz: float, stamp_s: float) -> tuple[tuple[float, ...], ...]:
        """On the wrapper's clock, unless that is missing or starts again; then on the node's own."""
        samples = [*self.samples, (self.stamp, self.totals)]
        times_s = [stamp * stamp_s for stamp, _ in samples if stamp is not None]
        if len(times_s) < len(samples) or times_s != sorted(times_s):
            times_s = [totals[-1] / tick_hz for _, totals in samples]
        return tuple((time_s, *totals) for time_s, (_, totals) in zip(times_s, samples, strict=True))
