"""What users tell the reader when it misunderstands a drawing, from the command line or the brief."""

import re
from typing import Annotated, Any, Literal, Self, get_args

import shapely
from pydantic import BeforeValidator, Field, FiniteFloat, field_validator, model_validator

from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.files import naming, unknown
from qbiq_dagster.readers.settings import Settings

Role = Literal[
    "outline", "wall", "partition", "column", "window", "door", "stair", "lift", "wc", "core", "void", "furniture",
    "ignore",
]  # fmt: skip


def _points(given: Any) -> list[list[Any]]:
    """Pairs of coordinates, from text or from lists of any depth."""
    values = [value for value in re.split(r"[\s,;()\[\]']+", str(given)) if value]
    if len(values) % 2:
        raise ValueError("a point is X,Y in metres, as on the axes of the import's picture")
    return [values[at : at + 2] for at in range(0, len(values), 2)]


Points = Annotated[tuple[tuple[FiniteFloat, FiniteFloat], ...], BeforeValidator(_points)]


class Corrections(Settings):
    """Points are in the floor's metres, as on the axes of the import's picture."""

    units: Annotated[str, BeforeValidator(quantities.unit)] | None = None
    storey: str | None = None
    level: int | None = Field(default=None, ge=-20, le=200)  # storeys above the ground
    layers: dict[str, Role] = Field(default_factory=dict)  # by name, in which * stands for any text
    entrances: Points = Field(default=(), validation_alias="entrance")
    exits: Points = Field(default=(), validation_alias="exit")
    region: Points = ()  # two opposite corners, or the corners of a polygon
    keep_walls: bool = False

    @field_validator("layers", mode="before")
    @classmethod
    def _layers(cls, given: Any) -> dict[str, str]:
        lines = given if isinstance(given, list | tuple) else str(given).split(";")
        pairs = given.items() if isinstance(given, dict) else [str(line).rpartition("=")[::2] for line in lines]
        roles = {str(name).strip(): str(role).strip().lower() for name, role in pairs}
        for name, role in roles.items():
            if not name:
                raise ValueError("write each as NAME=ROLE")
            if role not in get_args(Role):
                raise ValueError(unknown("role", role, get_args(Role)))
        return roles

    @model_validator(mode="after")
    def _region_has_area(self) -> Self:
        if self.region and (len(self.region) < 2 or not self.region_shape.is_valid or not self.region_shape.area):
            raise ValueError("region: give two opposite corners, or the corners of a polygon in order")
        return self

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Corrections from the command line's text. Raises InputError."""
        with naming("options"):
            return cls.model_validate(given)

    @property
    def region_shape(self) -> shapely.Polygon:
        return shapely.Polygon(self.region) if len(self.region) > 2 else shapely.multipoints(self.region).envelope

    def over(self, other: "Corrections") -> "Corrections":
        """These corrections, and the other's where these say nothing."""
        said = {name: value for name, value in self if value or (name == "level" and value is not None)}
        return other.model_copy(update={**said, "layers": {**other.layers, **self.layers}})
