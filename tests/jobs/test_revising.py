"""Revising, on an office drawn on paper and on a job of the first release."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from shapely import LineString, Point, box

import qbiq_dagster as qbiq
from qbiq_dagster import assess
from qbiq_dagster.engine.revise.differences import staying
from qbiq_dagster.jobs.revising import revise_into
from qbiq_dagster.model.brief import Team, Wish
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.layout import Door, Space
from tests.support import office
from tests.support.changes import KINDS, sensible_change

OLD = Path(__file__).with_name("version1")


def job_of(layout=office.LAYOUT, brief=office.BRIEF):
    spaces = tuple(replace(space, label=SPACES[space.type].label) for space in layout.spaces)
    measured = assess.evaluate(office.FLOOR, brief, replace(layout, spaces=spaces), 0)
    return qbiq.FinishedJob(assess.rank(office.FLOOR, brief, [measured], count=1))


@pytest.fixture(scope="module")
def job():
    return job_of()


def spaces(job, number=1):
    return {space.tag: space for space in job.layouts[number - 1].plan.spaces}


def desks(job):
    return {desk.desk: desk for bench in job.layouts[0].plan.benches for desk in bench.desks}


def fates(job):
    return {each.tag or each.id: each.fate for each in job.results.changes.differences[1]}


def revised(job, *changes, **options):
    new = qbiq.revise(job, changes, backend="in-process", **options)
    for entry in new.results.entries:
        assert assess.faults(new.floor, new.brief, entry.alternative.layout) == []
    return new


def refusal(job, *changes):
    with pytest.raises(qbiq.InputError) as refused:
        qbiq.revise(job, changes)
    return refused.value.finding


def test_a_swap_puts_each_in_the_others_place_and_touches_no_desk(job):
    new = revised(job, {"swap": ["M1", "Pantry"]})
    was, now = spaces(job), spaces(new)
    assert was["P1"].polygon.contains(now["M1"].polygon.centroid)
    assert was["M1"].polygon.contains(now["P1"].polygon.centroid)
    assert (now["M1"].id, now["P1"].id) == (was["M1"].id, was["P1"].id)
    assert fates(new) == {"M1": "moved", "P1": "moved"}
    assert desks(new) == desks(job)
    assert new.layouts[0].brief_met


def test_a_room_of_the_right_size_is_retyped_within_its_walls_and_the_brief_follows(job):
    new = revised(job, {"retype": {"O1": "huddle"}}, {"pin": "O1"})
    huddle = spaces(new)["H1"]
    assert (huddle.id, huddle.polygon) == ("office", spaces(job)["O1"].polygon)
    assert new.layouts[0].plan.pins == {"office"}
    assert (new.brief.counts["office"], new.brief.counts["huddle"]) == (0, 1)
    assert new.layouts[0].brief_met
    assert new.layouts[0].entry.alternative.design.extra_rooms == 0
    assert (
        "Office, 1 to 0; Huddle room, 0 to 1"
        in next(each for each in new.findings if each.code == "brief_followed").sentence
    )


def test_a_retyped_room_is_brought_within_its_new_range(job):
    assert SPACES["huddle"].least_m2 <= spaces(revised(job, {"retype": {"M1": "huddle"}}))["H1"].polygon.area <= 15


@pytest.mark.parametrize("area", [15, 20, 24])
def test_a_resize_gives_the_area_asked_where_the_room_stands(job, area):
    new = revised(job, {"resize": {"M1": area}})
    assert spaces(new)["M1"].polygon.area == pytest.approx(area, rel=0.015)
    assert spaces(new)["M1"].polygon.contains(spaces(job)["M1"].polygon.centroid)
    assert spaces(new).keys() == spaces(job).keys()
    assert new.layouts[0].brief_met


def test_a_move_goes_to_the_point_and_an_office_keeps_its_desks_number(job):
    new = revised(job, {"move": {"O1": [18, 8]}})
    assert spaces(new)["O1"].polygon.contains(Point(18, 8))
    assert {piece.desk for piece in new.layouts[0].plan.furniture["office"]} - {None} == {12}


def test_a_move_to_where_it_stands_says_so(job):
    new = revised(job, {"move": {"O1": [1.5, 8]}})
    assert fates(new) == {}
    assert "not_at_point" in [each.code for each in new.findings]


def test_desks_that_make_way_are_seated_again_with_their_numbers_and_their_team():
    pieces = tuple(
        each._replace(team="Sales") if each.type == "desk" and each.desk < 12 else each for each in office.LAYOUT.pieces
    )
    job = job_of(replace(office.LAYOUT, pieces=pieces), replace(office.BRIEF, teams=(Team("Sales", 12),)))
    new = revised(job, {"move": {"O1": [11, 3.5]}})
    moved = [name for name, fate in fates(new).items() if name.startswith("desk") and fate == "moved"]
    assert 0 < len(moved) <= 3
    assert {number: desk.team for number, desk in desks(new).items()} == dict.fromkeys(range(12), "Sales")
    more = revised(job, {"add": {"desks": 2, "team": "sales"}})
    assert (more.brief.desks, more.brief.teams[0].desks, more.layouts[0].brief_met) == (14, 14, True)


def test_a_teams_own_room_keeps_its_desks_until_its_walls_are_removed():
    door = Door(LineString([(13.2, 4.5), (12.3, 4.5)]))
    room = Space("team", "open_office", box(8.6, 0, 13.4, 4.5), True, "Team room", None, (door,), team="Legal")
    pieces = [each._replace(team="Legal") if each.desk in range(8, 12) else each for each in office.LAYOUT.pieces]
    layout = replace(office.LAYOUT, spaces=(*office.LAYOUT.spaces, room), pieces=tuple(pieces))
    job = job_of(layout, replace(office.BRIEF, teams=(Team("Legal", 4, enclosed=True),)))
    assert fates(revised(job, {"move": {"O1": [15, 2.5]}})) == {"O1": "moved"}
    replanned = revised(job, {"replan": [0, 6, 20, 10]})
    assert desks(replanned) == desks(job)
    assert refusal(job, {"resize": {"TR1": 30}}).code == "team_room"
    opened = revised(job, {"remove": "TR1"})
    assert (desks(opened), opened.layouts[0].brief_met) == (desks(job), True)


def test_additions_are_priced_and_set_against_the_source(job):
    new = revised(job, {"add": {"desks": 4, "huddle": 1}})
    assert sorted(fates(new).values()) == ["added"] * 5
    assert (new.brief.desks, new.layouts[0].desks, new.layouts[0].brief_met) == (16, 16, True)
    assert new.results.changes.before == job.results.entries[0].totals
    assert new.layouts[0].cost > job.layouts[0].cost


def test_seats_in_a_name_are_asked_for(job):
    new = revised(job, {"add": {"meeting room for 10": 1}})
    assert (new.brief.spaces[-1].seats, new.layouts[0].brief_met) == (10, True)


def test_an_addition_makes_good_a_shortfall_before_it_raises_the_brief():
    job = job_of(brief=replace(office.BRIEF, desks=14))
    new = revised(job, {"add": {"desks": 2}})
    assert (job.layouts[0].brief_met, new.brief.desks, new.layouts[0].brief_met) == (False, 14, True)


def test_a_removal_leaves_spare_floor_and_drops_the_wishes_about_it():
    job = job_of(brief=replace(office.BRIEF, wishes=(Wish("near", "meeting", "entrance"),)))
    new = revised(job, {"remove": ["Meeting room", "desk-0", "desk-2"]})
    assert fates(new) == dict.fromkeys(["M1", "desk-0", "desk-2"], "removed")
    assert (new.brief.desks, new.brief.wishes, new.layouts[0].brief_met) == (10, (), True)
    (spare,) = new.layouts[0].plan.spare
    assert spaces(job)["M1"].polygon.contains(spare.polygon)
    assert 2 <= spare.desks <= 6


def test_no_id_or_tag_is_used_twice_in_a_line_of_revisions(job, tmp_path):
    first = revised(job, {"add": {"focus": 1, "desks": 2}})
    gone = [f"desk-{number}" for number in desks(first).keys() - desks(job).keys()]
    revised(first, {"remove": ["F1", *gone]}).write(tmp_path)
    third = revised(tmp_path, {"add": {"focus": 1, "desks": 2}})
    assert third.results.revision == 4
    assert "F1" not in spaces(third)
    assert spaces(third)["F2"].id != spaces(first)["F1"].id
    assert not fates(third).keys() & set(gone)


def test_what_is_pinned_neither_changes_nor_makes_way_until_it_is_unpinned(job):
    pinned = revised(job, {"pin": ["S1", "O1", "desk-4"]})
    for change in ({"remove": "S1"}, {"swap": ["O1", "M1"]}, {"remove": "desk-4"}):
        assert refusal(pinned, change).code == "pinned"
    assert refusal(pinned, {"resize": {"M1": 24}}).code == "no_room"
    assert fates(revised(pinned, {"unpin": "S1"}, {"resize": {"M1": 24}}))["M1"] == "resized"
    assert revised(pinned, {"unpin": "all"}).layouts[0].plan.pins == set()


@pytest.mark.parametrize(
    ("change", "code", "advice"),
    [
        ({"resize": {"M1": 40}}, "size_out_of_range", "retype it as one of: boardroom"),
        ({"add": {"desks": 300}}, "no_room", "would work"),
        ({"add": {"boardroom": 5}}, "no_room", "would work"),
        ({"move": {"M1": [500, 5]}}, "off_floor", "between (0.0, 0.0) and (20.0, 10.0)"),
        ({"swap": ["M1", "Meeting room"]}, "swap_same", "Name two spaces"),
        ({"remove": "desk-12"}, "desk_in_room", "Remove or retype that"),
        ({"replan": [16, 7, 19, 9]}, "nothing_to_replan", "give a rectangle"),
    ],
)
def test_a_refusal_says_why_where_and_what_would_work(job, change, code, advice):
    finding = refusal(job, {"pin": "P1"}, change)
    assert finding.code == code
    assert finding.sentence.startswith("Change 2 (")
    assert advice in finding.sentence
    assert office.FLOOR.outline.intersects(Point(finding.place))


def test_the_number_of_desks_that_a_refusal_offers_does_work(job):
    offered = int(refusal(job, {"add": {"desks": 300}}).sentence.split("Adding ")[1].split()[0])
    assert revised(job, {"add": {"desks": offered}}).layouts[0].desks == 12 + offered


def test_an_unknown_name_gets_the_nearest(job):
    assert "Meeting room" in refusal(job, {"remove": "Meting room"}).sentence


def test_a_replan_keeps_what_is_pinned_and_gives_alternatives(job):
    new = revised(job, {"pin": ["M1", "desk-0", "desk-1"]}, {"replan": "all"}, alternatives=2)
    assert len(new.layouts) == 2 - sum(each.code == "fewer_alternatives" for each in new.findings)
    for layout in new.layouts:
        assert spaces(new, layout.number)["M1"] == spaces(job)["M1"]
        assert layout.plan.furniture["meeting"] == job.layouts[0].plan.furniture["meeting"]
        changed = {each.id for each in new.results.changes.differences[layout.number]}
        assert changed
        assert not changed & {"meeting", "desk-0", "desk-1"}
    assert new.layouts[0].brief_met
    assert spaces(new)["O1"].id == "office"


def test_a_replan_of_a_region_leaves_the_rest(job):
    region = box(8.6, 0, 20, 10)
    new = revised(job, {"replan": list(region.bounds)})
    differences = new.results.changes.differences[1]
    assert differences
    for each in differences:
        assert all(region.contains(polygon.centroid) for polygon in (each.before, each.after) if polygon)
    assert new.layouts[0].brief_met


@pytest.mark.parametrize("kind", KINDS)
def test_any_change_to_a_job_of_the_first_release_is_valid_and_disturbs_little(kind):
    old, drawn, made = qbiq.load(OLD), random.Random(kind), 0
    for source in old.layouts * 3:
        change = next(filter(None, (sensible_change(kind, source, drawn) for _ in range(50))))
        try:
            new = revised(old, change, layout=source.number)
        except qbiq.InputError as error:
            assert error.finding.place
            continue
        made += 1
        named = [space.id for space in source.plan.spaces if repr(space.tag) in repr(change)]
        assert staying(source.plan, new.layouts[0].plan, named).share >= 0.8
        tags = {space.id: space.tag for space in source.plan.spaces if space.id not in named}
        assert all(tags.get(space.id, space.tag) == space.tag for space in new.layouts[0].plan.spaces)
    assert made >= 4


def test_a_fault_that_the_source_had_is_reported_and_stops_nothing(job):
    entry = job.results.entries[0]
    layout = entry.alternative.layout
    chairless = replace(layout, pieces=tuple(each for each in layout.pieces if (each.kind, each.desk) != ("chair", 0)))
    faulty = replace(job.results, entries=(replace(entry, alternative=replace(entry.alternative, layout=chairless)),))
    new = qbiq.revise(qbiq.FinishedJob(faulty), [{"remove": "S1"}])
    assert any(each.sentence.startswith("As before") and "has no chair" in each.sentence for each in new.findings)


def test_the_documents_mark_the_changes_and_give_the_differences(tmp_path):
    new, _ = revise_into(tmp_path, OLD, [{"add": {"desks": 2}}, {"retype": {"H1": "focus"}}], layout=1)
    summary, before = (json.loads((folder / "summary.json").read_text()) for folder in (tmp_path, OLD))
    assert [(each["tag"], each["former_tag"]) for each in summary["changes"] if each["fate"] == "retyped"] == [
        ("F1", "H1")
    ]
    assert summary["difference"]["seats"] == 2
    assert summary["difference"]["cost"] == pytest.approx(
        summary["layouts"][0]["cost"] - before["layouts"][0]["cost"], abs=1
    )
    page = (tmp_path / "report.html").read_text()
    assert "15 workplaces (+2)" in page
    assert '<g class="changes">' in page
    assert qbiq.load(tmp_path).results.changes.differences == new.results.changes.differences
