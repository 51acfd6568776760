"""A layout drawn on its floor."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import affinity

from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.model.alternative import Alternative, Partition
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import PIECE_KINDS, Layout, Piece, footprints
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.changes import change_marks
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.hatching import hatch
from qbiq_dagster.writers.drawing.labels import Lettering, label_spaces
from qbiq_dagster.writers.drawing.marks import DoorMark, Label, Shapes
from qbiq_dagster.writers.drawing.shell import ARROW_M, BuildingShell, draw_shell
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.teams import TeamLook, name_plates, room_marks, team_looks, territories
from qbiq_dagster.writers.drawing.work import floor_marks, standing_walls
from qbiq_dagster.writers.names import tag_key
from qbiq_dagster.writers.units import Units

LABEL_MM = 1.8
VAST_PIECES = 2_500
DESK_GAP_M = 0.1  # so that desks without outlines can still be counted
ESCAPE_PLAN_MM = 150  # about the size at which one is shown
LEGIBLE_GROWTH = 2.0  # past which the doors' names would be too small to read
HATCH_MM = 2.5
ARROW_MM = 4.0
DOT_MM = 1.0  # where the longest walk starts


@dataclass(frozen=True, eq=False)
class Drawing:
    """The fields are in the order in which they are drawn, with the shell's own parts below and above them."""

    shell: BuildingShell
    fills: Sequence[Shapes] = ()
    pieces: Sequence[Piece] = ()
    doors: Sequence[DoorMark] = ()
    walls: Sequence[Shapes] = ()
    overlays: dict[str, Sequence[Shapes]] = field(default_factory=dict)
    plates: Sequence[Shapes] = ()  # behind the names of teams
    labels: Sequence[Label] = ()
    tag_key: Sequence[str] = ()
    teams: Mapping[str, TeamLook] = field(default_factory=dict)

    @property
    def is_vast(self) -> bool:
        """Whether a picture of all of it could not show a chair, and would be slow to draw if it tried."""
        return len(self.pieces) > VAST_PIECES

    @property
    def marks(self) -> list[str]:
        """The overlays that are always shown, such as a revision's."""
        return [name for name in self.overlays if name not in ("daylight", "escape")]

    @property
    def marks_and_route(self) -> list[str]:
        """Those of a drawing that leaves on its own."""
        return [*self.marks, "escape"]


def draw_entry(results: Results, entry: Entry, units: Units, *, squared: bool = True, sizes: bool = True) -> Drawing:
    """An alternative as its documents show it: square to the sheet, and with its rooms' dimensions."""
    teams = [team.name for team in results.brief.teams]
    drawing = draw_plan(results.floor, entry.alternative, units, teams, squared=squared, sizes=sizes)
    marks = change_marks(results, entry)
    return replace(drawing, overlays=drawing.overlays | {"changes": marks}) if marks else drawing


def draw_plan(
    floor: Floor,
    alternative: Alternative,
    units: Units,
    teams: Iterable[str] = (),
    *,
    squared: bool = False,
    sizes: bool = False,
) -> Drawing:
    shell, layout, route = draw_shell(floor, squared), alternative.layout, alternative.worst_route
    doors, looks = _doors(layout), team_looks(layout, teams)
    bodies = wall_bodies(alternative.partitions, doors)
    glazed = np.array([partition.glazed for partition in alternative.partitions], dtype=bool)
    walls, work = [Shapes(style.GLAZED, bodies[glazed]), Shapes(style.SOLID, bodies[~glazed])], alternative.work
    start = shapely.buffer(shapely.get_point(route, 0), min(0.18, DOT_MM * shell.pen), quad_segs=4)
    steps = shapely.get_coordinates(shapely.segmentize(route, 0.3))
    route_steps = shapely.linestrings(np.stack([steps[:-1], steps[1:]], axis=1))
    plates = list(name_plates(layout, looks, shell))
    obstacles = [*floor.columns, *(plate.geometry for plate, _ in plates)]
    in_the_way = np.concatenate([layout.footprints, _swings(doors), route_steps, shapes(obstacles)])
    labels = label_spaces(
        layout, in_the_way, floor.free, Lettering(LABEL_MM * shell.pen, shell.sheet.angle, units), sizes
    )
    return Drawing(
        shell,
        fills=[*_fills(layout, looks, shell), *(floor_marks(work, layout, floor.fit_out) if work else ())],
        pieces=sorted(layout.pieces, key=lambda piece: PIECE_KINDS[piece.type] != "chair"),  # it tucks under its table
        doors=doors,
        walls=standing_walls(work) if work else walls,
        overlays={
            "daylight": [shell.daylight, *_desks_by_daylight(alternative)],
            "escape": [Shapes(style.ROUTE, route), Shapes(style.ROUTE_END, start)] if route else [],
        },
        plates=[plate for plate, _ in plates],
        labels=[*labels, *(label for _, label in plates)],
        tag_key=tag_key(layout, {label.text for label in labels}),
        teams=looks,
    )


