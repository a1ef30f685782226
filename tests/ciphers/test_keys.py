"""How the cipher keys are checked and resolved, before any tool runs."""

import pytest
from cipher_requests import point
from hypothesis import given
from hypothesis import strategies as st

from motewatt.errors import BadKeyError, PointSkipped
from motewatt.preparing.ciphers.modes import MODES
from motewatt.preparing.ciphers.suite import Suite
from motewatt.scenario.ciphers import bundled_ciphers


@pytest.mark.parametrize(
    ("keys", "resolved"),
    [
        ({"key": "00" * 24, "plaintext": "0102"}, {"key_bits": 192, "payload": 2}),
        ({"cipher": "SEA"}, {"cipher": "sea", "key_bits": 96}),
        ({"cipher": "present", "key": "00" * 10}, {"key_bits": 80}),
        ({"mode": "poly1305", "key": "00" * 32}, {"key_bits": 128}),
        ({"mode": "poly1305", "key": "00" * 32, "key_bits": 256}, {"key_bits": 256}),
        ({"iv": "00" * 5, "tag_bytes": 3}, {"iv": None, "tag_bytes": None, "aes_wait": None}),
        ({"mode": "ctr", "associated": "00"}, {"padding": None, "associated": None}),
        ({"cipher": "ascon", "mode": "cbc"}, {"mode": None, "tag_bytes": 8}),
        ({"cipher": "none", "key": "00"}, {"mode": None, "key": None, "key_bits": None}),
    ],
)
def test_values_follow_from_others(keys, resolved):
    checked = Suite(point(**keys)).point
    assert {key: getattr(checked, key) for key in resolved} == resolved
    assert Suite(checked).point == checked


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"cipher": "aes-tiney"}, "cipher: 'aes-tiney' is not known. Did you mean 'aes-tiny'"),
        ({"key": "00" * 15}, "key: has 120 bits. aes-tiny takes 128, 192 or 256"),
        ({"cipher": "tea", "key": "00" * 32}, "key: has 256 bits. tea takes 128"),
        ({"key_bits": 100}, "key_bits: aes-tiny takes keys of 128, 192 or 256 bits, not 100"),
        ({"key": "00" * 16, "key_bits": 256}, "key_bits: is 256, but `key` has 128"),
        ({"plaintext": "00", "payload": 2}, "payload: is 2, but `plaintext` has 1"),
    ],
)
def test_mistakes_are_refused(keys, message):
    with pytest.raises(BadKeyError, match=message):
        Suite(point(**keys))


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"cipher": "tea", "mode": "gcm"}, "gcm needs 16-byte blocks, and tea has 8"),
        ({"cipher": "tea", "key_bits": 256}, "tea takes keys of 128 bits, not 256"),
        ({"cipher": "tea", "mode": "cbc-mac", "tag_bytes": 16}, "tags of 4, 5, 6, 7 or 8 bytes, not 16"),
        ({"mode": "gcm", "iv": "00" * 16}, "takes an `iv` of 12 bytes, not 16"),
        ({"cipher": "aes-bitsliced", "rounds": 3}, "cannot run only some of its rounds"),
        ({"rounds": 11}, "has 10 rounds"),
        ({"cipher": "aes-hw", "board": "z1"}, "The z1 has no AES engine"),
    ],
)
def test_what_cannot_exist_is_skipped(keys, reason):
    with pytest.raises(PointSkipped, match=reason):
        Suite(point(**keys))


@pytest.mark.parametrize(
    ("keys", "sizes"),
    [
        ({"payload": 17}, (0, 15, 32)),
        ({"payload": 16, "mode": "cbc", "padding": "pkcs7"}, (16, 16, 32)),
        ({"payload": 13, "cipher": "sea", "mode": "cbc"}, (12, 11, 24)),
        ({"payload": 5, "mode": "ccm"}, (13, 0, 13)),
        ({"payload": 5, "mode": "cbc-mac", "tag_bytes": 4}, (0, 0, 9)),
    ],
)
def test_sizes_of_nonce_padding_and_message(keys, sizes):
    suite = Suite(point(**keys))
    assert (suite.nonce_bytes, suite.padding_bytes, suite.message_bytes) == sizes


@given(st.sets(st.tuples(st.integers(1, 65533), st.integers(0, 9999)), min_size=2), st.integers(0, 1000))
def test_no_two_packets_share_a_counter_block(packets, seed):
    suite = Suite(point(cipher="tea", mode="ctr", payload=1024, seed=seed))
    counters = {int.from_bytes(suite.nonce(*packet)) + block for packet in packets for block in range(128)}
    assert len(counters) == 128 * len(packets)


def test_a_given_plaintext_and_iv_repeat():
    suite = Suite(point(mode="cbc", plaintext="0102", iv="aa" * 16))
    assert (suite.plaintext(3, 7), suite.nonce(3, 7)) == (b"\1\2", b"\xaa" * 16)


def test_every_bundled_cipher_has_a_reference_and_every_mode_a_source():
    assert all(cipher.reference for cipher in bundled_ciphers().values())
    assert all(unit.path.is_file() for mode in MODES for unit in Suite(point(mode=mode)).units())
