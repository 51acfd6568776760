import json
from dataclasses import replace
from pathlib import Path

import pytest
import shapely
from shapely import Point

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import DrawingFrame, Floor
from qbiq_dagster.model.geojson import KINDS, floor_from_geojson, floor_shapes, floor_to_geojson
from qbiq_dagster.readers import Corrections, read_inputs

VERSION_1 = Path(__file__).parent / "version_1"  # as release 0924e65 wrote them
LIFT, STAIR, NEXT_DOOR = Point(10, 0), Point(0, 10), shapely.box(30, 0, 40, 20)
FLOOR = Floor(
    shapely.box(0, 0, 40, 20),
    cores=(shapely.box(12, 8, 16, 12), NEXT_DOOR),
    entrances=(LIFT,),
    exits=(STAIR, Point(20, 20)),
    name="third",
    findings=(Finding("assumption", "exit_assumed", "An exit is assumed.", ("a",), (0.0, 10.0), "exits"),),
    source=DrawingFrame("mm", 0.001, (5.0, 6.0)),
    assumed=(STAIR,),
    lift_doors=(LIFT,),
    neighbours=(NEXT_DOOR,),
    level=3,
).noting_glazing()


def stored(path):
    return floor_from_geojson(json.loads(path.read_text()))


def read(path):
    return read_inputs(path)[0]


def test_marks_are_written_only_where_they_hold():
    written = [each["properties"] for each in floor_to_geojson(FLOOR)["features"]]
    assert [each for each in written if len(each) > 1] == [
        {"kind": "core", "neighbour": True},
        {"kind": "entrance", "way_out": False},
        {"kind": "exit", "assumed": True},
    ]


@pytest.mark.parametrize("opened", [stored, read])
def test_a_floor_comes_back_whole(tmp_path, opened):
    path = tmp_path / "floor.geojson"
    path.write_text(json.dumps(floor_to_geojson(FLOOR)))
    assert vars(opened(path)).items() >= {name: getattr(FLOOR, name) for name in Floor.__dataclass_fields__}.items()


@pytest.mark.parametrize("opened", [stored, read])
@pytest.mark.parametrize(
    ("name", "assumed", "lifts"),
    [
        ("escape-lift", [], [(9, 9)]),
        ("layout", [], [(9, 9)]),
        ("escape-invented-doors", [(31, 8), (1, 11)], []),
        ("escape-invented-entrance", [(18, 0)], []),
    ],
)
def test_version_1_opens_whole_with_its_guesses_and_lifts_marked(opened, name, assumed, lifts):
    path = VERSION_1 / f"{name}.geojson"
    floor, old = opened(path), json.loads(path.read_text())
    assert [(round(door.x), round(door.y)) for door in floor.assumed] == assumed
    assert [(round(door.x), round(door.y)) for door in floor.lift_doors] == lifts
    shapes = [(each["properties"]["kind"], shapely.geometry.shape(each["geometry"])) for each in old["features"]]
    assert [each[:2] for each in floor_shapes(floor)] == shapes[: len(floor_shapes(floor))]
    assert len(floor_shapes(floor)) == sum(kind in KINDS for kind, _ in shapes)
    for sentence, finding in zip(
        old["qbiq"]["assumptions"], floor.findings[: len(old["qbiq"]["assumptions"])], strict=True
    ):
        assert sentence.startswith(finding.sentence.removesuffix("."))
    assert [finding.code for finding in floor.findings].count("glazing_assumed") == 1
    assert (floor.name, floor.source.units) == (old["qbiq"]["name"], old["qbiq"]["source"]["units"])


def test_doors_that_the_user_gives_replace_the_guesses_and_what_was_said_of_them():
    given = Corrections.checked(entrances="18,0", exits="18,16", level=0)
    floor, _ = read_inputs(VERSION_1 / "escape-invented-doors.geojson", None, given)
    assert (floor.ways_out, floor.assumed, floor.level) == ((Point(18, 0), Point(18, 16)), (), 0)
    assert not [finding for finding in floor.findings if finding.code in ("entrance_assumed", "exit_assumed")]


def test_marks_survive_a_region_and_a_move_to_the_edge(tmp_path):
    path, lift = tmp_path / "floor.geojson", Point(10, -1)
    path.write_text(json.dumps(floor_to_geojson(replace(FLOOR, entrances=(lift,), lift_doors=(lift,)))))
    floor, _ = read_inputs(path, None, Corrections.checked(region="-1,-1,18,21"))
    assert [door.distance(LIFT) < 0.2 for door in floor.lift_doors] == [True]
    assert (floor.ways_out, floor.assumed, floor.level) == ((STAIR,), (STAIR,), 3)
    assert set(floor.neighbours) < set(floor.cores)
    assert sum(each.area for each in floor.neighbours) == pytest.approx(22 * 20, rel=0.01)
    assert "way_out_unreached" in [finding.code for finding in floor.findings]


def test_a_guessed_core_is_still_one_in_a_region(tmp_path):
    path = tmp_path / "floor.geojson"
    path.write_text(json.dumps(floor_to_geojson(replace(FLOOR, assumed=FLOOR.cores[:1]))))
    floor, _ = read_inputs(path, None, Corrections.checked(region="-1,-1,22,21"))
    assert [each.area for each in floor.assumed] == [pytest.approx(16, rel=0.02)]
