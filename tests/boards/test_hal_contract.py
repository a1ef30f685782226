"""What firmware/hal/hal.h promises, on every board."""

import itertools

import pytest
from puppet import BOARDS, PHASES, Puppet, job, play, slack_us, tick_us, ticks

from motewatt.values.boards import load_board

SECOND = 1e6


@pytest.fixture(params=BOARDS)
def board(request):
    return load_board(request.param)


def test_markers_time_each_phase(simulate, board):
    puppet = Puppet(board)
    for index, phase in enumerate(PHASES, 1):
        puppet.mark(phase).until(index * 5000, "SPIN_UNTIL").mark()
    _, node = play(simulate, puppet)
    for phase in PHASES:
        parts = 5 if phase == "cipher" else 1
        assert node.node.phases[phase].count == parts
        allowed = parts * (tick_us(board) + slack_us(board))
        assert node.duration_us(phase) == pytest.approx(parts * 5000, abs=allowed)


def test_a_running_cpu_has_the_boards_clock(simulate, board):
    _, node = play(simulate, Puppet(board).until(0.1 * SECOND).mark("setup").until(110_000, "SPIN_UNTIL"))
    phase = node.node.phases["setup"]
    assert {state.cpu for state, _ in node.node.times(phase)} == {"active"}
    assert phase.cycles / phase.duration_ns * 1e9 == pytest.approx(board.clock_hz, rel=0.002)


def test_ticks_keep_time_through_long_sleeps(simulate, board):
    """Nine seconds take a 16-bit timer at 32 kHz past its end several times."""
    _, node = play(simulate, Puppet(board).until(9 * SECOND).mark("setup").do("NOW"))
    assert node.start_us("setup") == pytest.approx(9 * SECOND, abs=tick_us(board) + slack_us(board))
    assert node.answers[0] - ticks(board, 9 * SECOND) in range(2 + ticks(board, slack_us(board)))


@pytest.mark.parametrize("sleep_us", [60, 200, 500, 700, 1500, 4000, 30_000])
def test_a_sleep_ends_on_time_at_full_speed(simulate, board, sleep_us):
    puppet = Puppet(board).until(10_000).until(10_000 + sleep_us).mark("setup").mark()
    _, node = play(simulate, puppet)
    late_us = node.start_us("setup") - ticks(board, 10_000 + sleep_us) * tick_us(board)
    assert -slack_us(board) <= late_us <= tick_us(board) + 2 * slack_us(board)
    assert {state.cpu for state, _ in node.node.times(node.node.phases["setup"])} == {"active"}


def test_a_deadline_that_has_passed_returns_at_once(simulate, board):
    puppet = Puppet(board).until(5000).mark("setup").until(1000, "SLEEP_ONCE").mark()
    _, node = play(simulate, puppet)
    assert node.duration_us("setup") <= tick_us(board) + 2 * slack_us(board)


def test_a_long_sleep_is_deep_and_waking_takes_time(simulate, board):
    _, node = play(simulate, Puppet(board).until(0.05 * SECOND).mark("setup").until(0.55 * SECOND).mark())
    if not node.counted_us["deep_lpm"]:
        assert not board.radio, "a radio node must sleep deeply"
        assert node.time_us("lpm", "setup") > 0.45 * SECOND
        return
    awake_us = node.duration_us("setup") - node.time_us("deep_lpm", "setup")
    assert 0 < awake_us < 0.01 * SECOND
    timeline = node.node.timeline
    states = [node.node.states[index].cpu for index in timeline.states]
    last_deep = max(i for i, cpu in enumerate(states) if board.cpu_states[cpu] == "deep_lpm")
    at_full_speed = states.index("active", last_deep)
    assert timeline.times_ns[at_full_speed] - timeline.times_ns[last_deep + 1] <= board.wake_us * 1e3


def test_powertrace_agrees_with_the_simulator(simulate, board):
    puppet = Puppet(board)
    times_us = list(itertools.accumulate([3100, 100_000, 1700, 900, 250, 33_333] * 3))
    for index, time_us in enumerate(times_us):
        puppet.until(time_us, "SLEEP_UNTIL" if index % 2 else "SPIN_UNTIL")
    _, node = play(simulate, puppet)
    counted, allowed = node.counted_us, len(times_us) * tick_us(board) + 9 * slack_us(board)
    assert sum(node.time_us(column) for column in ("cpu", "lpm", "deep_lpm")) == pytest.approx(
        node.node.run.duration_ns / 1e3
    )
    assert counted["cpu"] + counted["lpm"] == pytest.approx(
        times_us[-1], abs=2 * tick_us(board) + slack_us(board)
    )
    assert counted["cpu"] == pytest.approx(node.time_us("cpu"), abs=allowed)
    assert counted["deep_lpm"] == pytest.approx(node.time_us("deep_lpm"), abs=allowed)
    assert counted["tx"] == counted["rx"] == 0


def test_the_console_loses_nothing_to_a_full_fifo_or_a_sleep(simulate, board):
    _, node = play(simulate, Puppet(board).step("PRINT", 104).until(0.3 * SECOND).step("PRINT", 3))
    first, second = node.node.serial[:2]
    assert (first.text, second.text) == ("abcdefghijklmnopqrstuvwxyz" * 4, "abc")
    assert 105 * 10 / 3 < node.since_start_us(first.time_ns) < 0.3 * SECOND, "bytes take time"


def test_an_undefined_instruction_is_a_fault_with_its_place(simulate, board):
    work = job(Puppet(board).until(2000), Puppet(board).until(1000).do("TRAP"))
    fault = simulate(work).fault
    assert fault.node == 2
    assert ", in crash(), node 2 " in work.describe(fault)


def test_a_hang_is_a_fault_with_its_place(simulate, board):
    clean, _ = play(simulate, Puppet(board))
    limit_s = clean.nodes[0].serial[-1].time_ns / 1e9 + 0.01
    work = job(Puppet(board).do("HANG"), limit_s=limit_s)
    assert ", in hang(), node 1 did not finish, and was still running" in work.describe(simulate(work).fault)


def test_equal_jobs_give_equal_traces(simulate, board):
    work = job(Puppet(board).until(20_000).step("PRINT", 5))
    assert simulate(work) == simulate(work)
