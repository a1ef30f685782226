"""Check that motewatt can run here: install what is missing, then build and simulate on every board."""

import argparse
import platform
import shutil
from collections.abc import Callable
from typing import TYPE_CHECKING

from motewatt.cli import options as shared
from motewatt.errors import MotewattError, ToolError
from motewatt.values.version import __version__

if TYPE_CHECKING:
    from motewatt.running.lab import Lab


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shared.add_cooja_arguments(parser)


def run(options: argparse.Namespace) -> int:
    from motewatt.producing.engines import EngineOptions
    from motewatt.running.lab import Lab, RunOptions
    from motewatt.values.engines import engine_names

    print(
        f"motewatt {__version__}, Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    )
    engine = EngineOptions(cooja=options.cooja, java=options.java)
    with Lab(RunOptions(jobs=1, cache=False, engine=engine)) as lab:
        for name, step in (("cache", _cache), ("tools", _tools), ("boards", lambda: _boards(lab))):
            if not _report(name, step, "FAILED"):
                return ToolError.exit_status
        for name in engine_names():
            _report(name, lambda name=name: _listed(lab.engine(name).versions()), "absent")
    return 0


def _report(name: str, step: Callable[..., str], otherwise: str) -> bool:
    try:
        print(f"ok      {name}: {step()}", flush=True)
    except (MotewattError, OSError) as error:
        print(f"{otherwise}  {name}: {error}", flush=True)
        return False
    return True


def _listed(versions: dict[str, str]) -> str:
    return ", ".join(f"{name} {version}" for name, version in versions.items())


def _cache() -> str:
    from motewatt.values.files import write_atomic
    from motewatt.values.paths import cache_dir

    write_atomic(cache_dir() / "CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n")
    return f"{cache_dir()}, {shutil.disk_usage(cache_dir()).free / 1e9:.0f} GB free"


def _tools() -> str:
    from motewatt.tools.toolchain.install import PINS, ensure_tools
    from motewatt.tools.toolchain.plugin import ensure_plugin

    return f"{_listed(PINS)}, in {ensure_tools(thorough=True).prefix}; the plug-in is {ensure_plugin()}"


def _boards(lab: "Lab") -> str:
    from motewatt.running.evaluate import evaluate
    from motewatt.scenario.load import load_scenario, parse_settings
    from motewatt.values.boards import board_names
    from motewatt.workflows.run import check_scenario

    scenario = load_scenario(None, parse_settings(["app=bench", f"board={','.join(board_names())}"]))
    for result in evaluate(check_scenario(scenario), lab):
        if result.status != "ok":
            raise ToolError(f"{result.keys['board']}: {result.reason}")
    return f"one AES block gives the right ciphertext on {', '.join(board_names())}"
