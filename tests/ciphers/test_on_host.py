"""The C ciphers and modes, compiled for the host under gcc's sanitizers, against the host references."""

import functools
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from cipher_requests import SOFTWARE, Operation, answer, point, request, units
from hypothesis import example, given, settings
from hypothesis import strategies as st

from motewatt.preparing.ciphers.modes import MODES
from motewatt.preparing.ciphers.reference import reference_of
from motewatt.preparing.ciphers.suite import Suite
from motewatt.values.paths import FIRMWARE

pytestmark = pytest.mark.skipif(not shutil.which("gcc"), reason="gcc is not installed")

SANITIZE = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
BLOCK_CIPHERS = [
    (name, bits) for name, cipher in SOFTWARE.items() if cipher.interface == "block" for bits in cipher.rounds
]
MESSAGES = [
    *(("aes-contiki", mode) for mode in MODES),
    *(("sea", mode) for mode, facts in MODES.items() if not facts.wide),
    ("ascon", "ecb"),
]


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """Sends a request to the program for a suite's cipher and mode."""
    folder = tmp_path_factory.mktemp("host")

    @functools.cache
    def compiled(path, flags):
        target = folder / f"{compiled.cache_info().misses}.o"
        warnings = ("-Wall", "-Wextra", "-Werror", "-Wno-parentheses")
        subprocess.run(
            [
                "gcc",
                *SANITIZE,
                *warnings,
                *flags,
                "-O0",
                "-ffunction-sections",
                f"-I{FIRMWARE}",
                "-c",
                path,
                "-o",
                target,
            ],
            check=True,
        )
        return target

    @functools.cache
    def started(objects):
        program = folder / f"program-{started.cache_info().misses}"
        subprocess.run(["gcc", *SANITIZE, *objects, "-Wl,--gc-sections", "-o", program], check=True)
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return running.enter_context(
            subprocess.Popen([program], **pipes, env={"ASAN_OPTIONS": "detect_leaks=0"})
        )

    def send(operation, suite, data, associated=None):
        process = started(tuple(compiled(unit.path, unit.flags) for unit in units(suite, "on_host.c")))
        process.stdin.write(request(operation, suite, data, associated))
        process.stdin.flush()
        return answer(process.stdout.readline().decode())

    with ExitStack() as running:
        yield send


def exactly(size):
    return st.binary(min_size=size, max_size=size)


@pytest.mark.parametrize(("name", "bits"), BLOCK_CIPHERS)
def test_any_split_of_the_rounds_equals_the_reference(ask, name, bits):
    cipher = SOFTWARE[name]
    rounds = cipher.rounds[bits]
    cuts = st.sets(st.integers(1, rounds - 1), max_size=rounds if cipher.round_ranges else 0)

    @settings(max_examples=15)
    @given(exactly(bits // 8), exactly(cipher.block_bytes), cuts)
    def check(key, block, cuts):
        suite = Suite(point(cipher=name, key=key))
        ends = bytes([*sorted(cuts), rounds])
        whole = ask(Operation.ENCRYPT_IN_STEPS, suite, block, ends)
        assert whole == suite.sealed(block, b"")
        assert ask(Operation.DECRYPT_IN_STEPS, suite, whole, ends) == block
        for direction, operation in (
            ("encrypt", Operation.ENCRYPT_IN_STEPS),
            ("decrypt", Operation.DECRYPT_IN_STEPS),
        ):
            assert ask(operation, suite, block, ends[:1]) == reference_of(cipher).block(
                direction, key, ends[0]
            )(block)

    check()


@pytest.mark.parametrize(("name", "mode"), MESSAGES)
def test_messages_match_the_reference_and_forgeries_are_rejected(ask, name, mode):
    plain = Suite(point(cipher=name, mode=mode))
    tags = MODES[mode].tag_bytes if plain.point.mode else plain.cipher.tag_bytes
    keys = {
        "seed": st.integers(0, 10**6),
        "iv": st.binary(min_size=7, max_size=13) if mode == "ccm" else exactly(plain.nonce_bytes),
        "plaintext": st.integers(0, 100).flatmap(exactly),
        "associated": st.integers(0, 40).flatmap(exactly),
        "padding": st.sampled_from(["zero", "pkcs7"]),
        "tag_bytes": st.sampled_from([size for size in tags if size <= plain.block_bytes] or [0]),
    }
    # The largest of everything, for the carries in counters and in Poly1305.
    ones = {"key": len(plain.key), "iv": plain.nonce_bytes, "plaintext": 224, "associated": 32}

    @settings(max_examples=25)
    @given(st.fixed_dictionaries(keys), st.integers(0, 10**6))
    @example({key: b"\xff" * size for key, size in ones.items()}, 0)
    @example({"plaintext": b""}, 0)
    def check(values, bit):
        suite = Suite(point(cipher=name, mode=mode, **values))
        plaintext = suite.plaintext()
        sealed = ask(Operation.SEAL, suite, plaintext)
        assert sealed == suite.sealed(plaintext, suite.nonce())
        assert len(sealed) == suite.message_bytes
        assert ask(Operation.OPEN, suite, sealed) == suite.opened(plaintext)
        if suite.tag_bytes:
            forged = (int.from_bytes(sealed) ^ 1 << bit % (8 * len(sealed))).to_bytes(len(sealed))
            assert ask(Operation.OPEN, suite, forged) is None
            assert ask(Operation.OPEN, suite, sealed[: suite.tag_bytes - 1]) is None
        if suite.tag_bytes and suite.associated:
            assert ask(Operation.OPEN, suite, sealed, suite.associated + b"\0") is None

    check()


@pytest.mark.parametrize("ending", ["00", "11", "ff", "0302", "020303", "0f" + "10" * 15])
def test_wrong_pkcs7_padding_is_rejected(ask, ending):
    zero, pkcs7 = (Suite(point(cipher="aes-contiki", padding=padding)) for padding in ("zero", "pkcs7"))
    sealed = zero.sealed(bytes.fromhex(ending).rjust(16, b"x"), b"")
    assert ask(Operation.OPEN, pkcs7, sealed) is None


@pytest.mark.parametrize("mode", ["ecb", "cbc"])
def test_a_partial_block_is_rejected(ask, mode):
    assert ask(Operation.OPEN, Suite(point(cipher="aes-contiki", mode=mode)), bytes(17)) is None


def test_poly1305_reduces_a_sum_just_above_its_prime(ask):
    # With r = 2, a block of ones gives 2^130 - 2, which is 3 modulo 2^130 - 5.
    key = bytes(16) + (2).to_bytes(16, "little")
    suite = Suite(point(cipher="aes-contiki", mode="poly1305", key=key, tag_bytes=16))
    assert ask(Operation.SEAL, suite, b"\xff" * 16) == suite.sealed(b"\xff" * 16, suite.nonce())
