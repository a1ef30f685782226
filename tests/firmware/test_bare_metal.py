"""A tiny program with its own vector table and linker script."""

import subprocess
from pathlib import Path

import pytest

from motewatt.tools.toolchain.install import ensure_tools

CHIPS = {"cc2538": (0x200000, 0x4000C000), "cc2650": (0, 0x40001000)}
DISCARD = "/DISCARD/ : { *(.ARM.exidx*) }"


def bare(folder, board, rounds=1000, more=DISCARD):
    flash, uart = CHIPS[board]
    text = ".vectors : { KEEP(*(.vectors)) } .text : { *(.text*) }"
    script, elf = folder / "bare.ld", folder / f"{rounds}.elf"
    script.write_text(
        f"ENTRY(reset) SECTIONS {{ . = {flash}; {text} {more} . = 0x20000000; .bss : {{ *(.bss*) }} }}"
    )
    flags = f"--target=thumbv7m-none-eabi -Os -ffreestanding -nostdlib -fuse-ld=lld -DROUNDS={rounds} -DUART={uart}"
    source = Path(__file__).parent / "firmware" / "bare.c"
    subprocess.run([ensure_tools().clang, *flags.split(), "-T", script, source, "-o", elf], check=True)
    return elf


def run_bare(cli, elf, board):
    keys = (f"board={board}", f"firmware={elf}", "duration=50ms")
    return cli("run", *(f"--set={key}" for key in keys), "--out", elf.with_suffix(""))


@pytest.mark.parametrize("board", CHIPS)
def test_it_runs_and_more_work_costs_more(cli, tmp_path, board):
    for rounds in (1000, 4000):
        status, output = run_bare(cli, bare(tmp_path, board, rounds), board)
        assert (status, "needs a CCA" in output) == (0, board == "cc2538")
        assert "wrote to a UART that cannot send" in output
    status, output = cli("compare", tmp_path / "1000", tmp_path / "4000")
    assert (status, "| work +" in output) == (1, True)


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("", ".ARM.exidx at the start of flash"),
        (f".big : {{ LONG(1) . += 128K; }} {DISCARD}", "does not fit the flash"),
    ],
)
def test_a_linker_scripts_mistake_is_named(cli, tmp_path, more, said):
    status, output = run_bare(cli, bare(tmp_path, "cc2650", more=more), "cc2650")
    assert (status, said in output) == (2, True)
