"""One line of a brief: so many rooms or desks of a type."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from qbiq_dagster.model.brief import SpaceRequest
from qbiq_dagster.model.catalogue import OFFICE_TYPES, SPACES, Window
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.standards import DESK_M
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.briefs.rooms import (
    DESKS,
    NOT_PLANNED,
    SEATS_IN_NAME,
    find_type,
    is_type_name,
    singular,
    space_type,
)
from qbiq_dagster.readers.files import naming, unknown
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.words import plain, says, vocabulary

MOST_DESK_M = (3.0, 1.5)
LEAST_M2_PER_SEAT = 1.0
MOST_AT_A_BENCH = 16
_PIECES = r"x|×|no|nos|nr|off|pcs?|ea|units?|rooms?|offices?|desks?|workstations?|booths?|seats?|people|pax|stk|stück"
_PEOPLE = r"p|pp|pax|ppl|pers|persons?|people|personen|seats?|seater|seated|desks?|chairs?|places?|staff|employees|fte"
_NOT_A_COUNT = rf"(?![\d.,]|(?:{_PEOPLE.replace('|desks?|chairs?', '')}|to|sq\w*|sf|m2?|m²|ft|x \d+)\b|[-–/])"
_COUNT_BEFORE = re.compile(
    rf"(\d+)(?: ?[x×] (?![\d.]+ ?(?:m|ft|$))| ?[x×](?=[^\W\d])| no\.? | {_NOT_A_COUNT})(.+)", re.IGNORECASE
)
_COUNT_AFTER = re.compile(
    r"(.*[^\d\s,(])[ ,]+\(?(?:[x×] ?|qty:? ?)(\d+)\)?|(.*\D): ?(\d+)|(.*s) (?:\(|[-–] )(\d+)\)?", re.IGNORECASE
)
_SIZE = re.compile(
    r"(?<![\w.,])\d[\d.,]*(?: ?[x×] ?[\d.,]+ ?(?:m|ft)| ?(?:m2|m²|sq\.? ?m|sq\.? ?ft|sf|ft²|ft2))(?!\w)", re.IGNORECASE
)


def is_one_of(section: str, text: object) -> bool:
    return plain(text) in vocabulary("briefs")[section]


def count_of(given: object) -> int | Literal["max"]:
    """A count such as 2, "2 no." or "x2"."""
    if plain(given) in ("max", "maximum", "as many as fit", "as many as possible"):
        return "max"
    if plain(given) in (words := vocabulary("briefs")["numbers"]):
        return int(words.index(plain(given)))
    if quantities.span(given) or is_one_of("undecided", given):
        raise ValueError(f"{given!r} leaves the count open. Give the number to plan for.")
    text = re.sub(rf"^[x×] ?(?=\d)|(?<=\d) ?(?:{_PIECES})\.?$", "", quantities.bare(given))
    if not 0 <= (count := quantities.whole(text)) <= limits.DESKS:
        raise ValueError(f"{given} is " + ("negative" if count < 0 else f"over the limit of {limits.DESKS:,}"))
    return count


def people_in(given: object) -> int:
    """A number of seats or people, such as "10 pax". Of a range, the larger."""
    text = re.sub(rf"^(?:for|seats) |(?<=\d)[ -]?(?:{_PEOPLE})\.?$", "", quantities.bare(given))
    return max(quantities.whole(end) for end in quantities.span(text) or (text,))


def area_of(given: object) -> float:
    """A room's area. Of a range, the middle."""
    text = quantities.bare(given) if isinstance(given, str) else given
    ends = quantities.span(text) or (text,)
    return sum(map(quantities.area_m2, ends)) / len(ends)


def count_in_name(name: str) -> tuple[str, str | None]:
    """The name and the count in "3 offices", "2 x meeting room" or "phone booth x4"."""
    if found := _COUNT_AFTER.fullmatch(name):
        rest, count = filter(None, found.groups())
        return rest, count
    if (found := _COUNT_BEFORE.fullmatch(name)) and not re.match(r"(?i)desk\b.", found[2]):
        return found[2].strip(), found[1]
    return name, None


def clauses_of(remark: str) -> list[str]:
    return [each.strip(" .") for each in re.split(r"[;()]|[,.] |,(?=\D)| and ", remark) if each.strip(" .")]


