"""What stays when a floor is stripped to its shell: stairs, lifts, WCs, shafts and voids."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad import symbols, unmarked
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS, label_role
from qbiq_dagster.readers.cad.shapes import closed, clusters, filled, hull, inked, sides, thickened, wide_parts
from qbiq_dagster.readers.cad.survey import MOST_LIFT_M2, MOST_ROOM_M2, Survey

LEAST_LIFT_M = 1.0  # a narrower crossed box is a cupboard


class Core(NamedTuple):
    use: str  # stair, lift, wc, void, courtyard, or core for any other
    shape: Polygon  # with its walls
    enclosed: bool
    doors: BaseGeometry  # each way in; empty if none is drawn
    symbol: BaseGeometry = Polygon()  # what is drawn of the stair or the lift itself, or else its room
    is_guess: bool = False  # known only by its walls


def find_cores(survey: Survey) -> list[Core]:
    spaces: dict[tuple[str, Polygon], bool] = {}  # whether each is enclosed
    drawn: dict[tuple[str, Polygon], list[BaseGeometry]] = defaultdict(list)
    for use, sign, alone in _signs(survey):
        room = _room_of(survey, sign)
        if room is not None and _fills(survey, room, use, sign):
            spaces[use, room] = True
            drawn[use, room] += [_squared(sign.intersection(room))] if sign.area else []
            if alone and not room.contains(thickened(sign, -0.3)):
                spaces[use, _squared(sign)] = True
        elif alone:
            spaces[use, _squared(sign)] = room is None
        elif use == "lift" and not sign.area and (alcove := survey.rooms.alcove(sign)):
            spaces[use, _squared(alcove)] = True
    taken = {space for _, space in spaces}
    signed = set(spaces)
    shafts = thickened(
        shapely.union_all([Polygon(), *(space for use, space in spaces if use in ("stair", "lift"))]), 0.35
    )
    for room in survey.rooms.shapes:
        if ("void", room) in spaces and unmarked.is_courtyard(survey, room):
            spaces["courtyard", room] = spaces.pop(("void", room))
        elif room not in taken and (guess := unmarked.use_by_walls(survey, room)):
            spaces[guess, room] = True
        elif room not in taken and unmarked.is_rest_of_core(survey, room, shafts):
            spaces["core", room] = True
    cores = [
        Core(
            use,
            filled(space) if use == "courtyard" else survey.rooms.with_walls(space),
            enclosed,
            survey.ways_in(space, use),
            shapely.union_all(drawn[use, space] or [space]),
            (use, space) not in signed,
        )
        for (use, space), enclosed in spaces.items()
    ]
    return _with_lift_lobby(_without_passages(cores, survey))


def _without_passages(cores: list[Core], survey: Survey) -> list[Core]:
    """A room with heavy walls is no core if it is the way from one part of the floor to another."""
    through = [
        core for core in cores if core.is_guess and core.use == "core" and len(shapely.get_parts(core.doors)) > 1
    ]
    if not through:
        return cores
    # Bearing walls part a floor as cores do, and their doorways do not.
    solid = [*(core.shape for core in cores), closed(inked(survey.sketch.of("structure")), 0.5)]
    free = wide_parts(survey.rooms.envelope.difference(shapely.union_all(solid)), 0.65)
    parts = polygons_of(free, MOST_ROOM_M2)
    return [core for core in cores if core not in through or shapely.dwithin(core.doors, parts, 0.7).sum() < 2]


def _with_lift_lobby(cores: list[Core]) -> list[Core]:
    """Lifts whose own doors are not drawn are reached by the door of the lobby that most of them stand round."""
    lifts = [core.shape for core in cores if core.use == "lift" and core.doors.is_empty]
    rooms = [
        core for core in cores if core.use == "core" and not core.doors.is_empty and core.shape.area < MOST_ROOM_M2
    ]
    counts = [shapely.dwithin(room.shape, lifts, 0.3).sum() for room in rooms]
    if not any(counts) or counts.count(max(counts)) > 1:
        return cores
    lobby = rooms[counts.index(max(counts))]
    return [core._replace(use="lift", symbol=Polygon()) if core is lobby else core for core in cores]


def _fills(survey: Survey, room: Polygon, use: str, sign: BaseGeometry) -> bool:
    """Whether the sign stands for the whole of the room that it is in."""
    if room is survey.largest and not (use == "void" and survey.is_inner(room) and not survey.has_columns(room)):
        return False
    if use == "void":
        return not sign.area or room.area < 1.5 * sign.area
    return room.area <= max(MOST_ROOM_M2, 3 * sign.area) and not (use == "wc" and _is_other_room(survey, room, sign))


def _room_of(survey: Survey, sign: BaseGeometry) -> Polygon | None:
    if not sign.area:
        return survey.rooms.at(sign, 0.6)
    room = max(survey.rooms.shapes, key=lambda room: room.intersection(sign).area, default=None)
    return room if room is not None and room.intersection(sign).area > 0.25 * sign.area else None


def _signs(survey: Survey) -> Iterator[tuple[str, BaseGeometry, bool]]:
    """Each sign of a core: its use, its shape, and whether that shape is core even with no room around it."""
    sketch = survey.sketch
    for group in clusters([*sketch.stairs, *sketch.of("stair")], 0.6):
        if sides(shape := hull(group))[0] > 0.7 and shape.area > 1.2:
            yield "stair", _drawn_area(group, shape), True
    for use in ("lift", "core", "void"):
        for group in clusters(sketch.of(use), 0.05):
            yield from (
                (use, shape, True) for shape in polygons_of(_drawn_area(group, hull(group))) if shape.area > 0.3
            )
    for box in symbols.crossed_boxes(sketch.of(UNKNOWN, "slab", *WALLS), sketch.lines):
        if sides(box)[0] > LEAST_LIFT_M and sides(box)[1] < 5 * sides(box)[0]:
            yield ("lift" if box.area <= MOST_LIFT_M2 else "void"), box, True
    for hole in unmarked.slab_holes(survey):
        if not (room := _room_of(survey, hole)) or unmarked.use_by_walls(survey, room) != "courtyard":
            yield "void", hole, True
    yield from (("void", well, True) for well in unmarked.wells(survey))
    yield from (("core", island, True) for island in unmarked.islands(survey))
    for group in clusters(sketch.of("wc"), 0.7):
        yield "wc", (shape := hull(group)), shape.area > 5 and sides(shape)[0] > 1.4
    for text, point in zip(sketch.texts, sketch.text_points):
        if (use := label_role(text)) not in (UNKNOWN, "ignore"):
            yield use, point, False


def _is_other_room(survey: Survey, room: Polygon, sign: BaseGeometry) -> bool:
    """Whether a plumbing fixture is only the sink of a kitchen or an office."""
    names = survey.names(room)
    if names:
        return not any(label_role(name) == "wc" for name in names)
    return room.area > 12 + 8 * sign.area and survey.holds(room, "furniture")


def _squared(sign: BaseGeometry) -> Polygon:
    box = shapely.oriented_envelope(sign)
    return box if sign.area > 0.8 * box.area else sign


def _drawn_area(lines: NDArray[Any], around: BaseGeometry) -> BaseGeometry:
    """What the lines enclose, or their hull if they enclose little."""
    area = filled(shapely.union_all(thickened(lines, 0.16)))
    inside = thickened(area, -0.16)
    return inside if len(polygons_of(inside)) == 1 and inside.area > 0.4 * around.area else around
