"""The centre lines of a drawing's partitions, and the doorways in them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString

from qbiq_dagster.geometry.arrays import groups, shapes
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import cross, crossings, dot, edges_of, lengths_of, nearest_beyond, segments_of
from qbiq_dagster.geometry.shapes import Array, polygons_of, runs_of
from qbiq_dagster.model.fitout import ends_of, parted, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Wall
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.readers.cad.doorways import doorways, outside_swings, thresholds
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS
from qbiq_dagster.readers.cad.shapes import INK_M, closed, inked, thickened
from qbiq_dagster.readers.cad.sketch import Sketch

CAVITY_M, THICKEST_M = 0.42, 0.8  # between two lines of one wall, and of a wall of several lines
PARALLEL = 0.12  # the sine of the most that a wall's two faces differ
IN_LINE_M = 0.09  # stretches whose centres are this near one line are one wall, as where glass meets plaster
LINING_M = 0.22  # a wall this near the edge of the floor only lines the shell
JOINT_M = 0.5  # a gap that nobody passes is wall
LEAST_M = 0.5  # of a wall, and not a post
BARE_DOORWAY_M, WIDEST_DOORWAY_M = 1.15, 2.7  # with no door drawn in it, and with one
PANE_M = 0.2  # between the points at which a wall is told from glass


class DrawnWalls(NamedTuple):
    walls: tuple[Wall, ...]
    doorways: tuple[LineString, ...]


def find_walls(sketch: Sketch, floor: Floor) -> DrawnWalls:
    near = sketch.within(thickened(floor.free, -LINING_M))
    is_named = len(sketch.of(*WALLS)) > 0
    plaster, glass = outside_swings(near, *(WALLS if is_named else (UNKNOWN,))), outside_swings(near, "window")
    plaster = plaster[~_is_furniture(plaster, near.of("furniture"))]
    if not len(plaster) + len(glass):
        return DrawnWalls((), ())
    solid = thickened(closed(inked(np.r_[plaster, glass]), CAVITY_M - 2 * INK_M), 0.005 - INK_M).simplify(0.012)
    ends, thickness = _between_faces(solid)
    if not is_named:  # a single line may be anything
        ends, thickness = ends[thickness > PARTITION_M / 2], thickness[thickness > PARTITION_M / 2]
    walls = parted(list(_merged(ends, thickness)), thickened(floor.free, -LINING_M))[0]
    if not walls:
        return DrawnWalls((), ())
    doors = _drawn_doors(sketch, floor)
    walls, gaps = _joined(walls, doors, floor)
    # Some draw a wall straight through its doors.
    doors = doors[~shapely.dwithin(shapely.MultiLineString(list(gaps)), shapely.centroid(doors), 0.3)]
    through, walls = parted(walls, shapely.union_all(shapely.buffer(doors, 0.2, cap_style="flat")))
    gaps += [LineString(wall[:2]) for wall in through]
    doors = doors[~shapely.dwithin(shapely.MultiLineString(list(gaps)), shapely.centroid(doors), 0.3)]
    gaps += list(doors[shapely.dwithin(shapely.union_all(solids(walls)), doors, 0.2)])
    return DrawnWalls(tuple(_with_glass(walls, glass)), tuple(gaps))


def _is_furniture(lines: Array, furniture: Array) -> Array:
    """Small outlines amid furniture or round it: parts of a symbol that were left on a wall's layer."""
    is_small = (shapely.get_num_points(lines) > 3) & (shapely.minimum_bounding_radius(lines) < 2 * LEAST_M)
    small, amid = np.where(is_small, lines, shapes([None])), np.zeros(len(lines), dtype=bool)
    amid[shapely.STRtree(furniture).query(small, predicate="dwithin", distance=LEAST_M)[0]] = True
    amid[shapely.STRtree(lines[~is_small]).query(small, predicate="dwithin", distance=LINING_M)[0]] = False
    insides = shapely.buffer(shapely.convex_hull(small), -INK_M)
    held = shapely.STRtree(furniture).query(insides, predicate="intersects")[0]
    return amid | (np.bincount(held, minlength=len(lines)) > 1)


