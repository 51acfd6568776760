"""The open-plan desks: those that can stay where they are, and then more. Only if that is too few do all move."""

from dataclasses import replace

import numpy as np
import shapely

from qbiq_dagster.engine.optimise.baselines import baselines_of
from qbiq_dagster.engine.optimise.neighbourhoods import seat
from qbiq_dagster.engine.reuse.adding import landings_of
from qbiq_dagster.engine.revise.draft import DESK_IDS, Draft, highest_numbers
from qbiq_dagster.engine.revise.paths import Paths
from qbiq_dagster.engine.revise.seating import seated
from qbiq_dagster.geometry.arrays import clashes, prepared
from qbiq_dagster.geometry.shapes import grown
from qbiq_dagster.model.layout import Piece, footprints
from qbiq_dagster.model.plan import BENCH_GAP_M

TOP_UPS = 3  # each leaves out the floor where the last put desks too far from a corridor
MOSTLY_THERE = 0.8
SLACK_M = 0.006
WORTH_MOVING = 1.03  # where as many as fit are asked for, all move only for this many times as many


def usable(draft: Draft) -> Draft:
    """Less each desk that is too small, in the way, short of room, out of reach, or left on its own."""
    if not draft.desks:
        return draft
    floor, stations = Paths(draft).floor, grown(draft.stations, -SLACK_M)
    good = shapely.contains(prepared(floor.for_furniture.difference(draft.site.all_columns)), stations)
    good &= (np.array([desk[3:5] for desk in draft.desks]) > np.array(draft.brief.desk_size_m) - SLACK_M / 2).all(1)
    for one, other in zip(*clashes(stations, stations)):
        good[other] &= not good[one]
    draft = _only(draft, good)
    if not draft.desks:
        return draft
    paths, chairs = Paths(draft), {p.desk: p[1:3] for b in draft.plan.benches for p in b.pieces if p.kind == "chair"}
    seats = np.array([chairs.get(desk.desk, desk[1:3]) for desk in draft.desks])
    draft = _only(draft, paths.floor.within_walk(paths.reached, seats))
    near = grown(footprints(draft.desks), BENCH_GAP_M / 2)
    return _only(draft, np.isin(np.arange(len(near)), clashes(near, near)))


def _only(draft: Draft, stays: np.ndarray) -> Draft:
    return draft.without_desks([desk for desk, its in zip(draft.desks, stays) if not its])


def _thinned(draft: Draft, wanted: int) -> Draft:
    """Whole benches go, the darkest first, and then desks from the end of one."""
    lit = [draft.site.lit(np.array([desk[1:3] for desk in bench.desks])).mean() for bench in draft.plan.benches]
    benches = [draft.plan.benches[row] for row in np.argsort(lit, kind="stable")]
    for bench in benches:
        if len(bench.desks) <= len(draft.desks) - wanted:
            draft = draft.without_desks(bench.desks)
    surplus = (len(draft.desks) - wanted) // 2 * 2
    if last := next(
        (bench for bench in benches if bench in draft.plan.benches and len(bench.desks) > surplus + 1), None
    ):
        along = np.array([np.cos(last.desks[0].angle), np.sin(last.desks[0].angle)])
        draft = draft.without_desks(sorted(last.desks, key=lambda desk: float(along @ desk[1:3]))[:surplus])
    return draft


def _topped_up(draft: Draft, wanted: int) -> Draft:
    if len(draft.desks) >= wanted:
        return _thinned(draft, wanted)
    for round_ in range(TOP_UPS):
        more = _with_more(draft, wanted)
        draft = usable(more)
        if not (lost := [desk for desk in more.desks if desk not in draft.desks]):
            break
        for landing in landings_of(list(footprints(lost)), f"far-{round_}"):
            draft = draft.with_space(landing, ())
    return draft


def _with_more(draft: Draft, wanted: int) -> Draft:
    last = highest_numbers(draft.plan, draft.issued).get(DESK_IDS, 0)
    new = tuple(
        Piece("desk", np.nan, np.nan, *draft.brief.desk_size_m, desk=last + number)
        for number in range(1, wanted - len(draft.desks) + 1)
    )
    draft = replace(draft, unseated=new, issued={**draft.issued, DESK_IDS: last + len(new)})
    return replace(seated(draft, Paths(draft)), unseated=())


def _afresh(draft: Draft, random: np.random.Generator) -> Draft:
    bare = replace(draft, plan=replace(draft.plan, benches=()))
    plan = seat(
        draft.site, draft.programme, bare.plan, Paths(bare).floor, baselines_of(draft.site, (), random)[:1], random
    )
    return replace(bare, plan=plan, issued=highest_numbers(plan, draft.issued))


def with_desks_in_mind(draft: Draft, random: np.random.Generator) -> Draft:
    """Where few are built, the desks are laid out first, so that new rooms keep off the floor that suits them best."""
    return draft if 3 * len(draft.desks) >= draft.programme.desks_sought else _afresh(draft, random)


def with_desks(draft: Draft, random: np.random.Generator, tidies: bool) -> Draft:
    """`tidies` moves them all as soon as many are wanted beyond those that could stay, for more regular benches."""
    wanted = draft.programme.desks if draft.programme.desks is not None else 2 * draft.programme.desks_sought
    draft = usable(draft)
    if tidies and len(draft.desks) < MOSTLY_THERE * wanted and len((moved := _afresh(draft, random)).desks) >= wanted:
        return moved
    staying = _topped_up(draft, wanted)
    if len(staying.desks) >= wanted:
        return staying
    moved = _afresh(draft, random)
    moved = moved if len(moved.desks) >= wanted else _topped_up(moved, wanted)
    worth = WORTH_MOVING if draft.brief.desks is None else 1
    return staying if len(moved.desks) <= worth * len(staying.desks) else moved
