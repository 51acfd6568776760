"""Points along the edges of the corridors, with the walk between every two of them."""

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree, distance_matrix
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import DOOR_REACH_M, Site
from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array, grown

SPACING_M = 2.0
MOST_STATIONS = 600  # the table of walks grows with its square, so a larger floor has them further apart
STRIDE = 1.6  # of the spacing: enough to step across a corridor on the slant
ROUNDABOUT = 2.0  # of the straight line: taken for the walk where no corridor joins two stations


class Stations:
    """The entrances come first, and the rest follow one another round the corridors."""

    def __init__(self, site: Site, corridors: BaseGeometry) -> None:
        spacing = max(SPACING_M, corridors.length / MOST_STATIONS)
        edges = shapely.get_coordinates(corridors.simplify(DOOR_REACH_M / 2).segmentize(spacing))
        self.entrances = len(site.floor.entrances)
        self.points = np.r_[shapely.get_coordinates(shapes(site.floor.entrances)), edges]
        self._tree = KDTree(self.points)
        pairs = self._tree.query_pairs(STRIDE * spacing, output_type="ndarray")
        one, other = self.points[pairs.T]
        on_the_way = np.array([(2 * one + other) / 3, (one + 2 * other) / 3])
        walked = shapely.contains_xy(prepared(grown(corridors, DOOR_REACH_M)), *on_the_way.T).all(axis=1)
        links = csr_array((norm(other - one)[walked] + 1e-6, pairs[walked].T), shape=(len(self.points),) * 2)
        self.walks_m = dijkstra(links, directed=False).astype(np.float32)
        if (parted := np.isinf(self.walks_m)).any():
            self.walks_m[parted] = ROUNDABOUT * distance_matrix(self.points, self.points)[parted]

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """For each point, how far off the nearest station is, and which it is."""
        return self._tree.query(np.reshape(points, (-1, 2)))

    def from_entrance_m(self, points: Array) -> Array:
        """The walk to each of some points on the corridors' edges."""
        gaps, stations = self._tree.query(points, k=2)
        return (self.walks_m[: self.entrances].min(axis=0)[stations] + gaps).min(axis=1)
