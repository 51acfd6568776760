"""A drawing's desks, chairs and tables, known by their shapes: blocks are often exploded, and names say little."""

import math
from collections.abc import Iterator

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon

from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import lengths_of, norm, segments_of
from qbiq_dagster.geometry.shapes import Array, Frame, grown
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Piece, footprints
from qbiq_dagster.readers.cad.sketch import Sketch

LEAST_EDGE_M = 0.35  # of a top; shorter lines are the detail of chairs and plants
OVERRUN_M = 0.015  # closes corners that were drawn not quite to meet
DESK_LONG_M, DESK_SHORT_M = (1.0, 2.5), (0.5, 1.05)
LEAST_TOP_M2, LEAST_TOP_FILL = 0.4, 0.8  # a chair that is tucked under it takes a bite out of its outline
CELL_M, MOST_CELLS = 0.03, 12e6
CHAIR_SIDE_M = (0.2, 0.9)  # of what shows of one
CHAIR_M = 0.5
SEATED_M = 0.7  # the furthest that a chair's middle is from the top that it serves
CABINET_M, SIDE_TABLE_M = 0.68, 1.05  # the deepest of each
CUBICLES_M = 1.5  # the least depth of a group of them
CUBICLE_TOP_M, CUBICLE_REACH_M = (1.2, 0.6), 0.58


def find_furniture(sketch: Sketch, floor: Floor) -> list[Piece]:
    segments = segments_of(sketch.within(floor.free).of("furniture"))
    if not len(segments):
        return []
    tops = _tops(segments[lengths_of(segments) > LEAST_EDGE_M])
    grid = Grid.over(floor.outline.buffer(1), max(CELL_M, math.sqrt(floor.outline.envelope.area / MOST_CELLS)))
    segments = segments[shapely.contains_xy(floor.outline.buffer(0.5), segments.reshape(-1, 2)).reshape(-1, 2).all(1)]
    seats, others = _seats_and_others(_blobs(grid, segments, tops.polygons))
    pieces = list(_seated(tops, seats, others))
    return [piece for piece in pieces if shapely.contains_xy(floor.free, piece.x, piece.y)]


def _boxes(shapes: Array) -> Boxes:
    """The least rectangle round each, with its long side for x."""
    corners = shapely.get_coordinates(shapely.oriented_envelope(shapes)).reshape(-1, 5, 2)[:, :4]
    sides = np.diff(corners[:, :3], axis=1)
    lengths = norm(sides)
    along = sides[np.arange(len(sides)), lengths.argmax(axis=1)] / lengths.max(axis=1)[:, None]
    return Boxes(corners.mean(axis=1), -np.sort(-lengths, axis=1) / 2, along)


def _tops(edges: Array) -> Boxes:
    """The rectangles that long lines enclose, if they are as deep as a desk."""
    overrun = Boxes.on(edges, 0).along[:, None] * np.array([-OVERRUN_M, OVERRUN_M])[:, None]
    noded = shapely.union_all(shapely.linestrings(edges + overrun), grid_size=0.0005)
    faces = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(shapely.polygonize([noded]))))
    faces = faces[shapely.area(faces) > LEAST_TOP_M2]
    boxes = _boxes(faces)
    is_top = (shapely.area(faces) > LEAST_TOP_FILL * boxes.area) & (2 * boxes.half[:, 1] > DESK_SHORT_M[0])
    boxes = boxes[is_top & (2 * boxes.half[:, 0] > DESK_LONG_M[0] - 0.1)]
    inner, outer = shapely.STRtree(boxes.polygons).query(shapely.points(boxes.centre), predicate="within")
    return boxes[~np.isin(np.arange(len(boxes)), inner[boxes.area[inner] < boxes.area[outer]])]


def _blobs(grid: Grid, segments: Array, tops: Array) -> Array:
    """The outline of each thing that is drawn beside the tops, to a few centimetres."""
    ink = np.zeros((grid.rows, grid.columns), dtype=bool)
    ink.flat[grid.along(segments)] = True
    paper = ndimage.label(~ink)[0]
    area_m2 = np.bincount(paper.ravel()) * grid.cell_m**2
    area_m2[0] = 0
    # A table of any shape is a large blank, and what is left round it are its chairs.
    is_blank = (area_m2 > LEAST_TOP_M2)[paper] | grid.inside(tops).reshape(ink.shape)
    things = ndimage.maximum_filter(ndimage.minimum_filter(~is_blank, 7), 5)
    tables = ((area_m2 > LEAST_TOP_M2) & (area_m2 < 15))[paper] & ~grid.inside(grown(tops, 0.05)).reshape(ink.shape)
    hulls = []
    for found in (things, tables):
        labels = ndimage.label(found)[0]
        rim = np.flatnonzero(found & ~ndimage.minimum_filter(found, 3))
        rim = rim[labels.ravel()[rim].argsort(kind="stable")]
        number = np.unique(labels.ravel()[rim], return_inverse=True)[1]
        hulls += list(shapely.convex_hull(shapely.multipoints(grid.centres(rim), indices=number))) if len(rim) else []
    shapes = grown(np.array(hulls, dtype=object), grid.cell_m)
    return shapes[shapely.area(shapes) > CHAIR_SIDE_M[0] * CHAIR_M]


