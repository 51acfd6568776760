import json

import pytest
import shapely

import qbiq_dagster as qbiq
from qbiq_dagster.jobs.importing import import_drawing
from qbiq_dagster.model.fitout import length_m
from qbiq_dagster.readers import Corrections
from tests.readers.drawings import Sheet, differs_m
from tests.support.fitted import ROOMS, fitted_office


def codes(floor):
    return [finding.code for finding in floor.findings]


@pytest.fixture(scope="module")
def floor(tmp_path_factory):
    return fitted_office().read(tmp_path_factory.mktemp("fitted"), reuse=True)


def room_at(floor, name):
    return next(room for room in floor.fit_out.layout.rooms if room.polygon.contains(ROOMS[name].centroid))


def test_rooms_lie_on_the_centre_lines_of_their_walls(floor):
    assert len(floor.fit_out.layout.rooms) == len(ROOMS)
    for name, drawn in ROOMS.items():
        assert differs_m(room_at(floor, name).polygon, drawn) < 0.03
    assert length_m(floor.fit_out.walls) == pytest.approx(15 - 3.5 + 4 * 4.2 + 4, abs=0.5)
    assert [round(length_m([wall])) for wall in floor.fit_out.layout.screens] == [4]


def test_a_use_comes_from_a_label_then_furniture_then_size(floor):
    assert {name: room_at(floor, name).type for name in ROOMS} == {
        "labelled": "meeting",  # it says conference, but is too small for that
        "with a desk": "office",
        "with a table": "meeting",
        "bare": "office",
    }
    (guess,) = (finding for finding in floor.findings if finding.code == "use_guessed")
    assert guess.ids == (room_at(floor, "bare").id,)


def test_a_door_has_its_hinge_swing_and_width(floor):
    (door,), (narrow,) = room_at(floor, "labelled").doors, room_at(floor, "bare").doors
    assert door.opening.coords[0] == pytest.approx((0.6, 15.5), abs=0.03)
    assert (door.swing, round(door.opening.length, 1), round(narrow.opening.length, 1)) == ("in", 0.9, 0.8)


def test_desks_are_told_from_tables_and_face_their_chairs(floor):
    pieces = floor.fit_out.layout.pieces
    desks = [piece for piece in pieces if piece.kind == "desk"]
    assert [(round(desk.width, 1), round(desk.depth, 1)) for desk in desks] == [(1.6, 0.8)] * 13
    assert sum(piece.type == "meeting_chair" for piece in pieces) == 6
    for desk in desks:
        (chair,) = (piece for piece in pieces if piece.kind == "chair" and piece.desk == desk.desk)
        assert not 2.25 < chair.y < 3.75


def test_a_room_with_no_door_drawn_is_given_one_and_says_so(tmp_path):
    sheet = Sheet().office()
    sheet.room("I-WALL", 13, 8, 17, 12)
    floor = sheet.read(tmp_path, reuse=True)
    assert [len(room.doors) for room in floor.fit_out.layout.rooms] == [1]
    assert "room_door_assumed" in codes(floor)


def test_a_shell_has_nothing_to_reuse_and_says_so(tmp_path):
    floor = Sheet().office().read(tmp_path, reuse=True)
    assert floor.fit_out is None
    assert "option_unused" in codes(floor)


def test_an_imported_fit_out_is_kept_unless_reuse_is_asked_for(tmp_path, floor):
    out = tmp_path / "floor.geojson"
    import_drawing(fitted_office().save(tmp_path), out, Corrections(keep_walls=True))
    again = qbiq.read_floor(out)
    assert again.fit_out.fixed
    assert length_m(again.fit_out.walls) == pytest.approx(length_m(floor.fit_out.walls))
    assert [room.type for room in again.fit_out.layout.rooms] == [room.type for room in floor.fit_out.layout.rooms]
    assert "shapes_unused" not in codes(again)
    assert not qbiq.read_floor(out, reuse=True).fit_out.fixed


def test_a_filed_room_with_no_door_is_refused(tmp_path):
    def feature(shape, **properties):
        return {"type": "Feature", "properties": properties, "geometry": shapely.geometry.mapping(shape)}

    features = [
        feature(shapely.box(0, 0, 20, 12), kind="outline"),
        feature(shapely.Point(10, 0), kind="entrance"),
        feature(shapely.box(0, 8, 3, 12), kind="room", id="R7", type="office"),
    ]
    (path := tmp_path / "floor.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    with pytest.raises(qbiq.InputError, match=r"R7.*no door"):
        qbiq.read_floor(path, keep_walls=True)
