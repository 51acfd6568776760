"""What is worked out once for a floor, and shared by every stage and all of its layouts."""

from functools import cached_property, lru_cache

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import MultiPolygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.subjects import Subject, at
from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.curves import CurvedFrame
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import edges_of
from qbiq_dagster.geometry.shapes import Array, Frame, grown
from qbiq_dagster.geometry.walks import CELL_M, Walkways
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M, LEAST_AISLE_M, LEAST_CORRIDOR_M

SLACK_M = 0.008  # allowed for rounding
AISLE_RADIUS_M = LEAST_AISLE_M / 2 - SLACK_M
CORRIDOR_RADIUS_M = LEAST_CORRIDOR_M / 2 - SLACK_M
DOOR_REACH_M = 0.3 - SLACK_M  # a door's point may be this far off the floor that it opens on
ON_EXISTING_M = 0.02  # a room's edge this near to what is built needs no partition
AREA_CELL_M = 0.19  # in step with no usual dimension, so that errors of sampling cancel
USE_CELL_M = 1.0
TWO_WAYS_M = 6.0  # empty floor this wide has room for two corridors, and something between them
SAMPLE_M = 2.0  # between the points that stand for the floor while corridors are chosen
ON_GLASS_M = 0.4  # takes in a window drawn in the thickness of its wall
PANE_M = 0.25  # between the points that stand for the glass
INLAND_M = 0.03  # nearer than this to the edge of the floor is on it
ROOM_SLACK_M = 0.006  # what the engine allows itself of SLACK_M
FIT_SLACK_M = 0.01  # forgives rounding when the engine tries whether something fits


class Site:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        self.free = floor.free
        self.columns = shapes(floor.columns)
        self.all_columns = shapely.union_all([shapely.Polygon(), *floor.columns])
        self.column_tree = shapely.STRtree(self.columns)
        self.open_floor = prepared(self.free.difference(self.all_columns))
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
    def edge(self) -> BaseGeometry:
        return prepared(self.free.boundary)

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

    @cached_property
    def _entered_parts(self) -> tuple[Array, Array]:
        parts = shapely.get_parts(self.free)
        part_of = shapely.distance(shapes(self.floor.entrances)[:, None], parts).argmin(axis=1)
        entered, first = np.unique(part_of, return_index=True)
        return parts[entered], first

    @cached_property
    def planned(self) -> MultiPolygon:
        """The free floor, less any part that has no entrance."""
        return prepared(MultiPolygon(list(self._entered_parts[0])))

    @property
    def main_entrances(self) -> Array:
        """The first of each planned part, by its place among the doors."""
        return self._entered_parts[1]

    @cached_property
    def way_out_doors(self) -> Array:
        """By their places among the doors."""
        return np.flatnonzero([door in self.floor.ways_out for door in self.floor.doors])

    @cached_property
    def segments(self) -> Array:
        return edges_of(self.planned)

    @cached_property
    def room_bounds(self) -> BaseGeometry:
        return prepared(grown(self.planned, ROOM_SLACK_M))

    @cached_property
    def clear(self) -> BaseGeometry:
        """The planned floor less its columns."""
        return self.planned.difference(self.all_columns)

    @cached_property
    def roomy(self) -> BaseGeometry:
        return prepared(grown(self.clear, FIT_SLACK_M))

    @cached_property
    def column_segments(self) -> Array:
        return edges_of(grown(self.all_columns, INLAND_M))

    def column_boxes(self, region: BaseGeometry, frame: Frame | CurvedFrame) -> Array:
        """The bounds, in a frame, of the columns that touch a region."""
        touching = self.columns[self.column_tree.query(region, predicate="intersects")]
        return shapely.bounds(frame.localised(touching)) if len(touching) else np.empty((0, 4))

    @cached_property
    def samples(self) -> Array:
        """Points spread evenly over the planned floor."""
        x0, y0, x1, y1 = self.planned.bounds
        points = np.mgrid[x0 + SAMPLE_M / 2 : x1 : SAMPLE_M, y0 + SAMPLE_M / 2 : y1 : SAMPLE_M].reshape(2, -1).T
        return points[shapely.contains_xy(self.planned, *points.T)]

    @cached_property
    def sample_tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.points(self.samples))

    @cached_property
    def _glass_points(self) -> KDTree:
        points = shapely.get_coordinates(shapely.segmentize(self.floor.glass, PANE_M))
        return KDTree(points[shapely.dwithin(self.planned, shapely.points(points), ON_GLASS_M)])

    def on_glass(self, points: Array, within: float = ON_GLASS_M) -> Array:
        return np.isfinite(self._glass_points.query(points, distance_upper_bound=within)[0])

    @cached_property
    def _inland(self) -> BaseGeometry:
        return prepared(grown(self.planned, -INLAND_M))

    def on_edge(self, points: Array) -> Array:
        return ~shapely.contains_xy(self._inland, *points.T)

    @cached_property
    def _daylit_cells(self) -> Array:
        centres = self.use_grid.centres(np.arange(self.use_grid.size))
        distance, pane = self._glass_points.query(centres, distance_upper_bound=DAYLIGHT_REACH_M)
        lit = np.isfinite(distance)
        sight = shapely.linestrings(np.stack([centres[lit], self._glass_points.data[pane[lit]]], axis=1))
        lit[lit] = ~shapely.intersects(prepared(grown(self.opaque, -INLAND_M)), sight)
        return lit

    def lit(self, points: Array) -> Array:
        """Whether each point of the empty floor is within daylight's reach of a window."""
        return self._daylit_cells[self.use_grid.cells(points.reshape(-1, 2))].reshape(points.shape[:-1])

    def entered(self, room: BaseGeometry, radius_m: float) -> BaseGeometry:
        """Of the `room` that the centre of a body of this radius has, the parts that it gets to from the entrances."""
        parts = shapely.get_parts(room)
        reached = []
        for suite, entrance in self.suites:
            near = parts[shapely.dwithin(entrance, parts, radius_m + DOOR_REACH_M)]
            near = near[shapely.intersects(suite, near)]
            reached += [near[shapely.area(near).argmax()]] if len(near) else []
        return prepared(MultiPolygon(reached))

    def doors_off(self, corridor_middle: BaseGeometry) -> list[Subject]:
        """The doors that a corridor does not come up to, each by its kind and position."""
        floor = self.floor
        kinds = ["entrance"] * len(floor.entrances) + ["exit"] * len(floor.exits) + ["door"] * len(floor.core_doors)
        joined = shapely.dwithin(corridor_middle, self.doors, LEAST_CORRIDOR_M / 2 + DOOR_REACH_M)
        return [at(kinds[door], self.doors[door].coords[0]) for door in np.flatnonzero(~joined)]


@lru_cache(maxsize=4)
def site_of(floor: Floor) -> Site:
    return Site(floor)
