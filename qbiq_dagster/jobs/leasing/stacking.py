"""Which floors: one brief shared out over several."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Unpack

from qbiq_dagster import assess
from qbiq_dagster.engine.search import OnProgress
from qbiq_dagster.engine.stacking import EASY_LOAD, MOST_FLOORS, Sharing, Stack
from qbiq_dagster.engine.stacking.rooms import ON_EVERY_FLOOR
from qbiq_dagster.jobs.inputs import AnyBrief
from qbiq_dagster.jobs.leasing.finished import LeasingJob
from qbiq_dagster.jobs.leasing.planner import AnyFloors, Planner, brief_for, brief_once, check_any_planned, check_count
from qbiq_dagster.jobs.leasing.shortage import what_would_fit
from qbiq_dagster.jobs.options import LeasingOptions
from qbiq_dagster.model.brief import Brief, SpaceRequest, Wish
from qbiq_dagster.model.catalogue import MEETING_TYPES, RECEPTION, SPACES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.leasing import Premises, StackedWish, Stacking, lines_short, told_apart
from qbiq_dagster.model.results import WISH_KINDS

MOST_ROUNDS = 3
RELIEF = 0.96  # of what a floor that did not fit was given or took, that it is given next


def stack(
    floors: AnyFloors, brief: AnyBrief, *, progress: OnProgress | None = None, **options: Unpack[LeasingOptions]
) -> LeasingJob:
    """The brief shared out over the floors, given from the lowest up, and each planned. Nothing is written yet."""
    check_count(floors, MOST_FLOORS)
    planner, asked = Planner(LeasingOptions, options, progress), brief_once(brief)
    read = [planner.read(floor, asked) for floor in floors]
    read = [replace(floor, name=name) for floor, name in zip(read, told_apart(floor.name for floor in read))]
    for floor in read:
        assess.check_plannable(floor)
    whole = _with_one_reception(brief_for(asked, sum(floor.free.area for floor in read)))
    whole.check_currency(planner.terms.prices.currency)
    problem = Stack(read, whole)
    sharing, premises, rounds = _fitted(problem, planner)
    check_any_planned(premises, "floor")
    return LeasingJob(_stacking(problem, sharing, premises, rounds), planner.terms.units)


def _with_one_reception(brief: Brief) -> Brief:
    receptions = [line for line in brief.spaces if line.type == RECEPTION]
    if (count := brief.counts[RECEPTION]) == 1:
        return brief
    sentence = f"The floors have one reception between them, and the brief asks for {count or 'none'}."
    one = replace(receptions[0], count=1) if receptions else SpaceRequest(RECEPTION, 1)
    spaces = (*(line for line in brief.spaces if line.type != RECEPTION), one)
    return replace(brief, spaces=spaces, findings=(*brief.findings, Finding("assumption", "one_reception", sentence)))


def _fitted(problem: Stack, planner: Planner) -> tuple[Sharing, list[Premises], int]:
    """Shares out, plans, and shares out again with what was learnt. A floor whose brief is the same keeps its plan."""
    plans: dict[tuple[int, Brief], Premises] = {}
    most_m2, least_m2 = dict[int, float](), dict[int, float]()  # that each floor has been found to hold
    rounds: list[tuple[tuple[int, float], Sharing, list[Premises]]] = []
    while len(rounds) < MOST_ROUNDS and (capacities_m2 := problem.capacities_m2(most_m2, least_m2)) is not None:
        sharing = problem.shared_out(capacities_m2)
        for number, brief in enumerate(sharing.briefs):
            if (number, brief) not in plans:
                plans[number, brief] = planner.plan(problem.floors[number], brief)
        premises = [plans[each] for each in enumerate(sharing.briefs)]
        placed_m2 = [problem.placed_m2(each.best) if each.best else 0 for each in premises]
        short = [number for number, each in enumerate(premises) if not each.best or lines_short(each.best)]
        lacking_m2 = sum(problem.load_m2(sharing.briefs[number]) - placed_m2[number] for number in short)
        rounds.append(((bool(short), lacking_m2), sharing, premises))
        if not short:
            break
        for number, given_m2 in enumerate(map(problem.load_m2, sharing.briefs)):
            if number in short:
                most_m2[number] = RELIEF * min(placed_m2[number] or given_m2 / 2, given_m2, capacities_m2[number])
            else:
                least_m2[number] = given_m2
    _, sharing, premises = min(rounds, key=lambda each: each[0])
    return sharing, premises, len(rounds)


def _stacking(problem: Stack, sharing: Sharing, premises: Sequence[Premises], rounds: int) -> Stacking:
    brief = problem.brief
    wishes = tuple(_judged(wish, problem, sharing.briefs, premises) for wish in brief.wishes)
    findings = (*brief.findings, *_of_sharing(problem, sharing), *_misses(problem, premises, wishes))
    is_met = all(each.best and each.best.brief_met for each in premises) and all(f.kind != "missed" for f in findings)
    enough = () if any(not each.best or lines_short(each.best) for each in premises) else problem.enough()
    if enough:
        sentence = (
            f"Fewer floors would do: by area, the brief fits on {len(enough)} of the {len(premises)} "
            f"({', '.join(premises[each].name for each in enough)}). That is an estimate, and has not been planned."
        )
        findings += (Finding("note", "fewer_floors", sentence, tuple(premises[each].name for each in enough)),)
    storeys = tuple(problem.storeys.tolist())
    return Stacking(tuple(premises), brief, storeys, wishes, is_met, enough, rounds, sharing.exact, findings)


def _judged(wish: Wish, problem: Stack, briefs: Sequence[Brief], premises: Sequence[Premises]) -> StackedWish:
    """Where its ends share a floor, that floor's layout must keep it."""
    one, other = (
        [storey for storey, brief in zip(problem.storeys.tolist(), briefs) if problem.holds(brief, end)]
        for end in (wish.one, wish.other)
    )
    apart = min((abs(first - second) for first in one for second in other), default=0)
    if apart:
        return StackedWish(wish, apart, wish.kind == "apart" or apart == 1)
    kept = [
        each.best is not None
        and [line.met for line in each.best.brief_lines if line.kind in WISH_KINDS][brief.wishes.index(wish)]
        for each, brief in zip(premises, briefs)
        if wish in brief.wishes
    ]
    return StackedWish(wish, 0, bool(kept) and all(kept))


