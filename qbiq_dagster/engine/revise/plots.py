"""Where a space could stand in a furnished plan, best first.

Boxes are laid along the corridors, the walls and the sides of what has been lifted out, in line with what stands there.
Each has a loss, whose unit is one desk that has to move. That is first estimated for all, and then made exact for the
few that come to the front.
"""

import heapq
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.revise.draft import Draft, desk_id
from qbiq_dagster.engine.revise.ground import HAIR_M, IN_LINE_M, SLIVER_M, cleaned, ground_of, slivers
from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.segments import crossings, edges_of, lengths_of, nearest_beyond
from qbiq_dagster.geometry.shapes import Array, Box, Frame, grown
from qbiq_dagster.model.layout import Space
from qbiq_dagster.model.standards import DOOR_M, LEAST_AISLE_M, LEAST_CHAIR_ZONE_M, MOST_ROOM_ASPECT, PARTITION_M

STEP_M = 0.1  # between the rays that sound a front's depth
DEEPEST_M = 16.0
LEAST_FRONT_M = DOOR_M + 0.3
LEAST_WALL_M = 2.5  # of a wall that a space may be laid along
BESIDE_DESKS_M = PARTITION_M / 2 + 0.02
TRIM_SHARE = 0.3  # of a neighbour; if more is taken, it will probably have to move
SQUARE_FILL = 0.75  # of its box, by a neighbour whose walls are worth lining up with
MOST_EXACT = 160
KEPT_OF_A_FRONT = 40
ALIKE = 0.9  # the intersection over union of two plots of which only one is worth trying

CUT_OFF_SHARE = 0.5  # of a row whose aisle is shut at one end: it may have another
ASTRAY_LOSS = 6.0  # for the share of it that is off the plot that it should take
LONE_LOSS = 4.0  # for a room that stands against nothing
EXTRA_LOSS = 2.0  # a lounge that nobody asked for
TRIM_LOSS = 5.0
EVICT_LOSS, EVICT_LOSS_M2 = 9.0, 0.3  # and for each m² that must be found elsewhere
OUT_OF_LINE_LOSS = 1.0  # for each side that continues no wall
LONG_LOSS = 4.0  # for each unit of aspect over EVEN_ASPECT
EVEN_ASPECT = 1.6
RAGGED_LOSS = 25.0  # for the share of its box that it does not fill
OFF_CORRIDOR_LOSS = 8.0
BACKYARD_LOSS, BACKYARD_M = 4.0, 4.0  # for a room that leaves less than this between its back and a wall
SLIVER_LOSS = 3.0
STRIP_LOSS_M2, STRIP_M = 0.35, 2.2  # for floor left beside a room that is too narrow for a row of desks and an aisle
COLUMN_LOSS = 4.0
WINDOW_LOSS, STATED_WINDOW_LOSS, GLASS_LOSS = 9.0, 25.0, 2.0  # the last for taking glass that it has no use for


@dataclass(frozen=True)
class Wanted:
    """The size and the place sought for a space."""

    areas_m2: tuple[float, ...]  # those worth trying, with the aim first
    range_m2: tuple[float, float]
    size_loss: float = 12.0  # for each unit of the logarithm of its area over the aim
    near: BaseGeometry | None = None
    distance_loss: float = 0.0  # for each metre from there to its middle
    most_distance_m: float = np.inf
    on: Polygon | None = None  # it must share half of this, or half of itself
    evicts: bool = True  # whether spaces that were asked for may be moved away for it
    desk_loss: float = 1.0


class TrialPlot(NamedTuple):
    polygon: Polygon
    frame: Frame
    loss: float


def _aisle_mouths(draft: Draft, corridors: BaseGeometry) -> tuple[Array, Array]:
    """The floor by which each row's chairs are probably reached, and how many desks it serves."""
    rows = [row for bench in draft.plan.benches for row in bench.rows]
    ends = [
        frame.corners(Box(x, row.y0 - LEAST_CHAIR_ZONE_M, x + LEAST_AISLE_M, row.y0))
        for frame, row in rows
        for x in (row.x0 - LEAST_AISLE_M, row.x1)
    ]
    mouths = shapely.polygons(np.reshape(ends, (-1, 2, 4, 2)))
    nearer = shapely.distance(shapely.centroid(mouths), corridors).argmin(axis=1)
    return mouths[np.arange(len(rows)), nearer], np.array([row.width / draft.brief.desk_size_m[0] for _, row in rows])


