"""Ascon-AEAD128 (NIST SP 800-232), with the state as 40 bytes and the S-box as its equations."""

import struct

from motewatt.preparing.ciphers.bits import chunks, rotate_left, xor

_ROTATIONS = ((19, 28), (61, 39), (1, 6), (10, 17), (7, 41))


def _permute(state: bytes, rounds: int) -> bytes:
    a, b, c, d, e = struct.unpack("<5Q", state)
    for number in range(12 - rounds, 12):
        c ^= (15 - number) << 4 | number
        words = (
            e & b ^ d ^ c & b ^ c ^ b & a ^ b ^ a,
            e ^ d & c ^ d & b ^ d ^ c & b ^ c ^ b ^ a,
            e & d ^ e ^ c ^ b ^ 2**64 - 1,
            e & a ^ e ^ d & a ^ d ^ c ^ b ^ a,
            e & b ^ e ^ d ^ b & a ^ b,
        )
        a, b, c, d, e = (
            word ^ rotate_left(word, -one, 64) ^ rotate_left(word, -two, 64)
            for word, (one, two) in zip(words, _ROTATIONS, strict=True)
        )
    return struct.pack("<5Q", a, b, c, d, e)


def _add(state: bytes, data: bytes, at: int = 0) -> bytes:
    return xor(state, (bytes(at) + data).ljust(40, b"\0"))


def seal(key: bytes, nonce: bytes, associated: bytes, plaintext: bytes) -> tuple[bytes, bytes]:
    state = _add(_permute(struct.pack("<Q", 0x00001000808C0001) + key + nonce, 12), key, 24)
    for part in chunks(associated + b"\1", 16) if associated else ():
        state = _permute(_add(state, part), 8)
    state = _add(state, b"\x80", 39)
    ciphertext = b""
    for index, part in enumerate(chunks(plaintext + b"\1", 16)):
        state = _add(_permute(state, 8) if index else state, part)
        ciphertext += state[:16]
    return ciphertext[: len(plaintext)], xor(_permute(_add(state, key, 16), 12)[24:], key)
