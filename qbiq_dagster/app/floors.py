"""What is understood of a project's floor, to be shown over the original."""

import math
import os
import pickle
from dataclasses import asdict, replace
from functools import cache, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import orjson
import shapely

from qbiq_dagster import assess
from qbiq_dagster.jobs.inputs import read_original, read_sheet_picture
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Space
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.original import Original
from qbiq_dagster.readers.parsed import parsing_once
from qbiq_dagster.readers.sheets import SHEET_SUFFIXES
from qbiq_dagster.readers.sheets.preview import SheetPicture
from qbiq_dagster.writers.units import Units
from qbiq_dagster.writers.view import floor_view

NAMED_SHARE = 0.015  # of the floor: a smaller built room has no space on the screen for more than its letters
MOST_LINES = 60_000  # of an original that are shown, the longest first; a page with more is slow to pan


def told(finding: Finding, units: Units, file: Path | None = None) -> dict[str, Any]:
    """For a page, where a stored file goes by its name alone."""
    sentence = finding.sentence.replace(f"{file.parent}{os.sep}", "") if file else finding.sentence
    return asdict(replace(finding, sentence=units.prose(sentence)))


@cache
def _lock_of(_: Path) -> Lock:
    return Lock()


@lru_cache(maxsize=1)  # that of a large drawing takes hundreds of megabytes
def _parse_of(_: Path) -> dict[Any, Any]:
    return {}


def original_of(path: Path, drawing: dict[str, Any]) -> Original:
    """Each caller gets shapes of its own, since threads cannot share them."""
    with _lock_of(path):  # two tabs that ask at once wait for one reading
        return pickle.loads(_read(path, orjson.dumps(drawing, option=orjson.OPT_SORT_KEYS)))


@lru_cache(maxsize=16)
def _read(path: Path, drawing: bytes) -> bytes:
    try:
        with parsing_once(_parse_of(path)):
            original = read_original(path, **orjson.loads(drawing))
    except InputError as error:  # a correction that makes no sense
        original = Original(shapely.MultiLineString(), (), None, error.finding)
    if original.floor:
        try:
            assess.check_plannable(original.floor)
        except InputError as error:
            original = original._replace(question=error.finding)
    return pickle.dumps(original)


def floor_of(path: Path, drawing: dict[str, Any]) -> Floor:
    """Raises InputError if it cannot be planned."""
    original = original_of(path, drawing)
    if original.question:
        raise InputError(Finding(**told(original.question, Units(), path)))
    assert original.floor
    return original.floor


@lru_cache(maxsize=4)
def picture_of(path: Path, page: int | None) -> SheetPicture:
    return read_sheet_picture(path, page)


def reading_of(original: Original, path: Path, drawing: dict[str, Any], units: Units) -> dict[str, Any]:
    floor, question = original.floor, original.question
    sheet = _sheet(path, drawing, floor) if path.suffix.lower() in SHEET_SUFFIXES else None
    return {
        "floor": floor and _floor(floor, units),
        "question": question and told(question, units, path),
        "findings": [
            told(each, units, path) | {"isDoubt": each.is_doubt} for each in (floor.findings if floor else ())
        ],
        "storeys": original.storeys,
        "sheet": sheet,
        "lines": [] if sheet else _lines(original.lines),
    }


def _floor(floor: Floor, units: Units) -> dict[str, Any]:
    def doors(points: tuple[shapely.Point, ...]) -> list[dict[str, Any]]:
        return [{"at": door.coords[0], "assumed": door in floor.assumed} for door in points]

    def name(space: Space) -> str:
        return space.label if space.polygon.area > NAMED_SHARE * floor.free.area else SPACES[space.type].code

    return {
        "view": floor_view(floor, units),
        "facts": {
            "Free floor": units.area(floor.free.area),
            "Gross": units.area(floor.outline.area),
            "Columns": f"{len(floor.columns):,}",
            "Ways out": f"{len(floor.ways_out):,}",
        },
        "entrances": doors(floor.entrances),
        "exits": doors(floor.exits),
        "doors": doors(floor.core_doors),
        "built": [
            {"label": name(space), "ring": space.polygon.exterior.coords[:-1]}
            for space in (floor.fit_out.layout.spaces if floor.fit_out else ())
        ],
        "edges": _lines(floor.free.boundary),
        "units": floor.source.units,
    }


def _lines(lines: shapely.Geometry) -> list[list[float]]:
    """Each as x, y, x, y and so on."""
    parts = shapely.get_parts(lines)
    shown = shapely.simplify(parts[(-shapely.length(parts)).argsort()[:MOST_LINES]], 0.005)
    flat, ends = (
        shapely.get_coordinates(shown).round(3).ravel().tolist(),
        2 * shapely.get_num_coordinates(shown).cumsum(),
    )
    return [flat[start:end] for start, end in zip([0, *ends], ends)]


def _sheet(path: Path, drawing: dict[str, Any], floor: Floor | None) -> dict[str, Any] | None:
    """Until its scale is known, points on it are in its own millimetres or pixels."""
    try:
        given = Corrections.checked(**drawing)
        picture = picture_of(path, given.page)
    except InputError:  # the reading says why
        return None
    scale = floor.source.sheet_scale if floor else None
    if not scale and given.distance:
        scale = given.distance[4] / math.dist(given.distance[:2], given.distance[2:4])
    elif not scale and given.scale and picture.unit == "mm":
        scale = given.scale / 1000
    about = {name: getattr(picture, name) for name in ("width", "height", "pages", "unit")}
    return about | {"scale": scale, "matrix": picture.matrix(scale or 1.0)}
