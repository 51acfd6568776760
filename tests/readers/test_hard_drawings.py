"""Drawings on one layer, and the doubts that are raised when one may have been misread."""

import json
from dataclasses import replace

import ezdxf
import numpy as np
import pytest
import shapely
from shapely import Point, box

import qbiq_dagster as qbiq
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import floor_to_geojson
from qbiq_dagster.readers.picture import floor_png
from tests.readers.drawings import BARE, COLUMNS, INSIDE, Sheet, differs_m, places
from tests.readers.shells import drawn, marks_of

TOWER = Floor(
    box(0, 0, 44, 36), (box(12, 11, 32, 25),), entrances=(Point(22, 11),), exits=(Point(12, 21), Point(32, 21))
)
GRID = tuple(box(x, y, x + 0.5, y + 0.5) for x in (4, 12, 20, 28, 36) for y in (5, 31))
RING = replace(TOWER, outline=box(0, 0, 44, 60).difference(box(10, 36, 34, 50)))
SLAB = Floor(box(0, 0, 44, 18), (box(30, 10, 44, 18),), entrances=(Point(0, 9),), exits=(Point(30, 14),))


def read(folder, floor, *more, **corrections):
    document = ezdxf.new(units=6)
    for mark in (*drawn(floor).marks, *marks_of(list(more))):
        document.modelspace().add_lwpolyline(mark.points)
    document.saveas(folder / "plan.dxf")
    return qbiq.read_floor(folder / "plan.dxf", **corrections)


def doubts(floor):
    return [doubt.code for doubt in floor.doubts]


def kerb(shape):
    return shape.buffer(0.06, join_style="mitre").boundary


@pytest.mark.parametrize("columns", [(), GRID], ids=["no columns", "columns"])
@pytest.mark.parametrize("around", [(), (kerb(box(-20, -15, 70, 50).exterior),)], ids=["alone", "in a kerb"])
def test_an_outer_wall_round_a_core_is_no_frame_and_a_kerb_is_no_outer_wall(tmp_path, columns, around):
    floor = read(tmp_path, replace(TOWER, columns=columns), *around)
    assert differs_m(floor.free, TOWER.free) < 0.25
    assert (places(floor.columns), len(floor.stairs), len(floor.lifts)) == (places(columns), 2, 2)
    assert (places(floor.entrances), places(floor.exits)) == (places(TOWER.entrances), places(TOWER.exits))
    assert not floor.doubts


def test_a_ring_of_large_columns_is_not_the_outer_wall(tmp_path):
    columns = tuple(box(x, y, x + 0.7, y + 0.7) for x in np.linspace(1.2, 42.1, 7) for y in (1.2, 8, 27.3, 34.1))
    assert differs_m(read(tmp_path, replace(TOWER, columns=columns)).outline, TOWER.outline) < 0.1


def test_a_courtyard_with_a_door_and_planting_is_a_hole(tmp_path):
    beds = [Point(x, 43).buffer(1.2).exterior for x in (15, 22, 29)]
    floor = read(tmp_path, replace(RING, core_doors=(Point(22, 36),)), *beds)
    assert differs_m(floor.outline, RING.outline) < 0.1


def test_a_fenced_yard_is_left_out_with_a_doubt_and_can_be_put_back(tmp_path):
    fence = kerb(shapely.LineString([(4, -0.3), (4, -9), (24, -9), (24, -0.3)]))
    floor = read(tmp_path, SLAB, fence)
    assert differs_m(floor.outline, SLAB.outline) < 0.1
    assert doubts(floor) == ["ground_left_out"]
    assert box(4, -9, 24, 0).contains(Point(floor.doubts[0].place))
    corrected = read(tmp_path, SLAB, fence, floor_areas=[4, -9, 24, 0.5])
    assert (corrected.free.area, doubts(corrected)) == (pytest.approx(floor.free.area + 180, abs=2), [])


def test_a_wing_behind_a_single_line_of_glass_is_kept_for_its_columns(tmp_path):
    glass = shapely.LineString([(4, -0.3), (4, -16), (24, -16), (24, -0.3)])
    columns = [box(x, y, x + 0.5, y + 0.5).exterior for x in (8, 14, 20) for y in (-11, -5)]
    floor = read(tmp_path, SLAB, glass, *columns)
    assert floor.free.contains(box(5, -15, 23, 1))
    assert len(floor.columns) == 6


def test_glass_is_assumed_where_the_wall_has_a_third_line(tmp_path):
    windows = (shapely.LineString([(2, 0), (42, 0)]), shapely.LineString([(2, 18), (28, 18)]))
    floor = read(tmp_path, replace(SLAB, windows=windows))
    assert differs_m(floor.glass, shapely.union_all(windows)) < 0.7
    assert floor.glass_assumed
    assert not read(tmp_path, replace(SLAB, windows=windows), windows=[2, 0, 42, 0]).glass_assumed


def test_a_flight_that_a_break_line_cuts_is_a_stair(tmp_path):
    treads = [
        shapely.LineString([(8 + 0.28 * step, 8), (8 + 0.28 * step, 8 + min(1.2, 1.7 - step / 6))]) for step in range(7)
    ]
    assert (9, 9) in places(read(tmp_path, SLAB, *treads).stairs)


def with_cross_walls(opening_m):
    sheet = Sheet().office()
    for x in (14, 26):
        sheet.box("S-WALL", x, 0.3, x + 0.3, 9)
        sheet.box("S-WALL", x, 9 + opening_m, x + 0.3, 19.7)
    return sheet


