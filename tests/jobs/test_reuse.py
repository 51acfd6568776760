import json
from dataclasses import replace

import ezdxf
import ifcopenshell
import ifcopenshell.util.element
import pytest
import shapely

import qbiq_dagster as qbiq
from qbiq_dagster import assess
from qbiq_dagster.model.fitout import length_m
from qbiq_dagster.model.prices import DEFAULT_RATES, PriceBook
from qbiq_dagster.readers import Corrections, read_inputs
from qbiq_dagster.writers.geojson import layout_geojson
from tests.support.fitted import ROOMS, fitted_office

BRIEF = {"desks": 20, "spaces": {"meeting": 2, "office": 1, "huddle": 1, "focus": 1}}


def plan(floor, brief, **options):
    return qbiq.plan(floor, brief, **{"alternatives": 1, "backend": "in-process"} | options)


def work_of(job):
    return job.layouts[0].entry.alternative.work


def bought(job):
    return {item: quantity for item, quantity in job.layouts[0].entry.alternative.quantities.items() if quantity}


def faults(job):
    return assess.faults(job.floor, job.brief, job.layouts[0].entry.alternative.layout)


@pytest.fixture(scope="module")
def drawing(tmp_path_factory):
    return fitted_office().save(tmp_path_factory.mktemp("fitted"))


@pytest.fixture(scope="module")
def kept(drawing):
    return plan(drawing, BRIEF, drawing={"keep_walls": True})


@pytest.fixture(scope="module")
def built(kept, tmp_path_factory):
    """A layout file."""
    path, its = tmp_path_factory.mktemp("built") / "01.geojson", kept.layouts[0].entry.alternative
    path.write_text(layout_geojson(kept.floor, its.layout, its.partitions, its.work))
    return path


@pytest.fixture(scope="module")
def walled_off(tmp_path_factory):
    """With a wall right across the floor, between the entrance and the stair."""
    sheet = fitted_office()
    sheet.box("I-WALL", 20, 0.3, 20.1, 19.7)
    return sheet.save(tmp_path_factory.mktemp("walled"))


@pytest.fixture(scope="module")
def altered(walled_off):
    return plan(walled_off, BRIEF | {"spaces": {"meeting": 2, "office": 1, "focus": 1}}, reuse=True)


def test_kept_walls_all_stay_and_their_rooms_answer_the_brief(kept):
    assert kept.layouts[0].brief_met
    assert not faults(kept)
    assert work_of(kept).walls_kept == 1
    assert length_m(work_of(kept).kept) == pytest.approx(length_m(kept.floor.fit_out.walls), abs=0.3)
    rooms = kept.layouts[0].entry.alternative.layout.rooms
    types = {
        name: room.type for name, drawn in ROOMS.items() for room in rooms if room.polygon.contains(drawn.centroid)
    }
    assert types == {"labelled": "meeting", "with a desk": "office", "with a table": "meeting", "bare": "huddle"}


def test_only_the_work_is_priced(kept):
    (new,) = (room for room in kept.layouts[0].entry.alternative.layout.rooms if room.type == "focus")
    quantities = bought(kept)
    assert quantities["room_services"] == 1
    assert quantities["services"] == pytest.approx(new.polygon.area, abs=0.1)
    assert quantities["finishes"] == pytest.approx(new.polygon.area + ROOMS["bare"].area, abs=0.3)
    assert quantities["workstation"] == kept.layouts[0].desks - 12 + 1  # the focus room has one too
    assert quantities["av"] == 2  # one of the three rooms for meetings is furnished already
    assert quantities["glass_door"] == 2  # the new room's, and one that is widened
    assert not quantities.keys() & {"office_set", "partition_removal"}


def test_the_floor_as_built_is_measured_and_its_faults_are_reported(kept):
    as_built = kept.results.as_built
    assert (as_built.alternative.figures.desks, as_built.alternative.figures.meeting_rooms) == (12, 2)
    assert "door_narrow" in [fault.code for fault in as_built.faults]
    assert {"as_built_faults", "doors_widened"} <= {finding.code for finding in kept.findings}


