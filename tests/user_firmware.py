"""ELF files that stand for a user's, from tests/firmware/firmware/."""

from pathlib import Path

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board


def elf_file(folder, program, board="cc2538"):
    source = Path(__file__).parent / "firmware" / "firmware" / f"{program}.c"
    path = folder / f"{program}.{board}"
    path.write_bytes(build(load_board(board), [Unit(source, ("-Wall", "-Werror"))]).image.elf)
    return path
