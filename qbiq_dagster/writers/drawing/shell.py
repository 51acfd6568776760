"""The building as it stands: drawn once for a floor, and shared by all its alternatives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import pi, radians
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import angles_of, edges_of, lengths_of, turn_between
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.floor import WINDOW_REACH_M, Floor
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.hatching import cross, treads
from qbiq_dagster.writers.drawing.labels import label_box, upright
from qbiq_dagster.writers.drawing.marks import Bounds, Label, Shapes
from qbiq_dagster.writers.drawing.style import Style

# A floor gives only the faces of its walls and the middles of its doors, so these sizes are conventions.
OUTER_WALL_M = 0.3
CORE_WALL_M = 0.2
OPENING_M = 1.1
ARROW_M = 0.68  # across, at a door

LONGEST_WALLS = 50  # whose directions are tried
SAME_DIRECTION, CURVE_ASKEW = radians(0.3), radians(5)
SQUARE_SHARE = 0.25  # of its outer wall, that a building with a direction of its own has along or across it
TALL = 1.3  # depth over width, past which a plan gains a larger scale by lying on its side

PAPER_MM = (165, 130)  # lines and text are sized as if the plan were this large, within the limits below
PEN_M = (0.08, 0.2)  # a large floor gets a larger sheet rather than a scale past 1:200


@dataclass(frozen=True, eq=False)
class BuildingShell:
    under: tuple[Shapes, ...]  # drawn before the plan
    over: tuple[Shapes, ...]  # and after it
    labels: tuple[Label, ...]
    daylight: Shapes
    sheet: Frame  # its axes on the floor; all that is drawn stays in the floor's coordinates
    bounds: Bounds  # on the sheet, of all that is drawn
    inside: Bounds  # and of the outline
    pen: float  # the metres of floor in a millimetre of paper, which sizes lines and text


def _caveat(floor: Floor, door: shapely.Point) -> str:
    return " (no way out)" if door in floor.lift_doors else " (assumed)" if door in floor.assumed else ""


def _squared(floor: Floor) -> Frame:
    """Along the direction that the most wall follows, and with a tall building on its side."""
    edges = edges_of(floor.outline)
    angles, lengths = angles_of(edges), lengths_of(edges)
    turns = turn_between(0, angles[np.argsort(-lengths)[:LONGEST_WALLS]], pi / 2)
    turns = np.append(0.0, turns[np.argsort(np.abs(turns))])
    followed = (np.abs(turn_between(turns[:, None], angles, pi / 2)) < SAME_DIRECTION) @ lengths
    if followed.max() < SQUARE_SHARE * lengths.sum():  # a curved building goes by the rectangle round it
        angle = turn_between(0, angles_of(edges_of(shapely.oriented_envelope(floor.outline)))[0], pi / 2)
        angle *= abs(angle) > CURVE_ASKEW
    else:
        angle = turns[np.argmax(followed > 0.98 * followed.max())]
    left, low, right, high = Frame(0, 0, angle).localised(floor.outline).bounds
    return Frame(0, 0, float(angle + (high - low > TALL * (right - left)) * (-pi / 2 if angle > 0 else pi / 2)))


@lru_cache(maxsize=4)
def draw_shell(floor: Floor, squared: bool = False) -> BuildingShell:
    """`squared` turns the building square to the sheet. Otherwise the sheet has the floor's own axes."""
    sheet = _squared(floor) if squared else Frame(0, 0, 0)
    left, low, right, high = inside = sheet.localised(floor.outline).bounds
    pen = float(np.clip(max((right - left) / PAPER_MM[0], (high - low) / PAPER_MM[1]), *PEN_M))
    cores = shapely.union_all(floor.cores)
    outer = _grown(floor.outline, OUTER_WALL_M).difference(floor.outline)
    glass = shapely.line_merge(shapely.multilinestrings(_lines(floor.glass)))
    windows = outer.intersection(glass.buffer(OUTER_WALL_M + WINDOW_REACH_M, cap_style="flat", join_style="mitre"))
    core_walls = cores.difference(_grown(cores, -CORE_WALL_M))
    walls = shapely.union_all([outer.difference(_grown(windows, 1e-4)), core_walls, *floor.walls])

    doors = [
        (marker, name and name + _caveat(floor, door), *on_edge(floor.free, door))
        for marker, name, points in (
            (style.WAY_IN, "Entrance", floor.entrances),
            (style.WAY_OUT, "Exit", floor.exits),
            (style.CORE_DOOR, "", floor.core_doors),
        )
        for door in points
    ]
    gaps = [LineString([at - 0.05 * out, at + (OUTER_WALL_M + 0.05) * out]) for *_, at, out in doors]
    openings = shapely.union_all(shapely.buffer(gaps, OPENING_M / 2, cap_style="flat"))
    walls, windows = walls.difference(openings), windows.difference(openings)
    arrows = [Shapes(marker, door_arrow(at, out, inward=marker != style.WAY_OUT)) for marker, _, at, out in doors]

    shafts = [*floor.stairs, *floor.lifts]
    taken = [floor.free, walls, windows, *floor.columns, *shafts, *(arrow.geometry for arrow in arrows)]
    beyond = np.array([[0.8], [1.3]]) + 1.5 * pen  # the arrow
    wanted = [
        [Label(name, x, y, 2.1 * pen, _along(out, sheet), marker.fill or style.INK) for x, y in at + beyond * out]
        for marker, name, at, out in doors
        if name
    ]
    voids = [Polygon(ring) for part in shapely.get_parts(floor.outline) for ring in part.interiors]
    for name, areas in (("Core", shapely.get_parts(cores)), ("Void", voids)):
        for area in areas:
            clear = area.difference(shapely.union_all(shafts))
            spots = shapely.get_coordinates([at for at in (area.centroid, clear.point_on_surface()) if area.covers(at)])
            wanted.append([Label(name, x, y, 2.4 * pen, sheet.angle, style.SOFT_INK) for x, y in spots])
    labels = []
    for choices in wanted:
        if label := next(
            (choice for choice in choices if not shapely.intersects(taken, label_box(choice)).any()), None
        ):
            labels.append(label)
            taken.append(label_box(label))

    panes = _grown(floor.outline, OUTER_WALL_M / 2).boundary.intersection(windows)
    return BuildingShell(
        under=(Shapes(style.OPEN_PLAN, floor.outline), Shapes(style.CORE, cores)),
        over=(
            *_shafts(style.STAIR, floor.stairs, treads),
            *_shafts(style.LIFT, floor.lifts, cross),
            Shapes(style.WINDOW, windows),
            Shapes(style.PANE, _lines(panes)),
            Shapes(style.STRUCTURE, walls),
            Shapes(style.COLUMN, floor.columns),
            *arrows,
        ),
        labels=tuple(labels),
        daylight=Shapes(style.DAYLIGHT_REACH, floor.free.intersection(glass.buffer(DAYLIGHT_REACH_M))),
        sheet=sheet,
        bounds=tuple(
            (shapely.total_bounds(sheet.localised([outer, *taken])) + 2 * pen * np.array([-1, -1, 1, 1])).tolist()
        ),
        inside=inside,
        pen=pen,
    )


