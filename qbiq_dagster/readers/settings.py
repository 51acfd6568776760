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
        known = [
            *cls.model_fields,
            *(str(each.validation_alias) for each in cls.model_fields.values() if each.validation_alias),
        ]
        tidy = {re.sub(r"[\s-]+", "_", str(key).strip().lower()): value for key, value in given.items()}
        for key in tidy:
            if key not in known:
                raise ValueError(unknown("key", key, known))
        return {key: value for key, value in tidy.items() if value is not None and value != ()}
