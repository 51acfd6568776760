"""The building as it stands: drawn once for a floor, and shared by all its alternatives."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.floor import WINDOW_REACH_M, Floor
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.labels import label_box, upright
from qbiq_dagster.writers.drawing.marks import Bounds, Label, Shapes

# A floor gives only the faces of its walls and the middles of its doors, so these sizes are conventions.
OUTER_WALL_M = 0.3
CORE_WALL_M = 0.2
OPENING_M = 1.1

PAPER_MM = (165, 130)  # lines and text are sized as if the plan were this large, within the limits below
PEN_M = (0.08, 0.2)  # a large floor gets a larger sheet rather than a scale past 1:200


@dataclass(frozen=True, eq=False)
class Shell:
    under: tuple[Shapes, ...]  # drawn before the plan
    over: tuple[Shapes, ...]  # and after it
    labels: tuple[Label, ...]
    daylight: Shapes
    bounds: Bounds
    pen: float  # the metres of floor in a millimetre of paper, which sizes lines and text


def _caveat(floor: Floor, door: shapely.Point) -> str:
    return " (no way out)" if door in floor.lift_doors else " (assumed)" if door in floor.assumed else ""


@lru_cache(maxsize=2)
def draw_shell(floor: Floor) -> Shell:
    left, low, right, high = floor.outline.bounds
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
    arrows = [Shapes(marker, _arrow(at, out, inward=marker != style.WAY_OUT)) for marker, _, at, out in doors]

    taken = shapely.union_all([floor.free, walls, windows, *floor.columns, *(arrow.geometry for arrow in arrows)])
    beyond = np.array([[0.8], [1.3]]) + 1.5 * pen  # the arrow
    wanted = [
        [Label(name, x, y, 2.1 * pen, _along(out), marker.fill or style.INK) for x, y in at + beyond * out]
        for marker, name, at, out in doors
        if name
    ]
    voids = [Polygon(ring) for part in shapely.get_parts(floor.outline) for ring in part.interiors]
    for name, areas in (("Core", shapely.get_parts(cores)), ("Void", voids)):
        for area in areas:
            spots = shapely.get_coordinates([at for at in (area.centroid, area.point_on_surface()) if area.covers(at)])
            wanted.append([Label(name, x, y, 2.4 * pen, 0, style.SOFT_INK) for x, y in spots])
    labels = []
    for choices in wanted:
        if label := next((choice for choice in choices if not taken.intersects(label_box(choice))), None):
            labels.append(label)
            taken = taken.union(label_box(label))

    panes = _grown(floor.outline, OUTER_WALL_M / 2).boundary.intersection(windows)
    return Shell(
        under=(Shapes(style.OPEN_PLAN, floor.outline), Shapes(style.CORE, cores)),
        over=(
            Shapes(style.WINDOW, windows),
            Shapes(style.PANE, _lines(panes)),
            Shapes(style.STRUCTURE, walls),
            Shapes(style.COLUMN, floor.columns),
            *arrows,
        ),
        labels=tuple(labels),
        daylight=Shapes(style.DAYLIGHT_REACH, floor.free.intersection(glass.buffer(DAYLIGHT_REACH_M))),
        bounds=taken.union(outer).envelope.buffer(2 * pen, join_style="mitre").bounds,
        pen=pen,
    )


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


def _along(out: NDArray[Any]) -> float:
    return upright(float(np.arctan2(out[0], -out[1])))


def _arrow(at: NDArray[Any], out: NDArray[Any], inward: bool) -> Polygon:
    point, base = (0.1, 0.65) if inward else (0.65, 0.1)
    side = 0.34 * np.array([-out[1], out[0]])
    return Polygon([at + point * out, at + base * out + side, at + base * out - side])
