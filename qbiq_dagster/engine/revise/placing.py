"""Puts a space on a plot. A neighbour in the way gives up a strip, slides along, or is found another place."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import shapely
from shapely import Polygon, affinity
from shapely.errors import GEOSException

from qbiq_dagster.engine.optimise.furnish import furnish
from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.engine.revise.ground import HAIR_M, IN_LINE_M, cleaned, ground_of, slivers
from qbiq_dagster.engine.revise.plots import Wanted, plots
from qbiq_dagster.geometry.shapes import Frame, grown, opened
from qbiq_dagster.model.catalogue import OPEN_OFFICE, RECEPTION, SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.layout import Space
from qbiq_dagster.model.plan import Plan

MOST_PLOTS = 24  # tried for one space
MOST_PUSHED = 3  # neighbours in a row; beyond that it disturbs less to move one away
LEAST_LEFT = 0.7  # of a space that gives up a strip, or moves
MOST_NOTCH = 0.002  # the share of its convex hull that a neighbour may cease to fill
SIZE_MARGIN_M2 = 0.02
NEAR_IN_SIZE = 1.35
MOST_GROWTH = 1.6  # of a space that moves
REHOUSE_LOSS_M = 0.12  # for each metre that a space is moved to make way
TIED_LOSS_M = 0.5  # for each metre from what it belongs with: its team, or the entrance


def size_range(draft: Draft, space: Space) -> tuple[float, float]:
    standard = draft.programme.requirement_for(space).standard
    return standard.least_m2 + SIZE_MARGIN_M2, standard.most_m2 - SIZE_MARGIN_M2


def as_large(draft: Draft, space: Space, *others_m2: float, least_share: float = LEAST_LEFT) -> Wanted:
    """The size that it has, or one of the others if its type allows."""
    area, (least, most) = space.polygon.area, size_range(draft, space)
    least, most = max(least, min(least_share * area, most - 1)), min(most, max(MOST_GROWTH * area, least + 1))
    areas = (min(max(each, least + 0.05), most - 0.05) for each in (area, 0.85 * area, *others_m2))
    return Wanted(tuple(dict.fromkeys(areas)), (least, most))


def belonging(draft: Draft, space: Space, wanted: Wanted) -> Wanted:
    """Near the entrance or its team, if it has to do with either."""
    team = [(desk.x, desk.y) for desk in draft.desks if desk.team and desk.team == space.team]
    if team:
        return replace(wanted, near=shapely.MultiPoint(team).centroid, distance_loss=TIED_LOSS_M)
    if space.type == RECEPTION or space.visitors:
        loss = TIED_LOSS_M * (4 if space.type == RECEPTION else 0.5)
        return replace(wanted, near=draft.floor.entrances[0], distance_loss=loss)
    return wanted


def furnished(draft: Draft, space: Space, polygon: Polygon) -> Draft | None:
    """With the space on this polygon, whatever else is there. It keeps its door if it can, and its desks' numbers."""
    draft = draft.without([space.id])
    edge = grown(polygon, IN_LINE_M).difference(grown(polygon, -IN_LINE_M))
    doors = space.doors if space.enclosed and all(edge.contains(door.opening) for door in space.doors) else ()
    inner, around = grown(polygon, -HAIR_M), grown(polygon, 2.0)
    beside = [
        each for each in draft.plan.spaces if around.intersects(each.polygon) and not inner.intersects(each.polygon)
    ]
    spaces = (*beside, replace(space, polygon=polygon, doors=doors))
    try:
        layout = furnish(
            draft.site, draft.programme, Plan(draft.plan.corridors, spaces, (), {each.id: () for each in beside}, ())
        )
    except InputError:
        return None
    return draft.furnishing(layout.spaces[-1], layout.pieces)


def _fill(polygon: Polygon) -> float:
    return polygon.area / polygon.convex_hull.area


def _reshaped(draft: Draft, space: Space, polygon: Polygon) -> Draft | None:
    """For a neighbour, which should come out much as good as it was."""
    if polygon.area < LEAST_LEFT * space.polygon.area or _fill(polygon) < _fill(space.polygon) - MOST_NOTCH:
        return None
    return furnished(draft, space, polygon)


def _trimmed(draft: Draft, space: Space, taken: Polygon) -> Draft | None:
    left = opened(space.polygon.difference(taken), SPACES[space.type].least_width_m - IN_LINE_M)
    return None if left.is_empty else _reshaped(draft, space, cleaned(left.intersection(space.polygon)))


