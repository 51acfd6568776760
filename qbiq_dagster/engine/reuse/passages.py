"""Where a corridor could run through a fit-out, and what each stretch would disturb. A drawing marks no corridors."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from scipy.sparse import csr_array
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.reuse.built import Standing, built_on
from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import (
    angles_of,
    cross,
    dot,
    edges_of,
    lengths_of,
    norm,
    segments_of,
    turn_between,
    unit,
)
from qbiq_dagster.geometry.shapes import Array, grown, opened
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.fitout import ends_of, past_jambs, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import LEAST_CORRIDOR_M, PARTITION_M

CLEAR_M = LEAST_CORRIDOR_M / 2 + 0.005  # from a corridor's middle to anything that stays
WIDE_M, NARROW_M = 0.75, 0.63  # half the width of each kind
FROM_GLASS_M = (4.3 + WIDE_M, 7.1 + WIDE_M)  # behind a row of rooms or three desks, and behind five
LEAST_FACE_M = 1.2
RUN_ON_M = 9.0  # past the ends of the face that a line follows
NECK_M = 2.5  # the same for one through a gap, which may lie at any angle
SAME_LINE_M = 0.03
LEAST_TURN = math.sin(math.radians(28))
GLASS_M = 2.0  # a corridor this near a window takes floor that desks want


@dataclass(frozen=True, eq=False)
class Passages:
    """A graph with a vertex for each line at each of its crossings, so that a turn is an edge and has a price."""

    points: Array
    stretches: Array  # (stretch, end): vertices
    turns: Array  # the same
    half_m: Array  # the rest are for each stretch
    askew: Array  # to the nearest long wall
    by_rooms: Array
    on_glass: Array
    in_zone: Array  # through a built pantry or lounge
    widens_door: Array
    breaks_wall: Array
    rooms: csr_array  # which it passes through
    desks: Array  # how many it displaces

    @property
    def lines(self) -> Array:
        return shapely.linestrings(self.points[self.stretches])


def _beside(region: BaseGeometry, offset_m: float, half_m: float, least_m: float = LEAST_FACE_M) -> Array:
    """A row for each line: its two ends, and half its corridor's width."""
    faces = edges_of(region.simplify(0.03))
    boxes = Boxes.on(faces[lengths_of(faces) > least_m], 0)
    reach = boxes.half[:, :1] + RUN_ON_M
    ends = boxes.to_world(np.stack([reach * (-1, 1), np.full((len(boxes), 2), offset_m)], axis=-1))
    return np.c_[ends.reshape(-1, 4), np.full(len(ends), half_m)]


def _through(point: Array, angle: float, half_m: float, run_m: float = RUN_ON_M) -> list[float]:
    return [*(point - run_m * unit(angle)), *(point + run_m * unit(angle)), half_m]


def _through_necks(open_floor: BaseGeometry) -> Array:
    """Square across each gap, between a corner and a face, that a corridor only just passes."""
    sides = shapely.linestrings(edges_of(open_floor))
    corners = shapely.get_point(sides, 0)
    corner, side = shapely.STRtree(sides).query(corners, predicate="dwithin", distance=2 * WIDE_M + 0.2)
    necks = shapely.get_coordinates(shapely.shortest_line(corners[corner], sides[side])).reshape(-1, 2, 2)
    width_m, middles = lengths_of(necks), shapely.points(necks.mean(axis=1))
    is_neck = (width_m > 2 * CLEAR_M) & shapely.contains(open_floor, middles)
    is_neck[is_neck] = shapely.distance(open_floor.boundary, middles[is_neck]) > width_m[is_neck] / 2 - 0.005
    necks = necks[is_neck]
    rows = [
        _through(neck.mean(axis=0), angle + math.pi / 2, WIDE_M, NECK_M) for neck, angle in zip(necks, angles_of(necks))
    ]
    return np.reshape(rows, (-1, 5))


def _candidates(floor: Floor, built: Standing) -> Iterator[Array]:
    site = site_of(floor)
    rooms = grown([room.polygon for room in built.rooms], PARTITION_M / 2)
    standing = shapely.union_all([*rooms, *solids(built.walls)])
    open_floor = opened(floor.free.difference(standing), LEAST_CORRIDOR_M - 0.1)
    yield _beside(open_floor, WIDE_M - 0.06, WIDE_M)
    yield _beside(open_floor, CLEAR_M + 0.015, NARROW_M)
    yield _through_necks(opened(site.open_floor.difference(standing), 0.2).simplify(0.01))
    fields = grown(shapely.union_all(grown(built.stations, 0.3)), -0.3)
    for half_m in (WIDE_M, NARROW_M):
        yield _beside(floor.outline.envelope.difference(fields), half_m + 0.02, half_m, 2 * LEAST_FACE_M)
    for offset_m in FROM_GLASS_M:
        yield _beside(grown(grown(floor.outline, 1), -1), offset_m, WIDE_M, 3 * LEAST_FACE_M)
    for doorway in built.doorways:
        ends = shapely.get_coordinates(doorway)
        angle, shifts = float(angles_of(ends[None])[0]), (0,) if doorway.length > 2 * CLEAR_M else (-0.2, 0, 0.2)
        half_m = WIDE_M if doorway.length > 2 * WIDE_M else NARROW_M
        yield np.array([_through(ends.mean(axis=0) + by * unit(angle), angle + math.pi / 2, half_m) for by in shifts])
    shell = edges_of(floor.free.simplify(0.1))
    shell = shell[lengths_of(shell) > LEAST_FACE_M]
    for room in (site.open_floor, site.open_floor.difference(standing)):
        middle = room.buffer(-CLEAR_M - 0.03, quad_segs=4)
        for door in site.doors if not middle.is_empty else ():
            start = shapely.get_coordinates(shapely.shortest_line(middle, door))[0]
            angles = angles_of(shell[shapely.distance(shapely.linestrings(shell), door).argsort()[:2]])
            yield np.array([_through(start, angle + turn, WIDE_M) for angle in angles for turn in (0, math.pi / 2)])


