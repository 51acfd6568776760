from itertools import pairwise

import numpy as np
import pytest
from shapely import Point, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score import score, screened
from qbiq_dagster.engine.score.model import packaged_model
from qbiq_dagster.engine.score.repair import repaired
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.floor import Floor

FLOOR = Floor(box(0, 0, 40, 14), entrances=(Point(0, 7),), exits=(Point(40, 7),))
SEARCH = Search(
    FLOOR, Brief(40, (SpaceRequest("office", 4), SpaceRequest("phone_booth", 4), SpaceRequest("meeting", 2)))
)


def counts(candidates):
    return [sum(each.rooms for row in candidates for each in row if each.required == required) for required in range(3)]


def test_the_assembly_holds_the_brief_and_nothing_overlaps():
    scored = score(SEARCH, partition(SEARCH, 0), packaged_model())
    assert counts(scored.assembly.candidates) == [4, 4, 2]
    assert all(left.stop <= right.start for row in scored.assembly.candidates for left, right in pairwise(row))
    assert scored.summary.candidates > 3 * scored.summary.subplans


def test_trials_improve_on_the_first_placing():
    schemes = [partition(SEARCH, number) for number in range(3)]
    before, after = (
        np.array([score(SEARCH, each, packaged_model(), trials).assembly.loss for each in schemes])
        for trials in (0, 600)
    )
    assert after.sum() < 0.98 * before.sum()


def test_the_model_expects_more_desks_where_there_are_fewer_rooms():
    bare = Search(FLOOR, Brief(40))
    scheme = partition(SEARCH, 0)
    with_rooms, without = (
        score(each, scheme, packaged_model()).assembly.outcomes[:, :2].sum() for each in (SEARCH, bare)
    )
    assert 40 < with_rooms < without < FLOOR.free.area / 2.3


def test_the_model_screens_schemes_unless_only_the_count_of_desks_matters():
    summaries = [partition(SEARCH, number).summary for number in range(3)]
    losses = [summary.loss for summary in screened(SEARCH, summaries, packaged_model())]
    assert all(0 < loss < 2 and loss != summary.loss for loss, summary in zip(losses, summaries))
    for_most = screened(Search(FLOOR, Brief(None)), summaries, packaged_model())
    assert [summary.loss for summary in for_most] == pytest.approx([summary.loss for summary in summaries], abs=1e-4)


def test_rooms_shrink_within_their_tolerance_when_floor_is_short():
    roomy, crowded = (
        programme_of(Search(FLOOR, Brief(20, (SpaceRequest("office", count),)))).requirements[0].aim_m2
        for count in (4, 28)
    )
    assert 9 < crowded < 12 < roomy < 15


def test_a_space_that_failed_is_put_somewhere_else():
    scheme = partition(SEARCH, 0)
    assembly = score(SEARCH, scheme, packaged_model()).assembly
    failed = next(each for row in assembly.candidates for each in row if each.required == 2)
    mended = repaired(site_of(FLOOR), programme_of(SEARCH), scheme, assembly, {failed}, SEARCH.random(0, 0)).candidates
    assert counts(mended) == [4, 4, 2]
    assert all(failed not in row for row in mended)


def test_offices_give_up_scarce_glass_to_the_desks():
    floor = Floor(
        box(0, 0, 30, 30),
        windows=(box(0, 0, 30, 30).exterior.intersection(box(0, -1, 30, 0)),),
        entrances=(Point(0, 15),),
    )
    requirements = programme_of(Search(floor, Brief(60, (SpaceRequest("office", 8),)))).requirements
    wishes = {required.standard.window: required.count for required in requirements if required.type == "office"}
    assert wishes == {"window": 3, "any": 5}
