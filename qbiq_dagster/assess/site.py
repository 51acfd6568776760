"""What is worked out once for a floor and shared by all of its layouts."""

from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.arrays import prepared, shapes
from qbiq_dagster.assess.grid import Grid
from qbiq_dagster.assess.walks import CELL_M, Walkways
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import LEAST_AISLE_M, LEAST_CORRIDOR_M, MOST_WALK_TO_EXIT_M

SLACK_M = 0.008  # allowed for rounding
AISLE_RADIUS_M = LEAST_AISLE_M / 2 - SLACK_M
CORRIDOR_RADIUS_M = LEAST_CORRIDOR_M / 2 - SLACK_M
DOOR_REACH_M = 0.3 - SLACK_M  # a door's point may be this far off the floor that it opens on
ON_EXISTING_M = 0.02  # a room's edge this near to what is built needs no partition
AREA_CELL_M = 0.19  # in step with no usual dimension, so that errors of sampling cancel
USE_CELL_M = 1.0
TWO_WAYS_M = 6.0  # empty floor this wide has room for two corridors, and something between them
MOST_SHARE_OUT_OF_REACH = 0.01


class Site:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.free = floor.free
        self.columns = shapes(floor.columns)
        self.open_floor = prepared(self.free.difference(shapely.union_all(self.columns)))
        self.doors = shapes(floor.doors)
        self.ways_out = shapely.get_coordinates(shapes(floor.ways_out))
        self.read_ways_out = self.ways_out[[door not in floor.assumed for door in floor.ways_out]]
        self.walk_grid = Grid.over(self.free, CELL_M)
        self.area_grid = Grid.over(self.free, AREA_CELL_M)
        self.use_grid = Grid.over(self.free, USE_CELL_M)

    @cached_property
    def suites(self) -> list[tuple[BaseGeometry, shapely.Point]]:
        """Each part of the free floor that has an entrance, with its first."""
        entrances = shapely.get_coordinates(shapes(self.floor.entrances))
        return [
            (prepared(part), shapely.Point(own[0]))
            for part in shapely.get_parts(self.free)
            if len(own := self.doors_of(part, entrances, DOOR_REACH_M))
        ]

    def doors_of(self, part: BaseGeometry, doors: Array, reach_m: float = 2 * DOOR_REACH_M) -> Array:
        """Those that open on this part of the free floor, and not on one across a thin wall."""
        points = shapely.points(doors)
        gap_m = shapely.distance(part, points)
        return doors[(gap_m < reach_m) & (gap_m <= shapely.distance(self.free, points) + 1e-6)]

    @cached_property
    def walk_ends(self) -> Array:
        """The ways out, and the entrance of each part that has none: such a part is planned, and fails escape."""
        shut_in = [door for part, door in self.suites if not len(self.doors_of(part, self.ways_out))]
        return np.r_[self.ways_out, shapely.get_coordinates(shapes(shut_in))]

    @cached_property
    def bounds(self) -> BaseGeometry:
        """The free floor, with slack."""
        return prepared(self.free.buffer(SLACK_M))

    @cached_property
    def existing(self) -> BaseGeometry:
        """A thin band on the faces of what is built already."""
        return prepared(self.free.boundary.buffer(ON_EXISTING_M).union(self.column_faces))

    @cached_property
    def column_faces(self) -> BaseGeometry:
        return shapely.union_all(grown(self.columns, ON_EXISTING_M))

    @cached_property
    def aisle_room(self) -> BaseGeometry:
        """Where the middle of an aisle may run on the empty floor."""
        return self.open_floor.buffer(-AISLE_RADIUS_M, quad_segs=4)

    @cached_property
    def glass(self) -> BaseGeometry:
        return prepared(self.floor.glass)

    @cached_property
    def panes(self) -> shapely.STRtree:
        """Points on the glass, at most a metre apart."""
        return shapely.STRtree(shapely.points(shapely.get_coordinates(self.glass.segmentize(1.0))))

    @cached_property
    def opaque(self) -> BaseGeometry:
        return prepared(shapely.union_all([MultiPolygon(), *self.floor.cores, *self.floor.walls]))

    @cached_property
    def area_cells(self) -> Array:
        """Which cells of the area grid are floor."""
        return self.area_grid.inside(self.open_floor)

    @cached_property
    def use_cells(self) -> Array:
        return self.use_grid.inside(self.free)

    @cached_property
    def bare(self) -> Walkways:
        return Walkways(self.walk_grid, self.entered(self.aisle_room, AISLE_RADIUS_M))

    @cached_property
    def bare_to_exit_m(self) -> Array:
        return self.bare.towards(self.bare.snap(self.walk_ends))[0]

    @cached_property
    def bare_before_choice_m(self) -> Array:
        return self.bare.before_choice(self.bare_to_exit_m, self.bare.snap(self.walk_ends), TWO_WAYS_M)

    def entered(self, room: BaseGeometry, radius_m: float) -> BaseGeometry:
        """Of the `room` that the centre of a body of this radius has, the parts that it gets to from the entrances."""
        parts = shapely.get_parts(room)
        reached = []
        for suite, entrance in self.suites:
            near = parts[shapely.dwithin(entrance, parts, radius_m + DOOR_REACH_M)]
            near = near[shapely.intersects(suite, near)]
            reached += [near[shapely.area(near).argmax()]] if len(near) else []
        return prepared(MultiPolygon(reached))

    def doors_off(self, corridor_middle: BaseGeometry) -> list[str]:
        """The doors that a corridor does not come up to, each by its kind and position."""
        floor = self.floor
        kinds = ["entrance"] * len(floor.entrances) + ["exit"] * len(floor.exits) + ["door"] * len(floor.core_doors)
        joined = shapely.dwithin(corridor_middle, self.doors, LEAST_CORRIDOR_M / 2 + DOOR_REACH_M)
        return [at(kinds[door], self.doors[door].coords[0]) for door in np.flatnonzero(~joined)]


@lru_cache(maxsize=4)
def site_of(floor: Floor) -> Site:
    return Site(floor)


def at(name: str, point: Array | tuple[float, ...]) -> str:
    return f"the {name.replace('_', ' ')} at ({point[0]:.1f}, {point[1]:.1f})"


def check_plannable(floor: Floor) -> None:
    """Refuse a floor on which no layout could be valid, or that is too large for its ways out."""
    site = site_of(floor)
    if not site.suites:
        raise InputError(f"{floor.name}: no entrance is on the edge of the free floor. Add one, or move it there.")
    widest = site.entered(site.open_floor.buffer(-CORRIDOR_RADIUS_M, quad_segs=4), CORRIDOR_RADIUS_M)
    if cut_off := site.doors_off(widest):
        raise InputError(
            f"{floor.name}: no corridor of {LEAST_CORRIDOR_M} m can be laid from an entrance to {cut_off[0]}. "
            "Move that door, clear what blocks it, or give its part of the floor an entrance."
        )
    walks = site.bare_to_exit_m
    if np.mean(walks > MOST_WALK_TO_EXIT_M) > MOST_SHARE_OUT_OF_REACH:
        raise InputError(
            f"{floor.name}: the floor is too large for its ways out. Even when it is empty, "
            f"{at('point', site.bare.points(walks.argmax()))} is a {walks.max():.0f} m walk from the nearest, and "
            f"{MOST_WALK_TO_EXIT_M} m is the most allowed. Add the exits to the floor file, as points of kind 'exit'."
        )
