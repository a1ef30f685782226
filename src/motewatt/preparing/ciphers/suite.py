"""A point's cipher, mode and key: how to build them, what to load, and what must come out."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic

from motewatt.errors import PointSkipped
from motewatt.preparing.build import Firmware, Unit
from motewatt.preparing.ciphers.accelerators import accelerator_keys, attach
from motewatt.preparing.ciphers.bits import xor
from motewatt.preparing.ciphers.modes import MODES, Inputs, pad, unchain
from motewatt.preparing.ciphers.own_code import find_cipher, user_units
from motewatt.preparing.ciphers.reference import reference_of
from motewatt.preparing.ciphers.resolve import K, nonce_lengths, resolve
from motewatt.preparing.ciphers.standard import AES_SHAPES, seal_aes
from motewatt.scenario.keys.cipher import CipherKeys
from motewatt.scenario.views import SuiteKeys
from motewatt.values.paths import FIRMWARE

SUITE_KEYS = frozenset(CipherKeys.model_fields) - {"rounds", "function"} | accelerator_keys()
"""The scenario keys of any app that runs a cipher."""

Witness = Callable[[SuiteKeys], bytes]
"""Gives the output of a bench. It stands in for the host reference of a cipher that has none."""


@dataclass(frozen=True)
class Footprint:
    flash_bytes: int
    ram_bytes: int
    """Without the stack, which only a run can tell."""


def footprint(firmware: Firmware, units: list[Unit]) -> Footprint:
    paths = [unit.path for unit in units]
    return Footprint(
        *(sum(sizes[path] for path in paths) for sizes in (firmware.flash_bytes, firmware.ram_bytes))
    )


def draw(seed: int, purpose: str, size: int) -> bytes:
    """The same on every machine. A longer draw starts with the shorter one."""
    return hashlib.shake_128(f"motewatt {purpose} {seed}".encode()).digest(size)


def vary(data: bytes, source: int, sequence: int) -> bytes:
    """As message_vary() in firmware/modes/message.h."""
    return xor(data, (source << 16 | sequence & 0xFFFF).to_bytes(4, "little")) + data[4:]


class Suite(Generic[K]):
    """Making one checks the cipher keys, and raises BadKeyError or PointSkipped. It runs no tool."""

    def __init__(self, point: K, witness: Witness | None = None) -> None:
        self.cipher = find_cipher(point)
        self.point = point = resolve(point, self.cipher)
        """With the values that follow from others, and None for keys that do not apply."""
        self._mode = MODES[point.mode] if point.mode else None
        self._attachment = attach(point, self.cipher)
        self._reference = reference_of(self.cipher)
        self._witness = witness

        self.block_bytes = self.cipher.block_bytes
        self.rounds = self.cipher.rounds.get(point.key_bits or 0, 0)
        """All that the cipher has."""
        self.round_ranges = self._mode is not None and self.cipher.round_ranges
        self.nonce_bytes = len(point.iv) if point.iv else nonce_lengths(self.cipher, self._mode)[0]
        self.tag_bytes = point.tag_bytes or 0
        self.inverts = self._mode is not None and self._mode.inverts
        """Whether opening a message runs the cipher backwards."""
        self.padding_bytes = len(self.padded(bytes(point.payload))) - point.payload if self.inverts else 0
        self.message_bytes = point.payload + self.padding_bytes + self.tag_bytes
        """Of a sealed message, without its nonce."""
        self.associated = point.associated or b""

        self._cipher_key_bytes = (point.key_bits or 0) // 8
        size = self._cipher_key_bytes + (self._mode.mac_key_bytes if self._mode else 0)
        self.key = ((point.key or b"") + draw(point.seed, "key", size))[:size]
        self.coprocessor = self._attachment.coprocessor
        """For `NodeSetup.coprocessor`."""
        self.verified = True if self._reference else None
        """The `verified` column, once the outputs have matched `sealed`."""

    @property
    def notes(self) -> tuple[str, ...]:
        unchecked = (
            f"{self.cipher.name} has no host reference, so its outputs are not verified. They were only "
            "checked against the same code on one node."
        )
        return (*self._attachment.notes, *(() if self._reference else (unchecked,)))

    def plaintext(self, source: int = 0, sequence: int = 0) -> bytes:
        """With no arguments, the one to load. Firmware varies it only if `point.plaintext` is None."""
        if self.point.plaintext is not None:
            return self.point.plaintext
        return vary(draw(self.point.seed, "plaintext", self.point.payload), source, sequence)

    def nonce(self, source: int = 0, sequence: int = 0) -> bytes:
        """With no arguments, the one to load. Firmware varies it only if `point.iv` is None."""
        if self.point.iv is not None:
            return self.point.iv
        nonce = draw(self.point.seed, "nonce", self.nonce_bytes)
        if self.point.mode == "ctr":
            # Counting from zero, one packet's counter never runs into the next one's.
            nonce = nonce[:-2] + bytes(2)
        return vary(nonce, source, sequence)

    def padded(self, plaintext: bytes) -> bytes:
        return pad(plaintext, self.block_bytes, self.point.padding) if self.point.padding else plaintext

    def flags(self, *, opens: bool = True) -> tuple[str, ...]:
        """For any C file that includes cipher.h or message.h. Without `opens`, it only ever seals."""
        defines = {
            "CIPHER_BLOCK_BYTES": self.block_bytes,
            "CIPHER_KEY_BYTES": self._cipher_key_bytes,
            "CIPHER_ROUNDS": self.rounds,
            "CIPHER_DECRYPTS": int(opens and self.inverts),
            "MESSAGE_KEY_BYTES": max(len(self.key), 1),
        }
        return tuple(f"-D{name}={value}" for name, value in defines.items())

    def units(self, *, opens: bool = True) -> list[Unit]:
        """The cipher and its mode. `optimize` applies to these, and `footprint` counts them."""
        attachment = self._attachment
        flags = (*self.flags(opens=opens), *attachment.flags, f"-{self.point.optimize}")
        paths = [FIRMWARE / "modes/message.c", *attachment.sources]
        if self._mode:
            paths.append(attachment.mode_source or FIRMWARE / f"modes/{self.point.mode}.c")
        if attachment.substitute or not self.point.source:
            paths.append((attachment.substitute or self.cipher).path)
        units = [Unit(path, flags) for path in paths]
        return units if attachment.substitute else units + user_units(self.point, flags, self.cipher)

    @property
    def memory(self) -> tuple[tuple[str, bytes], ...]:
        """For `NodeSetup.memory`: the key and the mode's settings."""
        pkcs7 = self.point.padding == "pkcs7"
        settings = bytes([self.nonce_bytes, self.tag_bytes, self.point.rounds or self.rounds, pkcs7])
        return (("message_settings", settings + self.key), *self._attachment.memory)

    def sealed(self, plaintext: bytes, nonce: bytes, associated: bytes | None = None) -> bytes:
        """What message_seal() must give: the data, and then the tag. `associated` replaces the point's."""
        associated = self.associated if associated is None else associated
        if self._reference is None:
            return self._witnessed(plaintext, nonce, associated)
        key, mac_key = self.key[: self._cipher_key_bytes], self.key[self._cipher_key_bytes :]
        rounds = self.point.rounds or self.rounds
        given = Inputs(nonce, associated, self.padded(plaintext), self.tag_bytes, self.block_bytes, mac_key)
        if self._mode is None:
            data, tag = self._reference.seal(key, nonce, associated, plaintext)
        elif self._reference.name == "aes" and (self.block_bytes, len(key), rounds) in AES_SHAPES:
            data, tag = seal_aes(str(self.point.mode), key, given)
        else:
            data, tag = self._mode.seal(self._reference.block("encrypt", key, rounds), given)
        return data[: None if self.inverts else len(plaintext)] + tag[: self.tag_bytes]

    def opened(self, plaintext: bytes) -> bytes:
        """What message_open() must give for the sealed plaintext. Zero padding stays."""
        return self.padded(plaintext) if self.inverts and self.point.padding == "zero" else plaintext

    def part_opened(self, ciphertext: bytes, nonce: bytes) -> bytes:
        """ECB or CBC decryption with only the first `point.rounds` rounds. Any padding stays."""
        if self._reference is None:
            raise PointSkipped(f"{self.cipher.name} needs a host reference to decrypt with fewer rounds.")
        block = self._reference.block("decrypt", self.key, self.point.rounds or self.rounds)
        return unchain(block, nonce, ciphertext, self.block_bytes)

    def _witnessed(self, plaintext: bytes, nonce: bytes, associated: bytes) -> bytes:
        if self._witness is None:
            raise PointSkipped(f"{self.cipher.name} has no host reference.")
        inputs = {"plaintext": plaintext, "payload": len(plaintext), "iv": nonce, "associated": associated}
        return self._witness(self.point.but(app="bench", operation="encrypt", **inputs))
