"""Builds the spaces that the fit-out does not give."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.optimise.access import ARM_M, open_floor
from qbiq_dagster.engine.optimise.furnish import approaches
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.reuse.vacancies import vacancies
from qbiq_dagster.engine.revise.draft import SPACE_IDS, Draft
from qbiq_dagster.engine.revise.placing import belonging, placings, size_range
from qbiq_dagster.engine.revise.plots import Wanted
from qbiq_dagster.geometry.arrays import clashes, shapes
from qbiq_dagster.geometry.segments import rectangles_along
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.geometry.walks import Walkways
from qbiq_dagster.model.catalogue import OPEN_OFFICE, PANTRY, RECEPTION, SPACES
from qbiq_dagster.model.floor import WINDOW_REACH_M
from qbiq_dagster.model.layout import Space
from qbiq_dagster.model.standards import DOOR_M, MOST_WALK_TO_CORRIDOR_M

COMPARED, MOST_TRIES, ROUNDS = 2, 2, 3  # vacancies at a time, places in each, and times before all the floor is tried
NOTCH_M = 0.3
AT_DOORS_M = 2.5  # from a door of the floor, which wants space before it
SIZES, OPEN_SIZES, MOST_OVER = (1.0, 0.85), (1.0, 0.8, 0.6), 1.3  # of its aim
MOST_LOST_M2 = 2.5  # of floor that a new space puts out of reach
AS_BEFORE_LOSS_M = 0.8  # for each metre from the built space that it takes over from
# Losses, where one desk in the way is 1.
WALL_LOSS_M, OFF_CORRIDOR_LOSS, WINDOW_LOSS, LATER_LOSS, AT_DOORS_LOSS = 0.8, 3.0, 5.0, 0.7, 6.0
DESK_LOSS, WALK_LOSS_M = 1.5, 1.0


class _Access(NamedTuple):
    doors: int  # that are not within a walk of a corridor
    lost_m2: float  # the same, of open floor
    ways: Walkways
    to_corridor_m: Array


def _access(draft: Draft) -> _Access:
    floor = open_floor(draft.site, draft.plan, approaches(draft.plan))
    reached, cut_off = floor.walkable([])
    ways, most_m = Walkways(floor.grid, reached), MOST_WALK_TO_CORRIDOR_M - 2
    walk_m = ways.distance(ways.nodes(floor.grid.inside(floor.corridors)))
    is_near = ways.snap(floor.doorsteps).walks(walk_m) < most_m
    is_near &= shapely.dwithin(reached, shapely.points(floor.doorsteps), ARM_M)
    return _Access(int(np.sum(~is_near)), cut_off.area + np.sum(walk_m > most_m) * floor.grid.cell_m**2, ways, walk_m)


def _missing(draft: Draft) -> list[Requirement]:
    """Those that have one right place come first, then the rooms from the largest."""
    placed = Counter((space.request, space.team) for space in draft.plan.spaces)
    wanted = []
    for required in draft.programme.requirements:
        had = min(placed[required.request, required.team], required.count)
        placed[required.request, required.team] -= had
        wanted += [required] * (required.count - had)
    order = {RECEPTION: 0, PANTRY: 1}
    return sorted(wanted, key=lambda each: (order.get(each.type, 3 - each.standard.enclosed), -each.aim_m2))


def landings_of(areas: Sequence[Polygon], name: str) -> list[Space]:
    """Floor to keep clear, as open spaces with no label and nothing in them. They are dropped from the layout."""
    return [Space(f"{name}-{number}", OPEN_OFFICE, each, False, "") for number, each in enumerate(areas)]


class Adding:
    def __init__(self, draft: Draft, built: Sequence[Space], ease: float, random: np.random.Generator | None) -> None:
        self.draft, self.ease, self.random = draft, ease, random
        kept = {space.id for space in draft.plan.spaces}
        self.vacated = sorted((space for space in built if space.id not in kept), key=lambda each: -each.polygon.area)
        self.access = _access(draft)
        self.guides = [space.polygon for space in self.vacated if space.enclosed]

    def completed(self) -> Draft:
        """With as many of the missing spaces as there is a place for. Desks in their way are taken out."""
        hopeless = set()
        for required in _missing(self.draft):
            if required not in hopeless and not self._add(required):
                hopeless.add(required)
        return self.draft

    def _wanted(self, space: Space, required: Requirement) -> Wanted:
        least, most = size_range(self.draft, space)
        most = min(most, max(MOST_OVER * required.aim_m2, MOST_OVER * least))
        sizes = SIZES if space.enclosed else OPEN_SIZES
        least = (
            min(max(least, 0.9 * sizes[-1] * self.ease * required.aim_m2), most - 0.3) if not space.enclosed else least
        )
        areas = (min(max(share * self.ease * required.aim_m2, least + 0.1), most - 0.1) for share in sizes)
        wanted = Wanted(tuple(dict.fromkeys(areas)), (least, most), evicts=False, desk_loss=DESK_LOSS)
        purpose = SPACES[space.type].purpose
        for before in (each for each in self.vacated if not space.enclosed and SPACES[each.type].purpose == purpose):
            self.vacated.remove(before)
            return replace(wanted, near=before.polygon.centroid, distance_loss=AS_BEFORE_LOSS_M)
        return belonging(self.draft, space, wanted)

    def _add(self, required: Requirement) -> bool:
        self.draft, number = self.draft.issuing(SPACE_IDS)
        its = required.standard
        space = Space(f"S{number}", required.type, Polygon(), its.enclosed, its.label, required.request)
        space = replace(space, team=required.team, visitors=its.visitors)
        wanted = self._wanted(space, required)
        near = vacancies(self.draft, required, wanted, self._walks(required), self.random)
        rounds = [[replace(wanted, on=vacancy) for vacancy in islice(near, COMPARED)] for _ in range(ROUNDS)]
        anywhere = replace(wanted, range_m2=size_range(self.draft, space), areas_m2=_at_a_pinch(wanted, its.least_m2))
        for wishes in (*rounds, [anywhere]):
            ways = [(LATER_LOSS * rank, way) for wish in wishes for rank, way in enumerate(self._ways(space, wish))]
            ways.sort(key=lambda each: each[0] + self._loss(each[1], space.id, required, wanted))
            for _, way in ways:
                after = _access(way)
                if after.doors <= self.access.doors and after.lost_m2 < self.access.lost_m2 + MOST_LOST_M2:
                    self.draft, self.access = _settled(way, space.id), after
                    return True
        return False

    def _walks(self, required: Requirement) -> Callable[[Array], Array]:
        """How far points are on foot from a corridor, or for a reception from the entrance."""
        ways, walk_m = self.access.ways, self.access.to_corridor_m
        if required.type == RECEPTION:
            walk_m = walk_m + ways.towards(ways.snap(shapely.get_coordinates(self.draft.floor.entrances)))[0]
        return lambda points: np.minimum(ways.snap(points, 2).walks(walk_m), 10 * MOST_WALK_TO_CORRIDOR_M)

    def _ways(self, space: Space, wanted: Wanted) -> Iterator[Draft]:
        """Those that no built wall juts into, or stands before the door of."""
        guides = [guide for guide in self.guides if not wanted.on or guide.intersects(wanted.on)]
        for way in islice(placings(self.draft, space, wanted, guides), MOST_TRIES * (1 if wanted.on else ROUNDS)):
            new = _space(way, space.id)
            doors = shapely.get_coordinates([door.opening for door in new.doors]).reshape(-1, 2, 2)
            steps, body = grown(rectangles_along(doors, DOOR_M, DOOR_M), -0.03), grown(new.polygon, NOTCH_M)
            others = [each.polygon for each in self.draft.plan.spaces if each.label]
            is_clear = shapely.contains(way.site.open_floor, steps).all() and not len(clashes(steps, shapes(others))[0])
            if is_clear and way.site.bounds.contains(grown(body, -NOTCH_M - 0.02)):
                yield way

    def _loss(self, way: Draft, name: str, required: Requirement, wanted: Wanted) -> float:
        new, site = _space(way, name), way.site
        loss = DESK_LOSS * shapely.intersects(_ground(way, new), way.stations).sum()
        loss += wanted.distance_loss * new.polygon.centroid.distance(wanted.near) if wanted.near else 0
        loss += (
            WALK_LOSS_M * self._walks(required)(shapely.get_coordinates(new.polygon.centroid))[0] * (not new.enclosed)
        )
        if required.standard.window == "window":
            loss += WINDOW_LOSS * (not site.glass.dwithin(new.polygon, WINDOW_REACH_M))
        loss += AT_DOORS_LOSS * (new.type != RECEPTION and shapely.dwithin(site.doors, new.polygon, AT_DOORS_M).any())
        if new.enclosed:
            rooms = [*self.guides, *(space.polygon for space in self.draft.plan.spaces if space.enclosed)]
            built = shapely.clip_by_rect(site.existing, *grown(new.polygon, 0.5).bounds).buffer(0)
            beside = [room.boundary.buffer(0.05) for room in rooms if room.dwithin(new.polygon, 0.1)]
            loss += WALL_LOSS_M * new.polygon.boundary.difference(shapely.union_all([built, *beside])).length
            loss += OFF_CORRIDOR_LOSS * len(approaches(replace(way.plan, spaces=(new,))))
        return float(loss)


def _at_a_pinch(wanted: Wanted, least_m2: float) -> tuple[float, ...]:
    return (*wanted.areas_m2, (wanted.areas_m2[-1] + 2 * least_m2) / 3)


def _space(draft: Draft, name: str) -> Space:
    return next(space for space in draft.plan.spaces if space.id == name)


def _ground(draft: Draft, space: Space) -> BaseGeometry:
    return shapely.union_all([grown(space.polygon, -0.01), *approaches(replace(draft.plan, spaces=(space,)))])


def _settled(draft: Draft, name: str) -> Draft:
    new = _space(draft, name)
    hit = shapely.intersects(_ground(draft, new), draft.stations)
    for landing in landings_of(approaches(replace(draft.plan, spaces=(new,))), name):
        draft = draft.with_space(landing, ())
    return draft.without_desks([desk for desk, is_hit in zip(draft.desks, hit) if is_hit])
