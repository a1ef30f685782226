"""Lets the plug-in load Renode's core assembly by itself. Its `Hosting/RenodeCore.cs` says why."""

import contextlib
import json
from pathlib import Path

from motewatt.tools.toolchain.install import Tools
from motewatt.values.files import write_atomic

_CORE = "Infrastructure.dll"


def dependencies_without_core(tools: Tools) -> Path:
    """For `dotnet exec --depsfile`. The first call writes it, and the link through which the core is loaded."""
    link = tools.renode / "core" / Path(_CORE).stem
    link.parent.mkdir(exist_ok=True)
    with contextlib.suppress(FileExistsError):
        link.symlink_to(f"../{_CORE}")
    path = tools.renode / "Renode.without-core.deps.json"
    if not path.is_file():
        listed = json.loads((tools.renode / "Renode.deps.json").read_bytes())
        for library in listed["targets"][listed["runtimeTarget"]["name"]].values():
            library.get("runtime", {}).pop(_CORE, None)
        write_atomic(path, json.dumps(listed))
    return path
