"""GeoJSON: the project's own floor files, and what a GIS or geojson.io saves."""

import json
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor, Source
from qbiq_dagster.model.geojson import KINDS, MEMBER, Shape, floor_from_shapes, with_member
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.files import naming, unknown
from qbiq_dagster.readers.quantities import METRES_PER_UNIT, UNIT_NAMES
from qbiq_dagster.readers.words import plain

MOST_SPAN_DEGREES = 0.1  # nothing this small is a floor in metres
MOST_COLUMN_M2 = 2.5
Shapes = list[tuple[str, BaseGeometry]]


def read_geojson(path: Path, units: str | None) -> Floor:
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON, or is cut short: {error}") from error
    try:
        about: dict[str, Any] = {"name": path.stem}
        shapes = _all_shapes(_features(document))
        crs = (document.get("crs") or {}).get("properties", {}).get("name")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError("it is not GeoJSON: a FeatureCollection, a Feature or a Polygon is expected") from error
    if not any(kind in ("outline", "") and geometry.area for kind, geometry in shapes):
        raise InputError("it has no outline: a Polygon whose kind is 'outline', or one with no kind")
    geometries = np.array([geometry for _, geometry in shapes])
    notes = []
    if units:
        scale = METRES_PER_UNIT[units]
        geometries = shapely.transform(geometries, lambda points: points * scale)
        about["source"] = Source(units, scale)
        notes.append(f"Units are {UNIT_NAMES[units]}, as given.")
    elif system := _map_system(geometries, crs):
        geometries, note = _to_ground_metres(geometries, system)
        notes.append(note)
    shapes, guesses = _with_kinds([(kind, geometry) for (kind, _), geometry in zip(shapes, geometries)])
    floor = floor_from_shapes([Shape(*each) for each in shapes], **about)
    return with_member(floor, document.get(MEMBER) or {}).assuming(*notes, *guesses)


def _features(document: dict[str, Any]) -> list[dict[str, Any]]:
    if document["type"] == "FeatureCollection":
        return document["features"]
    return [document if document["type"] == "Feature" else {"geometry": document}]


def _all_shapes(features: list[dict[str, Any]]) -> Shapes:
    shapes, vertices = [], 0
    for number, feature in enumerate(features, 1):
        for kind, geometry in _shapes(number, feature):
            if (vertices := vertices + shapely.get_num_coordinates(geometry)) > limits.FLOOR_VERTICES:
                raise InputError(f"it has more than the limit of {limits.FLOOR_VERTICES:,} vertices")
            shapes.append((kind, geometry))
    return shapes


def _shapes(number: int, feature: dict[str, Any]) -> Iterator[tuple[str, BaseGeometry]]:
    """The feature's simple shapes, each with its kind: empty if it has none."""
    properties = {key.strip().lower(): value for key, value in (feature.get("properties") or {}).items()}
    kind = plain(properties.get("kind") or "").replace(" ", "_")
    with naming(f"feature {number}" + f" ({kind})" * bool(kind)):
        if kind and kind not in KINDS:
            if get_close_matches(kind, KINDS, cutoff=0.8):
                raise InputError(unknown("kind", kind, KINDS))
            yield kind, shapely.Point()
            return
        if not feature.get("geometry"):
            if kind:
                raise InputError("it has no geometry")
            return
        for part in shapely.get_parts(shapely.get_parts(_geometry(feature["geometry"]))):
            yield kind, _checked(part, kind)


def _geometry(given: dict[str, Any]) -> BaseGeometry:
    try:
        with np.errstate(invalid="ignore"):
            geometry = shapely.force_2d(shape(given))
    except (shapely.errors.ShapelyError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"its coordinates are malformed or not finite ({error})") from error
    if not np.all(np.abs(shapely.get_coordinates(geometry)) < 1e12):
        raise InputError("it has coordinates that are not finite, or absurdly large")
    if geometry.is_empty:
        raise InputError("it has no coordinates")
    return geometry


