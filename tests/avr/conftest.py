from pathlib import Path

import pytest

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import load_board
from motewatt.values.job import Job, NodeSetup


@pytest.fixture
def compile_for(tmp_path):
    """Builds files of this folder, and C text, into an image."""

    def compile_for(board, *sources, text=None, flags=()):
        paths = [Path(__file__).parent / source for source in sources]
        if text is not None:
            paths.append(tmp_path / "main.c")
            paths[-1].write_text('#include "hal/avr/avr.h"\n#include "lib/print.h"\n' + text)
        return build(load_board(board), [Unit(path, flags) for path in paths]).image

    return compile_for


@pytest.fixture
def run_alone(simulate):
    def run_alone(board, image, limit_s=5, **setup):
        return simulate(Job(board, (NodeSetup(1, image, **setup),), limit_ns=int(limit_s * 1e9)))

    return run_alone
