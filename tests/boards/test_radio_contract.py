"""What firmware/hal/radio.h and a board.yaml's radio promise, and the medium as real firmware meets it."""

import binascii

import pytest
from puppet import BROADCAST, RADIO_BOARDS, Puppet, data_frame, digest, play, slack_us, tick_us

from motewatt.values.boards import load_board
from motewatt.values.job import Link


class Bench:
    """A board, and slots that are long enough to wake a radio, send a frame and have it acknowledged."""

    def __init__(self, name):
        self.board = load_board(name)
        self.radio = radio = self.board.radio
        self.longest = min(radio.max_frame_bytes - 2, 125)
        self.slack_us = slack_us(self.board)
        self.tick_us = tick_us(self.board)
        handling_us = 2 * self.longest * radio.load_us_per_byte + 20 * self.slack_us + 4 * self.tick_us
        exchange_us = 2 * radio.turnaround_us + self.air_us(self.longest) + radio.ack_wait_us
        self.slot_us = self.board.wake_us + radio.startup_us + handling_us + exchange_us + 2000

    def air_us(self, length):
        return (self.radio.overhead_bytes + length + 2) * self.radio.byte_us

    def frame(self, packet):
        """Without what the PHY adds. Its air time tells its length."""
        air_bytes = round((packet.end_ns - packet.start_ns) / 1e3 / self.radio.byte_us)
        return packet.data[self.radio.prefix_bytes :][: air_bytes - self.radio.overhead_bytes - 2]

    def slot(self, number):
        return number * self.slot_us

    def sender(self, frame, *, listen=False, **options):
        """It sends at the start of slot 1."""
        return Puppet(self.board, **options).do("WAKE").load(frame).until(self.slot(1)).send(listen=listen)

    def listener(self, **options):
        return Puppet(self.board, **options).do("WAKE", "LISTEN")

    def reader(self, slots=2, **options):
        """It answers whether a frame waits, and then its length, its end and its digest."""
        return self.listener(**options).until(self.slot(slots)).do("PENDING", "READ", "DIGEST")


@pytest.fixture(params=RADIO_BOARDS)
def bench(request):
    return Bench(request.param)


def got(reader):
    _, length, _, total = reader.answers
    return length, total


def whole(frame):
    return len(frame), digest(frame)


NOTHING = (0, 0)


@pytest.mark.parametrize("length", [9, 40, 125])
def test_a_frame_arrives_whole_and_is_stamped_with_its_end(simulate, bench, length):
    frame = data_frame(2, min(length, bench.longest))
    trace, _, reader = play(simulate, bench.sender(frame), bench.reader().do("PENDING"))
    (packet,) = trace.packets
    assert (bench.frame(packet), packet.heard_by) == (frame, (2,))
    waiting, size, end, total, still_waiting = reader.answers
    assert (waiting, (size, total), still_waiting) == (1, whole(frame), 0)
    allowed = 2 * bench.tick_us + bench.slack_us + bench.radio.byte_us
    assert end * bench.tick_us == pytest.approx(reader.since_start_us(packet.end_ns), abs=allowed)


def test_an_802154_frame_ends_in_the_itu_checksum(simulate, bench):
    if not bench.radio.ieee802154:
        pytest.skip("its PHY has a checksum of its own")
    trace, _ = play(simulate, bench.sender(data_frame(2)))
    mirrored = bytes(int(f"{byte:08b}"[::-1], 2) for byte in trace.packets[0].data)
    assert binascii.crc_hqx(mirrored, 0) == 0


def test_each_byte_costs_its_air_time(simulate, bench):
    (short, one), (longer, other) = (play(simulate, bench.sender(data_frame(2, n))) for n in (20, 21))
    for trace, length in ((short, 20), (longer, 21)):
        (packet,) = trace.packets
        assert (packet.end_ns - packet.start_ns) / 1e3 == pytest.approx(bench.air_us(length), rel=0.001)
    extra_us = other.time_us("tx") - one.time_us("tx")
    assert extra_us == pytest.approx(bench.radio.byte_us, rel=0.02)


