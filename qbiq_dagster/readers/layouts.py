"""A layout file, ours or another program's, back to its floor and its plan."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import cross, norm, segments_of
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import FitOut
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import MEMBER, floor_from_geojson
from qbiq_dagster.model.layout import PIECE_KINDS, ROUND_TYPES, Door, Layout, Piece, Space, Spare, Wall
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.files import check_file, naming, unknown

FIT_OUT_KINDS = ("room", "zone", "desk", "partition")
PLAIN_TYPES = {"desk": "desk", "chair": "meeting_chair", "furniture": "cabinet"}  # for a type that we do not know
OTHER_NAMES = {"counter": "kitchen", "shelf": "shelving"}


class _Feature(NamedTuple):
    geometry: BaseGeometry
    about: dict[str, Any]


def read_plan(path: Path, brief: Brief | None = None) -> tuple[Floor, Plan]:
    """With a brief, each space answers the first line of its type and name that still wants one."""
    with naming(path), _as_layout_file():
        collection, features, layout = _read(path)
        floor = floor_from_geojson(collection)
        if not layout.corridors and not layout.spaces and not layout.pieces:
            raise InputError("it is an empty floor, with no corridor, space or furniture")
    if brief:
        layout = replace(layout, spaces=tuple(_answering(layout.spaces, brief)))
    return floor.noting(*_unknown_furniture(features["furniture"])), Plan.of(layout)


def read_fit_out(path: Path) -> tuple[FitOut, list[Finding]]:
    """Partitions with no `state` say only what the rooms do."""
    with _as_layout_file():
        _, features, layout = _read(path)
        walls = _walls([each for each in features["partition"] if "state" in each.about])
        doorways = (each.geometry for each in features["doorway"] + features["room_door"])
        if unsound := [
            each.id for each in layout.spaces if not each.polygon.is_valid or (each.enclosed and not each.doors)
        ]:
            raise InputError(f"the space {unsound[0]} of its fit-out has an invalid shape, or is a room with no door")
    return FitOut(layout, walls, tuple(doorways) if walls else ()), list(_unknown_furniture(features["furniture"]))


@contextmanager
def _as_layout_file() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (AttributeError, IndexError, KeyError, TypeError, ValueError, shapely.errors.ShapelyError) as error:
        raise InputError(f"it is not a layout file ({type(error).__name__}: {error})") from error


def _read(path: Path) -> tuple[Any, dict[str, list[_Feature]], Layout]:
    check_file(path, (".geojson", ".json"), limits.GEOJSON_BYTES)
    collection, features = json.loads(path.read_bytes()), defaultdict(list)
    for each in collection["features"]:
        features[each["properties"]["kind"]].append(_Feature(shape(each["geometry"]), each["properties"]))
    layout = _layout(features)
    if collection.get(MEMBER, {}).get("version") == 1:
        layout = replace(layout, spaces=tuple(map(_from_version_1, layout.spaces)))
    return collection, features, layout


def _walls(partitions: list[_Feature]) -> tuple[Wall, ...]:
    return tuple(
        Wall(tuple(start), tuple(end), bool(about.get("glazed")), float(about.get("thickness", PARTITION_M)))
        for line, about in partitions
        for start, end in segments_of(line).tolist()
    )


def _layout(features: dict[str, list[_Feature]]) -> Layout:
    doors = defaultdict(list)
    for opening, about in features["room_door"]:
        doors[about["room"]].append(Door(opening, "out" if about.get("swing") == "out" else "in"))
    spaces, pins = [], set()
    for polygon, about in sorted(features["room"] + features["zone"], key=lambda each: _order(str(each.about["id"]))):
        if about["type"] not in SPACES:
            raise InputError(unknown("type of space", about["type"], SPACES))
        name, label = str(about["id"]), str(about.get("label") or SPACES[about["type"]].label)
        its_doors, tag = tuple(doors[about["id"]]), str(about.get("tag", ""))
        space = Space(name, about["type"], polygon, about["kind"] == "room", label, about.get("line"), its_doors, tag)
        visitors = bool(about.get("visitors", SPACES[space.type].visitors))
        spaces.append(replace(space, team=about.get("team"), visitors=visitors))
        pins |= {name} if about.get("pinned") else set()
    numbers = _desk_numbers([about["id"] for _, about in features["desk"]])
    pins |= {f"desk-{numbers[about['id']]}" for _, about in features["desk"] if about.get("pinned")}
    corridors = tuple(part for each in features["corridor"] for part in shapely.get_parts(each.geometry))
    spare = tuple(Spare(polygon, int(about.get("desks", 0))) for polygon, about in features["spare"])
    screens = _walls([each for each in features["partition"] if each.about.get("screen")])
    return Layout(corridors, tuple(spaces), tuple(_pieces(features, numbers)), frozenset(pins), spare, screens)


def _from_version_1(space: Space) -> Space:
    """It named no swing, and drew a booth's door outward."""
    doors = tuple(replace(door, swing="out") for door in space.doors)
    return replace(space, doors=doors) if space.type == "phone_booth" else space


