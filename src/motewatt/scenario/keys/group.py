"""What all groups of keys share."""

import functools
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from motewatt.scenario.kinds import Cell, Kind


class Keys(BaseModel):
    # Most groups only ever type a whole point, so their validators are not built on import.
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)

    def given(self, key: str) -> bool:
        """Whether the user, or a step before this one, has set the key."""
        return key in self.model_fields_set

    def but(self, **values: Any) -> Self:
        """A copy with other values, which are taken as they are. A whole point stays one."""
        return self.model_copy(update=values)

    def cell(self, key: str) -> Cell:
        value = getattr(self, key)
        return None if value is None or value == () else kinds_of(type(self))[key].cell(value)


@functools.cache
def kinds_of(group: type[Keys]) -> dict[str, Kind]:
    return {
        key: next(item for item in field.metadata if isinstance(item, Kind))
        for key, field in group.model_fields.items()
    }
