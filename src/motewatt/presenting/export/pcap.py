"""The air as a capture file for Wireshark."""

import struct
from collections.abc import Iterable
from enum import IntEnum

from motewatt.values.trace import Packet

_NANOSECOND_MAGIC = 0xA1B23C4D


class LinkType(IntEnum):
    """From tcpdump's list of link-layer header types."""

    PRIVATE = 147
    IEEE802154 = 195
    IEEE802154_NO_FCS = 230


def pcap(packets: Iterable[Packet], link: LinkType = LinkType.IEEE802154) -> bytes:
    """Each frame is dated at its first bit of preamble."""
    parts = [struct.pack("<IHHiIII", _NANOSECOND_MAGIC, 2, 4, 0, 0, 65535, link)]
    for packet in packets:
        data = packet.data[:-2] if link == LinkType.IEEE802154_NO_FCS else packet.data
        parts.append(struct.pack("<IIII", *divmod(packet.start_ns, 10**9), len(data), len(data)) + data)
    return b"".join(parts)
