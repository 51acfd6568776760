"""The block plan: who sits where. Each team grows from an anchor over the places that hold desks, and the anchors move
until the teams are whole, have their rooms at hand, and keep the brief's wishes.

Stage 2 plans on the bays of the subplans, and stage 3 again on the real benches. A loss is in m² of floor thrown away.
"""

from typing import NamedTuple

import numpy as np

from qbiq_dagster.engine.compiled import compilable, compiled
from qbiq_dagster.geometry.shapes import Array

# A bay or a bench, a space, or an entrance.
PLACE = np.dtype(
    [
        *((name, float) for name in ("x0", "y0", "x1", "y1")),  # its ends: by the corridor, and away from it
        ("station", int),
        ("inset_m", float),  # from its station to its door, or its nearest desk
        ("depth_m", float),  # from there to its furthest desk
        ("lit", float),  # the desks that it could hold
        ("dark", float),
        ("required", int),  # of a space; an entrance has the number after the last requirement's
    ],
    align=True,
)
NO_TEAM = -1
FAR_M = 1e4

DARK_DETOUR_M = 14.0  # a team goes this much further from its anchor for daylight
DARK_LOSS = 1.0  # for each desk
SPRAWL_LOSS = 0.01  # for each desk and metre from its anchor
SCATTERED_LOSS, SCATTERED_SHARE = 3.0, 0.07  # for each desk that is cut off from its team, and how many may be
JUMP_LOSS = 4.0  # for each metre
LUCKY_LINK = 1.4  # of a sure one: a jump no longer than this, as past one office, often leaves a team whole
HALVINGS = 20
MISS_LOSS = 90.0  # for each target that is missed
WISH_LOSS = 200.0  # a wish is part of the brief
PAST_LIMIT_LOSS = 3.0  # for each metre
AT_HAND_LOSS, AT_HAND_M = 0.2, 12.5  # for each metre from a team's room to its desks, and the most, less a margin
OUT_OF_REACH_M = 24.0  # beyond it a metre counts for less, so that a team of many offices does not wreck the plan
FAR_MEETING_LOSS = 0.3  # for each desk and metre past the limit
SURE_DETOUR = 1.15  # over the straight line: the most that is counted on, as people cut across open floor
NEXT_BENCH_M = 4.0  # no room fits between desks so near, so there is no need to go by the corridor
SHORT_MOVE_M = 9.0  # most moves of an anchor are of a bench or two
ANCHOR_TRIES = 12


class Ground(NamedTuple):
    """The places for desks come first, then the entrances, then as many spaces as there are."""

    walks_m: Array  # between stations
    places: Array
    first_link: Array  # for each place for desks, and one more
    links: Array  # the places that may be of one neighbourhood with it
    link_m: float  # and are so, while their ends are this near
    exact: bool  # the links are between real desks, so no other is to be hoped for


class Groups(NamedTuple):
    """The brief. The groups are its teams, and then everyone else."""

    desks: Array  # in the open plan, by group
    team: Array  # by requirement
    houses_team: Array  # by requirement: it holds its team's desks
    is_meeting: Array
    named: Array  # by wish, end and requirement: the spaces that it means
    wishes: Array  # by wish and end: the team whose desks it means, if any
    limits_m: Array  # by wish: the most or, if negative, the least
    meeting_m: float  # the longest walk from a desk to a meeting room


class BlockPlan(NamedTuple):
    anchors: Array  # a station for each group
    order: Array  # in which the groups choose
    seats: Array  # by group and place
    walks_m: Array  # by group and station, to its desks; then to a meeting room


@compilable
def copy_into(target: Array, source: Array) -> None:
    """A loop compiles many times faster than a slice."""
    for index in range(len(source)):
        target[index] = source[index]


@compilable
def draw(random: np.random.Generator, count: int) -> int:
    return int(random.random() * count)


@compilable
def past(walk_m: float, limit_m: float, step: float) -> float:
    return step + PAST_LIMIT_LOSS * (walk_m - limit_m) if walk_m > limit_m else 0.0


@compilable
def team_room_loss(walk_m: float) -> float:
    return (
        AT_HAND_LOSS * walk_m
        + max(walk_m - OUT_OF_REACH_M, 0)
        + past(min(walk_m, OUT_OF_REACH_M), AT_HAND_M, MISS_LOSS / 2)
    )


