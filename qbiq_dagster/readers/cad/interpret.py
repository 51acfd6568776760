"""From linework to a floor."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import DrawingFrame, Floor
from qbiq_dagster.readers.cad import doubts
from qbiq_dagster.readers.cad.columns import find_columns
from qbiq_dagster.readers.cad.cores import Core, find_cores
from qbiq_dagster.readers.cad.cues import Cue, find_cues
from qbiq_dagster.readers.cad.doorways import doorways
from qbiq_dagster.readers.cad.footprint import Footprint
from qbiq_dagster.readers.cad.glazing import bare_glass, find_windows
from qbiq_dagster.readers.cad.linework import Linework
from qbiq_dagster.readers.cad.plans import GAPS_M, find_plans, footprint_round
from qbiq_dagster.readers.cad.roles import WALLS
from qbiq_dagster.readers.cad.rooms import Rooms
from qbiq_dagster.readers.cad.shapes import INK_M, closed, inked, largest, sides, thickened, wide_parts
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.cad.storeys import chosen_plan
from qbiq_dagster.readers.cad.survey import MOST_LIFT_M2, Survey
from qbiq_dagster.readers.cad.tidy import tidied
from qbiq_dagster.readers.cad.units import true_units
from qbiq_dagster.readers.cad.unmarked import heavy_walls
from qbiq_dagster.readers.correcting import check_on_floor, given_outline
from qbiq_dagster.readers.corrections import Corrections, area_of, areas_of
from qbiq_dagster.readers.doors import finding_at
from qbiq_dagster.readers.quantities import METRES_PER_UNIT, UNIT_NAMES

NEAR_ORIGIN_M = 1000  # a plan any farther out is moved, and DrawingFrame says by how much
STRUCTURAL_M = (0.28, 10.0)  # where no layer says, a wall this thick and this long is taken to bear load
LEAST_BAND_M = 0.07  # a polyline this wide is a wall or a column as it stands; no partition is thinner
BARE_GLASS_SHARE = (0.3, 0.97)  # of the outline; beyond these, a third line is a lining or a cavity
LEAST_ROW = 6  # so many windows of one width are windows, however little of the wall they take
SHOWN_AROUND_M = 12.0
LEAST_SYMBOL_M2 = 0.5
_USES = {"stair": "stairs", "lift": "lifts", "wc": "WCs", "void": "voids", "core": "shafts and service rooms"}


@dataclass(frozen=True)
class Reading:
    """A floor with no doors yet, and what the drawing shows of them."""

    floor: Floor
    cues: list[Cue]
    doors: NDArray[Any]
    voids: BaseGeometry
    lines: NDArray[Any]  # the original linework, in the floor's coordinates
    sketch: Sketch


def in_metres(linework: Linework, corrections: Corrections) -> tuple[Sketch, DrawingFrame, str]:
    """The drawing in the floor's coordinates, where those lie in it, and a sentence on its units."""
    sketch = Sketch.read(linework, corrections.layers)
    units, why = _units(sketch, linework, corrections.units)
    scale = METRES_PER_UNIT[units]
    if any(mark.width * scale >= LEAST_BAND_M for mark in linework.marks):
        sketch = Sketch.read(linework, corrections.layers, LEAST_BAND_M / scale)
    middle = np.median(shapely.get_coordinates(shapely.get_point(sketch.lines, 0)), axis=0) * scale
    x, y = np.round(middle, -2) / scale if np.abs(middle).max() > NEAR_ORIGIN_M else (0, 0)
    source = DrawingFrame(units, scale, (float(x), float(y)))
    return sketch.moved(scale, source.origin), source, why


def _chosen(
    sketch: Sketch, linework: Linework, corrections: Corrections, why: str
) -> tuple[list[Footprint], list[Finding], NDArray[Any]]:
    """The plans that make the floor, what there is to say of their outlines, and the texts that may be about them."""
    if corrections.outline:
        return [footprint_round(area_of(corrections.outline), sketch)], [], sketch.texts[:0]
    if not (plans := find_plans(sketch)):
        cause = f"no outer wall that encloses a floor was found. Check the units, or name the outline's layer. {why}"
        raise linework.question("no_outline", cause, "layers")
    chosen, which = (plans, []) if linework.is_model else chosen_plan(plans, sketch, corrections.storey)
    others = shapely.union_all([plan.envelope for plan in plans if plan not in chosen])
    own = shapely.union_all([plan.envelope for plan in chosen])
    texts = sketch.texts[~(shapely.distance(others, sketch.text_points) < shapely.distance(own, sketch.text_points))]
    return chosen, [*which, *doubts.outline_doubts(chosen, others, sketch)], texts


