"""Tiny images with no HAL, laid out for any chip."""

import subprocess

from motewatt.tools.toolchain.install import ensure_tools


def assemble(folder, target, text, sections, suffix=".S"):
    """`sections` is the inside of a linker script's SECTIONS."""
    source, script, elf = folder / f"image{suffix}", folder / "image.ld", folder / "image.elf"
    source.write_text(text, encoding="utf-8")
    script.write_text(f"SECTIONS {{ {sections} /DISCARD/ : {{ *(.ARM.exidx*) }} }}")
    tools = ensure_tools()
    flags = [*target.split(), "-w", "-Os", "-ffreestanding", "-c"]
    subprocess.run([tools.clang, *flags, source, "-o", folder / "image.o"], check=True)
    subprocess.run([tools.lld, "--nmagic", "-e0", "-T", script, folder / "image.o", "-o", elf], check=True)
    return elf