def test_sending_takes_a_turnaround_and_returns_when_the_frame_has_left(simulate, bench):
    puppet = (
        Puppet(bench.board).do("WAKE").load(data_frame(2)).mark("setup").send().mark().until(bench.slot(2))
    )
    trace, node = play(simulate, puppet)
    (packet,) = trace.packets
    wait_us = node.since_start_us(packet.start_ns) - node.start_us("setup")
    assert wait_us == pytest.approx(bench.radio.turnaround_us, abs=2 * bench.slack_us)
    after_us = node.start_us("setup") + node.duration_us("setup") - node.since_start_us(packet.end_ns)
    assert 0 <= after_us <= 3 * bench.slack_us + 2 * bench.radio.byte_us
    assert node.time_us("rx") <= 2 * bench.slack_us, "it was to be idle afterwards"


def test_a_loaded_frame_can_be_sent_again_and_replaced(simulate, bench):
    first, second = data_frame(2, 30), data_frame(2, 12, sequence=8)
    trace, _ = play(simulate, bench.sender(first, listen=True).send().load(second).send())
    assert [bench.frame(packet) for packet in trace.packets] == [first, first, second]


def test_every_listed_power_level_reaches_the_ledger(simulate, bench):
    levels = bench.radio.tx_dbm
    _, *nodes = play(simulate, *(bench.sender(data_frame(2), tx_dbm=level) for level in levels), links=[])
    seen = [{state.tx_dbm for state in node.node.states if state.radio == "tx"} for node in nodes]
    assert seen == [{level} for level in levels]


def test_a_frame_that_asks_for_it_is_acknowledged_in_time(simulate, bench):
    sender = bench.sender(data_frame(2, ack=True, sequence=99), listen=True)
    trace, asker, _ = play(
        simulate, sender.until(bench.slot(2)).do("PENDING", "READ", "DIGEST"), bench.reader()
    )
    data, ack = trace.packets
    assert (ack.sender, bench.frame(ack), ack.heard_by) == (2, bytes([2, 0, 99]), (1,))
    assert bench.radio.turnaround_us - 1 <= (ack.start_ns - data.end_ns) / 1e3
    assert (ack.end_ns - data.end_ns) / 1e3 <= bench.radio.ack_wait_us
    assert got(asker) == whole(bytes([2, 0, 99]))


@pytest.mark.parametrize("rest", ["IDLE", "SLEEP"])
def test_a_frame_is_news_and_resting_lets_its_acknowledgement_finish(simulate, bench, rest):
    receiver = bench.listener().until(bench.slot(1)).until(bench.slot(5), "SLEEP_ONCE")
    receiver.mark("setup").do("PENDING", rest).mark("cipher").until(bench.slot(3))
    sender = bench.sender(data_frame(2, ack=True), listen=True).until(bench.slot(2))
    trace, _, node = play(simulate, sender, receiver)
    data, ack = trace.packets
    assert node.answers == [1]
    assert (
        node.start_us("setup")
        <= node.since_start_us(ack.end_ns) + 3 * bench.slack_us + 2 * bench.radio.byte_us
    )
    assert node.start_us("setup") >= node.since_start_us(data.end_ns)
    assert ack.heard_by == (1,)
    assert node.time_us("rx", "cipher") == node.time_us("tx", "cipher") == 0


def test_news_from_before_a_sleep_ends_it_at_once(simulate, bench):
    receiver = bench.listener().until(bench.slot(2), "SPIN_UNTIL")
    receiver.mark("setup").until(bench.slot(5), "SLEEP_ONCE").mark()
    _, _, node = play(simulate, bench.sender(data_frame(2)), receiver)
    assert node.duration_us("setup") <= bench.tick_us + 2 * bench.slack_us