@compilable
def wish_loss(walk_m: float, limit_m: float) -> float:
    return past(walk_m if limit_m > 0 else -walk_m, limit_m, WISH_LOSS)


@compilable
def _gap_squared(one: np.record, other: np.record) -> float:
    return min(
        min((one.x0 - other.x0) ** 2 + (one.y0 - other.y0) ** 2, (one.x0 - other.x1) ** 2 + (one.y0 - other.y1) ** 2),
        min((one.x1 - other.x0) ** 2 + (one.y1 - other.y0) ** 2, (one.x1 - other.x1) ** 2 + (one.y1 - other.y1) ** 2),
    )


@compilable
def _ranks(ground: Ground, anchor: int, vacant: Array, detour_m: float) -> Array:
    """Lower for the vacant places that a group would rather have."""
    ranks, walks_m = np.empty(len(vacant)), ground.walks_m[anchor]
    for at in range(len(vacant)):
        place = ground.places[at]
        ranks[at] = walks_m[place.station] + place.inset_m + detour_m * place.dark / (place.lit + place.dark + 1e-9)
    return ranks


@compilable
def _spread(ground: Ground, seats: Array, ranks: Array, wanted: float, vacant: Array) -> None:
    """Takes the best of the vacant places, wherever they are. Halving finds the last of them, with no sorting."""
    low, high = 0.0, 2 * FAR_M
    for _ in range(HALVINGS):
        middle, held = (low + high) / 2, 0.0
        for at in range(len(vacant)):
            held += vacant[at] if ranks[at] < middle else 0
        low, high = (middle, high) if held < wanted else (low, middle)
    for limit in (low, high):
        for at in range(len(vacant)):
            if ranks[at] < limit:
                taken = min(vacant[at], wanted)
                seats[at], vacant[at], wanted = seats[at] + taken, vacant[at] - taken, wanted - taken


@compilable
def _next_piece(ground: Ground, seats: Array, ranks: Array, vacant: Array) -> tuple[int, float]:
    """The vacant place nearest to those that a team has, and how far off it is; at first, the best."""
    nearest, least = -1, np.inf
    for own in range(len(vacant)):
        for at in range(len(vacant) if seats[own] > 0 else 0):
            gap = _gap_squared(ground.places[own], ground.places[at]) if vacant[at] > 0 else np.inf
            if gap < least:
                nearest, least = at, gap
    if nearest >= 0:
        return nearest, least**0.5
    for at in range(len(vacant)):
        if vacant[at] > 0 and ranks[at] < least:
            nearest, least = at, ranks[at]
    return nearest, 0.0


@compilable
def _grow(ground: Ground, seats: Array, ranks: Array, wanted: float, vacant: Array) -> float:
    """Takes the best vacant places, each linked to one taken before, and jumps only when none is left.

    Gives the loss for the jumps. It grows with their length, so that the search can feel a break getting shorter.
    """
    places, frontier, seen = ground.places, np.empty(len(vacant), np.int64), np.zeros(len(vacant), np.bool_)
    waiting, left, piece, largest, loss = 0, wanted, 0.0, 0.0, 0.0
    while left > 1e-6:
        if not waiting:
            nearest, jump_m = _next_piece(ground, seats, ranks, vacant)
            if nearest < 0:
                break
            loss += JUMP_LOSS * jump_m * min(left / (SCATTERED_SHARE * wanted), 1)
            piece *= not ground.exact and jump_m < LUCKY_LINK * ground.link_m
            frontier[0], seen[nearest], waiting = nearest, True, 1
        best = 0
        for each in range(1, waiting):
            best = each if ranks[frontier[each]] < ranks[frontier[best]] else best
        at, waiting = frontier[best], waiting - 1
        frontier[best] = frontier[waiting]
        taken = min(vacant[at], left)
        seats[at], vacant[at], left, piece = taken, vacant[at] - taken, left - taken, piece + taken
        largest = max(largest, piece)
        # What another team left of a place may be its far end, so it leads nowhere.
        if piece == taken or taken > places[at].lit + places[at].dark - 1e-6:
            for link in range(ground.first_link[at], ground.first_link[at + 1]):
                other = ground.links[link]
                if (
                    vacant[other] > 0
                    and not seen[other]
                    and (ground.exact or _gap_squared(places[at], places[other]) < ground.link_m**2)
                ):
                    frontier[waiting], seen[other], waiting = other, True, waiting + 1
    scattered = wanted - left - largest
    return loss + SCATTERED_LOSS * scattered + MISS_LOSS * (scattered > SCATTERED_SHARE * wanted + 1e-6)


