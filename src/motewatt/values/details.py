"""What an app's report sections need beyond the tables. It is stored as points/ID/details.json."""

from pydantic import BaseModel

from motewatt.values.assessment import Assessment


class Details(BaseModel):
    positions: tuple[tuple[int, int | float, int | float], ...] | None = None
    """Each node's id, and where it stands or is drawn."""
    power_trace: Assessment | None = None
