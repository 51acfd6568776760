"""Finds clear floor of a given size in a furnished space."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import cos, pi, sin
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.drawing.marks import XY

STEP_M = 0.07
MOST_STEPS = 11  # each way from the middle, in a room; an irregular region gets more
AIR_M = 0.2  # around a label: more is no better
AIR_WORTH = 6  # in distance from the middle


@dataclass(frozen=True, eq=False)
class Clearing:
    """A region, with everything in its way as a box. Points are in a frame square to the space, about its middle."""

    area: float
    angle: float
    middle: complex  # in that frame
    half: XY
    boxes: NDArray[Any]  # a column each: low x, low y, high x, high y
    irregular: BaseGeometry | None  # the region, unless it is a rectangle

    def beside(self, obstacles: NDArray[Any]) -> "Clearing":
        """The same, with these in its way too."""
        if not len(obstacles):
            return self
        boxes = _boxes(obstacles, np.full(len(obstacles), np.exp(-1j * self.angle))) - _column(self.middle)
        return replace(self, boxes=np.concatenate([self.boxes, boxes], axis=1, dtype=np.float32))

    def spot(self, half_x: float, half_y: float) -> XY | None:
        """The centre of a clear box of this size: near the middle, and with air around it if there is any."""
        slack_x, slack_y = (int(100 * (own - PARTITION_M / 2 - its)) for own, its in zip(self.half, (half_x, half_y)))
        if slack_x <= 0 or slack_y <= 0:
            return None
        most_steps = MOST_STEPS if self.irregular is None else 3 * MOST_STEPS
        (xs, off_x, walls_x), (ys, off_y, walls_y) = _stations(slack_x, most_steps), _stations(slack_y, most_steps)
        low_x, low_y, high_x, high_y = self.boxes[:, :, None]
        gaps_x, gaps_y = np.maximum(low_x - xs, xs - high_x) - half_x, np.maximum(low_y - ys, ys - high_y) - half_y
        air = np.maximum(gaps_x[:, :, None], gaps_y[:, None]).min(axis=0, initial=AIR_M)
        if air.max() < 0:
            return None
        loss = off_x[:, None] + off_y - AIR_WORTH * np.minimum(air, np.minimum(walls_x[:, None], walls_y))
        loss[air < 0] = np.inf
        turn = complex(cos(self.angle), sin(self.angle))
        if self.irregular is not None:
            spots = (xs[:, None] + 1j * ys + self.middle) * turn
            loss[~shapely.contains_xy(self.irregular, spots.real, spots.imag)] = np.inf
        column, row = divmod(int(loss.argmin()), len(ys))
        best = (complex(xs[column], ys[row]) + self.middle) * turn
        return None if loss[column, row] == np.inf else (best.real, best.imag)


@lru_cache(maxsize=4096)
def _stations(slack_cm: int, most_steps: int) -> tuple[NDArray[Any], ...]:
    """Places along one axis, with the distance of each from the middle and from the nearer wall."""
    slack = slack_cm / 100
    steps = min(int(slack / STEP_M) + 1, most_steps)
    stations = np.arange(-steps, steps + 1, dtype=np.float32) * (slack / steps)
    return stations, np.abs(stations), slack - np.abs(stations)


def find_clearings(regions: Any, obstacles: shapely.STRtree, sheet: float) -> list[Clearing]:
    """One for each region, in the frame of its longest wall that is nearest the angle of the sheet."""
    corners, owners = _points(regions)
    sides = np.where(np.diff(owners) == 0, np.diff(corners), 0)
    by_length = np.lexsort((-np.abs(sides), owners[:-1]))
    angles = (np.angle(sides[by_length[_starts(owners)]]) - sheet + pi / 4) % (pi / 2) - pi / 4 + sheet
    turns = np.exp(-1j * angles)
    low_x, low_y, high_x, high_y = _boxes(regions, turns)
    middles, areas = (low_x + high_x + 1j * (low_y + high_y)) / 2, shapely.area(regions)
    near, found = obstacles.query(regions)
    in_the_way = np.split(_boxes(obstacles.geometries[found], turns[near]), np.searchsorted(near, range(len(turns))), 1)

    clearings = []
    halves = zip(((high_x - low_x) / 2).tolist(), ((high_y - low_y) / 2).tolist())
    rows = zip(regions, areas.tolist(), angles.tolist(), middles.tolist(), halves, in_the_way[1:])
    for region, area, angle, middle, half, boxes in rows:
        irregular = 4 * half[0] * half[1] - area > 1e-3
        if irregular:
            boxes = np.concatenate([boxes, _edge_boxes(region, angle)], axis=1)
        boxes = (boxes - _column(middle)).astype(np.float32, order="C")
        clearings.append(Clearing(area, angle, middle, half, boxes, region if irregular else None))
    return clearings


def _column(point: complex) -> NDArray[Any]:
    return np.array([[point.real], [point.imag]] * 2)


def _points(shapes: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    points, owners = shapely.get_coordinates(shapes, return_index=True)
    return points[:, 0] + 1j * points[:, 1], owners


def _starts(owners: NDArray[Any]) -> NDArray[Any]:
    return np.flatnonzero(np.diff(owners, prepend=-1))


def _boxes(shapes: Any, turns: NDArray[Any]) -> NDArray[Any]:
    """The bounds of each shape once it is turned."""
    points, owners = _points(shapes)
    points, starts = points * turns[owners], _starts(owners)
    return np.array(
        [end.reduceat(axis, starts) for end in (np.minimum, np.maximum) for axis in (points.real, points.imag)]
    )


def _edge_boxes(region: BaseGeometry, angle: float) -> NDArray[Any]:
    """The region's walls as a chain of small boxes."""
    points, rings = _points(shapely.get_rings(shapely.get_parts(region.segmentize(0.4))))
    points = points * np.exp(-1j * angle)
    ends = np.array([points[:-1], points[1:]])[:, np.diff(rings) == 0]
    axes = np.array([ends.real, ends.imag])
    return np.concatenate([axes.min(axis=1) - PARTITION_M / 2, axes.max(axis=1) + PARTITION_M / 2])
