"""Requests for the test programs in tests/ciphers, and published vectors to make them from."""

from enum import IntEnum
from pathlib import Path

import yaml

from motewatt.preparing.build import Unit
from motewatt.preparing.ciphers.suite import Suite
from motewatt.scenario.ciphers import bundled_ciphers
from motewatt.scenario.point import Point

FOLDER = Path(__file__).parent / "ciphers"
KEY_BYTES = 32
SOFTWARE = {name: cipher for name, cipher in bundled_ciphers().items() if not cipher.accelerator}


class Operation(IntEnum):
    SEAL = 1
    OPEN = 2
    ENCRYPT_IN_STEPS = 3
    DECRYPT_IN_STEPS = 4


def point(**keys):
    return Point.model_validate({"app": "bench", "board": "cc2538", **keys})


def units(suite, program):
    """Only the cipher is compiled for its key length. The rest is shared, which saves most compiler runs."""
    shared = (
        f"-DCIPHER_BLOCK_BYTES={suite.block_bytes}",
        "-DCIPHER_KEY_BYTES=16",
        f"-DMESSAGE_KEY_BYTES={KEY_BYTES}",
    )
    found = [Unit(FOLDER / program, (*shared, f"-DSTEPS={int(bool(suite.point.mode))}"))]
    for unit in suite.units():
        flags = [flag for flag in unit.flags if not flag.startswith("-DMESSAGE_KEY_BYTES")]
        if unit.path.parent.name == "ciphers":
            found.append(
                Unit(unit.path, (*(flag for flag in flags if "ENGINE_MODE" not in flag), shared[-1]))
            )
        else:
            mode = [flag for flag in flags if "ENGINE_MODE" in flag and unit.path.name == "engine.c"]
            found.append(Unit(unit.path, (*shared, *mode)))
    return tuple(found)


def request(operation, suite, data, associated=None):
    associated = suite.associated if associated is None else associated
    settings = dict(suite.memory)["message_settings"].ljust(4 + KEY_BYTES, b"\0")
    head = bytes([operation, len(data), len(associated)]) + settings + suite.nonce().ljust(16, b"\0")
    return head + associated + data


def answer(line):
    """None for a message that was rejected."""
    verdict, _, data = line.strip().partition(" ")
    assert verdict in ("OK", "REJECTED"), line
    return bytes.fromhex(data) if verdict == "OK" else None


def _expand(text):
    """`00..0f` is consecutive bytes, and `00*16` one byte repeated."""
    if ".." in text:
        low, high = (int(part, 16) for part in text.split(".."))
        return bytes(range(low, high + 1)).hex()
    byte, _, count = text.partition("*")
    return byte * int(count or 1)


def vectors(cipher, **keys):
    """Each of the cipher's vectors: its suite, and the sealed message."""
    table = yaml.load((FOLDER / "vectors.yaml").read_text(), yaml.BaseLoader)
    for vector in table[bundled_ciphers()[cipher].reference]:
        values = {key: _expand(value) for key, value in vector.items()}
        sealed = bytes.fromhex(values.pop("sealed"))
        yield Suite(point(cipher=cipher, **values, **keys)), sealed
