"""Finds the strips too narrow to use that moving walls could not shut, and the spaces that could take them in."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.plots import Plot
from qbiq_dagster.engine.optimise.rooms import well_shaped
from qbiq_dagster.geometry.segments import edges_of, lengths_of
from qbiq_dagster.geometry.shapes import Box, grown, largest_part, narrow_parts, opened, polygons_of

NARROW_M = 1.06  # a metre, once the walls beside it are counted
LEAST_STRIP_M2 = 0.25  # anything smaller is not noticed
LEAST_TAKEN = 0.85  # of a strip; taking less only leaves a worse one
HAIR_M = 0.002  # closes the seams that rounding leaves between shapes
SHORT_WALL_M = 1.0  # a new wall shorter than this is a jog

Annex = dict[int, Plot]  # plots that have grown, by their numbers


def narrow_strips(site: Site, taken: Sequence[BaseGeometry]) -> list[Polygon]:
    rest = site.planned.difference(shapely.union_all(grown(taken, HAIR_M)))
    return polygons_of(opened(narrow_parts(rest, NARROW_M, HAIR_M), 10 * HAIR_M), LEAST_STRIP_M2)


def _short_walls(site: Site, polygon: Polygon) -> int:
    edges = edges_of(polygon)
    return int(np.sum((lengths_of(edges) < SHORT_WALL_M) & ~site.on_edge(edges.mean(axis=1))))


def _grown_into(site: Site, plot: Plot, strip: Polygon) -> Iterator[tuple[float, Plot, float]]:
    """The direction, the new plot and the area gained, for each side but the front on which it can grow."""
    (x0, y0, x1, y1), local = plot.outline.bounds, plot.frame.localised(grown(strip, HAIR_M))
    reaches = Box(x0, y0, x1 + NARROW_M, y1), Box(x0, y0, x1, y1 + NARROW_M), Box(x0 - NARROW_M, y0, x1, y1)
    for quarter, reach in enumerate(reaches):
        gained = largest_part(local.intersection(shapely.box(*reach)))
        if gained.area < LEAST_STRIP_M2 / 4:
            continue
        joined = grown(shapely.union_all(grown([plot.outline, gained], 3 * HAIR_M)), -3 * HAIR_M)
        larger = plot._replace(outline=largest_part(joined).simplify(4 * HAIR_M))
        if (
            larger.outline.area > plot.outline.area + gained.area / 2
            and well_shaped(plot.required, larger.outline)
            and site.room_bounds.contains(larger.polygon)
            and (
                not plot.required.standard.enclosed
                or _short_walls(site, larger.polygon) <= _short_walls(site, plot.polygon)
            )
        ):
            yield plot.frame.angle + quarter * math.pi / 2, larger, gained.area


def annexes(site: Site, plots: dict[int, Plot], strip: Polygon) -> list[Annex]:
    """The ways that the plots on one side of a strip could share it, those that keep best to their sizes first."""
    sides: dict[int, Annex] = defaultdict(dict)
    taken: dict[int, float] = defaultdict(float)
    for number, plot in plots.items():
        for direction, larger, area in _grown_into(site, plot, strip):
            side = round(math.degrees(direction)) % 360
            sides[side][number] = larger
            taken[side] += area
    whole = [annex for side, annex in sides.items() if taken[side] > LEAST_TAKEN * strip.area]
    return sorted(whole, key=lambda annex: max(plot.outline.area / plot.required.most_m2 for plot in annex.values()))