class _Outlines:
    """Polygons whose bounds are wanted in many frames."""

    def __init__(self, polygons: Array) -> None:
        self.points, owner = shapely.get_coordinates(polygons, return_index=True)
        self.starts = np.unique(owner, return_index=True)[1]

    def boxes(self, frame: Frame) -> Array:
        if not len(self.starts):
            return np.empty((0, 4))
        local = frame.to_local(self.points)
        return np.c_[np.minimum.reduceat(local, self.starts), np.maximum.reduceat(local, self.starts)]


def _shared_m2(x0: Array, x1: Array, depth: Array, boxes: Array) -> Array:
    """Between each candidate (row) and each box (column)."""
    along = np.minimum(x1[:, None], boxes[:, 2]) - np.maximum(x0[:, None], boxes[:, 0])
    across = np.minimum(depth[:, None], boxes[:, 3]) - np.maximum(boxes[:, 1], 0)
    return np.where((along > IN_LINE_M) & (across > IN_LINE_M), along * across, 0)


def _is_at(values: Array, stops: Array) -> Array:
    return (np.abs(values[:, None] - stops) < IN_LINE_M).any(axis=1)


def _distinct(values: Array) -> Array:
    return values[np.unique(values.round(2), return_index=True)[1]]


class _Search:
    def __init__(self, draft: Draft, required: Requirement, wanted: Wanted, guides: Sequence[Polygon]) -> None:
        self.draft, self.required, self.wanted, self.guides = draft, required, wanted, guides
        self.ground = ground_of(draft)
        self.roomy_ground = prepared(grown(self.ground, HAIR_M / 2))
        self.edges = edges_of(self.ground.simplify(0.002))
        self.corridors = prepared(grown(shapely.union_all(draft.plan.corridors), IN_LINE_M))
        self.spaces = [space for space in draft.plan.spaces if not draft.is_fixed(space)]
        self.polygons = shapes(space.polygon for space in self.spaces)
        mouths, served = _aisle_mouths(draft, self.corridors)
        self.outlines, self.desks = _Outlines(self.polygons), _Outlines(np.r_[draft.stations, mouths])
        self.guide_outlines, self.columns = _Outlines(shapes(guides)), _Outlines(draft.site.columns)
        self.areas = shapely.area(self.polygons)
        extra = np.array([draft.is_extra(space) for space in self.spaces], dtype=bool)
        walled = np.array([space.enclosed for space in self.spaces], dtype=bool)
        self.trim_loss = np.where(extra & ~walled, EXTRA_LOSS, TRIM_LOSS)
        evict_loss = EVICT_LOSS + EVICT_LOSS_M2 * self.areas if wanted.evicts else np.inf
        self.evict_loss = np.where(extra, self.trim_loss, evict_loss)
        pinned = [desk_id(desk) in draft.plan.pins for desk in draft.desks]
        self.desk_loss = wanted.desk_loss * np.r_[np.where(pinned, np.inf, 1), CUT_OFF_SHARE * served]
        self.reach_m = min((MOST_ROOM_ASPECT * wanted.range_m2[1]) ** 0.5, DEEPEST_M)

    def fronts(self) -> Iterator[tuple[float, Array, bool]]:
        """Each with the least loss of a plot on it, and whether it is a corridor's edge or a guide's side."""
        own = edges_of(shapes(guide.simplify(0.01) for guide in self.guides)) if self.guides else self.edges[:0]
        fronts = np.concatenate([own, self.edges])
        is_open = shapely.contains_xy(self.corridors, *fronts.mean(axis=1).T) | (np.arange(len(fronts)) < len(own))
        lines, least = shapely.linestrings(fronts), np.where(is_open, 0.0, 1.5 * OFF_CORRIDOR_LOSS)
        usable = lengths_of(fronts) > np.where(is_open, LEAST_FRONT_M - 0.1, LEAST_WALL_M)
        if self.wanted.on:
            usable &= shapely.dwithin(lines, self.wanted.on, self.reach_m / 3)
        if self.wanted.near:
            gap_m = shapely.distance(lines, self.wanted.near) - self.reach_m / 2
            usable &= gap_m < self.wanted.most_distance_m
            least += self.wanted.distance_loss * np.maximum(gap_m, 0)
        return zip(least[usable].tolist(), fronts[usable], is_open[usable].tolist())

    def _soundings(self, frame: Frame, length: float) -> tuple[Array, Array]:
        """How far the ground reaches back from points along a front, and a little beyond its ends."""
        first, last = -self.reach_m, length + self.reach_m
        if self.wanted.on:
            x0, _, x1, _ = frame.localised(self.wanted.on).bounds
            first, last = max(first, x0 - self.reach_m), min(last, x1 + self.reach_m)
        xs = np.arange(first + STEP_M / 2, max(last, first + 1), STEP_M)
        origins = frame.to_floor(np.c_[xs, np.full(len(xs), IN_LINE_M)])
        depths = IN_LINE_M + nearest_beyond(crossings(origins, frame.axes[1], self.edges))
        return xs, np.where(shapely.contains_xy(self.ground, *origins.T), np.minimum(depths, DEEPEST_M), 0)

    def boxes(self, front: Array, is_open: bool) -> Iterator[tuple[float, Frame, Box]]:
        """The likeliest on one front, each with an estimate of its loss."""
        wanted, frame, length = self.wanted, Frame.along(*front), float(lengths_of(front[None])[0])
        xs, room = self._soundings(frame, length)
        reach = min(self.reach_m, room.max())
        if reach < self.required.standard.least_width_m - IN_LINE_M:
            return

        def beside(boxes: Array) -> Array:
            return (boxes[:, 2] > xs[0]) & (boxes[:, 0] < xs[-1]) & (boxes[:, 3] > IN_LINE_M) & (boxes[:, 1] < reach)

        spaces, desks = self.outlines.boxes(frame), self.desks.boxes(frame)
        near_spaces, near_desks = beside(spaces), beside(desks)
        spaces, desks = spaces[near_spaces], desks[near_desks] + np.array([-1, -1, 1, 1]) * BESIDE_DESKS_M
        guides, columns = (each[beside(each)] for each in (self.guide_outlines.boxes(frame), self.columns.boxes(frame)))
        corners = frame.to_local(self.edges[:, 0])
        corners = corners[beside(np.c_[corners, corners[:, 0], corners[:, 1] + 1])]
        is_square = self.areas[near_spaces] > SQUARE_FILL * np.prod(spaces[:, 2:] - spaces[:, :2], axis=1)
        walls = np.r_[spaces[is_square], guides]
        lines_x = _distinct(np.r_[0, length, walls[:, 0], walls[:, 2], corners[:, 0]])
        lines_y = _distinct(np.r_[walls[:, 1], walls[:, 3], np.median(room[room > 0]) if room.any() else 0])
        stops = np.r_[lines_x, desks[:, 0], desks[:, 2], columns[:, ::2].mean(axis=1)]
        spot = frame.to_local(shapely.get_coordinates(wanted.near.centroid))[0] if wanted.near else np.zeros(2)
        if wanted.near:
            stops = np.r_[stops, spot[0] - wanted.areas_m2[0] ** 0.5 / 2]
        x0, x1, depth = self._spans(_distinct(stops), lines_x, lines_y, xs, room)
        on_front = np.minimum(x1, length) - np.maximum(x0, 0) > min(LEAST_FRONT_M, length - 0.1)
        on_front &= (x1 - x0) * np.minimum(depth, room.max()) > 0.99 * wanted.range_m2[0]
        x0, x1, depth = x0[on_front], x1[on_front], depth[on_front]

        across = x0[:, None] + STEP_M * 0.6 + (x1 - x0 - STEP_M * 1.2)[:, None] * np.linspace(0, 1, 9)
        depths = np.minimum(
            room[np.clip(np.rint((across - xs[0]) / STEP_M).astype(int), 0, len(xs) - 1)], depth[:, None]
        )
        width, deepest = x1 - x0, depths.max(axis=1)
        area = width * depths.mean(axis=1)
        short, long = np.minimum(width, deepest), np.maximum(width, deepest)
        least_short, least_long = (side + PARTITION_M for side in self.required.furnishable_m)
        fits = (area > 0.99 * wanted.range_m2[0]) & (area < 1.01 * wanted.range_m2[1])
        fits &= (short > max(self.required.standard.least_width_m - 0.005, least_short)) & (long > least_long)
        fits &= depths.min(axis=1) > 0.6 * deepest
        fits &= long < (MOST_ROOM_ASPECT if self.required.standard.enclosed else 2 * MOST_ROOM_ASPECT) * short
        x0, x1, depth, deepest, area, short, long = (each[fits] for each in (x0, x1, depth, deepest, area, short, long))

        taken = _shared_m2(x0, x1, deepest, spaces) / self.areas[near_spaces]
        loss = np.where(
            taken > TRIM_SHARE, self.evict_loss[near_spaces], (taken > 0) * self.trim_loss[near_spaces]
        ).sum(axis=1)
        loss += np.where(_shared_m2(x0, x1, deepest, desks) > 0, self.desk_loss[near_desks], 0).sum(axis=1)
        loss += wanted.size_loss * np.abs(np.log(area / wanted.areas_m2[0]))
        loss += LONG_LOSS * np.maximum(long / short - EVEN_ASPECT, 0) + RAGGED_LOSS * (1 - area / (short * long))
        in_line = 1 * _is_at(x0, lines_x) + _is_at(x1, lines_x) + 2 * (_is_at(deepest, lines_y) | (deepest < depth))
        loss += OUT_OF_LINE_LOSS * (4 - in_line) + (not is_open) * OFF_CORRIDOR_LOSS / 2
        distance_m = np.hypot((x0 + x1) / 2 - spot[0], deepest / 2 - spot[1])
        loss += np.where(distance_m > wanted.most_distance_m, np.inf, wanted.distance_loss * distance_m)
        behind = np.interp((x0 + x1) / 2, xs, room) - deepest
        if self.required.standard.enclosed and is_open:
            loss += BACKYARD_LOSS * (
                (behind > STEP_M) & (behind < BACKYARD_M) & ~_is_at(deepest, np.r_[spaces[:, 1], guides[:, 3]])
            )
        loss += self._glass_loss(frame, x0, x1, deepest)
        if wanted.on:
            shared = _shared_m2(x0, x1, deepest, np.array([frame.localised(wanted.on).bounds]))[:, 0]
            astray = 1 - np.minimum(shared / np.minimum(area, wanted.on.area), 1)
            loss += np.where(astray > 0.5, np.inf, ASTRAY_LOSS * astray)
        best = np.unique(np.c_[loss, x0, x1, deepest].round(2), axis=0, return_index=True)[1][:KEPT_OF_A_FRONT]
        for row in best[np.isfinite(loss[best])].tolist():
            yield float(loss[row]), frame, Box(float(x0[row]), 0.0, float(x1[row]), float(depth[row]))

    def _spans(self, stops: Array, lines_x: Array, lines_y: Array, xs: Array, room: Array) -> Array:
        """Rows of x0, x1 and depth. Two of a box's sides are given, and the third is too or else makes up its area."""
        least = self.required.standard.least_width_m - 0.005
        aims = np.array(self.wanted.areas_m2)
        own = np.sqrt(aims[0] * np.array([0.7, 1.0, 1.35]))
        depths = np.r_[lines_y[(lines_y > least) & (lines_y < self.reach_m)], np.maximum(own, least + 0.01), DEEPEST_M]
        edges = np.r_[xs - STEP_M / 2, xs[-1] + STEP_M / 2]
        found, starts, steps = [], np.repeat(stops, 2 * len(aims)), np.tile(np.r_[aims, -aims], len(stops))
        depths = depths[np.unique(np.minimum(depths, room.max() + STEP_M).round(2), return_index=True)[1]]
        for depth in depths.tolist():
            # Where the ground gives out, its area goes on growing, and the box is refused later.
            strips = np.where(room > 0, np.minimum(room, depth), min(depth, room.max()) + 0.01)
            swept = np.concatenate([[0], strips.cumsum() * STEP_M])
            ends = np.interp(np.interp(starts, edges, swept) + steps, swept, edges)
            found.append([np.minimum(starts, ends), np.maximum(starts, ends), np.full(len(ends), depth)])
        widths = lines_x - lines_x[:, None]
        first, second = np.nonzero((widths > least) & (widths < self.reach_m))
        for depth in (*depths, *(aim / widths[first, second] for aim in aims)):
            found.append([lines_x[first], lines_x[second], np.broadcast_to(depth, len(first))])
        return np.concatenate(found, axis=1)

    def _glass_loss(self, frame: Frame, x0: Array, x1: Array, depth: Array) -> Array:
        window, middle = self.required.standard.window, (x0 + x1) / 2
        if window == "any":
            return np.zeros(len(x0))
        sides = np.stack([np.c_[middle, depth], np.c_[middle, 0 * depth], np.c_[x0, depth / 2], np.c_[x1, depth / 2]])
        on_glass = self.draft.site.on_glass(frame.to_floor(sides.reshape(-1, 2)), 0.6).reshape(4, -1).any(axis=0)
        usual = WINDOW_LOSS if window == "window" else GLASS_LOSS
        return (on_glass != (window == "window")) * (STATED_WINDOW_LOSS if self.required.window_stated else usual)

    def exact(self, loss: float, frame: Frame, box: Box) -> TrialPlot | None:
        wanted, site, polygon = self.wanted, self.draft.site, frame.rectangle(box)
        if not self.roomy_ground.contains(polygon):
            polygon = cleaned(polygon.intersection(self.ground))
        if not wanted.range_m2[0] <= polygon.area <= wanted.range_m2[1] or polygon.interiors:
            return None
        if wanted.on and polygon.intersection(wanted.on).area < 0.5 * min(polygon.area, wanted.on.area):
            return None
        if polygon.boundary.intersection(self.corridors).length < LEAST_FRONT_M:
            loss += OFF_CORRIDOR_LOSS * (1 if self.required.standard.enclosed else 0.5)
        if self.required.standard.enclosed:
            loss += COLUMN_LOSS * site.all_columns.intersects(grown(polygon, -0.6))
            inner = grown(polygon, -HAIR_M)
            staying = [
                space.polygon
                for space in self.draft.plan.spaces
                if self.draft.is_fixed(space) or not inner.intersects(space.polygon)
            ]
            rooms = [space.polygon for space in self.draft.plan.spaces if space.enclosed]
            is_lone = not (wanted.on or shapely.dwithin(polygon, [*rooms, site.planned.boundary], IN_LINE_M).any())
            loss += LONE_LOSS * is_lone
            for strip in slivers(self.draft, grown(polygon, 0.05), [polygon, *staying], STRIP_M):
                is_sliver = grown(strip, -SLIVER_M / 2).is_empty
                loss += STRIP_LOSS_M2 * min(strip.area, polygon.area) + SLIVER_LOSS * is_sliver
        return TrialPlot(polygon, frame, loss)


