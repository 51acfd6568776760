"""What a brief may say, in any format, and the Brief that it comes to on a given floor."""

import re
from collections import Counter
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.standards import DESK_M, OFFICE_TYPES, SPACES
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.briefs.headcount import M2_PER_PERSON, Style, people_for, spaces_for
from qbiq_dagster.readers.briefs.lines import Count, Line, Whole, choice, desk_sides_m, line_from
from qbiq_dagster.readers.briefs.rooms import DESKS, is_known_name, space_type
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.settings import Settings


def _density(given: Any) -> float:
    if not re.search(r"\d", str(given)):
        return M2_PER_PERSON[choice("density", given)]
    return quantities.area_m2(re.sub(r"\s*(/|per\b).*", "", str(given)))


class BriefDocument(Settings):
    desks: Count | None = None
    spaces: tuple[Line, ...] = Field(default=(), validation_alias="rooms")
    desk_size: Annotated[tuple[float, float], BeforeValidator(desk_sides_m)] | None = None
    headcount: Annotated[Whole, Field(ge=1, le=limits.DESKS)] | None = None
    style: Annotated[Style, BeforeValidator(lambda given: choice("style", given))] | None = None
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
        return tuple(each if isinstance(each, Line) else line_from(each) for each in given)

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
            tuple(Finding("assumption", "assumed", note) for note in notes),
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
