"""What the user must be told, as data. Each interface adds its own way to answer: a flag, or a thing to click."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "assumption",  # how something unclear was read, or what was supplied in its absence
    "unused",  # a part of an input that plays no part in the result
    "question",  # only the user can answer it, and the job stops until they do
    "fault",  # a rule that a layout breaks
    "missed",  # a line of the brief that a layout does not meet
    "note",  # anything else about a job's outcome
]
# The codes of the findings that say a drawing may have been misread. Under the first, there may be less floor.
DOUBTS_OF_EXTENT = ("outline_open", "space_as_floor", "ground_as_floor", "doors_odd", "area_differs")
DOUBTS = (
    *DOUBTS_OF_EXTENT,
    *("linework_outside", "ground_left_out", "space_left_out", "doorway_widened", "floor_in_parts", "no_stair"),
)


@dataclass(frozen=True)
class Finding:
    kind: Kind
    code: str  # lasting, for programs: "entrance_assumed"
    sentence: str  # for people; it names no flag and no button
    ids: tuple[str, ...] = ()  # of the spaces, desks, cells or storeys that it concerns
    place: tuple[float, float] | None = None  # on the floor, in metres
    setting: str | None = None  # the correction or option that would settle it, by its name in the API: "units"
    guess: str | None = None  # for a question, the likeliest value of that setting, as it would be written: "1:200"

    @property
    def is_doubt(self) -> bool:
        """Whether it is a place where a drawing may have been misread."""
        return self.kind == "assumption" and self.code in DOUBTS and self.place is not None
