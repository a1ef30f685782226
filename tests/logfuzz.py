"""Fuzzes the log reader. For a long run: python tests/logfuzz.py 200000"""

import random
import sys
import tempfile
from pathlib import Path

from logwriter import HZ, WRAPPERS, network, totals

from motewatt.errors import InputError
from motewatt.producing.logs.log import LogOptions, read_log

OPTIONS = LogOptions({"contiki": HZ, "motewatt": HZ})
OTHER_DIALECTS = (
    b" CPU 1s LPM 9s DEEP LPM 0s  Total time 10s\n Radio LISTEN 3s TRANSMIT 0s OFF 7s\n"
    b"Sky_1 MONITORED 900 us\nSky_1 ON 90 us 10.00 %\nSky_1 TX 9 us 1.00 %\n"
    b" 1280 P 1.0 0 5 90 1 2 0 0 5 90 1 2 0 0 (radio\n 1280 DEEP_LPM 1.0 0 70 70\n"
)
SCRAPS = (
    b"9" * 30,
    b"0",
    b"-1",
    b" ",
    b"\n",
    b"\r",
    b"\t",
    b"\xff",
    b"\x1b[",
    b"\0",
    "٣²".encode(),
    b"ID:",
    b":",
)


def fuzz_once(dice: random.Random, path: Path) -> None:
    dialect = dice.choice(("powertrace", "simple_energest", "energest_line"))
    lines, _ = network(dialect, periods=8, wrapper=dice.choice(list(WRAPPERS)))
    path.write_text("".join(f"{line}\n" for line in lines))
    clean = totals(read_log(path, OPTIONS))
    _lose_and_tear(dice, lines, path, clean)
    _scramble(dice, bytearray(path.read_bytes() + OTHER_DIALECTS * dice.randrange(3)), path)


def _lose_and_tear(dice, lines, path, clean):
    """What a serial port does. No total may grow, and none may shrink without a word."""
    end = len(lines) * 7 // 8  # a log that only ends early cannot be told from a whole one
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(end)
        torn = lines[at][: dice.randrange(len(lines[at]) + 1)]
        damage = dice.randrange(4)
        if damage == 0:
            lines[at] = ""
        elif damage == 1:
            lines[at] = torn + "[INFO: RPL       ] nbr: end of list"
        elif damage == 2 and at + 1 < end:
            lines[at], lines[at + 1] = torn + "~" + lines[at + 1], ""
        else:
            lines[at] += "\n" + lines[at]
    path.write_text("".join(f"{line}\n" for line in lines))
    log = read_log(path, OPTIONS)
    got = totals(log)
    assert got.keys() == clean.keys(), path.read_text()
    assert all(a <= b for node in got for a, b in zip(got[node], clean[node], strict=True)), path.read_text()
    assert got == clean or log.findings, path.read_text()


def _scramble(dice, data, path):
    """Anything at all. It may be refused, but only with a message."""
    del data[: dice.choice((0, len(data) - len(OTHER_DIALECTS) * 2))]
    for _ in range(dice.randint(1, 30)):
        at, other = dice.randrange(len(data) + 1), dice.randrange(len(data) + 1)
        data[at : at + dice.randrange(4)] = dice.choice(
            (*SCRAPS, dice.randbytes(2), b"", data[other : other + 90])
        )
    path.write_bytes(data)
    try:
        log = read_log(path, OPTIONS)
    except InputError:
        return
    assert all(ticks >= 0 for counts in totals(log).values() for ticks in counts), bytes(data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(int(sys.argv[1])):
            fuzz_once(random.Random(seed), Path(folder) / "fuzzed.log")
    print(f"{seed + 1:,} seeds: no crash, and no silent misread")
