"""Energy by function, on every architecture."""

from itertools import zip_longest

import pytest
from user_firmware import elf_file

from motewatt.values.boards import board_names

ROUNDS = 8


@pytest.fixture(scope="module", params=board_names())
def results(request, run, tmp_path_factory):
    firmware = elf_file(tmp_path_factory.mktemp("profile"), "worker", request.param)
    keys = {"duration": "0.2 s", "warm_up": "40 ms", "phases": "one_round"}
    return run(board=request.param, firmware=firmware, **keys)


def test_functions_add_up_to_the_cpus_energy_and_time(results):
    (row,) = results.ok.itertuples()
    for table in (results.functions, results.stacks):
        assert table["energy_j"].sum() == pytest.approx(row.cpu_j, rel=1e-6)
        assert table["time_s"].sum() == pytest.approx(row.cpu_s, rel=1e-6)


def test_paths_add_up_to_each_state_of_the_run(results):
    """To the nanosecond and the cycle, though the run begins and ends in a sleep."""
    (node,) = results.trace(results.ok["point"].iloc[0]).nodes
    paths = node.probes.profile.paths
    by_state = zip_longest(node.run.times_ns, *(path.times_ns for path in paths), fillvalue=0)
    assert all(run_ns == sum(parts_ns) and min(parts_ns) >= 0 for run_ns, *parts_ns in by_state)
    assert sum(path.cycles for path in paths) == node.run.cycles


def test_a_function_is_charged_to_each_of_its_callers(results):
    stacks = results.stacks.set_index(results.stacks["stack"].str.partition("main;")[2])
    light, heavy = (stacks.loc[f"one_round;{name}_work;churn"] for name in ("light", "heavy"))
    assert light["calls"] == heavy["calls"] == ROUNDS
    assert heavy["cycles"] / light["cycles"] == pytest.approx(3, rel=0.03)


def test_recursion_counts_its_calls_on_one_path(results):
    (row,) = results.stacks[results.stacks["stack"].str.contains("descend")].itertuples()
    assert (row.stack.count("descend"), row.calls) == (1, 5 * ROUNDS)


def test_a_functions_total_is_its_phase(results):
    function = results.functions.set_index("function").loc["one_round"]
    (phase,) = results.phases.itertuples()
    assert function["calls"] == phase.count == ROUNDS
    assert function["total_j"] == pytest.approx(phase.energy_j, rel=0.02)


def test_interrupt_handlers_stand_apart_from_what_they_interrupt(results):
    stacks = results.stacks["stack"]
    # The CC1310 always wakes from standby here, and its HAL then clears the interrupt itself.
    assert stacks.str.startswith("(interrupts);").any() or results.ok["board"].iloc[0] == "cc1310"
    assert not stacks.str.contains("main;.*_isr").any()


def test_the_report_has_the_flame_graph(results):
    (flames,) = results.figures["Flame graph of the CPU's energy"].to_plotly_json()["data"]
    assert {"CPU", "one_round", "churn"} <= set(flames["labels"])
    assert sum(flames["values"]) == pytest.approx(results.ok["cpu_j"].iloc[0], rel=1e-6)


def test_profiling_changes_no_result(run, tmp_path):
    firmware = elf_file(tmp_path, "worker")
    results = run(board="cc2538", firmware=firmware, duration="0.1 s", profile=["true", "false"])
    assert results.ok["energy_j"].nunique() == 1
    assert results.functions["point"].nunique() == 1


def test_each_thread_keeps_its_own_callers(run, tmp_path):
    results = run(board="cc2538", firmware=elf_file(tmp_path, "threads"), duration="5 ms")
    calls = results.stacks.set_index("stack")["calls"]
    assert dict(calls[calls.index.str.contains("produce|consume|yield")]) == {
        "consumer": 1,
        "consumer;consume": 10,
        "consumer;yield": 10,
        "reset_handler;main;produce": 10,
        "reset_handler;main;yield": 10,
    }
