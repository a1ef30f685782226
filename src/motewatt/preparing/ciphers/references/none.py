"""No cipher."""


def seal(key: bytes, nonce: bytes, associated: bytes, plaintext: bytes) -> tuple[bytes, bytes]:
    return plaintext, b""
