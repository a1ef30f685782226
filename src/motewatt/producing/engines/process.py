"""Starting a simulator so that it cannot outlive motewatt."""

import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from motewatt.errors import ToolError

# Linux kills the simulator when the thread that started it ends, however that comes about.
# A launcher sets this up, since preexec_fn is not safe in a program with threads.
_LAUNCHER = """
import ctypes, os, signal, sys
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG
if os.getppid() == int(sys.argv[1]):  # or else motewatt has ended already
    os.execv(sys.argv[2], sys.argv[2:])
"""


def start_simulator(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str]
) -> subprocess.Popen[bytes]:
    """Its input and output are pipes. It has a session of its own, so Ctrl-C reaches only motewatt."""
    try:
        return subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", _LAUNCHER, str(os.getpid()), *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except OSError as error:
        raise ToolError(f"Cannot start {Path(command[0]).name}: {error.strerror}.") from None