def _checked(geometry: BaseGeometry, kind: str) -> BaseGeometry:
    wanted = KINDS[kind][1] if kind else None
    if geometry.geom_type == "LineString" and geometry.is_closed and wanted != "LineString" and geometry.length:
        geometry = shapely.Polygon(geometry.coords)
    if wanted and geometry.geom_type != wanted:
        raise InputError(f"it is a {geometry.geom_type}, and should be a {wanted}")
    if not geometry.is_valid:
        reason = shapely.is_valid_reason(geometry)
        raise InputError(f"it crosses itself: {reason}" if "ntersection" in reason else f"it is not valid: {reason}")
    return geometry


def _map_system(geometries: Any, crs: str | None) -> str | None:
    """The map coordinate system that the shapes are in, if any."""
    west, south, east, north = shapely.total_bounds(geometries)
    if max(-west, east) <= 180 and max(-south, north) <= 90 and north - south < MOST_SPAN_DEGREES:
        return "OGC:CRS84"
    # A GIS labels plain metres as longitude and latitude when it was told no better.
    return None if str(crs).endswith(("None", "CRS84", "4326")) else str(crs)


def _to_ground_metres(geometries: Any, system: str) -> tuple[Any, str]:
    import pyproj

    try:
        to_degrees = pyproj.Transformer.from_crs(pyproj.CRS.from_authority(*_authority(system)), 4326, always_xy=True)
        west, south, *_ = shapely.total_bounds(geometries)
        longitude, latitude = to_degrees.transform(west, south, errcheck=True)
        to_ground = pyproj.Proj(proj="aeqd", lon_0=longitude, lat_0=latitude, ellps="WGS84")
    except pyproj.exceptions.ProjError as error:
        raise InputError(f"its coordinate system {system!r} is unknown or does not fit it. Give --units.") from error
    flat = shapely.transform(geometries, lambda x, y: to_ground(*to_degrees.transform(x, y)), interleaved=False)
    what = "longitude and latitude" if system == "OGC:CRS84" else system
    return flat, f"Coordinates are {what}, turned into metres east and north of {longitude:.7f}, {latitude:.7f}."


def _authority(system: str) -> tuple[str, str]:
    """From EPSG:3857 or urn:ogc:def:crs:EPSG::3857. Other forms, which could name files, are not looked up."""
    steps = system.removeprefix("urn:ogc:def:crs:").split(":")
    return steps[0], steps[-1]


def _with_kinds(shapes: Shapes) -> tuple[Shapes, list[str]]:
    """Give polygons with no kind the likely one: the outline, or a core or column if they lie inside it."""
    known = [(kind, geometry) for kind, geometry in shapes if kind in KINDS]
    bare = sorted((geometry for kind, geometry in shapes if not kind and geometry.area), key=lambda each: -each.area)
    outline = shapely.union_all([geometry for kind, geometry in known if kind == "outline"])
    outline_given, guessed = not outline.is_empty, []
    for polygon in bare:
        if polygon.intersection(outline).area > polygon.area / 2:
            guessed.append(("column" if polygon.area <= MOST_COLUMN_M2 else "core", polygon))
        elif not outline_given:
            guessed.append(("outline", polygon))
            outline = outline.union(polygon)
    notes = []
    if guessed:
        kinds = [kind for kind, _ in guessed]
        counts = ", ".join(f"{kinds.count(kind)} as {kind}" for kind in dict.fromkeys(kinds))
        notes.append(f"Polygons with no kind were read by their size and place: {counts}.")
    if passed := len(shapes) - len(known) - len(guessed):
        names = ", ".join(sorted({kind or "none" for kind, _ in shapes if kind not in KINDS}))
        notes.append(f"{passed} of its shapes are no part of a floor, and were passed over (kind: {names}).")
    return known + guessed, notes
