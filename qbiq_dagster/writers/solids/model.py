"""A drawing raised to its heights, and the same cut through to be looked into."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.segments import angles_of, lengths_of
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.shell import BuildingShell
from qbiq_dagster.writers.drawing.symbols import symbol_for
from qbiq_dagster.writers.drawing.work import GLASS_LOOKS, STATUS
from qbiq_dagster.writers.names import piece_name
from qbiq_dagster.writers.solids.furniture import SEAT_M, WOOD, furniture_prisms
from qbiq_dagster.writers.solids.prisms import CEILING_M, DOOR_HEIGHT_M, IN_PLACE, LEAF_M, SLAB_M, Body, Prism

CUT_M = 1.5  # over every desk and screen, and low enough to see into the rooms
COAT_M = 0.002  # between finishes, so that a renderer knows which lies on top
PLASTER, CONCRETE, GLASS, FRAME = "#f6f4ef", "#c9ccce", "#8fc3df59", "#5d9bbd"

_UNIT = shapely.box(-0.5, -0.5, 0.5, 0.5)
_SOLID = (Prism(_UNIT, 0, CEILING_M, PLASTER, style.SOLID.fill),)
_GLAZED = (Prism(shapely.box(-0.5, -0.3, 0.5, 0.3), 0, CEILING_M, GLASS, FRAME),)
_LEAF = (Prism(_UNIT, 0, DOOR_HEIGHT_M, WOOD),)
_LINTEL = (Prism(_UNIT, DOOR_HEIGHT_M, CEILING_M, PLASTER),)


def bodies_of(drawing: Drawing) -> list[Body]:
    """In the floor's coordinates, at full height and with no ceiling."""
    finishes = [(look.fill, plan) for look, plan in drawing.fills if look.fill]
    coats = (Prism(plan, coat * COAT_M, coat * COAT_M, fill) for coat, (fill, plan) in enumerate(finishes, 1))
    hinge, latch, tip = np.array([door[:3] for door in drawing.doors]).reshape(-1, 3, 2).transpose(1, 0, 2)
    bodies = [
        *_building(drawing.shell),
        Body("Floor finishes", tuple(coats), IN_PLACE),
        *(_walls(look, plans) for look, plans in drawing.walls),
        Body("Door", _LEAF, _along(np.stack([hinge, tip], axis=1), LEAF_M)),
        Body("Wall over door", _LINTEL, _along(np.stack([hinge, latch], axis=1), PARTITION_M)),
        *_furniture(drawing),
    ]
    return [body for body in bodies if len(body.places) and body.prisms]


def cut_away(bodies: list[Body]) -> list[Body]:
    return [Body(body.name, prisms, body.places) for body in bodies if (prisms := _cut(body.prisms))]


@lru_cache(maxsize=1024)
def _cut(prisms: tuple[Prism, ...]) -> tuple[Prism, ...]:
    below = [each if each.high <= CUT_M else replace(each, high=CUT_M) for each in prisms if each.low < CUT_M]
    faces = [Prism(each.plan, CUT_M + COAT_M, CUT_M + COAT_M, each.cut, each.cut) for each in below if each.cut]
    return (*below, *faces)


@lru_cache(maxsize=2)
def _building(shell: BuildingShell) -> list[Body]:
    plans = dict((*shell.under, *shell.over))
    windows, walls, floor = plans[style.WINDOW], plans[style.STRUCTURE], plans[style.OPEN_PLAN]
    structure = shapely.union_all([walls, *plans[style.COLUMN]])
    slab = shapely.union_all([floor, windows, walls]).buffer(0.01, join_style="mitre").simplify(0.005)
    panes = shapely.union_all(shapely.buffer(plans[style.PANE], LEAF_M, cap_style="flat", join_style="mitre"))
    parts = {
        "Slab": (Prism(slab, -SLAB_M, -COAT_M, CONCRETE), Prism(floor, 0, 0, style.OPEN_PLAN.fill or PLASTER)),
        "Core": (Prism(plans[style.CORE].difference(structure), 0, CEILING_M, style.CORE.fill or PLASTER),),
        "Existing walls and columns": (Prism(structure, 0, CEILING_M, PLASTER, style.INK),),
        "Windows": (Prism(windows, 0, SEAT_M, PLASTER), Prism(panes, SEAT_M, CEILING_M, GLASS, FRAME)),
    }
    return [
        Body(name, tuple(each for each in prisms if len(each.polygons)), IN_PLACE) for name, prisms in parts.items()
    ]


def _along(lines: NDArray[Any], thickness: float) -> NDArray[Any]:
    """The places that stretch a unit square along each line."""
    return np.column_stack([lines.mean(axis=1), angles_of(lines), lengths_of(lines), np.full(len(lines), thickness)])


def _walls(look: style.Style, plans: Any) -> Body:
    corners = shapely.get_coordinates(plans).reshape(-1, 5, 2)
    middles = (corners[:, :2] + corners[:, [3, 2]]) / 2
    (prism,) = _GLAZED if look in GLASS_LOOKS else _SOLID
    return Body(look.key, (replace(prism, cut=look.stroke) if look in STATUS else prism,), _along(middles, PARTITION_M))


def _furniture(drawing: Drawing) -> Iterator[Body]:
    alike: dict[tuple[str, float, float, str | None], list[tuple[float, ...]]] = {}
    for its_type, x, y, width, depth, angle, _, team in drawing.pieces:
        alike.setdefault((its_type, width, depth, team), []).append((x, y, angle, 1.0, 1.0))
    for (its_type, width, depth, team), places in alike.items():
        look = drawing.teams.get(team or "")
        prisms = furniture_prisms(symbol_for(its_type, width, depth), look and look.desk.fill)
        yield Body(piece_name(its_type) + (f", {look.name}" if look else ""), prisms, np.array(places))
