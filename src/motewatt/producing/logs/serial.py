"""The firmware's own count in a simulated node's serial lines."""

from collections.abc import Mapping, Sequence

from motewatt.producing.logs.dialects import FIRMWARE_DIALECTS
from motewatt.producing.logs.dialects.base import Context
from motewatt.values.counters import Counters, Firmware
from motewatt.values.trace import SerialLine


def count_serial(
    lines: Sequence[SerialLine], tick_hz: Mapping[Firmware, float], since_ns: int = 0
) -> Counters | None:
    """Of the periods that begin at `since_ns` or later. motewatt's firmware counts only its run anyway."""
    text = "\n".join(line.text for line in lines)
    for dialect in FIRMWARE_DIALECTS:
        if not any(word in text for word in dialect.words):
            continue
        reader = dialect(0, Context())
        account = reader.account
        too_early, records_too_early, began_ns = account.totals, 0, 0
        for line in lines:
            if match := dialect.pattern.search(line.text):
                records = account.records
                reader.feed(match, None)
                if account.records > records:
                    if began_ns < since_ns:
                        too_early, records_too_early = account.totals, account.records
                    began_ns = line.time_ns
        if account.firmware == "contiki":
            account.amend([-ticks for ticks in too_early])
            account.records -= records_too_early
        if account.records:
            return account.counters(dialect.unit_hz or tick_hz[account.firmware])
    return None
