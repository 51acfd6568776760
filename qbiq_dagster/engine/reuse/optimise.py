"""Stage 3 on a fit-out: keeps what serves the brief, builds the rest, seats the desks, and has the result checked."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import shapely
from shapely.errors import GEOSException

from qbiq_dagster.assess import evaluate, faults
from qbiq_dagster.engine.optimise.furnish import approaches, furnish
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.reuse.adding import Adding, landings_of
from qbiq_dagster.engine.reuse.built import THICK_M, built_on
from qbiq_dagster.engine.reuse.keeping import Keeping
from qbiq_dagster.engine.reuse.partition import CLEARINGS
from qbiq_dagster.engine.reuse.score import ScoredReuse
from qbiq_dagster.engine.reuse.seating import usable, with_desks, with_desks_in_mind
from qbiq_dagster.engine.reuse.teams import with_teams
from qbiq_dagster.engine.revise.draft import Draft, highest_numbers
from qbiq_dagster.engine.revise.paths import Paths
from qbiq_dagster.geometry.segments import rectangles_along
from qbiq_dagster.geometry.shapes import grown, opened, polygons_of
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import along_rooms, doorways_in, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout, Space, Wall
from qbiq_dagster.model.plan import Bench, Plan

STAGE = 3
LANDING_M = 1.1  # kept clear on each side of a doorway
SMALLER = 0.04  # new rooms are this much under their aim, for each step of a scheme's clearing
MOST_MENDS = 3


def _with_screens_built(floor: Floor, plan: Plan, walls: Sequence[Wall]) -> Floor:
    """The floor as the planner of the rest must see it: the walls that stay and enclose nothing are part of it."""
    rooms = [space.polygon for space in plan.spaces if space.enclosed]
    thick = along_rooms([wall for wall in walls if wall.thickness > THICK_M], rooms)[0]
    standing = shapely.union_all(solids(plan.screens + thick)).difference(shapely.union_all(rooms))
    return replace(floor, walls=(*floor.walls, *polygons_of(opened(standing, 0.03), 0.01)), fit_out=None)


def _landings(search: Search, plan: Plan) -> list[Space]:
    """At the doors that stay: a room's, and those in the walls that enclose none."""
    doorways = doorways_in(plan.screens, built_on(search.floor).doorways)
    passages = rectangles_along(shapely.get_coordinates(doorways).reshape(-1, 2, 2), LANDING_M, LANDING_M)
    taken = shapely.union_all([*plan.corridors, *(space.polygon for space in plan.spaces)])
    clear = shapely.union_all([*passages, *approaches(plan)]).difference(taken)
    return landings_of(polygons_of(opened(clear, 0.1), 0.05), "landing")


def _draft(search: Search, scored: ScoredReuse) -> Draft:
    built, plan = built_on(search.floor).plan, Keeping(search, scored).plan()
    floor, landings = _with_screens_built(search.floor, plan, scored.scheme.walls), _landings(search, plan)
    names = {team.name for team in search.brief.teams if not team.enclosed}
    held = frozenset(space.id for space in plan.spaces if space.enclosed or space.request is not None)
    plan = replace(
        plan,
        spaces=(*plan.spaces, *landings),
        furniture={**plan.furniture, **{landing.id: () for landing in landings}},
        benches=tuple(
            Bench(tuple(p if p.team in names else p._replace(team=None) for p in b.pieces)) for b in built.benches
        ),
    )
    return usable(Draft(floor, search.brief, plan, highest_numbers(plan, highest_numbers(built, {})), held=held))


def _where(plan: Plan) -> set[tuple[float, float]]:
    return {(desk.x, desk.y) for bench in plan.benches for desk in bench.desks}


def _finished(search: Search, draft: Draft, is_untouched: bool) -> Layout:
    """Where the open plan is much as it was, so is its loose furniture."""
    built = built_on(search.floor).plan
    if is_untouched:
        draft = replace(draft, plan=replace(draft.plan, loose=built.loose))
    extras = {space.id for space in draft.plan.spaces if not space.enclosed and draft.is_extra(space)}
    was = {space.polygon for space in built.spaces} | _where(built)
    new = [
        *(grown(space.polygon, 0.05) for space in draft.plan.spaces if space.polygon not in was),
        *(station for desk, station in zip(draft.desks, draft.stations) if desk[1:3] not in was),
    ]
    if is_untouched or extras:
        draft = Paths(draft).uncluttered(draft, shapely.union_all([shapely.Polygon(), *new]))
    spare = tuple(each for each in built.spare if is_untouched and not shapely.intersects(each.polygon, new).any())
    plan = replace(draft.plan, spare=spare) if is_untouched else replace(draft.plan, loose=None)
    layout = furnish(draft.site, draft.programme, plan)
    spaces = [space for space in layout.spaces if space.label]  # a landing has none
    names = (
        name for number in count(1) if all(space.id != (name := f"S{number}") for space in (*spaces, *built.spaces))
    )
    return replace(layout, spaces=tuple(s if s.id.isalnum() else replace(s, id=next(names)) for s in spaces))


def _without(layout: Layout, found: Sequence[Finding], walls: Sequence[Wall], fixed: bool) -> Layout:
    """Less the desks, loose pieces and spaces at fault. A built room's walls stay, if they must."""
    ids, places = {id_ for fault in found for id_ in fault.ids}, {fault.place for fault in found}
    plan = Plan.of(layout)
    desks = {piece.desk for piece in layout.pieces if f"desk-{piece.desk}" in ids or piece[1:3] in places} - {None}
    spaces = tuple(
        space
        for space in plan.spaces
        if not any(piece.desk in desks for piece in plan.furniture[space.id])
        and not any(fault.ids[:1] == (space.id,) for fault in found)
    )
    rooms = [space.polygon for space in spaces if space.enclosed]
    layout = replace(plan, spaces=spaces, screens=along_rooms(walls, rooms)[1] if fixed else plan.screens).layout
    return replace(layout, pieces=tuple(p for p in layout.pieces if p.desk not in desks and p[1:3] not in places))


def _optimise(search: Search, scored: ScoredReuse) -> Contender | None:
    scheme, number, built = scored.scheme, scored.summary.scheme, built_on(search.floor)
    random, draft = search.random(STAGE, number), _draft(search, scored)
    wanders = random if number >= len(CLEARINGS) else None
    draft = Adding(with_desks_in_mind(draft, random), scheme.spaces, 1 - SMALLER * scheme.clearing, wanders).completed()
    draft = with_teams(with_desks(draft, random, tidies=number % 2 == 1), random)
    stood = _where(built.plan)
    is_untouched = bool(built.plan.corridors) and 2 * len(stood & _where(draft.plan)) >= len(stood)
    layout = _finished(search, draft, is_untouched)
    for _ in range(MOST_MENDS):
        if not (found := faults(search.floor, search.brief, layout)):
            break
        layout = _without(layout, found, scheme.walls, built.fixed)
    return evaluate(search.floor, search.brief, layout, number)


def optimise(search: Search, scored: ScoredReuse) -> Contender | None:
    """None if it fails the checker or cannot be checked."""
    try:
        return _optimise(search, scored)
    except GEOSException:
        return None
