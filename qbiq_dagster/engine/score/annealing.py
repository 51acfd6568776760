"""Improves an arrangement and its block plan together, by trials that the formula judges."""

from typing import NamedTuple

import numpy as np

from qbiq_dagster.engine.compiled import compilable, compiled
from qbiq_dagster.engine.partition.block_plan import (
    NO_TEAM,
    BlockPlan,
    Ground,
    Groups,
    block_loss,
    copy_into,
    draw,
    move_team,
    team_room_loss,
)
from qbiq_dagster.engine.score.filling import fill, pull_on, put
from qbiq_dagster.engine.score.judging import judge
from qbiq_dagster.engine.score.outcomes import desk_loss
from qbiq_dagster.engine.score.tables import VACANT, Arrangement, Losses, Tables
from qbiq_dagster.geometry.shapes import Array

EVICTIONS = 0.3  # of the trials that move spaces; the rest clear a few spaces and place them afresh
SUSPECTS = 5  # slices are drawn, and the trial starts from the worst space on them
SITES_TRIED = 40  # for a space that may evict others
MOST_CLEARED = 4  # side by side
SUBPLANS_A_TRIAL = 4
SLICES_AT_HAND = 1500  # on a floor with more, the other subplans of a trial are the nearest of several
SWAYS = (1.0, 7.0)  # the noise in a calm trial, and in a bold one
LIT_PRICES = (0.2, 1.1)  # of a m² of daylit floor, while desks are not short
LIT_M2_A_DESK = 4.0
NOTHING, FIRST, ALL = range(3)


class Schedule(NamedTuple):
    places: int  # before the trials: NOTHING, the spaces that come FIRST, or ALL that the brief still wants
    slack: float = 0.0
    team_moves: float = 0.15  # of the trials
    fullness: float = 1.1  # of a team's desks: the formula errs, so each claims a little more than it needs
    most_changes: int = -1  # it stops when so many have stood


@compilable
def _total(losses: Losses) -> float:
    return losses.siting + losses.blocks + losses.sealed + losses.gaps + losses.desks


@compilable
def _suspect(
    tables: Tables, arrangement: Arrangement, groups: Groups, plan: BlockPlan, random: np.random.Generator
) -> int:
    """A slice: that of a space which seems out of place, if any is drawn."""
    worst, most = draw(random, len(tables.slices)), -np.inf
    for _ in range(1 + draw(random, 2 * SUSPECTS)):
        at = draw(random, len(tables.slices))
        if arrangement.option[at] != VACANT:
            option, team = tables.options[arrangement.option[at]], groups.team[arrangement.required[at]]
            loss = option.loss
            if team != NO_TEAM:
                loss += team_room_loss(plan.walks_m[team, tables.slices[option.door].station])
            loss = (loss + SWAYS[1]) * random.random()
            worst, most = (at, loss) if loss > most else (worst, most)
    return worst


@compilable
def _clear(tables: Tables, arrangement: Arrangement, at: int, most: int, way: int) -> None:
    """Takes out the next few spaces in one direction, as far as the end of the subplan."""
    subplan = tables.slices[at].subplan
    while most and tables.first_slice[subplan] <= at < tables.first_slice[subplan + 1]:
        if arrangement.option[at] != VACANT:
            put(tables, arrangement, arrangement.option[at], arrangement.required[at], -1)
            most -= 1
        at += way


@compilable
def _evict(tables: Tables, arrangement: Arrangement, required: int, pull: Array, random: np.random.Generator) -> int:
    """Puts a space on one of its better sites, whatever stands there. Gives a slice of that."""
    want, best, least = tables.wants[required], VACANT, np.inf
    first, count = tables.first_option[want.table, 0], tables.first_option[want.table, -1]
    for _ in range(1 + draw(random, 2 * SITES_TRIED) if count > first else 0):
        each = first + draw(random, count - first)
        option = tables.options[each]
        loss = (option.loss + LIT_PRICES[0] * option.lit) / option.rooms + pull[tables.slices[option.door].station]
        if loss < least and option.rooms <= want.count - arrangement.placed[required]:
            best, least = each, loss
    if best == VACANT:
        return draw(random, len(tables.slices))
    option = tables.options[best]
    for at in range(option.start, option.stop):
        if arrangement.option[at] != VACANT:
            put(tables, arrangement, arrangement.option[at], arrangement.required[at], -1)
    put(tables, arrangement, best, required, 1)
    return option.start


