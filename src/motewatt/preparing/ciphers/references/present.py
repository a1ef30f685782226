"""PRESENT on whole numbers, as its paper states it."""

import functools

from motewatt.preparing.ciphers.bits import rotate_left

_ROUNDS = 31
_DIGITS, _SBOX = "0123456789abcdef", "c56b90ad3ef84712"
_FORWARD, _INVERSE = str.maketrans(_DIGITS, _SBOX), str.maketrans(_SBOX, _DIGITS)


def _substitute(value: int, box: dict[int, int], nibbles: int = 16) -> int:
    return int(f"{value:0{nibbles}x}".translate(box), 16)


def _move_bits(state: int, stride: int) -> int:
    """Bit i goes to 16i modulo 63 with a stride of 4, and comes back with one of 16."""
    bits = f"{state:064b}"
    return int("".join(bits[start::stride] for start in range(stride)), 2)


@functools.lru_cache(maxsize=16)
def _round_keys(key: bytes) -> list[int]:
    width, register = 8 * len(key), int.from_bytes(key)
    nibbles, counter_at = (1, 15) if width == 80 else (2, 62)
    keys = []
    for counter in range(1, _ROUNDS + 2):
        keys.append(register >> width - 64)
        top, rest = divmod(rotate_left(register, 61, width), 1 << width - 4 * nibbles)
        register = (_substitute(top, _FORWARD, nibbles) << width - 4 * nibbles | rest) ^ counter << counter_at
    return keys


def encrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    keys, state = _round_keys(key), int.from_bytes(block)
    for round_key in keys[:rounds]:
        state = _move_bits(_substitute(state ^ round_key, _FORWARD), 4)
    return (state ^ keys[-1] if rounds == _ROUNDS else state).to_bytes(8)


def decrypt(key: bytes, block: bytes, rounds: int) -> bytes:
    keys = _round_keys(key)[::-1]
    state = int.from_bytes(block) ^ keys[0]
    for round_key in keys[1 : rounds + 1]:
        state = _substitute(_move_bits(state, 16), _INVERSE) ^ round_key
    return state.to_bytes(8)
