"""The plans in a drawing: the ground that each one's outer walls enclose."""

from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad.doorways import outside_swings, thresholds
from qbiq_dagster.readers.cad.footprint import Footprint
from qbiq_dagster.readers.cad.grounds import (
    LEAST_BUILDING_M2,
    LEAST_COLUMNS,
    MOST_CORE_M2,
    OUTER_WALL_M,
    columns_in,
    is_frame,
    with_wings,
    without_grounds,
)
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import INK_M, closed, filled, inked, largest, rings, thickened, wide_parts
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.cad.tidy import tidied

WALL_M = (0.045, 0.66)
USUAL_WALL_M = 0.3
HEAVY_WALL_M = (0.3, 1.0)
GAPS_M = (0.3, 1.3, 2.6, 5.0, 8.0)  # tried in turn, for an outer wall with openings in it
LEAST_PLAN_M2 = 20.0
LEAST_SHARE = 0.15  # of the largest plan; less is an outbuilding, a key plan or a detail
LOOSE_SHARE = 0.6
MOST_SEGMENTS = 20_000


def footprint_round(outline: Polygon, sketch: Sketch) -> Footprint:
    """That of the inner face which the user gave."""
    envelope = thickened(outline, USUAL_WALL_M)
    sketch = sketch.within(thickened(outline, 1.0))
    ink = _named_ink(sketch).union(envelope.difference(outline))
    if not len(sketch.of(*WALLS)):
        ink = ink.union(inked(_likely_walls(sketch, _unknown_segments(sketch, ink))))
    return Footprint(envelope, ink, 0.0)


def _named_ink(sketch: Sketch) -> BaseGeometry:
    built = np.concatenate([sketch.of("column", "entrance", "exit"), outside_swings(sketch, "door")])
    return sketch.wall_ink.union(inked(np.concatenate([built, thresholds(sketch)])))


def find_plans(sketch: Sketch) -> list[Footprint]:
    """Largest first. Names are trusted before pairs of lines, and pairs of lines before single ones."""
    named = _named_ink(sketch)
    if len(given := sketch.lines[sketch.is_given & (sketch.roles == "outline")]):
        return _main([Footprint(plan.envelope, named.union(plan.ink), plan.gap_m) for plan in _enclosed(inked(given))])
    plans = _enclosed(named)
    contents, unknown = _contents(sketch), _unknown_segments(sketch, named)
    if not (_is_whole(plans, contents) and len(sketch.of(*WALLS, "window"))):
        plans = _from_geometry(sketch, named, unknown, contents) or plans
    # With no walls named, one too thick to be known as a pair of lines leaves a bay that only single lines close.
    edges = sketch.of("slab", "outline", "lift", "core", *[UNKNOWN] * (not len(sketch.of(*WALLS))))
    plans = _main([each for plan in _main(plans) for each in without_grounds(_with_bays(plan, edges), sketch)])
    lines = np.concatenate([unknown.lines[unknown.lengths > 0.3], sketch.of(*WALLS, "window"), thresholds(sketch)])
    envelopes = np.array([plan.envelope for plan in plans])
    return [
        with_wings(plan, shapely.union_all([*np.delete(envelopes, index), *plan.grounds, Polygon()]), lines, sketch)
        for index, plan in enumerate(plans)
    ]


def _with_bays(plan: Footprint, edges: NDArray[Any]) -> Footprint:
    """With each small bay that the slab's edge closes, where a stretch of the outer wall is not drawn."""
    envelope, edges = plan.envelope, edges[shapely.length(edges) > 0.2]
    edges = edges[shapely.STRtree(edges).query(envelope.exterior, predicate="dwithin", distance=3.0)]
    whole = filled(closed(envelope.union(inked(edges)), GAPS_M[1]))
    bays = [
        bay
        for bay in polygons_of(wide_parts(whole.difference(envelope), 1.0))
        if bay.area < 0.05 * envelope.area
        and bay.exterior.intersection(thickened(envelope, 0.3)).length > 0.68 * bay.exterior.length
    ]
    return replace(plan, envelope=tidied(largest(closed(shapely.union_all([envelope, *bays]), 1.2)))) if bays else plan


