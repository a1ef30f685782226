"""Published vectors, as machine code on every simulated board."""

from collections import defaultdict

import pytest
from cipher_requests import SOFTWARE, Operation, answer, request, units, vectors

from motewatt.preparing.build import build
from motewatt.preparing.ciphers.modes import MODES
from motewatt.values.boards import board_names, load_board
from motewatt.values.job import Job, NodeSetup

REQUEST_BYTES = 640
ENGINES = [name for name in board_names() if load_board(name).aes_engine]
ONE_OF_EACH_CORE = {load_board(name).elf_machine: name for name in board_names()}.values()
"""Each key length is a build of its own, so AES's longer keys run only on these."""


def exchanges(suite, sealed):
    """Requests, each with its answer."""
    yield request(Operation.SEAL, suite, suite.plaintext()), sealed
    yield request(Operation.OPEN, suite, sealed), suite.opened(suite.plaintext())
    if suite.tag_bytes:
        yield request(Operation.OPEN, suite, sealed[:-1] + bytes([sealed[-1] ^ 1])), None


def check(simulate, board, cases):
    """One job runs them all, on as many nodes as their requests need."""
    by_image = defaultdict(list)
    for suite, sealed in cases:
        by_image[units(suite, "on_board.c")] += exchanges(suite, sealed)
    nodes, expected = [], []
    for sources, pending in by_image.items():
        image = build(load_board(board), sources).image
        while pending:
            script, answers = b"", []
            while pending and len(script + pending[0][0]) < REQUEST_BYTES:
                script += pending[0][0]
                answers.append(pending.pop(0)[1])
            nodes.append(NodeSetup(len(nodes) + 1, image, (("requests", script + b"\0"),)))
            expected.append(answers)
    trace = simulate(Job(board, tuple(nodes), limit_ns=10**10))
    assert trace.fault is None
    assert trace.warnings == ()
    assert [[answer(line.text) for line in node.serial[:-1]] for node in trace.nodes] == expected


def chosen(cases, modes):
    """A mode is the same code over any AES and key length, so one of each runs it."""
    for suite, sealed in cases:
        if suite.point.mode in ("ecb", None) or (suite.point.mode in modes and suite.point.key_bits == 128):
            yield suite, sealed


@pytest.mark.parametrize("cipher", SOFTWARE)
@pytest.mark.parametrize("board", board_names())
def test_software_passes_its_vectors(simulate, board, cipher):
    cases = chosen(vectors(cipher, board=board), MODES if cipher == "aes-contiki" else ())
    check(
        simulate,
        board,
        [case for case in cases if board in ONE_OF_EACH_CORE or case[0].point.key_bits not in (192, 256)],
    )


@pytest.mark.parametrize(("wait", "modes"), [("polling", list(MODES)), ("interrupt", ["ccm"])])
@pytest.mark.parametrize("board", ENGINES)
def test_the_engine_passes_its_vectors(simulate, board, wait, modes):
    cases = chosen(vectors("aes-hw", board=board, aes_wait=wait), modes)
    check(
        simulate,
        board,
        [case for case in cases if case[0].point.key_bits in load_board(board).aes_engine.key_bits],
    )
