"""Floor that no corridor could reach or use becomes core, so that what is left can all be planned."""

from dataclasses import replace

import shapely
from shapely import MultiPoint, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.shapes import closed, filled, sides, thickened, wide_parts
from qbiq_dagster.readers.cad.tidy import tidied
from qbiq_dagster.readers.doors import LEAST_PART_M2, PASSAGE_M, parts_worth_planning

LEAST_WALL_M = 0.7
NOWHERE = Polygon()
OVERLAP_M = 0.02  # a core runs this far into the outer wall, so that rounding leaves no hairline between them


def without_scraps(floor: Floor, least_part_m2: float = LEAST_PART_M2, passages: BaseGeometry = NOWHERE) -> Floor:
    """The passages stay open, however narrow."""
    bounds = thickened(floor.outline, OVERLAP_M)
    guesses = MultiPoint(
        [each.representative_point() for each in (*floor.cores, *floor.walls) if each in floor.assumed]
    )
    solid = shapely.union_all(floor.cores)
    # Walls that line a core, or leave only a slot beside it, are part of it.
    massive = polygons_of(wide_parts(closed(shapely.union_all([solid, *floor.walls]), PASSAGE_M), 0.9))
    solid = shapely.union_all([solid, *(part for part in massive if part.intersects(solid))])
    solid = shapely.union_all([tidied(part, 0.35) for part in polygons_of(closed(solid, PASSAGE_M))]).difference(
        passages
    )
    standing = polygons_of(wide_parts(shapely.union_all(floor.walls).difference(thickened(solid, 0.3)), 0.03))
    standing = [part for part in standing if sides(part)[1] > LEAST_WALL_M]
    walls = shapely.union_all(floor.walls).intersection(thickened(shapely.union_all(standing), 0.32))
    floor = replace(floor, walls=tuple(polygons_of(walls.simplify(0.01))))
    free = floor.outline.difference(solid).difference(walls)
    wide = [part for part in polygons_of(wide_parts(free, PASSAGE_M)) if part.area >= LEAST_PART_M2] or [free]
    narrow = polygons_of(free.difference(thickened(shapely.union_all([*wide, passages]), 0.001)))
    # The tip of a sharp corner is narrow too, but does no harm.
    scraps = [
        part
        for part in narrow
        if part.area > 1e-4 and (shapely.dwithin([solid, walls], part, 0.01).any() or part.area > 4)
    ]
    floor = _with_cores(floor, [solid, *thickened(scraps, 0.005)], bounds)
    main, *others = parts_worth_planning(floor)
    kept = [main, *(part for part in others if part.area >= least_part_m2)]
    lost = [part for part in polygons_of(floor.free) if part not in kept]
    floor = _with_neighbours_apart(_with_cores(floor, [*floor.cores, *thickened(lost, OVERLAP_M)], bounds))
    # What was made from a guess is a guess.
    remade = [each for each in (*floor.cores, *floor.walls) if each not in floor.assumed and each.intersects(guesses)]
    return replace(floor, assumed=(*floor.assumed, *remade))


def _with_neighbours_apart(floor: Floor) -> Floor:
    """Cores that touch were merged, but a neighbour's floor is not one of the building's cores."""
    if not floor.neighbours:
        return floor
    solid, theirs = shapely.union_all(floor.cores), thickened(shapely.union_all(floor.neighbours), 2 * OVERLAP_M)
    neighbours = tuple(polygons_of(solid.intersection(theirs)))
    return replace(floor, cores=(*polygons_of(solid.difference(theirs)), *neighbours), neighbours=neighbours)


def _with_cores(floor: Floor, shapes: list[Polygon], bounds: Polygon) -> Floor:
    solid = filled(shapely.union_all(shapes), LEAST_PART_M2).intersection(bounds)
    cores = tuple(part.simplify(0.012) for part in polygons_of(solid) if part.intersection(floor.outline).area > 1e-3)
    solid = shapely.union_all(cores)
    walls = tuple(wall for wall in floor.walls if wall.difference(solid).area > 0.02)
    columns = tuple(
        column
        for column in floor.columns
        if not wide_parts(column.intersection(floor.outline).difference(solid), 0.06).is_empty
    )
    return replace(floor, cores=cores, walls=walls, columns=columns)
