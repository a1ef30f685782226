"""Labels say what tells their points apart, also where one scenario has both benches and networks."""

import pytest

from motewatt.presenting.report.sections import alternatives, ciphers, savings, sweeps

RELAY = {"app": "relay", "board": "z1", "hops": 2, "packets": 2, "scheme": ["end-to-end", "distributed"]}


@pytest.fixture(scope="module")
def results(run):
    return run(
        cases=[
            {"app": "bench", "board": "uno", "cipher": ["tea", "xtea"], "payload": [8, 16, 256]},
            {"app": "bench", "board": "z1", "cipher": "sea"},
            {**RELAY, "cipher": "tea", "payload": [8, 16, 96], "optimize": ["Os", "O3"]},
            {**RELAY, "cipher": "xtea", "payload": 24},
        ]
    )


def test_what_alternatives_share_is_said_once(results):
    (section,) = alternatives.sections(results)
    (chart,) = section.blocks[0].options["relay"]
    assert sorted(chart.figure.data[0].y) == sorted(
        f"{level}, {scheme}" for level in ("Os", "O3") for scheme in RELAY["scheme"]
    )
    assert "with tea, 96 bytes" in chart.caption


def test_the_savings_cases_are_short(results):
    (section,) = savings.sections(results)
    table = section.blocks[1]
    assert sorted(table.frame["Case"]) == ["O3", "Os"]
    assert table.caption.startswith("With tea, 96 bytes.")


def test_a_sweep_of_networks_has_no_benches_and_no_ticks_that_collide(results):
    (section,) = sweeps.sections(results)
    (charts,) = section.blocks[0].options.values()
    assert {x for trace in charts[0].figure.data for x in trace.x} == {8, 16, 96}
    assert charts[0].figure.layout.xaxis.tickvals is None


def test_a_key_length_that_all_rivals_share_is_not_in_their_names(results):
    assert "key_bits" not in next(iter(ciphers.sections(results))).answers[0]
