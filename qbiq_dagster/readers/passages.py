"""The doorways and narrow passages that join a floor's large parts, which must not be filled as scraps are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.shapes import thickened, wide_parts
from qbiq_dagster.readers.doors import PASSAGE_M, finding_at

LEAST_DOORWAY_M = 0.65
LEAST_PASSAGE_M = 1.25  # the least corridor, with a little to spare
WIDENED_M = PASSAGE_M + 0.1
MOST_DEPTH_M = 1.5  # of a doorway, through its wall


class _Link(NamedTuple):
    ends: set[int]  # the spaces that it joins
    way: Polygon
    cut: Polygon  # from the walls; empty if it is wide enough as it is


def with_passages(floor: Floor, least_part_m2: float) -> tuple[Floor, BaseGeometry]:
    """The floor with as few doorways widened as let a corridor reach all its parts, and what must stay open."""
    spaces = np.array(polygons_of(wide_parts(floor.free, PASSAGE_M)), dtype=object)
    parts = set(np.flatnonzero(shapely.area(spaces) >= least_part_m2))
    if len(parts) < 2:
        return floor, Polygon()
    group, links = np.arange(len(spaces)), []
    for link in sorted(_links(floor, spaces), key=lambda link: (bool(link.cut), -len(link.ends & parts))):
        groups = group[list(link.ends)]
        if not link.cut or len(set(groups)) > 1:
            group[np.isin(group, groups)] = groups[0]
            links.append(link)
    # A lobby between two parts stays open. A small room that leads nowhere does not.
    while idle := [
        link
        for link in links
        if len(link.ends & parts.union(*(other.ends for other in links if other is not link))) < 2
    ]:
        links.remove(idle[0])
    cuts = [link.cut for link in links if link.cut]
    if cuts:
        cut = shapely.union_all(cuts)
        floor = replace(floor, walls=tuple(part for wall in floor.walls for part in polygons_of(wall.difference(cut))))
    sentence = "The doorway at {} is too narrow for a corridor. It is assumed that it can be widened."
    floor = floor.noting(*(finding_at(cut.centroid, "doorway_widened", sentence, "confirm") for cut in cuts))
    lobbies = [spaces[end] for link in links for end in link.ends - parts]
    return floor, shapely.union_all([Polygon(), *lobbies, *(link.way for link in links)])


def _links(floor: Floor, spaces: np.ndarray) -> Iterator[_Link]:
    for neck in polygons_of(
        wide_parts(floor.free, LEAST_DOORWAY_M).difference(thickened(shapely.union_all(spaces), 0.001))
    ):
        if len(ends := np.flatnonzero(shapely.dwithin(neck, spaces, 0.01))) < 2:
            continue
        near = floor.free.intersection(thickened(neck, 2 * PASSAGE_M))
        for cut in (Polygon(), _widening(neck, spaces[ends])):
            free = near.union(cut.intersection(floor.outline).difference(shapely.union_all([Polygon(), *floor.cores])))
            ways = [way for way in polygons_of(wide_parts(free, LEAST_PASSAGE_M)) if way.intersects(neck)]
            joined = [(set(ends[shapely.area(shapely.intersection(way, spaces[ends])) > 0.1]), way) for way in ways]
            if found := [_Link(own, way, cut) for own, way in joined if len(own) > 1]:
                yield from found
                break


def _widening(neck: Polygon, parts: np.ndarray) -> Polygon:
    """The opening that a corridor needs, straight through a doorway."""
    start, end = shapely.get_coordinates(shapely.centroid(shapely.intersection(thickened(neck, 0.02), parts[:2])))
    if not 0 < (depth := np.hypot(*(end - start))) < MOST_DEPTH_M:
        return Polygon()
    beyond = 0.1 * (end - start) / depth
    return shapely.LineString([start - beyond, end + beyond]).buffer(WIDENED_M / 2, cap_style="flat")
