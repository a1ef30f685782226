"""TI's AES engine under its register-level driver, against published vectors and pycryptodome."""

import functools
import struct
from dataclasses import dataclass, replace
from pathlib import Path

import pytest
from Crypto.Cipher import AES
from hypothesis import given, settings
from hypothesis import strategies as st

from motewatt.preparing.build import Unit, build
from motewatt.values.boards import board_names, firmware_files, load_board
from motewatt.values.job import Job, NodeSetup

BOARDS = [name for name in board_names() if load_board(name).aes_engine]
MODES = ["ecb", "cbc", "ctr", "cbc-mac", "ccm", "gcm"]
H = bytes.fromhex


@dataclass(frozen=True)
class Work:
    mode: str
    key: bytes
    data: bytes
    iv: bytes = b""
    associated: bytes = b""
    tag_bytes: int = 0
    decrypt: bool = False
    sleep: bool = False
    new_key: bool = True
    deep_sleep_first: bool = False

    def pack(self, last):
        flags = (self.new_key, self.sleep, self.decrypt, self.deep_sleep_first, last)
        return struct.pack(
            "<6BH32s16s16x64s256s",
            sum(flag << bit for bit, flag in enumerate(flags)),
            MODES.index(self.mode),
            *(len(self.key), len(self.iv), self.tag_bytes, len(self.associated), len(self.data)),
            *(self.key, self.iv, self.associated, self.data),
        )


@functools.cache
def image(name):
    board = load_board(name)
    files = [Path(__file__).parent / "firmware" / "aes.c", *firmware_files(*board.aes_engine.sources)]
    return build(board, [Unit(file) for file in files]).image


def job(name, works):
    memory = b"".join(work.pack(i == len(works) - 1) for i, work in enumerate(works))
    return Job(name, (NodeSetup(1, image(name), (("jobs", memory),)),), 10**10)


def perform(simulate, name, *works):
    """The node's trace, and for each piece of work its data and tag, or None if it was refused."""
    trace = simulate(job(name, works))
    assert (trace.fault, trace.warnings) == (None, ())
    lines = [line.text.split(" ") for line in trace.nodes[0].serial[: len(works)]]
    return trace.nodes[0], [(H(data), H(tag)) if ok == "1" else None for ok, data, tag in lines]


def reference(work):
    """What pycryptodome makes of an encryption."""
    match work.mode:
        case "ecb":
            return AES.new(work.key, AES.MODE_ECB).encrypt(work.data), b""
        case "cbc":
            return AES.new(work.key, AES.MODE_CBC, work.iv).encrypt(work.data), b""
        case "ctr":
            return AES.new(work.key, AES.MODE_CTR, nonce=b"", initial_value=work.iv).encrypt(work.data), b""
        case "cbc-mac":
            return work.data, AES.new(work.key, AES.MODE_CBC, work.iv).encrypt(work.data)[-16:]
    mode = AES.MODE_CCM if work.mode == "ccm" else AES.MODE_GCM
    cipher = AES.new(work.key, mode, nonce=work.iv, mac_len=work.tag_bytes)
    return cipher.update(work.associated).encrypt_and_digest(work.data)


def check_both_ways(simulate, name, cases):
    backwards = [
        (replace(work, data=data, decrypt=True), (work.data, tag))
        for work, (data, tag) in cases
        if work.mode != "cbc-mac"
    ]
    works, expected = zip(*cases, *backwards, strict=True)
    assert perform(simulate, name, *works)[1] == list(expected)


def span(first, last):
    return bytes(range(first, last + 1))


BLOCK = H("00112233445566778899aabbccddeeff")
KEY = H("2b7e151628aed2a6abf7158809cf4f3c")
TEXT = H("6bc1bee22e409f96e93d7e117393172aae2d8a571e03ac9c9eb76fac45af8e51")
BEACON = H("08d0842143010000000048deac020500000055cf000051525354")
VECTORS = [
    # FIPS 197, appendix C
    (Work("ecb", span(0, 15), BLOCK), "69c4e0d86a7b0430d8cdb78070b4c55a", ""),
    (Work("ecb", span(0, 23), BLOCK), "dda97ca4864cdfe06eaf70a0ec0d7191", ""),
    (Work("ecb", span(0, 31), BLOCK), "8ea2b7ca516745bfeafc49904b496089", ""),
    # NIST SP 800-38A, appendix F
    (
        Work("cbc", KEY, TEXT, span(0, 15)),
        "7649abac8119b246cee98e9b12e9197d5086cb9b507219ee95db113a917678b2",
        "",
    ),
    (
        Work("ctr", KEY, TEXT, span(0xF0, 0xFF)),
        "874d6191b620e3261bef6864990db6ce9806f66b7970fdff8617187bb9fffdff",
        "",
    ),
    # NIST SP 800-38C, C.1, and RFC 3610, packet 1
    (Work("ccm", span(0x40, 0x4F), span(32, 35), span(16, 22), span(0, 7), 4), "7162015b", "4dac255d"),
    (
        Work("ccm", span(0xC0, 0xCF), span(8, 30), H("00000003020100a0a1a2a3a4a5"), span(0, 7), 8),
        "588c979a61c663d2f066d0c2c0f989806d5f6b61dac384",
        "17e8d12cfdf926e0",
    ),
    # IEEE 802.15.4-2006, annex C.2: a tag with no encryption, and encryption with no tag
    (Work("ccm", span(0xC0, 0xCF), b"", H("acde4800000000010000000502"), BEACON, 8), "", "223bc1ec841ab553"),
    (Work("ccm", span(0xC0, 0xCF), b"abcd", H("acde4800000000010000000504")), "d43e022b", ""),
    # McGrew and Viega, cases 2 and 14
    (
        Work("gcm", bytes(16), bytes(16), bytes(12), tag_bytes=16),
        "0388dace60b6a392f328c2b971b2fe78",
        "ab6e47d42cec13bdf53a67b21257bddf",
    ),
    (
        Work("gcm", bytes(32), bytes(16), bytes(12), tag_bytes=16),
        "cea7403d4d606b6e074ec5d3baf39d18",
        "d0d1c8a799996bf0265b98b5d48ab919",
    ),
]


