"""Installs the pinned tools from conda-forge into the user's cache."""

import os
import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from motewatt.errors import ToolError
from motewatt.tools.cache.holds import hold_for_good
from motewatt.tools.toolchain.records import matches_its_records
from motewatt.values.files import digest
from motewatt.values.paths import tools_dir

# libllvm22 generates the code, so its version decides cycle counts as much as clang's does.
PINS = {
    "renode-cli": "1.16.1",
    "dotnet": "10.0.100",
    "clang-22": "22.1.5",
    "libllvm22": "22.1.8",
    "lld": "22.1.6",
}
PINS_KEY = digest(*(f"{name}=={version}" for name, version in PINS.items()))[:12]


@dataclass(frozen=True)
class Tools:
    prefix: Path

    @property
    def clang(self) -> Path:
        return self.prefix / "bin" / "clang-22"

    @property
    def lld(self) -> Path:
        return self.prefix / "bin" / "ld.lld"

    @property
    def dotnet(self) -> Path:
        return self.prefix / "lib" / "dotnet" / "dotnet"

    @property
    def renode(self) -> Path:
        """The folder of Renode's assemblies."""
        return self.prefix / "libexec" / "renode-cli"


_checked: set[Path] = set()


def installed_tools(*, thorough: bool = False) -> Tools | None:
    """None if a file is missing or has the wrong size. `thorough` also compares what each one holds."""
    tools = Tools(tools_prefix())
    if not all(part.exists() for part in (tools.clang, tools.lld, tools.dotnet, tools.renode / "Renode.dll")):
        return None
    if thorough or tools.prefix not in _checked:
        hold_for_good(tools.prefix)
        if not matches_its_records(tools.prefix, thorough=thorough):
            _checked.discard(tools.prefix)
            return None
        _checked.add(tools.prefix)
    return tools


def ensure_tools(*, thorough: bool = False) -> Tools:
    """The tools, installed first if they are missing or damaged. Concurrent callers wait for one installation."""
    if tools := installed_tools(thorough=thorough):
        return tools
    prefix = tools_prefix()
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(prefix.parent / "install.lock"):
            if not installed_tools(thorough=thorough):
                _install(prefix)
    except OSError as error:
        raise ToolError(
            f"Cannot install Renode and clang in {prefix.parent}: {error.strerror or error}. "
            "They need 2 GB; MOTEWATT_TOOLS names another folder."
        ) from None
    return Tools(prefix)


def tools_prefix() -> Path:
    return tools_dir() / f"conda-{PINS_KEY}"


def _install(prefix: Path) -> None:
    """Builds the environment under another name and renames it, so it is whole or absent."""
    for left_by_a_kill in prefix.parent.glob("installing*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    staging = prefix.with_name(f"installing-{os.getpid()}")
    print(f"Installing Renode and clang in {prefix.parent} (440 MB, once)...", file=sys.stderr, flush=True)
    try:
        hold_for_good(staging)
        _download(staging, prefix)
        shutil.rmtree(prefix, ignore_errors=True)
        (staging / "prefix").rename(prefix)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _download(staging: Path, prefix: Path) -> None:
    channel = os.environ.get("MOTEWATT_CHANNEL") or "conda-forge"
    specs = [f"{name}=={version}" for name, version in PINS.items()]
    script = Path(__file__).with_name("download.py")
    with subprocess.Popen(
        [sys.executable, "-P", script, staging, prefix, channel, *specs], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            cause = process.communicate()[0].strip().rstrip(".")
        finally:
            process.kill()
            process.wait()
    if process.returncode != 0:
        raise ToolError(
            f"Cannot install Renode and clang from conda-forge for {platform.system()} {platform.machine()}: "
            f"{cause or 'the download was ended'}. Nothing was kept. Check the network and run again; "
            "MOTEWATT_CHANNEL names a mirror."
        )