@compilable
def _seat(ground: Ground, plan: BlockPlan, group: int, wanted: float, vacant: Array) -> float:
    seats, is_team, loss = plan.seats[group], group < len(plan.anchors) - 1, 0.0
    ranks = _ranks(ground, plan.anchors[group], vacant, DARK_DETOUR_M if is_team else FAR_M)
    for at in range(len(seats)):
        seats[at] = 0
    if is_team:
        loss = _grow(ground, seats, ranks, wanted, vacant)
    elif wanted:
        _spread(ground, seats, ranks, wanted, vacant)
    for at in range(len(seats)):
        place = ground.places[at]
        loss += DARK_LOSS * max(seats[at] - place.lit, 0)
        loss += SPRAWL_LOSS * seats[at] * ground.walks_m[plan.anchors[group], place.station] * is_team
    return loss


@compilable
def reach(ground: Ground, members: Array, walks_m: Array) -> None:
    """Sets the walk from each station to the nearest of some places."""
    insets_m = np.full(len(walks_m), FAR_M, np.float32)
    for station in range(len(walks_m)):
        walks_m[station] = FAR_M
    for at in members:
        place = ground.places[at]
        insets_m[place.station] = min(insets_m[place.station], place.inset_m)
    for source in range(len(walks_m)):
        if insets_m[source] < FAR_M:
            onward, inset_m = ground.walks_m[source], insets_m[source]
            for station in range(len(walks_m)):
                walk_m = onward[station] + inset_m
                walks_m[station] = walk_m if walk_m < walks_m[station] else walks_m[station]


@compilable
def members_of(ground: Ground, count: int, plan: BlockPlan, group: int, requirements: Array) -> Array:
    """The places where a group sits, if that is a team, and the spaces of some requirements."""
    found, size, desk_places = np.empty(count, np.int64), 0, len(ground.first_link) - 1
    if group != NO_TEAM:
        for at in range(desk_places):
            found[size], size = at, size + (plan.seats[group, at] > 0)
    for at in range(desk_places, count):
        found[size], size = at, size + requirements[ground.places[at].required]
    return found[:size]


@compilable
def _between_m(ground: Ground, ones: Array, others: Array, limit_m: float) -> float:
    """By the corridors for what should be near, and little more than the straight line for what should be apart."""
    least_m = FAR_M
    for first in ones:
        one = ground.places[first]
        for second in others:
            other = ground.places[second]
            walk_m = ground.walks_m[one.station, other.station] + one.inset_m + other.inset_m
            if first == second:
                walk_m = FAR_M if one.required >= 0 else 0.0
            elif limit_m > 0 and max(one.required, other.required) < 0 and _gap_squared(one, other) < NEXT_BENCH_M**2:
                walk_m = min(walk_m, NEXT_BENCH_M)
            elif limit_m < 0:
                gap = _gap_squared(one, other)
                walk_m = min(max(walk_m, gap**0.5), SURE_DETOUR * gap**0.5) if gap < least_m**2 else FAR_M
            least_m = min(least_m, walk_m)
    return least_m


@compilable
def _meeting_loss(ground: Ground, count: int, groups: Groups, plan: BlockPlan) -> float:
    rooms, walks_m = members_of(ground, count, plan, NO_TEAM, groups.is_meeting), plan.walks_m[-1]
    if not len(rooms):
        return 0.0
    reach(ground, rooms, walks_m)
    loss = 0.0
    for at in range(len(ground.first_link) - 1):
        place = ground.places[at]
        excess_m = walks_m[place.station] + place.inset_m + place.depth_m - groups.meeting_m
        if excess_m > 0:
            for group in range(len(plan.anchors)):
                loss += FAR_MEETING_LOSS * excess_m * plan.seats[group, at]
    return loss + min(10 * loss, MISS_LOSS)


