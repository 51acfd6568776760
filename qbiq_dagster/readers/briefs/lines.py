"""One line of a brief: so many rooms or desks of a type."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from qbiq_dagster.model.brief import SpaceRequest
from qbiq_dagster.model.standards import DESK_M, SPACES, Wish
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.briefs.rooms import DESKS, space_type
from qbiq_dagster.readers.files import naming, unknown
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.words import plain, vocabulary

MOST_DESK_M = (3.0, 1.5)
LEAST_M2_PER_SEAT = 1.0
_SEATS_IN_NAME = re.compile(r"\b(\d+) (?:p|pax|ppl|pers|persons?|people|seats?|seater)\b|\bfor (\d+)\b")


def _count(given: object) -> int | Literal["max"]:
    if plain(given) in ("max", "maximum"):
        return "max"
    if not 0 <= (count := quantities.whole(given)) <= limits.DESKS:
        raise ValueError(f"{given} is " + ("negative" if count < 0 else f"over the limit of {limits.DESKS:,}"))
    return count


def choice(what: str, given: object) -> str:
    choices = vocabulary("briefs")[what]
    for key, names in choices.items():
        if plain(given) in names:
            return key
    raise ValueError(unknown(what, given, choices))


def desk_sides_m(given: object) -> tuple[float, float]:
    """With no unit stated, only one makes a desk of the figures."""
    for unit in ("m", "mm", "cm", "in", "ft"):
        depth, width = sorted(round(side, 4) for side in quantities.sides_m(given, unit))
        if DESK_M[0] <= width <= MOST_DESK_M[0] and DESK_M[1] <= depth <= MOST_DESK_M[1]:
            return width, depth
    raise ValueError("a desk must be from {} x {} m to {} x {} m".format(*DESK_M, *MOST_DESK_M))


Count = Annotated[int | Literal["max"], BeforeValidator(_count)]
Whole = Annotated[int, BeforeValidator(quantities.whole)]


class Line(Settings):
    """One line of rooms, or of desks."""

    type: str
    name: str | None = None
    count: Count = 1
    size: Any = Field(default=None, validation_alias="area")
    seats: Annotated[Whole, Field(ge=0, le=limits.DESKS)] | None = None
    wish: Annotated[Wish, BeforeValidator(lambda given: choice("wish", given))] | None = Field(
        None, validation_alias="window"
    )

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not self.is_desks:
            _ = self.request
        return self

    @property
    def is_desks(self) -> bool:
        return space_type(self.type) == DESKS

    @property
    def desk_size_m(self) -> tuple[float, float] | None:
        """The desk's own size. An area, or the sides of a whole workstation, is a budget and says nothing of it."""
        try:
            return desk_sides_m(self.size)
        except ValueError:
            return None

    @property
    def desks(self) -> int | None:
        """None for as many as fit. Seats count too, as in "Bench, 10, 6 seats", unless they only repeat the count."""
        if self.count == "max":
            return None
        return self.count * (self.seats if self.seats and self.seats != self.count else 1)

    @property
    def request(self) -> SpaceRequest:
        type_ = space_type(self.type)
        if self.count == "max":
            raise ValueError("only desks can be asked for as max")
        area = None if self.size is None else quantities.area_m2(self.size)
        if area is not None and not limits.ROOM_M2[0] <= area <= limits.ROOM_M2[1]:
            sizes = "{:g} to {:g} m²".format(*limits.ROOM_M2)
            raise ValueError(f"a room of {area:,.1f} m² is outside {sizes}. If it is not in metres, add the unit.")
        if area and area > 3 * SPACES[type_].most_m2 and not quantities.has_unit(self.size):
            raise ValueError(f"{area:g} m² is very large for this room. Add the unit, such as m2, sf or ft.")
        in_name = _SEATS_IN_NAME.search(plain(self.name or self.type))
        seats = self.seats or (int(in_name[1] or in_name[2]) if in_name else None)
        if seats and seats > limits.SEATS:
            raise ValueError(f"{seats} seats is over the limit of {limits.SEATS} for one room")
        if seats and area and area / seats < LEAST_M2_PER_SEAT:
            raise ValueError(f"{seats} seats do not fit in {area:.1f} m²")
        return SpaceRequest(type_, self.count, area, seats, self.wish, self.name)


def line_from(given: Any) -> Line:
    """A line from any of: pantry, {pantry: 1}, {pantry: {count: 1}}, {type: pantry, count: 1}."""
    if isinstance(given, str):
        given = {"type": given}
    elif isinstance(given, dict) and len(given) == 1 and not {"type", "name"} & given.keys():
        ((label, value),) = given.items()
        given = {"type": label, **(value if isinstance(value, dict) else {"count": "" if value is None else value})}
    if not isinstance(given, dict):
        raise ValueError("each line should be a type of room with its count")
    label = given.get("type") or given.get("name")
    with naming(str(label)):
        return Line.model_validate({**given, "type": label})
