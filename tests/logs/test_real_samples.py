"""Public logs, whose totals were worked out apart from this reader."""

import json

import pytest
from logwriter import STATES, kinds

from motewatt.producing.logs.log import LogOptions, read_log

PATTERN = r"cpu = (?P<cpu>\d+)|lpm = (?P<lpm>\d+)|deep = (?P<deep_lpm>\d+)|tx = (?P<tx>\d+)|rx = (?P<rx>\d+)"


def test_every_sample_gives_its_totals_and_warnings(shared):
    folder = shared / "logs" / "real"
    samples = json.loads((folder / "expected.json").read_text())
    assert len(samples) >= 11
    for name, expected in samples.items():
        pattern = PATTERN if expected["dialect"] == "custom" else None
        log = read_log(folder / name, LogOptions({"contiki": expected["tick_hz"] or 32768}, pattern=pattern))
        assert (log.dialect, log.wrapper, log.tick_hz) == tuple(
            expected[k] for k in ("dialect", "wrapper", "tick_hz")
        )
        assert set(map(str, log.nodes)) == {node.replace("*", "1") for node in expected["nodes"]}, name
        for node, want in expected["nodes"].items():
            node = 1 if node == "*" else int(node)
            got = {state: log.nodes[node].seconds(state) for state in STATES} | {"records": log.records[node]}
            assert got == pytest.approx(want, abs=1e-6), (name, node)
        # The reference does not count a radio that is always on as a warning.
        assert kinds(log) - {"radio-always-on"} == {warning["kind"] for warning in expected["warnings"]}, name
