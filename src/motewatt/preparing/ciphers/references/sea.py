"""SEA with a 96-bit block, least significant word first. A word is one byte unless `size` says otherwise."""

import functools

from motewatt.preparing.ciphers.bits import chunks, rotate_left, xor

_ROUNDS = 51
_SBOX = (0, 5, 6, 7, 4, 3, 1, 2)


def _substitute(words: list[int], width: int) -> list[int]:
    inputs = (sum((word >> bit & 1) << place for place, word in enumerate(words)) for bit in range(width))
    outputs = [_SBOX[value] for value in inputs]
    a, b, c = (sum((value >> word & 1) << bit for bit, value in enumerate(outputs)) for word in range(3))
    return [rotate_left(a, -1, width), b, rotate_left(c, 1, width)]


def _scramble(half: bytes, key: bytes, size: int) -> bytes:
    sums = [
        (int.from_bytes(x, "little") + int.from_bytes(y, "little")) % 256**size
        for x, y in zip(chunks(half, size), chunks(key, size), strict=True)
    ]
    triples = (_substitute(sums[at : at + 3], 8 * size) for at in range(0, len(sums), 3))
    return b"".join(word.to_bytes(size, "little") for triple in triples for word in triple)


def _rotate(half: bytes, by: int) -> bytes:
    return half[-by:] + half[:-by]


@functools.lru_cache(maxsize=16)
def _round_keys(key: bytes, size: int) -> list[bytes]:
    left, right = key[:6], key[6:]
    keys = [right]
    for step in range(1, _ROUNDS):
        constant = bytes([min(step, _ROUNDS - step), 0, 0, 0, 0, 0])
        left, right = right, xor(left, _rotate(_scramble(right, constant, size), size))
        if step == _ROUNDS // 2:
            left, right = right, left
        keys.append(right if step <= _ROUNDS // 2 else left)
    return keys


def encrypt(key: bytes, block: bytes, rounds: int, size: int = 1) -> bytes:
    left, right = block[:6], block[6:]
    for round_key in _round_keys(key, size)[:rounds]:
        left, right = right, xor(_rotate(left, size), _scramble(right, round_key, size))
    return right + left if rounds == _ROUNDS else left + right


def decrypt(key: bytes, block: bytes, rounds: int, size: int = 1) -> bytes:
    left, right = block[:6], block[6:]
    for round_key in _round_keys(key, size)[:rounds]:
        left, right = right, _rotate(xor(left, _scramble(right, round_key, size)), -size)
    return right + left if rounds == _ROUNDS else left + right
