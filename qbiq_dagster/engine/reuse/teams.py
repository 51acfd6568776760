"""Gives desks that stay where they are to the brief's teams, and each team the nearest of the rooms that would do."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from qbiq_dagster.assess.teams import NEIGHBOUR_M
from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.geometry.arrays import groups
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import ENTRANCE
from qbiq_dagster.model.plan import Bench

STARTS, ROUNDS = 48, 2
DETOUR = 1.3  # a walk, over the straight line
MISSED_WISH, SCATTERED, CHANGED = 1.0, 2.0, 1.0  # losses: for each, and for all the desks being so


def _places(draft: Draft, name: str, names: list[str | None], desks: Array, owner: Array) -> Array:
    """The points that stand for one end of a wish."""
    if name == ENTRANCE:
        return shapely.get_coordinates(draft.floor.entrances)
    if name in names:
        return desks[owner == names.index(name)]
    named = [space.polygon for space in draft.plan.spaces if name in (space.type, space.label, space.team)]
    return shapely.get_coordinates(shapely.segmentize(named, 1.0))


def _loss(draft: Draft, names: list[str | None], desks: Array, owner: Array) -> float:
    one, other = KDTree(desks).query_pairs(NEIGHBOUR_M, output_type="ndarray").T
    together = owner[one] == owner[other]
    group = groups(len(desks), one[together], other[together])
    largest = [
        np.bincount(group[owner == team]).max() / np.sum(owner == team) for team in set(owner) - {len(names) - 1}
    ]
    changed = np.mean([desk.team in names[:-1] and desk.team != names[team] for desk, team in zip(draft.desks, owner)])
    loss = SCATTERED * (1 - min(largest, default=1)) + CHANGED * changed
    for wish in draft.brief.wishes:
        gap_m = cdist(*(_places(draft, name, names, desks, owner) for name in (wish.one, wish.other))).min(initial=1e3)
        walk_m = gap_m * (DETOUR if wish.kind == "near" else 1)
        loss += MISSED_WISH * (not wish.holds(walk_m)) * min(0.3 + abs(walk_m / wish.limit_m - 1), 2)
    return float(loss)


def _gathered(desks: Array, slots: Array, centres: Array) -> Array:
    """Each desk's team, drawn together round these centres. The last team is those of none, who may sit anywhere."""
    for _ in range(ROUNDS):
        cost = np.c_[cdist(desks, centres, "sqeuclidean"), np.zeros(len(desks))]
        owner = slots[linear_sum_assignment(cost[:, slots])[1]]
        centres = np.array(
            [desks[owner == team].mean(axis=0) if team in owner else its for team, its in enumerate(centres)]
        )
    return owner


def _with_rooms_shared(draft: Draft) -> Draft:
    alike, spaces = defaultdict(list), list(draft.plan.spaces)
    for number, space in enumerate(spaces):
        if space.request is not None:
            alike[replace(draft.brief.spaces[space.request], count=0, team=None, source=None)].append(number)
    homes = {
        team: shapely.multipoints([desk[1:3] for desk in draft.desks if desk.team == team])
        for team in {desk.team for desk in draft.desks} - {None}
    }
    for numbers in alike.values():
        rooms = [spaces[number] for number in numbers]
        walks = [
            [homes[one.team].distance(other.polygon) ** 2 if one.team in homes else 0 for other in rooms]
            for one in rooms
        ]
        for one, other in zip(*linear_sum_assignment(walks - 1e-3 * np.eye(len(rooms)))):
            spaces[numbers[other]] = replace(rooms[other], request=rooms[one].request, team=rooms[one].team)
    return replace(draft, plan=replace(draft.plan, spaces=tuple(spaces)))


def with_teams(draft: Draft, random: np.random.Generator) -> Draft:
    """It is left as it is if every team has its desks already."""
    teams = [team for team in draft.brief.teams if team.desks and not team.enclosed]
    seated = Counter(desk.team for desk in draft.desks)
    if not draft.desks or all(seated[team.name] >= team.desks for team in teams):
        return draft
    names: list[str | None] = [*(team.name for team in teams), None]
    desks, asked = np.array([desk[1:3] for desk in draft.desks]), np.array([team.desks for team in teams])
    counts = np.ceil(asked * min(len(desks) / asked.sum(), 1)).astype(int)
    slots = np.repeat(np.arange(len(names)), [*counts, max(len(desks) - counts.sum(), 0)])
    starts = [desks[random.choice(len(desks), len(teams))] for _ in range(STARTS)]
    for team, name in enumerate(names[:-1]):  # one start is where they sit now
        if seated[name]:
            starts[0][team] = desks[[desk.team == name for desk in draft.desks]].mean(axis=0)
    owner = min((_gathered(desks, slots, each) for each in starts), key=lambda its: _loss(draft, names, desks, its))
    team_of = {desk: names[team] for desk, team in zip(draft.desks, owner)}
    benches = (Bench(tuple(p._replace(team=team_of.get(p)) for p in bench.pieces)) for bench in draft.plan.benches)
    return _with_rooms_shared(replace(draft, plan=replace(draft.plan, benches=tuple(benches))))
