"""The brief as the search works with it: one requirement for each line, sized for this floor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from qbiq_dagster.assess.design import CELLULAR_SHARE, LEAST_ROOMS
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import SIZE_TOLERANCE, SpaceRequest, Team, Wish
from qbiq_dagster.model.catalogue import (
    LOUNGE,
    MEETING_TYPES,
    OFFICE_TYPES,
    OPEN_OFFICE,
    PANTRY,
    RECEPTION,
    SHARED_DESK_TYPES,
    SPACES,
    STORE,
    SpaceType,
)
from qbiq_dagster.model.layout import Space
from qbiq_dagster.model.standards import DESK_M, LEAST_CHAIR_ZONE_M, MOST_BENCH_SLOTS, PULL_SIDE_M

CHAIR_PITCH_M = 0.66
BESIDE_DOOR_M = 1.4  # of wall that a door keeps clear, with room for a wheelchair at its latch
ON_SIZE = SIZE_TOLERANCE - 0.015
PANTRY_M2_A_HEAD = 0.45
KITCHEN_M2 = 11  # of even the smallest pantry, before its tables
LIT_SHARE = 0.77
GLASS_A_DESK = 0.31  # metres of facade that a daylit desk takes, for each metre of its width
CORRIDOR_SHARE = 0.15
OPEN_PLAN_SPACES = 0.33  # of the floor
CELLULAR_OVERHEAD = 0.7  # corridor and odd ends, for each m² of rooms beyond that
ROOM_EASE = (-0.04, 0.08, 0.2), (0.86, 1.03, 1.1)  # a room's size over its standard, by the floor to spare
DESK_AISLE_M = 0.95  # half the gap between two benches, at the closest usual spacing
PACKING = 1.35  # floor that a desk takes in a real plan, over what it takes in an endless bench
MOST_ROOM_DESKS = 24
TEAM_ROOM_M2, TEAM_ROOM_PACKING = 6.0, 1.4  # for its door, and the like of PACKING
TEAM_ROOM_SIZES = (0.7, 1.8)  # of that area: what its shape may make it
TABLE_ROOM_M = (2.7, 1.9)  # across a meeting table with its chairs, and along one for four with its ends
BESIDE_DESKS_M = 1.45  # behind two desks side by side, for their chairs and the door
LEAST_FOR_DESKS_M2, LEAST_M2_A_HEAD = 50, 7  # bounds on a guess at how many fit
GLASS_REACH_M, OFFICE_FRONT = 0.7, 0.9  # a window counts this near the floor; an office's front over its square's side
OPEN_SPACE_EASE = (-0.05, 0.25), (0.6, 1.2)  # like ROOM_EASE
DINER_M2 = 0.3  # beside the kitchen
RECEPTION_M2, HEADS_A_RECEPTION_M2, LOUNGE_M2 = (18, 40), 14, 17
OPEN_SPACE_LIMITS = (1.15, 0.65)  # of the least and the most of its type, which leaves its walls room to move


@dataclass(frozen=True)
class Requirement:
    type: str
    count: int
    standard: SpaceType
    request: int | None  # its line in the brief; None for the stores that fill a gap
    seats_stated: bool = False
    size_stated: bool = False
    window_stated: bool = False
    ease: float = 1.0  # rooms are a little larger where floor is spare, and smaller where it is short
    team: str | None = None
    desk_m: tuple[float, float] = DESK_M  # in a team's room

    @property
    def is_free_sized(self) -> bool:
        return self.standard.siting.size_loss is not None

    @property
    def is_filler(self) -> bool:
        """Whether more than were asked for may be made, to fill gaps."""
        return self.standard == SPACES[STORE] and self.team is None

    @property
    def in_runs(self) -> bool:
        """Offices of one grade are one size, and stand side by side."""
        return self.type in OFFICE_TYPES

    @property
    def kind(self) -> "Requirement":
        """Equal for lines whose spaces would do for one another, whichever team has them."""
        return replace(self, count=0, request=None, team=None)

    @property
    def is_named(self) -> bool:
        """Whether the user gave it a name of their own."""
        return self.standard.label != SPACES[self.type].label

    @property
    def grade(self) -> tuple[str, float] | None:
        """What offices that should be one size have in common."""
        return (self.standard.label, self.standard.area_m2) if self.type in OFFICE_TYPES else None

    @property
    def aim_m2(self) -> float:
        return self.ease * self.standard.area_m2

    @property
    def most_m2(self) -> float:
        """How large it may grow to shut a gap."""
        if self.is_free_sized:
            return self.standard.most_m2 - 0.3
        return min(self.standard.most_m2 - 0.2, (1 + ON_SIZE) * self.standard.area_m2)

    @property
    def furnishable_m(self) -> tuple[float, float]:
        seats = self.standard.seats
        if self.type in MEETING_TYPES and seats > 4:
            return TABLE_ROOM_M[0], TABLE_ROOM_M[1] + CHAIR_PITCH_M * math.ceil(seats / 2 - 1)
        if self.type in SHARED_DESK_TYPES and seats > 1:
            return _shared_office_m(seats)
        if self.type == OPEN_OFFICE:
            short, long = sorted((self.bench_m, min(2, math.ceil(seats / 2)) * self.desk_m[0] + PULL_SIDE_M))
            return short, long
        short, long = self.standard.clear_m
        side = math.sqrt(self.standard.least_m2) - 0.1
        return (short, long) if self.standard.least_m2 >= SPACES[self.type].least_m2 else (min(short, side), long)

    @property
    def bench_m(self) -> float:
        return 2 * (self.desk_m[1] + DESK_AISLE_M)

    def fits(self, across: Array, deep: Array) -> Array:
        """Whether clear rectangles hold its furniture, lying either way."""
        short, long = self.furnishable_m
        fits = (np.minimum(across, deep) >= short) & (np.maximum(across, deep) >= long)
        if self.type == OPEN_OFFICE:
            slots = np.minimum((np.array([deep, across]) - PULL_SIDE_M - 0.05) // self.desk_m[0], MOST_BENCH_SLOTS)
            fits &= (2 * (np.array([across, deep]) // self.bench_m) * slots).max(axis=0) >= self.standard.seats
        return fits


def _shared_office_m(desks: int) -> tuple[float, float]:
    """Two desks side by side; more in two rows that face the walls, with the door beside the shorter."""
    width, depth = DESK_M
    if desks == 2:
        return depth + BESIDE_DESKS_M, 2 * width + 0.02
    length = max(math.ceil(desks / 2) * width, desks // 2 * width + BESIDE_DOOR_M) + 0.02
    short, long = sorted((2 * (depth + LEAST_CHAIR_ZONE_M + 0.03), length))
    return short, long


@dataclass(frozen=True)
class Programme:
    requirements: tuple[Requirement, ...]
    desks: int | None
    desk_size_m: tuple[float, float]
    area_m2: float  # of the free floor
    teams: tuple[Team, ...] = ()
    wishes: tuple[Wish, ...] = ()
    module_m: float | None = None  # between the facade's mullions

    @property
    def store(self) -> int:
        """The requirement that a store made to fill a gap counts toward."""
        return len(self.requirements) - 1

    def requirement_for(self, space: Space) -> Requirement:
        """That of the line which it answers, or else the usual one for its type."""
        its = (
            required
            for required in self.requirements
            if required.type == space.type
            and required.request == space.request
            and (required.request is not None or required.team == space.team is not None)
        )
        return next(its, Requirement(space.type, 0, SPACES[space.type], None))

    @property
    def row_m(self) -> float:
        """The facade that a row of desks takes, with its half of the aisle."""
        return self.desk_size_m[1] + DESK_AISLE_M

    @property
    def desk_m2(self) -> float:
        return PACKING * self.desk_size_m[0] * self.row_m

    @property
    def rooms(self) -> int:
        return sum(required.count for required in self.requirements if required.standard.enclosed)

    @property
    def flaw_rooms(self) -> int:
        """Those that a plan's flaws are shared among."""
        return max(self.rooms, LEAST_ROOMS)

    @property
    def pantries(self) -> int:
        return sum(required.count for required in self.requirements if required.type == PANTRY)

    @property
    def spaces_m2(self) -> float:
        return sum(required.count * required.standard.area_m2 for required in self.requirements)

    @property
    def cellular_share(self) -> float:
        """The floor that the brief's spaces take beyond an open plan's usual share."""
        return max(self.spaces_m2 / self.area_m2 - OPEN_PLAN_SPACES, 0)

    @property
    def is_cellular(self) -> bool:
        offices = sum(required.count for required in self.requirements if required.type in OFFICE_TYPES)
        return offices > CELLULAR_SHARE * (offices + self.desks_sought)

    @property
    def desks_sought(self) -> int:
        """The desks asked for or, for as many as fit, more than can."""
        return (
            self.desks
            if self.desks is not None
            else int(max(self.area_m2 - self.spaces_m2, LEAST_FOR_DESKS_M2) / self.desk_m2)
        )

    @property
    def spare_share(self) -> float:
        """The floor likely to be left when everything is placed closely; negative when the brief is too large."""
        needed = (self.spaces_m2 + self.desks_sought * self.desk_m2) / self.area_m2
        return 1 - CORRIDOR_SHARE - needed - CELLULAR_OVERHEAD * self.cellular_share