def _between_faces(solid: shapely.Geometry) -> tuple[Array, Array]:
    """The line midway between each two faces that stand back to back, and how far apart they are."""
    faces = edges_of(shapely.MultiPolygon(polygons_of(solid)))
    boxes, lines = Boxes.on(faces, 0), shapely.linestrings(faces)
    one, other = shapely.STRtree(lines).query(lines, predicate="dwithin", distance=THICKEST_M)
    facing = (one < other) & (dot(boxes.along[one], boxes.along[other]) < PARALLEL**2 / 2 - 1)
    one, other = one[facing], other[facing]
    swap = boxes.half[one, 0] < boxes.half[other, 0]  # the longer face gives the direction
    one, other = np.where(swap, other, one), np.where(swap, one, other)
    local, half = boxes[one].to_local(faces[other]), boxes.half[one, 0]
    span = np.clip(np.sort(local[..., 0], axis=1), -half[:, None], half[:, None])
    thickness = local[..., 1].mean(axis=1)
    ends = boxes[one].to_world(np.stack([span, np.c_[thickness, thickness] / 2], axis=-1))
    good = (thickness > 0) & (thickness < THICKEST_M) & (span[:, 1] - span[:, 0] > np.maximum(thickness, 0.1))
    good &= _is_solid(solid, boxes[one], span.mean(axis=1), thickness)
    return ends[good], thickness[good]


def _is_solid(solid: shapely.Geometry, faces: Boxes, along: Array, thickness: Array) -> Array:
    """Whether there is wall all the way through, from a place on each face."""
    depths = thickness[:, None] * np.linspace(0.1, 0.9, 5)
    points = faces.to_world(np.stack([np.broadcast_to(along[:, None], depths.shape), depths], axis=-1))
    return shapely.intersects_xy(solid, points[..., 0], points[..., 1]).all(axis=1)


def _merged(ends: Array, thickness: Array) -> Iterator[Wall]:
    """Stretches in line with one another, set on the line of the longest and joined across small gaps."""
    boxes, lines, free = Boxes.on(ends, 0), shapely.linestrings(ends), np.ones(len(ends), dtype=bool)
    for longest in np.argsort(-boxes.half[:, 0], kind="stable"):
        if not free[longest]:
            continue
        axis = boxes[np.array([longest])]
        local = axis.to_local(ends.reshape(1, -1, 2)).reshape(-1, 2, 2)
        in_line = np.abs(local[..., 1]).max(axis=1) < IN_LINE_M
        rows = np.flatnonzero(free & in_line & (np.abs(cross(boxes.along, axis.along)) < PARALLEL))
        links = shapely.STRtree(lines[rows]).query(lines[rows], predicate="dwithin", distance=WIDEST_DOORWAY_M)
        run = groups(len(rows), *links)
        rows = rows[run == run[rows == longest]]
        free[rows] = False
        spans = np.sort(local[rows, :, 0], axis=1)
        order = spans[:, 0].argsort()
        breaks = np.flatnonzero(spans[order[1:], 0] - np.maximum.accumulate(spans[order, 1])[:-1] > JOINT_M) + 1
        for its in np.split(order, breaks):
            first, last = spans[its].min(), spans[its].max()
            if last - first > LEAST_M or len(breaks):
                start, end = axis.to_world(np.array([[[first, 0], [last, 0]]]))[0].tolist()
                usual = np.average(thickness[rows[its]], weights=np.diff(spans[its])[:, 0])
                yield Wall(tuple(start), tuple(end), False, round(max(float(usual) - 0.01, PARTITION_M / 2), 2))


def _drawn_doors(sketch: Sketch, floor: Floor) -> Array:
    """Each as a line where it stands when shut."""
    leaves, drawn = thresholds(sketch), doorways(sketch)
    lines = list(leaves)
    for shape in drawn[~shapely.dwithin(shapely.MultiLineString(list(leaves)), drawn, 0.1)]:
        corners = shapely.get_coordinates(shapely.oriented_envelope(shape.buffer(0.001)))
        middles = (corners[:-1] + corners[1:]) / 2
        lines.append(max(LineString(middles[0::2]), LineString(middles[1::2]), key=shapely.length))
    found = np.array(lines, dtype=object)
    return found[shapely.contains(thickened(floor.free, -LINING_M), shapely.centroid(found))]