def _likeness(one: Polygon, other: Polygon) -> float:
    shared = one.intersection(other).area
    return shared / (one.area + other.area - shared)


def plots(draft: Draft, space: Space, wanted: Wanted, guides: Sequence[Polygon] = ()) -> Iterator[TrialPlot]:
    """`guides` are where spaces stood that have been lifted out of the draft."""
    search = _Search(draft, draft.programme.requirement_for(space), wanted, guides)
    order = count()
    queue: list[tuple[float, int, Any]] = [(least, next(order), front) for least, *front in search.fronts()]
    heapq.heapify(queue)
    seen: set[tuple[float, ...]] = set()
    given: list[Polygon] = []
    while queue:
        loss, _, item = heapq.heappop(queue)
        match item:
            case TrialPlot():
                if all(_likeness(item.polygon, other) < ALIKE for other in given):
                    given.append(item.polygon)
                    yield item
            case (Frame() as frame, Box() as box):
                key = tuple(np.sort(np.round(frame.corners(box), 1), axis=0).ravel())
                if key not in seen and len(seen) < MOST_EXACT:
                    seen.add(key)
                    with suppress(GEOSException):
                        if plot := search.exact(loss, frame, box):
                            heapq.heappush(queue, (plot.loss, next(order), plot))
            case (front, is_open) if len(seen) < MOST_EXACT:
                for estimate, frame, box in search.boxes(front, is_open):
                    heapq.heappush(queue, (estimate, next(order), (frame, box)))
