"""Asked against placed. A size, a window or a number of seats that the brief states is a line of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import isfinite

import numpy as np
import shapely

from qbiq_dagster.assess.figures import seats_on
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.alternative import Contender, Placed, Seated
from qbiq_dagster.model.brief import Brief, SpaceRequest, Team, Wish
from qbiq_dagster.model.catalogue import SHARED_DESK_TYPES
from qbiq_dagster.model.results import WISH_KINDS, BriefLine

AREA_ROUNDING_M2 = 0.03
WISH_SHARE = 0.01  # of a line: a missed wish is less than a missing room, and how far it is missed is left to design
PRESUMED_GLASS = "the floor shows no windows, so its glazing is presumed"


def count_placed(scene: Scene, on_glass: Array) -> tuple[Placed, ...]:
    """For each line of the brief: the spaces that answer it, and how many of them have each thing that it states."""
    answers = np.array([-1 if space.request is None else space.request for space in scene.layout.spaces], dtype=int)
    areas, desks = shapely.area(scene.spaces), scene.count_by_space(scene.is_desk)
    seats = np.where(scene.spaces_of(*SHARED_DESK_TYPES), desks, scene.count_by_space(seats_on(scene)))

    def placed(line: SpaceRequest, its: Array) -> Placed:
        least, most = line.size_range_m2 or (0, np.inf)
        on_size = (areas > least - AREA_ROUNDING_M2) & (areas < most + AREA_ROUNDING_M2)
        window_as_asked = on_glass == (line.window == "window") if line.window in ("window", "inside") else True
        return Placed(*(int(np.sum(its & has)) for has in (True, on_size, window_as_asked, seats >= (line.seats or 0))))

    teams = np.array([space.team for space in scene.layout.spaces], dtype=object)
    return tuple(
        placed(line, (answers == number) & (line.team is None or teams == line.team))
        for number, line in enumerate(scene.brief.spaces)
    )


def count_lines(alternative: Contender, brief: Brief) -> list[BriefLine]:
    desks = alternative.figures.desks
    lines = [BriefLine("desks", "Open-plan desks", brief.desks, desks, desks >= (brief.desks or 0))]
    for team, seated in zip(brief.teams, alternative.seated):
        lines += _team_lines(team, seated)
    for request, placed in zip(brief.spaces, alternative.placed):
        its = _lines_of(request, placed, alternative.figures.glass_assumed)
        lines += (
            (replace(line, label=f"{request.team}: {line.label}", team=request.team) for line in its)
            if request.team
            else its
        )
    return lines + [_wish_line(brief, *each) for each in zip(brief.wishes, alternative.wish_walks_m)]


def _team_lines(team: Team, seated: Seated) -> Iterator[BriefLine]:
    name, asked = team.name, team.desks
    if asked:
        yield BriefLine("team_desks", f"{name}: Desks", asked, seated.desks, seated.desks >= asked, team=name)
    if team.enclosed:
        label = f"{name}: Desks in a room of their own"
        yield BriefLine("enclosed", label, asked, seated.enclosed, seated.enclosed >= asked, team=name)


def _wish_line(brief: Brief, wish: Wish, walk_m: float | None) -> BriefLine:
    label = brief.wording(wish)
    if walk_m is None:
        return BriefLine("wish", f"{label} (not placed)", 1, 0, False)
    if not isfinite(walk_m):
        return BriefLine("wish", f"{label} (no walk joins them)", 1, int(wish.holds(walk_m)), wish.holds(walk_m))
    return BriefLine(wish.kind, label, wish.limit_m, walk_m, wish.holds(walk_m))


def _lines_of(request: SpaceRequest, placed: Placed, glass_assumed: bool) -> Iterator[BriefLine]:
    label, asked = request.standard.label, request.count
    yield BriefLine("space", label, asked, placed.spaces, placed.spaces >= asked)
    if request.area_m2:
        yield BriefLine("size", f"{label}, of the size asked", asked, placed.on_size, placed.on_size >= asked)
    if request.seats:
        seats = f"{request.seats} seat{'s' * (request.seats > 1)}"
        yield BriefLine("seats", f"{label}, with {seats}", asked, placed.seated, placed.seated >= asked)
    if request.window in ("window", "inside"):
        # A room away from presumed glazing is away from the real windows too.
        doubt = PRESUMED_GLASS if request.window == "window" and glass_assumed else None
        where = "with a window" if request.window == "window" else "with no window"
        yield BriefLine(
            "window", f"{label}, {where}", asked, placed.window_as_asked, placed.window_as_asked >= asked, doubt
        )


def limit_lines(brief: Brief, cost: float, weeks: float) -> list[BriefLine]:
    lines = []
    if brief.max_cost is not None:
        lines.append(BriefLine("cost", "Cost, at most", brief.max_cost, cost, cost <= brief.max_cost))
    if brief.max_weeks is not None:
        lines.append(BriefLine("weeks", "Weeks to build, at most", brief.max_weeks, weeks, weeks <= brief.max_weeks))
    return lines


def shortfall(lines: Sequence[BriefLine]) -> float:
    """The sum of the shares by which lines are missed; 0 when the brief is met.

    The desks weigh as much as all the lines of spaces together, so a lost room does not outweigh a lost team.
    """
    spaces = max(1, sum(line.kind == "space" for line in lines))

    def missed_by(line: BriefLine, asked: float) -> float:
        if line.kind in WISH_KINDS:
            return WISH_SHARE / spaces
        return abs(line.placed - asked) / max(asked, 1) / (1 if line.kind in ("desks", "cost", "weeks") else spaces)

    return sum(missed_by(line, line.asked) for line in lines if not line.met and line.asked is not None)
