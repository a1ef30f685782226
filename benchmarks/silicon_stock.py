"""The cases of silicon.py on Renode's own core, whose only timing setting is a flat number of MIPS.

The CSV file has its cycles at one instruction a cycle. They scale with the setting, so one run serves every setting.
"""

import statistics

import cmemu
from stock import StockRenode

from motewatt.errors import PointFailed
from motewatt.values.image import Image

_CLOCK_MHZ = 48
_STEP_S = 0.1
_EXCEPTION_NUMBER = 0x1FF
# Renode takes the start-up code's `mov.w r0, sp` for undefined, so it gets `mov r0, sp; nop` before its `msr psp, r0`.
_WORKAROUND = (bytes.fromhex("4fea0d00 80f30988"), bytes.fromhex("684600bf 80f30988"))


class Simulator(StockRenode):
    def cycles(self, case: cmemu.Case) -> int:
        self.load(Image(case.image.elf.replace(*_WORKAROUND)), vector_table=0)
        # A core never needs more instructions than the chip needed cycles. The rest is for the firmware's set-up.
        for _ in range(round((2 * case.measured / (_CLOCK_MHZ * 1e6) + 2) / _STEP_S)):
            self.run_for(_STEP_S)
            if self.number("cpu PC") == case.exit_address:
                return self.number(f"sysbus ReadDoubleWord {case.result_address}")
            if self.number("cpu XProgramStatusRegister") & _EXCEPTION_NUMBER:
                raise PointFailed("It ran into a fault.")
        raise PointFailed("It did not reach its end.")


def _at(mips: int, rows: list[tuple[cmemu.Case, int]]) -> list[tuple[cmemu.Case, float]]:
    return [(case, cycles * _CLOCK_MHZ / mips) for case, cycles in rows]


if __name__ == "__main__":
    rows = cmemu.compare(Simulator, __doc__)
    for goal, measure in (("median", statistics.median), ("worst", max)) if rows else ():
        best = min(range(1, 101), key=lambda mips: measure(cmemu.errors(_at(mips, rows))))
        print(f"{best} MIPS gives the least {goal} error. {cmemu.summary(_at(best, rows))}")
