"""The RF core's commands, as Contiki-NG's drivers use them, and the CC1310's framing."""

import csv
import struct

import pytest
from cc26xx.radio import (
    ABORT,
    CMDSTA,
    FLAGS,
    GET_RSSI,
    HARDWARE_FLAGS,
    LONG_ADDRESS,
    RADIO_TIMER,
    SEND_US,
    STOP,
    Ieee,
    Ieee802154g,
    Radio,
    sender,
    status,
    to_long_address,
)
from cc26xx.script import attempt, perform
from puppet import Puppet, data_frame, play

from motewatt.values.boards import load_board


def test_a_frame_for_a_long_address_is_acknowledged_and_stamped_with_its_start(simulate):
    frame, receiver = to_long_address(), Ieee().listen().until(2 * SEND_US)
    trace, _, result = perform(simulate, sender(frame), receiver.read(FLAGS))
    data, ack = trace.packets
    assert (ack.data[:3], ack.start_ns - data.end_ns) == (bytes([2, 0, 5]), 192_000)
    entry = struct.unpack("<4xB3xB40sbBI", result.memory(receiver.entries[0], 55))
    assert entry[:5] == (3, 46, frame, -60, 63)
    assert entry[5] / 4 == pytest.approx((data.start_ns - result.node.run.start_ns) / 1e3, abs=35)
    assert result.memory(receiver.counters, 9) == bytes([1, 0, 1, 0, 0, 0, 0, 0, 0])
    assert result.answers[0] & 0xFF0020 == 0x810020


def test_frames_for_others_and_frames_with_no_room_get_no_acknowledgement(simulate):
    frames = to_long_address(LONG_ADDRESS + 1), to_long_address(), to_long_address()
    receiver = Ieee().listen(entries=1).until(4 * SEND_US)
    trace, _, result = perform(simulate, sender(*frames), receiver)
    assert [packet.sender for packet in trace.packets] == [1, 1, 2, 1]
    assert result.memory(receiver.counters + 7, 2) == bytes([1, 1]), "one ignored, one without room"


def test_the_filter_can_be_switched_off_and_other_channels_stay_unheard(simulate):
    near, far = Ieee().listen(), Ieee().listen(channel=25)
    near.ring(near.place(struct.pack("<HHB", 0x2002, 0, 0xFF)))
    for radio in (near, far):
        radio.until(2 * SEND_US).read(radio.entries[0] + 4)
    trace, _, *results = perform(simulate, sender(to_long_address(9)), near, far)
    assert ([result.answers[0] & 0xFF for result in results], len(trace.packets)) == ([3, 0], 1)


def test_the_assessment_is_invalid_then_clear_then_busy_with_a_sync_word(simulate):
    watcher = Ieee().listen().assess().until(2000).assess().until(SEND_US + 800).assess()
    watcher.read(watcher.entries[0] + 4).until(SEND_US + 1900).assess()
    answers = perform(simulate, sender(to_long_address()), watcher)[2].answers
    assert answers.pop(6) & 0xFF == 2, "the entry is busy"
    rssi = [(word >> 16 & 0xFF) - 256 for word in answers[::2]]
    assert list(zip(rssi, answers[1::2], strict=True)) == [(-128, 0x2A), (-100, 0), (-60, 0x55), (-128, 0x15)]


def test_a_timed_transmission_suspends_the_receiver_and_a_chain_can_end_it(simulate):
    radio = Ieee().listen()
    send = radio.sending(data_frame(2), at_us=SEND_US, then=radio.operation(0x2C04), rule=2)
    radio.ring(send).read(send).ring(send).read(CMDSTA).until(SEND_US + 500).read(radio.receiver, send)
    trace, result = perform(simulate, radio.until(2 * SEND_US).read(radio.receiver, send))
    assert result.answers.pop(1) == 0x86, "a second operation is refused"
    assert list(map(status, result.answers)) == [1, 0x2001, 2, 0x2407, 0x2400]
    assert (trace.packets[0].start_ns - result.node.run.start_ns) / 1e3 == pytest.approx(
        SEND_US + 192, abs=35
    )


@pytest.mark.parametrize(
    ("command", "end_us", "packets", "expected"),
    [(ABORT, None, 1, 0x2407), (STOP, None, 2, 0x2402), (None, SEND_US + 800, 2, 0x2400)],
)
def test_only_an_abort_cuts_the_frame_in_hand(simulate, command, end_us, packets, expected):
    receiver = Ieee().listen(end_us=end_us).until(SEND_US + 800)
    if command:
        receiver.ring(command)
    receiver.until(2 * SEND_US).read(receiver.receiver)
    trace, _, result = perform(simulate, sender(to_long_address()), receiver)
    assert (len(trace.packets), status(result.answers[0])) == (packets, expected)


