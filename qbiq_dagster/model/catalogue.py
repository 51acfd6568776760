"""The types of space: what each is, and what it wants. All else that is known of a type is worked out from here."""

from dataclasses import dataclass
from typing import Literal

Window = Literal["window", "inside", "any"]
Purpose = Literal["office", "meeting", "quiet", "social", "reception", "support", "team"]

# The types that play a part of their own in every plan.
RECEPTION, PANTRY, LOUNGE, STORE, BOOTH, OFFICE = "reception", "pantry", "lounge", "storage", "phone_booth", "office"
OPEN_OFFICE = "open_office"  # the room of an enclosed team, whose desks count as open-plan. No line asks for one.


@dataclass(frozen=True)
class Siting:
    """Where a type would rather stand. A loss is in m² of floor thrown away, so 10 is as bad as an idle room."""

    precedence: float = 1.0  # the larger and the fussier are placed first; this multiplies the area
    sizes: tuple[float, ...] = (0.88, 1.0, 1.16)  # of its aim: those tried, so that one fills the gap at hand
    size_loss: float | None = None  # for each m² off its aim, if it may take any size in its range
    blind: bool = False  # it has no use at all for a window
    glass_loss: float = 0.1  # for each m² that it takes on the glass without needing to
    spread_loss: float = 0.0  # for two side by side, fading with distance
    core_loss: float = 0.0  # for each metre from a core, and its plumbing
    wall_loss: float = 0.0  # for standing against nothing that is built
    corner_loss: float = 0.0  # for not taking a corner
    fronts_store: bool = False  # a row of them may have a store behind it
    breaks_desks: bool = False  # it is welcome in a long run of benches


@dataclass(frozen=True)
class SpaceType:
    label: str
    code: str  # what its tags start with
    purpose: Purpose  # which gives its colour, and the figures that count it
    area_m2: float  # to aim for
    least_m2: float
    most_m2: float
    least_width_m: float
    furniture: str  # the name of its template
    clear_m: tuple[float, float]  # the floor that the furniture needs, short side by long
    seats: int = 0  # the fewest chairs that it must hold
    more_seats: int = 0  # that it gains if it has the length, and the brief states none
    m2_per_seat: float = 2.3  # for each that a brief states beyond the usual
    seats_are_desks: bool = False  # in a brief that states them
    window: Window = "inside"
    enclosed: bool = True
    glazed: bool = True  # whether the wall with the door is glass
    visitors: bool = False  # whether guests use it, unless the brief says
    private: bool = False  # a place for one to work unheard, which counts toward privacy
    one_per: int | None = None  # people, when a brief gives only a headcount; None for one a floor
    from_people: int | None = None  # the least headcount that gets one; None where it is only on request
    siting: Siting = Siting()

    @property
    def workplaces(self) -> int:
        """The people who have their own desks in one."""
        return 0 if self.purpose != "office" else self.seats if self.seats_are_desks else 1


