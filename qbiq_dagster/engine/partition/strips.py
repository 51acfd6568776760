"""A scheme's subplans laid end to end and cut into thin slices, so that all can be measured in one array call."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.slices import SLICE_M
from qbiq_dagster.engine.partition.subplans import Subplan
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M

__all__ = ["SLICE_M", "Strips", "slice_subplans"]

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
    axes: Array  # of its subplan's frame, there
    narrowest: Array  # its true width, which on a curve is less at one end

    @property
    def area(self) -> Array:
        return (self.high - self.low) * self.width

    def lit_slots(self, desk_m: float) -> Array:
        """The daylit desks that a row could hold in each slice."""
        return np.minimum(self.high - self.low - 0.1, DAYLIGHT_REACH_M).clip(0) // desk_m * self.glazed


def slice_subplans(site: Site, subplans: Sequence[Subplan]) -> Strips:
    x, right, low, high = map(np.concatenate, zip(*(subplan.slices for subplan in subplans)))
    low, high = (np.where(np.isfinite(high), each, 0) for each in (np.maximum(low, 0), high))
    index = np.arange(len(subplans)).repeat([len(subplan.slices.left) for subplan in subplans])
    middle = (x + right) / 2
    feet, axes = map(np.concatenate, zip(*(subplan.footing for subplan in subplans)))
    front, back = (feet + y[:, None] * axes[:, 1] for y in (low, high))
    fronted = (middle > 0) & (middle < np.array([subplan.frontage_m for subplan in subplans])[index]) & (low < 0.01)
    lit = site.lit(front + (back - front) * _DEPTH_SHARES[:, None, None]).mean(axis=0)
    first = np.searchsorted(index, np.arange(len(subplans) + 1))
    glazed, walled = site.on_glass(back), site.on_edge(back)
    stretch = [
        np.minimum(*(subplan.stretch(y[index == number]) for y in (low, high)))
        for number, subplan in enumerate(subplans)
    ]
    narrowest = (right - x) * np.concatenate(stretch)
    return Strips(
        first, index, x, right - x, low, high, fronted, glazed, walled, lit * (high - low), front, axes, narrowest
    )