def _unknown_segments(sketch: Sketch, named: BaseGeometry) -> Segments:
    """Those with no role that may be walls: not door leaves, grid lines or treads."""
    unknown = Segments.of(outside_swings(sketch, UNKNOWN)).longest(MOST_SEGMENTS)
    unknown = unknown[~_is_grid(unknown, named)]
    treads = shapely.STRtree(unknown.lines).query(thickened(sketch.stairs, 0.02), predicate="contains")[1]
    return unknown[np.setdiff1d(np.arange(len(unknown)), treads)]


def _likely_walls(sketch: Sketch, unknown: Segments) -> NDArray[Any]:
    return np.concatenate([_paired(unknown), _heavy_walls(sketch.of(UNKNOWN))])


def _from_geometry(
    sketch: Sketch, named: BaseGeometry, unknown: Segments, contents: list[NDArray[Any]]
) -> list[Footprint]:
    plans: list[Footprint] = []
    loose: list[Footprint] = []  # these stand unless slighter lines show a building within them
    ink, walls = named, _likely_walls(sketch, unknown)
    for more in (sketch.of("outline"), walls, sketch.of("slab", "railing"), unknown.lines):
        if len(more):
            ink = ink.union(inked(more))
            plans = [plan for outer in _enclosed(ink) for plan in _unframed(outer, sketch, named, contents)]
            if _is_whole(plans, contents):
                if not loose and _is_loose(_main(plans)[0]):
                    loose = plans
                elif not loose or _is_within(_main(plans)[0], _main(loose)[0], sketch):
                    return plans
    return loose or plans


def _is_within(plan: Footprint, loose: Footprint, sketch: Sketch) -> bool:
    """Whether it is a building inside the other. With no columns, it may as well be a core or a yard."""
    is_smaller = plan.envelope.area < LOOSE_SHARE * loose.envelope.area
    return is_smaller and columns_in(plan.envelope, sketch) >= LEAST_COLUMNS


def _is_loose(plan: Footprint) -> bool:
    """Whether all that it encloses stands well clear of it, as a building of slighter lines would in a kerb."""
    within = plan.ink.intersection(thickened(plan.envelope, -1.5))
    return within.convex_hull.area < LOOSE_SHARE * plan.envelope.area


def _main(plans: list[Footprint]) -> list[Footprint]:
    plans = sorted(plans, key=lambda plan: -plan.envelope.area)
    return [plan for plan in plans if plan.envelope.area >= LEAST_SHARE * plans[0].envelope.area]


def _enclosed(ink: BaseGeometry) -> list[Footprint]:
    """What the ink encloses, closing gaps no wider than it takes to stop the inside leaking out."""
    solid = filled(ink).simplify(0.02)
    tries = [wide_parts(filled(closed(solid, gap)), 1.2) for gap in GAPS_M]
    tries = list(accumulate(tries, shapely.union))  # mitres that cross can lose ground that a narrower closing keeps
    plans: list[Footprint] = []
    for widest in polygons_of(tries[-1]):
        areas = [attempt.intersection(widest) for attempt in tries]
        # Closing a leak gains a whole room at a stroke; closing a recess or the space between two plans gains
        # only ground that is narrower than the gap.
        leaks = [
            wide_parts(areas[-1].difference(area), GAPS_M[-1] + 0.2).area > 0.02 * widest.area
            or wide_parts(areas[step + 1].difference(area), GAPS_M[step + 1] + 0.2).area > 0.01 * widest.area
            for step, area in enumerate(areas[:-1])
        ]
        step = max((step + 1 for step, leak in enumerate(leaks) if leak), default=0)
        for part in polygons_of(areas[step]):
            if part.area >= LEAST_PLAN_M2:
                envelope = largest(thickened(closed(part, 1.6), -INK_M))
                plans.append(Footprint(tidied(envelope), ink, GAPS_M[step]))
    return plans


def _contents(sketch: Sketch) -> list[NDArray[Any]]:
    """Points on each kind of thing that is found indoors."""
    walls = Segments.of(sketch.of(*WALLS, "window"))
    kinds = [
        shapely.points(walls.middles[walls.lengths > 1]),
        shapely.get_point(sketch.of("column"), 0),
        shapely.get_point(sketch.of("furniture")[::10], 0),
        shapely.points(sketch.swings.hinges),
    ]
    return [points for points in kinds if len(points) >= 4]


