"""What a brief may say, in any format, and the Brief that it comes to on a given floor."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.standards import DESK_M, OFFICE_TYPES, SPACES, Wish
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.briefs.headcount import M2_PER_PERSON, Style, people_for, spaces_for
from qbiq_dagster.readers.briefs.rooms import DESKS, is_known_name, space_type
from qbiq_dagster.readers.corrections import Corrections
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


def _choice(what: str, given: object) -> str:
    choices = vocabulary("briefs")[what]
    for choice, names in choices.items():
        if plain(given) in names:
            return choice
    raise ValueError(unknown(what, given, choices))


def _desk_size(given: object) -> tuple[float, float]:
    """With no unit stated, only one makes a desk of the figures."""
    for unit in ("m", "mm", "cm", "in", "ft"):
        depth, width = sorted(round(side, 4) for side in quantities.sides_m(given, unit))
        if DESK_M[0] <= width <= MOST_DESK_M[0] and DESK_M[1] <= depth <= MOST_DESK_M[1]:
            return width, depth
    raise ValueError("a desk must be from {} x {} m to {} x {} m".format(*DESK_M, *MOST_DESK_M))


def _density(given: Any) -> float:
    if not re.search(r"\d", str(given)):
        return M2_PER_PERSON[_choice("density", given)]
    return quantities.area_m2(re.sub(r"\s*(/|per\b).*", "", str(given)))


Count = Annotated[int | Literal["max"], BeforeValidator(_count)]
Whole = Annotated[int, BeforeValidator(quantities.whole)]


class Line(Settings):
    """One line of rooms, or of desks."""

    type: str
    name: str | None = None
    count: Count = 1
    size: Any = Field(default=None, validation_alias="area")
    seats: Annotated[Whole, Field(ge=0, le=limits.DESKS)] | None = None
    wish: Annotated[Wish, BeforeValidator(lambda given: _choice("wish", given))] | None = Field(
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
            return _desk_size(self.size)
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


class BriefDocument(Settings):
    desks: Count | None = None
    spaces: tuple[Line, ...] = Field(default=(), validation_alias="rooms")
    desk_size: Annotated[tuple[float, float], BeforeValidator(_desk_size)] | None = None
    headcount: Annotated[Whole, Field(ge=1, le=limits.DESKS)] | None = None
    style: Annotated[Style, BeforeValidator(lambda given: _choice("style", given))] | None = None
    density: Annotated[float, BeforeValidator(_density), Field(ge=4, le=50)] | None = None  # m² a person
    max_cost: Annotated[float, BeforeValidator(quantities.money), Field(gt=0)] | None = None
    max_weeks: Annotated[float, BeforeValidator(quantities.number), Field(gt=0)] | None = None
    drawing: Corrections = Corrections()
    name: str | None = Field(default=None, validation_alias="title")
    notes: Any = None  # the author's own, which mean nothing here
    _assumptions: tuple[str, ...] = ()

    def noting(self, assumptions: list[str]) -> Self:
        self._assumptions = tuple(assumptions)
        return self

    @model_validator(mode="after")
    def _totals_are_sane(self) -> Self:
        totals: Counter[str] = Counter({DESKS: self.desks if isinstance(self.desks, int) else 0})
        for line in self.spaces:
            totals[space_type(line.type)] += (line.desks or 0) if line.is_desks else line.request.count
        for type_, total in totals.items():
            if total > (limit := limits.DESKS if type_ == DESKS else limits.SPACES_OF_A_TYPE):
                raise ValueError(f"{type_}: {total:,} in all is over the limit of {limit:,}")
        return self

    @field_validator("spaces", mode="plain")
    @classmethod
    def _lines(cls, given: Any) -> tuple[Line, ...]:
        if isinstance(given, dict):
            given = [
                {key: each} for key, value in given.items() for each in (value if isinstance(value, list) else [value])
            ]
        if not isinstance(given, list) or len(given) > limits.BRIEF_ROWS:
            raise ValueError(f"it should list up to {limits.BRIEF_ROWS:,} types of room with their counts")
        return tuple(each if isinstance(each, Line) else _line(each) for each in given)

    def brief(self, free_m2: float) -> Brief:
        """What is asked for. A headcount, given or taken from the floor's area, fills in what is left unsaid."""
        desk_lines = [line for line in self.spaces if line.is_desks]
        requests = [line.request for line in self.spaces if not line.is_desks]
        counts = [line.desks for line in desk_lines]
        counts += [None if self.desks == "max" else self.desks] * (self.desks is not None)
        desks = None if None in counts else sum(filter(None, counts))
        sizes = {size for size in (self.desk_size, *(line.desk_size_m for line in desk_lines)) if size}
        notes = [*self._assumptions, *self._readings()]
        notes += ["The brief has several sizes of desk. All are planned at the largest."] * (len(sizes) > 1)
        style, density = self.style or "open", self.density or M2_PER_PERSON["balanced"]
        people = self.headcount
        if not requests and (people or self.style or self.density or not counts):
            people = people or people_for(free_m2, style, density)
            requests = [SpaceRequest(type_, count) for type_, count in spaces_for(people, style, density).items()]
            notes.append(
                f"The brief is worked out for {people:,} {'person' if people == 1 else 'people'}"
                + f" on {free_m2:,.0f} m² of free floor" * (not self.headcount)
                + f": {style} style, {density:.3g} m² a person."
            )
        if not counts:
            in_offices = sum(request.count for request in requests if request.type in OFFICE_TYPES)
            desks = max(0, (people or 0) - in_offices)
            notes += ["The brief names no desks and no headcount, so no open-plan desks are planned."] * (not people)
        requests.sort(key=lambda request: list(SPACES).index(request.type))  # the order of lines changes no layout
        return Brief(
            desks,
            tuple(request for request in requests if request.count),
            max(sizes, default=DESK_M),
            self.max_cost,
            self.max_weeks,
            tuple(notes),
        )

    def _readings(self) -> list[str]:
        """How the author's own words were understood."""
        read = {line.type: space_type(line.type) for line in self.spaces if not is_known_name(line.type, exactly=True)}
        notes = ["The brief's names were read as: " + ", ".join(f"{a!r} {b}" for a, b in read.items()) + "."] * bool(
            read
        )
        return notes + [
            f"The size given for {line.type!r} is not one that a desk can have here, and is not used."
            for line in self.spaces
            if line.is_desks and line.size and not line.desk_size_m
        ]


def _line(given: Any) -> Line:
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
