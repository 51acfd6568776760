"""GeoJSON: the project's own floor files, indoor maps, and what a GIS or geojson.io saves."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import DrawingFrame, Floor
from qbiq_dagster.model.geojson import KINDS, MARKS, MEMBER, Shape, floor_from_shapes, with_member
from qbiq_dagster.readers import indoor, limits, quantities
from qbiq_dagster.readers.doors import finding_at
from qbiq_dagster.readers.files import naming, unknown
from qbiq_dagster.readers.levels import Level, chosen_level, levels_by_outline, levels_of
from qbiq_dagster.readers.quantities import METRES_PER_UNIT, UNIT_NAMES
from qbiq_dagster.readers.scale import check_metres
from qbiq_dagster.readers.strays import without_strays
from qbiq_dagster.readers.words import plain

MOST_SPAN_DEGREES = 0.1  # nothing this small is a floor in metres
MOST_COLUMN_M2 = 2.5
MOST_CORE_SHARE = 0.5  # polygons with no kind that cover more of a floor are its rooms
STACKED_SHARE = 0.8  # of an outline: if more lies over another, they are not parts of one floor
_ANSWERS = {**dict.fromkeys(("true", "yes", "y", "1"), True), **dict.fromkeys(("false", "no", "n", "0"), False)}
_plain_key = lru_cache(maxsize=1024)(plain)


class Feature(NamedTuple):
    tags: dict[str, Any]  # its properties, by their plain names
    shapes: list[Shape]


def read_geojson(path: Path, units: str | None, storey: str | None) -> tuple[Floor, list[Shape]]:
    """The floor, and the shapes of an indoor map from which its doors are still to be found."""
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise question("not_json", f"it is not valid JSON, or is cut short: {error}") from error
    try:
        features = _features(document)
        crs = (document.get("crs") or {}).get("properties", {}).get("name")
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        sentence = "it is not GeoJSON: a FeatureCollection, a Feature or a Polygon is expected"
        raise question("not_geojson", sentence) from error
    shapes, level, findings = _one_level(features, storey)
    if not any(kind in ("outline", "", *indoor.AREAS) and geometry.area for kind, geometry, *_ in shapes):
        raise question("no_outline", "it has no outline: a Polygon whose kind is 'outline', or one with no kind")
    shapes, source, scaling = _in_metres(shapes, units, _declared_units(document, features), crs)
    kept, of_map = indoor.floor_of_map(shapes)
    kept, guesses = _with_kinds(kept)
    _check_side_by_side([each.geometry for each in kept if each.kind == "outline"])
    floor = floor_from_shapes(kept, name=path.stem, level=level.above_ground if level else None)
    try:
        floor = with_member(floor, document.get(MEMBER) or {})
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise question("bad_member", f"its {MEMBER!r} member is malformed ({error})") from error
    # What an import wrote is in metres, whatever its drawing was in.
    if not scaling and "source" not in (document.get(MEMBER) or {}) and floor.outline.area <= limits.FLOOR_M2:
        check_metres(floor, shapes)
    floor = replace(floor, source=source or floor.source).noting(*findings, *scaling, *of_map, *guesses)
    return without_strays(floor), [each for each in shapes if each.kind in (*indoor.AREAS, *indoor.DOORS)]


def _features(document: dict[str, Any]) -> list[Feature]:
    if document["type"] == "FeatureCollection":
        given = document["features"]
    else:
        given = [document if document["type"] == "Feature" else {"geometry": document}]
    features, vertices = [], 0
    for number, each in enumerate(given, 1):
        tags = _tags(each)
        features.append(Feature(tags, list(_shapes(number, each.get("geometry"), tags))))
        vertices += sum(shapely.get_num_coordinates(part.geometry) for part in features[-1].shapes)
        if vertices > limits.FLOOR_VERTICES:
            raise question("too_large", f"it has more than the limit of {limits.FLOOR_VERTICES:,} vertices")
    return features


def _tags(feature: Mapping[str, Any]) -> dict[str, Any]:
    """Its properties, with IMDF's members beside them, OpenStreetMap's tags within them, and its height."""
    properties = feature.get("properties") or {}
    nested = properties["tags"] if isinstance(properties.get("tags"), dict) else {}
    given = {key: feature.get(key) for key in ("id", "feature_type")} | properties | nested
    tags = {
        _plain_key(key): next(iter(value.values())) if isinstance(value, dict) else value  # a name in each language
        for key, value in given.items()
        if value not in (None, "", {}, [])
    }
    position = (feature.get("geometry") or {}).get("coordinates")
    while isinstance(position, list) and position and isinstance(position[0], list):
        position = position[0]
    return ({"z": position[2]} if isinstance(position, list) and len(position) > 2 else {}) | tags


def _shapes(number: int, geometry: dict[str, Any] | None, tags: dict[str, Any]) -> Iterator[Shape]:
    """The feature's simple shapes, each with its kind: empty if it has none."""
    kind = _plain_key(str(tags.get("kind", ""))).replace(" ", "_")
    with naming(f"feature {number}" + f" ({kind})" * bool(kind)):
        if kind and kind not in KINDS and get_close_matches(kind, KINDS, cutoff=0.8):
            raise question("unknown_kind", unknown("kind", kind, KINDS))
        if kind in KINDS and not geometry:
            raise question("bad_geometry", "it has no geometry")
        is_core = kind not in KINDS and indoor.named_use(kind) in indoor.CORES
        if not geometry or (kind and kind not in (*KINDS, "room_door") and not is_core):
            yield Shape(kind or "no geometry", shapely.Point())
            return
        marks = {mark: _mark(mark, tags[key]) for mark in MARKS if (key := mark.replace("_", " ")) in tags}
        for part in shapely.get_parts(shapely.get_parts(_geometry(geometry))):
            part = _checked(part, kind)
            if is_core and part.area:
                yield Shape(indoor.named_use(kind), part)
            elif kind == "exit" and not marks.get("way_out", True):
                yield Shape("core_door", part, **marks)
            elif kind or (guess := indoor.map_kind(tags, is_area=part.area > 0)) not in KINDS:
                yield Shape(kind or guess, part, **marks)
            else:
                yield Shape(guess if part.geom_type == KINDS[guess][1] else "", part, **marks)


