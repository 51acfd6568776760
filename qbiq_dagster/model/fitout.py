"""What is already built on a floor, and the building work that turns it into a layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import dot, lengths_of, rectangles_along, segments_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.layout import Layout, Wall

LEAST_WALL_M = 0.12  # a shorter stretch is only where two walls meet
JAMB_M = 0.4  # the most that a doorway is widened, on either side
ALONG_M = 0.12  # a built wall's centre line this near to a room's edge is that room's wall, beyond half its thickness


@dataclass(frozen=True, eq=False)
class FitOut:
    layout: Layout  # as built, so it need not be valid; a drawing shows no corridors
    walls: tuple[Wall, ...] = ()  # all that are drawn; none where they are just those of the layout's rooms
    doorways: tuple[LineString, ...] = ()  # the openings in those
    fixed: bool = False  # whether every wall must stay


@dataclass(frozen=True)
class Work:
    """What a layout does with the walls of its floor's fit-out."""

    kept: tuple[Wall, ...]
    removed: tuple[Wall, ...]
    new: tuple[Wall, ...]
    doors_widened: tuple[tuple[float, float], ...] = ()  # where each is

    @property
    def walls_kept(self) -> float:
        """The share, by length, of the built walls that stay."""
        built = length_m(self.kept + self.removed)
        return length_m(self.kept) / built if built else 1.0


def ends_of(walls: Sequence[Wall]) -> Array:
    return np.reshape([wall[:2] for wall in walls], (-1, 2, 2))


def length_m(walls: Sequence[Wall]) -> float:
    return float(lengths_of(ends_of(walls)).sum())


def solids(walls: Sequence[Wall], margin_m: float = 0.0) -> Array:
    """The floor that each stands on, and a margin on both of its faces."""
    half = np.array([wall.thickness / 2 + margin_m for wall in walls])
    return rectangles_along(ends_of(walls), half, half)


def doorways_in(walls: Sequence[Wall], doorways: Sequence[LineString]) -> list[LineString]:
    """Those that one of these walls ends at."""
    ends = shapely.multipoints(ends_of(walls).reshape(-1, 2))
    return [doorway for doorway in doorways if shapely.dwithin(ends, doorway.boundary, JAMB_M)]


def past_jambs(walls: Sequence[Wall], doorways: Sequence[LineString]) -> Array:
    """The floor that each wall stands on, less what could go to widen a doorway in it."""
    openings = Boxes.on(shapely.get_coordinates(doorways).reshape(-1, 2, 2), 0)
    reach = Boxes(openings.centre, openings.half + JAMB_M, openings.along).polygons
    standing, along = solids(walls), Boxes.on(ends_of(walls), 0).along
    for doorway, wall in shapely.STRtree(standing).query(reach, predicate="intersects").T:
        if abs(dot(along[wall], openings.along[doorway])) > 0.9:
            standing[wall] = standing[wall].difference(reach[doorway])
    return standing


def parted(walls: Sequence[Wall], region: BaseGeometry) -> tuple[tuple[Wall, ...], tuple[Wall, ...]]:
    """The stretches of the walls that are inside a region, and those outside it. No stretch is lost."""
    inside: list[Wall] = []
    outside: list[Wall] = []
    lines = shapely.linestrings(ends_of(walls))
    for wall, line, within in zip(walls, lines, shapely.intersection(lines, region)):
        spans = np.sort(shapely.line_locate_point(line, shapely.points(segments_of(within))).reshape(-1, 2), axis=1)
        stops = [0.0]  # outside runs from each even stop to the next
        for start, stop in sorted(spans.tolist()):
            if start - stops[-1] < LEAST_WALL_M and len(stops) > 1:
                stops[-1] = stop
            elif stop - start > min(2.5 * LEAST_WALL_M, 0.5 * line.length):  # or else it only crosses the region
                stops += [0.0 if start < LEAST_WALL_M else start, stop]
        if line.length - stops[-1] < LEAST_WALL_M and len(stops) > 1:
            stops[-1] = line.length
        stops.append(line.length)
        points = [tuple(point) for point in shapely.get_coordinates(line.interpolate(stops)).tolist()]
        for number, (start, stop) in enumerate(pairwise(points)):
            if stops[number + 1] > stops[number]:
                (inside if number % 2 else outside).append(wall._replace(start=start, end=stop))
    return tuple(inside), tuple(outside)


def along_rooms(walls: Sequence[Wall], rooms: Sequence[BaseGeometry]) -> tuple[tuple[Wall, ...], tuple[Wall, ...]]:
    """The stretches of the walls that enclose these rooms, and the rest."""
    edges = shapely.boundary(np.array(rooms, dtype=object))
    along: tuple[Wall, ...] = ()
    rest: tuple[Wall, ...] = ()
    reaches = [round(max(wall.thickness / 2, ALONG_M / 2) + 0.02, 1) for wall in walls]
    for reach in sorted(set(reaches)):
        band = shapely.union_all(shapely.buffer(edges, reach, join_style="mitre"))
        inside, outside = parted([wall for wall, its in zip(walls, reaches) if its == reach], band)
        along, rest = along + inside, rest + outside
    return along, rest