def _distinct(rows: Array) -> Array:
    """Lines that lie on one another, as one."""
    ends = rows[:, :4].reshape(-1, 2, 2)
    boxes, free, merged = Boxes.on(ends, 0), np.ones(len(rows), dtype=bool), []
    for row in np.argsort(-boxes.half[:, 0], kind="stable"):
        if free[row]:
            axis = boxes[np.array([row])]
            local = axis.to_local(ends.reshape(1, -1, 2)).reshape(-1, 2, 2)
            same = free & (np.abs(local[..., 1]).max(axis=1) < SAME_LINE_M) & (rows[:, 4] == rows[row, 4])
            free &= ~same
            span = [[local[same, :, 0].min(), 0], [local[same, :, 0].max(), 0]]
            merged.append([*axis.to_world(np.array([span])).ravel(), rows[row, 4]])
    return np.array(merged)


@lru_cache(maxsize=2)
def passages_of(floor: Floor) -> Passages:
    site, built = site_of(floor), built_on(floor)
    rows = _distinct(np.concatenate(list(_candidates(floor, built))))
    middle = site.open_floor.buffer(-CLEAR_M, quad_segs=4)
    parts, row = shapely.get_parts(
        shapely.intersection(shapely.linestrings(rows[:, :4].reshape(-1, 2, 2)), middle), return_index=True
    )
    keep = shapely.length(parts) > 0.1
    ends, half_m = segments_of(shapely.simplify(parts[keep], 0.001)), rows[row[keep], 4]
    along, lines = Boxes.on(ends, 0).along, shapely.linestrings(ends)
    one, other = shapely.STRtree(lines).query(lines, predicate="intersects")
    meets = (one < other) & (np.abs(cross(along[one], along[other])) > LEAST_TURN)
    one, other = one[meets], other[meets]
    run_m = cross(ends[other, 0] - ends[one, 0], along[other]) / cross(along[one], along[other])
    met = ends[one, 0] + along[one] * run_m[:, None]
    points = np.r_[met, met, ends[:, 0], ends[:, 1]]
    line = np.r_[one, other, np.arange(len(ends)), np.arange(len(ends))]
    order = np.lexsort((dot(points, along[line]), line))
    stretches = np.c_[order[:-1], order[1:]][line[order[:-1]] == line[order[1:]]]
    turns = np.c_[np.arange(len(met)), len(met) + np.arange(len(met))]
    return _with_obstacles(floor, built, points, stretches, turns, half_m[line[stretches[:, 0]]])


def _with_obstacles(
    floor: Floor, built: Standing, points: Array, stretches: Array, turns: Array, half_m: Array
) -> Passages:
    lines = shapely.linestrings(points[stretches])
    tree, length_m = shapely.STRtree(lines), norm(points[stretches[:, 0]] - points[stretches[:, 1]])

    def near(things: Array, distance_m: float) -> csr_array:
        shape, stretch = tree.query(shapely.buffer(things, distance_m, quad_segs=4), predicate="intersects")
        return csr_array((np.ones(len(shape)), (stretch, shape)), shape=(len(lines), len(things)))

    rooms = np.array([room.polygon for room in built.rooms], dtype=object)
    zones = (space.polygon for space in built.plan.spaces if SPACES[space.type].purpose == "social")
    desks = np.zeros(len(lines))
    for half in (WIDE_M, NARROW_M):
        hit = near(built.stations, half)
        desks += (half_m == half) * np.minimum(hit.sum(axis=1), 2) * length_m / (2 * half + 1)
    return Passages(
        points,
        stretches,
        turns,
        half_m,
        askew=_is_askew(floor, built, points[stretches]),
        by_rooms=shapely.dwithin(prepared(shapely.union_all(rooms)), shapely.centroid(lines), WIDE_M + 0.05),
        on_glass=near(np.array([site_of(floor).glass]), GLASS_M).sum(axis=1) > 0,
        in_zone=near(shapes(zones), 0.01).sum(axis=1) > 0,
        widens_door=near(solids(built.walls), CLEAR_M).sum(axis=1) > 0,
        breaks_wall=near(past_jambs(built.walls, built.doorways), CLEAR_M).sum(axis=1) > 0,
        rooms=near(rooms, CLEAR_M + PARTITION_M / 2),
        desks=desks,
    )


def _is_askew(floor: Floor, built: Standing, ends: Array) -> Array:
    walls = np.r_[edges_of(floor.outline.simplify(0.1)), ends_of(built.walls)]
    walls = walls[lengths_of(walls) >= min(3 * LEAST_FACE_M, lengths_of(walls).max())]
    nearest = shapely.STRtree(shapely.linestrings(walls)).nearest(shapely.points(ends.mean(axis=1)))
    return np.abs(turn_between(angles_of(walls)[nearest], angles_of(ends), math.pi / 2)) > 0.05