def _seats_and_others(blobs: Array) -> tuple[Array, Array]:
    """The middle of each chair, and the things that are no chairs. Two or three that touch are counted by length."""
    boxes = _boxes(blobs)
    long, short = 2 * boxes.half.T
    is_seat = (short > CHAIR_SIDE_M[0]) & (long > 0.35) & (long < CHAIR_SIDE_M[1])
    is_pair = (short > 0.45) & (short < CABINET_M) & (long > 1.0) & (long < 1.35)
    apart = boxes.along[is_pair] * long[is_pair, None] / 4
    seats = np.r_[boxes.centre[is_seat], boxes.centre[is_pair] - apart, boxes.centre[is_pair] + apart]
    return seats, blobs[~is_seat & ~is_pair & (short > CHAIR_SIDE_M[0])]


def _piece(name: str, box: Boxes, turned: bool = False, desk: int | None = None) -> Piece:
    (x, y), (width, depth), (dx, dy) = box.centre[0].tolist(), (2 * box.half[0]).tolist(), box.along[0].tolist()
    return Piece(name, x, y, width, depth, math.atan2(dy, dx) + math.pi * turned, desk)


def _seated(tops: Boxes, seats: Array, others: Array) -> Iterator[Piece]:
    """A desk is a top with just one chair along one of its long sides, and not one opposite. A table has more."""
    points = shapely.points(seats)
    surfaces = np.r_[tops.polygons, others]
    serves = np.full(len(seats), -1)
    seat, surface = shapely.STRtree(surfaces).query(points, predicate="dwithin", distance=SEATED_M)
    # Of the two tops of a corner desk, the chair serves the one that it faces the long side of.
    boxes = _boxes(surfaces)
    local = boxes[surface].to_local(seats[seat][:, None])[:, 0]
    is_before = np.abs(local[:, 0]) < boxes.half[surface, 0]
    merit = 2 * is_before + (surface < len(tops)) - shapely.distance(points[seat], surfaces[surface])
    serves[seat[merit.argsort()]] = surface[merit.argsort()]
    desks, at_desks = 0, []
    for number in range(len(surfaces)):
        box, its = boxes[np.array([number])], np.flatnonzero(serves == number)
        (long, short), (along, across) = 2 * box.half[0], box.to_local(seats[its][None])[0].T
        is_desk_size = DESK_LONG_M[0] <= long <= DESK_LONG_M[1] and DESK_SHORT_M[0] <= short <= DESK_SHORT_M[1]
        alone = [side for side in (-1, 1) if np.sum((across * side > 0) & (np.abs(along) < long / 2)) == 1]
        if is_desk_size and len(alone) == 1 and len(its) <= 3:
            desks += 1
            chair = np.flatnonzero((across * alone[0] > 0) & (np.abs(along) < long / 2))[0]
            at_desks.append(its[chair])
            desk = _piece("desk", box, alone[0] > 0, desks)
            # Pulled out, as ours are drawn.
            x, y = box.to_world(np.array([[[along[chair], alone[0] * (short / 2 + 0.33)]]]))[0, 0].tolist()
            yield from (desk, Piece("task_chair", x, y, CHAIR_M, CHAIR_M, desk.angle, desks))
        elif short > CUBICLES_M and len(amid := its[shapely.contains(grown(surfaces[number], -0.2), points[its])]) > 1:
            at_desks += its.tolist()
            for pieces in _cubicles(box, seats[amid]):
                desks += 1
                yield from (piece._replace(desk=desks) for piece in pieces)
        elif len(its) > 1 and short > CABINET_M:
            yield _piece("table", box)
        elif surfaces[number].area > LEAST_TOP_FILL * long * short and short < SIDE_TABLE_M:
            yield _piece("cabinet" if short < CABINET_M else "table", box)
    for number in np.setdiff1d(np.flatnonzero(serves >= 0), at_desks):
        (x, y), (dx, dy) = seats[number].tolist(), _toward(points[number], surfaces[serves[number]])
        yield Piece("meeting_chair", x, y, CHAIR_M, CHAIR_M, math.atan2(dy, dx) - math.pi / 2)


def _cubicles(box: Boxes, seats: Array) -> Iterator[list[Piece]]:
    """Chairs amid one mass of furniture each have a desk, though which top it is cannot be told."""
    taken = shapely.multipoints(seats).buffer(CHAIR_M / 2)
    for x, y in seats.tolist():
        frames = [Frame(x, y, math.atan2(*box.along[0, ::-1]) + turn * math.pi / 2) for turn in range(4)]
        tops = footprints(
            [Piece("desk", *frame.point(0, CUBICLE_REACH_M), *CUBICLE_TOP_M, frame.angle) for frame in frames]
        )
        best = int(shapely.area(shapely.intersection(tops, box.polygons[0].difference(taken))).argmax())
        taken, frame = taken.union(tops[best]), frames[best]
        desk = Piece("desk", *frame.point(0, CUBICLE_REACH_M), *CUBICLE_TOP_M, frame.angle)
        yield [desk, Piece("task_chair", x, y, CHAIR_M, CHAIR_M, frame.angle)]


def _toward(point: shapely.Point, surface: Polygon) -> Array:
    start, end = shapely.get_coordinates(shapely.shortest_line(point, surface))
    return end - start
