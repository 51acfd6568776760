"""Seats the open plan: gives the benches and the teams' rooms out by the block plan, and takes away what is left."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, islice, product
from typing import Any

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.arrival import visitor_routes
from qbiq_dagster.assess.scene import SEAM_M, Scene
from qbiq_dagster.assess.site import Site
from qbiq_dagster.assess.teams import NEIGHBOUR_M
from qbiq_dagster.engine.optimise.access import OpenFloor
from qbiq_dagster.engine.optimise.baselines import Baseline
from qbiq_dagster.engine.optimise.benches import TrialBench
from qbiq_dagster.engine.optimise.desks import Seating, seatings
from qbiq_dagster.engine.optimise.fields import Spacing
from qbiq_dagster.engine.partition.block_plan import (
    MISS_LOSS,
    NO_TEAM,
    BlockPlan,
    Ground,
    Groups,
    settle,
    team_room_loss,
)
from qbiq_dagster.engine.partition.blocks import (
    LIMITS_M,
    Anchors,
    block_plan_from,
    first_anchors,
    ground_of,
    groups_of,
    places_at,
)
from qbiq_dagster.engine.partition.stations import Stations
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.judging import ROUNDABOUT
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import OPEN_OFFICE, PANTRY, RECEPTION
from qbiq_dagster.model.layout import Space
from qbiq_dagster.model.plan import Bench, Plan
from qbiq_dagster.model.standards import EARSHOT_M, PASSING_M, TEAM_DESKS

ROUTE_SLACK_M, CELL_SLACK_M = 0.35, 0.14  # a visitor strays from the shortest line, and a cell from its middle
MOST_EXTRA_DESKS = 4  # that complete benches
LEAST_BENCH = 4
LINK_SLACK_M = 0.15  # a bench may yet lose the desk that is nearest to its neighbour
MOVES = 200  # for each team
ROOM_ROUNDS = 2  # of sharing the rooms out, and moving the teams again
MOST_SEATINGS = 3  # are tried, until one lets the teams sit well
WELL_SEATED_LOSS = 0.45  # for each desk: what the teams' sprawl and the walks to their rooms come to with no miss


def _loud_cells(site: Site, plan: Plan) -> Array:
    """Of the area grid: where a desk would be passed by visitors, or in earshot of an open pantry or reception."""
    unasked = replace(plan, spaces=tuple(replace(space, request=None) for space in plan.spaces))
    routes = visitor_routes(Scene(site.floor, Brief(None), unasked.layout))
    loud = [space.polygon for space in plan.spaces if space.type in (PANTRY, RECEPTION) and not space.enclosed]
    reach_m = [PASSING_M + ROUTE_SLACK_M] * len(routes) + [EARSHOT_M + CELL_SLACK_M] * len(loud)
    return site.area_grid.inside(shapely.buffer(np.array([*routes, *loud], dtype=object), reach_m, quad_segs=6))


def _with_breaks(seating: Seating, wanted: int) -> list[TrialBench]:
    """Less the bench in the middle of each run that is too long, as far as there are daylit desks to spare."""
    runs, surplus = [row for row in seating.rows if row], seating.lit - wanted
    while runs:
        longest = max(runs, key=lambda run: sum(bench.desks for bench in run))
        middle = len(longest) // 2
        surplus -= longest[middle].desks
        if surplus < 0 or sum(bench.desks for bench in longest) - longest[middle].desks <= TEAM_DESKS:
            break
        runs = [*(run for run in runs if run is not longest), longest[:middle], longest[middle + 1 :]]
    return [bench for run in runs for bench in run]


def _requirement_numbers(programme: Programme, spaces: Sequence[Space]) -> list[int]:
    numbers = {required: number for number, required in enumerate(programme.requirements)}
    return [numbers.get(programme.requirement_for(space), programme.store) for space in spaces]


def _way_in(space: Space, corridors: BaseGeometry) -> tuple[Any, Any, float]:
    """Its two ends as a place, and how wide the way in is: a zone is open along all of its front."""
    if space.doors:
        door = space.doors[0].opening.centroid.coords[0]
        return door, door, 0.0
    front = space.polygon.exterior.intersection(corridors)
    middle = front.centroid if front else shapely.shortest_line(space.polygon, corridors)
    return middle.coords[0], space.polygon.centroid.coords[0], front.length


def _ground(
    stations: Stations, programme: Programme, plan: Plan, seating: Seating, benches: list[TrialBench]
) -> Ground:
    desks = [bench.centres(seating.spacing) for bench in benches]
    ends = np.array([centres[[0, -1]] for centres in desks]).reshape(-1, 2, 2)
    gaps_m = stations.nearest(ends)[0].reshape(-1, 2)
    for_desks = places_at(stations, np.where((gaps_m[:, :1] > gaps_m[:, 1:])[..., None], ends[:, ::-1], ends))
    for_desks["inset_m"] *= ROUNDABOUT
    for_desks["depth_m"] = np.hypot(*(ends[:, 0] - ends[:, 1]).T)
    for_desks["lit"] = [bench.lit for bench in benches]
    for_desks["dark"] = [bench.desks - bench.lit for bench in benches]
    corridors = grown(shapely.MultiPolygon(plan.corridors), SEAM_M)
    spaces = places_at(stations, np.empty((0, 2, 2)))
    if plan.spaces:
        doors, centres, widths_m = zip(*(_way_in(space, corridors) for space in plan.spaces))
        spaces = places_at(
            stations, np.stack([doors, centres], axis=1), np.array(_requirement_numbers(programme, plan.spaces))
        )
        spaces["inset_m"] -= np.array(widths_m) / 2
    of = np.arange(len(benches)).repeat([len(centres) for centres in desks])
    points = np.concatenate([np.empty((0, 2)), *desks])
    ground = ground_of(stations, programme, for_desks, spaces, points, of, NEIGHBOUR_M - LINK_SLACK_M)
    return ground._replace(exact=True)


def _share_rooms(programme: Programme, spaces: Array, groups: Groups, blocks: BlockPlan) -> None:
    """Among rooms that would do for one another, each team takes those nearest its desks."""
    alike = defaultdict(list)
    for at, number in enumerate(spaces["required"].tolist()):
        if (required := programme.requirements[number]).type != OPEN_OFFICE and not required.is_filler:
            alike[required.kind].append(at)
    apart = {(one, other) for ends in groups.wishes[groups.limits_m < 0].tolist() for one, other in (ends, ends[::-1])}

    def loss(team: int, walks_m: list[float]) -> float:
        too_near = [
            other for one, other in apart if one == team and other != NO_TEAM and walks_m[other] < -LIMITS_M["apart"]
        ]
        return 0 if team == NO_TEAM else team_room_loss(walks_m[team]) + MISS_LOSS * len(too_near)

    for rooms in alike.values():
        numbers, places = spaces["required"][rooms], spaces[rooms]
        if len(set(teams := groups.team[numbers].tolist())) > 1:
            walks_m = (blocks.walks_m[:, places["station"]] + places["inset_m"]).T.tolist()
            taken = linear_sum_assignment([[loss(team, each) for each in walks_m] for team in teams])[1]
            spaces["required"][np.array(rooms)[taken]] = numbers


def _takers(bench: TrialBench, centres: Array, taken: Array, others: Sequence[Array]) -> tuple[list[int], bool]:
    """A group for each desk that is taken, and whether they start from the bench's far end.

    `others` are the desks of each group's other benches. Each gets the end nearer to those, or else the lighter.
    """

    def gap_m(group: int, desks: Array) -> float:
        return max(float(norm(desks[:, None] - others[group]).min()), NEIGHBOUR_M - 1) if len(others[group]) else 0

    orders = [np.repeat(np.arange(len(taken)), taken)[::way].tolist() for way in (1, -1)]
    if len(set(orders[0])) == 1 and len(orders[0]) == bench.desks:
        return orders[0], False
    return min(
        product(orders, (bench.is_lighter_far, not bench.is_lighter_far)),
        key=lambda way: sum(
            gap_m(group, centres[:: -1 if way[1] else 1][: len(way[0])][np.equal(way[0], group)])
            for group in set(way[0])
        ),
    )


def _given_out(programme: Programme, spacing: Spacing, benches: list[TrialBench], seats: Array) -> Iterator[Bench]:
    """Each bench keeps the desks that the groups take, and a few more to make it whole."""
    names, extra, taken = [*(team.name for team in programme.teams), None], 0, np.rint(seats).astype(int)
    centres = [bench.centres(spacing) for bench in benches]
    is_whole = taken == [bench.desks for bench in benches]
    is_whole[-1] = False  # those of no team need not be together
    others = [np.concatenate([np.empty((0, 2)), *compress(centres, its)]) for its in is_whole]
    for number in np.flatnonzero(taken.any(axis=0)):
        bench = benches[number]
        takers, from_far = _takers(bench, centres[number], taken[:, number], others)
        kept = bench.cut_to(max(len(takers), LEAST_BENCH), from_far)
        if extra + kept.desks - len(takers) > MOST_EXTRA_DESKS:
            kept = bench.cut_to(len(takers), from_far, even=extra < MOST_EXTRA_DESKS)
        extra += kept.desks - len(takers)
        takers += takers[-1:] * (kept.desks - len(takers))
        yield kept.built(spacing, [names[group] for group in takers[:: -1 if from_far else 1]])


def _seated(
    stations: Stations,
    programme: Programme,
    plan: Plan,
    seating: Seating,
    anchors: Anchors,
    random: np.random.Generator,
) -> tuple[float, Plan]:
    groups, wanted = groups_of(programme), programme.desks
    # A break would cut a team in two, so teams have only those that their lounges make.
    benches = seating.benches if programme.teams or wanted is None else _with_breaks(seating, wanted)
    if wanted is None:
        groups.desks[-1] = max(seating.desks - groups.desks[:-1].sum(), 0)
    ground = _ground(stations, programme, plan, seating, benches)
    blocks, spaces = block_plan_from(stations, ground, anchors), ground.places[len(benches) + stations.entrances :]
    before = spaces["required"].copy()
    state, moves = (ground, len(ground.places), groups, blocks, 1.0, random), MOVES * len(programme.teams)
    loss = settle(*state, moves)
    for _ in range(ROOM_ROUNDS if programme.teams else 0):
        kept = spaces["required"].copy(), blocks.anchors.copy(), blocks.order.copy()
        _share_rooms(programme, spaces, groups, blocks)
        if (tried := settle(*state, moves // ROOM_ROUNDS)) > loss:
            spaces["required"], blocks.anchors[:], blocks.order[:] = kept
            settle(*state, 0)
            break
        loss = tried
    shared = (
        space if now == was else replace(space, request=required.request, team=required.team)
        for space, was, now in zip(plan.spaces, before, spaces["required"])
        for required in [programme.requirements[now]]
    )
    new = _given_out(programme, seating.spacing, benches, blocks.seats)
    return loss, replace(plan, spaces=tuple(shared), benches=(*plan.benches, *new))


def seat(
    site: Site,
    programme: Programme,
    plan: Plan,
    floor: OpenFloor,
    orders: Sequence[Sequence[Baseline]],
    random: np.random.Generator,
    anchors: Anchors | None = None,
    refine: bool = True,
) -> Plan:
    """The plan with benches for the programme's desks on this open floor. `anchors` are where the teams start from."""
    stations = Stations(site, floor.corridors)
    anchors = anchors or first_anchors(stations, programme, random)
    tried: list[tuple[float, Plan]] = []
    for seating in islice(seatings(site, programme, floor, orders, _loud_cells(site, plan), refine), MOST_SEATINGS):
        loss, seated = _seated(stations, programme, plan, seating, anchors, random)
        tried.append((loss + MISS_LOSS / 3 * len(tried), seated))
        if not programme.teams or loss < WELL_SEATED_LOSS * programme.desks_sought + MISS_LOSS / 3:
            break
    return min(tried, key=lambda each: each[0])[1]
