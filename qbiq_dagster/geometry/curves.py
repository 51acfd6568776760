"""Smooth runs of segments, and a frame that bends along one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from qbiq_dagster.geometry.segments import angles_of, cross, dot, lengths_of, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, Frame

SHARPEST_FACET = math.radians(28)  # between two chords of one curve; any more is a corner
KNOT_M = 0.25  # a straight edge this long bends by a few millimetres at most, from one frame to the other
RUN_ON_M = 1000.0  # how far a frame goes straight on past its ends: further than any floor
LEAST_STRETCH = 0.4  # keeps x rising where the measuring depth passes the centre of a curve


def turns_of(chain: Array) -> Array:
    """From each segment to the next; positive to the left."""
    angles = angles_of(chain)
    return turn_between(angles[:-1], angles[1:])


def corners_of(chain: Array) -> Array:
    return np.concatenate([chain[:, 0], chain[-1:, 1]])


def on_curve(slight: Array) -> Array:
    """Of a ring's corners that turn only slightly, those that come three or more in a row."""
    middle = slight & np.roll(slight, 1) & np.roll(slight, -1)
    return middle | np.roll(middle, 1) | np.roll(middle, -1)


def smooth_chains(ring: Array, wanted: Array) -> list[Array]:
    """The runs of a ring's wanted segments that turn no corner."""
    turns = np.abs(turns_of(np.concatenate([ring[-1:], ring])))
    starts = np.flatnonzero((turns > SHARPEST_FACET) | ~wanted | ~np.roll(wanted, 1))
    shift = starts[0] if len(starts) else turns.argmax()
    runs = np.split(np.roll(np.arange(len(ring)), -shift), starts[1:] - shift)
    return [ring[run] for run in runs if wanted[run[0]]]


@dataclass(frozen=True, eq=False)
class CurvedFrame:
    """x runs along a curve, and y square to it, on its left. Past the ends it runs straight on."""

    xs: Array  # of each knot
    points: Array
    angles: Array

    @classmethod
    def along(cls, chain: Array) -> "CurvedFrame":
        lengths = lengths_of(chain)
        ends = np.concatenate([[0], lengths.cumsum()])
        xs = np.union1d(ends.round(6), np.arange(0, ends[-1], KNOT_M))
        points = np.stack([np.interp(xs, ends, axis) for axis in corners_of(chain).T], axis=1)
        angles = np.interp(xs, ends[1:] - lengths / 2, np.unwrap(angles_of(chain)))
        before, after = points[0] - RUN_ON_M * unit(angles[0]), points[-1] + RUN_ON_M * unit(angles[-1])
        return cls(
            np.r_[-RUN_ON_M, xs, xs[-1] + RUN_ON_M], np.vstack([before, points, after]), np.pad(angles, 1, "edge")
        )

    @property
    def length(self) -> float:
        return float(self.xs[-2])

    @property
    def angle(self) -> float:
        """Half way along."""
        return float(self.angles_at(self.length / 2))

    def measured_at(self, depth: float, origin: float) -> "CurvedFrame":
        """With x a true length at this depth, so that a band twice as deep has its true area, and 0 at `origin`."""
        steps = np.diff(self.xs)
        xs = np.r_[0, np.maximum(steps - depth * np.diff(self.angles), LEAST_STRETCH * steps).cumsum()]
        return CurvedFrame(xs - np.interp(origin, self.xs, xs), self.points, self.angles)

    def angles_at(self, xs: Any) -> Any:
        return np.interp(xs, self.xs, self.angles)

    def tangent(self, x: float) -> Frame:
        return Frame(*self.point(x, 0), float(self.angles_at(x)))

    def to_floor(self, points: Array) -> Array:
        x, y = points.T
        feet = np.stack([np.interp(x, self.xs, axis) for axis in self.points.T], axis=1)
        return feet + y[:, None] * unit(self.angles_at(x) + math.pi / 2)

    def to_local(self, points: Array) -> Array:
        """By the nearest place on the curve that each point lies square from."""
        offsets, headings = points[:, None] - self.points, unit(self.angles)
        ahead, out = dot(offsets, headings), cross(headings, offsets)
        passed = (ahead[:, :-1] >= 0) & (ahead[:, 1:] < 0)
        row, knot = np.arange(len(points)), np.where(passed, np.abs(out[:, 1:]), np.inf).argmin(axis=1)
        share = ahead[row, knot] / (ahead[row, knot] - ahead[row, knot + 1])
        y = out[row, knot] + share * (out[row, knot + 1] - out[row, knot])
        return np.stack([self.xs[knot] + share * np.diff(self.xs)[knot], y], axis=1)

    def point(self, x: float, y: float) -> tuple[float, float]:
        ((x, y),) = self.to_floor(np.array([[x, y]])).tolist()
        return x, y

    def localised(self, geometry: Any) -> Any:
        return shapely.transform(shapely.segmentize(geometry, KNOT_M), self.to_local)

    def placed(self, geometry: Any) -> Any:
        return shapely.transform(shapely.segmentize(geometry, KNOT_M), self.to_floor)
