"""Counters that are cut to 16 bits: a user's own, Powertrace's, and Collect View's."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logwriter import HZ, PERIOD, Node, kinds, said, totals

from motewatt.errors import InputError

PATTERN = r"cpu (?P<cpu>\d+) lpm (?P<lpm>\d+) tx (?P<tx>\d+) rx (?P<rx>\d+)"
SECOND = (900, HZ - 900, 30, 200)


def own(seconds, *, since=0, stamped=True):
    lines = []
    for second in seconds:
        cpu, lpm, tx, rx = (second * ticks % 65536 for ticks in SECOND)
        lines.append(f"{(since + second) * 1000}\tID:1\t" * stamped + f"cpu {cpu} lpm {lpm} tx {tx} rx {rx}")
    return lines


def test_own_counters_are_unwrapped(read):
    log = read(own(range(1, 61)), pattern=PATTERN)
    assert (log.nodes[1].duration_s, totals(log)) == (60, {1: [54000, 60 * HZ - 54000, 0, 1800, 12000]})
    assert kinds(log) == {"unknown-dialect", "wrap-16"}
    assert "16 bits: they wrap 29 times" in said(log, "wrap-16")


def test_a_reboot_among_wraps_is_found(read):
    log = read(own(range(1, 22)) + own(range(1, 10), since=21), pattern=PATTERN)
    assert log.nodes[1].duration_s == 30
    assert "line 22" in said(log, "reboot")


def test_a_wrap_that_could_be_a_reboot_is_named(read):
    log = read(
        [f"lpm {n * 30000 % 65536}" for n in range(1, 9)], pattern=r"lpm (?P<lpm>\d+)", counter_bits=16
    )
    assert log.nodes[1].lpm == 240_000
    assert "cannot be told from a reboot: node 1, line 3, taken as a wrap" in said(log, "wrap-or-reboot")


def test_wraps_that_may_hide_in_one_interval_are_named(read):
    log = read(own(range(11, 221, 11)), pattern=PATTERN)
    assert "of the 209.0 s that the time stamps span" in said(log, "hidden-wraps")
    assert (log.wrapper, "clock-mismatch" in kinds(log)) == ("cooja-output-ms", False)
    assert "no time stamps" in said(read(own(range(1, 20), stamped=False), pattern=PATTERN), "hidden-wraps")
    assert "wrapped-earlier" in kinds(read(own(range(100, 120)), pattern=PATTERN))


def test_the_user_decides_the_width(read):
    assert "--counter-bits 16" in said(read(own(range(1, 9)), pattern=PATTERN, counter_bits=32), "reboot")
    with pytest.raises(InputError, match="below 65,536"):
        read(["cpu 1 lpm 70000 tx 0 rx 0"], pattern=PATTERN, counter_bits=16)


@given(st.integers(0, 10**6), st.integers(8, 60), st.sampled_from([HZ // 2, HZ, 60_000]))
def test_small_deltas_are_not_taken_for_16_bit_totals(read, seed, count, period):
    dice = random.Random(seed)
    rows = [
        (cpu := dice.randrange(9000), period - cpu, dice.randrange(99), dice.randrange(900))
        for _ in range(count)
    ]
    log = read(["cpu {} lpm {} tx {} rx {}".format(*row) for row in rows], pattern=PATTERN)
    assert log.nodes[1].duration_s == count * period / HZ


@given(st.lists(st.tuples(st.integers(500, 1000), st.integers(20, 40)), min_size=6, max_size=80))
def test_uneven_steps_unwrap_exactly(read, steps):
    so_far, lines = (0, 0, 0, 0), []
    for cpu, tx in steps:
        so_far = [a + b for a, b in zip(so_far, (cpu, HZ - cpu, tx, 9 * tx), strict=True)]
        lines.append("cpu {} lpm {} tx {} rx {}".format(*(ticks % 65536 for ticks in so_far)))
    assert totals(read(lines, pattern=PATTERN)) == {1: [*so_far[:2], 0, *so_far[2:]]}


def test_powertraces_deltas_undo_several_wraps(read):
    node, lines = Node(), []
    for _ in range(30):
        words = node.powertrace(*PERIOD)[0].split()
        lines.append(" ".join([*words[:4], *(str(int(word) % 65536) for word in words[4:8]), *words[8:]]))
    log = read(lines)
    assert (totals(log), kinds(log)) == ({1: node.totals}, {"wrap-16"})


def collected(address, lengths_s, first=1):
    """A sink's lines for one sender, whose CPU runs for 1/32 of the time and whose radio listens for 1/64."""
    lines, now_s, sequence = [], 0, first
    for length_s in lengths_s:
        now_s += length_s
        ticks = [length_s * HZ * share // 1024 for share in (32, 992, 1, 16)]
        while max(ticks) >= 65536:
            ticks = [count // 2 for count in ticks]
        numbers = [30, 0, now_s, 0, address, sequence, 1, 0, 22, now_s * 128 % 65536, 0, *ticks, *[0] * 15]
        lines.append(f"{now_s * 1000}\tID:1\t{' '.join(map(str, numbers))}")
        sequence = sequence + 1 if sequence < 255 else 128
    return lines


def test_collect_views_records_belong_to_their_senders(read):
    log = read(collected(514, [60] * 5) + collected(771, [60] * 5))
    assert {node: count.duration_s for node, count in log.nodes.items()} == {2: 300, 3: 300}
    assert (log.dialect, log.nodes[2].seconds("rx")) == ("collect-view", 300 / 64)
    assert [finding.text[-7:] for finding in log.findings] == ["node 1."]


@given(st.lists(st.integers(1, 120) | st.integers(1, 500), min_size=1, max_size=20))
def test_collect_views_halving_is_undone(read, lengths_s):
    log = read(collected(514, lengths_s))
    assert log.nodes[2].duration_s == pytest.approx(sum(lengths_s), rel=1e-4)


@pytest.mark.parametrize("stamp", ["", "1700000{} "])
def test_collect_view_on_a_serial_port_and_in_its_own_file(read, stamp):
    cells = (line.split("\t") for line in collected(2, [60] * 3) + collected(514, [60] * 2))
    log = read([stamp.format(ms.zfill(6)) + text for ms, _, text in cells])
    assert ({node: count.duration_s for node, count in log.nodes.items()}, log.findings) == (
        {2: 180, "2.2": 120},
        [],
    )


def test_collect_view_with_lost_and_repeated_packets_and_a_sequence_number_that_wraps(read):
    lines = collected(514, [60] * 300)
    assert "reboot" not in kinds(read(lines))
    log = read([*lines[:3], lines[2].replace("180000", "180900"), *lines[5:9]])
    assert log.nodes[2].duration_s == 7 * 60
    assert kinds(log) == {"duplicate", "gap", "unknown-length", "node-without-records"}
