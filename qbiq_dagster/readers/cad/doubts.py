"""Where a reading disagrees with the drawing that it was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.cad.cores import Core
from qbiq_dagster.readers.cad.doorways import hinges
from qbiq_dagster.readers.cad.footprint import Footprint
from qbiq_dagster.readers.cad.grounds import LEAST_OPENING_M, OUTER_WALL_M
from qbiq_dagster.readers.cad.plans import MOST_SEGMENTS, WALL_M
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS
from qbiq_dagster.readers.cad.rooms import SAMPLE_M, samples
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import clusters, filled, hull, thickened, wide_parts
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.cad.survey import MOST_ROOM_M2, Survey
from qbiq_dagster.readers.doors import finding_at, parts_worth_planning
from qbiq_dagster.readers.words import matcher, plain, vocabulary

CLEAR_OF_FACADE_M = 1.2  # piers, sills and the leaves of outside doors come no farther out
ATTACHED_M = 8.0  # a wing may be reached by a link that is not drawn
LEAST_WING_M2 = 25.0
LEAST_WING_WALL_M = 25.0  # counting both faces
LEAST_COURT_M, LEAST_COURT_M2 = 5.0, 100.0  # a smaller empty room is only a room
LEAST_GRID = 8  # columns
MOST_SPAN_M = 13.0  # from anywhere indoors to a column or a core, on a floor that has a grid of them
USUAL_LEAF_M = (0.6, 1.3)
LEAST_DOORS = 3
STATED_SHARE = (0.85, 1.25)  # of the free floor, and of the outline: a rentable area has a share of the common parts


def outline_doubts(plans: Sequence[Footprint], others: BaseGeometry, sketch: Sketch) -> Iterator[Finding]:
    """`others` are the drawing's other plans."""
    area = shapely.union_all([plan.envelope for plan in plans])
    for wing in _built_outside(area, others, sketch):
        sentence = f"Walls or doors are drawn over {wing.area:,.0f} m² outside the outline at {{}}. It may be a wing."
        yield finding_at(wing.representative_point(), "linework_outside", sentence, "outline")
    for ground in (ground for plan in plans for ground in plan.grounds if ground.distance(area) < 1):
        sentence = f"The {ground.area:,.0f} m² at {{}} is enclosed but empty, and is taken to be outdoors."
        yield finding_at(ground.representative_point(), "ground_left_out", sentence, "floor_areas")
    points = shapely.points(samples(Segments.of(shapely.boundary(shapely.get_parts(area))))[0])
    drawn = shapely.STRtree(sketch.lines[sketch.roles != "ignore"]).query(points, "dwithin", 0.5)[0]
    for gap in clusters(np.delete(points, drawn), 1.5 * SAMPLE_M):
        if (length := len(gap) * SAMPLE_M) > LEAST_OPENING_M:
            sentence = f"No outer wall is drawn for {length:.0f} m at {{}}, so the outline there is a guess."
            yield finding_at(gap[len(gap) // 2], "outline_open", sentence, "outline")


def _built_outside(area: BaseGeometry, others: BaseGeometry, sketch: Sketch) -> Iterator[BaseGeometry]:
    known = thickened(area.union(others), CLEAR_OF_FACADE_M)
    shapely.prepare(known)
    is_named = len(sketch.of(*WALLS)) > 0
    walls = Segments.of(sketch.of(*WALLS, "window") if is_named else sketch.of(UNKNOWN))
    walls = walls[~shapely.contains_xy(known, walls.middles) & (walls.lengths > 0.5)].longest(MOST_SEGMENTS)
    if not is_named:
        first, _, apart = walls.beside(WALL_M[1])
        walls = walls[np.unique(first[apart >= OUTER_WALL_M])]
    doors = hinges(sketch)
    for group in clusters([*walls.lines, *doors[~shapely.contains(known, doors)]], ATTACHED_M / 2):
        around, lengths = hull(group), shapely.length(group)
        is_built = lengths.sum() > LEAST_WING_WALL_M or np.sum(lengths == 0) > 1
        is_frame = around.intersection(area).area > 0.9 * area.area
        if is_built and not is_frame and around.distance(area) < ATTACHED_M:
            wing = max(
                polygons_of(wide_parts(around.difference(known), 2.5)), key=lambda each: each.area, default=Polygon()
            )
            if wing.area > LEAST_WING_M2:
                yield wing


def room_doubts(survey: Survey, cores: Sequence[Core]) -> Iterator[Finding]:
    """Large spaces with nothing in them to say what they are, whichever way they were taken."""
    shafts = [core.shape for core in cores if core.use in ("stair", "lift")]
    for yard in (core.shape for core in cores if core.use == "courtyard"):
        sentence = f"The {yard.area:,.0f} m² at {{}} is taken for a courtyard."
        yield finding_at(yard.representative_point(), "courtyard_found", sentence, "floor_areas")
    guessed = shapely.union_all([core.shape for core in cores if core.is_guess and core.use != "courtyard"])
    for block in polygons_of(guessed, MOST_ROOM_M2):
        if not shapely.dwithin(block, shafts, 0.3).any():
            sentence = f"The {block.area:,.0f} m² at {{}} is walled off and shows no use. It is left out."
            yield finding_at(block.representative_point(), "space_left_out", sentence, "floor_areas")
    taken = shapely.union_all([core.shape for core in cores])
    for room in survey.rooms.shapes:
        if room.area < LEAST_COURT_M2 or room.interiors or not survey.is_inner(room) or survey.names(room):
            continue
        is_used = survey.has_columns(room) or survey.holds(room, "furniture") or survey.holds(room, UNKNOWN)
        if not is_used and wide_parts(room.difference(taken), LEAST_COURT_M).area > 0.7 * room.area:
            sentence = f"The empty {room.area:,.0f} m² at {{}} is taken for floor. It may be a courtyard or an atrium."
            yield finding_at(room.representative_point(), "space_as_floor", sentence, "voids")


def span_doubts(floor: Floor, sketch: Sketch) -> Iterator[Finding]:
    """Floor that lies far beyond the grid of columns, and has nothing on it, may be outside ground."""
    if len(floor.columns) < LEAST_GRID:
        return
    held = shapely.buffer([*floor.columns, *floor.cores, *hinges(sketch)], MOST_SPAN_M, quad_segs=4)
    fittings = shapely.STRtree(sketch.of("furniture", *WALLS))
    bare = polygons_of(floor.free.difference(shapely.union_all(held)), 2 * MOST_ROOM_M2)
    if bare := [part for part in bare if not len(fittings.query(part, predicate="contains"))]:
        part = max(bare, key=lambda each: each.area)
        sentence = f"The {part.area:,.0f} m² at {{}} is far from any column or core. It may be outside ground."
        yield finding_at(part.representative_point(), "ground_as_floor", sentence, "outline")


def floor_doubts(floor: Floor, read: Floor) -> Iterator[Finding]:
    """Of the floor as it will be planned, which lacks what no corridor could reach of the floor as it was read."""
    for part in polygons_of(wide_parts(read.free.difference(floor.free), LEAST_COURT_M / 2), MOST_ROOM_M2):
        sentence = f"The {part.area:,.0f} m² at {{}} is cut off by cores or heavy walls, and is left out."
        yield finding_at(part.representative_point(), "space_left_out", sentence, "floor_areas")
    main, *others = parts_worth_planning(floor)
    for part in others:
        sentence = f"The {part.area:,.0f} m² at {{}} is cut off from the rest of the floor by cores or walls."
        yield finding_at(part.representative_point(), "floor_in_parts", sentence, "floor_areas")
    if not floor.stairs and floor.level != 0:
        likeliest = max((core for core in floor.cores if core not in floor.neighbours), key=shapely.area, default=main)
        sentence = "No stair was found. Unless this is the ground floor there is one, perhaps near {}."
        yield finding_at(likeliest.representative_point(), "no_stair", sentence, "exits")


def size_doubts(floor: Floor, sketch: Sketch, texts: NDArray[Any], *, is_unit_settled: bool) -> list[Finding]:
    """Raises, unless the unit was given or is part of a model."""
    found = [*_odd_doors(sketch), *_other_area(floor, texts)]
    if found and not is_unit_settled:
        units = quantities.UNIT_NAMES[floor.source.units]
        sentence = f"its size is in doubt. {found[0].sentence} Are its units {units}?"
        raise InputError(
            replace(found[0], kind="question", sentence=sentence, setting="units", guess=floor.source.units)
        )
    return found


def _odd_doors(sketch: Sketch) -> Iterator[Finding]:
    swings = sketch.swings.where(sketch.swings.has_leaf.any(axis=1))
    swings = swings.where((swings.widths > USUAL_LEAF_M[0] / 2) & (swings.widths < 3 * USUAL_LEAF_M[1]))
    widths = swings.widths
    # Cupboards and chairs have quarter circles too, so a few doors of the usual width are enough.
    usual = np.sum((widths > USUAL_LEAF_M[0]) & (widths < USUAL_LEAF_M[1]))
    if len(widths) >= LEAST_DOORS and usual < min(LEAST_DOORS, len(widths) / 4):
        middle = np.argsort(widths)[len(widths) // 2]
        sentence = f"Its doors, such as the one at {{}}, are {widths[middle]:.2g} m wide."
        yield finding_at(shapely.Point(swings.hinges[middle]), "doors_odd", sentence, "confirm")


def _other_area(floor: Floor, texts: NDArray[Any]) -> Iterator[Finding]:
    is_whole = matcher(vocabulary("drawings")["floor_areas"])
    stated = {
        " ".join(text.split()): max(areas)
        for text in texts
        if len(text) < 120 and (areas := quantities.areas_in(text)) and is_whole.search(plain(text))
    }
    least, most = STATED_SHARE[0] * floor.free.area, STATED_SHARE[1] * filled(floor.outline).area
    if stated and not any(least < area < most for area in (*stated.values(), sum(stated.values()))):
        text = max(stated, key=stated.__getitem__).replace("{", "{{").replace("}", "}}")
        sentence = f"It states {text!r}, but the floor round {{}} measures {floor.outline.area:,.0f} m²."
        yield finding_at(floor.free.representative_point(), "area_differs", sentence, "confirm")