def _of_sharing(problem: Stack, sharing: Sharing) -> Iterator[Finding]:
    brief, names = problem.brief, [floor.name for floor in problem.floors]
    added = sum((each.counts for each in sharing.briefs), Counter[str]()) - brief.counts
    if added:
        what = "; ".join(f"{SPACES[each].label}, {added[each]}" for each in ON_EVERY_FLOOR if added[each])
        yield Finding("assumption", "added_for_floors", f"Added so that each floor has its own: {what}.")
    if len({floor.level for floor in problem.floors} - {None}) < len(names) > 1:
        yield Finding("assumption", "floors_in_order", "The floors are taken to adjoin, from the lowest up as given.")
    for team in brief.teams:
        parts = [
            f"{part.desks} on {name}"
            for name, its in zip(names, sharing.briefs)
            for part in its.teams
            if part.name == team.name
        ]
        if len(parts) > 1:
            sentence = f"{team.name} is divided, for want of room. Its desks are {', '.join(parts)}."
            yield Finding("note", "team_divided", sentence, (team.name,))
    for name, its in zip(names, sharing.briefs):
        if its.desks == 0 and not any(line.standard.workplaces for line in its.spaces):
            yield Finding("note", "floor_unused", f"Nobody sits on {name}: it would take dividing a team.", (name,))
        elif not any(its.counts[each] for each in MEETING_TYPES):
            sentence = f"{name} has no meeting room, as the brief has too few that all can share."
            yield Finding("note", "no_meeting_room", sentence, (name,))
    if not sharing.exact:
        yield Finding("note", "not_proved", "The sharing is the best that was found, and is not proved the best.")


def _misses(problem: Stack, premises: Sequence[Premises], wishes: Sequence[StackedWish]) -> Iterator[Finding]:
    brief, entries = problem.brief, [each.best for each in premises if each.best]
    for each in premises:
        if each.problem:
            yield replace(each.problem, kind="missed", sentence=f"{each.name} was not planned. {each.problem.sentence}")
    if shortages := list(what_would_fit(premises)):
        desks = sum(entry.alternative.figures.desks for entry in entries)
        sentence = f"The brief does not fit on these floors, which hold {desks:,} open-plan desks"
        sentence += f" of {brief.desks:,}." if brief.desks and desks < brief.desks else " but not every room."
        if (easy_m2 := problem.need_m2(len(premises)) / EASY_LOAD) > problem.free_m2.sum():
            sentence += f" They have {problem.free_m2.sum():,.0f} m², and about {round(easy_m2, -1):,.0f} m² would do."
        yield from (Finding("missed", "stack_short", sentence), *shortages)
    for judged in wishes:
        if not judged.met:
            where = f", by {judged.floors_apart} floors" if judged.floors_apart else ", on the floor that they share"
            yield Finding("missed", "wish_missed", f"A wish is missed: {brief.wording(judged.wish)}{where}.")
    if brief.max_cost is not None and (cost := sum(entry.cost.total.likely for entry in entries)) > brief.max_cost:
        sentence = f"Together the floors are over the brief's cost limit: {cost:,.0f} against {brief.max_cost:,.0f}."
        yield Finding("missed", "over_budget", sentence)
    if brief.max_weeks is not None and (weeks := max(entry.build_time.weeks for entry in entries)) > brief.max_weeks:
        sentence = f"The slowest floor is over the brief's time limit: {weeks:g} weeks against {brief.max_weeks:g}."
        yield Finding("missed", "over_time", sentence)
