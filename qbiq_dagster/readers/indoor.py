"""Indoor maps: OpenStreetMap's Simple Indoor Tagging, IMDF, and polygons that are simply named.

Such a map is a drawing in all but its format: rooms are stripped, and doors are found from stairs, lifts and WCs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.geojson import KINDS, Shape
from qbiq_dagster.readers.cad.shapes import closed, filled, thickened
from qbiq_dagster.readers.words import matcher, plain, vocabulary

if TYPE_CHECKING:
    from qbiq_dagster.readers.cad.cues import Cue

# What a feature of a map can be, beyond the kinds of a floor file. Each is written "map USE".
CORES = ("map stair", "map lift", "map wc", "map core", "map void")
DOORS = ("map entrance", "map exit", "map door")
EXTENTS = ("map level", "map building")
AREAS = (*EXTENTS, *CORES, "map room")
WALL_M = 0.6  # the widest gap that maps leave between rooms
AT_WALL_M = 1.0
MOST_GAP_M2 = 1.0  # a larger gap between rooms is a hole in the floor
_NAMING_KEYS = ("room", "category", "type", "class", "use", "usage", "layer", "amenity", "name", "label")


@cache
def _words() -> dict[str, Any]:
    known = vocabulary("drawings")
    cores = {
        use: known["labels"][use] + known["map_labels"].get(use, []) for use in ("stair", "lift", "wc", "core", "void")
    }
    return {f"map {use}": matcher(words) for use, words in ({"room": known["labels"]["ignore"]} | cores).items()} | {
        "any room": matcher(known["map_labels"]["room"])
    }


def named_use(text: object) -> str:
    """What a word or a room's name says that a polygon is; empty if nothing."""
    words = plain(text)
    return next((use for use, pattern in _words().items() if pattern.search(words)), "").replace("any ", "map ")


def map_kind(tags: Mapping[str, Any], *, is_area: bool) -> str:
    """What the properties of a feature with no `kind` say that it is; empty if nothing."""
    imdf, indoor = tags.get("feature type"), plain(tags.get("indoor", "no"))
    names = [plain(tags[key]) for key in _NAMING_KEYS if key in tags]
    if not is_area:
        way = plain(tags.get("entrance", tags.get("category", "no") if imdf == "opening" else "no"))
        if way in ("emergency", "emergencyexit", "exit", "service") or plain(tags.get("exit", "no")) != "no":
            return "map exit"
        if way == "pedestrian principal" or (way != "no" and imdf != "opening"):
            return "map entrance"
        if imdf == "opening" or indoor == "door" or "door" in tags or "door" in names:
            return "map door"
    elif "level" in (imdf, indoor):
        return "map level"
    elif indoor in ("wall", "column"):
        return indoor
    elif indoor == "no" and (
        imdf == "footprint" or plain(tags.get("building", tags.get("building part", "no"))) != "no"
    ):
        return "map building"
    if imdf not in (None, "unit"):
        return f"imdf {imdf}"
    if own := next((name.replace(" ", "_") for name in names if name.replace(" ", "_") in KINDS), ""):
        return own if (KINDS[own][1] == "Polygon") == is_area else ""
    uses = [named_use(name) for name in [*names, tags.get("highway", ""), *["stair"] * (tags.get("stairs") == "yes")]]
    # A room's type is surer than its name: a meeting room may be called Atrium.
    is_typed_room = bool(names) and uses[0] == "map room" and names[0] not in ("room", "unit", "space", "area")
    if is_area and not is_typed_room and (use := next((use for use in uses if use in CORES), "")):
        return use
    if is_area and (indoor in ("room", "area", "corridor") or imdf == "unit" or "map room" in uses):
        return "map room"
    return next((f"tagged {key}" for key in ("highway", "landuse", "natural", "leisure", "amenity") if key in tags), "")


def floor_of_map(shapes: Sequence[Shape]) -> tuple[list[Shape], list[Finding]]:
    """The outline and the cores that a map's areas make, in place of them."""

    def of(*kinds: str) -> list[BaseGeometry]:
        return [each.geometry for each in shapes if each.kind in kinds]

    made, findings = [Shape("core", core) for core in of(*CORES)], []
    made += [Shape(f"{use}_outline", room) for use in ("stair", "lift") for room in of(f"map {use}")]
    rooms = shapely.union_all(of(*CORES, "map room"))
    extents: list[BaseGeometry] = []
    if not of("outline"):
        # An extract of a map holds the buildings next door too.
        holding = (
            [each for each in of(kind) if rooms.is_empty or each.intersection(rooms).area > 1] for kind in EXTENTS
        )
        extents = next(filter(None, holding), [])
        if extents or (rooms.area and not any(each.intersection(rooms).area > rooms.area / 2 for each in of(""))):
            outline, source = _outline(shapely.union_all(extents), rooms)
            made += [Shape("outline", part) for part in polygons_of(outline)]
            findings.append(Finding("assumption", "outline_from_map", f"The floor's outline is taken to be {source}."))
    if uses := Counter(each.kind.removeprefix("map ") for each in shapes if each.kind in CORES):
        counts = ", ".join(f"{use} ({count})" for use, count in uses.items())
        findings.append(Finding("assumption", "cores_kept", f"Kept as cores, by their tags or names: {counts}."))
    if count := len(of("map room")):
        sentence = f"{count} rooms and corridors of the map are stripped, and planned as open floor."
        findings.append(Finding("unused", "rooms_stripped", sentence))
    if of(*DOORS):
        sentence = "Of the map's doors, only those in the outer wall and those of stairs, lifts and WCs are used."
        findings.append(Finding("unused", "doors_stripped", sentence, setting="exits"))
    spare = [each for each in shapes if each.kind in EXTENTS and each.geometry not in extents]
    return [each for each in shapes if each.kind not in (*AREAS, *DOORS)] + spare + made, findings


def _outline(extent: BaseGeometry, rooms: BaseGeometry) -> tuple[BaseGeometry, str]:
    """The inner face of the outer wall, as nearly as the map shows it, and what that is in words."""
    if extent.is_empty:
        return filled(closed(rooms, WALL_M), MOST_GAP_M2).simplify(0.02), "that of its rooms together"
    if 0.01 < (wall_m := extent.boundary.distance(rooms)) <= WALL_M:
        return thickened(extent, -wall_m), f"that of the level or building, less an outer wall of {wall_m:.2f} m"
    return extent, "that of the level or building, which may include its outer wall"


def cues_of_map(shapes: Sequence[Shape], outline: BaseGeometry) -> list["Cue"]:
    from qbiq_dagster.readers.cad.cores import Core
    from qbiq_dagster.readers.cad.cues import REACH_M, THROUGH_CORE_M, Cue, core_cues

    doors = [(each.kind, each.geometry.centroid) for each in shapes if each.kind in DOORS]
    outside = [(kind, door) for kind, door in doors if door.distance(outline.boundary) < AT_WALL_M]
    inside = np.array([door for kind, door in doors if (kind, door) not in outside], dtype=object)
    cores = [
        Core(
            kind.removeprefix("map "),
            room,
            True,
            shapely.union_all(inside[shapely.dwithin(room.boundary, inside, WALL_M / 2)]),
        )
        for kind, room, *_ in shapes
        if kind in CORES
    ]
    marked = {"map entrance": ("marked entrance", 0), "map exit": ("marked exit", 4), "map door": ("outside door", 5)}
    cues = [
        Cue(marked[kind][0], door, REACH_M if kind == "map door" else THROUGH_CORE_M, marked[kind][1])
        for kind, door in outside
    ]
    return cues + core_cues(cores, doors_are_drawn=len(inside) > 0)
