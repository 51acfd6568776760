"""Makes each subplan's placements into furnished spaces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.annex import annexes, narrow_strips
from qbiq_dagster.engine.optimise.plots import Plot, aisles_of, plots_of
from qbiq_dagster.engine.optimise.rooms import furnish_room, well_shaped
from qbiq_dagster.engine.optimise.settings import Setting
from qbiq_dagster.engine.optimise.walls import GRADE_SHARE
from qbiq_dagster.engine.optimise.zones import Surroundings, furnish_zone
from qbiq_dagster.engine.partition.subplans import Subplan
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.features import NARROW_FORECOURT_M
from qbiq_dagster.engine.score.placement import Candidate, Placement
from qbiq_dagster.geometry.shapes import Array, Box
from qbiq_dagster.model.layout import Door, Piece
from qbiq_dagster.model.standards import DOOR_M

APPROACH_M = 1.15  # before a door that is set back from the corridor: its landing, and a way past
TOUCHING_M = 0.02
OVERLAP_M2 = 0.01  # no more than rounding


class Fitted(NamedTuple):
    plot: Plot
    polygon: Polygon
    doors: tuple[Door, ...] = ()
    pieces: Sequence[Piece] = ()  # none yet for a zone, which is furnished once the rooms round it stand
    approach: Polygon | None = None  # open floor kept clear to reach it


@dataclass
class Cut:
    """What stands in one subplan, or in all of them."""

    spaces: list[Fitted] = field(default_factory=list)
    aisles: list[Polygon] = field(default_factory=list)
    failures: list[Placement] = field(default_factory=list)

    @property
    def approaches(self) -> list[Polygon]:
        return [space.approach for space in self.spaces if space.approach]


def _approach(site: Site, plot: Plot, doors: Sequence[Door]) -> Polygon | None:
    """Straight out to the corridor across a narrow, clear forecourt, or else along the fronts."""
    x0, _, x1, _ = plot.outline.bounds
    if not (forecourt_m := plot.placement.near_m):
        return None
    if len(doors) == 1 and forecourt_m < NARROW_FORECOURT_M:
        start, _, end, _ = plot.frame.localised(doors[0].opening).bounds
        straight = plot.frame.rectangle(Box(start, -forecourt_m, end, 0))
        if start > plot.frontage[0] and end < plot.frontage[1] and not site.all_columns.intersects(straight):
            return straight
    return plot.frame.rectangle(Box(x0, -APPROACH_M, x1, 0))


def _fitted(site: Site, plot: Plot) -> Fitted | None:
    polygon, set_back = plot.polygon, plot.placement.near_m > 0
    if not site.room_bounds.contains(polygon) or not well_shaped(plot.required, plot.outline):
        return None
    if not plot.required.standard.enclosed:
        return Fitted(plot, polygon, approach=_approach(site, plot, ()))
    reach = (-np.inf, np.inf) if set_back else plot.frontage
    furnished = furnish_room(site, plot.required, plot.frame, plot.outline, reach, plot.placement.door_end)
    return furnished and Fitted(plot, polygon, *furnished, _approach(site, plot, furnished[0]))


def _frontage(subplan: Subplan, corridors: BaseGeometry) -> tuple[float, float]:
    """The stretch where a door has its landing on the corridor, which is shorter where the corridor bends."""
    steps = LineString([subplan.frame.point(x, -DOOR_M) for x in (0, subplan.frontage_m)])
    xs = subplan.frame.to_local(shapely.get_coordinates(steps.intersection(corridors)))[:, 0]
    return (xs.min(), xs.max()) if len(xs) else (0, subplan.frontage_m)


def _cut_subplan(
    site: Site,
    programme: Programme,
    subplan: Subplan,
    frontage: tuple[float, float],
    candidate: Candidate,
    walls: Array,
) -> Cut:
    cut = Cut()
    for placement, (left, right) in zip(candidate, walls.tolist()):
        cut.aisles += aisles_of(programme, subplan, placement, left, right)
        for plot in plots_of(programme, subplan, frontage, placement, left, right):
            if space := _fitted(site, plot):
                cut.spaces.append(space)
            else:
                cut.failures.append(placement)
    return cut


def _keeps_to_grade(larger: Fitted, spaces: Sequence[Fitted]) -> bool:
    """Whether an office that has grown is still one size with its grade, or at least not the largest of them."""
    grade = larger.plot.required.grade
    areas = [space.polygon.area for space in spaces if grade and space.plot.required.grade == grade]
    return len(areas) < 2 or larger.polygon.area <= max(*areas, (1 + 2 * GRADE_SHARE) * min(areas))


def _take_in_strips(site: Site, corridors: BaseGeometry, cut: Cut) -> None:
    spaces = cut.spaces
    tree, approaches = shapely.STRtree([space.polygon for space in spaces]), shapely.MultiPolygon(cut.approaches)
    for strip in narrow_strips(site, [corridors, *tree.geometries, *cut.aisles]):
        beside = tree.query(strip, predicate="dwithin", distance=TOUCHING_M).tolist()
        if approaches.intersects(strip.buffer(-TOUCHING_M / 2)) or not any(spaces[number].doors for number in beside):
            continue
        for annex in annexes(site, {number: spaces[number].plot for number in beside}, strip):
            larger = {number: space for number, plot in annex.items() if (space := _fitted(site, plot))}
            polygons = [larger.get(number, spaces[number]).polygon for number in beside]
            if (
                len(larger) == len(annex)
                and shapely.area(polygons).sum() < shapely.union_all(polygons).area + OVERLAP_M2
                and all(_keeps_to_grade(space, spaces) for space in larger.values())
            ):
                for number, space in larger.items():
                    spaces[number] = space
                break


def _furnish_zones(site: Site, corridors: BaseGeometry, cut: Cut) -> None:
    rooms, zones = ([space for space in cut.spaces if bool(space.doors) == walled] for walled in (True, False))
    around = Surroundings(site, corridors, shapely.MultiPolygon([room.polygon for room in rooms]))
    shapely.prepare([around.rooms, corridors])
    used: list[Setting] = []
    cut.spaces = rooms
    for zone in zones:
        if pieces := furnish_zone(around, zone.plot.required, zone.plot.frame, zone.plot.outline, used):
            cut.spaces.append(zone._replace(pieces=pieces))
        else:
            cut.failures.append(zone.plot.placement)


def cut_spaces(
    site: Site,
    programme: Programme,
    corridors: BaseGeometry,
    subplans: Sequence[Subplan],
    candidates: Sequence[Candidate],
    choices: Sequence[Sequence[Array]],
) -> Cut:
    """`choices` holds sets of walls for each subplan; a later one is used only if it loses fewer spaces."""
    whole = Cut()
    for subplan, candidate, walls in zip(subplans, candidates, choices):
        if not candidate:
            continue
        along = partial(_cut_subplan, site, programme, subplan, _frontage(subplan, corridors), candidate)
        cut = along(walls[0])
        for other in walls[1:]:
            if cut.failures:
                cut = min(cut, along(other), key=lambda each: len(each.failures))
        whole.spaces += cut.spaces
        whole.aisles += cut.aisles
        whole.failures += cut.failures
    _take_in_strips(site, corridors, whole)
    _furnish_zones(site, corridors, whole)
    return whole