def _sharing_glass(search: Search, requirements: list[Requirement]) -> Iterator[Requirement]:
    """Where the glass is too short for both, offices that asked for no window give way until most desks have one."""
    brief, floor = search.brief, search.floor
    spare_m = floor.free.boundary.intersection(floor.glass.buffer(GLASS_REACH_M)).length
    spare_m -= LIT_SHARE * (brief.desks or 0) * brief.desk_size_m[0] * GLASS_A_DESK
    on_glass = {}
    for required in sorted(requirements, key=lambda required: (not required.window_stated, -required.standard.area_m2)):
        if required.standard.window == "window":
            width = OFFICE_FRONT * required.standard.area_m2**0.5
            on_glass[required] = (
                required.count if required.window_stated else min(max(int(spare_m / width), 0), required.count)
            )
            spare_m -= on_glass[required] * width
    for required in requirements:
        count = on_glass.get(required, required.count)
        if count or not required.count:
            yield replace(required, count=count)
        if count < required.count:
            yield replace(required, count=required.count - count, standard=replace(required.standard, window="any"))


def _requirement(line: int, request: SpaceRequest) -> Requirement:
    standard = request.standard
    if size_range := request.size_range_m2:
        standard = replace(standard, least_m2=size_range[0], most_m2=size_range[1])
    seats, size, window = (each is not None for each in (request.seats, request.area_m2, request.window))
    return Requirement(request.type, request.count, standard, line, seats, size, window, team=request.team)