@pytest.mark.parametrize("name", BOARDS)
@pytest.mark.parametrize("sleep", [False, True])
def test_published_vectors(simulate, name, sleep):
    engine = load_board(name).aes_engine
    cases = [
        (replace(work, sleep=sleep), (H(data), H(tag)))
        for work, data, tag in VECTORS
        if work.mode in engine.modes and 8 * len(work.key) in engine.key_bits
    ]
    assert len(cases) >= 7
    check_both_ways(simulate, name, cases)


def exactly(size):
    return st.binary(min_size=size, max_size=size)


@st.composite
def works(draw, engine, mode):
    key = draw(exactly(draw(st.sampled_from(engine.key_bits)) // 8))
    size = 16 * draw(st.integers(1, 6)) if mode in ("ecb", "cbc", "cbc-mac") else draw(st.integers(1, 100))
    work = Work(mode, key, draw(exactly(size)), sleep=draw(st.booleans()))
    if mode in ("ccm", "gcm"):
        iv = draw(exactly(draw(st.integers(7, 13)) if mode == "ccm" else 12))
        associated = draw(exactly(draw(st.integers(0, 64))))
        return replace(work, iv=iv, associated=associated, tag_bytes=draw(st.sampled_from([4, 8, 16])))
    # A counter that carries out of its low word.
    iv = draw(exactly(16) | st.just(bytes(8) + b"\xff" * 8))
    return replace(work, iv=iv, tag_bytes=16 * (mode == "cbc-mac"))


@pytest.mark.parametrize("name", BOARDS)
@settings(max_examples=12)
@given(data=st.data())
def test_any_job_agrees_with_pycryptodome(simulate, name, data):
    engine = load_board(name).aes_engine
    drawn = [data.draw(works(engine, mode)) for mode in engine.modes]
    check_both_ways(simulate, name, [(work, reference(work)) for work in drawn])


def phase_ns(node, **state):
    times = node.times(node.phases["cipher"])
    return sum(ns for seen, ns in times if all(getattr(seen, key) == value for key, value in state.items()))


@pytest.mark.parametrize("name", BOARDS)
@pytest.mark.parametrize(("mode", "passes"), [("ecb", 1), ("ccm", 2)])
def test_a_block_keeps_the_engine_busy_for_two_cycles_and_three_a_round(simulate, name, mode, passes):
    board = load_board(name)
    for bits in board.aes_engine.key_bits:
        one, eleven = (
            perform(simulate, name, Work(mode, bytes(bits // 8), bytes(16 * n), bytes(13), tag_bytes=8))[0]
            for n in (1, 11)
        )
        extra_ns = phase_ns(eleven, accelerator="busy") - phase_ns(one, accelerator="busy")
        rounds = bits // 32 + 6
        assert extra_ns * board.clock_hz / 1e9 == pytest.approx(10 * passes * (2 + 3 * rounds), abs=1)


@pytest.mark.parametrize("name", BOARDS)
def test_the_cpu_sleeps_only_if_asked_and_the_engine_is_off_between_jobs(simulate, name):
    polled, slept = (perform(simulate, name, Work("ecb", KEY, bytes(256), sleep=s))[0] for s in (False, True))
    assert phase_ns(polled, cpu="active") == polled.phases["cipher"].duration_ns
    assert phase_ns(slept, cpu="active", accelerator="busy") < phase_ns(slept, accelerator="busy") / 2
    assert slept.states[slept.timeline.states[-1]].accelerator == "off"


@pytest.mark.parametrize("name", BOARDS)
def test_the_key_is_loaded_again_after_deep_sleep(simulate, name):
    first = Work("ecb", KEY, TEXT)
    again = replace(first, key=bytes(16), new_key=False)
    awake, _ = perform(simulate, name, first, again)
    slept, results = perform(simulate, name, first, replace(again, deep_sleep_first=True))
    assert results == [reference(first)] * 2
    assert phase_ns(slept, accelerator="busy") > phase_ns(awake, accelerator="busy")


def test_jobs_that_the_engine_cannot_start_are_refused(simulate):
    good = Work("ecb", KEY, TEXT)
    bad = [replace(good, new_key=False), replace(good, key=bytes(20)), Work("ccm", KEY, b"", bytes(13))]
    assert perform(simulate, "cc2650", *bad, good)[1] == [None, None, None, reference(good)]


@pytest.mark.parametrize(
    ("work", "feature"),
    [(Work("ecb", bytes(32), BLOCK), "keys of over 128 bits"), (Work("gcm", KEY, BLOCK, bytes(12)), "GCM")],
)
def test_the_cc2650_faults_on_what_only_the_cc2538_has(simulate, work, feature):
    assert feature in simulate(job("cc2650", [work])).fault.text
