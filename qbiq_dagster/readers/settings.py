"""Keys and values in a user's file."""

import re
from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from qbiq_dagster.readers.files import unknown


class Settings(BaseModel):
    """A part of a user's file. A misspelt key is refused with a suggestion, never passed over."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            raise ValueError("it should hold keys and values, such as " + ", ".join(list(cls.model_fields)[:2]))
        known = {name: name for name in cls.model_fields}
        known |= {str(each.validation_alias): name for name, each in cls.model_fields.items() if each.validation_alias}
        tidy: dict[str, Any] = {}
        for written, value in given.items():
            if (key := re.sub(r"[\s-]+", "_", str(written).strip().lower())) not in known:
                raise ValueError(unknown("key", key, known))
            if value is None or value == ():
                continue
            if twin := next((other for other in tidy if known[other] == known[key]), None):
                raise ValueError(f"{twin!r} is given twice, the second time as {written!r}")
            tidy[key] = value
        return tidy
