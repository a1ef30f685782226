"""The RF core's modes and options. Addresses and bits are from TI's hw_rfcore headers."""

import struct

import pytest
from cc2538.steps import Steps, perform

RF = 0x40088000
TX_MEMORY, SOURCE_TABLE, SRCRESINDEX, PAN_ID = RF + 0x200, RF + 0x400, RF + 0x58C, RF + 0x5C8
SRCEXTPENDEN, SRCSHORTPENDEN, SRCSHORTEN, SRCEXTEN = RF + 0x590, RF + 0x59C, RF + 0x60C, RF + 0x618
FRMFILT0, FRMFILT1, SRCMATCH, FRMCTRL0, FRMCTRL1 = (RF + n for n in (0x600, 0x604, 0x608, 0x624, 0x628))
FREQCTRL, TXPOWER, FSMSTAT1, FIFOPCTRL, FSMCTRL = (RF + n for n in (0x63C, 0x640, 0x64C, 0x650, 0x654))
CCACTRL0, CCACTRL1, RSSI, RSSISTAT, RXFIFOCNT = (RF + n for n in (0x658, 0x65C, 0x660, 0x664, 0x66C))
MTCTRL, MTIRQM, MTIRQF, MTMSEL, MTM0 = range(RF + 0x804, RF + 0x818, 4)
MTMOVF0, RFDATA, RFERRF, RFIRQF0, RFST = (RF + n for n in (0x824, 0x828, 0x82C, 0x834, 0x838))
ISRXON, ISACK, ISACKPEND, ISNACK, ISTXON, ISTXONCCA, ISRFOFF = 0xE3, 0xE6, 0xE7, 0xE8, 0xE9, 0xEA, 0xEF
TX_ACTIVE, CCA, SFD = 0x02, 0x10, 0x20
CLOCK_CTRL, PMCTL, RCGCRFC, SLEEP_TIMER = 0x400D2000, 0x400D2058, 0x400D20A8, 0x400D5040
PAN, ADDRESS, PEER, LONG_PEER = 0xABCD, 1, 0x0302, 0x1112131415161718


def radio():
    steps = Steps().write(RCGCRFC, 1, 1, 1).write(TXPOWER, 0xD5).write(FIFOPCTRL, 127)
    return steps.write(PAN_ID, *struct.pack("<HH", PAN, ADDRESS))


def listening(frame_control=0x60):
    return radio().write(FRMCTRL0, frame_control).write(RFST, ISRXON)


def load(steps, frame):
    return steps.feed(RFDATA, [len(frame) + 2, *frame])


def sending(*frames, first_us=1000):
    steps = radio()
    for i, frame in enumerate(frames):
        load(steps, frame).until(first_us + 3000 * i).write(RFST, ISTXON).wait_for(FSMSTAT1, TX_ACTIVE, 0)
    return steps


def data(destination=ADDRESS, payload=bytes(20)):
    return struct.pack("<HBHHH", 0x8861, 7, PAN, destination, PEER) + payload


def acknowledgements(trace):
    """The pending bit of each."""
    return [packet.data[0] >> 4 & 1 for packet in trace.packets if packet.data[0] & 7 == 2]


@pytest.mark.parametrize(
    ("mode", "threshold_dbm", "clear", "warning"),
    [
        (0, -81, [1, 1, 1], None),
        (1, -81, [1, 0, 0], None),
        (2, -81, [1, 1, 0], None),
        (3, -81, [1, 0, 0], None),
        (2, -40, [1, 1, 0], None),
        (1, -60, [1, 0, 0], "a distant one would not"),
        (1, -40, [1, 1, 1], "no frame reaches the threshold"),
        (3, -40, [1, 1, 0], "no frame reaches the threshold"),
        (1, -98, [0, 0, 0], "always seems busy"),
        (3, -105, [0, 0, 0], "always seems busy"),
    ],
)
def test_cca_in_silence_in_a_preamble_and_in_a_frame(simulate, mode, threshold_dbm, clear, warning):
    steps = listening(0x40).write(CCACTRL0, threshold_dbm + 73 & 0xFF, mode << 3 | 2)
    for time_us in (900, 1280, 1900):
        steps.until(time_us).wait_for(RSSISTAT, 1).read(FSMSTAT1, RSSI)
    _, result, _ = perform(simulate, steps, sending(data()), warns=[warning] if warning else [])
    assert [bool(status & CCA) for status in result.answers[::2]] == clear
    assert [(rssi ^ 128) - 128 - 73 for rssi in result.answers[1::2]] == [-100, -50, -50]


