"""What every stage needs to know of the bare floor, worked out once."""

from functools import cached_property, lru_cache

import numpy as np
import shapely
from scipy.spatial import KDTree

from qbiq_dagster.geometry.segments import edges_of
from qbiq_dagster.geometry.shapes import Array, Frame, grown
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M

CELL_M = 1.0
SAMPLE_M = 2.0
ON_GLASS_M = 0.4


class Site:
    def __init__(self, floor: Floor) -> None:
        self.floor = floor
        parts = shapely.get_parts(floor.free)
        part_of = shapely.distance(np.array(floor.entrances)[:, None], parts).argmin(axis=1)
        entered, self.main_entrances = np.unique(part_of, return_index=True)  # the first of each part
        self.free = shapely.MultiPolygon(list(parts[entered]))  # a part with no entrance is not planned
        self.ways_out = np.flatnonzero([door in floor.ways_out for door in floor.doors])  # by their places in `doors`
        self.jambs = (
            shapely.get_parts(shapely.line_merge(floor.glass).boundary) if floor.windows else np.empty(0, dtype=object)
        )
        self.segments = edges_of(self.free)
        self.columns = shapely.union_all([shapely.Polygon(), *floor.columns])
        self.column_segments = edges_of(grown(self.columns, 0.03))
        self.column_tree = shapely.STRtree(floor.columns)
        self.clear = self.free.difference(self.columns)
        self.roomy = grown(self.clear, 0.01)  # forgives rounding in containment tests
        self.bounds = grown(self.free, 0.006)
        self._inland = grown(self.free, -0.03)
        shapely.prepare([self.free, self.roomy, self.bounds, self._inland])
        panes = shapely.get_coordinates(shapely.segmentize(floor.glass, 0.25))
        self._panes = KDTree(panes[shapely.dwithin(self.free, shapely.points(panes), ON_GLASS_M)])
        self._origin = np.array(self.free.bounds[:2])

    @cached_property
    def samples(self) -> Array:
        """Points spread evenly over the floor."""
        x0, y0, x1, y1 = self.free.bounds
        points = np.mgrid[x0 + SAMPLE_M / 2 : x1 : SAMPLE_M, y0 + SAMPLE_M / 2 : y1 : SAMPLE_M].reshape(2, -1).T
        return points[shapely.contains_xy(self.free, *points.T)]

    @cached_property
    def sample_tree(self) -> shapely.STRtree:
        return shapely.STRtree(shapely.points(self.samples))

    def on_glass(self, points: Array, within: float = ON_GLASS_M) -> Array:
        return np.isfinite(self._panes.query(points, distance_upper_bound=within)[0])

    def on_edge(self, points: Array) -> Array:
        return ~shapely.contains_xy(self._inland, *points.T)

    @cached_property
    def _daylight(self) -> Array:
        x0, y0, x1, y1 = self.free.bounds
        centres = np.moveaxis(np.mgrid[x0 : x1 + CELL_M : CELL_M, y0 : y1 + CELL_M : CELL_M], 0, -1) + CELL_M / 2
        distance, pane = self._panes.query(centres, distance_upper_bound=DAYLIGHT_REACH_M)
        lit = np.isfinite(distance)
        sight = shapely.linestrings(np.stack([centres[lit], self._panes.data[pane[lit]]], axis=1))
        solid = grown(shapely.union_all([*self.floor.cores, *self.floor.walls]), -0.03)
        shapely.prepare(solid)
        lit[lit] = ~shapely.intersects(solid, sight)
        return lit

    def lit(self, points: Array) -> Array:
        """Whether each point of the empty floor is within daylight's reach of a window."""
        cells = np.clip(((points - self._origin) / CELL_M).astype(int), 0, np.array(self._daylight.shape) - 1)
        return self._daylight[cells[..., 0], cells[..., 1]]

    def column_boxes(self, region: shapely.Geometry, frame: Frame) -> Array:
        """The bounds, in a frame, of the columns that touch a region."""
        touching = self.column_tree.geometries[self.column_tree.query(region, predicate="intersects")]
        return shapely.bounds(frame.localised(touching)) if len(touching) else np.empty((0, 4))


@lru_cache(maxsize=2)
def site_of(floor: Floor) -> Site:
    return Site(floor)
