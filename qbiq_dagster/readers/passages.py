"""The doorways and narrow passages that join a floor's large parts, which must not be filled as scraps are."""

from dataclasses import replace

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.shapes import grown, opened
from qbiq_dagster.readers.doors import PASSAGE_M, finding_at

LEAST_DOORWAY_M = 0.65
LEAST_PASSAGE_M = 1.25  # the least corridor, with a little to spare
WIDENED_M = PASSAGE_M + 0.1
MOST_DEPTH_M = 1.5  # of a doorway, through its wall


def with_passages(floor: Floor, least_part_m2: float) -> tuple[Floor, BaseGeometry]:
    """The floor with as few doorways widened as let a corridor reach all its parts, and what must stay open."""
    parts = np.array(polygons_of(opened(floor.free, PASSAGE_M), least_part_m2), dtype=object)
    if len(parts) < 2:
        return floor, Polygon()
    necks = polygons_of(opened(floor.free, LEAST_DOORWAY_M).difference(grown(shapely.union_all(parts), 0.001)))
    links = [(neck, ends) for neck in necks if len(ends := np.flatnonzero(shapely.dwithin(neck, parts, 0.01))) > 1]
    group, kept = np.arange(len(parts)), []
    for may_widen in (False, True):
        for neck, ends in sorted(links, key=lambda link: -link[0].area):
            if may_widen and len(set(group[ends])) < 2:
                continue
            cut = _widening(neck, parts[ends]) if may_widen else Polygon()
            walls = tuple(part for wall in floor.walls for part in polygons_of(wall.difference(cut)))
            tried = replace(floor, walls=walls) if may_widen else floor
            ways = polygons_of(opened(tried.free.intersection(grown(neck, 2 * PASSAGE_M)), LEAST_PASSAGE_M))
            for way in (each for each in ways if each.intersects(neck)):
                if len(joined := ends[shapely.area(shapely.intersection(way, parts[ends])) > 0.1]) > 1:
                    group[np.isin(group, group[joined])] = group[joined[0]]
                    kept.append(way)
                    sentence = "The doorway at {} is too narrow for a corridor. It is assumed that it can be widened."
                    floor = tried.noting(
                        *[finding_at(neck.centroid, "doorway_widened", sentence, "confirm")] * may_widen
                    )
    return floor, shapely.union_all([Polygon(), *kept])


def _widening(neck: Polygon, parts: np.ndarray) -> Polygon:
    """The opening that a corridor needs, straight through a doorway."""
    start, end = shapely.get_coordinates(shapely.centroid(shapely.intersection(grown(neck, 0.02), parts[:2])))
    if not 0 < (depth := np.hypot(*(end - start))) < MOST_DEPTH_M:
        return Polygon()
    beyond = 0.1 * (end - start) / depth
    return shapely.LineString([start - beyond, end + beyond]).buffer(WIDENED_M / 2, cap_style="flat")
