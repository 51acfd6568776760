"""A floor with the fit-out that its floor file or layout file holds."""

import json
from dataclasses import replace
from pathlib import Path

import shapely

from qbiq_dagster.geometry.shapes import grown, polygons_of
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import FitOut, parted
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import KINDS, MEMBER
from qbiq_dagster.readers.layouts import FIT_OUT_KINDS, read_fit_out

READ_KINDS = (
    *FIT_OUT_KINDS,
    "corridor",
    "spare",
    "room_door",
    "chair",
    "furniture",
    "doorway",
    "demolition",
)
ON_FLOOR_M = 0.05


def is_marked_fixed(path: Path) -> bool:
    """Whether it was imported with its walls to be kept."""
    text = path.read_bytes()
    return b'"keep_walls"' in text and (json.loads(text).get(MEMBER) or {}).get("keep_walls") is True


def with_filed_fit_out(floor: Floor, path: Path, fixed: bool) -> Floor:
    """Only what stands on the floor as it is planned, which a correction may have made smaller."""
    features = json.loads(path.read_bytes()).get("features") or ()
    kinds = {str((each.get("properties") or {}).get("kind")) for each in features}
    if kinds.isdisjoint(FIT_OUT_KINDS):
        return floor
    fit_out, findings = read_fit_out(path)
    layout, free = fit_out.layout, grown(floor.free, ON_FLOOR_M)
    on_floor = shapely.contains(free, layout.footprints)
    lost = {piece.desk for piece, is_on in zip(layout.pieces, on_floor) if not is_on} - {None}
    layout = replace(
        layout,
        corridors=tuple(
            part
            for each in layout.corridors
            for part in ([each] if free.contains(each) else polygons_of(each.intersection(floor.free)))
        ),
        spaces=tuple(space for space in layout.spaces if free.contains(space.polygon)),
        pieces=tuple(piece for piece, is_on in zip(layout.pieces, on_floor) if is_on and piece.desk not in lost),
        spare=tuple(each for each in layout.spare if free.contains(each.polygon)),
        screens=parted(layout.screens, free)[0],
    )
    if not layout.spaces and not layout.pieces and not layout.screens:
        raise InputError(
            "none of its fit-out stands on its floor. A fit-out is read in metres, as a layout file has it"
        )
    walls = parted(fit_out.walls, free)[0]
    said = tuple(each for each in floor.findings if each.code != "shapes_unused")  # it listed the fit-out's too
    if others := sorted(kinds - {*KINDS, *READ_KINDS}):
        findings.append(Finding("unused", "shapes_unused", f"These kinds are not used: {', '.join(others)}."))
    return replace(floor, findings=said, fit_out=FitOut(layout, walls, fit_out.doorways, fixed)).noting(*findings)
