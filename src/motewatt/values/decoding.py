"""Bytes into text, by Beautiful Soup's decoder: a byte-order mark decides, or else a fixed order of encodings."""

import codecs
import itertools
import logging
from collections.abc import Iterator

from bs4.dammit import EncodingDetector, UnicodeDammit

# The last has a letter for every byte, so the list never runs out and nothing is guessed.
_UNMARKED = ("utf-8", "windows-1252", "mac-roman")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # it warns of every empty file


def decode(data: bytes) -> str:
    return str(UnicodeDammit(data, user_encodings=_UNMARKED).unicode_markup)


def decode_stream(head: bytes, rest: Iterator[bytes]) -> Iterator[str]:
    """A stream cannot be tried twice, so it gets the first choice. A byte that does not fit becomes U+FFFD."""
    encoding = next(EncodingDetector(head, user_encodings=_UNMARKED).encodings)
    return codecs.iterdecode(itertools.chain([head], rest), encoding, "replace")


def readable(name: str) -> str:
    """An argument or a file's name, with letters for the bytes that the locale could not decode."""
    return name if name.isascii() else decode(name.encode(errors="surrogateescape"))
