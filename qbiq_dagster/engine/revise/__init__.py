"""Changes a finished layout, and disturbs as little of it as it can."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan

import numpy as np

from qbiq_dagster.assess.measure import measure
from qbiq_dagster.engine.revise import spaces
from qbiq_dagster.engine.revise.checking import Checker
from qbiq_dagster.engine.revise.draft import DESK_IDS, Draft, desk_id, highest_numbers, refusal
from qbiq_dagster.engine.revise.following import brief_findings, counting_desks, dropping, tidied
from qbiq_dagster.engine.revise.names import Captions, called, space_named, things_named
from qbiq_dagster.engine.revise.replanning import Replanner
from qbiq_dagster.model.alternative import Contender
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import OPEN_OFFICE
from qbiq_dagster.model.changes import Add, Change, Move, Pin, Remove, Replan, Resize, Retype, Swap, Unpin
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout, Piece, Space
from qbiq_dagster.model.plan import Plan


@dataclass(frozen=True)
class Revised:
    brief: Brief  # in step with the changes
    alternatives: list[Contender]  # valid, and not yet ranked; several only after a replan
    issued: Mapping[str, int]
    findings: tuple[Finding, ...]


@np.errstate(divide="ignore", invalid="ignore")  # GEOS warns when it mitres the scraps that an overlay leaves
def revised(
    floor: Floor,
    brief: Brief,
    layout: Layout,
    changes: Sequence[Change],
    replanner: Replanner,
    captions: Captions,
    issued: Mapping[str, int],
) -> Revised:
    """Raises InputError, with a finding that says why and what would work, for a change that cannot be made."""
    plan = Plan.of(layout)
    checker = Checker(Draft(floor, replace(brief, other_styles=()), plan, highest_numbers(plan, issued)))
    drafts = [checker.source]
    for number, change in enumerate(changes, 1):
        try:
            drafts = _each_changed(checker, drafts, change, replanner, captions)
        except InputError as error:
            raise error.about(f"Change {number} ({change}) cannot be made") from None
    drafts = [draft for draft in drafts if draft.brief == drafts[0].brief]
    alternatives = [measure(draft.scene, number) for number, draft in enumerate(drafts)]
    findings = (*brief_findings(brief, drafts[0].brief), *drafts[0].notes, *_findings(drafts))
    numbers = dict(sorted(each for draft in drafts for each in draft.issued.items()))
    return Revised(drafts[0].brief, replanner.compared(floor, changes, alternatives), numbers, findings)


def _findings(drafts: Sequence[Draft]) -> Iterator[Finding]:
    if len(drafts) == 1 and (lost := drafts[0].unseated):
        sentence = (
            f"No other place was found for {len(lost)} of the desks that had to make way, so the layout has that many "
            "fewer. Removing a space, or a replan, may win them back."
        )
        yield Finding("missed", "desks_lost", sentence, tuple(map(desk_id, lost)), (lost[0].x, lost[0].y))
    for fault in dict.fromkeys(fault for draft in drafts for fault in draft.faults()):
        yield replace(fault, sentence=f"As before the changes, {fault.sentence}.")


def _each_changed(
    checker: Checker, drafts: Sequence[Draft], change: Change, replanner: Replanner, captions: Captions
) -> list[Draft]:
    """A change after a replan is made in every alternative that can take it."""
    if isinstance(change, Replan):
        return replanner.replanned(checker, drafts[0], change.region)
    changed, refusals = [], []
    for draft in drafts:
        try:
            changed.append(_changed(checker, draft, change, captions))
        except InputError as error:
            refusals.append(error)
    if not changed:
        raise refusals[0]
    return changed


def _changed(checker: Checker, draft: Draft, change: Change, captions: Captions) -> Draft:
    def named(name: str) -> Space:
        return space_named(draft.plan, captions, name)

    match change:
        case Swap(one, other):
            return spaces.swap(checker, draft, named(one), named(other))
        case Retype(name, type_, seats):
            return spaces.retype(checker, draft, named(name), type_, seats)
        case Resize(name, area_m2):
            return spaces.resize(checker, draft, named(name), area_m2)
        case Move(name, to):
            return spaces.move(checker, draft, named(name), to)
        case Add():
            change = replace(change, team=change.team and _team(draft, change.team))
            return (spaces.add_spaces if change.type else _with_desks)(checker, draft, change)
        case Remove(names):
            return _without(checker, draft, *things_named(draft.plan, captions, names))
        case Pin(names) | Unpin(names) if names:
            its_spaces, desks = things_named(draft.plan, captions, names)
            ids = {*(space.id for space in its_spaces), *map(desk_id, desks)}
            pins = draft.plan.pins | ids if isinstance(change, Pin) else draft.plan.pins - ids
            return replace(draft, plan=replace(draft.plan, pins=pins))
    return replace(draft, plan=replace(draft.plan, pins=frozenset()))


def _team(draft: Draft, name: str) -> str:
    teams = [team.name for team in draft.brief.teams]
    if found := next((team for team in teams if team.casefold() == name.casefold()), None):
        return found
    advice = f"Name one of {', '.join(teams)}." if teams else "Leave the team out."
    raise refusal("team_unknown", f"the brief has no team called {name!r}. {advice}")


def _with_desks(checker: Checker, before: Draft, add: Add) -> Draft:
    if any(team.enclosed for team in before.brief.teams if team.name == add.team):
        sentence = "that team's room is built round its desks. Add the desks with no team, or plan a larger brief."
        raise refusal(
            "team_room",
            sentence,
            *(each for each in before.plan.spaces if each.team == add.team and each.type == OPEN_OFFICE),
        )

    def adding(count: int) -> Draft:
        draft, desks = before, []
        for _ in range(count):
            draft, number = draft.issuing(DESK_IDS)
            desks.append(Piece("desk", nan, nan, *draft.brief.desk_size_m, desk=number, team=add.team))
        return replace(counting_desks(draft, added=desks), unseated=(*before.unseated, *desks))

    done, fitting = checker.seating(before, adding, add.count)
    if done:
        return done
    advice = f"Adding {fitting} would work. For more, remove" if fitting else "Remove"
    sentence = f"the open floor has no place for so many, with room for their chairs. {advice} a space first."
    raise refusal("no_room", sentence, place=before.middle)


def _without(checker: Checker, before: Draft, gone: Sequence[Space], desks: Sequence[Piece]) -> Draft:
    for desk in desks:
        if desk_id(desk) in before.plan.pins:
            raise refusal("pinned", f"{desk_id(desk)} is pinned. Unpin it first.", place=(desk.x, desk.y))
        if homes := [
            space for space in before.plan.spaces if desk in before.plan.furniture[space.id] and space not in gone
        ]:
            sentence = f"{desk_id(desk)} is the furniture of {called(homes[0])}. Remove or retype that instead."
            raise refusal("desk_in_room", sentence, *homes)
    desks = [desk for desk in desks if desk in before.desks]
    draft = counting_desks(before, removed=desks).without_desks(desks)
    for space in gone:
        spaces.check_unpinned(draft, space)
        draft = dropping(draft, space).without([space.id])
        if space.type == OPEN_OFFICE:
            teams = tuple(
                replace(team, enclosed=team.enclosed and team.name != space.team) for team in draft.brief.teams
            )
            draft = replace(draft, brief=replace(draft.brief, teams=teams))
    named = [*(space.id for space in gone), *map(desk_id, desks)]
    if done := checker.best(before, [draft, replace(draft, unseated=())], named):
        return done
    fault = checker.fault(tidied(draft, before.brief))
    why = fault.sentence if fault else "the layout is not valid"
    sentence = f"without it, {why}. Retype it, or replan that part of the floor."
    raise refusal("needed", sentence, *gone, place=fault.place if fault else None)
