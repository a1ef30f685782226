"""The options of the CC2650's IEEE 802.15.4 commands, and chains of commands."""

import struct

import pytest
from cc26xx.radio import (
    CMDSTA,
    EVEN_IF_PAST,
    LONG_ADDRESS,
    NEVER,
    SEND_US,
    SINCE_START,
    Ieee,
    sender,
    status,
    to_long_address,
)
from cc26xx.script import perform
from hypothesis import given, settings
from hypothesis import strategies as st

ENERGY, CORRELATION, SYNC, BOTH, ONLY_WITH_SYNC = 1, 2, 4, 8, 16
FILTERS, AUTO_PEND, PEND_BY_DEFAULT, DATA_REQUESTS_ONLY, COORDINATOR = 0x0207, 0x10, 0x20, 0x40, 0x80

# A frame that is sent at SEND_US is in its preamble at the second time, and past its sync word at the third.
MOMENTS = {"quiet": 2000, "preamble": SEND_US + 215, "frame": SEND_US + 800}


def busy_by_the_header(options, *, energy, correlation, sync):
    """What ieee_cmd.h says of each bit of ccaOpt."""
    sources = [seen for bit, seen in ((ENERGY, energy), (CORRELATION, correlation)) if options & bit]
    busy = bool(sources) and (all if options & BOTH else any)(sources)
    if not options & SYNC:
        return busy
    return sync and (busy or not sources) if options & ONLY_WITH_SYNC else sync or busy


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 31), min_size=4, max_size=4), st.integers(-95, -70))
def test_the_verdict_combines_the_sources_that_are_chosen(simulate, choices, threshold):
    watcher, expected = Ieee().listen(filtering=0), []
    for moment, time_us in MOMENTS.items():
        watcher.until(time_us)
        on_air = moment != "quiet"
        for options in choices:
            watcher.ring(watcher.place(struct.pack("<HBb", 0x2001, options, threshold)))
            request = watcher.place(struct.pack("<H6x", 0x2403))
            watcher.ring(request).read(request + 4)
            expected.append(
                busy_by_the_header(options, energy=on_air, correlation=on_air, sync=moment == "frame")
            )
    answers = perform(simulate, sender(to_long_address(9)), watcher)[2].answers
    assert [answer & 3 for answer in answers] == expected


@pytest.mark.parametrize(
    ("cca", "verdicts", "warning"),
    [
        ((ENERGY, -90), [0, 1], None),
        ((ENERGY, -40), [0, 0], "may send over its neighbours"),
        ((ENERGY, -60), [0, 1], "though a distant one would not"),
        ((ENERGY, -98), [0, 1], "though real noise would"),
        ((ENERGY, -100), [1, 1], "always seems busy"),
        ((ENERGY | SYNC, -40), [0, 1], None),
        ((CORRELATION, -110), [0, 1], None),
    ],
)
def test_the_threshold_is_compared_with_the_levels_and_warns_where_it_decides(
    simulate, cca, verdicts, warning
):
    watcher = Ieee().listen(cca=cca).until(MOMENTS["quiet"]).assess().until(MOMENTS["frame"]).assess()
    answers = perform(simulate, sender(to_long_address()), watcher, warns=warning)[2].answers
    assert [answer & 3 for answer in answers[1::2]] == verdicts


def test_the_highest_level_and_the_last_frames_are_kept(simulate):
    beacon = struct.pack("<HBHH4x", 0x8000, 1, 0xABCD, 1)
    watcher = Ieee().listen().until(2 * SEND_US).assess()
    trace, _, result = perform(simulate, sender(beacon), watcher)
    assert struct.unpack("<2xbb", struct.pack("<I", result.answers[0])) == (-100, -60)
    last, highest, stamp = struct.unpack("<9xbbxI", result.memory(watcher.counters, 16))
    assert (last, highest) == (-60, -60)
    assert stamp / 4 == pytest.approx((trace.packets[0].start_ns - result.node.run.start_ns) / 1e3, abs=35)


def short(control=0x8861, to=2, source=1, payload=b""):
    return struct.pack("<HBHHH", control, 5, 0xABCD, to, source) + payload


