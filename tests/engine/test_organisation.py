import numpy as np
import pytest
from shapely import Point, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.partition.block_plan import settle
from qbiq_dagster.engine.partition.blocks import block_plan_from, first_anchors, ground_of, groups_of, places_at
from qbiq_dagster.engine.partition.stations import Stations
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.model.brief import Brief, SpaceRequest, Team, Wish
from qbiq_dagster.model.floor import Floor
from tests.support.solve import solve

FLOOR = Floor(box(0, 0, 54, 15), entrances=(Point(27, 0),), exits=(Point(0, 7.5), Point(54, 7.5)))
FRONT = SpaceRequest("reception", 1), SpaceRequest("pantry", 1), SpaceRequest("conference", 1)


class Modest(Search):
    schemes, shortlist = 16, 6


def best(brief):
    return solve(Modest(FLOOR, brief, 2)).entries[0]


def blocks(teams, wishes, benches_at):
    """The team at each bench of ten along one corridor."""
    brief = Brief(sum(team.desks for team in teams), teams=teams, wishes=wishes)
    programme, random = programme_of(Search(FLOOR, brief)), np.random.default_rng(0)
    stations = Stations(site_of(FLOOR), box(0, 0, 54, 1.5))
    ends = np.array([[(x, 2.2), (x, 7.8)] for x in benches_at], dtype=float)
    places, of = places_at(stations, ends), np.arange(len(ends)).repeat(2)
    places["lit"] = 10
    ground = ground_of(stations, programme, places, places[:0], ends.reshape(-1, 2), of, 6.0)._replace(exact=True)
    plan = block_plan_from(stations, ground, first_anchors(stations, programme, random))
    settle(ground, len(ground.places), groups_of(programme), plan, 1.0, random, 2000)
    return "".join(teams[seats.argmax()].name if seats.any() else "." for seats in plan.seats.T)


def test_each_team_takes_a_run_of_benches_that_holds_it_whole():
    taken = blocks((Team("A", 20), Team("B", 40)), (), [2, 5, 20, 23, 26, 29])
    assert taken == "AABBBB"


def test_teams_that_wish_to_be_apart_have_another_between_them():
    teams = Team("A", 20), Team("B", 20), Team("C", 50)
    assert blocks(teams, (Wish("apart", "A", "B"),), np.arange(9) * 3.3 + 2) in ("AACCCCCBB", "BBCCCCCAA")


def test_a_team_that_wishes_to_be_near_the_entrance_sits_by_it():
    taken = blocks((Team("A", 10), Team("B", 10)), (Wish("near", "A", "entrance"),), [2, 27, 52])
    assert taken[1] == "A"


def test_teams_sit_together_with_their_rooms_and_an_enclosed_one_has_walls():
    rooms = SpaceRequest("office", 2, team="Sales"), SpaceRequest("huddle", 1, team="Design")
    teams = Team("Sales", 22), Team("Design", 16), Team("Finance", 10, enclosed=True)
    wishes = Wish("near", "Sales", "pantry"), Wish("apart", "Sales", "Finance")
    entry = best(Brief(48, (*FRONT, *rooms), teams=teams, wishes=wishes))
    figures, layout = entry.alternative.organisation, entry.alternative.layout
    assert [line.label for line in entry.brief_lines if not line.met] == []
    assert figures.team_together >= 0.9 and figures.team_rooms_m <= 15
    (room,) = (space for space in layout.spaces if space.type == "open_office")
    inside = [
        piece.team for piece in layout.pieces if piece.kind == "desk" and room.polygon.contains(Point(piece[1:3]))
    ]
    assert room.team == "Finance" and inside == ["Finance"] * 10


def test_a_loose_brief_leaves_spare_floor_and_visitors_pass_no_desk():
    alternative = best(Brief(24, FRONT)).alternative
    figures, spare = alternative.organisation, alternative.layout.spare
    assert (figures.greeted, figures.pantry_at_door, figures.visitor_desks, figures.ragged_desks) == (1, 0, 0, 0)
    assert figures.visitor_walk_m <= 15 and alternative.design.lounge_share <= 0.12
    spare_m2 = sum(each.polygon.area for each in spare)
    assert spare_m2 > 0.3 * FLOOR.free.area
    assert spare_m2 / sum(each.desks for each in spare) == pytest.approx(3.8, abs=1.4)
