"""Renode as it ships, for the benchmarks that set it beside motewatt."""

import re
import shutil
import tempfile
from pathlib import Path

from motewatt.producing.engines.renode.monitor import Monitor
from motewatt.tools.toolchain.plugin import ensure_plugin
from motewatt.values.image import Image

HERE = Path(__file__).parent


class StockRenode:
    """Machines with Renode's own Cortex-M3, timed at one instruction a cycle."""

    def __init__(self) -> None:
        plugin = ensure_plugin([HERE / "stock.cs"])
        self._folder = Path(tempfile.mkdtemp(prefix="motewatt-"))
        shutil.copy(HERE / "stock.repl", self._folder)
        self.monitor = Monitor(plugin, self._folder)

    def load(self, image: Image, vector_table: int, machines: int = 1, quantum_s: float = 0.01) -> None:
        (self._folder / image.file_name).write_bytes(image.elf)
        self.monitor.run("Clear", "logLevel 3", "emulation SetGlobalAdvanceImmediately true")
        self.monitor.run(
            f'emulation SetGlobalQuantum "{quantum_s:.6f}"', "emulation SetGlobalSerialExecution true"
        )
        for _ in range(machines):
            self.monitor.run(
                "mach create",
                "machine LoadPlatformDescription @stock.repl",
                f"sysbus LoadELF @{image.file_name}",
                f"cpu VectorTableOffset {vector_table}",
            )

    def run_for(self, simulated_s: float) -> float:
        """Runs Renode's own loop, and returns the CPU seconds that it took."""
        output = self.monitor.run(f"emulation TimeRunFor {simulated_s:.6f}", time_limit_s=3600)
        return float(re.search(r"took ([\d.]+)", " ".join(output))[1])

    def number(self, command: str) -> int:
        return int(re.findall(r"0x[0-9A-Fa-f]+", " ".join(self.monitor.run(command)))[-1], 16)

    def close(self) -> None:
        self.monitor.close()
        shutil.rmtree(self._folder, ignore_errors=True)
