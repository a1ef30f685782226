"""AES in each mode as pyca/cryptography computes it, which shares no code with this project."""

from cryptography.hazmat.primitives.ciphers import Cipher, aead, algorithms, modes
from cryptography.hazmat.primitives.poly1305 import Poly1305

from motewatt.preparing.ciphers.modes import Inputs

AES_SHAPES = ((16, 16, 10), (16, 24, 12), (16, 32, 14))
"""Bytes of block, bytes of key, and rounds."""


def seal_aes(mode: str, key: bytes, given: Inputs) -> tuple[bytes, bytes]:
    """The data as it is sent, and the tag."""

    def encrypt(how: modes.ECB | modes.CBC | modes.CTR, data: bytes) -> bytes:
        return Cipher(algorithms.AES(key), how).encryptor().update(data)

    nonce, data = given.nonce, given.data
    match mode:
        case "ecb":
            return encrypt(modes.ECB(), data), b""
        case "cbc":
            return encrypt(modes.CBC(nonce), data), b""
        case "ctr":
            return encrypt(modes.CTR(nonce), data), b""
        case "cbc-mac":
            return data, encrypt(modes.CBC(bytes(16)), data or bytes(16))[-16:]
        case "poly1305":
            return data, Poly1305.generate_tag(given.mac_key + encrypt(modes.ECB(), nonce), data)
        case "ccm":
            # CCM* without a tag has CCM's ciphertext, which does not depend on the tag's length.
            sealed = aead.AESCCM(key, given.tag_bytes or 4).encrypt(nonce, data, given.associated)
        case _:
            sealed = aead.AESGCM(key).encrypt(nonce, data, given.associated)
    return sealed[: len(data)], sealed[len(data) :]