# fmt: off
SPACES: dict[str, SpaceType] = {
    BOOTH: SpaceType(
        "Phone booth", "B", "quiet", 1.8, 1.4, 4.5, 1.2, "booth", (1.05, 1.15), seats=1, private=True,
        one_per=18, from_people=6, siting=Siting(precedence=7, blind=True, spread_loss=2.2, fronts_store=True),
    ),
    "focus": SpaceType(
        "Focus room", "F", "quiet", 6.5, 4.5, 9, 2.0, "focus", (1.95, 2.15), seats=1, seats_are_desks=True,
        private=True, one_per=35, from_people=20, siting=Siting(precedence=1.8, spread_loss=2.5, fronts_store=True),
    ),
    OFFICE: SpaceType(
        "Office", "O", "office", 12, 9, 17, 2.7, "office", (2.45, 2.65), seats=1, seats_are_desks=True, window="window",
    ),
    "executive": SpaceType(
        "Executive office", "E", "office", 20, 16, 30, 3.6, "executive", (3.0, 3.2), seats=3, window="window",
        one_per=120, from_people=61, siting=Siting(corner_loss=4),
    ),
    "huddle": SpaceType(
        "Huddle room", "H", "meeting", 10, 8, 15, 2.7, "meeting", (2.58, 2.58), seats=4,
        one_per=30, from_people=8, siting=Siting(spread_loss=2),
    ),
    "meeting": SpaceType(
        "Meeting room", "M", "meeting", 17.5, 14, 28, 3.3, "meeting", (2.58, 2.58), seats=6, more_seats=2, window="any",
        one_per=45, from_people=18, siting=Siting(spread_loss=1.5),
    ),
    "conference": SpaceType(
        "Conference room", "C", "meeting", 28, 24, 44, 3.6, "meeting", (2.58, 2.58), seats=12, window="any",
        visitors=True, one_per=95, from_people=50,
    ),
    "boardroom": SpaceType(
        "Boardroom", "BR", "meeting", 46, 34, 70, 4.0, "meeting", (2.58, 2.58), seats=16, more_seats=4, window="any",
        visitors=True, one_per=150, from_people=120,
    ),
    "training": SpaceType(
        "Training room", "T", "meeting", 50, 35, 90, 4.5, "training", (2.58, 2.58), seats=18, window="any",
        visitors=True,
    ),
    "wellness": SpaceType(
        "Wellness room", "W", "quiet", 8, 5, 13, 2.1, "wellness", (1.8, 2.1), seats=1, glazed=False,
        one_per=200, from_people=80,
    ),
    "it": SpaceType(
        "IT room", "IT", "support", 7.2, 4.5, 18, 1.8, "racks", (1.5, 1.9), glazed=False,
        from_people=45, siting=Siting(blind=True, wall_loss=4),
    ),
    STORE: SpaceType(
        "Storage", "S", "support", 8, 4, 20, 1.5, "shelving", (1.43, 1.6), glazed=False, one_per=110, from_people=55,
        siting=Siting(precedence=0.1, sizes=(0.65, 0.85, 1.1, 1.45), size_loss=0.4, blind=True),
    ),
    "print": SpaceType(
        "Print point", "PR", "support", 5, 2, 14, 1.2, "printer", (1.2, 1.6), enclosed=False,
        one_per=90, from_people=45, siting=Siting(size_loss=0.4, blind=True, spread_loss=22),
    ),
    RECEPTION: SpaceType(
        "Reception", "R", "reception", 25, 14, 70, 3.0, "counter", (3.0, 3.2), seats=1, m2_per_seat=3.2, window="any",
        enclosed=False, from_people=15, siting=Siting(precedence=50, size_loss=1.3),
    ),
    PANTRY: SpaceType(
        "Pantry", "P", "social", 40, 9, 200, 2.4, "kitchen", (2.6, 3.2), seats=2, m2_per_seat=1.4, window="any",
        enclosed=False, one_per=250, from_people=8,
        siting=Siting(0.6, sizes=(0.45, 0.7, 1.0, 1.15), size_loss=1.6, glass_loss=0.25, spread_loss=60, core_loss=9.0),
    ),
    LOUNGE: SpaceType(
        "Lounge", "L", "social", 20, 9, 120, 2.4, "sofas", (2.5, 3.0), m2_per_seat=3.2, window="any", enclosed=False,
        one_per=50, from_people=25, siting=Siting(precedence=0.2, size_loss=0.4, spread_loss=10, breaks_desks=True),
    ),
    OPEN_OFFICE: SpaceType(
        "Team room", "TR", "team", 60, 0, 50_000, 2.4, "benches", (2.4, 2.4), window="window",
        siting=Siting(sizes=(0.8, 0.95, 1.1, 1.3, 1.55), size_loss=1.0),
    ),
}
# fmt: on


def types_for(*purposes: Purpose) -> tuple[str, ...]:
    return tuple(name for name, each in SPACES.items() if each.purpose in purposes)


MEETING_TYPES, OFFICE_TYPES = types_for("meeting"), types_for("office")
SHARED_DESK_TYPES = tuple(name for name, each in SPACES.items() if each.seats_are_desks)
SPARE_TYPES = (LOUNGE, STORE)  # a layout may hold more of these than were asked for