@pytest.mark.parametrize(
    ("frame", "passed"),
    [
        (data_frame(3, ack=True), False),
        (data_frame(2, ack=True, pan=0x1234), False),
        (data_frame(BROADCAST), True),
        (data_frame(2), True),
    ],
    ids=["other-address", "other-pan", "broadcast", "no-request"],
)
def test_the_address_filter_and_frames_that_get_no_acknowledgement(simulate, bench, frame, passed):
    trace, _, reader = play(simulate, bench.sender(frame), bench.reader())
    assert got(reader) == (whole(frame) if passed else NOTHING)
    assert len(trace.packets) == 1


@pytest.mark.parametrize("frame", [data_frame(3, ack=True), data_frame(2, ack=True), b"\xff" * 8, b"\x01"])
def test_raw_mode_passes_everything_and_acknowledges_nothing(simulate, bench, frame):
    trace, _, reader = play(simulate, bench.sender(frame, raw=True), bench.reader(raw=True))
    assert got(reader) == whole(frame)
    assert len(trace.packets) == 1


def test_two_frames_wait_in_order(simulate, bench):
    first, second = data_frame(2, 20), data_frame(2, 25, sequence=8)
    sender = bench.sender(first).load(second).until(bench.slot(2)).send()
    receiver = bench.listener().until(bench.slot(3)).do("IDLE", "READ", "DIGEST", "READ", "DIGEST", "READ")
    _, _, node = play(simulate, sender, receiver)
    size, end, total, next_size, next_end, next_total, none, _ = node.answers
    assert ((size, total), (next_size, next_total), none) == (whole(first), whole(second), 0)
    assert next_end > end


@pytest.mark.parametrize("calls", [(), ("WAKE",), ("WAKE", "LISTEN", "IDLE"), ("WAKE", "LISTEN", "SLEEP")])
def test_a_radio_that_does_not_listen_hears_nothing(simulate, bench, calls):
    receiver = Puppet(bench.board).do(*calls).until(bench.slot(2)).do("PENDING")
    trace, _, node = play(simulate, bench.sender(data_frame(2)), receiver)
    assert (trace.packets[0].heard_by, node.answers) == ((), [0])


def test_the_receiver_needs_its_turnaround(simulate, bench):
    margin_us = 2 * bench.tick_us + 3 * bench.slack_us
    late_us = bench.radio.overhead_bytes * bench.radio.byte_us + margin_us
    early, late = (
        Puppet(bench.board).do("WAKE").until(bench.slot(1) + offset).do("LISTEN").until(bench.slot(2))
        for offset in (-margin_us, late_us)
    )
    trace, *_ = play(simulate, bench.sender(data_frame(BROADCAST)), early, late)
    assert trace.packets[0].heard_by == (2,)


def test_a_frame_that_idling_cut_short_does_not_spoil_the_next(simulate, bench):
    first, second = data_frame(2, bench.longest), data_frame(2, 20, sequence=8)
    sender = bench.sender(first).load(second).until(bench.slot(2)).send()
    middle_us = bench.slot(1) + bench.radio.turnaround_us + bench.air_us(bench.longest) / 2
    receiver = bench.listener().until(middle_us).do("IDLE", "LISTEN").until(bench.slot(3))
    _, _, node = play(simulate, sender, receiver.do("READ", "DIGEST", "READ", "DIGEST"))
    read = [(node.answers[i], node.answers[i + 2]) for i in (0, 3)]
    assert [frame for frame in read if frame[0]] == [whole(second)]


def test_the_channel_is_busy_only_during_a_neighbours_frame(simulate, bench):
    middle_us = bench.slot(1) + bench.radio.turnaround_us + bench.air_us(bench.longest) / 2
    watchers = [bench.listener(raw=True) for _ in range(2)]
    for watcher in watchers:
        watcher.do("CLEAR", "RECEIVING").until(middle_us).do("CLEAR", "RECEIVING")
        watcher.until(bench.slot(2)).do("CLEAR", "RECEIVING")
    _, _, near, far = play(
        simulate, bench.sender(data_frame(9, bench.longest)), *watchers, links=[Link(1, 2)]
    )
    assert near.answers == [1, 0, 0, 1, 1, 0]
    assert far.answers == [1, 0, 1, 0, 1, 0]


