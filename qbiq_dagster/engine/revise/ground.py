"""The floor that spaces can be given, and the scraps of it that they leave."""

from collections.abc import Sequence

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.geometry.arrays import prepared
from qbiq_dagster.geometry.shapes import grown, largest_part, narrow_parts, opened, polygons_of

HAIR_M = 0.007  # an overlap of less is rounding
IN_LINE_M = 0.02
SLIVER_M = 1.0  # empty floor narrower than this is of no use


def cleaned(region: BaseGeometry) -> Polygon:
    """Its largest part, without the hairs that an overlay leaves."""
    return largest_part(opened(region, 0.1).intersection(region).simplify(0.002))


def ground_of(draft: Draft) -> BaseGeometry:
    """The floor that a space could be given, whatever has to make way."""
    fixed = [space.polygon for space in draft.plan.spaces if draft.is_fixed(space)]
    ground = draft.site.planned.difference(shapely.union_all([*draft.plan.corridors, *fixed, draft.screens]))
    return prepared(
        shapely.MultiPolygon(polygons_of(ground.intersection(draft.within) if draft.within else ground, 1.0))
    )


def slivers(draft: Draft, window: BaseGeometry, taken: Sequence[Polygon], under_m: float = SLIVER_M) -> list[Polygon]:
    """The strips of no use that these spaces leave within a window."""
    wider = grown(window, 2 * under_m)
    nearby = [each for each in (*taken, *draft.plan.corridors) if each.intersects(wider)]
    vacant = wider.intersection(draft.site.planned).difference(shapely.union_all(nearby))
    strips = polygons_of(opened(narrow_parts(vacant, under_m, 0.0), 0.04), 0.15)
    return [strip for strip in strips if strip.intersects(window)]
