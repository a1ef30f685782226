"""The columns of results.csv, and what each means."""

from collections.abc import Mapping

from motewatt import pricing

STATUS = {
    "point": "The point's id, which is worked out from its keys",
    "status": "`ok`, `skipped` or `failed`",
    "reason": "Why the point was skipped or failed",
    "node": "The node's id. On a line, the source is 1. For an imported log, it is the id in the log",
    "role": "`source`, `relay`, `sink` or `bench`",
}
FACTS = {
    "cycles": "CPU cycles of the cipher, without the key schedule: one call on a bench, per packet in a network",
    "setup_cycles": "CPU cycles of the key schedule",
    "rounds_run": "How many of the cipher's rounds this node runs",
    "sent": "Data frames that this node sent",
    "air_bytes": "Bytes that this node put on the air",
    "padding_bytes": "Bytes that padding adds to the payload",
    "delivered": "Packets that arrived, on the sink's row",
    "latency_s": "The mean time from source to sink, on the sink's row",
    "flash_bytes": "The size of the cipher's code and tables",
    "ram_bytes": "The size of the cipher's data and stack",
    "output_hex": "The bench's output, or the last ciphertext that the sink received. Any tag comes last",
    "verified": "Whether the output matches motewatt's independent implementation of the cipher",
}
WITH_INTERVAL = (
    "energy_j",
    "power_w",
    "energy_per_packet_j",
    "lifetime_s",
    "cipher_energy_j",
    "tx_s",
    "rx_s",
    "sent",
    "delivered",
    "delivery_ratio",
    "latency_s",
)
INTERVALS = {
    f"{name}_ci95": f"With `repeats`: the 95% confidence interval is `{name}` ± this"
    for name in WITH_INTERVAL
}
UNIT_BY_SUFFIX = {"_j": "J", "_s": "s", "_w": "W", "_a": "A", "_bytes": "B"}


def result_columns(app_columns: Mapping[str, str]) -> dict[str, str]:
    """All that follow the scenario keys."""
    return {**STATUS, **pricing.COLUMNS, **FACTS, **app_columns, **INTERVALS}


def unit_of(column: str) -> str | None:
    name = column.removesuffix("_ci95")
    return next((unit for suffix, unit in UNIT_BY_SUFFIX.items() if name.endswith(suffix)), None)
