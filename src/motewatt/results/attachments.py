"""What the manifest keeps for the report, beside the points."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer

DEFAULT_TOLERANCE = 0.25


class Figure(BaseModel):
    """One measured value, in SI units."""

    claim: str
    line: int
    where: dict[str, str]
    quantity: str
    value: float
    bound: Literal["", "<", ">"] = ""
    """Set if all that is known is that the quantity lies on that side of `value`, or at it if `inclusive`."""
    inclusive: bool = False
    percent: bool = False
    tolerance: float = DEFAULT_TOLERANCE
    evidence: str = ""
    """`Label: quantity`, which is worked out from our results if the claim is not reproduced."""
    what_if: str = ""
    """`Label: quantity`, ours under an assumption about how the figure was taken. It is tried as a cause."""
    note: str = ""
    headline: str = ""
    """The claim in a few words, if the top of the report is to give its verdict."""

    @property
    def sign(self) -> str:
        return self.bound + "=" * self.inclusive


class Measurements(BaseModel):
    """A file, as the manifest keeps it."""

    format: Literal[1] = 1
    scenario: str
    file: str
    comment: str
    ignored: list[str]
    """Headings that mean nothing to motewatt."""
    figures: list[Figure]


class Plan(BaseModel):
    """What `motewatt plan` chose and predicted."""

    format: Literal[1] = 1
    split: str
    points: dict[str, str]
    """The ids of `planned` and of the runs that it is compared with."""
    round_j: float
    """What one more round of one packet costs."""
    predicted_w: dict[int, float]
    predicted_s: float | None
    """To the first death; None if there is none."""
    proven: bool
    """Whether the planner's model has no split that lives longer."""


class Attachments(BaseModel):
    model_config = ConfigDict(
        extra="allow"
    )  # so that writing the report again loses nothing of a later release's

    plan: Plan | None = Field(default=None, exclude_if=lambda plan: plan is None)
    measurements: list[Measurements] = Field(default=[], exclude_if=lambda files: not files)

    @field_serializer("measurements")
    def _without_defaults(self, files: list[Measurements]) -> list[dict[str, Any]]:
        return [file.model_dump(exclude_defaults=True) | {"format": file.format} for file in files]
