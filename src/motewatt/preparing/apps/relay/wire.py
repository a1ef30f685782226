"""Records and frames as firmware/net/link.c makes them: their sizes, and how to read them from a trace."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from motewatt.values.boards import Radio
from motewatt.values.trace import Packet

MAX_FRAME_BYTES = 125
CHECKSUM_BYTES = 2
HEADER_BYTES = 10
"""802.15.4's, with short addresses, and the dispatch byte."""
NAME_BYTES = 4
STAMP_BYTES = 4
_DISPATCH_RECORDS, _DISPATCH_SYNC = 0x20, 0x3F


@dataclass(frozen=True)
class Wire:
    radio: Radio
    raw: bool
    message_bytes: int
    rounds: int
    """The cipher's, if records carry a round counter; else 0."""
    state_bytes: int
    """What a record grows by while some of its rounds are done, but not all."""

    @property
    def frame_bytes(self) -> int:
        return min(MAX_FRAME_BYTES, self.radio.max_frame_bytes - CHECKSUM_BYTES)

    @property
    def header_bytes(self) -> int:
        return 0 if self.raw else HEADER_BYTES

    @property
    def room(self) -> int:
        return self.frame_bytes - self.header_bytes

    @property
    def body_at(self) -> int:
        return NAME_BYTES + bool(self.rounds)

    def record_bytes(self, counter: int = 0) -> int:
        return self.body_at + self.message_bytes + self.state_bytes * (0 < counter < self.rounds)

    def frames(self, counter: int, records: int = 1) -> tuple[int, ...]:
        """The lengths of the frames that carry them, without checksums."""
        total = records * self.record_bytes(counter) - NAME_BYTES * self.raw
        return tuple(self.header_bytes + min(self.room, total - at) for at in range(0, total, self.room))

    def air_bytes(self, packet: Packet) -> int:
        return round((packet.end_ns - packet.start_ns) / 1000 / self.radio.byte_us)

    def frame_of(self, packet: Packet) -> bytes:
        """What the firmware handed to the radio, or an acknowledgement."""
        length = self.air_bytes(packet) - self.radio.overhead_bytes - CHECKSUM_BYTES
        return packet.data[self.radio.prefix_bytes :][: max(length, 0)]


@dataclass(frozen=True)
class Frame:
    """An 802.15.4 frame with records in it."""

    packet: Packet
    receiver: int
    sequence: int
    fragment: int
    content: bytes


@dataclass(frozen=True)
class Record:
    source: int
    number: int
    counter: int
    message: bytes
    end_ns: int
    """When its last frame ended."""


def data_frames(wire: Wire, packets: Iterable[Packet]) -> Iterator[Frame]:
    """Leaves out acknowledgements and sync frames."""
    for packet in packets:
        data = wire.frame_of(packet)
        if len(data) > HEADER_BYTES and data[HEADER_BYTES - 1] != _DISPATCH_SYNC:
            fragment = data[HEADER_BYTES - 1] - _DISPATCH_RECORDS
            yield Frame(packet, int.from_bytes(data[5:7], "little"), data[2], fragment, data[HEADER_BYTES:])


def without_repeats(frames: Iterable[Frame]) -> Iterator[Frame]:
    last: dict[tuple[int, int], int] = {}
    for frame in frames:
        link = frame.packet.sender, frame.receiver
        if last.get(link) != frame.sequence:
            last[link] = frame.sequence
            yield frame


def records_in(wire: Wire, frames: Iterable[Frame]) -> Iterator[Record]:
    """Puts together what one node heard."""
    parts: dict[int, tuple[int, bytes]] = {}
    for frame in without_repeats(frames):
        sequence, data = parts.pop(frame.packet.sender, (None, b""))
        if frame.fragment == 0:
            data = b""
        elif sequence != (frame.sequence - 1) % 256:
            continue
        data += frame.content
        while data and (record := read_record(wire, data, frame.packet.end_ns)):
            yield record
            data = data[wire.record_bytes(record.counter) :]
        if data:
            parts[frame.packet.sender] = frame.sequence, data


def read_record(wire: Wire, data: bytes, end_ns: int) -> Record | None:
    """The first in `data`, if it is all there."""
    counter = data[NAME_BYTES] if wire.rounds else 0
    if len(data) < wire.record_bytes(counter):
        return None
    source, number = (int.from_bytes(data[at : at + 2], "little") for at in (0, 2))
    return Record(source, number, counter, data[wire.body_at :][: wire.message_bytes], end_ns)
