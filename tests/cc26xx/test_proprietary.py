"""What the CC1310's receivers take and refuse, and its carrier sense."""

import struct

import pytest
from cc26xx.radio import ABSOLUTE, NEVER, NOW, SEND_US, SINCE_START, Radio, status
from cc26xx.script import perform

SYNC_WORD, BYTE_US, TURNAROUND_US = 0x930B51DE, 160, 100
LEVEL, CORRELATION, BOTH, END_IF_BUSY, END_IF_IDLE, IDLE_AT_TIMEOUT = 1, 2, 4, 8, 16, 32
OK, IDLE, BUSY, IDLE_TIMEOUT, BUSY_TIMEOUT, LISTENING = 0x3400, 0x3407, 0x3408, 0x3409, 0x340A, 2


class Proprietary(Radio):
    """50 kbit/s unless told otherwise, with a sync word of 32 bits, a byte for the length and a 16-bit CRC."""

    def __init__(self, *, rate=0x8000, preamble=4, whitening=0):
        super().__init__("cc1310")
        tune = self.operation(0x0803, "HH6x", 868, 0)
        fields = (0x321, rate << 8 | 15, 0x24, preamble, whitening << 13 | 0xA0, 0, 0xA73F)
        self.ring(self.operation(0x3807, "HIBBHHH9x", *fields, then=tune, rule=2)).wait_for(
            tune, 0x0400 << 16
        )

    def send(self, payload=b"\x07payload", *, sync_word=SYNC_WORD, preamble_us=None):
        packet = self.place(bytes([len(payload)]) + payload)
        preamble = (NOW, 0) if preamble_us is None else (SINCE_START, 4 * preamble_us)
        fields = (8, 8, 1 + len(payload), *preamble, sync_word, packet)
        return self.until(SEND_US).run(self.operation(0x3803, "BBHxBIII", *fields))

    def listen(
        self, *, options=0x08, other_sync_word=0, length_offset=0, addresses=b"", end_us=None, sniff=b""
    ):
        """For one packet, which is stored with its status behind it."""
        end = (NEVER, 0) if end_us is None else (ABSOLUTE, 4 * end_us)
        header = (SYNC_WORD, other_sync_word, 100, 8 << 11 | 8, len(addresses) << 11 | 2, length_offset)
        pointers = (self.place(addresses), self.queue(1, 24), 0)
        command, layout = 0x3809 if sniff else 0x3804, f"BBIIHHHbBIIII{len(sniff)}s"
        self.receiver = self.operation(command, layout, options, 0x80, *header, *end, *pointers, sniff)
        return self.ring(self.receiver)

    def outcome(self, time_us=4 * SEND_US):
        return self.until(time_us).read(self.receiver)


def sensing(options, *, threshold=-90, samples=1, end_us=1000):
    return struct.pack("<BbBBHxBI", options, threshold, samples, samples, 4 * 400, SINCE_START, 4 * end_us)


@pytest.mark.parametrize(
    ("setup", "sync_word", "expected"),
    [
        ({}, SYNC_WORD, OK),
        ({"preamble": 8}, SYNC_WORD, OK),
        ({}, SYNC_WORD + 1, LISTENING),
        ({"rate": 0x10000}, SYNC_WORD, LISTENING),
        ({"whitening": 1}, SYNC_WORD, LISTENING),
    ],
)
def test_a_packet_is_heard_only_with_the_same_sync_word_rate_and_coding(simulate, setup, sync_word, expected):
    _, _, result = perform(
        simulate, Proprietary(**setup).send(sync_word=sync_word), Proprietary().listen().outcome()
    )
    assert status(result.answers[0]) == expected


def test_the_status_names_the_sync_word_and_the_address(simulate):
    receiver = Proprietary().listen(other_sync_word=0x12345678, addresses=b"\5\6\7").outcome()
    _, _, result = perform(simulate, Proprietary().send(sync_word=0x12345678), receiver)
    assert result.memory(receiver.entries[0] + 8, 10) == b"\x09\x07payload" + bytes([1 << 5 | 2])


def test_a_packet_for_another_address_is_passed_over(simulate):
    _, _, result = perform(simulate, Proprietary().send(), Proprietary().listen(addresses=b"\5\6").outcome())
    assert status(result.answers[0]) == LISTENING


def test_a_packet_of_another_length_than_expected_is_damaged(simulate):
    receiver = Proprietary().listen(length_offset=-1).outcome()
    _, _, result = perform(simulate, Proprietary().send(), receiver, warns="another length")
    assert status(result.answers[0]) == 0x3406


@pytest.mark.parametrize(("options", "expected"), [(0x08, OK), (0x48, 0x3402)])
def test_the_end_trigger_cuts_a_packet_only_if_it_may(simulate, options, expected):
    receiver = Proprietary().listen(options=options, end_us=SEND_US + 2000).outcome()
    assert status(perform(simulate, Proprietary().send(), receiver)[2].answers[0]) == expected


@pytest.mark.parametrize(
    ("settings", "on_air", "expected", "time_us", "warning"),
    [
        (sensing(LEVEL | END_IF_IDLE), False, IDLE, 228, None),
        (sensing(LEVEL | END_IF_IDLE, samples=3), False, IDLE, 484, None),
        (sensing(LEVEL | END_IF_BUSY), False, IDLE, 1000, None),
        (sensing(LEVEL | END_IF_BUSY), True, BUSY, 228, None),
        (sensing(LEVEL | END_IF_IDLE), True, BUSY, 1000, None),
        (sensing(CORRELATION | END_IF_IDLE), False, IDLE, 612, None),
        (sensing(LEVEL, end_us=150), True, BUSY_TIMEOUT, 150, None),
        (sensing(LEVEL | IDLE_AT_TIMEOUT, end_us=150), True, IDLE_TIMEOUT, 150, None),
        (sensing(LEVEL | CORRELATION, threshold=-40), True, BUSY, 1000, "-40 dBm"),
        (sensing(LEVEL | CORRELATION | BOTH, threshold=-40), True, IDLE, 1000, "-40 dBm"),
    ],
    ids=range(10),
)
def test_carrier_sense_follows_its_sources_and_ends(simulate, settings, on_air, expected, time_us, warning):
    radio = Proprietary()
    sense = radio.operation(0x3805, "2x12s", settings)
    radio.until(SEND_US + 300 if on_air else 1500).mark("setup").run(sense).mark().read(sense)
    _, _, result = perform(simulate, Proprietary().send(), radio, warns=warning)
    assert status(result.answers[0]) == expected
    assert result.cpu_us()["active"] == pytest.approx(time_us + 8, abs=5)


@pytest.mark.parametrize(("wakes_us", "expected"), [(1500, IDLE), (SEND_US + 3000, OK)])
def test_a_sniffing_receiver_stays_on_only_for_a_long_preamble(simulate, wakes_us, expected):
    receiver = Proprietary().until(wakes_us).listen(sniff=sensing(LEVEL | END_IF_IDLE | END_IF_BUSY))
    trace, _, result = perform(simulate, Proprietary().send(preamble_us=4900), receiver.outcome())
    (packet,) = trace.packets
    assert status(result.answers[0]) == expected
    assert (packet.end_ns - packet.start_ns) / 1e3 == 4900 - TURNAROUND_US + (4 + 1 + 8 + 2) * BYTE_US