@compilable
def block_loss(ground: Ground, count: int, groups: Groups, plan: BlockPlan, fullness: float) -> float:
    """Seats the groups and judges the result. Each asks for `fullness` times its desks, or its share of too few."""
    places, teams, desk_places = ground.places, len(plan.anchors) - 1, len(ground.first_link) - 1
    vacant, held, asked, loss = np.empty(desk_places), 0.0, 1e-9, 0.0
    for at in range(desk_places):
        vacant[at] = places[at].lit + places[at].dark
        held += vacant[at]
    for group in range(teams):
        asked += groups.desks[group]
    for group in plan.order:
        wanted = groups.desks[group] * (min(fullness, held / asked) if fullness > 1 else 1)
        loss += _seat(ground, plan, group, wanted, vacant)
    for team in range(teams):
        housing = np.empty(len(groups.team), np.bool_)
        for required in range(len(housing)):
            housing[required] = groups.houses_team[required] and groups.team[required] == team
        desks = members_of(ground, count, plan, team, housing)
        if len(desks):
            reach(ground, desks, plan.walks_m[team])
        else:  # a team of offices alone gathers round its anchor
            copy_into(plan.walks_m[team], ground.walks_m[plan.anchors[team]])
    for at in range(desk_places, count):
        place, team = places[at], groups.team[places[at].required]
        if team != NO_TEAM and groups.houses_team[place.required]:
            loss += PAST_LIMIT_LOSS * ground.walks_m[plan.anchors[team], place.station]
        elif team != NO_TEAM:
            loss += team_room_loss(plan.walks_m[team, place.station] + place.inset_m)
    for wish in range(len(groups.limits_m)):
        one, other, limit_m = groups.wishes[wish, 0], groups.wishes[wish, 1], groups.limits_m[wish]
        ones = members_of(ground, count, plan, one, groups.named[wish, 0])
        others = members_of(ground, count, plan, other, groups.named[wish, 1])
        if len(ones) and len(others):
            loss += wish_loss(_between_m(ground, ones, others, limit_m), limit_m)
    return loss + _meeting_loss(ground, count, groups, plan)


@compilable
def move_team(ground: Ground, plan: BlockPlan, random: np.random.Generator) -> None:
    """Shifts an anchor, or has two teams change places or turns."""
    teams, stations = len(plan.anchors) - 1, len(ground.walks_m)
    one, other, kind = draw(random, teams), draw(random, teams), random.random()
    if kind < 0.15 and one != other:
        plan.order[one], plan.order[other] = plan.order[other], plan.order[one]
    elif kind < 0.3 and one != other:
        plan.anchors[one], plan.anchors[other] = plan.anchors[other], plan.anchors[one]
    else:
        walks_m, anchor = ground.walks_m[plan.anchors[one]], draw(random, stations)
        for _ in range(ANCHOR_TRIES * (1 + stations // 200) * (kind > 0.55)):
            tried = draw(random, stations)
            anchor = tried if walks_m[anchor] > SHORT_MOVE_M and walks_m[tried] < walks_m[anchor] else anchor
        plan.anchors[one] = anchor


@compiled
def settle(
    ground: Ground,
    count: int,
    groups: Groups,
    plan: BlockPlan,
    fullness: float,
    random: np.random.Generator,
    moves: int,
) -> float:
    """Leaves the best plan that it finds in `plan`, and gives its loss. It takes worse ones on the way, ever fewer."""
    anchors, order, best_anchors, best_order = (
        plan.anchors.copy(),
        plan.order.copy(),
        plan.anchors.copy(),
        plan.order.copy(),
    )
    least = loss = block_loss(ground, count, groups, plan, fullness)
    for move in range(moves * (len(anchors) > 1)):
        move_team(ground, plan, random)
        tried = block_loss(ground, count, groups, plan, fullness)
        if tried < loss + MISS_LOSS * random.random() * (1 - move / moves) ** 2:
            loss = tried
            copy_into(anchors, plan.anchors)
            copy_into(order, plan.order)
            if loss < least:
                least = loss
                copy_into(best_anchors, anchors)
                copy_into(best_order, order)
        copy_into(plan.anchors, anchors)
        copy_into(plan.order, order)
    copy_into(plan.anchors, best_anchors)
    copy_into(plan.order, best_order)
    return block_loss(ground, count, groups, plan, fullness)