@pytest.mark.parametrize(
    ("opening_m", "parts", "doubt"), [(1.35, 1, None), (0.9, 1, "doorway_widened"), (0, 3, "floor_in_parts")]
)
def test_doorways_in_bearing_walls_do_not_cut_the_floor_up(tmp_path, opening_m, parts, doubt):
    floor = with_cross_walls(opening_m).read(tmp_path)
    assert len(shapely.get_parts(floor.free.buffer(-0.6))) == parts
    assert doubts(floor) == ([doubt] * 2 if doubt else [])
    assert floor.free.area > 0.98 * (INSIDE.area - 35 - 12)


def test_a_lobby_of_bearing_walls_between_two_parts_is_no_core(tmp_path):
    sheet = Sheet().office()
    walls = box(14, 0.3, 14.3, 19.7).union(box(14, 8, 17.5, 12)).difference(box(14.3, 8.3, 17.2, 11.7))
    sheet.loose("S-WALL", walls.difference(box(13, 9.5, 18, 10.4)))
    sheet.door((14.3, 9.5), (15.2, 9.5), 0)
    sheet.door((17.5, 9.5), (18.4, 9.5), 0)
    floor = sheet.read(tmp_path)
    assert floor.free.buffer(-0.6).geom_type == "Polygon"
    assert doubts(floor) == ["doorway_widened"] * 2


def test_a_building_of_single_lines_in_a_double_frame(tmp_path):
    sheet = Sheet(layers=BARE)
    sheet.room("0", -25, -20, 65, 45, thickness=0.4)
    sheet.box("0", 0, 0, 36, 20)
    sheet.box("0", 30, 14, 36, 20)
    for x, y in COLUMNS:
        sheet.box("0", x, y, x + 0.5, y + 0.5)
    assert differs_m(sheet.read(tmp_path, units="mm").outline, box(0, 0, 36, 20)) < 0.1


def test_walls_outside_the_outline_are_a_doubt(tmp_path):
    sheet = Sheet().office()
    for x in (4, 8, 22, 26):
        sheet.box("wall", x, -16, x + 0.2, -9 if x in (4, 26) else -9.5)
    sheet.box("wall", 15, -16, 15.2, -2)
    sheet.box("wall", 4, -16, 26, -15.8)
    floor = sheet.read(tmp_path)
    (doubt,) = floor.doubts
    assert (doubt.code, doubt.place[1] < 0) == ("linework_outside", True)


def test_an_empty_inner_space_is_a_doubt(tmp_path):
    hall = box(6, 5, 20, 13).buffer(0.1, join_style="mitre").difference(box(6, 5, 20, 13)).difference(box(9, 4, 10, 6))
    floor = read(tmp_path, SLAB, hall.boundary)
    assert doubts(floor) == ["space_as_floor"]
    assert not read(tmp_path, SLAB, hall.boundary, voids=[6, 5, 20, 13]).doubts


def test_a_stated_area_that_differs_is_a_question_until_the_unit_is_given(tmp_path):
    sheet = Sheet(layers=BARE).office()
    sheet.text("Meeting 24 m2", 5, 5)
    sheet.text("Total {NIA} 14,200 sq ft", 5, -4)
    with pytest.raises(qbiq.InputError, match=r"14,200 sq ft.*687 m²"):
        sheet.read(tmp_path)
    assert doubts(sheet.read(tmp_path, units="mm")) == ["area_differs"]
    sheet.text("Floor area 690 m²", 5, -6)
    assert not sheet.read(tmp_path).doubts


def test_doors_of_an_odd_size_are_a_doubt(tmp_path):
    sheet = Sheet()
    sheet.scale = 2000
    assert "doors_odd" in doubts(sheet.office().read(tmp_path, units="mm"))


def test_a_doubt_is_pictured_and_leaves_the_verdicts_unverified_until_it_is_confirmed(tmp_path):
    doubt = qbiq.Finding("assumption", "space_as_floor", "It may be an atrium.", place=(5, 5), setting="voids")
    sure = Floor(box(0, 0, 20, 12), entrances=(Point(0, 6),), exits=(Point(20, 6),), level=0)
    (tmp_path / "floor.geojson").write_text(json.dumps(floor_to_geojson(sure.noting(doubt))))
    floor = qbiq.read_floor(tmp_path / "floor.geojson")
    assert not qbiq.read_floor(tmp_path / "floor.geojson", confirm=[5.3, 5]).doubts
    moved = sure.noting(replace(doubt, place=(9, 9))).noting_glazing()
    assert floor_png(floor, np.array([])) != floor_png(moved, np.array([]))
    for each, outcomes in ((floor, ("unverified", "unverified")), (sure, ("met", "passes"))):
        qbiq.plan(each, {"desks": 8}, alternatives=1, backend="in-process").write(tmp_path / outcomes[0])
        (layout,) = json.loads((tmp_path / outcomes[0] / "summary.json").read_text())["layouts"]
        assert (layout["brief_verdict"], layout["escape"]["verdict"]) == outcomes


def test_a_floor_with_no_stair_is_in_doubt_until_its_exits_are_given(tmp_path):
    floor = replace(SLAB, entrances=(), exits=(), core_doors=(Point(30, 14),))
    assert doubts(read(tmp_path, floor, units="m")) == ["space_left_out", "no_stair"]
    assert not read(tmp_path, floor, units="m", exits=[30, 14], cores=[30, 10, 44, 18]).doubts
