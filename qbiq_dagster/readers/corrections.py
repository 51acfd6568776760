"""What users tell the reader when it misunderstands a drawing, from the command line or the brief."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self, get_args

import shapely
from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat, field_validator
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.files import naming, unknown
from qbiq_dagster.readers.settings import Settings

Role = Literal[
    "outline", "wall", "partition", "column", "window", "door", "stair", "lift", "wc", "core", "void", "furniture",
    "ignore",
]  # fmt: skip
SIZES = ("scale", "area", "distance")  # the ways to say how large a sheet's floor is


FARTHEST_M = 1e8


def _values(given: Any) -> list[str]:
    return [value for value in re.split(r"[\s,;()\[\]']+", str(given)) if value]


def _points(given: Any) -> list[list[Any]]:
    """Pairs of coordinates, from text or from lists of any depth."""
    values = _values(given)
    if len(values) % 2:
        raise ValueError("a point is X,Y in metres, as on the axes of the import's picture")
    return [values[at : at + 2] for at in range(0, len(values), 2)]


def _shapes(given: Any) -> list[Any]:
    """Several lists of points, or one that is given alone."""
    if not isinstance(given, list | tuple):
        return [given]
    return [given] if given and all(len(_values(each)) <= 2 for each in given) else list(given)


def _columns(given: Any) -> list[Any]:
    """As `_shapes`, but a point is a whole column."""
    is_one = not isinstance(given, list | tuple) or any(len(_values(each)) == 1 for each in given)
    return [given] if is_one else list(given)


def area_of(points: Sequence[tuple[float, float]]) -> shapely.Polygon:
    return shapely.Polygon(points) if len(points) > 2 else shapely.multipoints(points).envelope


def areas_of(areas: Sequence[Sequence[tuple[float, float]]]) -> BaseGeometry:
    return shapely.union_all([area_of(points) for points in areas])


def _with_area(points: Any) -> Any:
    if points and (len(points) < 2 or not area_of(points).is_valid or not area_of(points).area):
        raise ValueError("give two opposite corners, or the corners of a polygon in order")
    return points


Metres = Annotated[FiniteFloat, Field(gt=-FARTHEST_M, lt=FARTHEST_M)]
Points = Annotated[tuple[tuple[Metres, Metres], ...], BeforeValidator(_points)]
Area = Annotated[Points, AfterValidator(_with_area)]  # two opposite corners, or the corners of a polygon
Areas = Annotated[tuple[Annotated[Area, Field(min_length=2)], ...], BeforeValidator(_shapes)]
Lines = Annotated[tuple[Annotated[Points, Field(min_length=2)], ...], BeforeValidator(_shapes)]
Column = Annotated[Points, Field(min_length=1), AfterValidator(lambda each: _with_area(each) if each[1:] else each)]


def _distance(given: Any) -> tuple[float, ...]:
    """Two points and the length between them, which may have a unit."""
    text = " ".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    *corners, length = re.split(r"[\s,;()\[\]]+", text.strip(" ([)]"), maxsplit=4)
    if len(corners) != 4:
        raise ValueError("write it as X0,Y0,X1,Y1,LENGTH")
    x0, y0, x1, y1 = map(quantities.number, corners)
    if (x0, y0) == (x1, y1) or (metres := quantities.length_m(length)) <= 0:
        raise ValueError("give two different points, and a length over zero")
    return x0, y0, x1, y1, metres


class Corrections(Settings):
    """Points are in the floor's metres, as on the axes of the import's picture."""

    units: Annotated[str, BeforeValidator(quantities.unit)] | None = None
    storey: str | None = None
    level: int | None = Field(default=None, ge=-20, le=200)  # storeys above the ground
    layers: dict[str, Role] = Field(default_factory=dict)  # by name, in which * stands for any text
    entrances: Points = Field(default=(), validation_alias="entrance")
    exits: Points = Field(default=(), validation_alias="exit")
    core_doors: Points = Field(default=(), validation_alias="core_door")
    outline: Area = ()
    cores: Areas = Field(default=(), validation_alias="core")
    voids: Areas = Field(default=(), validation_alias="void")
    floor_areas: Areas = Field(default=(), validation_alias="floor")
    columns: Annotated[tuple[Column, ...], BeforeValidator(_columns)] = Field(default=(), validation_alias="column")
    windows: Lines = Field(default=(), validation_alias="window")
    confirm: Points = ()  # the places of doubts, where the reading is right
    remove: Points = ()  # the door, column or window nearest each
    region: Area = ()
    keep_walls: bool = False
    reuse: bool = False
    page: int | None = Field(default=None, ge=1)
    scale: Annotated[float, BeforeValidator(quantities.ratio)] | None = None  # 200 for 1:200
    area: Annotated[float, BeforeValidator(quantities.area_m2), Field(gt=0)] | None = None  # inside the outer wall
    distance: Annotated[tuple[float, ...], BeforeValidator(_distance)] = ()  # two points on a sheet, then metres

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

    @classmethod
    def checked(cls, **given: Any) -> Self:
        """Corrections from the command line's text. Raises InputError."""
        with naming("options"):
            return cls.model_validate(given)

    @property
    def reads_fit_out(self) -> bool:
        return self.reuse or self.keep_walls

    @property
    def region_shape(self) -> shapely.Polygon:
        return area_of(self.region)

    @property
    def reshapes(self) -> bool:
        """Whether these change the free floor."""
        return bool(self.outline or self.cores or self.voids or self.floor_areas)

    def over(self, other: "Corrections") -> "Corrections":
        """These corrections, and the other's where these say nothing."""
        said = {name: value for name, value in self if value or (name == "level" and value is not None)}
        if said.keys() & SIZES:  # each replaces the others
            said = {name: getattr(self, name) for name in SIZES} | said
        return other.model_copy(update={**said, "layers": {**other.layers, **self.layers}})
