"""A floor's fit-out, in the parts that the stages weigh."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.work import built_walls
from qbiq_dagster.geometry.segments import segments_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.fitout import LEAST_WALL_M, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import UNNUMBERED, Piece, Space, Wall
from qbiq_dagster.model.plan import Bench, Plan, stations_of

THICK_M = 0.17  # a thicker wall stands out beyond the partition on its room's edge


@dataclass(frozen=True, eq=False)
class Standing:
    plan: Plan
    walls: tuple[Wall, ...]
    doorways: tuple[LineString, ...]
    fixed: bool

    @property
    def rooms(self) -> list[Space]:
        return [space for space in self.plan.spaces if space.enclosed]

    @property
    def last_desk(self) -> int:
        return max((piece.desk or 0 for piece in self.plan.layout.pieces), default=0)

    @property
    def stations(self) -> Array:
        return stations_of([desk for bench in self.plan.benches for desk in bench.desks])


def cut_by(walls: Sequence[Wall], clear: BaseGeometry, margin: float) -> Iterator[Wall]:
    """What is left of the walls once nothing stands in a region. The margin is in thicknesses, for a slanting cut."""
    for wall, is_hit in zip(walls, shapely.intersects(clear, solids(walls))):
        if not is_hit:
            yield wall
            continue
        rest = LineString(wall[:2]).difference(clear.buffer(margin * wall.thickness))
        for start, end in segments_of(rest).tolist():
            if math.dist(start, end) > LEAST_WALL_M:
                yield wall._replace(start=tuple(start), end=tuple(end))


def numbered(plan: Plan, last: int) -> Plan:
    """With a number of its own for each desk that has none, or that of a desk before it, and for its chair."""
    taken = {UNNUMBERED}
    last = max([last, *(piece.desk or 0 for piece in plan.layout.pieces)])

    def renumbered(pieces: Iterable[Piece]) -> Iterator[Piece]:
        nonlocal last
        numbers: dict[int | None, int] = {}
        for piece in pieces:
            if piece.kind == "desk" and piece.desk in taken:
                numbers[piece.desk] = last = last + 1
            taken.add(piece.desk or UNNUMBERED)
            yield piece._replace(desk=numbers.get(piece.desk, piece.desk))

    furniture = {name: tuple(renumbered(pieces)) for name, pieces in plan.furniture.items()}
    return replace(plan, benches=tuple(Bench(tuple(renumbered(b.pieces))) for b in plan.benches), furniture=furniture)


@lru_cache(maxsize=2)
def built_on(floor: Floor) -> Standing:
    """It answers no line of the new brief yet."""
    fit_out = floor.fit_out
    assert fit_out
    layout = replace(
        fit_out.layout,
        spaces=tuple(replace(space, request=None) for space in fit_out.layout.spaces),
        pins=frozenset(),
    )
    return Standing(Plan.of(layout), built_walls(floor), fit_out.doorways, fit_out.fixed)