def _mark(name: str, value: Any) -> bool:
    if (answer := _ANSWERS.get(str(value).strip().lower())) is None:
        raise question("bad_mark", f"{name!r} should be true or false, and is {value!r}")
    return answer


def _one_level(features: list[Feature], storey: str | None) -> tuple[list[Shape], Level | None, list[Finding]]:
    """The shapes of the chosen level, and those that name none."""
    tags = [each.tags for each in features]
    keys = list(map(levels_of, tags))
    if by_outline := not any(keys):
        largest = max((part.geometry.area for each in features for part in each.shapes), default=0)
        outlines = [
            each.tags
            for each in features
            if any(
                part.kind == "outline" or (not part.kind and part.geometry.area > largest / 4) for part in each.shapes
            )
        ]
        keys = levels_by_outline(tags, outlines)
    level, findings = chosen_level(tags, keys, storey)
    if level is None:
        return [part for each in features for part in each.shapes], None, findings
    # A door that names no level, in a file of several, may be on another.
    shapes = [
        part._replace(assumed=True) if findings and not own and part.kind in ("entrance", "exit") else part
        for each, own in zip(features, keys)
        for part in each.shapes
        if level.key in own or not (own or (level.above_ground and part.kind in indoor.DOORS))
    ]
    sentence = "The door at {} names no level, and is assumed to be on this one."
    findings += [
        finding_at(part.geometry, "door_level_assumed", sentence, f"{part.kind}s")
        for each, own in zip(features, keys)
        for part in each.shapes
        if findings and not own and part.kind in ("entrance", "exit")
    ]
    return shapes, level._replace(above_ground=None) if by_outline else level, findings


def _declared_units(document: Mapping[str, Any], features: list[Feature]) -> set[str]:
    """The units of length that the file or its outlines name. In a lettings file, `unit` may be a suite's number."""
    holders = [document, *(document.get(key) for key in ("properties", "metadata", MEMBER))]
    holders += [each.tags for each in features if any(part.kind in ("outline", "") for part in each.shapes)]
    found = set()
    for key, value in (pair for holder in holders if isinstance(holder, dict) for pair in holder.items()):
        if _plain_key(key) in ("unit", "units", "uom", "length unit", "length units", "linear unit"):
            with suppress(ValueError):
                found.add(quantities.unit(value))
    return found


def _in_metres(
    shapes: list[Shape], given: str | None, declared: set[str], crs: str | None
) -> tuple[list[Shape], DrawingFrame | None, list[Finding]]:
    """The shapes in metres, and how they were brought there if anything says what they were in."""
    geometries, source = np.array([each.geometry for each in shapes]), None
    if not given and (system := _map_system(geometries, crs)):
        geometries, sentence = _to_ground_metres(geometries, system)
    elif not given and len(declared) > 1:
        names = " and ".join(UNIT_NAMES[unit] for unit in sorted(declared))
        raise question("units_unclear", f"its unit is not clear: it declares both {names}.", "units")
    elif units := given or next(iter(declared), None):
        source = DrawingFrame(units, scale := METRES_PER_UNIT[units])
        geometries = shapely.transform(geometries, lambda points: points * scale)
        sentence = f"Units are {UNIT_NAMES[units]}, as {'given' if given else 'declared'}."
    else:
        return shapes, None, []
    shapes = [each._replace(geometry=geometry) for each, geometry in zip(shapes, geometries)]
    return shapes, source, [Finding("assumption", "units", sentence, setting="units" if source and not given else None)]


