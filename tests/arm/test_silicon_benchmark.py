"""The harness of benchmarks/silicon.py, on a program of our own in the place of CMEmu's."""

import importlib
import struct
from contextlib import closing
from pathlib import Path

RAM, VIMS_CTL, PREF_EN = 0x20000000, 0x40034004, 1 << 2
ENTRY, EXIT = 8, 16
# ldr r0, =VIMS_CTL; ldr r0, [r0]; ldr r1, =RAM; str r0, [r1]; b .; nop
REPORT_VIMS_CTL = struct.pack("<6H2I", 0x4802, 0x6800, 0x4902, 0x6008, 0xE7FE, 0xBF00, VIMS_CTL, RAM)


def test_an_image_starts_with_tag_prefetch_on_as_after_tis_start_up_code(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    silicon = importlib.import_module("silicon")
    flash = struct.pack("<2I", RAM + 0x1000, ENTRY | 1) + REPORT_VIMS_CTL
    case = silicon.cmemu.Case("own", 0, silicon.cmemu._elf(flash, ENTRY | 1), EXIT, RAM, measured=0)
    with closing(silicon.Simulator()) as simulator:
        assert simulator.cycles(case) == PREF_EN
