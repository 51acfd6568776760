"""The paths of a page as the lines that a reader of it sees."""

import math

import cv2
import numpy as np
import shapely

from qbiq_dagster.geometry.shapes import runs_of
from qbiq_dagster.readers.cad.linework import Mark
from qbiq_dagster.readers.sheets.ink import square
from qbiq_dagster.readers.sheets.pdf import LIGHTEST_FILL
from qbiq_dagster.readers.sheets.sheet import Raster, lines_of, sampled

LEAST_VISIBLE = 10  # of 255, between a line and what lies beside it
MOST_CHORD_MM = 5.0
LEAST_BAND_MM = 0.9  # no pen is so wide: such a stroke is a wall, drawn in its thickness


def visible(marks: list[Mark], raster: Raster) -> list[Mark]:
    """What shows on the page. One test serves for clips, masks, hidden layers and the seams within a fill."""
    is_edge = cv2.morphologyEx(raster.grey, cv2.MORPH_GRADIENT, square(3)) > LEAST_VISIBLE
    shows = cv2.dilate(is_edge.view(np.uint8), square(3))
    page = shapely.box(0, 0, *np.multiply(raster.grey.shape[::-1], raster.pixel))
    lines = lines_of(marks)
    is_on = shapely.contains(page, lines)
    parts, part_of = shapely.get_parts(shapely.intersection(lines[~is_on], page), return_index=True)
    owners = np.concatenate([np.flatnonzero(is_on), np.flatnonzero(~is_on)[part_of]])
    lines = np.concatenate([lines[is_on], parts])
    step = max(4 * raster.pixel, shapely.length(lines).sum() / 2e6)
    long_enough = shapely.length(lines) > raster.pixel
    lines, owners = lines[long_enough], owners[long_enough]
    points, line = shapely.get_coordinates(shapely.segmentize(lines, step), return_index=True)
    is_bold = np.array([mark.width > 2 * raster.pixel for mark in marks])[owners[line]]  # its middle is no edge
    pixels = raster.in_pixels(points)
    seen = sampled(shows, pixels) | (is_bold & (sampled(raster.grey, pixels) < LIGHTEST_FILL))
    shares, starts = np.bincount(line, seen) / np.bincount(line), np.searchsorted(line, np.arange(len(lines) + 1))
    kept = []
    for index, (owner, share) in enumerate(zip(owners, shares)):
        mark = marks[owner]
        if share > (0.25 if mark.dashed else 0.85):
            kept.append(mark if is_on[owner] else mark._replace(points=shapely.get_coordinates(lines[index])))
        elif share and not mark.dashed:
            own = slice(starts[index], starts[index + 1])
            for start, stop in runs_of(seen[own] > 0):
                if stop - start > 3:
                    run = shapely.LineString(points[own][start:stop]).simplify(1e-6)
                    kept.append(mark._replace(points=shapely.get_coordinates(run)))
    return kept


def joined(marks: list[Mark]) -> list[Mark]:
    """With each curve in one piece, since many programs write every chord of one as a path of its own."""
    kept: list[Mark] = []
    last = 0.0
    for mark in marks:
        chord = math.dist(*mark.points) if len(mark.points) == 2 else 0.0
        is_next = 0.7 * chord < last < 1.4 * chord and chord < MOST_CHORD_MM and kept[-1].layer == mark.layer
        if is_next and math.dist(kept[-1].points[-1], mark.points[0]) < chord / 10:
            kept[-1] = mark._replace(points=np.vstack([kept[-1].points, mark.points[1:]]))
        elif is_next and math.dist(kept[-1].points[0], mark.points[1]) < chord / 10:
            kept[-1] = mark._replace(points=np.vstack([mark.points[:1], kept[-1].points]))
        else:
            kept.append(mark)
        last = chord
    return kept


def with_bands(marks: list[Mark]) -> list[Mark]:
    """With each wide stroke as its two edges."""
    bands = [mark for mark in marks if mark.width >= LEAST_BAND_MM]
    areas = shapely.buffer(lines_of(bands), [mark.width / 2 for mark in bands], cap_style="flat", join_style="mitre")
    edges = [
        mark._replace(points=shapely.get_coordinates(ring))
        for mark, area in zip(bands, areas)
        for ring in shapely.get_rings(shapely.get_parts(area))
    ]
    return [mark._replace(width=0.0) for mark in (*(each for each in marks if each.width < LEAST_BAND_MM), *edges)]
