"""The host's references, against published vectors and against libraries."""

import pytest
from cipher_requests import point, vectors
from Crypto.Cipher import AES
from hypothesis import given
from hypothesis import strategies as st

from motewatt.preparing.ciphers.modes import MODES, Inputs
from motewatt.preparing.ciphers.references import aes
from motewatt.preparing.ciphers.standard import seal_aes
from motewatt.preparing.ciphers.suite import Suite

AES_KEYS = st.sampled_from([16, 24, 32]).flatmap(lambda size: st.binary(min_size=size, max_size=size))


@pytest.mark.parametrize("cipher", ["aes-tiny", "tea", "xtea", "sea", "sea16", "present", "ascon", "none"])
def test_references_give_the_published_answers(cipher):
    for suite, sealed in vectors(cipher):
        assert suite.sealed(suite.plaintext(), suite.nonce()) == sealed


@given(AES_KEYS, st.binary(min_size=16, max_size=16))
def test_aes_by_rounds_agrees_with_pycryptodome(key, block):
    library, rounds = AES.new(key, AES.MODE_ECB), len(key) // 4 + 6
    assert aes.encrypt(key, block, rounds) == library.encrypt(block)
    assert aes.decrypt(key, block, rounds) == library.decrypt(block)


def test_the_state_after_one_round_is_that_of_fips_197():
    block = bytes.fromhex("00112233445566778899aabbccddeeff")
    assert aes.encrypt(bytes(range(16)), block, 1).hex() == "89d810e8855ace682d1843d8cb128fe4"


@pytest.mark.parametrize("mode", MODES)
@given(key=AES_KEYS, data=st.binary(max_size=70), associated=st.binary(max_size=40), seed=st.integers(0, 999))
def test_modes_for_any_cipher_agree_with_cryptography_on_aes(mode, key, data, associated, seed):
    suite = Suite(point(mode=mode, seed=seed, tag_bytes=16))
    given = Inputs(suite.nonce(), associated, suite.padded(data), 16, 16, suite.key[16:])
    assert MODES[mode].seal(AES.new(key, AES.MODE_ECB).encrypt, given) == seal_aes(mode, key, given)