def test_the_threshold_at_reset_never_lets_a_frame_go(simulate):
    steps = load(listening(), data()).until(1000).write(RFST, ISTXONCCA).until(3000)
    assert perform(simulate, steps, warns=["-105 dBm"])[0].packets == ()


@pytest.mark.parametrize("extended", [False, True])
def test_a_data_request_from_a_listed_source_is_told_of_pending_data(simulate, extended):
    def command(source, identifier):
        layout, control = ("<HBHHQB", 0xC863) if extended else ("<HBHHHB", 0x8863)
        return struct.pack(layout, control, 7, PAN, ADDRESS, source, identifier)

    peer = LONG_PEER if extended else PEER
    entry = struct.pack("<Q", peer) if extended else struct.pack("<HH", PAN, peer)
    steps = listening().write(SOURCE_TABLE + 4 * 8, *entry)
    steps.write(SRCEXTEN if extended else SRCSHORTEN, 4).write(
        SRCEXTPENDEN if extended else SRCSHORTPENDEN, 4
    )
    for i in range(3):
        steps.until(3500 + 3000 * i).read(SRCRESINDEX)
    trace, result, _ = perform(simulate, steps, sending(command(peer, 4), command(peer, 1), command(9, 4)))
    index = 0x21 if extended else 2
    assert (acknowledgements(trace), result.answers) == ([1, 0, 0], [0x40 | index, index, 0x3F])


@pytest.mark.parametrize(
    ("frame_control", "strobe", "expected"), [(0x40, ISACK, [0]), (0x40, ISACKPEND, [1]), (0x60, ISNACK, [])]
)
def test_a_strobe_during_a_frame_decides_its_acknowledgement(simulate, frame_control, strobe, expected):
    steps = listening(frame_control).wait_for(FSMSTAT1, SFD).write(RFST, strobe).until(4000)
    trace, result, _ = perform(simulate, steps.read(RFERRF).write(RFST, strobe).read(RFERRF), sending(data()))
    assert (acknowledgements(trace), result.answers) == (expected, [0, 0x40])


@pytest.mark.parametrize(
    ("control", "pan", "coordinator", "accepted"),
    [(0x8001, PAN, 1, 1), (0x8001, PAN, 0, 0), (0x8001, 5, 1, 0), (0x8000, PAN, 0, 1), (0x8000, 5, 0, 0)],
)
def test_a_frame_with_no_destination_is_filtered_by_its_pan(simulate, control, pan, coordinator, accepted):
    frame = struct.pack("<HBHH", control, 7, pan, PEER) + bytes(4)
    steps = listening().write(FRMFILT0, 0x0D | coordinator << 1).until(3000).read(RXFIFOCNT)
    assert perform(simulate, steps, sending(frame))[1].answers == [accepted * (len(frame) + 3)]


@pytest.mark.parametrize(("time_out", "frames"), [(1, 1), (0, 2)])
def test_the_receiver_pauses_after_a_frame(simulate, time_out, frames):
    """The first frame ends near 2,380 us, and the second's delimiter comes about 90 us later."""
    steps = listening(0x40).write(FSMCTRL, time_out).until(5000).read(RXFIFOCNT)
    _, result, *_ = perform(simulate, steps, sending(data()), sending(data(), first_us=2110))
    assert result.answers == [frames * (len(data()) + 3)]


def test_the_fifo_interrupts_again_for_a_frame_that_waits(simulate):
    frame = data(payload=b"")
    steps = listening(0x40).until(6000).write(RFIRQF0, 0)
    for _ in range(2):
        steps.read(*[RFDATA] * (len(frame) + 3), RFIRQF0).write(RFIRQF0, 0)
    answers = perform(simulate, steps, sending(frame, frame))[1].answers
    assert answers[len(frame) + 3 :: len(frame) + 4] == [4, 0]


def test_a_frame_can_be_written_straight_to_the_fifos_memory(simulate):
    steps = radio().write(FRMCTRL1, 2).write(TX_MEMORY, 7, *b"hello").write(RFST, ISTXON).until(2000)
    assert [packet.data[:-2] for packet in perform(simulate, steps)[0].packets] == [b"hello"]


def test_a_test_signal_is_priced_as_sending(simulate):
    steps = radio().write(FRMCTRL0, 0x42).until(1000).write(RFST, ISTXON).until(6000).write(RFST, ISRFOFF)
    _, result = perform(simulate, steps.until(9000), warns=["other nodes do not hear it"])
    sending_ns = sum(ns for state, ns in result.node.times(result.node.run) if state.radio == "tx")
    assert sending_ns == pytest.approx(5e6, abs=40e3)