def stated_in(remark: str) -> dict[str, str]:
    """The wish, seats and size that the clauses of a remark plainly state."""
    stated = {}
    for clause in clauses_of(remark):
        text = re.sub(r"^to seat ", "seats ", quantities.bare(clause))
        for wish, pattern in vocabulary("briefs")["remarks"].items():
            if re.fullmatch(pattern, plain(text)):
                stated["wish"] = wish
        if found := SEATS_IN_NAME.fullmatch(re.sub(r"^(?:for|seats) (?=[\d-]+ \w+$)", "", text)):
            stated["seats"] = found[1] or found[2] or found[3]
        elif _SIZE.fullmatch(text):
            stated["size"] = text
    return stated


def choice(what: str, given: object) -> str:
    choices = vocabulary("briefs")[what]
    for key, names in choices.items():
        if plain(given) in names:
            return key
    raise ValueError(unknown(what, given, choices))


def yes_or_no(given: object) -> bool:
    return choice("answer", given) == "yes"


def desk_sides_m(given: object) -> tuple[float, float]:
    """With no unit stated, only one makes a desk of the figures."""
    for unit in ("m", "mm", "cm", "in", "ft"):
        depth, width = sorted(round(side, 4) for side in quantities.sides_m(given, unit))
        if DESK_M[0] <= width <= MOST_DESK_M[0] and DESK_M[1] <= depth <= MOST_DESK_M[1]:
            return width, depth
    raise ValueError("a desk must be from {} x {} m to {} x {} m".format(*DESK_M, *MOST_DESK_M))


Count = Annotated[int | Literal["max"], BeforeValidator(count_of)]


