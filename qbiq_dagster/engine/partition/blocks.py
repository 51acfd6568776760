"""Puts a programme and a floor into the arrays that the block plan works on."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from qbiq_dagster.engine.partition.block_plan import NO_TEAM, PLACE, BlockPlan, Ground, Groups
from qbiq_dagster.engine.partition.stations import Stations
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import APART_M, ENTRANCE, NEAR_M
from qbiq_dagster.model.catalogue import MEETING_TYPES, OPEN_OFFICE

# Each is the target, less what a walk between stations may be out by.
MEETING_M, CELLULAR_MEETING_M = 22.5, 32.0
LIMITS_M = {"near": NEAR_M - 1.0, "apart": -APART_M - 2.5}  # chairs stand out from their desks


class Anchors(NamedTuple):
    """All that one stage hands to the next of a block plan."""

    points: Array
    order: Array


def groups_of(programme: Programme) -> Groups:
    names, wanted = [team.name for team in programme.teams], programme.requirements
    desks = [0 if team.enclosed else team.desks for team in programme.teams]
    ends = [(end, wish.kind) for wish in programme.wishes for end in (wish.one, wish.other)]

    def named(end: str, kind: str) -> list[bool]:
        """A team is near where its desks are, and apart only if its rooms are too."""
        if end not in names:
            return [*(end in (each.type, each.standard.label) for each in wanted), end == ENTRANCE]
        by_rooms = kind == "apart" or not programme.teams[names.index(end)].desks
        return [*(each.team == end and (by_rooms or each.type == OPEN_OFFICE) for each in wanted), False]

    return Groups(
        desks=np.array([*desks, max(programme.desks_sought - sum(desks), 0)], dtype=float),
        team=np.array([*(names.index(each.team) if each.team in names else NO_TEAM for each in wanted), NO_TEAM]),
        houses_team=np.array([*(each.type == OPEN_OFFICE for each in wanted), False]),
        is_meeting=np.array([*(each.type in MEETING_TYPES for each in wanted), False]),
        named=np.array([named(*end) for end in ends], dtype=bool).reshape(-1, 2, len(wanted) + 1),
        wishes=np.array([names.index(end) if end in names else NO_TEAM for end, _ in ends], dtype=int).reshape(-1, 2),
        limits_m=np.array([LIMITS_M[wish.kind] for wish in programme.wishes]),
        meeting_m=CELLULAR_MEETING_M if programme.is_cellular else MEETING_M,
    )


def places_at(stations: Stations, ends: Array, required: Array | int = -1) -> Array:
    """Each is reached at the first of its two ends."""
    places = np.zeros(len(ends), PLACE)
    places["x0"], places["y0"], places["x1"], places["y1"] = np.reshape(ends, (-1, 4)).T
    places["inset_m"], places["station"] = stations.nearest(ends[:, 0])
    places["required"] = required
    return places


def ground_of(
    stations: Stations, programme: Programme, for_desks: Array, spaces: Array, desks: Array, of: Array, link_m: float
) -> Ground:
    """`desks` are points, each `of` one place for desks. Two places may be linked if any two of theirs are near."""
    doors = stations.points[: stations.entrances, None].repeat(2, axis=1)
    one, other = of[KDTree(desks).query_pairs(link_m, output_type="ndarray")].T
    links = csr_array((np.ones(2 * len(one)), (np.r_[one, other], np.r_[other, one])), shape=(len(for_desks),) * 2)
    places = np.concatenate([for_desks, places_at(stations, doors, len(programme.requirements)), spaces])
    return Ground(stations.walks_m, places, links.indptr.astype(int), links.indices.astype(int), link_m, False)


def block_plan_from(stations: Stations, ground: Ground, anchors: Anchors) -> BlockPlan:
    groups = len(anchors.order)
    seats, walks_m = np.zeros((groups, len(ground.first_link) - 1)), np.zeros((groups + 1, len(stations.points)), "f")
    return BlockPlan(stations.nearest(anchors.points)[1].astype(int), anchors.order.copy(), seats, walks_m)


def first_anchors(stations: Stations, programme: Programme, random: np.random.Generator) -> Anchors:
    """The teams anywhere. Everyone else starts from the entrance, which leaves any spare floor at the far end."""
    teams = len(programme.teams)
    at = [*random.integers(len(stations.points), size=teams), 0]
    return Anchors(stations.points[at], np.r_[random.permutation(teams), teams])
