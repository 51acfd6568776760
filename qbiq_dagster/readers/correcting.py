"""A floor with what the user added to it, or took from it."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry
from shapely.ops import substring

from qbiq_dagster.geometry.segments import angles_of, edges_of, lengths_of
from qbiq_dagster.geometry.shapes import Box, Frame, polygons_of
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.shapes import filled, thickened, wide_parts
from qbiq_dagster.readers.corrections import Corrections, area_of, areas_of
from qbiq_dagster.readers.doors import MOST_MOVE_M, finding_at, without_doors
from qbiq_dagster.readers.strays import OUTER_WALL_M, without_strays

POINTING_M = 1.0  # how far from a thing a point that means it may be
COLUMN_M = 0.5  # the side of one that is given by its middle, on a floor with none to copy
_REMOVABLE = ("entrances", "exits", "core_doors", "columns", "windows")
_AREA_SETTINGS = ("outline", "cores", "voids", "floor_areas")


def given_outline(outline: BaseGeometry, corrections: Corrections) -> BaseGeometry:
    """With the floor that was added, and without the voids."""
    if corrections.floor_areas:
        # An area that is drawn by eye may run into the outer wall, which does not move the wall.
        added = areas_of(corrections.floor_areas)
        outline = outline.union(
            thickened(wide_parts(added.difference(outline), OUTER_WALL_M), 0.001).intersection(added)
        )
    if corrections.voids:
        outline = shapely.union_all(polygons_of(outline.difference(areas_of(corrections.voids)), 1.0))
    if outline.is_empty:
        raise question("all_void", "the voids that are given cover all of the floor.", "voids")
    return outline


def check_on_floor(outline: BaseGeometry, corrections: Corrections) -> None:
    """An area that misses the floor is a slip, such as the drawing's own units for metres."""
    whole = outline.union(areas_of(corrections.floor_areas))
    spans = "x {:.0f} to {:.0f} and y {:.0f} to {:.0f}".format(*(outline.bounds[at] for at in (0, 2, 1, 3)))
    for setting, what, within in (
        ("floor_areas", "floor", thickened(outline, OUTER_WALL_M)),
        ("cores", "core", whole),
        ("voids", "void", whole.convex_hull),
        ("columns", "column", thickened(whole, COLUMN_M)),
    ):
        for points in getattr(corrections, setting):
            if not (shape := area_of(points) if len(points) > 1 else Point(points[0])).intersects(within):
                sentence = f"the {what} that is given at {{}} does not touch the floor, which spans {spans}."
                raise InputError(finding_at(shape.centroid, "correction_off_floor", sentence, setting, "question"))


def with_given_shapes(floor: Floor, corrections: Corrections) -> Floor:
    """A void wins over a core, and a core over floor."""
    if corrections.reshapes:
        floor = _with_areas(floor, corrections)
    if corrections.columns:
        check_on_floor(floor.outline, Corrections(columns=corrections.columns))
        columns = [
            area_of(each) if len(each) > 1 else _column_at(Point(each[0]), floor) for each in corrections.columns
        ]
        kept = [column for column in floor.columns if not shapely.intersects(column, columns).any()]
        floor = replace(floor, columns=(*kept, *columns))
    if corrections.windows:
        windows = [part for points in corrections.windows for part in _along_outline(points, floor.outline)]
        findings = tuple(finding for finding in floor.findings if finding.code != "glazing_assumed")
        read = [window for window in floor.windows if window not in floor.assumed]
        floor = replace(floor, windows=(*read, *windows), findings=findings)
    return floor


def _with_areas(floor: Floor, corrections: Corrections) -> Floor:
    outline = floor.outline
    if corrections.outline:  # it is the outer edge: courtyards stay
        outline = area_of(corrections.outline).difference(filled(outline).difference(outline))
    check_on_floor(outline, corrections)
    cleared, outline = areas_of(corrections.floor_areas), given_outline(outline, corrections)
    fields: dict[str, Any] = {
        field: tuple(part for each in getattr(floor, field) for part in _less(each, cleared))
        for field in ("cores", "walls", "neighbours")
    }
    guessed = [part for each in floor.assumed if each.area for part in _less(each, cleared)]
    fields["assumed"] = (*(each for each in floor.assumed if not each.area), *guessed)
    fields["cores"] += tuple(map(area_of, corrections.cores))
    for field in ("stairs", "lifts"):
        fields[field] = tuple(
            each for each in getattr(floor, field) if outline.difference(cleared).intersects(each.centroid)
        )
    changed = without_strays(replace(floor, outline=outline, **fields))
    before, after = floor.free.boundary, changed.free.boundary
    for door in floor.doors:
        if door.distance(after) > door.distance(before) + POINTING_M:
            sentence = "The door at {} is not on the edge of the corrected floor, and is not used."
            changed = without_doors(changed, [door]).noting(finding_at(door, "door_unused", sentence, None, "unused"))
    return changed


