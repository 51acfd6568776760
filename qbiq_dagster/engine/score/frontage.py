"""Measures any run of slices at once: its area, clear depth, glass, daylight and columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from qbiq_dagster.assess.site import SAMPLE_M, Site
from qbiq_dagster.engine.partition import Scheme
from qbiq_dagster.engine.partition.stations import Stations
from qbiq_dagster.engine.partition.strips import SLICE_M, Strips, slice_subplans
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.geometry.shapes import Array

LEAST_FORECOURT_M = 1.2
LEAST_BEHIND_M = 3.9  # two desks and their aisle
FRONT_DEPTHS_M = (4.05, 3.35)
DEEP_FRONT_FROM_M = 11.8  # where the deeper row still leaves the desks all their daylight
PASSAGE_M = 1.4
LONGEST_SCREEN_M = 12.0  # of rooms in front of desks, between two passages
MOST_COLUMNS = 4
BEFORE_CORNER_M = 0.85  # the floor that it takes to walk into one
_LEVEL = np.log2(np.maximum(np.arange(512), 1)).astype(int)
RAGGED_M = 0.5  # a slice at the end of a subplan that is this much shallower is only its slanting edge
BEHIND_AISLE_M, MOST_STRANDED_M = 1.0, 4.0  # floor that is deeper than the second is of use again
BY_DOOR_M, DOORWAY_M = 1.3, 1.25  # a column so near the front must leave this much of it free
FITTING_M = (0.05, 0.08)  # lost at a wall, and at a column: furniture is fitted on a coarse grid


def running(values: Array) -> Array:
    return np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, axis=0)])


class Extremes:
    """The least or greatest value over any range, in constant time."""

    def __init__(self, values: Array, pick: Any) -> None:
        levels = [values]
        for level in range(8):
            levels.append(pick(levels[-1], np.concatenate([levels[-1][2**level :], levels[-1][: 2**level]])))
        self._levels, self._pick, self._size = np.concatenate(levels), pick, len(values)

    def over(self, start: Array, stop: Array) -> Array:
        level = _LEVEL.take(stop - start, mode="clip")
        base = level * self._size
        return self._pick(self._levels[base + start], self._levels[base + stop - (1 << level)])


@dataclass(frozen=True)
class Band:
    """The part of every slice that one form of placement would take."""

    form: Form
    near: Array
    far: Array
    depth: Array
    area: Array  # this and the rest are running sums
    lit: Array  # daylit floor lost to desks
    stranded: Array  # floor left before it, and hard to use
    barred: Array


def _beyond(site: Site, scheme: Scheme) -> Array:
    """The floor that is in no subplan, shared out to the nearest."""
    polygons, outside = [subplan.polygon for subplan in scheme.subplans], np.ones(len(site.samples), dtype=bool)
    outside[site.sample_tree.query([*polygons, scheme.corridors], predicate="intersects")[1]] = False
    nearest = shapely.STRtree(polygons).nearest(site.sample_tree.geometries[outside])
    return np.bincount(nearest, minlength=len(polygons)) * SAMPLE_M**2


class Frontage:
    def __init__(self, site: Site, scheme: Scheme) -> None:
        self.strips: Strips = slice_subplans(site, scheme.subplans)
        strips = self.strips
        self.along = running(strips.width)
        self.narrowest = running(strips.narrowest)
        self.begin, self.end = strips.first[strips.subplan], strips.first[strips.subplan + 1]
        self.least_high, self.most_high = Extremes(strips.high, np.minimum), Extremes(strips.high, np.maximum)
        self.most_low = Extremes(strips.low, np.maximum)
        self.glazed, self.walled, self.fronted = (
            running(flags * strips.width) for flags in (strips.glazed, strips.walled, strips.fronted)
        )
        self.beyond_m2 = _beyond(site, scheme)
        self._solid = self._solid_slices()
        self.columns = self._columns(site, scheme)
        self._column_lefts, self._column_rights = self.columns[:, 0].copy(), np.maximum.accumulate(self.columns[:, 2])
        past_ends = self._past_ends(scheme)
        # For each subplan's left end and right end.
        self.on_cross_corridor = shapely.contains_xy(scheme.corridors, past_ends).all(axis=1).reshape(-1, 2)
        self.ends_at_wall = site.on_edge(past_ends[:, -2]).reshape(-1, 2)
        self._usual_high = np.array([np.median(part) for part in np.split(strips.high, strips.first[1:-1])])
        self._rows: dict[tuple[Form, float], Band] = {}
        self.stations = Stations(site, scheme.corridors)
        self.from_entrance_m = self.stations.from_entrance_m(strips.front)
        self.opens_on = self._opens_on(site, scheme)

    def _opens_on(self, site: Site, scheme: Scheme) -> Array:
        """For each slice in a corner, the slice of another subplan that lies before it, if any.

        Where it is floor of no subplan, which stays open, that is the slice itself.
        """
        strips, found = self.strips, np.full(len(self.begin), -1)
        corner = np.flatnonzero(~strips.fronted)
        probes = strips.front[corner] - BEFORE_CORNER_M * strips.axes[corner, 1]
        found[corner] = np.where(shapely.contains_xy(site.planned, probes), corner, -1)
        for subplan, first, stop in zip(scheme.subplans, strips.first, strips.first[1:]):
            local = subplan.frame.to_local(probes)
            inside = shapely.contains_xy(subplan.outline, local)
            found[corner[inside]] = first + np.searchsorted(strips.x[first + 1 : stop], local[inside, 0])
        return found

    def _solid_slices(self) -> Array:
        """Each subplan's slices, less the ragged one or two where it ends on a slight slant."""
        depth, first, last = self.strips.high - self.strips.low, self.strips.first[:-1], self.strips.first[1:] - 1
        inward = np.minimum(2, (last - first) // 2)
        left = sum(depth[first + np.minimum(step, inward)] < depth[first + inward] - RAGGED_M for step in (0, 1))
        right = sum(depth[last - np.minimum(step, inward)] < depth[last - inward] - RAGGED_M for step in (0, 1))
        return np.stack([first + left, last + 1 - right], axis=1)

    def inner(self, start: Array, stop: Array) -> tuple[Array, Array]:
        """Runs of slices, less any ragged ones at their ends."""
        solid = self._solid[self.strips.subplan[start]]
        first = np.minimum(np.maximum(start, solid[:, 0]), stop - 1)
        return first, np.maximum(np.minimum(stop, solid[:, 1]), first + 1)

    def _columns(self, site: Site, scheme: Scheme) -> Array:
        """Column boxes, with x measured along all the strips, in order."""
        boxes = [np.empty((0, 4))]
        for subplan, first, stop in zip(scheme.subplans, self.strips.first, self.strips.first[1:]):
            box = site.column_boxes(subplan.polygon, subplan.frame)
            box[:, ::2] += self.along[first] - self.strips.x[first]
            box[:, ::2] = np.clip(box[:, ::2], self.along[first] + 1e-6, self.along[stop] - 1e-6)
            boxes.append(box)
        columns = np.concatenate(boxes)
        return columns[np.argsort(columns[:, 0], kind="stable")]

    def _past_ends(self, scheme: Scheme) -> Array:
        """Points past each end of each subplan, from its front to its back: in pairs, a hair and a metre out."""
        strips, shares, probes = self.strips, np.linspace(0, 1, 7).repeat(2), []
        for subplan, first, stop in zip(scheme.subplans, strips.first, strips.first[1:]):
            left, _, right, _ = subplan.outline.bounds
            for x, way, highs in ((left, -1, strips.high[first:stop][:3]), (right, 1, strips.high[first:stop][-3:])):
                local = np.c_[x + way * np.tile([0.004, 1.0], 7), 0.2 + shares * (highs.max() - 0.3)]
                probes.append(subplan.frame.to_floor(local))
        return np.array(probes)

    def _passages(self) -> Array:
        """Slices kept open, so that rooms on the corridor never wall off the desks behind them."""
        from_left = self.along[:-1] - self.along[self.begin]
        length = self.along[self.end] - self.along[self.begin]
        bay = length / np.ceil(length / (LONGEST_SCREEN_M + PASSAGE_M))
        open_left, open_right = self.on_cross_corridor[self.strips.subplan].T
        between = (from_left % bay < PASSAGE_M) & (from_left > PASSAGE_M + SLICE_M)
        return between | ((from_left < PASSAGE_M) & ~open_left & ~open_right)

    def row(self, form: Form, depth_m: float = 0.0) -> Band:
        """With no depth, a front row takes the one that all of its subplan's front rooms share."""
        if (form, depth_m) not in self._rows:
            strips = self.strips
            near, far = np.zeros(len(strips.x)), np.full(len(strips.x), 99.0)
            lit, barred = strips.lit_m, np.zeros(len(strips.x), dtype=bool)
            if form == Form.FRONT:
                far[:] = depth_m or np.where(self._usual_high > DEEP_FRONT_FROM_M, *FRONT_DEPTHS_M)[strips.subplan]
                lit = np.maximum(strips.lit_m - (strips.high - far - BEHIND_AISLE_M), 0)
                barred = (strips.high - far < LEAST_BEHIND_M) | ~strips.fronted | self._passages()
            elif form == Form.REAR:
                near = self._usual_high[strips.subplan] - depth_m
                barred = (near - strips.low < LEAST_FORECOURT_M) | ~strips.walled
            depth = np.maximum(np.minimum(strips.high, far) - np.maximum(strips.low, near), 0)
            stranded = (
                np.clip(near - strips.low, 0, MOST_STRANDED_M)
                + np.clip(strips.high - far, 0, MOST_STRANDED_M) * ~strips.glazed
            )
            area, lit, stranded = (running(each * strips.width) for each in (depth, lit, stranded))
            self._rows[form, depth_m] = Band(form, near, far, depth, area, lit, stranded, running(barred))
        return self._rows[form, depth_m]

    def clear_of_columns(self, left: Array, right: Array, near: Array, far: Array) -> tuple[Array, Array, Array]:
        """The width and depth left when each box is shaved back from its columns, and the deepest such cut."""
        cuts = np.zeros((4, len(left)))
        first = np.searchsorted(self._column_rights, left)
        count = np.searchsorted(self._column_lefts, right) - first
        for step in range(min(MOST_COLUMNS, count.max(initial=0))):
            rows = np.flatnonzero(count > step)
            x0, y0, x1, y1 = self.columns[first[rows] + step].T
            into = np.array([x1 - left[rows], right[rows] - x0, y1 - near[rows], far[rows] - y0])
            by_front = np.abs((y0 + y1) / 2 - near[rows]) < BY_DOOR_M
            no_doorway = by_front & (np.maximum(x0 - left[rows], right[rows] - x1) < DOORWAY_M)
            side = into.argmin(axis=0)
            cuts[side, rows] = np.maximum(cuts[side, rows], np.where(no_doorway, 9, into.min(axis=0)))
        deepest = np.maximum(cuts.max(axis=0), 2.0 * (count > MOST_COLUMNS))
        taken = np.where(cuts > 0, cuts + FITTING_M[1], FITTING_M[0])
        return right - left - taken[0] - taken[1], far - near - taken[2] - taken[3], deepest
