"""A job's inputs, from paths or from the objects read from them."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from qbiq_dagster.jobs.options import AnyPath, DrawingOptions
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.model.prices import PriceBook
from qbiq_dagster.readers import briefs, floors, layouts, original, prices, read_inputs
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.files import naming
from qbiq_dagster.readers.sheets.preview import SheetPicture, sheet_picture

AnyBrief = AnyPath | BriefDocument | Brief | Mapping[str, Any] | None


def _path(given: AnyPath) -> Path:
    return Path(given).expanduser()


def read_floor(file: AnyPath, **drawing: Unpack[DrawingOptions]) -> Floor:
    """A floor file or a drawing."""
    return floors.read_floor(_path(file), Corrections.checked(**drawing))[0]


def read_original(file: AnyPath, **drawing: Unpack[DrawingOptions]) -> original.Original:
    """A drawing's own lines in the floor's metres, its storeys, and the floor or the question that reading it gives."""
    return original.read_original(_path(file), Corrections.checked(**drawing))


def read_sheet_picture(file: AnyPath, page: int | None = None, pixels: int = 2_400) -> SheetPicture:
    """A page of a PDF, an SVG or a picture as a PNG, with its place in the coordinates that corrections use."""
    return sheet_picture(_path(file), page, pixels)


def read_brief(file: AnyPath) -> BriefDocument:
    """What it leaves unsaid is worked out when it meets a floor."""
    return briefs.read_brief(_path(file))


def read_prices(file: AnyPath) -> PriceBook:
    return prices.read_prices(_path(file))


def read_plan(file: AnyPath) -> tuple[Floor, Plan]:
    """The floor and the plan of a layout file."""
    return layouts.read_plan(_path(file))


def read(file: AnyPath, **drawing: Unpack[DrawingOptions]) -> Floor | BriefDocument:
    """A floor or a brief, by the file's name. A .json file is a floor if it holds a geometry."""
    path = _path(file)
    with naming(path):
        is_brief = path.suffix.lower() in briefs.BRIEF_SUFFIXES and not (
            path.suffix.lower() in floors.FLOOR_SUFFIXES and b'"coordinates"' in path.read_bytes()
        )
    if is_brief and drawing:
        raise InputError(f"{path}: it is a brief, and corrections are for drawings.")
    return read_brief(path) if is_brief else read_floor(path, **drawing)


def floor_and_brief(
    floor: AnyPath | Floor, brief: AnyBrief = None, drawing: Mapping[str, Any] | None = None
) -> tuple[Floor, Brief]:
    """With no brief, a balanced one for the floor's area."""
    if isinstance(brief, Mapping):
        with naming("the brief"):
            brief = BriefDocument.model_validate(dict(brief))
    return read_inputs(
        floor if isinstance(floor, Floor) else _path(floor),
        _path(brief) if isinstance(brief, str | PathLike) else brief,
        Corrections.checked(**drawing or {}),
    )
