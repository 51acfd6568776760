"""The new walls that a set of rooms needs: each shared wall once, solid or glazed, with the doors cut out."""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.arrays import groups
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import cross, dot, edges_of_each, norm, segments_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import PARTITION_M

SAME_LINE_M = 0.018
WALL, GLASS, DOOR = range(3)


@dataclass(frozen=True, eq=False)
class Partitions:
    ends: Array  # (stretch, end, xy)
    glazed: Array
    jamb: Array  # (stretch, end): whether it stops there at a door

    @property
    def length_m(self) -> Array:
        return norm(self.ends[:, 1] - self.ends[:, 0])

    @property
    def boxes(self) -> Boxes:
        """With their thickness, and run on to close each corner."""
        along = Boxes.on(self.ends, PARTITION_M).along
        overrun = ~self.jamb * (-PARTITION_M / 2, PARTITION_M / 2)
        return Boxes.on(self.ends + overrun[..., None] * along[:, None], PARTITION_M)


def partitions(rooms: Array, doors: Array, door_room: Array, glazed: Array, existing: BaseGeometry) -> Partitions:
    """`doors` has the two ends of each door. The wall that holds it is glass where the room is `glazed`."""
    sides, owner = edges_of_each(shapely.simplify(rooms, 1e-3, preserve_topology=False))
    side_lines = shapely.linestrings(sides)
    door, side = shapely.STRtree(side_lines).query(shapely.points(doors.mean(axis=1)), "dwithin", SAME_LINE_M)
    holds_door = np.isin(np.arange(len(sides)), side[owner[side] == door_room[door]])
    new = segments_of(shapely.difference(shapely.multilinestrings(side_lines), existing))
    if not len(new):
        return Partitions(new, np.zeros(0, bool), np.zeros((0, 2), bool))
    fronts = sides[holds_door & glazed[owner]]
    layer = np.repeat([WALL, GLASS, DOOR], [len(new), len(fronts), len(doors)])
    return _overlay(np.concatenate([new, fronts, doors]), layer)


def _lines(ends: Array) -> Array:
    """A number for each segment, shared by those that run over one another."""
    boxes = Boxes.on(ends, 2 * SAME_LINE_M)
    long, short = shapely.STRtree(boxes.polygons).query(boxes.polygons)
    reach = boxes.half[long, 0]
    away, along = ends[short] - boxes.centre[long, None], boxes.along[long, None]
    run = dot(along, away)
    shared = np.minimum(run.max(axis=1), reach) - np.maximum(run.min(axis=1), -reach)
    same = (np.abs(cross(along, away)).max(axis=1) < SAME_LINE_M) & (shared > SAME_LINE_M)
    return groups(len(ends), long[same], short[same])


def _overlay(ends: Array, layer: Array) -> Partitions:
    """Sweep along each line, and keep the stretches that have wall and no door."""
    line = _lines(ends)
    longest_first = np.lexsort((-norm(ends[:, 1] - ends[:, 0]), layer))
    axes = Boxes.on(ends[longest_first[np.unique(line[longest_first], return_index=True)[1]]], 0)
    stops = np.sort(axes[line].to_local(ends)[..., 0], axis=1).ravel()
    order = np.lexsort((stops, line.repeat(2)))
    stops, line = stops[order], line.repeat(2)[order]
    change = np.zeros((len(stops), 3), dtype=int)
    change[np.arange(len(stops)), layer.repeat(2)[order]] = np.where(order % 2, -1, 1)
    covered = change.cumsum(axis=0) > 0
    step = np.flatnonzero((line[1:] == line[:-1]) & (np.diff(stops) > 1e-3))
    state = np.select([covered[step, DOOR], ~covered[step, WALL], covered[step, GLASS]], [DOOR, -1, GLASS], WALL)
    starts = np.flatnonzero(np.r_[True, (np.diff(state) != 0) | (np.diff(line[step]) != 0)])
    spans = np.c_[stops[step[starts]], stops[step[np.r_[starts[1:], len(step)] - 1] + 1]]
    state, line = state[starts], line[step[starts]]
    joined = line[1:] == line[:-1]
    jamb = np.c_[np.r_[False, joined & (state[:-1] == DOOR)], np.r_[joined & (state[1:] == DOOR), False]]
    built = (state == WALL) | (state == GLASS)
    stretches = axes[line].to_world(np.stack([spans, np.zeros_like(spans)], axis=-1))
    return Partitions(stretches[built], state[built] == GLASS, jamb[built])
