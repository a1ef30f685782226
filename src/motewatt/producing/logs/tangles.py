"""Signs that the records which seem to be one node's are those of several, taking turns."""

from collections.abc import Sequence

from motewatt.values.counters import Ticks

_SURE_CLIMBS = 5
_MOST_NODES = 32


class Restarts:
    """A node that reboots falls back to the start. Nodes that take turns fall back to ever later places."""

    def __init__(self) -> None:
        self.count = self.climbs = self.first_line = 0
        self._highest = 0

    def add(self, place: int, line: int) -> None:
        """`place` is the sequence number, or the time since boot, that a record has fallen back to."""
        self.climbs += self.count > 0 and place > self._highest
        self._highest = max(self._highest, place)
        self.first_line = self.first_line or line
        self.count += 1

    def are_turns(self, records: int, *, has_id: bool) -> bool:
        return self.climbs >= _SURE_CLIMBS or (self.climbs > has_id and 3 * self.count >= records)


def totals_take_turns(sums: Sequence[Ticks], falls: int) -> bool:
    """For records with no sequence numbers, each as the sum of its counters, of which `falls` had one that fell.

    Deltas stay level, and one node's totals seldom fall. Those of several nodes often fall, and yet keep growing.
    """
    if falls < 2 or falls * 8 < len(sums) or sums[-1] < 1.5 * sums[0]:
        return False
    for lag in range(2, min(_MOST_NODES, len(sums) // 3) + 1):
        growth = sum(later > earlier for earlier, later in zip(sums, sums[lag:], strict=False))
        if len(sums) - lag >= 4 and growth >= 0.95 * (len(sums) - lag):
            return True
    return False