def _shafts(look: Style, areas: Sequence[Polygon], symbol: Callable[[Polygon], list[LineString]]) -> list[Shapes]:
    lines = [line for area in areas for line in symbol(area)]
    return [Shapes(look, areas), Shapes(look._replace(fill=None, weight_mm=0.09), lines)] if areas else []


def _grown(shape: BaseGeometry, by: float) -> BaseGeometry:
    return shape.buffer(by, join_style="mitre", mitre_limit=3)


def _lines(shape: BaseGeometry) -> list[LineString]:
    return [part for part in shapely.get_parts(shape) if part.length]


def on_edge(free: BaseGeometry, door: Point) -> tuple[NDArray[Any], NDArray[Any]]:
    """The door's place on the edge of the free floor, and the way that leads out through it."""
    ring = min(shapely.get_rings(shapely.get_parts(free)), key=door.distance)
    station = ring.project(door)
    before, at, after = shapely.get_coordinates(ring.interpolate((station + np.array([-0.05, 0, 0.05])) % ring.length))
    along_x, along_y = after - before
    out = np.array([along_y, -along_x]) / (np.hypot(along_x, along_y) or 1)
    return at, -out if shapely.contains_xy(free, *(at + 0.02 * out)) else out


def _along(out: NDArray[Any], sheet: Frame) -> float:
    return upright(float(np.arctan2(out[0], -out[1])), sheet.angle)


def door_arrow(at: NDArray[Any], out: NDArray[Any], inward: bool) -> Polygon:
    point, base = (0.1, 0.65) if inward else (0.65, 0.1)
    side = ARROW_M / 2 * np.array([-out[1], out[0]])
    return Polygon([at + point * out, at + base * out + side, at + base * out - side])
