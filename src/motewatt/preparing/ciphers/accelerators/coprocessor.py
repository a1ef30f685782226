"""The FPGA that Rizvi, Pham, McDermott and Brown put beside a Mica2."""

from motewatt.errors import BadKeyError, PointSkipped
from motewatt.preparing.ciphers.accelerators import Attachment
from motewatt.scenario.ciphers import Cipher
from motewatt.scenario.views import SuiteKeys
from motewatt.values.boards import load_board
from motewatt.values.job import Coprocessor
from motewatt.values.paths import FIRMWARE

KEYS = ("coprocessor_port", "coprocessor_baud")

BOARD = "mica2"
CLOCK_HZ = 50_000_000
"""From the paper."""
BLOCK_CYCLES = {"aes": 534, "xtea": 240, "present": 32}
"""Assumed, as typical of small cores: AES a byte at a time, XTEA with one adder, PRESENT a round a cycle."""


def attach(point: SuiteKeys, cipher: Cipher) -> Attachment:
    if point.board != BOARD:
        raise PointSkipped(f"{cipher.name} needs the coprocessor, which only the {BOARD} has.")
    if cipher.reference not in BLOCK_CYCLES:
        raise PointSkipped(f"The coprocessor holds {', '.join(BLOCK_CYCLES)}, and not {cipher.reference}.")
    baud = _baud(point) if point.coprocessor_port == "uart" else 0
    cycles = BLOCK_CYCLES[cipher.reference]
    return Attachment(
        sources=(FIRMWARE / f"hal/{BOARD}/coprocessor/{point.coprocessor_port}.c",),
        flags=(f"-DCOPROCESSOR_BAUD={baud}UL",),
        coprocessor=Coprocessor(cipher.reference, (point.key_bits or 0) // 8, cycles, CLOCK_HZ, baud),
        notes=(
            f"The coprocessor's {cycles} cycles for a block of {cipher.reference} are assumed, as is its power "
            "while it computes. Its pins' power is left out.",
        ),
    )


def _baud(point: SuiteKeys) -> int:
    fastest, baud = load_board(BOARD).clock_hz // 8, point.coprocessor_baud or 1
    if fastest % baud:
        nearest = min(
            (n for n in range(300, fastest + 1, 300) if fastest % n == 0), key=lambda n: abs(n - baud)
        )
        raise BadKeyError("coprocessor_baud", f"the {BOARD}'s clock cannot make {baud}. Try {nearest}.")
    return baud
