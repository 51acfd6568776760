"""A floor as GeoJSON, and back. This is the exact form; `readers` accepts the looser ones that people have."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any, NamedTuple, get_args

import shapely
from shapely.geometry import mapping, shape
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding, Kind
from qbiq_dagster.model.floor import DrawingFrame, Floor

VERSION = 2
MEMBER = "qbiq"  # the collection's foreign member, for what is not geometry

# Each kind of feature in a floor: its field of Floor, and its type of geometry.
KINDS = {
    "outline": ("outline", "Polygon"),
    "core": ("cores", "Polygon"),
    "column": ("columns", "Polygon"),
    "wall": ("walls", "Polygon"),
    "window": ("windows", "LineString"),
    "entrance": ("entrances", "Point"),
    "exit": ("exits", "Point"),
    "core_door": ("core_doors", "Point"),
    "stair_outline": ("stairs", "Polygon"),
    "lift_outline": ("lifts", "Polygon"),
}


class Shape(NamedTuple):
    """One feature of a floor. A mark is written only where it differs from its default."""

    kind: str
    geometry: BaseGeometry
    assumed: bool = False
    way_out: bool = True  # of an entrance
    neighbour: bool = False  # of a core


MARKS: dict[str, bool] = Shape._field_defaults


def feature(geometry: BaseGeometry, kind: str, **properties: Any) -> dict[str, Any]:
    return {"type": "Feature", "properties": {"kind": kind, **properties}, "geometry": mapping(geometry)}


def floor_shapes(floor: Floor) -> list[Shape]:
    assumed, lifts, neighbours = set(floor.assumed), set(floor.lift_doors), set(floor.neighbours)
    return [
        Shape(kind, part, part in assumed, kind != "entrance" or part not in lifts, part in neighbours)
        for kind, (field, _) in KINDS.items()
        for part in shapely.get_parts(getattr(floor, field))
    ]


def floor_features(floor: Floor) -> list[dict[str, Any]]:
    return [
        feature(
            each.geometry,
            each.kind,
            **{mark: not usual for mark, usual in MARKS.items() if getattr(each, mark) != usual},
        )
        for each in floor_shapes(floor)
    ]


def floor_to_geojson(floor: Floor) -> dict[str, Any]:
    about = {
        "version": VERSION,
        "name": floor.name,
        "level": floor.level,
        "findings": [asdict(finding) for finding in floor.findings],
        "source": asdict(floor.source),
    }
    return {"type": "FeatureCollection", MEMBER: about, "features": floor_features(floor)}


def floor_from_shapes(shapes: Iterable[Shape], **about: Any) -> Floor:
    """The floor made of these shapes. Kinds that are no part of a floor are passed over."""
    shapes = [each for each in shapes if each.kind in KINDS]
    fields: dict[str, Any] = {
        field: tuple(each.geometry for each in shapes if each.kind == kind) for kind, (field, _) in KINDS.items()
    }
    outlines = fields.pop("outline")
    return Floor(
        outlines[0] if len(outlines) == 1 else shapely.union_all(outlines),
        assumed=tuple(each.geometry for each in shapes if each.assumed),
        lift_doors=tuple(each.geometry for each in shapes if each.kind == "entrance" and not each.way_out),
        neighbours=tuple(each.geometry for each in shapes if each.kind == "core" and each.neighbour),
        **fields,
        **about,
    )


def floor_from_geojson(collection: Mapping[str, Any]) -> Floor:
    """The floor in a floor file or a layout file that this package wrote."""
    shapes = [
        Shape(given["kind"], shape(each["geometry"]), **{mark: given[mark] for mark in MARKS if mark in given})
        for each in collection["features"]
        if (given := each["properties"])["kind"] in KINDS
    ]
    return with_member(floor_from_shapes(shapes), collection.get(MEMBER) or {})


def with_member(floor: Floor, about: Mapping[str, Any]) -> Floor:
    """The floor with what its file's foreign member says of it. One written by hand may leave anything out."""
    if (version := about.get("version", VERSION)) not in (1, VERSION):
        sentence = f"it is a floor file of version {version}, and this release reads versions up to {VERSION}"
        raise question("floor_version", sentence)
    if stored := about.get("source"):
        x, y = map(float, stored["origin"])
        sheet_scale = float(stored["sheet_scale"]) if stored.get("sheet_scale") else None
        frame = DrawingFrame(str(stored["units"]), float(stored["metres_per_unit"]), (x, y), sheet_scale)
        floor = replace(floor, source=frame)
    level = floor.level if about.get("level") is None else int(about["level"])
    floor = replace(floor, name=str(about.get("name", floor.name)), level=level)
    if version == 1:
        return _from_version_1(floor, map(str, about["assumptions"]))
    return floor.noting(*map(_finding, about.get("findings", ())))


def _finding(stored: Mapping[str, Any]) -> Finding:
    if stored["kind"] not in get_args(Kind):
        raise ValueError(f"unknown kind of finding {stored['kind']!r}")
    place = (float(stored["place"][0]), float(stored["place"][1])) if stored.get("place") else None
    ids = tuple(map(str, stored.get("ids", ())))
    return Finding(stored["kind"], str(stored["code"]), str(stored["sentence"]), ids, place, stored.get("setting"))


# Version 1 said these things only in words: how its sentence began, the code and setting, and the field of Floor.
_VERSION_1_DOORS = (
    ("The entrance is taken to be at the lift", "entrance_at_lift", "entrances", "lift_doors"),
    ("No entrance is", "entrance_assumed", "entrances", "assumed"),
    ("The part at", "entered_from_neighbour", "entrances", "assumed"),
    ("No stair is drawn", "exit_assumed", "exits", "assumed"),
)
_VERSION_1_PLACE = re.compile(r"\((-?\d+\.\d), (-?\d+\.\d)\)")
_VERSION_1_REACH_M = 0.4  # its places are rounded, and the door of a part stands a little way in from its place


def _from_version_1(floor: Floor, sentences: Iterable[str]) -> Floor:
    for sentence in sentences:
        finding = Finding("assumption", "glazing_assumed" if "presumed glazed" in sentence else "assumed", sentence)
        for start, code, doors, mark in _VERSION_1_DOORS:
            if sentence.startswith(start) and (found := _VERSION_1_PLACE.search(sentence)):
                place = shapely.Point(*map(float, found.groups()))
                for door in getattr(floor, doors):
                    if door.distance(place) < _VERSION_1_REACH_M:
                        floor = replace(floor, **{mark: (*getattr(floor, mark), door)})  # type: ignore[arg-type]
                        without_flag = sentence.replace("; move it with --entrance", "")
                        finding = Finding("assumption", code, without_flag, place=(door.x, door.y), setting=doors)
        floor = floor.noting(finding)
    return floor.noting_glazing()