def _is_whole(plans: list[Footprint], contents: list[NDArray[Any]]) -> bool:
    """Whether these are floors, and not just the cores or a few rooms of a floor whose outer wall was missed."""
    area = thickened(shapely.union_all([plan.envelope for plan in _main(plans)]), 0.5)
    shapely.prepare(area)
    held = [shapely.contains(area, points).mean() for points in contents]
    has_room = any(
        plan.envelope.area > MOST_CORE_M2
        or wide_parts(plan.envelope.difference(plan.ink), 3.0).area > 0.5 * plan.envelope.area
        for plan in plans
    )
    return has_room and min(held, default=1) >= 0.6 and np.mean(held or [1]) >= 0.8


def _unframed(plan: Footprint, sketch: Sketch, named: BaseGeometry, contents: list[NDArray[Any]]) -> list[Footprint]:
    """The plans inside this one, if it is only a title frame or a site's boundary."""
    edge = plan.envelope.exterior
    if named.intersection(edge.buffer(0.2)).area > 0.3 * INK_M * edge.length:
        return [plan]
    inside = thickened(plan.envelope, -1.0)
    loose = [part for part in polygons_of(plan.ink) if inside.contains(part)]
    ink = shapely.MultiPolygon(loose)
    attached = shapely.MultiPolygon([part for part in polygons_of(plan.ink) if part.intersects(edge.buffer(1.0))])
    if not loose or attached.intersection(thickened(ink.convex_hull, -1.0)).area > 0.15 * ink.area:
        return [plan]  # walls run in from it, as they do from an outer wall
    within = [points[shapely.contains(plan.envelope, points)] for points in contents]
    inner = _main(_enclosed(ink))
    if inner and inner[0].gap_m > GAPS_M[2] and plan.rooms.outer_wall_m > OUTER_WALL_M:
        return [plan]  # only a ring of columns, inside a real wall
    if not inner or not _is_whole(inner, [points for points in within if len(points)]):
        return [plan]
    rooms = sum(len(polygons_of(wide_parts(each.envelope.difference(each.ink), 1.2))) for each in inner)
    if rooms < 2 or inner[0].envelope.area < LEAST_BUILDING_M2 or not is_frame(plan, inner, sketch):
        return [plan]
    return [each for outer in inner for each in _unframed(outer, sketch, named, contents)]


def _paired(segments: Segments) -> NDArray[Any]:
    """The lines that have another beside them, a wall's thickness away."""
    segments = segments[segments.lengths > 0.35]
    first, second, apart = segments.beside(WALL_M[1])
    alike = (apart > WALL_M[0]) & (segments.lengths[second] > segments.lengths[first] / 5)
    paired = np.unique(
        np.concatenate([first[alike], second[alike & (segments.lengths[second] < 3 * segments.lengths[first])]])
    )
    return segments.lines[paired]


def _heavy_walls(lines: NDArray[Any]) -> NDArray[Any]:
    """Closed strips, as hatched walls are, that are too thick to be known as pairs of lines."""
    shapes = np.array(rings(lines[shapely.length(lines) > 4]), dtype=object)
    lengths = shapely.length(shapes) / 2
    widths = shapely.area(shapes) / lengths
    is_strip = (widths > HEAVY_WALL_M[0]) & (widths < HEAVY_WALL_M[1]) & (lengths > 7 * widths)  # a table is not
    return shapely.boundary(shapes[is_strip])


def _is_grid(segments: Segments, named: BaseGeometry) -> NDArray[np.bool_]:
    """Long lines that run out into empty paper at both ends, as grid, section and dimension lines do."""
    long = np.flatnonzero(segments.lengths > 6)
    ends = shapely.points(segments.ends[long].reshape(-1, 2))
    others = np.flatnonzero(segments.lengths > 0.7)  # not the ticks and bubbles that such lines end in
    end, other = shapely.STRtree(segments.lines[others]).query(ends, predicate="dwithin", distance=0.7)
    held = shapely.dwithin(named, ends, 0.7)
    held[end[others[other] != long[end // 2]]] = True
    is_grid = np.zeros(len(segments), dtype=bool)
    is_grid[long] = ~held.reshape(-1, 2).any(axis=1)
    return is_grid
