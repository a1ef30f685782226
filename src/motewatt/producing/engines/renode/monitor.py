"""One warm Renode process, driven through its Monitor over pipes. It listens on no port."""

import os
import re
import select
import time
import uuid
from pathlib import Path

from motewatt.producing.engines.process import start_simulator
from motewatt.tools.toolchain.install import ensure_tools
from motewatt.tools.toolchain.renode_core import dependencies_without_core

# From the plug-in's Heartbeat.
_BEAT = re.compile(rb"\[reached (\d+) ns\]\r?\n")


class CommandError(Exception):
    """A command failed. The process can go on."""


class MonitorLost(Exception):
    """Renode has ended."""


class MonitorLate(MonitorLost):
    """Renode made no progress within the time limit, and was ended."""


def renode_command(*host_options: str | Path) -> list[str | Path]:
    tools = ensure_tools()
    options = ("--console", "--disable-gui", "--plain")
    return [tools.dotnet, "exec", *host_options, tools.renode / "Renode.dll", *options]


def renode_environment(plugin: Path, home: Path, memory_limit_mb: int) -> dict[str, str]:
    """Renode keeps its settings, history and scratch files in `home`, away from the user's own."""
    return {
        "PATH": os.environ.get("PATH", ""),
        "HOME": str(home),
        "TMPDIR": str(home),
        "XDG_CONFIG_HOME": str(home),
        "DOTNET_STARTUP_HOOKS": str(plugin),
        "DOTNET_GCHeapHardLimit": f"{memory_limit_mb << 20:x}",
        "DOTNET_gcConcurrent": "0",
        # The next node reuses the memory of the last, and a flash of 512 KB does not cost a full collection.
        "DOTNET_GCgen0size": f"{16 << 20:x}",
        "DOTNET_GCLOHThreshold": f"{1 << 20:x}",
        "DOTNET_GCRetainVM": "1",
        # Compile each method once, in full. Doing it first quickly and then again costs more than it saves.
        "DOTNET_TieredCompilation": "0",
        "DOTNET_EnableDiagnostics": "0",
        # Mapping each page of compiled code twice, to write it and to run it, is a sixth of the start.
        "DOTNET_EnableWriteXorExecute": "0",
        "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
    }


class Monitor:
    def __init__(
        self, plugin: Path, folder: Path, memory_limit_mb: int = 1800, *, direct: bool = False
    ) -> None:
        """Commands find files relative to `folder`, so they never need to quote a path of the user's.

        With `direct`, the plug-in's DirectShell reads them in the place of Renode's shell, which is much faster.
        """
        environment = renode_environment(plugin, folder, memory_limit_mb) | {"MOTEWATT_HEARTBEAT": "1"}
        command = renode_command()
        if direct:
            environment["MOTEWATT_DIRECT"] = "1"
            command = renode_command("--depsfile", dependencies_without_core(ensure_tools()))
        self.reached_ns: int | None = None
        """The simulated time that a run last told of."""
        # The log has a thread of its own, whose lines could land in the middle of an answer.
        self.process = start_simulator([*command, "--hide-log"], folder, environment)

    def run(self, *commands: str, time_limit_s: float = 120) -> list[str]:
        """The lines that the commands print. The time limit starts again whenever simulated time moves on."""
        assert self.process.stdin is not None
        # A command that fails ends its line, so the first token appears only if all went well.
        passed, ended = (f'"{uuid.uuid4().hex}"' for _ in range(2))
        try:
            self.process.stdin.write(f"{'; '.join(commands)}; string {passed}\nstring {ended}\n".encode())
            self.process.stdin.flush()
        except (OSError, ValueError):
            raise self._lost(b"") from None
        lines = self._read_until(ended, time_limit_s)
        output = [line for line in lines if line and passed not in line and ended not in line]
        if passed not in lines:
            raise CommandError(" ".join(output))
        return output

    def resident_mb(self) -> float:
        """0 where the system does not tell."""
        try:
            pages = int(Path(f"/proc/{self.process.pid}/statm").read_bytes().split()[1])
        except OSError:
            return 0
        return pages * os.sysconf("SC_PAGE_SIZE") / (1 << 20)

    def close(self) -> None:
        self.process.kill()
        self.process.wait()

    def _read_until(self, last_line: str, time_limit_s: float) -> list[str]:
        assert self.process.stdout is not None
        deadline = time.monotonic() + time_limit_s
        output = bytearray()
        while last_line.encode() not in (line.strip() for line in bytes(output[-512:]).splitlines()):
            if not select.select([self.process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                self.close()
                where = (
                    "" if self.reached_ns is None else f", at {self.reached_ns / 1e9:g} s of simulated time"
                )
                raise MonitorLate(f"Renode made no progress for {time_limit_s:g} s{where}. See --time-limit.")
            if not (chunk := os.read(self.process.stdout.fileno(), 1 << 16)):
                raise self._lost(bytes(output))
            output += chunk
            if beats := _BEAT.findall(output):
                output = bytearray(_BEAT.sub(b"", output))
                if int(beats[-1]) != self.reached_ns:
                    self.reached_ns, deadline = int(beats[-1]), time.monotonic() + time_limit_s
        lines = [line.strip() for line in output.decode(errors="replace").splitlines()]
        return lines[: lines.index(last_line)]

    def _lost(self, output: bytes) -> MonitorLost:
        self.close()
        text = output.decode(errors="replace")
        last_words = " ".join(text[max(text.find("Fatal error"), len(text) - 400, 0) :][:400].split())
        return MonitorLost("Renode ended" + (f": {last_words}" if "rror" in last_words else "."))