def _order(name: str) -> tuple[int, str]:
    return len(name), name


def _desk_numbers(ids: list[Any]) -> dict[Any, int]:
    """Those in their ids, where each has one of its own."""
    digits = [str(each).rpartition("-")[2] for each in ids]
    are_ours = all(map(str.isdecimal, digits)) and len(set(map(int, digits))) == len(ids)
    return dict(zip(ids, map(int, digits) if are_ours else range(1, len(ids) + 1)))


def _pieces(features: dict[str, list[_Feature]], numbers: dict[Any, int]) -> Iterator[Piece]:
    chairs = defaultdict(list)
    for chair in features["chair"]:
        chairs[chair.about.get("desk") if chair.about.get("desk") in numbers else None].append(chair)
    for desk in features["desk"]:
        number, its_chairs = numbers[desk.about["id"]], chairs[desk.about["id"]]
        yield _piece(desk, number, its_chairs[0].geometry if its_chairs else None)._replace(team=desk.about.get("team"))
        yield from (_piece(chair, number) for chair in its_chairs)
    yield from (_piece(each, None) for each in chairs[None] + features["furniture"])


def _type(about: dict[str, Any]) -> str | None:
    name = OTHER_NAMES.get(given := str(about.get("type")), given)
    return name if PIECE_KINDS.get(name) == about["kind"] else None


def _piece(feature: _Feature, desk: int | None, user: BaseGeometry | None = None) -> Piece:
    """Our own rings start from the corner that says which way a piece faces. Another's desk faces from its chair."""
    polygon, about = feature
    name = _type(about) or (
        "task_chair" if about["kind"] == "chair" and desk is not None else PLAIN_TYPES[about["kind"]]
    )
    corners = shapely.get_coordinates(polygon)[:-1]
    if name in ROUND_TYPES and len(corners) > 4:
        centre = corners.mean(axis=0)
        (dx, dy), diameter = corners[0] - centre, 2 * float(norm(corners - centre).mean())
        return Piece(name, float(centre[0]), float(centre[1]), diameter, diameter, math.atan2(dy, dx), desk)
    if len(corners) != 4 or not polygon.exterior.is_ccw or polygon.area < 0.99 * polygon.oriented_envelope.area:
        corners = shapely.get_coordinates(shapely.orient_polygons(polygon.oriented_envelope))[:-1]
    centre, sides = corners.mean(axis=0), np.roll(corners, -1, axis=0) - corners
    first = int(np.argmin(cross(sides, user.centroid.coords[0] - corners))) if user else 0
    (dx, dy), width, depth = sides[first], float(norm(sides[first])), float(norm(sides[first - 1]))
    return Piece(name, float(centre[0]), float(centre[1]), width, depth, math.atan2(dy, dx), desk)


def _unknown_furniture(furniture: list[_Feature]) -> Iterator[Finding]:
    if names := sorted({str(about.get("type")) for _, about in furniture if not _type(about)}):
        yield Finding(
            "assumption", "furniture_unknown", f"Furniture of these types is taken for cabinets: {', '.join(names)}."
        )


def _answering(spaces: tuple[Space, ...], brief: Brief) -> Iterator[Space]:
    if any(space.request is not None for space in spaces):  # the file says so itself
        yield from spaces
        return
    placed: Counter[int] = Counter()
    for space in spaces:
        its = [n for n, line in enumerate(brief.spaces) if (line.type, line.team) == (space.type, space.team)]
        wanting = [n for n in its if placed[n] < brief.spaces[n].count]

        def unlike(number: int, space: Space = space) -> tuple[bool, float]:
            standard = brief.spaces[number].standard
            return standard.label != space.label, abs(standard.area_m2 - space.polygon.area)

        line = min(wanting, key=unlike, default=None)
        placed.update([] if line is None else [line])
        yield replace(space, request=line)
