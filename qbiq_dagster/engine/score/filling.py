"""Puts spaces into an arrangement and takes them out: each goes where it is least amiss, given what stands already."""

import numpy as np

from qbiq_dagster.engine.compiled import compilable
from qbiq_dagster.engine.partition.block_plan import (
    NO_TEAM,
    PAST_LIMIT_LOSS,
    BlockPlan,
    Ground,
    Groups,
    members_of,
    reach,
    team_room_loss,
    wish_loss,
)
from qbiq_dagster.engine.score.judging import SPARE_STORE_LOSS, crowding, gap_loss, place_spaces, unbroken
from qbiq_dagster.engine.score.outcomes import UNBROKEN_LOSS
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.engine.score.tables import VACANT, Arrangement, Tables
from qbiq_dagster.geometry.shapes import Array

LONGEST_SPARE_STORE = 11  # slices
SWAY_STATIONS = 2  # noise is the same over this many, so that it moves rooms without prising runs apart
TEAMS_FLOOR_PRICE = 2.5  # more, for a m² of daylit floor where a team sits; a bold trial heeds it less
WISH_PULL = 0.15  # of a wish's loss: the other party may yet move


@compilable
def put(tables: Tables, arrangement: Arrangement, chosen: int, required: int, sign: int) -> None:
    """Or, with a sign of -1, take out."""
    option = tables.options[chosen]
    for at in range(option.start, option.stop):
        arrangement.option[at], arrangement.required[at] = chosen if sign > 0 else VACANT, required
    arrangement.placed[required] += sign * option.rooms
    arrangement.placed[-1] += sign * (option.store_m > 0)


@compilable
def _crowd(want: np.record, walks_m: Array, rooms: int, pull: Array) -> None:
    for station in range(len(pull) if want.spread_loss else 0):
        pull[station] += rooms * crowding(want, walks_m[station])


@compilable
def pull_on(
    tables: Tables, arrangement: Arrangement, ground: Ground, groups: Groups, plan: BlockPlan, required: int
) -> Array:
    """For each station, the loss for one more of these spaces there: from its like, its team, and the wishes."""
    want, team, pull, at = tables.wants[required], groups.team[required], np.zeros(len(ground.walks_m)), 0
    while at < len(tables.slices) and want.spread_loss:
        if arrangement.option[at] == VACANT:
            at += 1
            continue
        option = tables.options[arrangement.option[at]]
        if tables.wants[arrangement.required[at]].table == want.table:
            _crowd(want, ground.walks_m[tables.slices[option.door].station], option.rooms, pull)
        at = option.stop
    for station in range(len(pull) if team != NO_TEAM else 0):
        if groups.houses_team[required]:
            pull[station] += PAST_LIMIT_LOSS * ground.walks_m[plan.anchors[team], station]
        else:
            pull[station] += team_room_loss(plan.walks_m[team, station])
    for wish in range(len(groups.limits_m)):
        for side in range(2):
            if groups.named[wish, side, required]:
                count, walks_m = place_spaces(tables, arrangement, ground)[0], np.empty(len(pull), np.float32)
                others = members_of(ground, count, plan, groups.wishes[wish, 1 - side], groups.named[wish, 1 - side])
                reach(ground, others, walks_m)
                for station in range(len(pull) if len(others) else 0):
                    pull[station] += WISH_PULL * wish_loss(walks_m[station], groups.limits_m[wish])
    return pull


@compilable
def _best(
    tables: Tables, arrangement: Arrangement, required: int, subplans: Array, pull: Array, lit_prices: Array
) -> int:
    """The least bad option that fits. One past the brief's count must pay its way by closing a gap."""
    want = tables.wants[required]
    wanting = want.count - arrangement.placed[required]
    best, least = VACANT, np.inf if wanting > 0 else -SPARE_STORE_LOSS
    for subplan in subplans:
        at = first = tables.first_slice[subplan]
        end = tables.first_slice[subplan + 1]
        while at < end:
            if arrangement.option[at] != VACANT:
                at = tables.options[arrangement.option[at]].stop
                continue
            left = at
            while at < end and arrangement.option[at] == VACANT:
                at += 1
            if wanting <= 0 and at - left > LONGEST_SPARE_STORE:
                continue
            before = tables.options[arrangement.option[left - 1]].kind if left > first else 0
            after = tables.options[arrangement.option[at]].kind if at < end else 0
            for each in range(tables.first_option[want.table, left], tables.first_option[want.table, at]):
                option = tables.options[each]
                if option.stop > at or option.rooms > max(wanting, 1):
                    continue
                door = tables.slices[option.door]
                loss = option.loss + lit_prices[door.bay] * option.lit - gap_loss(at - left)
                loss += gap_loss(option.start - left) + tables.pair_loss[option.kind, before * (option.start == left)]
                loss += gap_loss(at - option.stop) + tables.pair_loss[option.kind, after * (option.stop == at)]
                if want.breaks_desks and option.form != Form.FRONT:
                    left_over = unbroken(tables, left, option.start) + unbroken(tables, option.stop, at)
                    loss -= UNBROKEN_LOSS * (unbroken(tables, left, at) - left_over)
                loss = loss / option.rooms + pull[door.station]
                if loss < least:
                    best, least = each, loss
    return best


@compilable
def fill(
    tables: Tables,
    arrangement: Arrangement,
    ground: Ground,
    groups: Groups,
    plan: BlockPlan,
    subplans: Array,
    only_first: bool,
    sway: float,
    lit_price: float,
    random: np.random.Generator,
) -> None:
    """Places in these subplans what the brief still wants, the hardest first, and then stores in small gaps."""
    store, hardness = len(tables.wants) - 1, np.zeros(len(tables.wants))
    lit_prices = np.full(len(ground.first_link) - 1, lit_price)
    for team in range(len(plan.anchors) - 1):
        for bay in range(len(lit_prices)):
            lit_prices[bay] += TEAMS_FLOOR_PRICE / sway * (plan.seats[team, bay] > 0)
    for required in range(store):
        want = tables.wants[required]
        if want.count > arrangement.placed[required] and (want.is_first or not only_first):
            hardness[required] = want.hardness * (0.6 + 0.8 * random.random())
    while True:
        required = store
        for other in range(store):
            required = other if hardness[other] > hardness[required] else required
        if required == store and only_first:
            return
        hardness[required], want = 0, tables.wants[required]
        pull, noise = pull_on(tables, arrangement, ground, groups, plan, required), 0.0
        for station in range(len(pull) if required < store else 0):
            noise = noise if station % SWAY_STATIONS else sway * random.random()
            pull[station] += noise
        while required == store or want.count > arrangement.placed[required]:
            chosen = _best(tables, arrangement, required, subplans, pull, lit_prices)
            if chosen == VACANT:
                break
            put(tables, arrangement, chosen, required, 1)
            option = tables.options[chosen]
            _crowd(want, ground.walks_m[tables.slices[option.door].station], option.rooms, pull)
        if required == store:
            return