class Line(Settings):
    """One line of rooms, or of desks."""

    type: str
    name: str | None = None
    count: Count = 1
    size: Any = Field(default=None, validation_alias="area")
    seats: str | None = None
    wish: Annotated[Window, BeforeValidator(lambda given: choice("wish", given))] | None = Field(
        default=None, validation_alias="window"
    )
    team: str | None = None
    visitors: Annotated[bool, BeforeValidator(yes_or_no)] | None = None

    _source: str | None = None

    @property
    def source(self) -> str | None:
        return self._source

    def at(self, source: str) -> Self:
        self._source = source
        return self

    @model_validator(mode="before")
    @classmethod
    def _with_what_the_name_states(cls, given: Any) -> Any:
        if not isinstance(given, dict) or not isinstance(given.get("type"), str):
            return given
        line = {key: value for key, value in given.items() if value is not None}
        line["type"], count = count_in_name(written := line["type"])
        if count and "count" in line and count_of(line["count"]) != int(count):
            if written.startswith(f"{count} ") and not line["type"].endswith("s"):
                count = None  # the line's number, as in "1 Reception"
            elif count_of(line["count"]) == 1:
                line["count"] = count
            else:
                raise ValueError(f"{written!r} has one count in its name and another, {line['count']}, beside it")
        if line.get("name") == written:
            line["name"] = line["type"]
        name = str(line.get("name", line["type"]))
        seats, size = SEATS_IN_NAME.search(name), _SIZE.search(name)
        wish = stated_in(re.sub(r"^.*?(\(|, | [-–] | (?=with ))", "", name)).get("wish")
        stated = {
            ("count",): count,
            ("seats",): seats and (seats[1] or seats[2] or seats[3]),
            ("size", "area"): size and size[0],
            ("wish", "window"): wish,
        }
        keys = {plain(key) for key in line}
        return line | {names[0]: value for names, value in stated.items() if value and keys.isdisjoint(names)}

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if self.kind not in NOT_PLANNED:
            _ = self.desks if self.kind == DESKS else self.request
        return self

    @property
    def kind(self) -> str:
        """A key of SPACES or NOT_PLANNED, or DESKS."""
        kind = space_type(self.type)
        if kind == "furniture" and self.count == 1 and self.size:  # "Lockers, 1, 15 m²" asks for a place for them
            room = find_type(f"{self.type} room")
            return room if room in SPACES and area_of(self.size) >= SPACES[room].least_m2 else kind
        return kind

    @property
    def desk_size_m(self) -> tuple[float, float] | None:
        """The desk's own size. An area, or the sides of a whole workstation, is a budget and says nothing of it."""
        try:
            return desk_sides_m(self.size)
        except ValueError:
            return None

    @property
    def desks(self) -> int | None:
        """None for as many as fit. Seats multiply only a count of benches, as in "Bench, 10, 6 seats"."""
        if self.count == "max":
            return None
        seats = people_in(self.seats or 1) or 1
        is_benches = says("benches", self.name or self.type) and seats <= MOST_AT_A_BENCH
        if seats == self.count and not SEATS_IN_NAME.search(self.name or self.type):
            return self.count
        if 1 in (seats, self.count) or not self.count or is_benches:
            return self.count * seats
        raise ValueError(
            f"a count of {self.count} with {seats} seats could be {self.count}, {seats} or {self.count * seats} desks. "
            "Give the number of desks alone."
        )

    @property
    def request(self) -> SpaceRequest:
        if self.count == "max":
            raise ValueError("only desks can be asked for as max")
        area = None if self.size is None else area_of(self.size)
        if area is not None and not limits.ROOM_M2[0] <= area <= limits.ROOM_M2[1]:
            sizes = "{:g} to {:g} m²".format(*limits.ROOM_M2)
            raise ValueError(f"a room of {area:,.1f} m² is outside {sizes}. If it is not in metres, add the unit.")
        if area and area > 3 * SPACES[self.kind].most_m2 and not quantities.has_unit(self.size):
            raise ValueError(f"{area:g} m² is very large for this room. Add the unit, such as m2, sf or ft.")
        own, *visitors = [people_in(part) for part in re.split(r"(?<=\d) ?\+ ?(?=\d)", self.seats or "0")]
        seats = own + sum(visitors) * (not SPACES[self.kind].seats_are_desks) or None  # "1+2" is one desk
        if seats and not 0 < seats <= limits.SEATS:
            raise ValueError(
                f"{seats} seats is " + ("negative" if seats < 0 else f"over the limit of {limits.SEATS} for one room")
            )
        if seats and area and area / seats < LEAST_M2_PER_SEAT:
            raise ValueError(f"{seats} seats do not fit in {area:.1f} m²")
        name = self.name or self.type.replace("_", " ")
        label = None if is_type_name(name) and find_type(name) == self.kind else singular(name[:1].upper() + name[1:])
        return SpaceRequest(
            self.kind, self.count, area, seats, self.wish, label, self._source, self.team, self.visitors
        )

    @property
    def workplaces(self) -> int:
        """The people who have their desks in these rooms."""
        return self.request.count * self.request.standard.workplaces if self.kind in OFFICE_TYPES else 0

    @property
    def findings(self) -> list[Finding]:
        """How its ranges were read."""
        name, found = self.name or self.type, []
        if self.kind not in NOT_PLANNED and self.seats and quantities.span(quantities.bare(self.seats)):
            found.append(f"{name!r} has {self.seats!r} seats, and is planned for {people_in(self.seats)}.")
        if self.kind in SPACES and quantities.span(quantities.bare(self.size)):
            found.append(f"{name!r} has a size of {self.size!r}, and is planned at the middle of that range.")
        return [Finding("assumption", "range_read", sentence) for sentence in found]


def line_from(given: Any) -> Line:
    """A line from any of: pantry, {pantry: 1}, {pantry: {count: 1}}, {type: pantry, count: 1}."""
    if isinstance(given, str):
        given = {"type": given}
    elif isinstance(given, dict) and len(given) == 1 and not {"type", "name"} & given.keys():
        ((label, value),) = given.items()
        given = {"type": label, **(value if isinstance(value, dict) else {"count": "" if value is None else value})}
        if given["type"] != label:  # {Harbour: {type: meeting}}
            given = {"name": label, **given}
    if not isinstance(given, dict):
        raise ValueError("each line should be a type of room with its count")
    label = given.get("type") or given.get("name")
    with naming(str(label)):
        return Line.model_validate({**given, "type": label})


def lines_from(given: Any) -> tuple[Line, ...]:
    if isinstance(given, dict):
        given = [
            {key: each} for key, value in given.items() for each in (value if isinstance(value, list) else [value])
        ]
    if not isinstance(given, list) or len(given) > limits.BRIEF_ROWS:
        raise ValueError(f"it should list up to {limits.BRIEF_ROWS:,} types of room with their counts")
    return tuple(each if isinstance(each, Line) else line_from(each) for each in given)