def with_no_destination(control, pan):
    return struct.pack("<HBHH", control, 5, pan, 1)


@pytest.mark.parametrize(
    ("frame", "options", "accepted", "acknowledged"),
    [
        (short(), {}, True, True),
        (short(to=0xFFFF), {}, True, False),
        (short(0xA861), {"filtering": 0x0107}, False, False),
        (short(0x88E1), {"filtering": FILTERS | 1 << 10}, False, False),
        (short(0x8845), {}, True, False),
        (short(0x8845), {"types": 0x0F}, False, False),
        (short(0x8845), {"types": 0x0F, "filtering": FILTERS | 2 << 13}, True, False),
        (with_no_destination(0x8021, 0xABCD), {}, False, False),
        (with_no_destination(0x8021, 0xABCD), {"filtering": FILTERS | COORDINATOR}, True, True),
        (with_no_destination(0x8000, 0x1234), {}, False, False),
        (bytes([2, 0, 5, 0]), {}, True, False),
        (bytes([2, 0, 5, 0]), {"filtering": FILTERS | 1 << 15}, False, False),
    ],
    ids=[
        "own",
        "broadcast",
        "version",
        "reserved bit",
        "reserved type",
        "type off",
        "type changed",
        "to nobody",
        "to the coordinator",
        "foreign beacon",
        "long ack",
        "strict ack",
    ],
)
def test_the_filter_follows_its_options(simulate, frame, options, accepted, acknowledged):
    receiver = Ieee().listen(**options).until(2 * SEND_US)
    trace, _, result = perform(simulate, sender(frame), receiver)
    counters = result.memory(receiver.counters, 8)
    assert (sum(counters[1:6]), counters[7], len(trace.packets)) == (accepted, not accepted, 1 + acknowledged)


@pytest.mark.parametrize(
    ("options", "pending"),
    [
        (AUTO_PEND, [1, 0, 0, 1, 1]),
        (AUTO_PEND | PEND_BY_DEFAULT, [1, 0, 1, 1, 1]),
        (AUTO_PEND | DATA_REQUESTS_ONLY, [0, 0, 0, 0, 1]),
    ],
)
def test_the_pending_bit_follows_the_lists_of_sources(simulate, options, pending):
    frames = (
        short(source=7),
        short(source=8),
        short(source=9),
        to_long_address(),
        short(0x8863, source=7, payload=b"\4"),
    )
    receiver = Ieee()
    shorts = receiver.place(struct.pack("<II6H", 0b110, 0b011, 9, 0xABCD, 7, 0xABCD, 8, 0xABCD))
    longs = receiver.place(struct.pack("<IIQ", 0, 0, 1))
    receiver.listen(entries=5, filtering=FILTERS | options, sources=(1, 3, longs, shorts))
    receiver.ring(receiver.place(struct.pack("<HBB", 0x2003, 3, 0))).until(6 * SEND_US)
    packets = perform(simulate, sender(*frames, entries=5), receiver)[0].packets
    assert [ack.data[0] >> 4 for ack in packets[1::2]] == pending


def csma(radio, *, periods, backoffs=0, then=0, end_us=None):
    end = (NEVER, 0, 0) if end_us is None else (SINCE_START, 0, 4 * end_us)
    return radio.operation(0x2C02, "2xBBBBBBxBII", 5, backoffs, 1, 0, 3, periods, *end, then=then, rule=2)


@pytest.mark.parametrize(
    ("options", "expected", "starts_us"),
    [
        ({"periods": 2}, 0x2400, [SEND_US - 1000 + 2 * 320 + 192]),
        ({"periods": 5}, 0x2401, []),
        ({"periods": 5, "end_us": 500}, 0x2405, []),
    ],
)
def test_csma_backs_off_and_sends_only_on_a_clear_channel(simulate, options, expected, starts_us):
    radio = Ieee().listen()
    access = csma(radio, then=radio.sending(short(0x8841)), **options)
    radio.until(SEND_US - 1000).ring(access).until(2 * SEND_US).read(access)
    trace, _, result = perform(simulate, sender(to_long_address(9)), radio)
    starts = [
        (packet.start_ns - result.node.run.start_ns) / 1e3 for packet in trace.packets if packet.sender == 2
    ]
    assert (status(result.answers[0]), starts) == (expected, pytest.approx(starts_us, abs=35))