def test_a_layout_needs_no_work_to_meet_its_own_brief(built):
    job = plan(built, BRIEF, reuse=True)
    assert job.layouts[0].brief_met
    assert (bought(job), job.layouts[0].cost, work_of(job).walls_kept) == ({}, 0, 1)
    assert job.results.as_built.faults == ()


def test_desks_that_stay_are_given_to_teams(built):
    teams = {"A": {"desks": 6, "spaces": {"office": 1}}, "B": {"desks": 6}}
    job = plan(built, BRIEF | {"desks": 8, "teams": teams, "spaces": BRIEF["spaces"] | {"office": 0}}, reuse=True)
    assert job.layouts[0].brief_met
    assert bought(job) == {}


def test_what_is_removed_and_what_is_kept_make_up_what_was_built(altered):
    work = work_of(altered)
    assert altered.layouts[0].brief_met
    assert not faults(altered)
    assert bought(altered)["partition_removal"] == round(length_m(work.removed), 1) > 0
    assert length_m(work.kept + work.removed) == pytest.approx(length_m(altered.floor.fit_out.walls), abs=0.5)
    assert altered.layouts[0].entry.alternative.design.extra_rooms == 0


def test_every_output_tells_kept_new_and_removed_walls_apart(altered, tmp_path):
    work = work_of(altered)
    altered.write(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["layouts"][0]["walls_kept"] == pytest.approx(work.walls_kept, abs=1e-3)
    assert (tmp_path / summary["as_built"]["file"]).exists()
    features = [each["properties"] for each in json.loads((tmp_path / "layouts/01.geojson").read_text())["features"]]
    assert {(each["kind"], each["state"]) for each in features if "state" in each} == {
        ("partition", "kept"),
        ("partition", "new"),
        ("demolition", "removed"),
    }
    assert 'id="as-built"' in (tmp_path / "report.html").read_text()
    layout = qbiq.load(tmp_path).layouts[0]
    assert layout.entry.alternative.work == work
    assert all(key in layout.document("svg").decode() for key in ("Kept partition", "Partition to remove", "New "))
    layers = {entity.dxf.layer for entity in ezdxf.readfile(tmp_path / "documents/01.dxf").modelspace()}
    assert {"I-WALL-EXST", "A-WALL-DEMO"} <= layers
    model = ifcopenshell.file.from_string(layout.document("ifc").decode())
    walls = model.by_type("IfcWall")
    statuses = (ifcopenshell.util.element.get_pset(wall, "Pset_WallCommon", "Status") or [] for wall in walls)
    assert {status for its in statuses for status in its} == {"EXISTING", "NEW", "DEMOLISH"}


def test_a_floor_that_was_read_with_its_fit_out_can_be_reused_or_kept(kept):
    assert kept.floor.fit_out.fixed
    assert not read_inputs(kept.floor, None, Corrections(reuse=True))[0].fit_out.fixed


def test_a_wall_across_the_way_out_is_a_question_if_it_must_stay_and_is_opened_if_not(walled_off, altered):
    with pytest.raises(qbiq.InputError) as refusal:
        plan(walled_off, BRIEF, drawing={"keep_walls": True})
    assert refusal.value.finding.code == "walls_in_the_way"
    assert shapely.union_all(altered.layouts[0].plan.corridors).intersects(shapely.box(20, 0, 20.1, 20))


def test_a_book_in_another_currency_must_price_the_work(kept):
    euros = PriceBook("EUR", {item: replace(rate, likely=rate.high) for item, rate in DEFAULT_RATES.items()})
    assert not euros.estimated
    with pytest.raises(qbiq.InputError, match="desk_move, partition_removal"):
        plan(kept.floor, BRIEF, prices=euros)
