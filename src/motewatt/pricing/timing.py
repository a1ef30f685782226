"""How far a board's simulated times may be from the chip's, read from models/timing/."""

import functools

from motewatt.pricing.datafile import Fields, Record, open_fields
from motewatt.scenario.kinds import Flag, Share
from motewatt.values.paths import MODELS

PARTS = ("cpu", "accelerator")


class TimingError(Record):
    error: float
    """As a share of the simulated time, either way."""
    measured: bool
    """Against silicon. If not, the error is assumed."""
    basis: str


_NOTHING_MEASURED = TimingError(error=0.15, measured=False, basis="Not compared with silicon.")


@functools.cache
def timing_errors(board: str, table: str | None) -> dict[str, TimingError]:
    """By part. BOARD.TABLE.yaml, where there is one, takes the place of BOARD.yaml."""
    errors = dict.fromkeys(PARTS, _NOTHING_MEASURED)
    files = {path.stem: path for path in MODELS.glob(f"timing/{board}.*")}
    if path := files.get(f"{board}.{table}") or files.get(board):
        for part, entry in open_fields(path, PARTS, "timing errors").entries.items():
            if part in PARTS:
                fields = Fields(entry, ("error", "measured", "basis"), part)
                errors[part] = TimingError(
                    error=fields.need("error", Share(), "5%"),
                    measured=fields.need("measured", Flag(), "no"),
                    basis=fields.text("basis"),
                )
    return errors
