"""Logs with known totals, saved and damaged at random."""

import codecs
import gzip
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from logfuzz import fuzz_once
from logwriter import HZ, WRAP, WRAPPERS, Node, kinds, network, totals

from motewatt.producing.logs import source

DIALECTS = ("powertrace", "simple_energest", "energest_line")
SAVES = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "cr cr lf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "lf cr": lambda text: text.replace("\n", "\n\r").encode(),
    "utf-8 mark": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 no mark": lambda text: text.encode("utf-16-le"),
    "colour": lambda text: text.replace("\tID", "\x1b[0m\tID").replace("\n", "\x1b[1;32m\n").encode(),
    "spaces": lambda text: text.expandtabs(8).encode(),
    "blank lines": lambda text: text.replace("\n", "\n\n").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_how_a_file_is_saved_and_where_its_chunks_end_change_nothing(read, monkeypatch, dialect, save):
    lines = network(dialect, periods=30)[0]
    lines[20] = lines[20][:-25]
    clean = read(lines)
    monkeypatch.setattr(source, "CHUNK_BYTES", 37)
    log = read(SAVES[save]("".join(f"{line}\n" for line in lines)))
    assert log.nodes == clean.nodes
    assert log.findings == clean.findings or save == "blank lines"


def test_noise_and_endless_lines_are_named_and_skipped(read):
    first, *rest = (line.encode() for line in network("powertrace", nodes=1, wrapper="cooja-output-ms")[0])
    noisy = first.replace(b"\t ", b"\t\xff\xfe\x00 ")
    log = read(b"\n".join([noisy, b"x" * 3_000_000, *rest, b""]))
    assert totals(log) == totals(read(b"\n".join([first, *rest])))
    assert [finding.text[-7:] for finding in log.findings] == ["line 1.", "line 2."]
    assert kinds(log) == {"non-utf8", "long-line"}


periods = st.tuples(
    st.integers(1, HZ), st.integers(HZ, WRAP // 8), st.integers(0, 99), st.integers(0, HZ // 2)
)


@given(
    dialect=st.sampled_from(DIALECTS),
    wrapper=st.sampled_from(sorted(WRAPPERS.keys() - {"iot-lab"})),
    events=st.lists(
        st.tuples(st.integers(1, 3), periods, st.sampled_from("...rdn")), min_size=1, max_size=60
    ),
)
def test_wraps_reboots_repeats_and_chatter_leave_the_totals_exact(read, dialect, wrapper, events):
    nodes, lines = {}, []
    for at, (node_id, period, event) in enumerate(events, 1):
        node = nodes.setdefault(node_id, Node(node_id))
        if event == "r" and node.sequence > 1:
            node.reboot()
        texts = getattr(node, dialect)(*period)
        if event == "n":
            texts.insert(1, "[INFO: App       ] sent 12 us ago to P 7")
        lines += [WRAPPERS[wrapper](10 * at, node_id, text) for text in texts] * (2 if event == "d" else 1)
    assert totals(read(lines)) == {node_id: node.totals for node_id, node in nodes.items()}


def test_fuzzing_finds_no_crash_and_no_silent_misread(tmp_path):
    for seed in range(600):
        fuzz_once(random.Random(seed), tmp_path / "fuzzed.log")