def test_the_radio_timer_keeps_its_count_across_a_power_down(simulate):
    radio = Radio()
    radio.run(radio.operation(0x0809, "2xI", 0)).rom(14, 6, 1).until(5000).rom(14, 5, 1).wait_for(
        0x4008219C, 1
    )
    stop = radio.operation(0x0809, "2xI", 0)
    radio.write(0x60040000, 0x7FF).run(radio.operation(0x080A, "2xI", 1000)).until(8000).read(RADIO_TIMER)
    count, offset = perform(simulate, radio.run(stop).read(stop + 16))[1].answers
    assert (count, offset) == (pytest.approx(1000 + 4 * 8000, abs=80), pytest.approx(1000, abs=1))


def test_commands_out_of_place_get_the_chips_errors(simulate):
    radio = Ieee()
    untuned, late = radio.sending(b"abc"), radio.operation(0x0801, at_us=1)
    radio.run(untuned).run(late).read(untuned, late).ring(0x30000000).read(CMDSTA).ring(GET_RSSI).read(CMDSTA)
    no_synthesiser, past, pointer, context = perform(simulate, radio)[1].answers
    assert (status(no_synthesiser), status(past), pointer, context) == (0x2802, 0x0800, 0x81, 0x85)


def test_what_is_not_modelled_is_named(simulate):
    radio = Ieee()
    radio.run(radio.operation(0x2802, "10x")).ring(radio.place(struct.pack("<HH", 0x0010, 0x9331)))
    first, second = attempt(simulate, radio).warnings
    assert "command 0x2802" in first.text
    assert "taken as 5 dBm" in second.text
    bluetooth = Radio()
    assert "Bluetooth" in attempt(simulate, bluetooth.run(bluetooth.operation(0x0802, "10x"))).fault.text
    assert "24 MHz crystal" in attempt(simulate, Ieee(crystal=False).listen()).fault.text


@pytest.mark.parametrize("crc_bytes", [2, 4])
def test_the_advanced_commands_carry_a_header_and_stop_at_a_full_queue(simulate, crc_bytes):
    payload = bytes(range(20))
    transmitter = Ieee802154g().until(SEND_US).send(payload, crc_bytes).send(payload, crc_bytes)
    receiver = Ieee802154g().listen().until(2000).read(HARDWARE_FLAGS).until(SEND_US + 2000)
    receiver.read(HARDWARE_FLAGS).ring(GET_RSSI).read(CMDSTA).until(15_000).read(receiver.receiver)
    trace, _, result = perform(simulate, transmitter, receiver)
    assert trace.packets[0].end_ns - trace.packets[0].start_ns == (3 + 3 + 2 + 20 + crc_bytes) * 160_000
    assert struct.unpack("<4xB3xH20sb4xB", result.memory(receiver.entries[0], 36)) == (3, 26, payload, -60, 0)
    assert [*result.answers[:3], status(result.answers[3])] == [0, 0x20, (256 - 60) << 16 | 1, 0x3801]


def raw_tx_us(simulate, sizes):
    senders = [Puppet(load_board("cc1310"), raw=True).do("WAKE").load(bytes(size)).send() for size in sizes]
    return [node.time_us("tx") for node in play(simulate, *senders, links=[])[1:]]


def test_a_raw_frame_on_the_cc1310_takes_14_bytes_of_framing_at_200_kbit(simulate):
    assert raw_tx_us(simulate, [1, 5, 125]) == pytest.approx([600, 760, 5560], abs=0.01)


def test_the_cc1310s_air_times_are_those_that_hung_and_hsu_measured(simulate, shared):
    with (shared / "papers" / "hung-2018-cc1310.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["mode"] == "none"]
    ours = raw_tx_us(simulate, [int(row["payload_bytes"]) for row in rows])
    assert ours == pytest.approx([float(row["transmit_us"]) for row in rows], rel=0.003)


@pytest.mark.parametrize("board", ["cc2650", "cc1310"])
def test_the_driver_hears_again_once_a_full_queue_is_read(simulate, board):
    transmitter = Puppet(load_board(board)).do("WAKE").load(data_frame(2))
    for slot in (1, 2, 3, 4, 5, 7):
        transmitter.until(slot * SEND_US).send()
    receiver = Puppet(load_board(board)).do("WAKE", "LISTEN").until(6 * SEND_US).do(*["READ"] * 5)
    _, _, node = play(simulate, transmitter, receiver.until(8 * SEND_US).do("READ"))
    assert node.answers[::2] == [20, 20, 20, 20, 0, 20]


def test_the_radio_can_be_set_up_before_the_crystal_as_tis_driver_does(simulate):
    radio = Ieee(crystal=False).write(0x40091010, 1).write(0x400CA040, 1).rom(0, 14).listen().until(2000)
    radio.read(radio.receiver).ring(ABORT).write(0x40044100, 1)
    untuned = radio.sending(b"abc")
    assert list(map(status, perform(simulate, radio.run(untuned).read(untuned))[1].answers)) == [2, 0x2802]
