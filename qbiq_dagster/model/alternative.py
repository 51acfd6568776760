"""A valid layout with all that is measured from its geometry. Prices, weights and rule sets play no part."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numpy.typing import NDArray
from shapely import LineString

from qbiq_dagster.model.brief import Style
from qbiq_dagster.model.escape import Escape
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import Work
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.model.prices import Quantities


class Partition(NamedTuple):
    """The centre line of a straight stretch of new wall. A shared wall appears once, and a door is a gap."""

    start: tuple[float, float]
    end: tuple[float, float]
    glazed: bool


class Placed(NamedTuple):
    """How many spaces answer a line of the brief, and how many of those have the size, window and seats it states."""

    spaces: int
    on_size: int
    window_as_asked: int
    seated: int


class Seated(NamedTuple):
    """A team's open-plan desks, and how many of those stand in a room of its own."""

    desks: int
    enclosed: int


@dataclass(frozen=True)
class Figures:
    """What a client compares. Shares run from 0 to 1; None means that there is nothing to measure."""

    gross_m2: float
    free_m2: float
    desks: int  # open-plan
    offices: int  # desks in offices
    seats: int  # desks + offices
    meeting_rooms: int
    meeting_seats: int
    other_seats: int  # in lounges, pantries, booths and the like
    m2_per_seat: float | None
    utilisation: float
    efficiency: float
    daylight: float
    privacy: float
    meeting_seats_per_desk: float | None
    pantry_walk_m: float | None  # the mean, from each seat to the nearest
    meeting_walk_m: float | None
    glass_assumed: bool = False  # then all that is said of daylight is unverified


@dataclass(frozen=True)
class Design:
    """What tells a designed plan from a merely valid one. Shares are of the free floor, or of desks or rooms."""

    idle_share: float
    lounge_share: float
    corridor_share: float
    daylit_share: float
    offices_on_glass: float
    rooms_on_size: float
    rooms_with_column: int
    jogs: int
    slivers: int
    stray_desks: int
    largest_bench: int
    dead_end_m: float | None  # None with under two ways out
    reception_m: float | None
    rooms: int
    extra_desks: int = 0
    extra_rooms: int = 0
    room_blocks: int = 0
    lone_rooms: int = 0
    sharp_corners: int = 0
    corridor_corners: int = 0
    bunching: float = 0.0  # how far desks are from the small shared rooms
    open_space_shortfall: float = 0.0  # the share by which pantries are too small, plus the same for receptions
    lopsidedness: float = 0.0  # the share of the corridors with no mirror image, where the building has one
    corridor_on_glass: float = 0.0
    sealed_share: float = 0.0  # idle floor that nobody can get to
    unbroken_desks: float = 0.0  # the share of desks that come after a break was due


@dataclass(frozen=True)
class Organisation:
    """Who sits where, what a visitor meets, and how well it is made. None means that a figure does not apply."""

    greeted: int | None  # 1 or 0, as is the next
    pantry_at_door: int
    visitor_walk_m: float | None
    visitor_desks: int
    noisy_desks: float
    meeting_walk_m: float | None  # the longest
    sealed_m2: float
    ragged_desks: float
    single_row_desks: float
    office_spread: float | None
    clear_doors: float
    turning_circles: float | None
    teams_met: float | None
    team_together: float | None
    team_rooms_m: float | None
    wishes_met: float | None
    spare_share: float
    spare_desks: int  # that the spare floor would hold


@dataclass(frozen=True, eq=False)
class Alternative:
    layout: Layout
    scheme: int
    figures: Figures
    design: Design
    quantities: Quantities
    partitions: tuple[Partition, ...]
    space_seats: tuple[int, ...]  # the seats in each of the layout's spaces
    open_desks: frozenset[int]  # by their `Piece.desk` numbers
    daylit_desks: frozenset[int]  # those of the open-plan desks
    worst_route: LineString | None  # the longest walk to a way out, if there is one
    organisation: Organisation | None  # None where a release that did not measure it planned the job
    work: Work | None = field(default=None, kw_only=True)  # on a fit-out; its quantities are then only of that


@dataclass(frozen=True, eq=False)
class AsBuilt:
    """A floor's fit-out, measured as it stands."""

    alternative: Alternative
    faults: tuple[Finding, ...]


@dataclass(frozen=True, eq=False)
class Contender(Alternative):
    """An alternative with what it takes to judge it under any rules, and to rank it. This part is not stored."""

    escape: Escape
    placed: tuple[Placed, ...]  # for each line of the brief's `spaces`
    seated: tuple[Seated, ...]  # for each of its teams
    wish_walks_m: tuple[float | None, ...]  # for each of its wishes; None where an end of one is not placed
    style: Style | None  # that of the brief that it was planned to
    use: NDArray[Any]  # a code for the use of each square metre, to tell how far two layouts differ
