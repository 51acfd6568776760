"""Finds clear floor of a given size in a furnished space."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import ceil, cos, pi, sin
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.drawing.marks import XY

STEP_M = 0.07
MOST_STEPS = 16  # each way from the middle, in a room; an irregular region gets more
SIZE_STEP_M = 0.04  # to which half a label's length is rounded up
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

    @cached_property
    def _plan(self) -> tuple[float, float, bytes]:
        """To the centimetre, and erring toward less room, so that rooms furnished alike share answers."""
        (half_x, half_y), cm = self.half, 100 * self.boxes
        boxes = np.concatenate([np.floor(cm[:2] + 0.01), np.ceil(cm[2:] - 0.01)]) / 100
        boxes = boxes[:, (boxes[0] < half_x) & (boxes[1] < half_y) & (boxes[2] > -half_x) & (boxes[3] > -half_y)]
        return (
            int(100 * half_x) / 100,
            int(100 * half_y) / 100,
            boxes[:, np.lexsort(boxes)].astype(np.float32).tobytes(),
        )

    def spot(self, half_x: float, half_y: float) -> XY | None:
        """The centre of a clear box of this size: near the middle, and with air around it if there is any."""
        half_x, half_y = ceil(half_x / SIZE_STEP_M) * SIZE_STEP_M, ceil(100 * half_y) / 100
        if min(self.half[0] - half_x, self.half[1] - half_y) < PARTITION_M / 2 + 0.01:
            return None
        turn = complex(cos(self.angle), sin(self.angle))
        if self.irregular is None:
            best = _in_rectangle(self._plan, half_x, half_y)
        else:
            xs, ys, loss = _losses(self._plan, half_x, half_y, 2 * MOST_STEPS)
            spots = (xs[:, None] + 1j * ys + self.middle) * turn
            loss[~shapely.contains_xy(self.irregular, spots.real, spots.imag)] = np.inf
            best = _least(xs, ys, loss)
        return None if best is None else ((at := (best + self.middle) * turn).real, at.imag)


@lru_cache(maxsize=16384)
def _in_rectangle(plan: tuple[float, float, bytes], half_x: float, half_y: float) -> complex | None:
    return _least(*_losses(plan, half_x, half_y, MOST_STEPS))


def _least(xs: NDArray[Any], ys: NDArray[Any], loss: NDArray[Any]) -> complex | None:
    column, row = divmod(int(loss.argmin()), len(ys))
    return None if loss[column, row] == np.inf else complex(xs[column], ys[row])


def _losses(
    plan: tuple[float, float, bytes], half_x: float, half_y: float, most_steps: int
) -> tuple[NDArray[Any], ...]:
    """Places along each axis, and how poor each pair of them is."""
    boxes = np.frombuffer(plan[2], dtype=np.float32).reshape(4, -1, 1)
    xs, walls_x = _stations(plan[0] - PARTITION_M / 2 - half_x, most_steps)
    ys, walls_y = _stations(plan[1] - PARTITION_M / 2 - half_y, most_steps)
    gaps_x = np.maximum(boxes[0] - xs, xs - boxes[2]) - half_x
    gaps_y = np.maximum(boxes[1] - ys, ys - boxes[3]) - half_y
    air = np.maximum(gaps_x[:, :, None], gaps_y[:, None]).min(axis=0, initial=AIR_M)
    loss = np.abs(xs)[:, None] + np.abs(ys) - AIR_WORTH * np.minimum(air, np.minimum(walls_x[:, None], walls_y))
    loss[air < 0] = np.inf
    return xs, ys, loss


@lru_cache(maxsize=4096)
def _stations(slack: float, most_steps: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Places each way from the middle, with the gap there to the nearer wall."""
    steps = min(int(slack / STEP_M) + 1, most_steps)
    stations = np.arange(-steps, steps + 1, dtype=np.float32) * (slack / steps)
    return stations, slack - np.abs(stations)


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
