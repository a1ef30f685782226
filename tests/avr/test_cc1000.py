"""Frames that are fed to the medium byte by byte. tests/boards/ checks the rest of the radio's contract."""

import binascii
import struct

import pytest

from motewatt.values.boards import load_board
from motewatt.values.job import Job, Link, NodeSetup

RADIO = load_board("mica2").radio


def frame_to(node, size):
    return struct.pack("<HBHHH", 0x8861, 7, 0xABCD, node, 1) + bytes(range(size - 9))


def with_checksum(frame):
    """The standard library's CRC-16 runs from the high bit, and 802.15.4's from the low one."""
    mirror = bytes(int(f"{n:08b}"[::-1], 2) for n in range(256))
    return frame + binascii.crc_hqx(frame.translate(mirror), 0).to_bytes(2, "big").translate(mirror)


@pytest.fixture
def exchange(compile_for, simulate):
    def exchange(*plans):
        image = compile_for("mica2", "cc1000.c")
        nodes = tuple(
            NodeSetup(node, image, (("plan", struct.pack("<HHB", node, tick, len(frame)) + frame),))
            for node, tick, frame in plans
        )
        links = tuple(Link(a.id, b.id) for a in nodes for b in nodes if a is not b)
        trace = simulate(Job("mica2", nodes, limit_ns=10**9, links=links))
        assert (trace.fault, trace.warnings) == (None, ())
        return trace

    return exchange


@pytest.mark.parametrize("size", [9, 125])
def test_a_frame_and_its_acknowledgement(exchange, size):
    frame = frame_to(2, size)
    trace = exchange((1, 300, frame), (2, 0, b""))
    data, ack = trace.packets
    assert (data.data, data.heard_by) == (with_checksum(frame), (2,))
    assert (ack.data, ack.heard_by) == (with_checksum(b"\x02\x00\x07"), (1,))
    assert data.end_ns - data.start_ns == pytest.approx((9 + size + 2) * 8 / 19200 * 1e9, abs=2)
    assert RADIO.ack_wait_us - 300 < (ack.end_ns - data.end_ns) / 1000 < RADIO.ack_wait_us - 50
    assert [node.serial[0].text for node in trace.nodes] == ["020007", frame.hex()]


def test_overlapping_frames_are_lost(exchange):
    trace = exchange((1, 300, frame_to(2, 40)), (2, 0, b""), (3, 340, frame_to(2, 20)))
    assert [(packet.sender, packet.heard_by) for packet in trace.packets] == [(1, ()), (3, ())]
    assert trace.node(2).serial[0].text == ""