def test_frames_collide_only_where_both_are_heard(simulate, bench):
    frame = data_frame(BROADCAST, 40)
    senders = bench.sender(frame), bench.sender(data_frame(BROADCAST, 40, sequence=8))
    links = [Link(1, 3), Link(2, 3), Link(1, 4)]
    trace, _, _, between, aside, beyond = play(
        simulate, *senders, *(bench.reader() for _ in range(3)), links=links
    )
    assert (got(between), got(aside), got(beyond)) == (NOTHING, whole(frame), NOTHING)
    assert [packet.heard_by for packet in trace.packets] == [(4,), ()]


def test_a_link_loses_its_share_as_the_seed_decides(simulate, bench):
    sender, receiver = Puppet(bench.board).do("WAKE").load(data_frame(2, 9)), bench.listener()
    for slot in range(1, 25):
        sender.until(bench.slot(slot)).send()
        receiver.until(bench.slot(slot + 0.9)).do("READ")
    patterns = []
    for seed in (1, 2):
        trace, _, node = play(simulate, sender, receiver, links=[Link(1, 2, 0.5)], seed=seed)
        patterns.append([length > 0 for length in node.answers[::2]])
        assert patterns[-1] == [packet.heard_by == (2,) for packet in trace.packets]
    assert patterns[0] != patterns[1]
    assert 12 <= sum(map(sum, patterns)) <= 36, "48 fair tosses, within 3.5 standard deviations"


def test_the_boards_worst_case_times_hold(simulate, bench):
    frame = data_frame(2, bench.longest)
    sender = Puppet(bench.board).until(bench.slot(1)).mark("setup").do("WAKE").mark("send").load(frame).mark()
    receiver = bench.listener().until(bench.slot(3)).mark("receive").do("READ").mark()
    _, first, second = play(simulate, sender.until(bench.slot(2)).send(), receiver)
    assert second.answers[0] == len(frame)
    assert first.duration_us("setup") <= bench.radio.startup_us + bench.slack_us
    limit_us = len(frame) * bench.radio.load_us_per_byte + bench.slack_us
    assert first.duration_us("send") <= limit_us
    assert second.duration_us("receive") <= limit_us


def test_the_radio_works_again_after_a_deep_sleep(simulate, bench):
    later_us = bench.slot(2) + 200_000
    frame = data_frame(2, ack=True, sequence=8)
    sender = bench.sender(data_frame(2)).do("SLEEP").until(later_us).do("WAKE").load(frame)
    sender.until(later_us + bench.slot(1)).send()
    receiver = bench.listener().until(bench.slot(2)).do("READ", "SLEEP").mark("setup").until(later_us).mark()
    receiver.do("WAKE", "LISTEN").until(later_us + bench.slot(2)).do("READ", "DIGEST")
    trace, _, node = play(simulate, sender, receiver)
    assert (node.answers[2], node.answers[4]) == whole(frame)
    assert len(trace.packets) == 3
    assert node.time_us("deep_lpm", "setup") > 190_000
    assert {state.radio for state, _ in node.node.times(node.node.phases["setup"])} <= set(
        bench.radio.rest_states
    )


def test_powertrace_counts_the_radio_with_its_acknowledgements(simulate, bench):
    exchanges = 4
    sender, receiver = (
        Puppet(bench.board).do("WAKE").load(data_frame(2, ack=True)),
        Puppet(bench.board).do("WAKE"),
    )
    for slot in range(2, 2 * exchanges + 1, 2):
        sender.until(bench.slot(slot)).send(listen=True).until(bench.slot(slot + 1)).do("READ", "IDLE")
        receiver.until(bench.slot(slot - 0.5)).do("LISTEN").until(bench.slot(slot + 1)).do("READ", "IDLE")
    _, *nodes = play(simulate, sender, receiver)
    for node in nodes:
        assert node.time_us("tx") >= exchanges * bench.air_us(3)
        for column in ("tx", "rx"):
            allowed = exchanges * (2 * bench.tick_us + 2 * bench.slack_us + bench.radio.turnaround_us)
            assert node.counted_us[column] == pytest.approx(node.time_us(column), abs=allowed)
