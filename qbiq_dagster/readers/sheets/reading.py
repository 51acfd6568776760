"""A sheet at its true size, and the floor that the CAD reader infers from it."""

import math
from collections.abc import Iterator
from dataclasses import replace

from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.cad.interpret import Reading, interpret
from qbiq_dagster.readers.cad.linework import Caption, Linework
from qbiq_dagster.readers.cad.shapes import sides
from qbiq_dagster.readers.corrections import SIZES, Corrections
from qbiq_dagster.readers.sheets.evidence import StatedArea, stated_areas
from qbiq_dagster.readers.sheets.margins import margin_marks
from qbiq_dagster.readers.sheets.sheet import Sheet
from qbiq_dagster.readers.sheets.sizing import Scale, Sizing

AREA_TRIES = 3  # the floor is read again at each new scale, and may change a little
SAME_AREA = 0.005
NET_TO_GROSS = 0.92  # if less of the outline is free, it matters which of them a stated area is
MOST_PIXEL_M = 0.06
LEAST_STATED_M2 = 50.0


def read_sheet(sheet: Sheet, corrections: Corrections, name: str) -> Reading:
    if not sheet.marks:
        raise question("blank", "no lines are drawn on it, so it shows no plan.")
    sizing = Sizing(sheet)
    scale = _scale(sizing, corrections)
    reading = _read(sizing, scale.metres, corrections, name)
    floor = reading.floor
    is_given = any(getattr(corrections, each) for each in SIZES)
    if not is_given and (doubt := next((each for each in floor.findings if each.code == "area_differs"), None)):
        raise sizing.asking("scale_disagrees", f"its size is in doubt. {doubt.sentence}", scale.metres)
    findings = [
        *_said_of_scale(sizing, scale, floor, is_given),
        *[Finding("unused", "option_unused", "The units are not used: a sheet has a scale.")] * bool(corrections.units),
        *(_for_sheet(each) for each in floor.findings if each.code != "units"),
    ]
    source = replace(floor.source, sheet_scale=float(scale.metres))
    return replace(reading, floor=replace(floor, findings=tuple(findings), source=source))


def _said_of_scale(sizing: Sizing, scale: Scale, floor: Floor, is_given: bool) -> Iterator[Finding]:
    short, long = sides(floor.outline)
    setting = None if is_given else "scale" if sizing.sheet.paper_mm else "distance"
    yield Finding("assumption", "scale", f"{scale.why} The floor is {long:,.0f} by {short:,.0f} m.", setting=setting)
    if is_given and (sizes := sizing.sizes(scale.metres)) and not sizing.suits(scale.metres, is_firm=True):
        yield Finding("assumption", "scale_odd", f"At the size that was given, {sizes}, which is unusual.")
    if sizing.sheet.is_picture and scale.metres > MOST_PIXEL_M:
        sentence = f"A pixel is {100 * scale.metres:.0f} cm, so doors, stairs and thin walls may have been missed."
        yield Finding("assumption", "picture_coarse", sentence)


def _for_sheet(finding: Finding) -> Finding:
    """With a way to answer that a sheet has."""
    if finding.code in (
        "no_outline",
        "no_walls",
    ):
        sentence = "no outer wall that encloses a floor was found on it. Is it a plan? If so, where is its outline?"
        return replace(finding, sentence=sentence, setting="outline")
    if finding.code == "lines_too_dense":
        return replace(
            finding, sentence="its lines lie too densely to be read. Save it without hatching.", setting=None
        )
    by_code = {"gaps_closed": "outline", "balcony_assumed": "outline", "glazing_assumed": "windows"}
    return replace(finding, setting=by_code.get(finding.code, "cores")) if finding.setting == "layers" else finding


def _linework(sizing: Sizing, scale: float) -> Linework:
    sheet = sizing.sheet
    is_margin = margin_marks(sheet, sizing.evidence)
    marks = [mark for mark, skip in zip(sheet.marks, is_margin) if not skip]
    marks = [mark._replace(points=mark.points * scale) for mark in marks]
    if not marks:
        raise question("no_outline", "it shows no plan.", "outline")
    labels = [Caption(text.words, *(text.middle * scale)) for text in sheet.texts if len(text.words) > 1]
    return Linework(marks, labels, "m", sheet.findings)


def _read(sizing: Sizing, scale: float, corrections: Corrections, name: str) -> Reading:
    try:
        return interpret(_linework(sizing, scale), corrections.model_copy(update={"units": "m"}), name)
    except InputError as error:
        raise InputError(_for_sheet(error.finding)) from error


def _scale(sizing: Sizing, corrections: Corrections) -> Scale:
    if len(given := [each for each in SIZES if getattr(corrections, each)]) > 1:
        raise question("size_given_twice", f"its size is given twice, by {' and by '.join(given)}. Give one.")
    if corrections.distance:
        x0, y0, x1, y1, metres = corrections.distance
        return sizing.stated(metres / math.hypot(x1 - x0, y1 - y0), "from the given distance")
    if corrections.scale:
        return sizing.from_ratio(corrections.scale)
    if corrections.area:
        return sizing.stated(_fitted(sizing, corrections, corrections.area, "outline")[0], "from the given area")
    if sizing.evidence:
        return sizing.from_evidence()
    if (areas := stated_areas(sizing.sheet)) and areas[0].m2 > LEAST_STATED_M2:
        return _from_stated_area(sizing, corrections, areas[0])
    raise sizing.asking("scale_missing", "no scale was found on it.")


def _fitted(sizing: Sizing, corrections: Corrections, m2: float, of: str) -> tuple[float, Floor]:
    """The scale at which the floor has this area. Corrections that are in metres wait until that is known."""
    plain, scale = Corrections(storey=corrections.storey, layers=corrections.layers), sizing.guess
    for _ in range(AREA_TRIES):
        floor = _read(sizing, scale, plain, "").floor
        scale *= (by := math.sqrt(m2 / getattr(floor, of).area))
        if abs(by - 1) < SAME_AREA:
            break
    return scale, floor


def _from_stated_area(sizing: Sizing, corrections: Corrections, area: StatedArea) -> Scale:
    scale, floor = _fitted(sizing, corrections, area.m2, area.of or "outline")
    problem = f"it has no scale but the area {area.words!r}"
    if not sizing.suits(scale, is_firm=False):
        raise sizing.asking("scale_doubted", f"{problem}, and no door or stair bears that out.")
    if not area.of and floor.free.area < NET_TO_GROSS * floor.outline.area:
        raise sizing.asking("scale_doubted", f"{problem}, which may or may not take in the cores.", scale)
    what = "free floor" if area.of == "free" else "area inside the outer wall"
    return sizing.stated(scale, f"taking {area.words!r} for the {what}")
