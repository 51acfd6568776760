"""Sharing a brief out over floors, on numbers alone."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from shapely import Point, box

from qbiq_dagster.engine.stacking import Stack
from qbiq_dagster.model.catalogue import MEETING_TYPES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.briefs.document import BriefDocument

FLOOR = Floor(box(0, 0, 40, 20), entrances=(Point(20, 0),))
ROOMS = {"reception": 1, "pantry": 1, "meeting": 4, "phone_booth": 7, "boardroom": 1, "office": 5}


def stack(floors=3, teams=(), **brief):
    teams = {name: {"desks": desks} for name, desks in dict(teams).items()}
    document = BriefDocument.model_validate({"spaces": ROOMS, **({"teams": teams} if teams else {}), **brief})
    return Stack([FLOOR] * floors if isinstance(floors, int) else floors, document.brief(2400))


def briefs(problem, found=None):
    sharing = problem.shared_out(problem.capacities_m2(found or {}, {}))
    assert sharing.exact
    return sharing.briefs


def floors_of(shared, team):
    return [number for number, brief in enumerate(shared) if any(each.name == team for each in brief.teams)]


@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_lost_and_every_floor_has_what_it_needs(seed):
    sizes = np.random.default_rng(seed).integers(5, 60, 3 + seed).tolist()
    problem = stack(teams={f"T{number}": size for number, size in enumerate(sizes)}, desks=seed * 7)
    shared = briefs(problem)
    assert sum(each.desks for each in shared) == problem.brief.desks
    assert sum((each.counts for each in shared), Counter()) == problem.brief.counts + Counter(pantry=2, print=3)
    assert sorted(team.desks for each in shared for team in each.teams) == sorted(sizes)
    for each in shared:
        assert each.counts["pantry"] == each.counts["print"] == 1
        assert any(each.counts[name] for name in MEETING_TYPES)
        assert each.counts["boardroom"] == each.counts["reception"]


def test_wishes_keep_teams_on_one_floor_or_the_next():
    teams = {"A": 100, "B": 100, "C": 100, "D": 10}
    shared = briefs(stack(teams=teams, near=[["A", "C"], ["B", "C"], ["D", "A"], ["B", "entrance"]]))
    assert floors_of(shared, "C") == [1]
    assert floors_of(shared, "D") == floors_of(shared, "A")
    assert shared[floors_of(shared, "B")[0]].counts["reception"] == 1
    assert [len(each.wishes) for each in shared] == [1, 0, 1]


def test_a_team_too_large_for_a_floor_takes_two_that_adjoin():
    floors = [replace(FLOOR, level=level) for level in (3, 9, 4)]
    shared = briefs(stack(floors, teams={"Large": 240, "Small": 40}))
    assert (floors_of(shared, "Large"), floors_of(shared, "Small")) == ([0, 2], [1])


def test_a_floor_that_held_less_is_given_less():
    problem = stack(desks=240)
    assert briefs(problem, {0: 200.0})[0].desks < briefs(problem)[0].desks - 20
    assert problem.capacities_m2({0: 10.0, 1: 10.0}, {}) is None


def test_reception_is_not_left_on_a_floor_of_its_own():
    shared = briefs(stack(2, teams={"Only": 60}, spaces={"reception": 1, "meeting": 2}))
    assert sorted((each.desks, each.counts["reception"]) for each in shared) == [(0, 0), (60, 1)]


def test_as_many_desks_as_fit_is_asked_of_every_floor():
    assert [each.desks for each in briefs(stack(desks="max"))] == [None] * 3


def test_the_fewest_floors_that_would_do():
    assert [len(stack(desks=desks).enough()) for desks in (50, 200, 400)] == [1, 2, 0]
