"""Where the teams sit, and the walks that their rooms and the brief's wishes are judged by."""

from collections import Counter

import numpy as np
import shapely
from scipy.spatial import KDTree

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.arrays import groups, shapes
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.alternative import Seated
from qbiq_dagster.model.brief import ENTRANCE, Wish
from qbiq_dagster.model.catalogue import OPEN_OFFICE

NEIGHBOUR_M = 6.0  # between two desks of one group
USUAL_WALK_M = 20.0  # most of these walks are shorter, so the rest of the floor is searched only when one is not
CUT_CORNERS = 0.88  # of a walk by the aisles: what is left of it for someone who squeezes past the furniture


def _spaces_of(scene: Scene, team: str) -> Array:
    return np.array([space.team == team for space in scene.layout.spaces], dtype=bool)


def count_seated(scene: Scene) -> tuple[Seated, ...]:
    """For each team of the brief: its open-plan desks, and those of them that stand in a room of its own."""

    def seated(team: str) -> Seated:
        desks, own = scene.desks_of(team), _spaces_of(scene, team) & scene.spaces_of(OPEN_OFFICE) & scene.enclosed
        return Seated(int(desks.sum()), int(scene.count_by_space(desks)[own].sum()))

    return tuple(seated(team.name) for team in scene.brief.teams)


def teams_met(scene: Scene) -> float | None:
    """Placed over asked, for the worst-served line of any team."""
    brief = scene.brief
    placed = Counter((space.request, space.team) for space in scene.layout.spaces)
    shares = [int(scene.desks_of(team.name).sum()) / team.desks for team in brief.teams if team.desks]
    shares += [placed[at, line.team] / line.count for at, line in enumerate(brief.spaces) if line.team and line.count]
    return min([1.0, *shares]) if brief.teams else None


def team_together(scene: Scene) -> float | None:
    """For the most scattered team, the share of its desks in its largest group."""
    teams, desks = scene.piece_team[scene.is_open_desk], scene.pieces.centre[scene.is_open_desk]
    members = [own for team in scene.brief.teams if (own := teams == team.name).any()]
    if not members:
        return None
    one, other = KDTree(desks).query_pairs(NEIGHBOUR_M, output_type="ndarray").T
    together = teams[one] == teams[other]
    group = groups(len(desks), one[together], other[together])
    return min(float(np.bincount(group[own]).max() / own.sum()) for own in members)


def _walks_m(scene: Scene, start: Array, ends: list[Array]) -> list[float]:
    """From the nearest of some nodes to each of some sets of nodes."""
    for limit_m in (USUAL_WALK_M, np.inf):
        distance = scene.walkways.distance(start, limit_m)
        walks = [float(distance[nodes].min(initial=np.inf)) for nodes in ends]
        if np.isfinite(walks).all():
            break
    return walks


def team_room_walks_m(scene: Scene) -> list[float]:
    """From each space of a team to the nearest of its desks."""
    walks, numbers = [], np.arange(len(scene.spaces))
    for team in scene.brief.teams:
        desks, own = scene.desk_nodes(scene.desks_of(team.name)), numbers[_spaces_of(scene, team.name)]
        if len(desks) and len(own):
            walks += _walks_m(scene, desks, [scene.space_nodes(numbers == space) for space in own])
    return walks


def _nodes_named(scene: Scene, name: str) -> Array:
    if name == ENTRANCE:
        return scene.walkways.snap(shapely.get_coordinates(shapes(scene.site.floor.entrances))).found.node
    if any(team.name == name for team in scene.brief.teams):
        return np.r_[scene.desk_nodes(scene.desks_of(name)), scene.space_nodes(_spaces_of(scene, name))]
    spaces = zip(scene.layout.spaces, scene.standards)
    return scene.space_nodes(np.array([name in (space.type, its.label) for space, its in spaces], dtype=bool))


def wish_walk_m(scene: Scene, wish: Wish) -> float | None:
    """Between the nearest points of its two ends: infinite if no walk joins them, and None if one is not placed."""
    one, other = _nodes_named(scene, wish.one), _nodes_named(scene, wish.other)
    if not len(one) or not len(other):
        return None
    return round(_walks_m(scene, one, [other])[0] * (CUT_CORNERS if wish.kind == "apart" else 1), 1)
