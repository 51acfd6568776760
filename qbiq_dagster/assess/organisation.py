"""How a layout is organised: its arrival, its teams and its craft, put together."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from qbiq_dagster.assess import arrival, craft, teams
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.model.alternative import Organisation
from qbiq_dagster.model.catalogue import MEETING_TYPES

NO_WALK_M = 999.0  # stands for the walk between two parts of a floor that nothing joins


def _longest(walks_m: Iterable[float]) -> float | None:
    return max((min(float(walk), NO_WALK_M) for walk in walks_m), default=None)


def meeting_walk_m(scene: Scene) -> float | None:
    """The longest walk from an open-plan desk to its nearest meeting room of any size."""
    distance = scene.walk_to(*MEETING_TYPES)
    return None if distance is None else _longest(distance[scene.desk_nodes(scene.is_open_desk)])


def measure_organisation(scene: Scene, wish_walks_m: Sequence[float | None]) -> Organisation:
    routes = arrival.visitor_routes(scene)
    ragged, single_row = craft.uneven_benches(scene)
    held = [walk is not None and wish.holds(walk) for wish, walk in zip(scene.brief.wishes, wish_walks_m)]
    return Organisation(
        greeted=arrival.greeted(scene),
        pantry_at_door=arrival.pantry_at_door(scene),
        visitor_walk_m=_longest(shapely.length(routes)),
        visitor_desks=arrival.visitor_desks(scene, routes),
        noisy_desks=arrival.noisy_desks(scene),
        meeting_walk_m=meeting_walk_m(scene),
        sealed_m2=craft.sealed_m2(scene),
        ragged_desks=ragged,
        single_row_desks=single_row,
        office_spread=craft.office_spread(scene),
        clear_doors=craft.clear_doors(scene),
        turning_circles=craft.turning_circles(scene),
        teams_met=teams.teams_met(scene),
        team_together=teams.team_together(scene),
        team_rooms_m=_longest(teams.team_room_walks_m(scene)),
        wishes_met=float(np.mean(held)) if held else None,
        spare_share=scene.spare.area / scene.site.free.area,
        spare_desks=sum(each.desks for each in scene.layout.spare),
    )
