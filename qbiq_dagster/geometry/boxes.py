"""Many turned rectangles at once. Growing or comparing them as arrays is far quicker than as polygons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from qbiq_dagster.geometry.segments import cross, dot, norm
from qbiq_dagster.geometry.shapes import Array

_SIGNS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
_TURNS = (np.arange(4)[:, None] + np.linspace(0, 1, 5)) * np.pi / 2
_ARCS = np.stack([np.cos(_TURNS), np.sin(_TURNS)], axis=-1)


@dataclass(frozen=True, eq=False)
class Boxes:
    centre: Array
    half: Array  # half the size along the box's own x and y
    along: Array  # the unit vector of its own x

    @classmethod
    def on(cls, ends: Array, width: float) -> "Boxes":
        """A box centred on each segment."""
        run = ends[:, 1] - ends[:, 0]
        length = norm(run)
        return cls(ends.mean(axis=1), np.c_[length, np.full(len(ends), width)] / 2, run / length[:, None])

    def __len__(self) -> int:
        return len(self.centre)

    def __getitem__(self, rows: Array) -> "Boxes":
        return Boxes(self.centre[rows], self.half[rows], self.along[rows])

    def __add__(self, other: "Boxes") -> "Boxes":
        return Boxes(np.r_[self.centre, other.centre], np.r_[self.half, other.half], np.r_[self.along, other.along])

    @property
    def across(self) -> Array:
        return self.along[:, ::-1] * (-1, 1)

    @property
    def area(self) -> Array:
        return 4 * self.half.prod(axis=1)

    def grown(self, by: float) -> "Boxes":
        return Boxes(self.centre, np.maximum(self.half + by, 1e-4), self.along)

    def jittered(self) -> "Boxes":
        """Each grown by its own share of a tenth of a millimetre, so that no two have an edge in common."""
        growth = np.arange(len(self)) * 0.618034 % 1 * 1e-4
        return Boxes(self.centre, self.half + growth[:, None], self.along)

    def beside(self, side: Array, depth: float) -> "Boxes":
        """The strip along each box's +y edge where `side` is 1, and along its -y edge where it is -1."""
        centre = self.centre + self.across * (side * (self.half[:, 1] + depth / 2))[:, None]
        return Boxes(centre, np.c_[self.half[:, 0], np.full(len(self), depth / 2)], self.along)

    def to_world(self, local: Array) -> Array:
        """Points shaped (box, point, xy), from each box's own frame."""
        return self.centre[:, None] + local[..., :1] * self.along[:, None] + local[..., 1:] * self.across[:, None]

    def to_local(self, points: Array) -> Array:
        away, along = points - self.centre[:, None], self.along[:, None]
        return np.stack([dot(along, away), cross(along, away)], axis=-1)

    @cached_property
    def corners(self) -> Array:
        """Anticlockwise."""
        return self.to_world(self.half[:, None] * _SIGNS)

    @property
    def edges(self) -> Array:
        return np.stack([self.corners, np.roll(self.corners, -1, axis=1)], axis=2).reshape(-1, 2, 2)

    @cached_property
    def polygons(self) -> Array:
        return shapely.polygons(self.corners)

    def surroundings(self, radius: float) -> Array:
        """The polygon of all that is within `radius` of each box."""
        local = (self.half[:, None] * _SIGNS)[:, :, None] + radius * _ARCS
        return shapely.polygons(self.to_world(local.reshape(len(self), _TURNS.size, 2)))

    def merged(self, group: Array, most_gap_m2: float) -> "Boxes":
        """One box for each group that fills a rectangle, and the boxes of other groups as they are."""
        frames = self[np.unique(group, return_index=True)[1]]
        local = frames[group].to_local(self.corners)
        low, high = np.full((len(frames), 2), np.inf), np.full((len(frames), 2), -np.inf)
        np.minimum.at(low, group, local.min(axis=1))
        np.maximum.at(high, group, local.max(axis=1))
        whole = Boxes(frames.to_world((low + high)[:, None] / 2)[:, 0], (high - low) / 2, frames.along)
        full = whole.area - np.bincount(group, self.area, len(frames)) <= most_gap_m2
        return whole[full] + self[~full[group]]