def interpret(linework: Linework, corrections: Corrections, name: str) -> Reading:
    sketch, source, why = in_metres(linework, corrections)
    left_out = [*linework.findings, *sketch.findings]
    plans, findings, texts = _chosen(sketch, linework, corrections, why)
    area, cleared = shapely.union_all([plan.envelope for plan in plans]), areas_of(corrections.floor_areas)
    check_on_floor(area, corrections)
    area = area.union(cleared)
    lines = sketch.within(area.envelope.buffer(SHOWN_AROUND_M)).lines
    wall_ink = sketch.wall_ink.intersection(thickened(area, 0.5))
    sketch = sketch.within(thickened(area, 0.5))
    doors, columns = doorways(sketch), find_columns(sketch, wall_ink)
    outlines, cores, cues, glass, courtyards, bare_walls = [], [], [], [], [], []
    for plan in plans:
        rooms, said = (plan.rooms, []) if corrections.outline else _without_balconies(plan, sketch)
        survey = Survey(sketch, rooms, doors, np.array(columns, dtype=object))
        own = find_cores(survey) if rooms.shapes else []
        own = [core for core in own if core.shape.intersection(cleared).area < core.shape.area / 2]
        # Window reveals make a wall seem thinner; furniture that no layer tells from it, thicker.
        outlines += rooms.inner_face(80 if len(sketch.of(*WALLS)) else 45)
        cores += [core for core in own if core.shape.intersection(plan.envelope).area > 0.5 * core.shape.area]
        yards = [core.shape for core in own if core.use == "courtyard"]
        courtyards += [part for yard in yards for part in _with_outer_wall(yard, rooms)]
        if not len(sketch.of("window", *WALLS)):
            glass += list(bare_glass(sketch, rooms, rooms.envelope, inside=True))
            glass += [line for yard in yards for line in bare_glass(sketch, rooms, yard, inside=False)]
        bare_walls += heavy_walls(survey)
        cues += find_cues(sketch, rooms.envelope, doors, own, linework.is_model)
        findings += [*said, *doubts.room_doubts(survey, own)]
    outline = area_of(corrections.outline) if corrections.outline else shapely.union_all(outlines)
    outline = given_outline(outline.difference(shapely.union_all(courtyards)), corrections)
    solid = [core.shape for core in cores if core.use != "courtyard"]
    guessed = find_windows(outline, np.array(glass, dtype=object))
    lengths = shapely.length(guessed)
    is_row = np.sum(np.abs(lengths[:, None] - lengths) < 0.5, axis=1).max(initial=0) >= max(LEAST_ROW, len(lengths) / 2)
    if not BARE_GLASS_SHARE[0] * (not is_row) < sum(lengths) / outline.length < BARE_GLASS_SHARE[1]:
        guessed = []
    floor = Floor(
        outline,
        tuple(solid),
        tuple(columns),
        (*_kept_walls(sketch, outline, solid), *(wall for wall in bare_walls if not any(map(wall.within, solid)))),
        (*find_windows(outline, sketch.of("window")), *guessed),
        name=name,
        source=source,
        assumed=tuple(guessed),
        level=linework.level,
        stairs=_symbols(cores, "stair"),
        lifts=_symbols(cores, "lift"),
    )
    short, long = sides(outline)
    measured = f"{why} The floor is {long:,.0f} by {short:,.0f} m."
    floor = floor.noting(
        *left_out,
        Finding("assumption", "units", measured, setting=None if corrections.units else "units"),
        *findings,
        *doubts.span_doubts(floor, sketch),
        *doubts.size_doubts(floor, sketch, texts, is_unit_settled=bool(corrections.units) or linework.is_model),
        *_assumptions(plans, cores, floor, corrections.reads_fit_out),
    )
    voids = shapely.union_all([areas_of(corrections.voids), *(core.shape for core in cores if core.use == "void")])
    return Reading(floor, cues, doors, voids, lines, sketch)


