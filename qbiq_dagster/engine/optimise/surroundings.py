"""The sides of a box of open floor, and what lies behind each."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.pieces import EAST, NORTH, OFF_WALL_M, PASSAGE_M, SOUTH, WEST, extent, moved
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array, Box, Frame
from qbiq_dagster.model.layout import Piece

PROBE_M = 0.3  # behind a side: past any wall, and any step of the grid that found the box
GLASS_BACKING = -0.6  # furniture against a window is bad, and across a corridor's edge is worse
_ALONG = np.linspace(0.15, 0.85, 5).tolist()


class Side(NamedTuple):
    """A box seen with one of its sides at the back: x runs to `width`, and the back is at y = `depth`."""

    frame: Frame
    width: float
    depth: float

    def along_back(self, beyond: float) -> Array:
        return np.array([self.frame.point(share * self.width, self.depth + beyond) for share in _ALONG])

    def part(self, start: float, width: float) -> "Side":
        return Side(self.frame.nested(start, 0), width, self.depth)


def sides_of(frame: Frame, box: Box) -> list[Side]:
    return [
        Side(frame.nested(box.x0, box.y0, NORTH), box.width, box.depth),
        Side(frame.nested(box.x1, box.y0, WEST), box.depth, box.width),
        Side(frame.nested(box.x0, box.y1, EAST), box.depth, box.width),
        Side(frame.nested(box.x1, box.y1, SOUTH), box.width, box.depth),
    ]


class Surroundings(NamedTuple):
    site: Site
    corridors: BaseGeometry
    rooms: BaseGeometry

    def backing(self, side: Side) -> float:
        """How good a side is to stand things against: 1 for a solid wall, down to -1 for a corridor."""
        points = side.along_back(PROBE_M)
        glass = self.site.on_glass(points, 2 * PROBE_M)
        solid = self._is_built(points) & ~glass
        return float((solid + GLASS_BACKING * glass - shapely.contains_xy(self.corridors, *points.T)).mean())

    def _is_built(self, points: Array) -> Array:
        return shapely.contains_xy(self.rooms, *points.T) | self.site.on_edge(points)

    def drawn_to_wall(self, frame: Frame, box: Box, group: list[Piece]) -> list[Piece]:
        """Seats too near a wall of the box to be walked behind stand against it, which leaves a way past in front."""
        x0, y0, x1, y1 = extent(group)
        gaps = (0, box.y1 - y1), (box.x0 - x0, 0), (box.x1 - x1, 0), (0, box.y0 - y0)
        shift = np.zeros(2)
        for side, gap in zip(sides_of(frame, box), np.array(gaps)):
            if norm(gap) < PASSAGE_M and not shift @ gap and self._is_built(side.along_back(PROBE_M)).mean() > 0.5:
                shift += gap - np.sign(gap) * OFF_WALL_M
        return moved(group, *shift.tolist())

    def in_sight(self, starts: Array, ends: Array) -> Array:
        """Whether no room, core or wall stands between each pair of points."""
        lines = shapely.linestrings(np.stack([starts, ends], axis=1))
        return ~(shapely.intersects(self.rooms, lines) | shapely.intersects(self.site.opaque, lines))
