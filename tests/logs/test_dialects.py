"""Each dialect and wrapper, and the damage that real logs have."""

import pytest
from logwriter import HZ, PERIOD, WRAP, WRAPPERS, Node, kinds, network, said, totals

from motewatt.errors import InputError

DIALECTS = ("powertrace", "simple_energest", "energest_line")
CPU, LPM, TX, RX = PERIOD


def periods(count):
    return [count * CPU, count * LPM, 0, count * TX, count * RX]


@pytest.mark.parametrize("wrapper", WRAPPERS)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_any_dialect_in_any_wrapper(read, dialect, wrapper):
    log = read(network(dialect, periods=400, wrapper=wrapper)[0])
    ids = ("m3-1", "m3-2") if wrapper == "iot-lab" else (1, 2)
    assert totals(log) == dict.fromkeys(ids, periods(400))
    assert (log.dialect, log.wrapper) == (dialect.replace("_", "-"), wrapper.split()[0])
    assert log.findings == []
    (start_s, *_), *_, (end_s, *last) = log.nodes[ids[0]].history
    assert last[:5] == periods(400)
    assert end_s - start_s == pytest.approx(3980)


def test_a_state_that_a_dialect_lacks_is_not_zero(read):
    assert read(network("powertrace")[0]).nodes[1].deep_lpm is None
    assert read(network("simple_energest")[0]).nodes[1].deep_lpm == 0


def test_bare_powertrace_lines_are_told_apart_by_address(read):
    assert set(read([*Node(7).powertrace(*PERIOD), "#P" + Node(9).powertrace(*PERIOD)[0]]).nodes) == {7, 9}


def test_sp_lines_add_nothing(read):
    sniffed = "1280 SP 1.0 0 129 3 10 20 10 20 4 30 40 30 40 (channel 129 radio 0.01% / 0.01%)"
    log = read([*Node().powertrace(*PERIOD), sniffed])
    assert (totals(log), log.findings) == ({1: periods(1)}, [])


def test_our_own_deep_sleep_line_divides_lpm(read):
    count = read([*Node().powertrace(*PERIOD), f" 1280 DEEP_LPM 1.0 0 {LPM - 70} {LPM - 70}"]).nodes[1]
    assert (count.lpm, count.deep_lpm, count.firmware) == (70, LPM - 70, "motewatt")


