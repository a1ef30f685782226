"""What the leak check found at one point. It is stored as points/ID/leaks.json."""

from typing import Literal, get_args

from pydantic import BaseModel

from motewatt.values.probes import LeakKind

KINDS: tuple[LeakKind, ...] = get_args(LeakKind)

ASSESSMENT_FILE = "leaks.json"
ENGINE_NOTE = (
    "What happens inside the AES engine or the coprocessor cannot be assessed this way. "
    "Only its driver is judged, and drawn."
)

_MAX_NAMED = 4


class Finding(BaseModel):
    kind: LeakKind
    phase: Literal["setup", "cipher"]
    function: str
    secrets: tuple[str, ...]
    """`key`, `plaintext` or both: changing that alone changed what the function did."""
    instructions: int
    first_address: int


class Round(BaseModel):
    number: int
    start: int
    end: int
    """In cycles from the start of the operation."""


class PowerTrace(BaseModel):
    """A model, not a measurement."""

    levels: tuple[float, ...]
    cycles_per_level: int
    whole: bool
    """Whether it covers all of the operation, and not only its start."""
    rounds: tuple[Round, ...]


class Assessment(BaseModel):
    format: Literal[1] = 1
    varied: dict[str, int]
    """How many other values of each secret were run."""
    cycles: dict[str, tuple[int, int]]
    """The fewest and the most, by phase."""
    findings: tuple[Finding, ...]
    drives_engine: bool
    power: PowerTrace

    def functions(self, kind: LeakKind) -> list[str]:
        return list(dict.fromkeys(finding.function for finding in self.findings if finding.kind == kind))

    def verdict(self) -> str:
        if not self.findings:
            runs = " and ".join(f"{count + 1} {secret}s" for secret, count in self.varied.items())
            whose = "The driver's cycles" if self.drives_engine else "Cycles"
            return f"{whose}, branches and addresses were the same over {runs}."
        return " ".join(self._sentence(kind) for kind in KINDS if self.functions(kind))

    def _sentence(self, kind: LeakKind) -> str:
        secrets = sorted({name for found in self.findings if found.kind == kind for name in found.secrets})
        names = self.functions(kind)
        more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
        where = ", ".join(f"{name}()" for name in names[:_MAX_NAMED]) + more
        return f"{kind.capitalize()} depend on the {' and the '.join(secrets)}, in {where}."
