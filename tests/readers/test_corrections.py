import json

import pytest
import shapely

import qbiq_dagster as qbiq
from qbiq_dagster.model.geojson import floor_from_geojson, floor_to_geojson
from tests.readers.drawings import COLUMNS, INSIDE, STAIR, STAIR_DOOR, Sheet, differs_m, places


@pytest.fixture(scope="module", params=["drawing", "floor file"])
def office(request, tmp_path_factory):
    path = Sheet().office().save(tmp_path_factory.mktemp("office"))
    if request.param == "floor file":
        path.with_suffix(".geojson").write_text(json.dumps(floor_to_geojson(qbiq.read_floor(path))))
        return path.with_suffix(".geojson")
    return path


def codes(floor):
    return {finding.code for finding in floor.findings}


def test_cores_and_voids_are_taken_from_the_floor(office):
    floor = qbiq.read_floor(office, cores=["14,8,17,12"], voids=[[[2, 9], [5, 9], [5, 12]]])
    taken = shapely.union_all([STAIR, shapely.box(14, 8, 17, 12), shapely.Polygon([(2, 9), (5, 9), (5, 12)])])
    assert floor.free.symmetric_difference(INSIDE.difference(taken)).area < 2
    assert len(floor.outline.interiors) == 1


def test_floor_clears_a_core_with_its_stair_and_door_and_does_not_move_the_outer_wall(office):
    floor = qbiq.read_floor(office, floor_areas=[29, 13, 36.2, 20.2])
    assert differs_m(floor.free, INSIDE) < 0.05
    assert not floor.stairs
    assert not floor.exits


def test_floor_adds_a_wing(office):
    floor = qbiq.read_floor(office, floor_areas=[[-10, 5, 1, 15]])
    assert differs_m(floor.outline, INSIDE.union(shapely.box(-10, 5, 1, 15))) < 0.05


def test_an_outline_keeps_what_lies_within_it(office):
    floor = qbiq.read_floor(office, outline="9,0.3,35.7,19.7")
    assert differs_m(floor.outline, shapely.box(9, 0.3, 35.7, 19.7)) < 0.01
    assert places(floor.columns) == COLUMNS[2:]
    assert differs_m(shapely.union_all(floor.cores), STAIR) < 0.12
    assert [door.distance(STAIR_DOOR) < 0.3 for door in floor.exits] == [True]


def test_columns_windows_and_core_doors_are_added(office):
    floor = qbiq.read_floor(office, columns=[[3, 3], [20, 3, 21, 4]], windows=["0,4,4,0"], core_doors=["33,13.8"])
    assert [column.area for column in floor.columns[-2:]] == pytest.approx([0.25, 1])
    assert floor.glass.length == pytest.approx(16 + 2 * 3.7, abs=0.1)
    assert places(floor.core_doors) == [(33, 14)]


def test_a_door_a_column_and_a_window_are_removed_and_a_miss_is_named(office):
    floor = qbiq.read_floor(office, remove=["29.6,15.2", "6.4,7", "4,19.5", "15,10"])
    assert (floor.exits, places(floor.columns), len(floor.windows)) == ((), COLUMNS[1:], 3)
    assert [each.place for each in floor.findings if each.code == "nothing_removed"] == [(15, 10)]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"cores": ["14000,8000,17000,12000"]}, "does not touch the floor"),
        ({"columns": ["90,3"]}, "does not touch the floor"),
        ({"windows": ["10,10,14,10"]}, "along the outline"),
        ({"voids": ["-1,-1,40,40"]}, "cover all"),
        ({"outline": "0,0,9,9,9,0,0,9"}, "corners of a polygon in order"),
        ({"cores": ["3,3"]}, "two opposite corners"),
    ],
)
def test_slips_are_refused(office, given, cause):
    with pytest.raises(qbiq.InputError, match=cause):
        qbiq.read_floor(office, **given)


def test_a_brief_takes_them(tmp_path):
    (tmp_path / "brief.yaml").write_text(
        "desks: 4\ndrawing:\n  core: [1, 1, 4, 4]\n  floor: [[[0, 0], [4, 0], [4, 3]]]"
    )
    given = qbiq.read_brief(tmp_path / "brief.yaml").drawing
    assert (given.cores, given.floor_areas) == ((((1, 1), (4, 4)),), (((0, 0), (4, 0), (4, 3)),))


def test_the_stair_is_kept_through_the_floor_file(office):
    (stair,) = floor_from_geojson(floor_to_geojson(qbiq.read_floor(office))).stairs
    assert differs_m(stair, shapely.box(32, 18.3, 34.52, 19.6)) < 0.05


def test_the_original_comes_with_its_storeys_even_when_one_must_be_chosen(tmp_path):
    sheet = Sheet().office()
    sheet.at = (60, 0)
    path = sheet.office(44).save(tmp_path)
    asked, chosen = qbiq.read_original(path), qbiq.read_original(path, storey="2")
    assert (asked.floor, asked.question.code) == (None, "which_storey")
    assert asked.storeys == chosen.storeys == ("1", "2")
    assert asked.lines.bounds == pytest.approx((0, -0.9, 104, 20))
    assert chosen.lines.envelope.contains(chosen.floor.outline)
