"""AES round by round (FIPS 197). Whole messages with all the rounds go to `cryptography` instead."""

import functools

from motewatt.preparing.ciphers.bits import rotate_left, xor


def _times(a: int, b: int) -> int:
    product = 0
    for bit in range(8):
        product ^= a * (b >> bit & 1)
        a = a << 1 ^ (0x11B if a & 0x80 else 0)
    return product


@functools.cache
def _multiples(factor: int) -> bytes:
    return bytes(_times(value, factor) for value in range(256))


@functools.cache
def _sbox() -> bytes:
    powers = [1]
    while len(powers) < 255:
        powers.append(_times(powers[-1], 3))
    inverses = [0, *(powers[-powers.index(value)] for value in range(1, 256))]
    return bytes(
        functools.reduce(int.__xor__, (rotate_left(x, n, 8) for n in range(5)), 0x63) for x in inverses
    )


@functools.lru_cache(maxsize=16)
def _round_keys(key: bytes) -> list[bytes]:
    words = [key[at : at + 4] for at in range(0, len(key), 4)]
    count, constant = len(words), 1
    for index in range(count, 4 * (count + 7)):
        word = words[-1]
        if index % count == 0:
            word = xor((word[1:] + word[:1]).translate(_sbox()), bytes([constant, 0, 0, 0]))
            constant = _times(constant, 2)
        elif count == 8 and index % count == 4:
            word = word.translate(_sbox())
        words.append(xor(words[-count], word))
    return [b"".join(words[at : at + 4]) for at in range(0, len(words), 4)]


def _shift(state: bytes, direction: int) -> bytes:
    return bytes(state[(at + direction * 4 * (at % 4)) % 16] for at in range(16))


def _mix(state: bytes, factors: tuple[int, ...]) -> bytes:
    mixed = bytes(16)
    for offset, factor in enumerate(factors):
        rotated = bytes(state[at - at % 4 + (at + offset) % 4] for at in range(16))
        mixed = xor(mixed, rotated.translate(_multiples(factor)))
    return mixed


def encrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    keys = _round_keys(key)
    state = xor(block, keys[0])
    for number in range(1, rounds + 1):
        state = _shift(state.translate(_sbox()), 1)
        state = xor(_mix(state, (2, 3, 1, 1)) if number < len(keys) - 1 else state, keys[number])
    return state


def decrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    keys = _round_keys(key)[::-1]
    state = xor(block, keys[0])
    for number in range(1, rounds + 1):
        state = xor(bytes(map(_sbox().index, _shift(state, -1))), keys[number])
        if number < len(keys) - 1:
            state = _mix(state, (14, 11, 13, 9))
    return state
