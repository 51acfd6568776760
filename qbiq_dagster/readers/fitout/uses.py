"""What each built room is used for: by its label, or else by its furniture, or else by its size."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import Point, Polygon, affinity

from qbiq_dagster.geometry.segments import angles_of, lengths_of, segments_of
from qbiq_dagster.geometry.shapes import opened, polygons_of
from qbiq_dagster.model.catalogue import (
    BOOTH,
    MEETING_TYPES,
    OFFICE,
    OFFICE_TYPES,
    OPEN_OFFICE,
    SPACES,
    STORE,
)
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import WINDOW_REACH_M, Floor
from qbiq_dagster.model.layout import Door, Piece, Space, footprints
from qbiq_dagster.readers.briefs.rooms import DESKS, find_type
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.fitout.rooms import Enclosure

FOR_ONE = (BOOTH, "focus", *OFFICE_TYPES)
MOST_WORDS = 5  # longer text is a note, and not a room's name
SHARED_DESKS = 3  # a room with this many is a team's
LARGEST_OFFICE_M2 = 45  # for one
MEETING_SEAT_M2 = 4.5  # the most floor that a meeting room has for each chair
AT_DESKS_M = 1.2  # floor this near a desk is open plan
ZONE_STEPS = {"social": (8.0, 5.0, 2.5, 1.0)}  # times its type's usual area, in the order tried
USUAL_STEPS = (2.5, 1.6, 1.0)


def find_spaces(
    cells: Sequence[Enclosure], pieces: Sequence[Piece], sketch: Sketch, floor: Floor
) -> tuple[list[Space], list[Finding]]:
    """The rooms, then the open spaces that a label names."""
    labels = [
        (text.strip(), type_, point)
        for text, point in zip(sketch.texts, sketch.text_points)
        if len(text.split()) <= MOST_WORDS and (type_ := find_type(text)) and (type_ in SPACES or type_ == DESKS)
    ]
    centres = shapely.points(np.reshape([piece[1:3] for piece in pieces], (-1, 2)))
    spaces: list[Space] = []
    guessed = []
    for polygon, doors in (cell for cell in cells if cell.doors):
        named = next((type_ for _, type_, point in labels if polygon.contains(point)), None)
        inside = Counter(piece.type for piece, is_in in zip(pieces, shapely.contains(polygon, centres)) if is_in)
        type_ = _by_label(named, polygon.area) if named else _by_furniture(inside, polygon.area)
        name = f"S{len(spaces) + 1}"
        if not type_:
            has_window = not floor.glass_assumed and polygon.distance(floor.glass) < WINDOW_REACH_M
            type_ = _by_size(polygon.area, has_window)
            guessed.append(name)
        spaces.append(_space(name, type_, polygon, True, doors))
    desks = footprints([piece for piece in pieces if piece.desk is not None])
    taken = shapely.union_all(shapely.buffer(desks, AT_DESKS_M, join_style="mitre"))
    for _, type_, point in labels:
        cell = next((cell for cell in cells if not cell.doors and cell.polygon.contains(point)), None)
        is_open = type_ in SPACES and not SPACES[type_].enclosed
        if cell and is_open and (zone := _zone(type_, point, cell.polygon.difference(taken))):
            spaces.append(_space(f"S{len(spaces) + 1}", type_, zone, False, ()))
            taken = taken.union(zone)
    sentence = f"Neither a label nor furniture shows the use of {len(guessed)} built rooms, so it is guessed by size."
    return spaces, [Finding("assumption", "use_guessed", sentence, tuple(guessed))] if guessed else []


def _space(name: str, type_: str, polygon: Polygon, enclosed: bool, doors: tuple[Door, ...]) -> Space:
    return Space(name, type_, polygon, enclosed, SPACES[type_].label, None, doors, visitors=SPACES[type_].visitors)


def _nearest(types: Sequence[str], area_m2: float) -> str:
    """One whose range holds the area, and of those the nearest to its aim."""

    def misfit(name: str) -> tuple[float, float]:
        its = SPACES[name]
        return max(its.least_m2 - area_m2, area_m2 - its.most_m2, 0), abs(np.log(area_m2 / its.area_m2))

    return min(types, key=misfit)


def _for_meeting(area_m2: float) -> str:
    return _nearest([name for name in MEETING_TYPES if SPACES[name].furniture == "meeting"], area_m2)


def _by_label(named: str, area_m2: float) -> str:
    """People call any meeting room a conference room, so its size settles which kind it is."""
    if named == DESKS or (named in OFFICE_TYPES and area_m2 > LARGEST_OFFICE_M2):
        return OPEN_OFFICE
    if SPACES[named].least_m2 <= area_m2 <= SPACES[named].most_m2:
        return named
    if named in MEETING_TYPES:
        return _for_meeting(area_m2)
    return _nearest(OFFICE_TYPES, area_m2) if named in OFFICE_TYPES else named


def _by_furniture(inside: Counter[str], area_m2: float) -> str | None:
    desks, chairs = inside["desk"], inside["meeting_chair"]
    if chairs >= max(4, 3 * desks + 1, area_m2 / MEETING_SEAT_M2) and inside["table"]:
        return _for_meeting(area_m2)
    if desks >= SHARED_DESKS or (desks > 1 and area_m2 > SPACES[OFFICE].most_m2):
        return OPEN_OFFICE
    return _nearest(FOR_ONE, area_m2) if desks or (chairs and area_m2 < LARGEST_OFFICE_M2) else None


def _by_size(area_m2: float, has_window: bool) -> str:
    if area_m2 > SPACES["boardroom"].most_m2:
        return OPEN_OFFICE
    if area_m2 < SPACES[STORE].least_m2:
        return BOOTH
    if area_m2 < SPACES[OFFICE].least_m2 or (not has_window and area_m2 < SPACES["meeting"].least_m2):
        return STORE
    return _nearest((OFFICE, "meeting", "conference", "boardroom"), area_m2)


def _zone(type_: str, label: Point, floor: shapely.Geometry) -> Polygon | None:
    """The floor round its label that is in one piece. Where an open space ends is not drawn."""
    standard = SPACES[type_]
    part = min(shapely.get_parts(floor), key=label.distance, default=Polygon())
    for times in ZONE_STEPS.get(standard.purpose, USUAL_STEPS):
        around = label.buffer((times * standard.area_m2) ** 0.5 / 2, cap_style="square")
        around = _squared(around, part)
        wide = opened(part.intersection(around), standard.least_width_m).intersection(part)
        zone = min(polygons_of(wide), key=label.distance, default=Polygon())
        if standard.least_m2 <= zone.area <= standard.most_m2:
            return Polygon(zone.exterior).simplify(0.02)
    return None


def _squared(square: Polygon, floor: Polygon) -> Polygon:
    """Turned to the longest wall near it."""
    sides = segments_of(floor.boundary.intersection(square.buffer(2)))
    if not len(sides):
        return square
    return affinity.rotate(square, angles_of(sides)[lengths_of(sides).argmax()], use_radians=True)
