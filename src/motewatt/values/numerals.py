"""The one rule for points and commas in a sheet's numbers.

Most numbers can be read in only one way: `1,5`, `0.250`, `1.234,5`. Those like `1,200` and `6.302` can be read in
two, a thousand times apart. The sheet's other numbers and its delimiter settle them, or else they are refused.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_CELL = re.compile(
    r"(?P<before>(?:[<>]=?|[≤≥])? ?[-+]?)(?P<digits>[.,]?\d(?:[\d.,]|[ '’](?=\d{3}(?!\d)))*)"
    r"(?P<after>(?P<exponent>e[-+]?\d+)? ?[a-z%]*)",
    re.IGNORECASE,
)
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_OTHER = {".": ",", ",": "."}
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+") for mark in _OTHER}


@dataclass(frozen=True)
class Notation:
    """What a point or a comma means in a number that can be read in two ways. Empty where that is not known."""

    decimal: str = ""
    thousands: str = ""

    def plain(self, cell: str) -> str:
        """A number with a decimal point and no thousands marks; any other cell as it is. Raises ValueError."""
        if not (found := _CELL.fullmatch(cell)) or ".." in cell:
            return cell
        if mark := _doubtful_mark(found):
            if mark not in (self.decimal, self.thousands):
                raise ValueError(_ambiguous(cell, found["digits"], mark))
            decimal = mark if mark == self.decimal else _OTHER[mark]
        elif not (decimal := _decimal_mark(found["digits"])):
            raise ValueError(f"'{cell}' is not a number. Write it like 1234.5.")
        digits = re.sub(f"[ '’{_OTHER[decimal]}]", "", found["digits"]).replace(",", ".")
        return found["before"] + digits + found["after"]


def notation_of(read: Iterable[str], others: Iterable[str], delimiter: str) -> Notation:
    """From the cells that will be read as numbers, and from the others only if those show nothing."""
    decimals, grouping = _marks_in(read)
    if len(decimals) == 1:
        (decimal,) = decimals
        # Typed by hand, `3.600` among decimal commas may well be 3.6; so may `3,600` between semicolons.
        settled = grouping or (decimal == "." and delimiter != ";")
        return Notation(decimal, _OTHER[decimal] if settled else "")
    # A point in another column may be a date's, as in 26.12, so there it proves nothing between semicolons.
    decimals = (
        decimals
        or _marks_in(others)[0] - ({"."} if delimiter == ";" else set())
        or ({"."} if delimiter == "," else set())
    )
    return Notation(decimals.pop() if len(decimals) == 1 else "")


def two_readings(text: str) -> tuple[str, str] | None:
    """For a number like `32.768`: how to write it so that it is plainly thousands, and plainly a decimal."""
    if not (found := _TWO_WAYS.fullmatch(text)):
        return None
    shorter = text.rstrip("0").rstrip(found[1])
    return text.replace(found[1], ""), shorter if shorter != text else f"{text}0"


def _ambiguous(cell: str, digits: str, mark: str) -> str:
    return (
        f"the {'point' if mark == '.' else 'comma'} in '{cell}' is ambiguous: it could be a thousands mark or a "
        f"decimal mark. Write {' or '.join(two_readings(digits) or ())}."
    )


def _doubtful_mark(number: re.Match[str]) -> str:
    found = None if number["exponent"] else _TWO_WAYS.fullmatch(number["digits"])
    return found[1] if found else ""


def _decimal_mark(digits: str) -> str:
    """The mark that is, or would be, the decimal one. Empty if the marks stand where no number has them."""
    digits = re.sub("[ '’]", "", digits)
    for decimal in sorted(_OTHER, key=lambda mark: mark not in digits):
        whole, _, fraction = digits.partition(decimal)
        if re.fullmatch(r"\d*", fraction) and (
            _OTHER[decimal] not in whole or _GROUPED[_OTHER[decimal]].fullmatch(whole)
        ):
            return decimal
    return ""


def _marks_in(cells: Iterable[str]) -> tuple[set[str], bool]:
    """The decimal marks that the cells prove, and whether any of them has a point or a comma for thousands."""
    decimals, grouping = set(), False
    for cell in cells:
        found = _CELL.fullmatch(cell) if "." in cell or "," in cell else None
        if found and not _doubtful_mark(found) and (decimal := _decimal_mark(found["digits"])):
            decimals.add(decimal)
            grouping |= _OTHER[decimal] in cell
    return decimals, grouping