def test_counters_wrap_each_on_its_own_even_while_lines_are_lost(read):
    node = Node()
    lines = [node.powertrace(WRAP // 50, WRAP // 11, 5, WRAP // 17)[0] for _ in range(60)]
    del lines[10:12]
    log = read(lines)
    assert totals(log) == {1: node.totals}
    assert kinds(log) == {"wrap", "gap"}


def test_a_wrap_before_the_log_starts_is_named(read):
    node = Node()
    assert "wrapped-earlier" in kinds(read([node.powertrace(5, WRAP // 10, 1, 1)[0] for _ in range(15)][12:]))


@pytest.mark.parametrize("dialect", DIALECTS)
def test_boots_add_up_even_if_they_print_the_same_lines(read, dialect):
    node, lines = Node(), []
    for length in (3, 4):
        node.reboot()
        lines += [line for _ in range(length) for line in getattr(node, dialect)(*PERIOD)]
    log = read(lines)
    assert (totals(log), kinds(log)) == ({1: periods(7)}, {"reboot"})


def test_a_reboot_that_lost_lines_hide_is_not_a_wrap(read):
    node = Node()
    lines = node.powertrace(*[3 * ticks for ticks in PERIOD])
    node.reboot()
    lines += [node.powertrace(*PERIOD)[0] for _ in range(2)][1:]
    assert totals(read(lines)) == {1: periods(5)}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_file_joined_to_itself_counts_once_but_an_appended_run_counts_again(read, dialect):
    lines = network(dialect)[0]
    twice = read(lines + lines)
    assert (totals(twice)[1], kinds(twice)) == (periods(5), {"duplicate"})
    header = ["-- Log Listener [My simulation]: Started at Fri May 16"]
    assert totals(read(header + lines + header + lines))[1] == periods(10)


@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_line_printed_twice_counts_once(read, dialect):
    node = Node()
    lines = [line for _ in range(4) for line in getattr(node, dialect)(*PERIOD) for _ in range(2)]
    log = read(lines)
    assert (totals(log), kinds(log)) == ({1: periods(4)}, {"duplicate"})


@pytest.mark.parametrize("dialect", ["powertrace", "energest_line"])
def test_swapped_lines_are_no_reboot(read, dialect):
    lines = network(dialect, nodes=1)[0]
    lines[2], lines[3] = lines[3], lines[2]
    assert totals(read(lines)) == {1: periods(5)}


def test_a_16_bit_sequence_number_wraps_without_a_reboot(read):
    node = Node(sequence=65534)
    assert kinds(read([node.energest_line(*PERIOD)[0] for _ in range(4)])) == {"starts-mid-run"}


def test_a_lost_block_is_a_gap_and_a_torn_one_is_dropped(read):
    lines = network("simple_energest", periods=6, nodes=1)[0]
    lines[28] = lines[28][:50] + "[INFO: RPL       ] nbr: end of list"
    log = read(lines[:8] + lines[16:])
    assert totals(log) == {1: periods(4)}
    assert "#1." in said(log, "gap")
    assert "period #3" in said(log, "torn-block")
    assert "line 21" in said(log, "spliced-line")


def test_a_line_that_runs_into_another_nodes_is_not_given_to_the_wrong_node(read):
    lines = network("powertrace")[0]
    log = read([*lines[:-2], lines[-2][:30] + lines[-1]])
    assert totals(log) == {1: periods(4), 2: periods(4)}
    assert "line 9" in said(log, "spliced-line")


def test_a_lost_digit_is_not_a_wrap(read):
    lines = network("powertrace", nodes=1)[0]
    lines[2] = lines[2].replace(str(3 * LPM), str(3 * LPM)[:-1])
    log = read(lines)
    assert totals(log) == {1: periods(5)}
    assert "line 3" in said(log, "garbled")


def test_a_last_line_with_no_end_is_dropped_only_if_it_looks_cut(read):
    text = "\n".join(network("energest_line", nodes=1)[0])
    whole, cut = read(text), read(text[:-1])
    assert (totals(whole)[1], totals(cut)[1]) == (periods(5), periods(4))
    assert kinds(whole) == kinds(cut) == {"unfinished-line"}


def example(cpu, lpm, rx, tx):
    return [
        f" CPU          {cpu:4}s LPM      {lpm:4}s DEEP LPM    0s  Total time {cpu + lpm}s",
        f" Radio LISTEN {rx:4}s TRANSMIT {tx:4}s OFF      {cpu + lpm - rx - tx:4}s",
    ]


def test_the_energest_example_has_listen_first_and_whole_seconds(read):
    log = read(
        [
            "Energest:",
            *example(1, 9, 3, 1),
            *example(2, 18, 6, 1),
            *example(1, 4, 2, 0),
            example(2, 8, 0, 0)[0],
        ]
    )
    assert (totals(log), log.tick_hz) == ({1: [3, 22, 0, 1, 8]}, None)
    assert kinds(log) == {"reboot", "coarse-resolution", "torn-block"}


def tracker(mote, monitored, on, tx):
    keys = {"ON": on, "TX": tx, "RX": 7, "INT": 0, "ONL": 1}
    return [
        f"Sky_{mote} MONITORED {monitored} us",
        *(f"Sky_{mote} {k} {us} us 1,50 %" for k, us in keys.items()),
    ]


def test_powertracker_gives_the_last_snapshot_of_the_radio_alone(read):
    log = read(["AVG ON 99 us 1.00 %", *tracker(3, 1000, 100, 10), *tracker(3, 2000, 300, 40)])
    count = log.nodes[3]
    assert (count.cpu, count.tx, count.rx, count.duration_s) == (None, 40, 260, 0.002)
    assert kinds(log) == {"radio-only", "unknown-lines"}


def test_two_measurements_of_one_radio_are_never_added(read):
    lines = network("powertrace", nodes=1)[0] + tracker(1, 2000, 300, 40)
    assert totals(read(lines)) == {1: periods(5)}
    assert "--dialect powertracker" in said(read(lines), "other-dialect")
    assert totals(read(lines, dialect="powertracker")) == {1: [0, 0, 0, 40, 260]}


@pytest.mark.parametrize(
    ("period", "kind", "words"),
    [
        ((0, 0, 0, 0), "all-zero", "ENERGEST_CONF_ON"),
        ((10 * HZ, 0, 5, 50), "cpu-never-sleeps", "never yields"),
        ((100, 5 * HZ - 100, 5, 50), "clock-mismatch", "--tick-hz 16384"),
        ((100, 625000 - 100, 5, 50), "clock-mismatch", "--tick-hz 62500"),
        ((100, 655360 - 100, 5, 50), "clock-mismatch", "--tick-hz 65536"),
        ((100, 10 * HZ - 100, 5, 10 * HZ - 5), "radio-always-on", "nodes 1, 2"),
    ],
)
@pytest.mark.parametrize("dialect", ["powertrace", "energest_line"])
def test_mistakes_are_named(read, dialect, period, kind, words):
    log = read(network(dialect, periods=20, period=period)[0])
    assert kinds(log) == {kind}
    assert words in said(log, kind)


def test_the_headers_of_a_serial_log_check_the_tick_rate(read):
    lines = Node().simple_energest(100, 60 * 65536 - 100, 5, 50, hz=65536)
    assert "65536 Hz" in said(read(lines), "clock-mismatch")
    assert read(lines, tick_hz=65536).findings == []


def test_native_motes_tick_in_microseconds_unless_the_user_says_otherwise(read):
    lines = network("energest_line", period=(10**7, 0, 5, 50))[0]
    assert (read(lines).tick_hz, read(lines, tick_hz=HZ).tick_hz) == (10**6, HZ)


def test_a_node_that_prints_no_record_is_named(read):
    assert "node 9" in said(read([*network("powertrace")[0], "60000\tID:9\tsink up"]), "node-without-records")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("hello\ncpu = 5\n", r"--pattern.*'cpu = 5'"),
        (" 12 P 1.0 0 5\n", "break off.*line 1"),
    ],
)
def test_a_log_with_no_record_says_why(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content)


def test_too_many_nodes_are_refused(read):
    with pytest.raises(InputError, match=r"mote.log:5001: .*limit of 5,000"):
        read([f"{n}\tID:{n}\tEnergest: 0 1 2 3 4" for n in range(1, 5002)])