def _check_side_by_side(outlines: list[BaseGeometry]) -> None:
    for first, second in shapely.STRtree(outlines).query(np.array(outlines), predicate="intersects").T:
        one, other = outlines[first], outlines[second]
        if first != second and one.intersection(other).area > STACKED_SHARE * one.area and not one.equals(other):
            sentence = "its outlines lie one over another at {}. If they are storeys, give each feature a 'level'."
            raise InputError(finding_at(one.representative_point(), "outlines_stacked", sentence, None, "question"))


def _geometry(given: dict[str, Any]) -> BaseGeometry:
    try:
        with np.errstate(invalid="ignore"):
            geometry = shapely.force_2d(shape(given))
    except (shapely.errors.ShapelyError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise question("bad_geometry", f"its coordinates are malformed or not finite ({error})") from error
    if not np.all(np.abs(shapely.get_coordinates(geometry)) < 1e12):
        raise question("bad_geometry", "it has coordinates that are not finite, or absurdly large")
    if geometry.is_empty:
        raise question("bad_geometry", "it has no coordinates")
    return geometry


def _checked(geometry: BaseGeometry, kind: str) -> BaseGeometry:
    wanted = KINDS[kind][1] if kind in KINDS else None
    if geometry.geom_type == "LineString" and geometry.is_closed and wanted != "LineString" and geometry.length:
        geometry = shapely.Polygon(geometry.coords)
    if wanted and geometry.geom_type != wanted:
        raise question("bad_geometry", f"it is a {geometry.geom_type}, and should be a {wanted}")
    if not geometry.is_valid:
        reason = shapely.is_valid_reason(geometry)
        raise question(
            "bad_geometry", f"it crosses itself: {reason}" if "ntersection" in reason else f"it is not valid: {reason}"
        )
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
        sentence = f"its coordinate system {system!r} is unknown or does not fit it."
        raise question("unknown_crs", sentence, "units") from error
    flat = shapely.transform(geometries, lambda x, y: to_ground(*to_degrees.transform(x, y)), interleaved=False)
    what = "longitude and latitude" if system == "OGC:CRS84" else system
    return flat, f"Coordinates are {what}, turned into metres east and north of {longitude:.7f}, {latitude:.7f}."


def _authority(system: str) -> tuple[str, str]:
    """From EPSG:3857 or urn:ogc:def:crs:EPSG::3857. Other forms, which could name files, are not looked up."""
    steps = system.removeprefix("urn:ogc:def:crs:").split(":")
    return steps[0], steps[-1]


def _with_kinds(shapes: list[Shape]) -> tuple[list[Shape], list[Finding]]:
    """Give polygons with no kind the likely one: the outline, or a core or column if they lie inside it."""
    known = [each for each in shapes if each.kind in KINDS]
    bare = sorted(
        (each for each in shapes if not each.kind and each.geometry.area), key=lambda each: -each.geometry.area
    )
    outline = shapely.union_all([each.geometry for each in known if each.kind == "outline"])
    outline_given, guessed = not outline.is_empty, []
    for each in bare:
        if each.geometry.intersection(outline).area > each.geometry.area / 2:
            guessed.append(each._replace(kind="column" if each.geometry.area <= MOST_COLUMN_M2 else "core"))
        elif not outline_given:
            guessed.append(each._replace(kind="outline"))
            outline = outline.union(each.geometry)
    cores = [each.geometry for each in guessed if each.kind == "core"]
    if (share := sum(core.area for core in cores) / outline.area) > MOST_CORE_SHARE:
        sentence = (
            f"polygons with no kind cover {min(share, 1):.0%} of it, and could be cores, rooms or other storeys. "
            "Give the cores the kind 'core', rooms the kind 'room', and storeys a 'level'."
        )
        raise question("kinds_unclear", sentence)
    findings, read = [], Counter(each.kind for each in guessed)
    if read:
        counts = ", ".join(f"{count} as {kind}" for kind, count in read.items())
        sentence = f"Polygons with no kind were read by their size and place: {counts}."
        findings.append(Finding("assumption", "kinds_assumed", sentence))
    passed = Counter(each.kind.removeprefix("map ") or "no kind" for each in shapes if each.kind not in KINDS)
    if passed := passed - Counter({"no kind": len(guessed)}):
        counts = ", ".join(f"{kind} ({count})" for kind, count in sorted(passed.items()))
        findings.append(
            Finding("unused", "shapes_unused", f"These are no part of a floor, and are not used: {counts}.")
        )
    return known + guessed, findings
