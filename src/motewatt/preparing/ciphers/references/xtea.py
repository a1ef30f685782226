"""XTEA with big-endian words. A round is one cycle, which is two Feistel steps."""

import struct

from motewatt.preparing.ciphers.references.tea import DELTA, MASK


def _run(key: bytes, block: bytes, steps: range, sign: int) -> bytes:
    halves, words = list(struct.unpack(">2I", block)), struct.unpack(">4I", key)
    for step in steps:
        side, total = step % 2, (step + 1) // 2 * DELTA
        other = halves[1 - side]
        change = ((other << 4 ^ other >> 5) + other) ^ (total + words[total >> 11 * side & 3])
        halves[side] = halves[side] + sign * change & MASK
    return struct.pack(">2I", *halves)


def encrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    return _run(key, block, range(2 * rounds), 1)


def decrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    return _run(key, block, range(63, 63 - 2 * rounds, -1), -1)