def _fills(layout: Layout, looks: Mapping[str, TeamLook], shell: BuildingShell) -> Iterator[Shapes]:
    yield from territories(layout, looks)
    if spare := [each.polygon for each in layout.spare]:
        yield Shapes(style.SPARE, spare)
        yield Shapes(
            style.SPARE_HATCH, [line for area in spare for line in hatch(area, shell.sheet, HATCH_MM * shell.pen)]
        )
    yield Shapes(style.CORRIDOR, shapely.union_all(layout.corridors))
    for use in style.PURPOSES.values():
        if polygons := [space.polygon for space in layout.spaces if style.USE_OF_TYPE[space.type] is use]:
            yield Shapes(use, polygons)
    yield from room_marks(layout, looks)


def _desk_tops(drawing: Drawing, team: str | None) -> NDArray[Any]:
    desks = (piece for piece in drawing.pieces if piece.type == "desk" and piece.team == team)
    return footprints([desk._replace(width=desk.width - DESK_GAP_M, depth=desk.depth - DESK_GAP_M) for desk in desks])


def overview(drawing: Drawing) -> Drawing:
    """For showing a floor small. PDF viewers draw every line a pixel wide, which turns furniture to soot."""
    looks = {None: style.DISTANT_DESK} | {team: Style("A-FURN", look.colour) for team, look in drawing.teams.items()}
    desks = [Shapes(look, _desk_tops(drawing, team)) for team, look in looks.items()]
    others = [piece for piece in drawing.pieces if PIECE_KINDS[piece.type] == "furniture"]
    fills = [*drawing.fills, *desks, Shapes(style.DISTANT_FURNITURE, footprints(others))]
    walls = [Shapes(look._replace(stroke=None, fill=look.stroke), bodies) for look, bodies in drawing.walls]
    return Drawing(
        replace(drawing.shell, labels=()), fills, walls=walls, overlays=drawing.overlays, teams=drawing.teams
    )


def escape_plan(drawing: Drawing) -> Drawing:
    """Only what bears on the way out, with lines and arrows that read when the whole floor is shown small."""
    shell = drawing.shell
    left, low, right, high = shell.bounds
    growth = max(1.0, max(right - left, high - low) / ESCAPE_PLAN_MM / shell.pen)
    corridors = [Shapes(style.ESCAPE_CORRIDOR, each) for look, each in drawing.fills if look == style.CORRIDOR]
    furniture = footprints([piece for piece in drawing.pieces if PIECE_KINDS[piece.type] != "chair"])
    arrows = [
        Shapes(look, affinity.scale(arrow, *[max(1.0, ARROW_MM * growth * shell.pen / ARROW_M)] * 2))
        for look, arrow in shell.over
        if look in (style.WAY_IN, style.WAY_OUT)
    ]
    over = (*(each for each in shell.over if each.style.layer != style.WAY_IN.layer), *arrows)
    route = [
        Shapes(
            look._replace(weight_mm=growth * look.weight_mm),
            each if look.stroke else each.buffer(growth * shell.pen / 2),
        )
        for look, each in drawing.overlays["escape"]
    ]
    return Drawing(
        replace(shell, over=over, labels=tuple(label for label in shell.labels if growth < LEGIBLE_GROWTH)),
        [*corridors, Shapes(style.FAINT_FURNITURE, furniture)],
        doors=drawing.doors,
        walls=[Shapes(style.FAINT_WALL, bodies) for _, bodies in drawing.walls],
        overlays={"escape": route},
    )


def wall_bodies(partitions: Sequence[Partition], doors: Sequence[DoorMark]) -> NDArray[Any]:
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


def _doors(layout: Layout) -> list[DoorMark]:
    numbers = [number for number, space in enumerate(layout.spaces) for _ in space.doors]
    rooms = [layout.spaces[number] for number in numbers]
    doors = [door for space in layout.spaces for door in space.doors]
    openings = [door.opening for door in doors]
    hinges, latches = (shapely.get_coordinates(shapely.get_point(openings, end)) for end in (0, -1))
    left = (latches - hinges)[:, ::-1] * (-1, 1)
    room_is_left = shapely.contains_xy([room.polygon for room in rooms], (hinges + latches) / 2 + 0.2 * left)
    outward = np.array([door.swing == "out" for door in doors], dtype=bool)
    tips = hinges + np.where((room_is_left != outward)[:, None], left, -left)
    return [
        DoorMark(*door) for door in zip(*(map(tuple, points.tolist()) for points in (hinges, latches, tips)), numbers)
    ]


def _swings(doors: Sequence[DoorMark]) -> NDArray[Any]:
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
