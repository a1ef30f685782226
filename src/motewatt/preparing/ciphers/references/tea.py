"""TEA with big-endian words. A round is one cycle."""

import struct

DELTA = 0x9E3779B9
MASK = 0xFFFFFFFF


def _step(half: int, total: int, first_key: int, second_key: int) -> int:
    return ((half << 4) + first_key) ^ (half + total) ^ ((half >> 5) + second_key)


def encrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    (left, right), words = struct.unpack(">2I", block), struct.unpack(">4I", key)
    for cycle in range(1, rounds + 1):
        left = left + _step(right, cycle * DELTA, *words[:2]) & MASK
        right = right + _step(left, cycle * DELTA, *words[2:]) & MASK
    return struct.pack(">2I", left, right)


def decrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    (left, right), words = struct.unpack(">2I", block), struct.unpack(">4I", key)
    for cycle in range(32, 32 - rounds, -1):
        right = right - _step(left, cycle * DELTA, *words[2:]) & MASK
        left = left - _step(right, cycle * DELTA, *words[:2]) & MASK
    return struct.pack(">2I", left, right)