def _pushed(draft: Draft, space: Space, taken: Polygon, frame: Frame, pushes: int) -> Draft | None:
    """Slid the shortest way that is square to the frame."""
    ours, theirs = frame.localised(taken).bounds, frame.localised(space.polygon).bounds
    shifts = [(ours[2] - theirs[0], 0), (ours[0] - theirs[2], 0), (0, ours[3] - theirs[1]), (0, ours[1] - theirs[3])]
    shift = min(shifts, key=lambda each: abs(sum(each)))
    slid = affinity.translate(space.polygon, *(shift @ frame.axes))
    if not slid.intersects(grown(space.polygon, -0.3)):
        return None
    polygon = cleaned(slid.intersection(ground_of(draft)))
    moved = _reshaped(draft, space, polygon)
    return moved and _cleared(moved, space, polygon, frame, pushes - 1, evicts=False)


def _cleared(draft: Draft, space: Space, polygon: Polygon, frame: Frame, pushes: int, evicts: bool) -> Draft | None:
    """With every other space out of the way of this one, which then may not be moved again."""
    draft, inner = replace(draft, held=draft.held | {space.id}), grown(polygon, -HAIR_M)
    for id_ in [each.id for each in draft.plan.spaces if each.id != space.id and inner.intersects(each.polygon)]:
        # Making way for one neighbour may already have moved the next.
        other = next((each for each in draft.plan.spaces if each.id == id_ and inner.intersects(each.polygon)), None)
        if other is None:
            continue
        if draft.is_fixed(other):
            return None
        eased = _trimmed(draft, other, polygon)
        if not eased and pushes and not draft.is_extra(other):
            eased = _pushed(draft, other, polygon, frame, pushes)
        if eased and not inner.intersects(eased.outline_of(other)):
            draft = eased
        elif draft.is_extra(other):
            draft = draft.without([id_])
        elif evicts:
            draft = replace(draft.without([id_]), homeless=(*draft.homeless, other))
        else:
            return None
    return draft


def placings(draft: Draft, space: Space, wanted: Wanted, guides: Sequence[Polygon] = ()) -> Iterator[Draft]:
    """For a space that is not in the draft, best first. Desks and loose furniture are not yet out of its way."""
    if wanted.on and _suits(draft, wanted, wanted.on) and (placed := furnished(draft, space, wanted.on)):
        yield replace(placed, held=draft.held | {space.id})
    for plot in islice(plots(draft, space, wanted, guides), MOST_PLOTS):
        with suppress(GEOSException):  # rounding defeats an overlay now and then, and there are other plots
            placed = furnished(draft, space, plot.polygon)
            if cleared := placed and _cleared(placed, space, plot.polygon, plot.frame, MOST_PUSHED, wanted.evicts):
                yield cleared


def _suits(draft: Draft, wanted: Wanted, outline: Polygon) -> bool:
    """Whether the very outline that was left is vacant, and near enough in size to be taken as it is."""
    (least, most), inner = wanted.range_m2, grown(outline, -HAIR_M)
    fits = least <= outline.area <= most and is_near_in_size(outline.area, wanted.areas_m2[0])
    return fits and not any(inner.intersects(space.polygon) for space in draft.plan.spaces)


def is_near_in_size(one_m2: float, other_m2: float) -> bool:
    return 1 / NEAR_IN_SIZE < one_m2 / other_m2 < NEAR_IN_SIZE


def rehoused(draft: Draft, guides: Sequence[Polygon], desk_loss: float) -> Draft | None:
    """With a place for each space that lost its own, the largest first."""
    for space in sorted(draft.homeless, key=lambda each: -each.polygon.area):
        near = replace(as_large(draft, space), near=space.polygon.centroid, distance_loss=REHOUSE_LOSS_M)
        wanted = replace(belonging(draft, space, near), evicts=False, desk_loss=desk_loss)
        if (placed := next(placings(draft, space, wanted, [*guides, space.polygon]), None)) is None:
            return None
        draft = placed
    return replace(draft, homeless=())


def mended(draft: Draft, vacated: Sequence[Polygon], settled: frozenset[str]) -> Draft:
    """A strip of no use, where something stood before, goes to a neighbour that is the better for it."""
    for was in vacated:
        for strip in slivers(draft, grown(was, -IN_LINE_M), [space.polygon for space in draft.plan.spaces]):
            beside = [
                each for each in draft.plan.spaces if each.id not in settled and each.polygon.dwithin(strip, IN_LINE_M)
            ]
            for space in sorted(beside, key=lambda each: (each.enclosed, -each.polygon.area)):
                if draft.is_pinned(space) or space.type == OPEN_OFFICE:
                    continue
                joined = grown(shapely.union_all(grown([space.polygon, strip], IN_LINE_M)), -IN_LINE_M)
                if larger := _reshaped(draft, space, cleaned(joined)):
                    draft = larger
                    break
    return draft
