"""The straight lines that a scheme's corridors may run on."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import shapely

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.arcs import Arc
from qbiq_dagster.engine.partition.bands import OFFICE_BAND_M, choose_bands
from qbiq_dagster.engine.partition.parameters import Parameters
from qbiq_dagster.engine.partition.walls import QUARTER, FloorWall, walls_of
from qbiq_dagster.geometry.segments import angles_of, lengths_of, rectangles_along, segments_of, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, grown

OVERRUN_M = 24.0  # how far a line runs past the wall that it follows
TOO_CLOSE_M = 2.6
IN_LINE_M = 1.0
DOOR_PRICE = 1.1
INNER_PRICE, LINK_PRICE = 1.15, 1.25  # a line that follows no wall is taken only where it is needed
SIDESTEP_PRICE, LEFT_DOOR_PRICE = 3.0, 4 * DOOR_PRICE  # last resorts
OFFICE_DISCOUNT = 0.75  # a line that gives offices their band is preferred
PRICE_SPREAD = 0.12  # of its logarithm, so that schemes break ties differently
LONG_WALL_M = 18  # a shorter one has no inner rows or cross links
PARALLEL = math.radians(5)  # lines that differ by less look parallel on a plan
MOST_ASKEW = math.radians(16)  # of a corridor that still seems to leave its door square
ARC_PRICE = 0.4  # so low that a scheme which is offered an arc takes it, although the way round is longer
ON_CURVE_M = 2.0  # a wall this near a curved facade is one of its tangents
INSIDE_RING_M = 6.0  # a row of rooms, and half of the corridor on either side
LAP_M = 0.001  # of one chord over the next, so that they cross
DODGES_M = np.array([0, 0.1, -0.1, 0.25, -0.25, 0.45, -0.45, 0.7, -0.7, 1.0, -1.0, 1.25, -1.25])


@dataclass
class CentreLine:
    angle: float
    offset: float
    start: float
    end: float
    price: float  # of a metre of corridor on it
    own: tuple[float, float] = (-math.inf, math.inf)  # beyond this it follows no wall, and costs more
    on_arc: bool = False
    left_reach_m: float = math.inf

    def seen_from(self, other: "CentreLine", along: float) -> tuple[float, float]:
        """A point of this line, as a distance along the other and a distance to its left."""
        cos, sin = math.cos(self.angle - other.angle), math.sin(self.angle - other.angle)
        return along * cos - self.offset * sin, along * sin + self.offset * cos - other.offset


@lru_cache(maxsize=8)
def door_starts(site: Site, width: float) -> list[tuple[float, Array]]:
    """For each door, the direction and the start of a corridor that leaves it square and fits."""
    edges = shapely.linestrings(site.segments)
    angles, known = angles_of(site.segments), [wall.angle for wall in walls_of(site)]
    starts = []
    for door in site.floor.doors:
        edge = int(np.argmin(shapely.distance(door, edges) - 0.05 * np.minimum(lengths_of(site.segments), 2)))
        on_edge = shapely.get_coordinates(shapely.shortest_line(edges[edge], door))[0]
        square = angles[edge] + QUARTER
        turns = sorted({round(turn_between(square, angle, QUARTER), 9) for angle in known[:6]}, key=abs)
        options = [
            (square + turn, on_edge + shift * unit(angles[edge]))
            for turn in [*(turn for turn in turns[:1] if abs(turn) < MOST_ASKEW), 0.0, *turns[:2]]
            for shift in (0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45, 0.6, -0.6)
        ]
        fits = [
            shapely.contains(site.roomy, rectangles_along(stubs, width / 2, width / 2))
            for length in (5.0, 2.5, 1.2)
            for stubs in [np.array([[at + 0.45 * unit(way), at + length * unit(way)] for way, at in options])]
        ]
        askew = np.array([abs(way - square) > MOST_ASKEW for way, _ in options])
        starts.append(options[int(np.argmax(np.array([0.4, 1, 1]) @ fits - 1.2 * askew))])
    return starts


@lru_cache(maxsize=256)
def _column_corners(site: Site, angle: float) -> tuple[Array, Array]:
    """How far each is along a direction, and to its left."""
    corners = site.column_segments[:, 0]
    return corners @ unit(angle), corners @ unit(angle + QUARTER)


def _dodged(site: Site, line: CentreLine, width: float, outward_only: bool) -> CentreLine:
    """Moves the whole line, as little as will clear the most columns."""
    along, across = _column_corners(site, line.angle)
    across = across[(along > line.start + OVERRUN_M * 0.7) & (along < line.end - OVERRUN_M * 0.7)] - line.offset
    hits = (np.abs(across - DODGES_M[:, None]) < width / 2 - 0.02).sum(axis=1)
    penalty = np.where(DODGES_M < 0, 9 if outward_only else 1.3, 1) * np.abs(DODGES_M)
    line.offset += float(DODGES_M[(hits + penalty).argmin()])
    return line


def _chords(arc: Arc) -> Iterator[CentreLine]:
    """An arc with two ends runs straight on from them, to meet other lines."""
    chords = segments_of(arc.centre)
    for number, (chord, angle) in enumerate(zip(chords, angles_of(chords).tolist())):
        start, end = (chord @ unit(angle)).tolist()
        before, after = (
            OVERRUN_M if number == at and not arc.centre.is_closed else LAP_M for at in (0, len(chords) - 1)
        )
        offset = float(chord[0] @ unit(angle + QUARTER))
        yield CentreLine(angle, offset, start - before, end + after, ARC_PRICE, (start, end), True, arc.inner_reach_m)


def _middle(wall: FloorWall, offset: float) -> shapely.Point:
    return shapely.Point((wall.start + wall.end) / 2 * unit(wall.angle) + offset * unit(wall.angle + QUARTER))


def _is_tangent(wall: FloorWall, arcs: Sequence[Arc]) -> bool:
    return any(arc.facade.dwithin(_middle(wall, wall.offset), ON_CURVE_M) for arc in arcs)


def _cuts_across(wall: FloorWall, offset: float, arcs: Sequence[Arc]) -> bool:
    """Whether a line beside this wall lies well inside a ring, where rooms need a straight frontage."""
    rings = [shapely.Polygon(arc.centre) for arc in arcs if arc.centre.is_closed]
    return any(grown(ring, -INSIDE_RING_M).contains(_middle(wall, offset)) for ring in rings)


def _wall_lines(
    site: Site, parameters: Parameters, arcs: Sequence[Arc], random: np.random.Generator
) -> list[CentreLine]:
    walls = walls_of(site)[: 22 + int(site.planned.area / 600)]
    if not walls:
        return []
    half = parameters.corridor_m / 2

    lengths = np.array([wall.length for wall in walls]) ** 3
    grain = walls[random.choice(len(walls), p=lengths / lengths.sum())].angle

    def square(wall: FloorWall) -> bool:
        return abs(turn_between(grain, wall.angle, QUARTER)) < PARALLEL

    def beside(wall: FloorWall, offset: float, price: float) -> CentreLine:
        line = CentreLine(wall.angle, offset, wall.start - OVERRUN_M, wall.end + OVERRUN_M, price)
        return line if square(wall) else replace(line, own=(wall.start - 3, wall.end + 3))

    bands, inner, links = [], [], []
    for wall, band in zip(walls, choose_bands(site, walls, grain, parameters, random)):
        offset = (wall.offset + band if band else wall.innermost) + half
        price = 1.0 if not wall.glazed else parameters.core_pull * (OFFICE_DISCOUNT if band == OFFICE_BAND_M else 1)
        price = ARC_PRICE if _cuts_across(wall, offset, arcs) else price
        line = _dodged(site, beside(wall, offset, price), parameters.corridor_m, not band)
        if not _is_tangent(wall, arcs):
            bands.append((wall.length * random.uniform(0.6, 1.4) / price, line))
        if wall.length > LONG_WALL_M and square(wall):
            for row in (1, 2, 3):
                further = beside(wall, line.offset + row * (parameters.block_m + parameters.corridor_m), INNER_PRICE)
                inner.append((row, _dodged(site, further, parameters.corridor_m, False)))
            count = max(1, round((wall.end - wall.start) / parameters.cross_link_m))
            for along in wall.start + (np.arange(count) + random.uniform(0.3, 0.7)) * (wall.end - wall.start) / count:
                link = CentreLine(
                    wall.angle + QUARTER, -along, wall.offset - OVERRUN_M, wall.offset + 2 * OVERRUN_M, LINK_PRICE
                )
                links.append(_dodged(site, link, parameters.corridor_m, False))
    bands.sort(key=lambda entry: -entry[0])
    inner.sort(key=lambda entry: entry[0])
    return [line for _, line in bands + inner] + links


def _absorbs(kept: CentreLine, line: CentreLine, within_m: float) -> bool:
    """Lengthens a line to stand in for another that is nearly the same, if it is."""
    if abs(turn_between(kept.angle, line.angle, math.pi)) > PARALLEL:
        return False
    (first, aside), (last, other_aside) = sorted(line.seen_from(kept, end) for end in (line.start, line.end))
    if abs(aside + other_aside) / 2 > within_m or first > kept.end or last < kept.start:
        return False
    kept.price = min(kept.price, max(line.price, DOOR_PRICE))
    kept.start, kept.end = min(kept.start, first), max(kept.end, last)
    return True


def candidate_lines(
    site: Site, parameters: Parameters, arcs: Sequence[Arc], random: np.random.Generator
) -> tuple[list[CentreLine], Array]:
    """The lines, and the point on its own line at which each door is met."""
    lines: list[CentreLine] = []
    sidesteps = []
    doors = door_starts(site, parameters.corridor_m)
    for angle, at in doors:
        along, offset = float(at @ unit(angle)), float(at @ unit(angle + QUARTER))
        lines.append(
            CentreLine(
                angle, offset, along, along + 2 * OVERRUN_M, LEFT_DOOR_PRICE if parameters.leave_doors else DOOR_PRICE
            )
        )
        # Ways to one side, for a door that faces a column.
        for out in (parameters.corridor_m / 2 + 0.02, random.uniform(2, 4.5)):
            sidesteps.append(CentreLine(angle - QUARTER, along + out, -offset - 12, -offset + 12, SIDESTEP_PRICE))
    for line in _wall_lines(site, parameters, arcs, random):
        apart = [IN_LINE_M if parameters.leave_doors else TOO_CLOSE_M] * len(doors) + [TOO_CLOSE_M] * len(lines)
        if not any(_absorbs(kept, line, within_m) for kept, within_m in zip(lines, apart)):
            lines.append(line)
    for line in lines:
        line.price *= math.exp(random.normal(0, PRICE_SPREAD))
    return lines + sidesteps + [chord for arc in arcs for chord in _chords(arc)], np.array([at for _, at in doors])
