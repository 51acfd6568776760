"""A layout drawn on its floor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.model.alternative import Alternative, Partition
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout, Piece, footprints
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.labels import label_spaces
from qbiq_dagster.writers.drawing.marks import Door, Label, Shapes
from qbiq_dagster.writers.drawing.shell import Shell, draw_shell
from qbiq_dagster.writers.names import tag_key
from qbiq_dagster.writers.units import Units

LABEL_MM = 1.8


@dataclass(frozen=True, eq=False)
class Drawing:
    """The fields are in the order in which they are drawn, with the shell's own parts below and above them."""

    shell: Shell
    fills: Sequence[Shapes] = ()
    pieces: Sequence[Piece] = ()
    doors: Sequence[Door] = ()
    walls: Sequence[Shapes] = ()
    overlays: dict[str, Sequence[Shapes]] = field(default_factory=dict)
    labels: Sequence[Label] = ()
    tag_key: Sequence[str] = ()


def draw_plan(floor: Floor, alternative: Alternative, units: Units) -> Drawing:
    shell, layout, route = draw_shell(floor), alternative.layout, alternative.worst_route
    doors = _doors(layout)
    bodies = wall_bodies(alternative.partitions, doors)
    glazed = np.array([partition.glazed for partition in alternative.partitions], dtype=bool)
    start = shapely.buffer(shapely.get_point(route, 0), 0.18, quad_segs=4)
    steps = shapely.get_coordinates(shapely.segmentize(route, 0.3))
    route_steps = shapely.linestrings(np.stack([steps[:-1], steps[1:]], axis=1))
    obstacles = [*layout.footprints, *floor.columns, *_swings(doors), *route_steps]
    fills = [
        Shapes(use, [space.polygon for space in layout.spaces if style.USE_OF_TYPE[space.type] == use])
        for use in style.PURPOSES.values()
    ]
    labels = label_spaces(layout, obstacles, floor.free, LABEL_MM * shell.pen, units)
    return Drawing(
        shell,
        fills=[Shapes(style.CORRIDOR, shapely.union_all(layout.corridors)), *(use for use in fills if use.geometry)],
        pieces=sorted(layout.pieces, key=lambda piece: piece.kind != "chair"),  # a chair tucks under its table
        doors=doors,
        walls=[Shapes(style.GLAZED, bodies[glazed]), Shapes(style.SOLID, bodies[~glazed])],
        overlays={
            "daylight": [shell.daylight, *_desks_by_daylight(alternative)],
            "escape": [Shapes(style.ROUTE, route), Shapes(style.ROUTE_END, start)] if route else [],
        },
        labels=labels,
        tag_key=tag_key(layout, {label.text for label in labels}),
    )


def overview(drawing: Drawing) -> Drawing:
    """For showing a large floor small. PDF viewers draw every line a pixel wide, which turns furniture to soot."""
    desks = Shapes(style.DISTANT_DESK, footprints([piece for piece in drawing.pieces if piece.kind == "desk"]))
    walls = [Shapes(look._replace(stroke=None), bodies) for look, bodies in drawing.walls]
    return Drawing(drawing.shell, [*drawing.fills, desks], walls=walls, overlays=drawing.overlays)


def wall_bodies(partitions: Sequence[Partition], doors: Sequence[Door]) -> NDArray[Any]:
    """Each partition with its thickness. It runs on to close a corner, but stops short at a door."""
    ends = np.array([partition[:2] for partition in partitions]).reshape(-1, 2, 2)
    jambs = shapely.STRtree(shapely.points(np.array([door[:2] for door in doors]).reshape(-1, 2)))
    runs_on = np.ones((len(ends), 2, 1), dtype=bool)
    runs_on.flat[jambs.query(shapely.points(ends).ravel(), "dwithin", 0.02)[0]] = False
    along = ends[:, 1] - ends[:, 0]
    along *= PARTITION_M / 2 / np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    across = along[:, ::-1] * (-1, 1)
    start, end = ends[:, 0] - along * runs_on[:, 0], ends[:, 1] + along * runs_on[:, 1]
    return shapely.polygons(np.stack([start - across, end - across, end + across, start + across], axis=1))


def _doors(layout: Layout) -> list[Door]:
    numbers = [number for number, space in enumerate(layout.spaces) for _ in space.doors]
    rooms = [layout.spaces[number] for number in numbers]
    doors = [door for space in layout.spaces for door in space.doors]
    openings = [door.opening for door in doors]
    hinges, latches = (shapely.get_coordinates(shapely.get_point(openings, end)) for end in (0, -1))
    left = (latches - hinges)[:, ::-1] * (-1, 1)
    room_is_left = shapely.contains_xy([room.polygon for room in rooms], (hinges + latches) / 2 + 0.2 * left)
    outward = np.array([door.swing == "out" for door in doors], dtype=bool)
    tips = hinges + np.where((room_is_left != outward)[:, None], left, -left)
    return [Door(*door) for door in zip(*(map(tuple, points.tolist()) for points in (hinges, latches, tips)), numbers)]


def _swings(doors: Sequence[Door]) -> NDArray[Any]:
    """The square that each leaf sweeps."""
    hinge, latch, tip = np.array([door[:3] for door in doors]).reshape(-1, 3, 2).transpose(1, 0, 2)
    return shapely.polygons(np.stack([hinge, latch, latch + tip - hinge, tip], axis=1))


def _desks_by_daylight(alternative: Alternative) -> list[Shapes]:
    layout = alternative.layout
    numbers = [piece.desk if piece.type == "desk" else None for piece in layout.pieces]
    groups = {style.DAYLIT: alternative.daylit_desks, style.UNLIT: alternative.open_desks - alternative.daylit_desks}
    return [
        Shapes(tone, layout.footprints[np.array([number in desks for number in numbers], dtype=bool)])
        for tone, desks in groups.items()
    ]
