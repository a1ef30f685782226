"""A chip's own AES engine, and what runs in software where the engine lacks a mode or a key length."""

from motewatt.errors import PointSkipped
from motewatt.preparing.ciphers.accelerators import Attachment
from motewatt.scenario.ciphers import Cipher, bundled_ciphers
from motewatt.scenario.views import SuiteKeys
from motewatt.values.boards import firmware_files, load_board
from motewatt.values.paths import FIRMWARE

KEYS = frozenset({"aes_wait"})
_FALLBACK = "aes-tiny"
_PARTLY = "falls back to software for all but the AES blocks."


def attach(point: SuiteKeys, cipher: Cipher) -> Attachment:
    engine = load_board(point.board).aes_engine
    if engine is None:
        raise PointSkipped(f"The {point.board} has no AES engine that motewatt drives.")
    lacks = f"The {point.board}'s AES engine has no"
    if point.key_bits not in engine.key_bits:
        note = f"{lacks} {point.key_bits}-bit keys, so {cipher.name} falls back to software ({_FALLBACK})."
        return Attachment(substitute=bundled_ciphers()[_FALLBACK], notes=(note,))
    driver = tuple(firmware_files(*engine.sources))
    sleeps = f"-DENGINE_SLEEPS={int(point.aes_wait == 'interrupt')}"
    if point.mode not in engine.modes:
        note = f"{lacks} {point.mode}, so {cipher.name} {_PARTLY}"
        return Attachment(driver, (sleeps,), notes=(note,))
    if point.mode in ("ccm", "gcm") and not (point.payload or point.associated):
        note = f"{lacks} way to start on an empty message, so {cipher.name} {_PARTLY}"
        return Attachment(driver, (sleeps,), notes=(note,))
    mode = f"-DENGINE_MODE=AES_ENGINE_{str(point.mode).upper().replace('-', '_')}"
    return Attachment(driver, (sleeps, mode), mode_source=FIRMWARE / "modes/engine.c")
