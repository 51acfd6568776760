"""Finds the open floor that could be left empty, for growth, and counts the desks that it would hold."""

from collections.abc import Sequence

import shapely
from shapely import Polygon

from qbiq_dagster.assess.scene import SPARE_WIDTH_M
from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import OpenFloor
from qbiq_dagster.engine.optimise.baselines import baselines_round
from qbiq_dagster.engine.optimise.benches import Choices
from qbiq_dagster.engine.optimise.desks import LEAST_END_AISLE_M, USUAL_CLEAR_M, outlines
from qbiq_dagster.engine.optimise.fields import Spacing, share_out
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.geometry.shapes import grown, opened, polygons_of
from qbiq_dagster.model.layout import Spare
from qbiq_dagster.model.plan import Bench
from qbiq_dagster.model.standards import LEAST_CHAIR_ZONE_M

LEAST_DESKS, LEAST_M2 = 4, 11.0
MARGIN_M = 0.02


def _desks_held(site: Site, programme: Programme, floor: OpenFloor, piece: Polygon) -> int:
    spacing = Spacing(*programme.desk_size_m, LEAST_CHAIR_ZONE_M, LEAST_END_AISLE_M, only_daylit=False)
    fields = share_out(site, baselines_round(site, piece, floor.corridors), piece, floor.corridors, spacing)
    return sum(bench.desks for field in fields for bench in Choices(field, even=False).best(programme.row_m))


def room_to_grow(site: Site, programme: Programme, floor: OpenFloor, benches: Sequence[Bench]) -> list[Spare]:
    """Each piece that is wide enough for a bench, the largest first."""
    empty = floor.for_furniture.difference(
        shapely.union_all(outlines(benches, USUAL_CLEAR_M, LEAST_END_AISLE_M, MARGIN_M))
    )
    wide = opened(grown(empty, -MARGIN_M / 2), SPARE_WIDTH_M + MARGIN_M).intersection(empty)
    pieces = [part.simplify(MARGIN_M / 10) for part in polygons_of(wide, LEAST_M2)]
    found = [Spare(piece, _desks_held(site, programme, floor, piece)) for piece in pieces]
    return sorted((each for each in found if each.desks >= LEAST_DESKS), key=lambda each: -each.desks)