@compilable
def _ruin(
    tables: Tables,
    arrangement: Arrangement,
    ground: Ground,
    groups: Groups,
    plan: BlockPlan,
    random: np.random.Generator,
) -> Array:
    """Clears some spaces, and gives the subplans in which to place them again."""
    at, subplans = _suspect(tables, arrangement, groups, plan, random), np.empty(SUBPLANS_A_TRIAL, np.int64)
    walks_m = ground.walks_m[tables.slices[at].station]
    other = at
    for turn in range(SUBPLANS_A_TRIAL - 1, 0, -1):
        other = draw(random, len(tables.slices))
        for _ in range(draw(random, 1 + 2 * len(tables.slices) // SLICES_AT_HAND)):
            tried = draw(random, len(tables.slices))
            other = tried if walks_m[tables.slices[tried].station] < walks_m[tables.slices[other].station] else other
        subplans[turn] = tables.slices[other].subplan
    subplans[0] = tables.slices[at].subplan
    if random.random() < EVICTIONS and arrangement.option[at] != VACANT:
        required = arrangement.required[at]
        _clear(tables, arrangement, at, 1, 1)
        for missing in range(len(tables.wants)):
            if missing != required and tables.wants[missing].count > arrangement.placed[missing]:
                required = missing if random.random() < 0.5 else required
        pull = pull_on(tables, arrangement, ground, groups, plan, required)
        subplans[1] = tables.slices[_evict(tables, arrangement, required, pull, random)].subplan
    else:
        _clear(tables, arrangement, at, 1 + draw(random, MOST_CLEARED), 2 * draw(random, 2) - 1)
        _clear(tables, arrangement, other, draw(random, MOST_CLEARED), 2 * draw(random, 2) - 1)
    return subplans


@compilable
def _kept(arrangement: Arrangement, plan: BlockPlan) -> tuple[Array, ...]:
    return arrangement.option, arrangement.required, arrangement.placed, plan.anchors, plan.order


@compiled
def anneal(
    tables: Tables,
    arrangement: Arrangement,
    ground: Ground,
    groups: Groups,
    plan: BlockPlan,
    random: np.random.Generator,
    schedule: Schedule,
    trials: int,
) -> Losses:
    """A trial stands if it adds less loss than a slack, which shrinks to nothing by the last."""
    start, slack, most_changes = schedule.places, schedule.slack, schedule.most_changes
    live = _kept(arrangement, plan)
    kept = live[0].copy(), live[1].copy(), live[2].copy(), live[3].copy(), live[4].copy()
    # The rooms of a team are drawn to where it sat in the last trial that stood.
    trial_plan = BlockPlan(plan.anchors, plan.order, plan.seats.copy(), plan.walks_m.copy())
    losses = Losses(np.inf, 0.0, 0.0, 0.0, 0.0, float(tables.desks), 0.0)
    for trial in range(trials + 1):
        moves_team = trial > 0 and len(plan.anchors) > 1 and random.random() < schedule.team_moves
        if moves_team:
            move_team(ground, plan, random)
        elif trial or start != NOTHING:
            subplans = np.arange(len(tables.first_slice) - 1)
            if trial:
                subplans = _ruin(tables, arrangement, ground, groups, plan, random)
            desk_price = desk_loss(tables.desks, tables.as_many_as_fit, losses.lit, losses.dark, 0.0)
            desk_price -= desk_loss(tables.desks, tables.as_many_as_fit, losses.lit + 1, losses.dark, 0.0)
            lit_price = LIT_PRICES[0] + (LIT_PRICES[1] - LIT_PRICES[0]) * random.random()
            lit_price *= max(desk_price / LIT_M2_A_DESK, 1)
            sway = SWAYS[1] if trial and random.random() < 0.5 else SWAYS[0]
            fill(tables, arrangement, ground, groups, plan, subplans, start == FIRST, sway, lit_price, random)
        changed = trial == 0 or moves_team
        for at in range(len(tables.slices)):
            changed |= live[0][at] != kept[0][at] or (live[0][at] != VACANT and live[1][at] != kept[1][at])
        if not changed:
            continue
        count, its = judge(tables, arrangement, ground)
        blocks = block_loss(ground, count, groups, trial_plan, schedule.fullness)
        tried = Losses(its.siting, blocks, its.sealed, its.gaps, its.desks, its.lit, its.dark)
        stands = _total(tried) < _total(losses) + slack * random.random() * (1 - trial / (trials + 1)) ** 2
        for part in range(len(live)):
            copy_into(kept[part] if stands else live[part], live[part] if stands else kept[part])
        if stands:
            losses, most_changes = tried, most_changes - (trial > 0 and not moves_team)
            for group in range(len(plan.anchors)):
                copy_into(plan.walks_m[group], trial_plan.walks_m[group])
                copy_into(plan.seats[group], trial_plan.seats[group])
            if not most_changes:
                break
    return losses