def _team_rooms(team: Team, desk_m: tuple[float, float]) -> Requirement:
    """A large team has several rooms side by side, since one so long would meet a column or the end of its subplan."""
    rooms = math.ceil(team.desks / MOST_ROOM_DESKS)
    seats = math.ceil(team.desks / rooms)
    area = TEAM_ROOM_M2 + seats * TEAM_ROOM_PACKING * desk_m[0] * (desk_m[1] + DESK_AISLE_M)
    least_m2, most_m2 = (share * area for share in TEAM_ROOM_SIZES)
    standard = replace(
        SPACES[OPEN_OFFICE], label=team.name, seats=seats, area_m2=area, least_m2=least_m2, most_m2=most_m2
    )
    return Requirement(OPEN_OFFICE, rooms, standard, None, team=team.name, desk_m=desk_m)


@lru_cache(maxsize=6)
def programme_of(search: Search) -> Programme:
    brief = search.brief
    requirements = [_requirement(line, request) for line, request in enumerate(brief.spaces) if request.count]
    requirements += [_team_rooms(team, brief.desk_size_m) for team in brief.teams if team.enclosed and team.desks]
    plain_stores = [required for required in requirements if required.is_filler]
    store = plain_stores[0] if plain_stores else Requirement(STORE, 0, SPACES[STORE], None)
    requirements = [required for required in requirements if required is not store] + [store]
    desks = brief.desks and brief.desks - sum(team.desks for team in brief.teams if team.enclosed)
    plain = Programme(
        tuple(requirements), desks, brief.desk_size_m, search.floor.free.area, brief.teams, brief.wishes, brief.module_m
    )
    heads = min(plain.desks_sought, plain.area_m2 / LEAST_M2_A_HEAD) + sum(
        required.count * (required.standard.seats if required.type in SHARED_DESK_TYPES else 1)
        for required in requirements
        if required.type in OFFICE_TYPES
    )
    heads += sum(team.desks for team in brief.teams if team.enclosed)
    diners = heads / max(brief.counts[PANTRY], 1)
    ease = float(np.interp(plain.spare_share, *OPEN_SPACE_EASE))

    def sized(required: Requirement) -> Requirement:
        """Open spaces with no stated size grow with the staff that they serve and with the floor to spare."""
        area = {
            PANTRY: max(PANTRY_M2_A_HEAD * diners, KITCHEN_M2 + DINER_M2 * diners),
            RECEPTION: min(RECEPTION_M2[0] + heads / HEADS_A_RECEPTION_M2, RECEPTION_M2[1]),
            LOUNGE: LOUNGE_M2,
        }.get(required.type)
        if required.size_stated or required.standard.area_m2 != SPACES[required.type].area_m2:
            return required
        if area is None:
            return (
                required
                if brief.desks is None
                else replace(required, ease=float(np.interp(plain.spare_share, *ROOM_EASE)))
            )
        area = min(
            max(area * ease, OPEN_SPACE_LIMITS[0] * required.standard.least_m2),
            OPEN_SPACE_LIMITS[1] * required.standard.most_m2,
        )
        return replace(required, standard=replace(required.standard, area_m2=area))

    return replace(plain, requirements=tuple(_sharing_glass(search, list(map(sized, requirements)))))
