"""Checks the cipher keys against each other, fills in what follows, and empties what does not apply."""

from collections.abc import Iterable
from typing import TypeVar

from motewatt.errors import BadKeyError, PointSkipped
from motewatt.preparing.ciphers.accelerators import accelerator_keys
from motewatt.preparing.ciphers.modes import MODES, Mode
from motewatt.scenario.ciphers import Cipher, bundled_ciphers
from motewatt.scenario.views import SuiteKeys

K = TypeVar("K", bound=SuiteKeys)


def resolve(point: K, cipher: Cipher) -> K:
    """Resolving the result again changes nothing."""
    mode = MODES[point.mode or "ecb"] if cipher.interface == "block" else None
    point = resolve_payload(point).but(cipher=cipher.name, mode=point.mode if mode else None)
    point = _resolve_key(point, cipher, mode.mac_key_bytes if mode else 0)
    subject = f"{cipher.name} in {point.mode}" if mode else cipher.name
    if mode and mode.wide and cipher.block_bytes != 16:
        raise PointSkipped(f"{point.mode} needs 16-byte blocks, and {cipher.name} has {cipher.block_bytes}.")

    tags = [size for size in mode.tag_bytes if size <= cipher.block_bytes] if mode else cipher.tag_bytes
    if tags and point.tag_bytes not in tags:
        if point.given("tag_bytes"):
            raise PointSkipped(f"{subject} has tags of {_either(tags)} bytes, not {point.tag_bytes}.")
        point = point.but(tag_bytes=max(tags))
    nonces = nonce_lengths(cipher, mode)
    if nonces[0] and point.iv is not None and len(point.iv) not in nonces:
        raise PointSkipped(f"{subject} takes an `iv` of {_either(nonces)} bytes, not {len(point.iv)}.")
    _check_rounds(point, cipher)

    applies = {
        "tag_bytes": bool(tags),
        "iv": nonces[0] > 0,
        "padding": bool(mode and mode.pads),
        "associated": mode.associates if mode else bool(tags),
    } | dict.fromkeys(accelerator_keys(but=cipher.accelerator), False)
    point = point.but(**{key: None for key, used in applies.items() if not used})
    return point.but(source=(), cflags=None) if cipher.name in bundled_ciphers() else point


def resolve_payload(point: K) -> K:
    if point.plaintext is None:
        return point
    size = len(point.plaintext)
    if point.given("payload") and point.payload != size:
        raise BadKeyError("payload", f"is {point.payload}, but `plaintext` has {size} bytes. Leave one out.")
    return point.but(payload=size)


def nonce_lengths(cipher: Cipher, mode: Mode | None) -> list[int]:
    """The default first."""
    return list(mode.nonce_bytes or [cipher.block_bytes]) if mode else [cipher.nonce_bytes]


def _resolve_key(point: K, cipher: Cipher, mac_key_bytes: int) -> K:
    if not cipher.rounds:
        return point.but(key=None, key_bits=None)
    wanted = point.key_bits if point.given("key_bits") else None
    lengths = _either(cipher.rounds)
    if point.key is not None:
        bits = 8 * len(point.key)
        # A Poly1305-AES key is the cipher's key and then r, which may be left to the seed.
        fits = [size for size in (bits - 8 * mac_key_bytes, bits) if size in cipher.rounds]
        if not fits:
            digits = _either(size // 4 for size in cipher.rounds)
            raise BadKeyError("key", f"has {bits} bits. {cipher.name} takes {lengths}: {digits} hex digits.")
        if wanted not in (None, *fits):
            raise BadKeyError("key_bits", f"is {wanted}, but `key` has {bits} bits. Leave one out.")
        return point.but(key_bits=wanted or fits[0])
    if wanted is None:
        return point.but(key_bits=point.key_bits if point.key_bits in cipher.rounds else min(cipher.rounds))
    if wanted in cipher.rounds:
        return point
    problem = f"{cipher.name} takes keys of {lengths} bits, not {wanted}."
    # Another cipher's length is what a sweep over ciphers and lengths must produce. Any other is a slip.
    if any(wanted in other.rounds for other in bundled_ciphers().values()):
        raise PointSkipped(problem)
    raise BadKeyError("key_bits", problem)


def _check_rounds(point: SuiteKeys, cipher: Cipher) -> None:
    total = cipher.rounds.get(point.key_bits or 0, 0)
    if point.rounds in (None, total):
        return
    if cipher.interface == "message" or not cipher.round_ranges:
        raise PointSkipped(f"{cipher.name} cannot run only some of its rounds.")
    if (point.rounds or 0) > total:
        raise PointSkipped(f"{cipher.name} has {total} rounds with this key, not {point.rounds}.")


def _either(numbers: Iterable[int]) -> str:
    *others, last = map(str, sorted(numbers))
    return f"{', '.join(others)} or {last}" if others else last
