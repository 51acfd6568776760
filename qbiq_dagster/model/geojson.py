"""A floor as GeoJSON, and back. This is the exact form; `readers` accepts the looser ones that people have."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

import shapely
from shapely.geometry import mapping, shape
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor, Source

VERSION = 1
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
}


def feature(geometry: BaseGeometry, kind: str, **properties: Any) -> dict[str, Any]:
    return {"type": "Feature", "properties": {"kind": kind, **properties}, "geometry": mapping(geometry)}


def floor_shapes(floor: Floor) -> list[tuple[str, BaseGeometry]]:
    """Every shape of the floor, with its kind."""
    return [(kind, part) for kind, (field, _) in KINDS.items() for part in shapely.get_parts(getattr(floor, field))]


def floor_features(floor: Floor) -> list[dict[str, Any]]:
    return [feature(geometry, kind) for kind, geometry in floor_shapes(floor)]


def floor_to_geojson(floor: Floor) -> dict[str, Any]:
    sentences = [finding.sentence for finding in floor.findings]
    about = {"version": VERSION, "name": floor.name, "assumptions": sentences, "source": asdict(floor.source)}
    return {"type": "FeatureCollection", MEMBER: about, "features": floor_features(floor)}


def floor_from_shapes(shapes: Iterable[tuple[str, BaseGeometry]], **about: Any) -> Floor:
    """The floor made of these shapes. Kinds that are no part of a floor are passed over."""
    shapes = list(shapes)
    fields: dict[str, Any] = {
        field: tuple(geometry for its_kind, geometry in shapes if its_kind == kind)
        for kind, (field, _) in KINDS.items()
    }
    outlines = fields.pop("outline")
    return Floor(outlines[0] if len(outlines) == 1 else shapely.union_all(outlines), **fields, **about)


def about_floor(collection: Mapping[str, Any]) -> dict[str, Any]:
    """The name, assumptions and source that `floor_to_geojson` stored, if any."""
    if (about := collection.get(MEMBER)) is None:
        return {}
    if about["version"] != VERSION:
        raise InputError(f"it is a floor file of version {about['version']}, and this release reads version {VERSION}")
    stored = about["source"]
    x, y = map(float, stored["origin"])
    source = Source(str(stored["units"]), float(stored["metres_per_unit"]), (x, y))
    findings = tuple(Finding("assumption", "assumed", str(each)) for each in about["assumptions"])
    return {"name": str(about["name"]), "findings": findings, "source": source}


def floor_from_geojson(collection: Mapping[str, Any]) -> Floor:
    """The floor in a floor file or a layout file that this package wrote."""
    features = [each for each in collection["features"] if each["properties"]["kind"] in KINDS]
    shapes = ((each["properties"]["kind"], shape(each["geometry"])) for each in features)
    return floor_from_shapes(shapes, **about_floor(collection))
