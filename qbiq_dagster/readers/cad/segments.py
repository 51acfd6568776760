"""Straight pieces of line, and which of them run side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.segments import cross, lengths_of, segments_of

PARALLEL = 0.03  # the sine of the greatest angle between lines that count as parallel
BATCH = 500  # bounds the memory of a search among dense lines


@dataclass(frozen=True)
class Segments:
    ends: NDArray[np.float64]  # (count, 2, 2)

    @classmethod
    def of(cls, lines: Any) -> Self:
        return cls(segments_of(lines))

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, rows: Any) -> "Segments":
        return Segments(self.ends[rows])

    def longest(self, count: int) -> "Segments":
        return self[np.argsort(-self.lengths, kind="stable")[:count]]

    @cached_property
    def lengths(self) -> NDArray[np.float64]:
        return lengths_of(self.ends)

    @cached_property
    def along(self) -> NDArray[np.float64]:
        return (self.ends[:, 1] - self.ends[:, 0]) / self.lengths[:, None]

    @cached_property
    def left(self) -> NDArray[np.float64]:
        return self.along[:, ::-1] * [-1, 1]

    @cached_property
    def middles(self) -> NDArray[np.float64]:
        return self.ends.mean(axis=1)

    @cached_property
    def lines(self) -> NDArray[Any]:
        return shapely.linestrings(self.ends)

    def beside(self, reach: Any) -> tuple[NDArray[np.int_], NDArray[np.int_], NDArray[np.float64]]:
        """Each segment, each parallel one that passes within reach of its middle, and the distance between them."""
        probe = self.left * np.reshape(reach, (-1, 1))
        probes = shapely.linestrings(np.stack([self.middles - probe, self.middles + probe], axis=1))
        tree, found = shapely.STRtree(self.lines), [np.empty((2, 0), dtype=int)]
        for start in range(0, len(self), BATCH):
            pairs = tree.query(probes[start : start + BATCH]) + np.array([[start], [0]])
            pairs = pairs[:, np.abs(cross(self.along[pairs[0]], self.along[pairs[1]])) < PARALLEL]
            found.append(pairs[:, shapely.intersects(probes[pairs[0]], self.lines[pairs[1]])])
        first, second = np.hstack(found)
        return first, second, np.abs(cross(self.along[second], self.middles[first] - self.middles[second]))