def sleep_in(steps, mode, ticks):
    """Until that tick, as Contiki-NG's lpm_enter() does."""
    steps.write(SLEEP_TIMER + 4, ticks >> 8).write(SLEEP_TIMER, ticks & 0xFF).write(PMCTL, mode)
    steps.write(CLOCK_CTRL, 0x10101).wait_for(CLOCK_CTRL + 4, 1 << 16).sleep(deep=True)
    return steps.write(CLOCK_CTRL, 0x20000).wait_for(CLOCK_CTRL + 4, 1 << 16, 0)


@pytest.mark.parametrize(("mode", "sent", "then"), [(1, 1, []), (2, 0, ["That one frame is lost"])])
def test_sleeping_between_loading_and_sending_a_frame(simulate, mode, sent, then):
    """Contiki-NG's TSCH does this when a slot's interrupt comes in the middle of lpm_enter()."""
    steps = sleep_in(load(listening(), data()), mode, 100).write(RFST, ISTXON).until(7000)
    trace, _ = perform(simulate, steps, warns=["off until its next strobe", *then])
    assert len(trace.packets) == sent


@pytest.mark.parametrize(
    ("address", "value", "effect"),
    [
        (FRMFILT0, 0x1D, "such frames are accepted"),
        (FRMFILT1, 0xF8, "always rejected"),
        (FRMCTRL0, 0x50, "not the peak"),
        (FSMCTRL, 3, "too early"),
        (RF + 0x6A0, 0x8D, "preamble of 8 bytes"),
        (RF + 0x6E4, 0x18, "sent as usual"),
        (RF + 0x6FC, 8, "priced as usual"),
        (RF + 0x794, 10, "never times out"),
        (FREQCTRL, 18, "as if on channel 12"),
        (TXPOWER, 0xF5, "next setting below, 5 dBm"),
        (RFST, 0xEE, "Nothing is sent"),
    ],
)
def test_a_setting_that_is_not_followed_says_what_that_does(simulate, address, value, effect):
    steps = load(radio(), data()).write(address, value).write(RFST, ISTXON).until(3000)
    perform(simulate, steps, warns=[effect])


def test_a_receivers_test_mode_matters_only_when_a_frame_comes(simulate):
    perform(simulate, listening(0x48).until(3000))
    perform(simulate, listening(0x48).until(3000), sending(data()), warns=["missed a frame"])


def test_trims_read_back_in_silence(simulate):
    trims = [RF + n for n in (0x6A4, 0x6AC, 0x6B8, 0x6C8, 0x7AC, 0x7E8, 0x800)]
    steps = radio()
    for address in trims:
        steps.write(address, 9)
    assert perform(simulate, steps.read(*trims))[1].answers == [9] * len(trims)


def mac_timer(period):
    return radio().write(MTMSEL, 2).write(MTM0, period & 0xFF, period >> 8)


@pytest.mark.parametrize(
    ("select", "address", "value", "flag", "ticks"),
    [
        (0x02, MTM0, 0x00, 0x01, 3072),
        (0x03, MTM0, 0xC8, 0x02, 200),
        (0x04, MTM0, 0xFA, 0x04, 250),
        (0x20, MTMOVF0, 5, 0x08, 5 * 3072),
        (0x30, MTMOVF0, 7, 0x10, 7 * 3072),
        (0x40, MTMOVF0, 9, 0x20, 9 * 3072),
    ],
)
def test_the_mac_timers_interrupts_wake_the_cpu(simulate, select, address, value, flag, ticks):
    steps = mac_timer(3072).write(MTMSEL, select).write(address, value).write(MTIRQM, flag)
    steps.write(0xE000E104, 1 << 1).write(MTCTRL, 1).mark("setup").sleep(deep=False).mark().read(MTIRQF)
    _, result = perform(simulate, steps)
    assert result.answers[0] & flag
    assert result.duration_us() == pytest.approx(ticks / 32, abs=2)


@pytest.mark.parametrize(("synchronous", "lost_us"), [(2, 0), (0, 10_000)])
def test_a_synchronous_start_makes_up_for_the_pause(simulate, synchronous, lost_us):
    steps = mac_timer(3200).until(1000).write(MTCTRL, 1).until(3000).write(MTCTRL, synchronous)
    steps.until(13_000).write(MTCTRL, synchronous | 1).until(15_050).write(MTMSEL, 0).read(MTMOVF0)
    assert perform(simulate, steps)[1].answers == [(14_000 - lost_us) // 100]


def test_the_mac_timer_stands_still_in_pm1(simulate):
    steps = sleep_in(mac_timer(32_000).write(MTCTRL, 1), 1, 1000).write(MTMSEL, 0).read(MTMOVF0)
    assert perform(simulate, steps)[1].answers == [0]
