"""The modes of operation on the host: what each needs, and what it makes of a message."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from motewatt.preparing.ciphers.bits import chunks, xor

Block = Callable[[bytes], bytes]
"""A block cipher in one direction, under one key."""


@dataclass(frozen=True)
class Inputs:
    nonce: bytes
    associated: bytes
    data: bytes
    """Already padded, if the mode pads."""
    tag_bytes: int
    block_bytes: int
    mac_key: bytes = b""


def pad(data: bytes, block_bytes: int, padding: str | None) -> bytes:
    if padding == "pkcs7":
        missing = block_bytes - len(data) % block_bytes
        return data + bytes([missing]) * missing
    return data + bytes(-len(data) % block_bytes)


def _ecb(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    return b"".join(map(block, chunks(given.data, given.block_bytes))), b""


def _chain(block: Block, iv: bytes, data: bytes) -> list[bytes]:
    """The IV, and then each block of CBC's ciphertext."""
    return list(itertools.accumulate(chunks(data, len(iv)), lambda a, b: block(xor(a, b)), initial=iv))


def _cbc(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    return b"".join(_chain(block, given.nonce, given.data)[1:]), b""


def _keystream(block: Block, counter: bytes, data: bytes) -> bytes:
    size, start = len(counter), int.from_bytes(counter)
    return b"".join(
        xor(part, block(((start + index) % 256**size).to_bytes(size)))
        for index, part in enumerate(chunks(data, size))
    )


def _ctr(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    return _keystream(block, given.nonce, given.data), b""


def _cbc_mac(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    zeros = bytes(given.block_bytes)
    return given.data, _chain(block, zeros, given.data or zeros)[-1]


def _ccm(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    width = 15 - len(given.nonce)
    flags = 64 * bool(given.associated) + 4 * max(given.tag_bytes - 2, 0) + width - 1
    text = bytes([flags]) + given.nonce + len(given.data).to_bytes(width)
    if given.associated:
        text += pad(len(given.associated).to_bytes(2) + given.associated, 16, "zero")
    mac = _chain(block, bytes(16), text + pad(given.data, 16, "zero"))[-1]
    both = _keystream(block, bytes([width - 1]) + given.nonce + bytes(width), mac + given.data)
    return both[16:], both[:16]


def _gcm(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    both = _keystream(block, given.nonce + (1).to_bytes(4), bytes(16) + given.data)
    mask, ciphertext = both[:16], both[16:]
    lengths = (8 * len(given.associated)).to_bytes(8) + (8 * len(ciphertext)).to_bytes(8)
    hash_key, total = int.from_bytes(block(bytes(16))), 0
    for part in chunks(pad(given.associated, 16, "zero") + pad(ciphertext, 16, "zero") + lengths, 16):
        factor, total = total ^ int.from_bytes(part), 0
        for bit in range(128):
            total = total >> 1 ^ (0xE1 << 120) * (total & 1) ^ hash_key * (factor >> bit & 1)
    return ciphertext, xor(total.to_bytes(16), mask)


def _poly1305(block: Block, given: Inputs) -> tuple[bytes, bytes]:
    r, total = int.from_bytes(given.mac_key, "little") & 0x0FFFFFFC0FFFFFFC0FFFFFFC0FFFFFFF, 0
    for part in chunks(given.data, 16):
        total = (total + int.from_bytes(part + b"\1", "little")) * r % (2**130 - 5)
    total += int.from_bytes(block(given.nonce), "little")
    return given.data, (total % 2**128).to_bytes(16, "little")


@dataclass(frozen=True)
class Mode:
    seal: Callable[[Block, Inputs], tuple[bytes, bytes]]
    """Gives the data as it is sent, and the whole tag."""
    nonce_bytes: Sequence[int] | None
    """The default first. None is one block."""
    tag_bytes: Sequence[int] = ()
    pads: bool = False
    inverts: bool = False
    """Whether opening runs the cipher backwards. These modes also send their padding."""
    associates: bool = False
    wide: bool = False
    """Whether it is defined for 16-byte blocks only."""
    mac_key_bytes: int = 0


MODES = {
    "ecb": Mode(_ecb, (0,), pads=True, inverts=True),
    "cbc": Mode(_cbc, None, pads=True, inverts=True),
    "ctr": Mode(_ctr, None),
    "ccm": Mode(_ccm, range(13, 6, -1), (0, *range(4, 17, 2)), associates=True, wide=True),
    "gcm": Mode(_gcm, (12,), (4, 8, *range(12, 17)), associates=True, wide=True),
    "cbc-mac": Mode(_cbc_mac, (0,), range(4, 17), pads=True),
    "poly1305": Mode(_poly1305, (16,), range(4, 17), wide=True, mac_key_bytes=16),
}


def unchain(block: Block, nonce: bytes, ciphertext: bytes, block_bytes: int) -> bytes:
    """CBC decryption, or with no nonce ECB's."""
    plain = b"".join(map(block, chunks(ciphertext, block_bytes)))
    return xor(plain, nonce + ciphertext) if nonce else plain
