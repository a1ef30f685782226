"""What a measurement is a measurement of: a result column, or arithmetic on several.

cipher_s + setup_s
1 - cipher_energy_j / cipher_energy_j[rounds=10]
"""

import ast
import functools
import math
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from motewatt.analysing.selection import parse_selection
from motewatt.errors import InputError, suggest
from motewatt.results.store import plain
from motewatt.scenario.document import Entry
from motewatt.values.units import format_quantity

MAX_LENGTH = 400
PHASE_COLUMNS = ("count", "cycles", "time_s", "energy_j")

Where = Mapping[str, str]
"""By column, the value that a row must have, as `normal` writes it."""
_Dimension = tuple[int, int, int]
"""The powers of joules, coulombs and seconds."""

_DIMENSIONS = {
    "": (0, 0, 0),
    "J": (1, 0, 0),
    "C": (0, 1, 0),
    "s": (0, 0, 1),
    "W": (1, 0, -1),
    "A": (0, 1, -1),
}
_TERM = re.compile(r"(?<![\w.])([a-z]\w*) ?(?:\[([^\]]*)\])?", re.IGNORECASE)
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: a / b if b else math.nan,
}


@dataclass(frozen=True)
class Term:
    column: str
    where: Where
    """What its row has in place of the measurement's own."""


@dataclass(frozen=True)
class Formula:
    text: str
    terms: tuple[Term, ...]
    tree: ast.expr
    """Term n is the name `_n`."""

    def value(self, terms: Sequence[float]) -> float:
        def walk(node: ast.expr) -> float:
            if isinstance(node, ast.BinOp):
                return _OPERATORS[type(node.op)](walk(node.left), walk(node.right))
            return terms[int(node.id[1:])] if isinstance(node, ast.Name) else float(ast.literal_eval(node))

        return walk(self.tree)

    @functools.cached_property
    def unit(self) -> str:
        """An SI unit, or nothing for a plain number. Raises ValueError if the formula has no meaning."""
        dimension = self._dimension(self.tree)
        for unit, known in _DIMENSIONS.items():
            if known == dimension:
                return unit
        raise ValueError(f"`{self.text}` is not a time, an energy, a power, a charge, a current or a number.")

    @property
    def is_ratio(self) -> bool:
        """Whether it sets two like things against each other, so that 1 means no difference."""
        tree = self.tree
        if not (isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Div)) or self.unit:
            return False
        left, right = (
            {self.terms[int(node.id[1:])].column for node in ast.walk(side) if isinstance(node, ast.Name)}
            for side in (tree.left, tree.right)
        )
        return left == right or any(self._dimension(tree.left))

    def amount(self, value: float) -> str:
        """As people read it."""
        if self.unit:
            return format_quantity(value, self.unit)
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"

    def check(self, columns: Collection[str], where: Where) -> None:
        for term in self.terms:
            known = PHASE_COLUMNS if "phase" in {**where, **term.where} else columns
            if term.column not in known and term.column in PHASE_COLUMNS:
                raise ValueError(
                    f"'{term.column}' is a column of a phase, but the row gives no `phase`. "
                    "The time of a call is `cipher_s`, and that of a whole run `duration_s`."
                )
            if term.column not in known:
                raise ValueError(f"'{term.column}' is not a result column. {suggest(term.column, known)}")

    def _dimension(self, node: ast.expr) -> _Dimension:
        if isinstance(node, ast.Name):
            return _DIMENSIONS[column_unit(self.terms[int(node.id[1:])].column)]
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            return _DIMENSIONS[""]
        if not isinstance(node, ast.BinOp) or type(node.op) not in _OPERATORS:
            raise ValueError(f"`{self.text}` may hold only result columns, numbers, + - * / and brackets.")
        left, right = self._dimension(node.left), self._dimension(node.right)
        if isinstance(node.op, ast.Add | ast.Sub):
            if left != right:
                raise ValueError(f"`{self.text}` adds things that have different units.")
            return left
        sign = 1 if isinstance(node.op, ast.Mult) else -1
        return (left[0] + sign * right[0], left[1] + sign * right[1], left[2] + sign * right[2])


@functools.lru_cache(maxsize=1024)
def parse_formula(text: str) -> Formula:
    """Raises ValueError with a message for the user."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"a quantity is longer than the limit of {MAX_LENGTH} characters.")
    terms: list[Term] = []

    def name(match: re.Match[str]) -> str:
        written = re.split(r"[ ,]+(?=[\w-]+=)", re.sub(" ?= ?", "=", match[2] or "").strip(" ,"))
        pairs = [pair.partition("=") for pair in written if pair]
        terms.append(Term(match[1].lower(), parse_where({key: value for key, _, value in pairs})))
        return f" _{len(terms) - 1} "

    try:
        tree = ast.parse(_TERM.sub(name, text).strip(), mode="eval").body
    except SyntaxError:
        tree = None
    if tree is None or not terms or re.search(r"(?<![\w])_", text):
        raise ValueError(f"cannot read `{text}`. Write a result column, or a sum like `cipher_s + setup_s`.")
    formula = Formula(text, tuple(terms), tree)
    _ = formula.unit
    return formula


def labelled(text: str) -> tuple[str, Formula]:
    """`Label: formula`. With no label, the formula is its own."""
    label, _, formula = (part.strip() for part in text.rpartition(":"))
    return label or formula, parse_formula(formula)


def parse_where(cells: Mapping[str, str]) -> Where:
    """Values are read as in a scenario, so `AES_HW` is `aes-hw` and `500 ms` is `0.5`."""
    try:
        selection = parse_selection(Entry({key: Entry(text or None, "") for key, text in cells.items()}, ""))
    except InputError as error:
        raise ValueError(str(error).removeprefix(": ")) from None
    for key, values in selection.items():
        if len(values) > 1:
            raise ValueError(f"{key}: give one value, and a row for each of the others.")
    return {key: normal(values[0]) for key, values in selection.items()}


def normal(value: object) -> str:
    return plain(value).lower()


def column_unit(column: str) -> str:
    found = re.search(r"_([jcswa])(?:_per_byte|_ci95)?$", column)
    return next(unit for unit in _DIMENSIONS if unit.lower() == (found[1] if found else ""))
