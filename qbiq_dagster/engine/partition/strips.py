"""A scheme's subplans laid end to end and cut into thin slices, so that all can be measured in one array call."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.subplans import Subplan
from qbiq_dagster.geometry.segments import heights_at, nearest_beyond, segments_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M

SLICE_M = 0.305  # whole numbers of slices come just over the least widths of the common rooms
LEAST_SLICE_M = 0.03
_DEPTH_SHARES = (np.arange(8) + 0.5) / 8


@dataclass(frozen=True)
class Strips:
    first: Array  # each subplan's first slice, and then the count of slices
    subplan: Array  # the rest have one entry for each slice
    x: Array  # of its left side, in the subplan's frame
    width: Array
    low: Array  # where the floor starts: 0 on the frontage
    high: Array
    fronted: Array
    glazed: Array  # it ends at a window
    walled: Array  # it ends at something already built
    lit_m: Array  # how much of its depth has daylight
    front: Array  # the floor's coordinates of its near end
    axes: Array  # of its subplan's frame

    @property
    def area(self) -> Array:
        return (self.high - self.low) * self.width

    def lit_slots(self, desk_m: float) -> Array:
        """The daylit desks that a row could hold in each slice."""
        return np.minimum(self.high - self.low - 0.1, DAYLIGHT_REACH_M).clip(0) // desk_m * self.glazed


def _cuts(edges: Array) -> Array:
    """The sides of a subplan's slices. Each step in its depth falls on one, so that a wall can land there."""
    run, rise = np.abs(edges[:, 1] - edges[:, 0]).T
    left, right = edges[..., 0].min(), edges[..., 0].max()
    marks = [left]
    for x in np.sort(edges[(rise > 0.1) & (rise > 4 * run), :, 0], axis=None).tolist():
        if x - marks[-1] > LEAST_SLICE_M and right - x > LEAST_SLICE_M:
            marks.append(x)
    marks.append(right)
    counts = np.maximum(np.diff(marks) / SLICE_M + 1e-6, 1).astype(int)
    return np.interp(np.arange(counts.sum() + 1), np.concatenate([[0], counts.cumsum()]), marks)


def slice_subplans(site: Site, subplans: Sequence[Subplan]) -> Strips:
    parts = []
    for number, subplan in enumerate(subplans):
        edges = segments_of(subplan.outline.exterior)
        cuts = _cuts(edges)
        count, width, middle = len(cuts) - 1, np.diff(cuts), (cuts[1:] + cuts[:-1]) / 2
        heights = heights_at(middle, edges)
        low = heights.min(axis=1)
        high = nearest_beyond(heights, low[:, None] + 1e-6)
        low, high = (np.where(np.isfinite(high), each, 0) for each in (np.maximum(low, 0), high))
        front, back = (subplan.frame.to_floor(np.stack([middle, y], axis=1)) for y in (low, high))
        fronted = (middle > 0) & (middle < subplan.frontage_m) & (low < 0.01)
        parts.append((np.full(count, number), cuts[:-1], width, low, high, fronted, front, back))
    index, x, widths, low, high, fronted, front, back = map(np.concatenate, zip(*parts))
    lit = site.lit(front + (back - front) * _DEPTH_SHARES[:, None, None]).mean(axis=0)
    first = np.searchsorted(index, np.arange(len(subplans) + 1))
    axes = np.array([subplan.frame.axes for subplan in subplans])[index]
    glazed, walled = site.on_glass(back), site.on_edge(back)
    return Strips(first, index, x, widths, low, high, fronted, glazed, walled, lit * (high - low), front, axes)
