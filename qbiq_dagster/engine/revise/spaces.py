"""The changes that give a space a new place, size or use. Each gives a valid draft, or says what would work."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

import shapely
from shapely import Point, Polygon

from qbiq_dagster.engine.revise.checking import Checker
from qbiq_dagster.engine.revise.draft import SPACE_IDS, Draft, refusal
from qbiq_dagster.engine.revise.following import asking, dropping, line_of, usual_line
from qbiq_dagster.engine.revise.names import called
from qbiq_dagster.engine.revise.placing import (
    as_large,
    belonging,
    is_near_in_size,
    mended,
    placings,
    rehoused,
    size_range,
)
from qbiq_dagster.engine.revise.plots import Wanted
from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES
from qbiq_dagster.model.changes import Add
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.layout import Space

IN_PLACE_LOSS_M = 0.3  # for each metre that a space's middle is from where it should stay or go
MOVE_LOSS_M = 2.5  # and from a point that the user gave
AREA_TOLERANCE = 0.015  # of an area that the user gave
FULL_DESK_LOSS = 2.5  # where as many desks as fit were asked for, one that is moved is probably lost
LEAST_PROGRESS = 0.7  # a move must leave at most this share of the way to the point
LEAST_MOVE_M, NEAR_POINT_M = 0.75, 3.0
MOST_OFF_FLOOR_M = 2.0
LEAST_SWAPPED = 0.35  # of its area, that a space must have in another's place: a pantry can make do with much less
MOST_FIRSTS, MOST_SECONDS = 8, 2  # of the places for each space of a swap
ELSE = "Remove or unpin something there, or replan that part of the floor."


def _desk_loss(draft: Draft) -> float:
    return FULL_DESK_LOSS if draft.brief.desks is None or len(draft.desks) < draft.brief.desks else 1.0


def _completed(before: Draft, ways: Iterable[Draft], named: Sequence[Space]) -> Iterator[Draft]:
    """With a place for all that had to make way, and no strips left where something stood."""
    for way in ways:
        standing = {space.polygon for space in way.plan.spaces}
        vacated = [space.polygon for space in before.plan.spaces if space.polygon not in standing]
        if housed := rehoused(way, vacated, _desk_loss(before)):
            yield mended(housed, vacated, frozenset(space.id for space in named))


def _placed(checker: Checker, before: Draft, draft: Draft, space: Space, wanted: Wanted) -> Draft | None:
    guides = [space.polygon] if space.polygon else []
    ways = placings(draft.without([space.id]), space, replace(wanted, desk_loss=_desk_loss(before)), guides)
    return checker.best(before, _completed(before, ways, [space]), [space.id])


def check_unpinned(draft: Draft, space: Space) -> None:
    if draft.is_pinned(space):
        raise refusal("pinned", f"{called(space)} is pinned, or a desk in it is. Unpin it first.", space)


def _own(draft: Draft, space: Space) -> tuple[Draft, Space]:
    """A lounge or store that only filled spare floor is wanted, once the user has a use for it."""
    check_unpinned(draft, space)
    if space.type == OPEN_OFFICE:
        sentence = f"{called(space)} is built round its team's desks. Replan a rectangle that holds it, or remove it."
        raise refusal("team_room", sentence, space)
    if space.request is not None:
        return draft, space
    label = space.label if space.is_named else None
    return asking(draft, space, replace(line_of(draft, space), label=label, team=space.team))


def _at(wanted: Wanted, plot: Polygon) -> Wanted:
    return replace(wanted, on=plot, near=plot.centroid, distance_loss=IN_PLACE_LOSS_M)


def swap(checker: Checker, before: Draft, one: Space, other: Space) -> Draft:
    if one.id == other.id:
        raise refusal("swap_same", f"both names stand for {called(one)}. Name two spaces.", one)
    draft, one = _own(before, one)
    draft, other = _own(draft.with_space(one, draft.plan.furniture[one.id]), other)
    small, large = sorted((one, other), key=lambda space: space.polygon.area)
    draft, guides = draft.without([one.id, other.id]), [one.polygon, other.polygon]

    def into(draft: Draft, space: Space, plot: Polygon) -> Iterator[Draft]:
        wanted = replace(
            _at(as_large(draft, space, plot.area, least_share=LEAST_SWAPPED), plot), desk_loss=_desk_loss(before)
        )
        return placings(draft, space, wanted, guides)

    firsts = islice(into(draft, large, small.polygon), MOST_FIRSTS)
    ways = (way for first in firsts for way in islice(into(first, small, large.polygon), MOST_SECONDS))
    if done := checker.best(before, _completed(before, ways, [one, other]), [one.id, other.id]):
        return done
    area = large.polygon.area
    peers = [
        space.tag
        for space in sorted(before.plan.spaces, key=lambda space: abs(space.polygon.area - area))[:5]
        if space.type != large.type and not before.is_fixed(space) and is_near_in_size(space.polygon.area, area)
    ]
    instead = f"Nearer to it in size: {', '.join(peers)}. " * bool(peers)
    if is_near_in_size(area, small.polygon.area):
        widths = " and ".join(f"{SPACES[space.type].least_width_m:g} m" for space in (large, small))
        instead = f"They need widths of at least {widths}. "
    sentence = (
        f"{called(large)}, of {area:.1f} m², and {called(small)}, of {small.polygon.area:.1f} m², do not both fit in "
        f"each other's places without disturbing much else. {instead}Moving {large.tag} toward {small.tag} finds the "
        "nearest place that works."
    )
    raise refusal("no_room", sentence, small, large)


def _types_of_size(area_m2: float, other_than: Space) -> str:
    fitting = [
        name
        for name, each in SPACES.items()
        if each.least_m2 <= area_m2 <= each.most_m2
        and each.enclosed == other_than.enclosed
        and name not in (OPEN_OFFICE, other_than.type)
    ]
    fitting.sort(
        key=lambda name: (SPACES[name].purpose != SPACES[other_than.type].purpose, abs(SPACES[name].area_m2 - area_m2))
    )
    return ", ".join(fitting[:3])


def retype(checker: Checker, before: Draft, was: Space, type_: str, seats: int | None) -> Draft:
    _own(before, was)
    if was.type == type_ and not seats:
        raise refusal("retype_same", f"{called(was)} is of that type already. Name another type.", was)
    draft = dropping(before, was).without([was.id])
    draft, space = asking(draft, was, usual_line(draft.brief, type_, was.team, seats=seats))
    draft, space = (draft, space) if was.type == type_ else draft.tagging(space)
    (least, most), aim = size_range(draft, space), draft.programme.requirement_for(space).aim_m2
    nearest = min(max(was.polygon.area, least + 0.1), most - 0.1)
    areas = (nearest,) if nearest == was.polygon.area else ((nearest + aim) / 2, nearest, aim)
    if done := _placed(checker, before, draft, space, _at(Wanted(areas, (least, most), size_loss=8), was.polygon)):
        return done
    standard, others = SPACES[type_], _types_of_size(was.polygon.area, was)
    sentence = (
        f"{called(was)} has {was.polygon.area:.1f} m², and the {least:.0f} to {most:.0f} m² of that type, at least "
        f"{standard.least_width_m:g} m wide and with its furniture, cannot be had there. "
        + f"Types of its present size: {others}. " * bool(others)
        + f"Removing it and adding one {type_} looks over the whole floor."
    )
    raise refusal("no_room", sentence, was)


def _resized(checker: Checker, before: Draft, was: Space, area_m2: float, limits: tuple[float, float]) -> Draft | None:
    draft = dropping(before, was).without([was.id])
    line = replace(line_of(before, was), area_m2=area_m2, label=was.label if was.is_named else None, team=was.team)
    draft, space = asking(draft, was, line)
    allowed = max(limits[0], area_m2 * (1 - AREA_TOLERANCE)), min(limits[1], area_m2 * (1 + AREA_TOLERANCE))
    aim = min(max(area_m2, limits[0] + 0.05), limits[1] - 0.05)
    return _placed(checker, before, draft, space, _at(Wanted((aim,), allowed, size_loss=100), was.polygon))


def resize(checker: Checker, before: Draft, was: Space, area_m2: float) -> Draft:
    _own(before, was)
    usual, its = SPACES[was.type], line_of(before, was).standard
    # A size or seats in the brief may have taken it beyond its type's usual range.
    limits = (usual.least_m2, usual.most_m2)
    if not limits[0] <= its.area_m2 <= limits[1]:
        limits = min(usual.least_m2, its.least_m2), max(usual.most_m2, its.most_m2)
    if not limits[0] <= area_m2 <= limits[1]:
        others = _types_of_size(area_m2, was)
        sentence = (
            f"{called(was)} is of a type that has from {limits[0]:g} to {limits[1]:g} m². Give an area in that range"
        )
        raise refusal(
            "size_out_of_range", sentence + f", or first retype it as one of: {others}" * bool(others) + ".", was
        )
    if abs(was.polygon.area - area_m2) < 0.05:
        return before
    if done := _resized(checker, before, was, area_m2, limits):
        return done
    between = (round(area_m2 + share * (was.polygon.area - area_m2), 1) for share in (0.25, 0.5, 0.75))
    works = next((each for each in between if _resized(checker, before, was, each, limits)), None)
    why = (
        "what is round it leaves no room for that"
        if area_m2 > was.polygon.area
        else "its furniture and a way in do not fit in that there"
    )
    sentence = f"{called(was)} has {was.polygon.area:.1f} m², and {why}. " + (
        f"{works:g} m² would work." if works else ELSE
    )
    raise refusal("no_room", sentence, was)


def move(checker: Checker, before: Draft, was: Space, to: tuple[float, float]) -> Draft:
    draft, space = _own(before, was)
    if not shapely.dwithin(before.floor.outline, Point(to), MOST_OFF_FLOOR_M):
        x0, y0, x1, y1 = before.floor.outline.bounds
        sentence = (
            f"that point is off the floor. Give one in metres, between ({x0:.1f}, {y0:.1f}) and ({x1:.1f}, {y1:.1f})."
        )
        raise refusal("off_floor", sentence, was)
    aim = draft.programme.requirement_for(space).aim_m2
    now_m = was.polygon.centroid.distance(Point(to))
    wanted = replace(as_large(draft, space, aim), near=Point(to), distance_loss=MOVE_LOSS_M)
    wanted = replace(wanted, most_distance_m=LEAST_PROGRESS * now_m)
    done = _placed(checker, before, draft, space, wanted) if now_m > LEAST_MOVE_M else None
    if not done and not was.polygon.dwithin(Point(to), NEAR_POINT_M):
        size = f"{was.polygon.area:.1f} m²"
        sentence = f"no place nearer to there takes the {size} of {called(was)} without disturbing much else. {ELSE}"
        raise refusal("no_room", sentence, was, place=to)
    if not done:
        sentence = f"{called(was)} stays where it is, which is the nearest place that works."
    elif (gap_m := done.outline_of(was).distance(Point(to))) > NEAR_POINT_M:
        sentence = f"The nearest place that works for {called(was)} is {gap_m:.0f} m from the point given."
    else:
        return done
    done = done or before
    return replace(done, notes=(*done.notes, Finding("note", "not_at_point", sentence, (was.id,), to)))


def _added(checker: Checker, before: Draft, add: Add) -> Draft | None:
    assert add.type
    draft, number = before.issuing(SPACE_IDS)
    space = Space(f"S{number}", add.type, Polygon(), False, "")
    draft, space = asking(draft, space, usual_line(draft.brief, add.type, add.team, add.label, add.seats))
    draft, space = draft.tagging(space)
    (least, most), aim = size_range(draft, space), draft.programme.requirement_for(space).aim_m2
    areas = tuple(min(max(share * aim, least + 0.1), most - 0.1) for share in (1.0, 0.85))
    return _placed(checker, before, draft, space, belonging(draft, space, Wanted(areas, (least, most))))


def add_spaces(checker: Checker, before: Draft, add: Add) -> Draft:
    assert add.type
    draft = before
    for count in range(add.count):
        more = _added(checker, draft, add)
        if more is None or not checker.disturbs_little(before, more):
            raise refusal("no_room", _instead(checker, before, add, count), place=before.middle)
        draft = more
    return draft


def _instead(checker: Checker, before: Draft, add: Add, fitting: int) -> str:
    assert add.type
    standard, sentence = SPACES[add.type], "the floor has no room for that without disturbing much else. "
    if fitting:
        return sentence + f"Adding {fitting} would work."
    smaller = [
        name for name, each in SPACES.items() if each.purpose == standard.purpose and each.area_m2 < standard.area_m2
    ]
    for name in sorted(smaller, key=lambda name: -SPACES[name].area_m2):
        if _added(checker, before, replace(add, type=name, label=None, seats=None)):
            return sentence + f"Adding one {name} would work."
    return sentence + f"Free about {standard.area_m2:g} m² in one place first, by removing spaces or desks."