def _less(shape: Polygon, cleared: BaseGeometry) -> list[Polygon]:
    return polygons_of(shape.difference(cleared)) if shape.intersects(cleared) else [shape]


def _column_at(point: Point, floor: Floor) -> Polygon:
    """Like the nearest column, or else square to the longest side of the outline."""
    if floor.columns:
        like = min(floor.columns, key=point.distance)
        return shapely.transform(like, lambda corners: corners + point.coords[0] - like.centroid.coords[0])
    edges, half = edges_of(floor.outline), COLUMN_M / 2
    frame = Frame(point.x, point.y, float(angles_of(edges)[lengths_of(edges).argmax()]))
    return frame.rectangle(Box(-half, -half, half, half))


def _along_outline(points: tuple[tuple[float, float], ...], outline: BaseGeometry) -> list[LineString]:
    """The outline from each point to the next, by the shorter way round."""
    ends = shapely.points(points)
    ring = min(shapely.get_rings(shapely.get_parts(outline)), key=lambda each: shapely.distance(each, ends).max())
    pieces = []
    for low, high in map(sorted, pairwise(shapely.line_locate_point(ring, ends))):
        spans = [(low, high)] if high - low <= ring.length / 2 else [(high, ring.length), (0, low)]
        pieces += [substring(ring, start, end) for start, end in spans if end - start > 0.001]
    if not pieces or shapely.distance(ring, ends).max() > MOST_MOVE_M:
        sentence = "the window that is given at {} does not run along the outline."
        raise InputError(finding_at(ends[0], "correction_off_floor", sentence, "windows", "question"))
    return list(shapely.get_parts(shapely.line_merge(shapely.MultiLineString(pieces))))


def with_removals(floor: Floor, corrections: Corrections) -> Floor:
    """Without the door, column or window nearest each point. This comes last, so it is what the picture showed."""
    things = np.array([each for field in _REMOVABLE for each in getattr(floor, field)], dtype=object)
    gone, findings = [], []
    for point in map(Point, corrections.remove):
        # A door in a window, or beside a column, is the harder to point at.
        near = things[shapely.dwithin(point, things, POINTING_M)]
        if len(near):
            gone.append(near[np.argmin(shapely.distance(point, near) - POINTING_M / 2 * (shapely.length(near) == 0))])
        else:
            sentence = "No door, column or window is near {}, so nothing was removed there."
            findings.append(finding_at(point, "nothing_removed", sentence, "remove", "unused"))
    fields: dict[str, Any] = {
        field: tuple(each for each in getattr(floor, field) if each not in gone) for field in ("columns", "windows")
    }
    doors = [each for each in gone if isinstance(each, Point)]
    return replace(without_doors(floor, doors), **fields).noting(*findings)


def noting_lost_floor(floor: Floor, corrections: Corrections) -> Floor:
    """Say so where given floor is too narrow or too cut off to plan."""
    others = shapely.union_all([areas_of(corrections.cores), *floor.neighbours])
    for area in map(area_of, corrections.floor_areas):
        wanted = area.intersection(floor.outline).difference(others)
        if wanted.intersection(floor.free).area < wanted.area / 2:
            sentence = "The floor that is given at {} is too small, or cut off by cores, to be planned."
            floor = floor.noting(finding_at(area.centroid, "floor_unused", sentence, "floor_areas", "unused"))
    return floor


def without_answered(floor: Floor, corrections: Corrections) -> Floor:
    """Without the findings that the corrections settle."""
    areas = areas_of(corrections.cores + corrections.voids + corrections.floor_areas)
    confirmed = shapely.points(np.reshape(corrections.confirm, (-1, 2)))
    by_code = {"no_core": corrections.cores, "no_stair": corrections.exits or corrections.level == 0}

    def is_answered(finding: Finding) -> bool:
        if finding.kind != "assumption" or not finding.place:
            return bool(by_code.get(finding.code))
        place = Point(finding.place)
        if finding.is_doubt and shapely.dwithin(place, confirmed, POINTING_M).any():
            return True
        if finding.setting not in _AREA_SETTINGS:
            return bool(by_code.get(finding.code))
        is_elsewhere = bool(corrections.region) and corrections.region_shape.distance(place) > MOST_MOVE_M
        return is_elsewhere or areas.intersects(place) or (finding.setting == "outline" and bool(corrections.outline))

    doubts = shapely.points(np.reshape([doubt.place or () for doubt in floor.doubts], (-1, 2)))
    sentence = "There is no doubt near {}, so nothing was confirmed there."
    misses = [
        finding_at(point, "nothing_confirmed", sentence, "confirm", "unused")
        for point in confirmed
        if not shapely.dwithin(point, doubts, POINTING_M).any()
    ]
    return replace(floor, findings=tuple(each for each in floor.findings if not is_answered(each))).noting(*misses)
