"""Compiles the Renode plug-in, once for each state of its source."""

import functools
import subprocess
from collections.abc import Sequence
from pathlib import Path

from filelock import FileLock

from motewatt.errors import ToolError
from motewatt.tools.cache.holds import hold_for_good
from motewatt.tools.toolchain.install import PINS_KEY, Tools, ensure_tools, installed_tools
from motewatt.tools.toolchain.renode_core import dependencies_without_core
from motewatt.values.files import digest, digest_files, replacing, write_atomic
from motewatt.values.paths import PLATFORMS, tools_dir

_RENODE_ASSEMBLIES = (
    "Infrastructure.dll",
    "ELFSharp.dll",
    "Migrant.dll",
    "crypto.dll",
    "Renode.dll",
    "AntShell.dll",
)
# CS1701 only notes that Renode was built against an older .NET than the one that runs it.
_OPTIONS = ("-target:library", "-optimize", "-unsafe", "-deterministic", "-warnaserror", "-nowarn:1701")


def plugin_sources() -> list[Path]:
    return sorted(PLATFORMS.rglob("*.cs"))


@functools.cache
def plugin_key() -> str:
    """Changes whenever the plug-in or the tools under it do."""
    return digest(PINS_KEY, *_OPTIONS, digest_files(plugin_sources()))[:16]


def plugin_path(extra_sources: Sequence[Path] = ()) -> Path:
    key = digest(plugin_key(), digest_files(extra_sources))[:16] if extra_sources else plugin_key()
    return tools_dir() / "plugins" / key / "Motewatt.dll"


def ensure_plugin(extra_sources: Sequence[Path] = ()) -> Path:
    """The compiled plug-in. Tests and benchmarks add their own classes through `extra_sources`."""
    path = plugin_path(extra_sources)
    if not path.parent.is_dir():
        ensure_tools()  # before the hold makes the folder, so that a failed download leaves nothing
    hold_for_good(path.parent)
    if not _is_whole(path):
        tools = ensure_tools()
        with FileLock(path.with_suffix(".lock")):
            if not _is_whole(path):
                _compile(tools, [*plugin_sources(), *extra_sources], path)
                dependencies_without_core(tools)  # now, since the tools may be read-only by the first run
                write_atomic(path.with_suffix(".sum"), digest_files([path]))
    return path


def compiled_plugin() -> Path | None:
    """The plug-in, if it and the tools are there already."""
    return ensure_plugin() if _is_whole(plugin_path()) and installed_tools() else None


def _is_whole(plugin: Path) -> bool:
    try:
        return plugin.with_suffix(".sum").read_bytes() == digest_files([plugin]).encode()
    except OSError:
        return False


def _compile(tools: Tools, sources: Sequence[Path], path: Path) -> None:
    dotnet = tools.dotnet.parent
    references = [
        *sorted(dotnet.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")),
        *(tools.renode / name for name in _RENODE_ASSEMBLIES),
    ]
    with replacing(path) as scratch:
        result = subprocess.run(
            [
                tools.dotnet,
                "exec",
                *dotnet.glob("sdk/*/Roslyn/bincore/csc.dll"),
                *("-nologo", "-noconfig", "-nostdlib", *_OPTIONS),
                *(f'-reference:"{reference}"' for reference in references),
                f'-out:"{scratch}"',
                *(f'"{source}"' for source in sources),
            ],
            env={"DOTNET_TieredPGO": "0", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
        if result.returncode != 0:
            raise ToolError(f"The Renode plug-in does not compile:\n{result.stdout}{result.stderr}".strip())
