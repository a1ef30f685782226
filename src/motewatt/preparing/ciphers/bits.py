"""Small operations on words and byte strings."""


def xor(a: bytes, b: bytes) -> bytes:
    """As long as the shorter of the two."""
    return bytes(x ^ y for x, y in zip(a, b, strict=False))


def rotate_left(word: int, count: int, width: int) -> int:
    """A negative count rotates right."""
    count %= width
    return (word << count | word >> width - count) & (1 << width) - 1


def chunks(data: bytes, size: int) -> list[bytes]:
    """The last may be short."""
    return [data[at : at + size] for at in range(0, len(data), size)]
