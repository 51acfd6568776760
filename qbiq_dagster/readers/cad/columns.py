"""Columns: those named as such, and small closed shapes that stand the way columns do."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import INK_M, clusters, hull, sides, thickened
from qbiq_dagster.readers.cad.sketch import Sketch

SIDE_M = (0.22, 1.3)
LUMP_M = 0.255  # thicker than a partition
OTHER_LUMPS_M = (0.45, LUMP_M, 0.21)  # in a heavy wall, a long box, a slim one
SAME_SIZE = 0.04  # in the logarithm of an area
OFF_GRID_M = 0.25
MOST_NEIGHBOURS = 30
MOST_NAMED_M = 2.5
SPAN_M = (2.8, 16.0)  # from one column to the next


def find_columns(sketch: Sketch, wall_ink: BaseGeometry) -> list[Polygon]:
    named = [hull(group) for group in clusters(sketch.of("column"), 0.02)]
    named = [shape for shape in named if sides(shape)[0] > 0.06 and sides(shape)[1] < MOST_NAMED_M]
    found = named if len(named) >= 4 else [*named, *_unnamed(sketch, wall_ink)]
    return [_plain(shape) for shape in polygons_of(shapely.union_all(_distinct(found)))]


def _plain(shape: Polygon) -> Polygon:
    box = shapely.oriented_envelope(shape)
    return box if shape.area > 0.86 * box.area else shape.convex_hull.simplify(0.02)


def _unnamed(sketch: Sketch, wall_ink: BaseGeometry) -> list[Polygon]:
    walls = sketch.of(*WALLS, "window")
    drawn, solid = _small_shapes(sketch.of(*WALLS)), _solid(wall_ink)
    candidates = _distinct([*drawn, *filter(_is_squat, _lumps(solid, LUMP_M))])
    around = shapely.boundary(shapely.buffer(candidates, 0.3))
    standing_free = np.delete(candidates, shapely.STRtree(walls).query(around, predicate="intersects")[0])
    is_round = shapely.area(drawn) > 0.93 * np.pi * shapely.minimum_bounding_radius(drawn) ** 2
    found = [*_repeated(_small_shapes(sketch.of("structure"))), *_repeated(standing_free), *drawn[is_round]]
    found += [*_in_rows(candidates, 0.7)]
    if len(found) >= 4:
        # Columns are evidently drawn with the walls. So any size will do, and on the grid, any swelling.
        swellings = [lump for width in OTHER_LUMPS_M for lump in _lumps(solid, width) if sides(lump)[1] < SIDE_M[1]]
        found = _with_grid([*found, *standing_free], _distinct([*candidates, *swellings]))
    else:
        found = _among_furniture(sketch, found)
    furniture = shapely.STRtree(sketch.of("furniture"))
    return [
        shape for shape in _distinct(found) if not len(furniture.query(thickened(shape, 0.02), predicate="contains"))
    ]


def _among_furniture(sketch: Sketch, found: list[Polygon]) -> list[Polygon]:
    """Chairs and bins are as small as columns, but come in crowds."""
    bare = _small_shapes(sketch.of(UNKNOWN))
    bare = bare[~shapely.intersects(shapely.multipoints(sketch.text_points), bare)]  # the bubbles of grid lines
    centres, sizes = shapely.centroid(bare), np.round(np.log(shapely.area(bare)) / SAME_SIZE)
    one, other = shapely.STRtree(centres).query(centres, predicate="dwithin", distance=SPAN_M[0] * 0.6)
    by_any, by_twin = (np.bincount(near, minlength=len(bare)) > 1 for near in (one, one[sizes[one] == sizes[other]]))
    size = np.unique(sizes, return_inverse=True)[1]
    is_chair = (np.bincount(size, by_twin) > 0.3 * np.bincount(size))[size]  # one of a crowd's size, wherever it is
    candidates = bare[~by_any & ~is_chair]
    loose = sketch.of(UNKNOWN, "furniture")
    short = shapely.STRtree(loose[shapely.minimum_bounding_radius(loose) < 1.25])
    around = shapely.difference(thickened(candidates, 0.7), thickened(candidates, 0.05))
    alone = np.delete(candidates, short.query(around, predicate="intersects")[0])
    found = [*found, *_in_rows(candidates, 0.1), *_repeated(alone)]
    # Furniture may stand beside a column, but seldom has just its size.
    twins = np.isin(sizes, sizes[np.isin(bare, found)])
    return _with_grid([*found, *_in_rows(bare[twins], 0.1)], bare[(twins | ~by_any) & ~is_chair])


def _solid(ink: BaseGeometry) -> BaseGeometry:
    """The walls, with the paper between their lines filled."""
    holes = [Polygon(ring) for part in polygons_of(ink) for ring in part.interiors]
    return shapely.union_all([ink, *(hole for hole in holes if hole.buffer(-SIDE_M[1] / 3, quad_segs=2).is_empty)])


def _lumps(solid: BaseGeometry, width_m: float) -> NDArray[Any]:
    """Places where a wall swells to this width: columns that are drawn in one line with it, or boxed in by it."""
    return thickened(shapely.convex_hull(polygons_of(thickened(solid, -width_m / 2 - INK_M))), width_m / 2)


def _distinct(shapes: list[Polygon]) -> NDArray[Any]:
    """The first of any that overlap."""
    array = np.array(shapes, dtype=object)
    one, other = shapely.STRtree(array).query(array, predicate="intersects")
    return np.delete(array, one[one > other])


def _with_grid(found: list[Polygon], candidates: NDArray[Any]) -> list[Polygon]:
    """The columns, and the candidates that stand where their grid calls for another."""
    tree, columns = shapely.STRtree(candidates), _distinct(found)
    for _ in range(4):  # each column that is found may vouch for more
        on_grid = tree.query(_grid_points(columns), predicate="dwithin", distance=0.05)[1]
        columns = _distinct([*columns, *candidates[np.unique(on_grid)]])
    return list(columns)


def _grid_points(columns: NDArray[Any]) -> NDArray[Any]:
    """The fourth corner of each right angle that three columns make, and the next place in each even row."""
    centres, points = shapely.get_coordinates(shapely.centroid(columns)), [np.empty((0, 2))]
    for centre in centres:
        spans = np.hypot(*(centres - centre).T)
        nearest = np.argsort(spans)[:MOST_NEIGHBOURS]
        ways = centres[nearest[(spans[nearest] > SPAN_M[0]) & (spans[nearest] < SPAN_M[1])]] - centre
        one, other = np.nonzero(np.abs(ways @ ways.T) < OFF_GRID_M * np.hypot(*ways.T))
        in_row = np.any(np.linalg.norm(ways[:, None] + ways, axis=2) < OFF_GRID_M, axis=1)
        points += [centre + ways[one] + ways[other], centre + 2 * ways[in_row]]
    return shapely.points(np.concatenate(points))


def _small_shapes(lines: NDArray[Any]) -> NDArray[Any]:
    """Squat rectangles and circles, whether drawn in one line or in several."""
    segments = Segments.of(lines)
    short = shapely.union_all(segments.lines[segments.lengths < 1.5 * SIDE_M[1]][:60_000], grid_size=0.005)
    rings = lines[shapely.is_closed(lines) & (shapely.length(lines) < 4 * SIDE_M[1])]
    faces = shapely.convex_hull([*rings, *polygons_of(shapely.polygonize(shapely.get_parts(short)))])
    faces = faces[shapely.area(faces) > 0.75 * SIDE_M[0] ** 2]
    shapes = [face for face in faces if _is_squat(face)]
    return _distinct(sorted(shapes, key=lambda shape: -shape.area))


def _is_squat(shape: Polygon) -> bool:
    short, long = sides(shape)
    return SIDE_M[0] <= short and long <= min(SIDE_M[1], 2.2 * short) and shape.area > 0.74 * short * long


def _repeated(shapes: NDArray[Any]) -> NDArray[Any]:
    sizes = np.log(shapely.area(shapes))
    least, most = np.searchsorted(np.sort(sizes), [sizes - 0.2, sizes + 0.2])
    return shapes[most - least >= 2]


def _in_rows(shapes: NDArray[Any], unlike: float) -> NDArray[Any]:
    """Those that stand with two like them in a straight row. `unlike` bounds the log of their areas' ratio."""
    centres, areas = shapely.get_coordinates(shapely.centroid(shapes)), shapely.area(shapes)
    keep = np.zeros(len(shapes), dtype=bool)
    for index, centre in enumerate(centres):
        spans = np.hypot(*(centres - centre).T)
        others = np.flatnonzero(
            (spans > SPAN_M[0]) & (spans < SPAN_M[1]) & (np.abs(np.log(areas / areas[index])) < unlike)
        )
        ways, spans = centres[others] - centre, spans[others]
        # In line, on opposite sides, and evenly spaced.
        in_line = np.abs(cross(ways[:, None], ways[None])) < 0.08 * (spans[:, None] + spans)
        even = (ways @ ways.T < 0) & (np.abs(np.log(spans[:, None] / spans)) < 0.3)
        if len(row := others[np.any(in_line & even, axis=1)]):
            keep[[index, *row]] = True
    return shapes[keep]
