"""A floor from any file: read, corrected, checked, and given its doors."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import floor_from_shapes, floor_shapes
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.correcting import noting_lost_floor, with_given_shapes, with_removals, without_answered
from qbiq_dagster.readers.corrections import SIZES, Corrections, areas_of
from qbiq_dagster.readers.doors import (
    LEAST_PART_M2,
    ON_EDGE_M,
    PASSAGE_M,
    with_doors_on_edge,
    with_entrances,
    without_doors,
)
from qbiq_dagster.readers.files import check_file, naming
from qbiq_dagster.readers.fitout import with_fit_out
from qbiq_dagster.readers.gis import read_geojson
from qbiq_dagster.readers.indoor import DOORS, cues_of_map
from qbiq_dagster.readers.parsed import kept_if_asked
from qbiq_dagster.readers.passages import with_passages
from qbiq_dagster.readers.scraps import without_scraps
from qbiq_dagster.readers.sheets import SHEET_SUFFIXES

if TYPE_CHECKING:
    from qbiq_dagster.readers.cad.interpret import Reading
    from qbiq_dagster.readers.cad.linework import Linework

GEOJSON_SUFFIXES = (".geojson", ".json")
FLOOR_SUFFIXES = (*GEOJSON_SUFFIXES, ".dxf", ".dwg", ".ifc", *SHEET_SUFFIXES)


def read_floor(path: Path, corrections: Corrections) -> tuple[Floor, Any]:
    """The floor, and the lines of the original in the floor's coordinates."""
    # GEOS copes with the degenerate shapes in real drawings, but numpy would warn of each.
    with naming(path), _without_garbage_collection(), np.errstate(invalid="ignore", divide="ignore"):
        is_geojson = path.suffix.lower() in GEOJSON_SUFFIXES
        check_file(path, FLOOR_SUFFIXES, limits.GEOJSON_BYTES if is_geojson else limits.DRAWING_BYTES)
        floor, lines, sketch = (_from_geojson if is_geojson else _from_drawing)(path, corrections)
        name = floor.name.encode(errors="replace").decode()  # a file's name need not be valid Unicode
        unused = [each for each in ("page", *SIZES) if getattr(corrections, each)]
        if unused and path.suffix.lower() not in SHEET_SUFFIXES:
            sentence = f"The {' and '.join(unused)} given is not used: that is for a PDF, an SVG or a picture."
            floor = floor.noting(Finding("unused", "option_unused", sentence))
        floor = noting_lost_floor(with_removals(replace(floor, name=name), corrections), corrections)
        floor = without_answered(floor, corrections)
        return with_fit_out(with_entrances(floor).noting_glazing(), path, sketch, corrections), lines


def all_lines(path: Path, corrections: Corrections) -> Any:
    """All the lines of a drawing in the floor's coordinates, for when no floor can be read from them."""
    from qbiq_dagster.readers.cad.interpret import in_metres

    if path.suffix.lower() in (*GEOJSON_SUFFIXES, *SHEET_SUFFIXES):  # a sheet is shown as a picture instead
        return np.array([], dtype=object)
    with _without_garbage_collection(), np.errstate(invalid="ignore", divide="ignore"):
        return in_metres(_linework(path, corrections.storey), corrections)[0].lines


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A drawing is millions of objects that all stay alive, and searching them for cycles takes a tenth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _from_geojson(path: Path, corrections: Corrections) -> tuple[Floor, Any, Any]:
    whole, mapped = read_geojson(path, corrections.units, corrections.storey)
    floor = _corrected(whole, corrections)
    if corrections.layers:
        sentence = "The roles given to layers are not used: a GeoJSON file has no layers."
        floor = floor.noting(Finding("unused", "option_unused", sentence))
    # A file that marks its own doors is taken at its word.
    is_map = any(each.kind in DOORS or not whole.entrances for each in mapped)
    is_cut = corrections.region or corrections.reshapes or is_map
    floor = _with_given_doors(_rounded(without_scraps(floor)) if is_cut else floor, corrections)
    if is_map:
        from qbiq_dagster.readers.cad.ways_out import with_ways_out

        voids = shapely.union_all([each.geometry for each in mapped if each.kind in ("map void", "map core")])
        voids = voids.union(areas_of(corrections.voids))
        floor = _rounded(
            with_ways_out(floor, cues_of_map(mapped, floor.outline), np.array([], dtype=object), voids, ())
        )
    areas = [whole.outline, *whole.cores, *(each.geometry for each in mapped if each.geometry.area)]
    return floor, shapely.boundary(areas), None


def _from_drawing(path: Path, corrections: Corrections) -> tuple[Floor, Any, Any]:
    from qbiq_dagster.readers.cad.cues import with_lobbies
    from qbiq_dagster.readers.cad.doubts import floor_doubts
    from qbiq_dagster.readers.cad.ways_out import with_ground_level, with_ways_out

    reading = _reading(path, corrections)
    floor, cues = _corrected(reading.floor, corrections), reading.cues
    if path.suffix.lower() != ".ifc":  # a model's doors to balconies look like any others
        floor = with_ground_level(floor, cues)
    if not corrections.entrances and not corrections.exits:
        floor, cues = with_lobbies(floor, cues)
    # In a shell, a room that structure walls off is left as it is.
    least_part_m2 = max(2 * LEAST_PART_M2, 0.05 * floor.free.area)
    read, passages = with_passages(floor, least_part_m2)
    floor = _with_given_doors(_rounded(without_scraps(read, least_part_m2, passages)), corrections)
    cores = [each for each in floor.cores if each not in floor.neighbours]
    floor = with_ways_out(floor, cues, reading.doors, reading.voids, cores)
    return _rounded(floor.noting(*floor_doubts(floor, read))), reading.lines, reading.sketch