def test_csma_tries_again_until_the_frame_has_passed(simulate):
    radio = Ieee().listen()
    access = csma(radio, periods=5, backoffs=20, then=radio.sending(short(0x8841)))
    radio.until(SEND_US - 1000).ring(access).until(20_000)
    trace, _, result = perform(simulate, sender(to_long_address(9)), radio)
    theirs, ours = trace.packets
    tries, exponent = result.memory(access + 19, 2)
    assert ours.start_ns > theirs.end_ns
    assert (tries > 0, exponent) == (True, min(3 + tries, 5))


@pytest.mark.parametrize(
    ("to", "sequence", "filtering", "expected"),
    [
        (LONG_ADDRESS, 5, FILTERS, 0x2403),
        (LONG_ADDRESS, 5, FILTERS | PEND_BY_DEFAULT, 0x2404),
        (LONG_ADDRESS, 6, FILTERS, 0x2405),
        (9, 5, FILTERS, 0x2405),
    ],
)
def test_the_wait_for_an_acknowledgement_ends_with_it_or_times_out(
    simulate, to, sequence, filtering, expected
):
    radio = Ieee().listen(types=0x0B)
    wait = radio.operation(0x2C03, "BBI", sequence, SINCE_START, 4 * 864)
    radio.until(SEND_US).ring(radio.sending(to_long_address(to), then=wait, rule=2)).until(2 * SEND_US).read(
        wait
    )
    _, result, _ = perform(simulate, radio, Ieee().listen(filtering=filtering).until(2 * SEND_US))
    assert status(result.answers[0]) == expected


def test_the_foreground_can_be_stopped_alone_and_ends_with_the_receiver(simulate):
    radio = Ieee()
    wait = radio.operation(0x2C03, "BBI", 0, NEVER, 0)
    radio.run(wait).read(wait).listen(end_us=SEND_US).ring(wait).ring(0x2402 << 16 | 1).read(
        wait, radio.receiver
    )
    answers = perform(simulate, radio.ring(wait).until(SEND_US + 100).read(wait))[1].answers
    assert list(map(status, answers)) == [0x0806, 0x2402, 2, 0x2406]


@pytest.mark.parametrize(("past", "expected"), [(0, 2), (EVEN_IF_PAST, 0x2400)])
def test_an_end_time_that_has_passed_counts_only_if_it_may(simulate, past, expected):
    radio = Ieee().listen(end_us=1, past=past).until(2000)
    assert status(perform(simulate, radio.read(radio.receiver))[1].answers[0]) == expected


def test_a_chain_can_count_branch_and_skip(simulate):
    radio = Ieee()
    last = radio.operation(0x0801)
    skipped = radio.operation(0x0801, then=last)
    count = radio.operation(0x0812, "HI", 3, radio.next_address, then=skipped, rule=2 << 4 | 4)
    answers = perform(simulate, radio.ring(count).until(2000).read(count, skipped, last, count + 12))[
        1
    ].answers
    assert list(map(status, answers)) == [0x0401, 3, 0x0400, 0]


def test_commands_with_no_structure_or_no_such_channel_get_errors(simulate):
    radio = Ieee().listen(channel=30)
    radio.read(radio.receiver).ring(0x0010 << 16 | 1).read(CMDSTA).ring(0x2002 << 16 | 1).read(CMDSTA)
    receiver, *direct = perform(simulate, radio.ring(0x801).read(CMDSTA))[1].answers
    assert (status(receiver), direct) == (0x2800, [0x83] * 3)


def test_what_would_go_otherwise_on_the_chip_says_so(simulate):
    perform(simulate, Ieee().listen(filtering=FILTERS | 8), warns="slotted acknowledgements")
    perform(
        simulate, Ieee().write(0x4008202C, 0).write(0x40082028, 1).read(CMDSTA), warns="had its clock off"
    )
    radio = Ieee()
    radio.run(radio.operation(0x0809, "2xI", 0)).run(radio.operation(0x0801, at_us=2000))
    perform(simulate, radio, warns="radio timer was stopped")
