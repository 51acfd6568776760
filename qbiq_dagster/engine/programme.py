"""The brief as the search works with it: one need for each line, sized for this floor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.brief import SIZE_TOLERANCE, SpaceRequest
from qbiq_dagster.model.layout import Space
from qbiq_dagster.model.standards import (
    DESK_M,
    LEAST_CHAIR_ZONE_M,
    MEETING_TYPES,
    OFFICE_TYPES,
    SHARED_DESK_TYPES,
    SPACES,
    STORE,
    SpaceStandard,
)

CHAIR_PITCH_M = 0.66
BESIDE_DOOR_M = 1.05  # of wall that a door and its jambs keep clear
FREE_SIZED = ("storage", "print", "reception", "pantry", "lounge")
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

# The clear floor, short side by long side, that each type's furniture needs.
FURNISHABLE_M = {
    "phone_booth": (1.05, 1.15),
    "focus": (1.8, 2.15),
    "office": (2.45, 2.65),
    "executive": (3.0, 3.2),
    "huddle": (2.58, 2.58),
    "wellness": (1.8, 2.1),
    "it": (1.5, 1.9),
    "storage": (1.2, 1.6),
    "print": (1.2, 1.6),
    "reception": (3.0, 3.2),
    "pantry": (2.6, 3.2),
    "lounge": (2.5, 3.0),
}


@dataclass(frozen=True)
class Need:
    type: str
    count: int
    standard: SpaceStandard
    request: int | None  # its line in the brief; None for the stores that fill a gap
    seats_stated: bool = False
    size_stated: bool = False
    wish_stated: bool = False
    ease: float = 1.0  # rooms are a little larger where floor is spare, and smaller where it is short

    @property
    def is_filler(self) -> bool:
        """Whether more than were asked for may be made, to fill gaps."""
        return self.standard == SPACES[STORE]

    @property
    def is_named(self) -> bool:
        """Whether the user gave it a name of their own."""
        return self.standard.label != SPACES[self.type].label

    @property
    def aim_m2(self) -> float:
        return self.ease * self.standard.area_m2

    @property
    def most_m2(self) -> float:
        """How large it may grow to shut a gap."""
        if self.type in FREE_SIZED:
            return self.standard.most_m2 - 0.3
        return min(self.standard.most_m2 - 0.2, (1 + ON_SIZE) * self.standard.area_m2)

    @property
    def furnishable_m(self) -> tuple[float, float]:
        seats = self.standard.seats
        if self.type in MEETING_TYPES and seats > 4:
            return 2.7, 1.9 + CHAIR_PITCH_M * math.ceil(seats / 2 - 1)
        if self.type in SHARED_DESK_TYPES and seats > 1:
            return _shared_office_m(seats)
        short, long = FURNISHABLE_M["huddle" if self.type in MEETING_TYPES else self.type]
        side = math.sqrt(self.standard.least_m2) - 0.1
        return (short, long) if self.standard.least_m2 >= SPACES[self.type].least_m2 else (min(short, side), long)


def _shared_office_m(desks: int) -> tuple[float, float]:
    """Two desks side by side; more in two rows that face the walls, with the door beside the shorter."""
    width, depth = DESK_M
    if desks == 2:
        return depth + 1.45, 2 * width + 0.02
    length = max(math.ceil(desks / 2) * width, desks // 2 * width + BESIDE_DOOR_M) + 0.02
    short, long = sorted((2 * (depth + LEAST_CHAIR_ZONE_M + 0.03), length))
    return short, long


@dataclass(frozen=True)
class Programme:
    needs: tuple[Need, ...]
    desks: int | None
    desk_size_m: tuple[float, float]
    area_m2: float  # of the free floor

    @property
    def store(self) -> int:
        """The need that a store made to fill a gap counts toward."""
        return len(self.needs) - 1

    def need_for(self, space: Space) -> Need:
        """That of the line which it answers, or else the usual one for its type."""
        its = (need for need in self.needs if need.type == space.type and need.request == space.request is not None)
        return next(its, Need(space.type, 0, SPACES[space.type], None))

    @property
    def row_m(self) -> float:
        """The facade that a row of desks takes, with its half of the aisle."""
        return self.desk_size_m[1] + DESK_AISLE_M

    @property
    def desk_m2(self) -> float:
        return PACKING * self.desk_size_m[0] * self.row_m

    @property
    def rooms(self) -> int:
        return sum(need.count for need in self.needs if need.standard.enclosed)

    @property
    def spaces_m2(self) -> float:
        return sum(need.count * need.standard.area_m2 for need in self.needs)

    @property
    def cellular_share(self) -> float:
        """The floor that the brief's spaces take beyond an open plan's usual share."""
        return max(self.spaces_m2 / self.area_m2 - OPEN_PLAN_SPACES, 0)

    @property
    def desks_sought(self) -> int:
        """The desks asked for or, for as many as fit, more than can."""
        return self.desks if self.desks is not None else int(max(self.area_m2 - self.spaces_m2, 50) / self.desk_m2)

    @property
    def spare_share(self) -> float:
        """The floor likely to be left when everything is placed closely; negative when the brief is too large."""
        needed = (self.spaces_m2 + self.desks_sought * self.desk_m2) / self.area_m2
        return 1 - CORRIDOR_SHARE - needed - CELLULAR_OVERHEAD * self.cellular_share


def _sharing_glass(search: Search, needs: list[Need]) -> Iterator[Need]:
    """Where the glass is too short for both, offices that asked for no window give way until most desks have one."""
    brief, floor = search.brief, search.floor
    spare_m = floor.free.boundary.intersection(floor.glass.buffer(0.7)).length
    spare_m -= LIT_SHARE * (brief.desks or 0) * brief.desk_size_m[0] * GLASS_A_DESK
    on_glass = {}
    for need in sorted(needs, key=lambda need: (not need.wish_stated, -need.standard.area_m2)):
        if need.standard.wish == "window":
            width = 0.9 * need.standard.area_m2**0.5
            on_glass[need] = need.count if need.wish_stated else min(max(int(spare_m / width), 0), need.count)
            spare_m -= on_glass[need] * width
    for need in needs:
        count = on_glass.get(need, need.count)
        if count or not need.count:
            yield replace(need, count=count)
        if count < need.count:
            yield replace(need, count=need.count - count, standard=replace(need.standard, wish="any"))


def _need(line: int, request: SpaceRequest) -> Need:
    standard = request.standard
    if size_range := request.size_range_m2:
        standard = replace(standard, least_m2=size_range[0], most_m2=size_range[1])
    stated = (each is not None for each in (request.seats, request.area_m2, request.wish))
    return Need(request.type, request.count, standard, line, *stated)


@lru_cache(maxsize=2)
def programme_of(search: Search) -> Programme:
    brief = search.brief
    needs = [_need(line, request) for line, request in enumerate(brief.spaces) if request.count]
    plain_stores = [need for need in needs if need.standard == SPACES["storage"]]
    store = plain_stores[0] if plain_stores else Need("storage", 0, SPACES["storage"], None)
    needs = [need for need in needs if need is not store] + [store]
    plain = Programme(tuple(needs), brief.desks, brief.desk_size_m, search.floor.free.area)
    heads = min(plain.desks_sought, plain.area_m2 / 7) + sum(
        need.count * (need.standard.seats if need.type in SHARED_DESK_TYPES else 1)
        for need in needs
        if need.type in OFFICE_TYPES
    )
    diners = heads / max(brief.counts["pantry"], 1)
    ease = min(max(0.7 + 2 * plain.spare_share, 0.6), 1.2)

    def sized(need: Need) -> Need:
        """Open spaces with no stated size grow with the staff that they serve and with the floor to spare."""
        area = {
            "pantry": max(PANTRY_M2_A_HEAD * diners, KITCHEN_M2 + 0.3 * diners),
            "reception": min(18 + heads / 14, 40),
            "lounge": 17,
        }.get(need.type)
        if need.size_stated or need.standard.area_m2 != SPACES[need.type].area_m2:
            return need
        if area is None:
            return need if brief.desks is None else replace(need, ease=float(np.interp(plain.spare_share, *ROOM_EASE)))
        area = min(max(area * ease, 1.15 * need.standard.least_m2), 0.65 * need.standard.most_m2)
        return replace(need, standard=replace(need.standard, area_m2=area))

    return replace(plain, needs=tuple(_sharing_glass(search, list(map(sized, needs)))))
