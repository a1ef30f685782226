"""The same ELF on this core and on simavr must print the same results and the same cycle counts."""

import random
import re
import shutil
import subprocess

import pytest

from motewatt.values.boards import load_board
from motewatt.values.paths import FIRMWARE

pytestmark = pytest.mark.skipif(not shutil.which("simavr"), reason="simavr is not installed")

CHIPS = {"uno": "atmega328p", "mica2": "atmega128"}
SCRATCH, FLAGS = "state + 32", "state + 128"
KEPT = [*range(2, 18), 28, 29]


def on_simavr(board, image, folder):
    (folder / "image.elf").write_bytes(image.elf)
    command = ["simavr", "-m", CHIPS[board], "-f", str(load_board(board).clock_hz), "image.elf"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60, check=True)
    # It colours the console's lines, and shows each line end as a dot.
    return re.findall(r"\x1b\[32m(\w+)\.+\n", result.stdout + result.stderr)


def instruction(draw, far):
    """One random instruction, with whatever it needs before it."""
    d, r = (f"r{draw.randrange(32)}" for _ in range(2))
    upper, other = (f"r{draw.randrange(16, 32)}" for _ in range(2))
    plain = f"r{draw.randrange(26)}"
    byte = draw.choice([0, 1, 0x0F, 0x7F, 0x80, 0xFF, draw.randrange(256)])
    bit, offset = draw.randrange(8), draw.randrange(64)
    pointer, low = draw.choice([("X", 26), ("Y", 28), ("Z", 30)])
    aim = f"ldi r{low}, lo8({SCRATCH} + 9)\nldi r{low + 1}, hi8({SCRATCH} + 9)\n"
    step = draw.choice([pointer, f"{pointer}+", f"-{pointer}"])
    skipped = draw.choice([f"inc {d}", f"lds {d}, {SCRATCH}"])
    from_flash = draw.choice(["", f" {plain}, Z", f" {plain}, Z+"])
    aim_z = "ldi r30, {0}lo8({1})\nldi r31, {0}hi8({1})\n".format

    def one(names):
        return draw.choice(names.split())

    return draw.choice(
        [
            *[f"{one('add adc sub sbc cp cpc and or eor mov mul')} {d}, {r}"] * 5,
            *[f"{one('subi sbci cpi andi ori ldi ldi ldi')} {upper}, {byte}"] * 4,
            *[f"ldi {upper}, {byte}\n{one('com neg inc dec asr lsr ror swap')} {upper}"] * 4,
            f"ldi r25, {byte}\n{one('adiw sbiw')} r24, {offset}",
            f"{one('adiw sbiw')} r{low}, {offset}",
            f"muls {upper}, {other}",
            f"{one('mulsu fmul fmuls fmulsu')} r{16 + bit}, r{16 + offset % 8}",
            f"movw r{offset % 16 * 2}, r{bit * 4}",
            f"{one('bst bld')} {d}, {bit}",
            f"{one('bset bclr')} {bit % 7}",
            aim + draw.choice([f"ld {plain}, {step}", f"st {step}, {plain}"]),
            aim + f"ldd {plain}, {pointer}+{offset}\nstd {pointer}+{bit}, {plain}" * (pointer != "X"),
            f"sts {SCRATCH} + {offset}, {d}\nlds {r}, {SCRATCH} + {bit}",
            f"push {d}\npop {r}",
            aim_z("", "hal_vectors + 2") + one("lpm elpm" if far else "lpm") + from_flash,
            f"{one('brbs brbc')} {bit}, 1f\n{skipped}\n1:",
            f"cpse {d}, {draw.choice([d, r])}\n{skipped}",
            f"{one('sbrc sbrs')} {d}, {bit}\n{skipped}",
            f"out PORT, {d}\n{one('sbi cbi')} PORT, {bit}\nin {r}, PORT",
            f"{one('sbic sbis')} PORT, {bit}\n{skipped}",
            f"{one('rjmp jmp')} 1f\n{skipped}\n1:",
            f"{one('rcall call')} 1f\nrjmp 2f\n1: ret\n2: nop",
            aim_z("pm_", "1f") + draw.choice(["ijmp\nnop\n1:", "icall\nrjmp 2f\n1: ret\n2:"]),
        ]
    )


def program(draw, board, count=10):
    lines = [f"#define PORT {0x05 if board == 'uno' else 0x1B}", ".text"]
    for block in range(count):
        lines += [f"block{block}:", *(f"push r{n}" for n in KEPT)]
        lines += [
            *(f"ldi r16, {draw.randrange(256)}\nmov r{n}, r16" for n in range(32)),
            "andi r16, 0x7F\nout 0x3F, r16",
        ]
        for i in range(128):
            lines += [
                instruction(draw, far=board == "mica2"),
                f"push r0\nin r0, 0x3F\nsts {FLAGS} + {i}, r0\npop r0",
            ]
        lines += [f"sts state + {n}, r{n}" for n in range(32)]
        lines += [*(f"pop r{n}" for n in reversed(KEPT)), "clr r1\nret"]
    lines += [
        ".data\n.global blocks\nblocks:",
        *(f".short pm(block{block})" for block in range(count)),
        ".short 0\n",
    ]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("board", CHIPS)
def test_random_instructions(board, seed, compile_for, run_alone, tmp_path):
    (tmp_path / "blocks.S").write_text(program(random.Random(f"{board}{seed}"), board))
    image = compile_for(board, "instructions.c", tmp_path / "blocks.S")
    trace = run_alone(board, image)
    assert (trace.fault, trace.warnings) == (None, ())
    assert [line.text for line in trace.nodes[0].serial] == on_simavr(board, image, tmp_path)


@pytest.mark.parametrize(("board", "level"), [("uno", "-Os"), ("mica2", "-O0"), ("mica2", "-O3")])
def test_compiled_aes(board, level, compile_for, run_alone, tmp_path):
    sizes = ("-DCIPHER_BLOCK_BYTES=16", "-DCIPHER_KEY_BYTES=16", "-DCIPHER_ROUNDS=10", "-DCIPHER_DECRYPTS=0")
    image = compile_for(board, "cipher.c", FIRMWARE / "ciphers/aes-tiny.c", flags=(*sizes, level))
    lines = [line.text for line in run_alone(board, image).nodes[0].serial]
    assert lines[3] == "66e94bd4ef8a2c3b884cfa59ca342b2e"  # AES-128 of zeros under a key of zeros
    assert lines == on_simavr(board, image, tmp_path)