def _reading(path: Path, corrections: Corrections) -> "Reading":
    if path.suffix.lower() in SHEET_SUFFIXES:
        from qbiq_dagster.readers.sheets.opening import open_sheet
        from qbiq_dagster.readers.sheets.reading import read_sheet

        return read_sheet(open_sheet(path, corrections.page), corrections, path.stem)
    from qbiq_dagster.readers.cad.interpret import interpret

    return interpret(_linework(path, corrections.storey, corrections.reads_fit_out), corrections, path.stem)


@kept_if_asked
def _linework(path: Path, storey: str | None, furnished: bool = False) -> "Linework":
    # Each format's library takes a good part of a second to import.
    if path.suffix.lower() == ".ifc":
        from qbiq_dagster.readers.cad.ifc import read_ifc

        return read_ifc(path, storey, furnished)
    if path.suffix.lower() == ".dwg":
        from qbiq_dagster.readers.cad.dwg import read_dwg

        return read_dwg(path)
    from qbiq_dagster.readers.cad.dxf import read_dxf

    return read_dxf(path)


def _rounded(floor: Floor) -> Floor:
    """To the millimetre."""
    shapes = [
        shape._replace(geometry=shapely.set_precision(part, 0))
        for shape in floor_shapes(floor)
        for part in shapely.get_parts(shapely.set_precision(shape.geometry, 0.001))
        if not part.is_empty
    ]
    return floor_from_shapes(shapes, name=floor.name, findings=floor.findings, source=floor.source, level=floor.level)


def _corrected(floor: Floor, corrections: Corrections) -> Floor:
    if corrections.level is not None:
        findings = tuple(finding for finding in floor.findings if finding.setting != "level")
        floor = replace(floor, level=corrections.level, findings=findings)
    floor = with_given_shapes(floor, corrections)
    return _with_size_checked(_in_region(floor, corrections.region_shape) if corrections.region else floor)


def _in_region(floor: Floor, region: shapely.Polygon) -> Floor:
    """The floor with all outside the region as a neighbour's, which keeps the cut from counting as a facade."""
    kept = floor.free.intersection(region)
    if not kept.area:
        spans = "x {:.0f} to {:.0f} and y {:.0f} to {:.0f}".format(*(floor.outline.bounds[at] for at in (0, 2, 1, 3)))
        raise question("region_empty", f"the region holds none of the free floor, which spans {spans}.", "region")
    outside = floor.outline.difference(region).difference(shapely.union_all(floor.cores))
    rest = [part for part in shapely.get_parts(outside) if part.area]
    beyond = [door for door in floor.doors if door.distance(kept) > door.distance(floor.free) + ON_EDGE_M]
    sentence = "Only the chosen region is planned. The rest is taken to be other people's floor."
    findings = [Finding("assumption", "region", sentence, setting="region")]
    if lost := sum(door in beyond for door in floor.ways_out):
        sentence = f"Of the floor's ways out, {lost} outside the region cannot be reached from it, and do not count."
        findings.append(Finding("unused", "way_out_unreached", sentence, setting="exits"))
    floor = replace(floor, cores=(*floor.cores, *rest), neighbours=(*floor.neighbours, *rest))
    return without_doors(floor, beyond).noting(*findings)


def _with_given_doors(floor: Floor, corrections: Corrections) -> Floor:
    entrances, exits = (tuple(map(shapely.Point, given)) for given in (corrections.entrances, corrections.exits))
    lifts = tuple(door for door in entrances if shapely.dwithin(door, floor.lift_doors, PASSAGE_M).any())
    floor = without_doors(floor, floor.entrances * bool(entrances) + floor.exits * bool(exits))
    floor = replace(floor, core_doors=(*floor.core_doors, *map(shapely.Point, corrections.core_doors)))
    return with_doors_on_edge(
        replace(
            floor, entrances=floor.entrances + entrances, exits=floor.exits + exits, lift_doors=floor.lift_doors + lifts
        )
    )


def _with_size_checked(floor: Floor) -> Floor:
    west, south, east, north = floor.outline.bounds
    span = max(east - west, north - south)
    what, setting = ("scale", "scale") if floor.source.sheet_scale else ("unit", "units")
    if floor.outline.area > limits.FLOOR_M2 or span > limits.FLOOR_SPAN_M:
        sentence = (
            f"the floor is {floor.outline.area:,.0f} m² and {span:,.0f} m across, over the limit of "
            f"{limits.FLOOR_M2:,} m² or {limits.FLOOR_SPAN_M:,} m. Its {what} may be wrong."
        )
        raise question("floor_too_large", sentence, setting)
    if floor.free.area < limits.LEAST_FLOOR_M2:
        sentence = f"only {floor.free.area:.1f} m² of it is free of cores and walls. Its {what} may be wrong."
        raise question("floor_too_small", sentence, setting)
    return floor