def _joined(walls: tuple[Wall, ...], doors: Array, floor: Floor) -> tuple[tuple[Wall, ...], list[LineString]]:
    """Each end runs on to what stands just before it. A wider gap is a doorway, if it is one of a door's size."""
    ends = ends_of(walls)
    along = Boxes.on(ends, 0).along
    outward = np.stack([-along, along], axis=1)
    reaching = ends + outward * LINING_M
    shell = edges_of(floor.free.difference(shapely.union_all(floor.columns)))
    origins, ways = ends.reshape(-1, 2), outward.reshape(-1, 2)
    to_wall = crossings(origins, ways, reaching)
    to_wall[np.abs(cross(ways[:, None], along)) < PARALLEL] = np.inf
    # A wall in line is met at its end.
    tips = origins[:, None] + along.repeat(2, axis=0)[:, None, ::-1] * (-1, 1) * np.array([-1, 1])[:, None] * LINING_M
    to_tip = crossings(origins, ways, tips)
    to_tip[dot(ways[:, None], ways) > PARALLEL - 1] = np.inf
    gap = nearest_beyond(np.c_[to_wall, to_tip, crossings(origins, ways, shell)], -LINING_M)
    gap = np.minimum(gap, 2 * WIDEST_DOORWAY_M)
    reached = origins + ways * gap[:, None]
    gaps = shapely.linestrings(np.stack([origins, reached], axis=1))
    filled_m = shapely.length(shapely.intersection(gaps, shapely.union_all(shapely.buffer(doors, 0.3))))
    has_door = (filled_m > 0.7 * gap) & (gap < WIDEST_DOORWAY_M)
    found: list[LineString] = []
    # Of two that cross, as at a door in a corner, the one with a door drawn in it stands.
    for row in np.lexsort((gap, -np.round(filled_m / np.maximum(gap, JOINT_M), 1))):
        is_doorway = gap[row] > JOINT_M and (has_door[row] or gap[row] < BARE_DOORWAY_M)
        if is_doorway and not shapely.dwithin(gaps[row].centroid, found, 0.3).any():
            found.append(gaps[row])
    ends = np.where((gap <= JOINT_M)[:, None], reached, origins).reshape(-1, 2, 2)
    sound = dot(ends[:, 1] - ends[:, 0], along) > 0.02
    joined = (wall._replace(start=tuple(start), end=tuple(end)) for wall, (start, end) in zip(walls, ends.tolist()))
    return tuple(wall for wall, is_sound in zip(joined, sound) if is_sound), found


def _with_glass(walls: tuple[Wall, ...], glass: Array) -> Iterator[Wall]:
    """Cut where glass begins and ends."""
    panes = segments_of(glass)
    tree = shapely.STRtree(shapely.linestrings(panes[lengths_of(panes) > LEAST_M]))
    for wall in walls:
        line = LineString(wall[:2])
        stops = np.linspace(0, line.length, max(2, round(line.length / PANE_M) + 1))
        is_glass = np.zeros(len(stops) - 1, dtype=bool)
        middles = line.interpolate((stops[1:] + stops[:-1]) / 2)
        is_glass[tree.query(middles, predicate="dwithin", distance=wall.thickness / 2 + 0.05)[0]] = True
        for flags, becomes in ((~is_glass, True), (is_glass, False)):  # a mullion, or a pane that only meets it
            for first, stop in runs_of(flags):
                if stop - first <= 2 and is_glass.any():
                    is_glass[first:stop] = becomes
        points = [tuple(point) for point in shapely.get_coordinates(line.interpolate(stops)).tolist()]
        for glazed in (False, True):
            for first, stop in runs_of(is_glass == glazed):
                yield wall._replace(start=points[first], end=points[stop], glazed=glazed)