def _without_balconies(plan: Footprint, sketch: Sketch) -> tuple[Rooms, list[Finding]]:
    if not (balconies := plan.rooms.balconies(sketch.of("window"))):
        return plan.rooms, []
    indoors = wide_parts(plan.envelope.difference(thickened(balconies, 0.02)), 1.2)
    sentence = f"A strip of {balconies.area:,.0f} m² outside the facade at {{}} is taken for a balcony, and left out."
    finding = finding_at(balconies.representative_point(), "balcony_assumed", sentence, "outline")
    return Rooms(tidied(largest(indoors)), plan.ink), [finding]


def _with_outer_wall(courtyard: Polygon, rooms: Rooms) -> list[Polygon]:
    wall_m = float(np.median(rooms.wall_samples(courtyard, inside=False)[1]))
    return [tidied(part) for part in polygons_of(thickened(wide_parts(courtyard, 2), wall_m))]


def _symbols(cores: list[Core], use: str) -> tuple[Polygon, ...]:
    symbols = [core.symbol for core in cores if core.use == use]
    drawn = shapely.union_all([each for each in symbols if use != "lift" or each.area < MOST_LIFT_M2])  # not a lobby
    return tuple(tidied(largest(part)) for part in polygons_of(drawn, LEAST_SYMBOL_M2))


def _units(sketch: Sketch, linework: Linework, given: str | None) -> tuple[str, str]:
    if given:
        return given, f"Units are {UNIT_NAMES[given]}, as given."
    if linework.is_model and linework.declared_units:
        return linework.declared_units, f"Units are {UNIT_NAMES[linework.declared_units]}, as declared."
    units, why = true_units(sketch, linework.declared_units)
    return units, f"Units are {UNIT_NAMES[units]}, {why}."


def _kept_walls(sketch: Sketch, outline: BaseGeometry, cores: list[Polygon]) -> list[Polygon]:
    is_named = len(sketch.of("structure")) > 0
    lines = sketch.of("structure" if is_named else "wall")
    solid = thickened(closed(inked(lines), 0.5), 0.01 - INK_M)
    if not is_named:
        thick = polygons_of(wide_parts(solid.intersection(thickened(outline, -0.15)), STRUCTURAL_M[0]))
        solid = solid.intersection(
            thickened(shapely.union_all([wall for wall in thick if sides(wall)[1] > STRUCTURAL_M[1]]), 0.2)
        )
    # What lines the outer wall or a core is part of it.
    clear = thickened(outline, -0.15).difference(thickened(shapely.union_all(cores), 0.15))
    standing = wide_parts(solid.intersection(clear), 0.08)
    walls = solid.intersection(thickened(standing, 0.2)).intersection(thickened(outline, 0.02))
    return [wall.simplify(0.02) for wall in polygons_of(walls) if sides(wall)[1] > 0.8]


def _assumptions(plans: list[Footprint], cores: list[Core], floor: Floor, reads_fit_out: bool) -> list[Finding]:
    said: list[tuple[str, str, str | None]] = []
    if (gap := max(plan.gap_m for plan in plans)) > GAPS_M[1]:
        said.append(
            ("gaps_closed", f"The outer wall has gaps, which were closed up to a width of {gap:g} m.", "layers")
        )
    uses = Counter(core.use for core in cores)
    if kept := ", ".join(name for use, name in _USES.items() if uses[use]):
        said.append(("cores_found", f"Kept as cores: {kept}.", "layers"))
    else:
        said.append(("no_core", "No stairs, lifts or WCs were found, so the floor has no core.", "cores"))
    if not reads_fit_out:
        said.append(("walls_stripped", "Furniture and walls that do not seem to bear load are stripped.", "keep_walls"))
    if floor.assumed:
        glazed = "No layer names the glass. Windows are assumed where the outer wall has a line between its faces."
        said.append(("glazing_assumed", glazed, "windows"))
    elif not floor.windows:
        glazed = "Few windows or none are drawn, so all of the outline is presumed glazed."
        said.append(("glazing_assumed", glazed, "layers"))
    return [Finding("assumption", code, sentence, setting=setting) for code, sentence, setting in said]
