"""Keeps the brief in step with deliberate changes, so that none of them counts as a miss or as an extra."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.model.brief import ENTRANCE, Brief, SpaceRequest
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.layout import Piece, Space


def _with_count(draft: Draft, number: int, count: int) -> Draft:
    lines = list(draft.brief.spaces)
    lines[number] = replace(lines[number], count=count)
    return replace(draft, brief=replace(draft.brief, spaces=tuple(lines)))


def line_of(draft: Draft, space: Space) -> SpaceRequest:
    return SpaceRequest(space.type, 0) if space.request is None else draft.brief.spaces[space.request]


def dropping(draft: Draft, space: Space) -> Draft:
    """Its line asks for one fewer. A line that comes to none stays, so that the others keep their numbers."""
    if space.request is None:
        return draft
    others = sum(each.request == space.request and each.id != space.id for each in draft.plan.spaces)
    asked = draft.brief.spaces[space.request].count
    return _with_count(draft, space.request, asked if others >= asked else asked - 1)


def asking(draft: Draft, space: Space, line: SpaceRequest) -> tuple[Draft, Space]:
    """The space answers a line like this one. That asks for one more, unless the layout was short of it."""
    alike = [replace(each, count=0, source=None) for each in draft.brief.spaces]
    if (line := replace(line, count=0, source=None)) not in alike:
        draft = replace(draft, brief=replace(draft.brief, spaces=(*draft.brief.spaces, line)))
    number = [*alike, line].index(line)
    placed = 1 + sum(each.request == number and each.id != space.id for each in draft.plan.spaces)
    standard = line.standard
    enclosed = standard.enclosed or (space.enclosed and space.type == line.type)  # a built lounge may have walls
    space = replace(space, type=line.type, enclosed=enclosed, label=standard.label, request=number)
    draft = _with_count(draft, number, max(draft.brief.spaces[number].count, placed))
    return draft, replace(space, team=line.team, visitors=standard.visitors)


def usual_line(
    brief: Brief, type_: str, team: str | None, label: str | None = None, seats: int | None = None
) -> SpaceRequest:
    """A new space is like those of its name that the brief asks for, if they are all alike."""
    plain = SpaceRequest(type_, 0, seats=seats, label=label, team=team)
    name = plain.standard.label.casefold()
    same = [
        line
        for line in brief.spaces
        if line.count and (line.type, line.team, line.standard.label.casefold()) == (type_, team, name)
    ]
    return same[0] if len(same) == 1 and same[0].area_m2 is None and not seats else plain


def counting_desks(draft: Draft, added: Sequence[Piece] = (), removed: Sequence[Piece] = ()) -> Draft:
    """For a draft that does not show the change yet. New desks make good a shortfall before they raise the count."""

    def count(asked: int, team: str | None = None) -> int:
        placed, more, fewer = (
            sum(team in (None, desk.team) for desk in desks)
            for desks in ([*draft.desks, *draft.unseated], added, removed)
        )
        return max(asked, placed + more) if more else asked - max(fewer - max(placed - asked, 0), 0)

    brief = draft.brief
    teams = tuple(replace(team, desks=count(team.desks, team.name)) for team in brief.teams)
    return replace(draft, brief=replace(brief, desks=None if brief.desks is None else count(brief.desks), teams=teams))


def tidied(draft: Draft, first: Brief) -> Draft:
    """Without the lines that have come to none, and the wishes that were about them alone."""
    brief = draft.brief
    kept = [number for number, line in enumerate(brief.spaces) if line.count or line in first.spaces]
    gone = [line for number, line in enumerate(brief.spaces) if number not in kept]
    lines = tuple(brief.spaces[number] for number in kept)

    def is_gone(name: str) -> bool:
        stays = name in (ENTRANCE, *(team.name for team in brief.teams)) or any(line.answers_to(name) for line in lines)
        return not stays and any(line.answers_to(name) for line in gone)

    wishes = tuple(wish for wish in brief.wishes if not is_gone(wish.one) and not is_gone(wish.other))
    spaces = tuple(
        space if space.request is None else replace(space, request=kept.index(space.request))
        for space in draft.plan.spaces
    )
    return replace(draft, brief=replace(brief, spaces=lines, wishes=wishes), plan=replace(draft.plan, spaces=spaces))


def _counts(brief: Brief) -> Counter[str]:
    counts = Counter(
        {"Open-plan desks": brief.desks or 0} | {f"{each.name}: Desks": each.desks for each in brief.teams}
    )
    for line in brief.spaces:
        counts[f"{line.team}: " * bool(line.team) + line.standard.label] += line.count
    return counts


def brief_findings(before: Brief, after: Brief) -> Iterator[Finding]:
    old, new = _counts(before), _counts(after)
    changes = [f"{name}, {old[name]} to {new[name]}" for name in {**old, **new} if old[name] != new[name]]
    sizes = {(line.standard.label, line.area_m2) for line in before.spaces}
    changes += [
        f"{line.standard.label}, {line.count} of a stated size"
        for line in after.spaces
        if line.area_m2 and (line.standard.label, line.area_m2) not in sizes
    ]
    changes += [
        f"{team.name}, no room of its own"
        for was, team in zip(before.teams, after.teams)
        if was.enclosed > team.enclosed
    ]
    changes += [f"{before.wording(wish)}, dropped" for wish in before.wishes if wish not in after.wishes]
    if changes:
        yield Finding("note", "brief_followed", f"The brief now follows the changes: {'; '.join(changes)}.")
