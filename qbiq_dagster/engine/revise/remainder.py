"""What a replan frees, as a floor and a brief of its own, and how the answer is joined to what stays.

What stays is made part of the building, with doors that a corridor must reach, so the ordinary search plans the rest.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely
from shapely import Point
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.revise.draft import DESK_IDS, SPACE_IDS, Draft, desk_id
from qbiq_dagster.engine.revise.plots import BESIDE_DESKS_M
from qbiq_dagster.geometry.segments import edges_of, norm
from qbiq_dagster.geometry.shapes import Box, grown, opened, polygons_of
from qbiq_dagster.model.brief import ENTRANCE, Brief, SpaceRequest
from qbiq_dagster.model.catalogue import OPEN_OFFICE, PANTRY, RECEPTION
from qbiq_dagster.model.fitout import parted
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout, Space, footprints
from qbiq_dagster.model.plan import Bench, Plan, stations_of
from qbiq_dagster.model.standards import LEAST_CHAIR_ZONE_M, LEAST_CORRIDOR_M

TOUCH_M = 0.02
LEAST_STUB_M2 = 3.0  # of a corridor that stays, cut off from the rest
EASE = 0.9  # of the area that a pantry or reception had, so that it can be placed again
NARROWEST_M = 1.0  # of floor that is worth planning


class Remainder:
    """A space, a bench or a piece is in a region if its middle is."""

    def __init__(self, draft: Draft, region: Box | None) -> None:
        plan, self.draft = draft.plan, draft
        self.window = shapely.box(*region) if region else draft.floor.outline.envelope
        self.is_whole = self.window.covers(draft.floor.outline)
        pinned = footprints([desk for desk in draft.desks if desk_id(desk) in plan.pins])
        self.spaces = [
            space
            for space in plan.spaces
            if self.window.intersects(space.polygon.centroid)
            and not draft.is_pinned(space)
            and not space.polygon.contains(pinned).any()
        ]
        kept = draft.without([space.id for space in self.spaces])
        team_rooms = [space for space in plan.spaces if space.type == OPEN_OFFICE]

        def is_freed(bench: Bench) -> bool:
            middle = shapely.multipoints([desk[1:3] for desk in bench.desks]).centroid
            home = next((room for room in team_rooms if room.polygon.contains(middle)), None)
            return home in self.spaces if home else self.window.intersects(middle)

        self.desks = [
            desk for bench in plan.benches if is_freed(bench) for desk in bench.desks if desk_id(desk) not in plan.pins
        ]
        self.kept = kept.without_desks(self.desks)

    @cached_property
    def ground(self) -> BaseGeometry:
        """The floor to be planned again."""
        kept = self.kept
        freed = [self.window, *(space.polygon for space in self.spaces), *stations_of(self.desks)]
        ground = shapely.union_all(freed)
        corridors = shapely.union_all(kept.plan.corridors)
        sound = polygons_of(opened(corridors.difference(ground), LEAST_CORRIDOR_M), LEAST_STUB_M2)
        scraps = polygons_of(corridors.difference(grown(shapely.MultiPolygon(sound), TOUCH_M / 20)))
        ground = shapely.union_all([ground, *(scrap for scrap in scraps if scrap.intersects(ground))])
        staying = [*(each.polygon for each in kept.plan.spaces), *grown(kept.stations, BESIDE_DESKS_M)]
        closed = grown(shapely.union_all([shapely.Polygon(), *grown(staying, TOUCH_M)]), -TOUCH_M)
        ground = ground.intersection(kept.site.planned).difference(closed)
        return shapely.MultiPolygon(polygons_of(opened(ground, NARROWEST_M).intersection(ground), 2.0))

    @cached_property
    def cleared(self) -> Draft:
        """What stays, with all the corridors."""
        plan = self.kept.plan
        hit = shapely.intersects(grown(self.ground, -TOUCH_M), footprints(plan.loose or ()))
        loose = tuple(piece for piece, is_hit in zip(plan.loose or (), hit) if not is_hit)
        spare = tuple(each for each in plan.spare if not each.polygon.intersects(grown(self.ground, -TOUCH_M)))
        screens = parted(plan.screens, self.ground)[1]
        return replace(self.kept, plan=replace(plan, loose=loose, spare=spare, screens=screens))

    def _ways_in(self) -> Iterator[Point]:
        """Where what stays is entered from floor that is planned again."""
        plan, corridors = self.kept.plan, shapely.union_all(self.draft.plan.corridors)
        for space in plan.spaces:
            if space.enclosed:
                yield from (door.opening.centroid for door in space.doors)
                continue
            sides = shapely.linestrings(edges_of(space.polygon))
            fronts = shapely.intersection(sides, grown(corridors, TOUCH_M))
            lengths = shapely.length(fronts)
            yield (
                fronts[lengths.argmax()]
                if lengths.max() > NARROWEST_M
                else min(sides, key=lambda side: side.centroid.distance(corridors))
            ).centroid
        for frame, row in (row for bench in plan.benches for row in bench.rows):
            ends = shapely.points([frame.point(x, row.y0 - LEAST_CHAIR_ZONE_M / 2) for x in (row.x0, row.x1)])
            yield ends[shapely.distance(ends, corridors).argmin()]

    def floor(self) -> Floor:
        floor, ground = self.draft.floor, self.ground
        inside, outside = grown(ground, TOUCH_M), floor.free.difference(ground)
        corridors = shapely.union_all(self.draft.plan.corridors)
        cuts = shapely.get_parts(
            shapely.line_merge(opened(corridors.difference(ground), NARROWEST_M).boundary.intersection(inside))
        )
        joints = [cut.interpolate(0.5, normalized=True) for cut in cuts if cut.length > LEAST_CORRIDOR_M]

        def here(doors: Sequence[Point]) -> tuple[Point, ...]:
            return tuple(door for door in doors if ground.distance(door) < floor.free.distance(door) + TOUCH_M)

        entrances = list(here(floor.entrances))
        for part in polygons_of(ground):
            its = [joint for joint in joints if part.dwithin(joint, 2 * TOUCH_M)]
            if its and not part.dwithin(entrances, 0.3).any():
                entrances.append(min(its, key=lambda joint: shapely.distance(joint, floor.entrances).min()))
        return replace(
            floor,
            cores=(*floor.cores, *polygons_of(outside, 0.01)),
            fit_out=None,
            entrances=tuple(entrances),
            exits=(*here(floor.exits), *(joint for joint in joints if joint not in entrances)),
            core_doors=(*here(floor.core_doors), *(door for door in self._ways_in() if ground.dwithin(door, 0.1))),
        )

    def brief(self) -> Brief:
        """For the whole floor, all that the brief asks for beyond what stays. For a region, what stood there."""
        brief, kept = self.draft.brief, self.kept
        staying = Counter(space.request for space in kept.plan.spaces)
        lines = tuple(
            replace(line, count=max(line.count - staying[number], 0))
            if self.is_whole
            else self._as_it_was(number, line)
            for number, line in enumerate(brief.spaces)
        )

        def desks(asked: int, team: str | None = None) -> int:
            stay, go = (
                sum(team in (None, desk.team) for desk in each) for each in (kept.desks, [*self.desks, *kept.unseated])
            )
            return max(asked - stay, 0) if self.is_whole else min(max(asked - stay, 0), go)

        teams = tuple(replace(team, desks=desks(team.desks, team.name)) for team in brief.teams)
        teams = tuple(replace(team, enclosed=team.enclosed and team.desks > 0) for team in teams)

        def is_here(name: str) -> bool:
            return (
                name == ENTRANCE
                or any(team.name == name and team.desks for team in teams)
                or any(line.count and line.answers_to(name) for line in lines)
            )

        return replace(
            brief,
            desks=None if brief.desks is None else max(desks(brief.desks), sum(team.desks for team in teams)),
            spaces=lines,
            teams=teams,
            wishes=tuple(wish for wish in brief.wishes if is_here(wish.one) and is_here(wish.other)),
            max_cost=None,
            max_weeks=None,
        )

    def _as_it_was(self, number: int, line: SpaceRequest) -> SpaceRequest:
        """The search would size a pantry or a reception for the region's own few desks."""
        areas = [space.polygon.area for space in self.spaces if space.request == number]
        if areas and line.type in (PANTRY, RECEPTION) and line.area_m2 is None:
            line = replace(line, area_m2=max(EASE * sum(areas) / len(areas), line.standard.least_m2 / EASE))
        return replace(line, count=len(areas))

    def joined(self, answer: Layout) -> Draft:
        """What is planned again takes the id, tag or number of the nearest of its kind that was freed."""
        new, draft = Plan.of(answer), replace(self.cleared, unseated=())
        waiting = list(self.spaces)
        for space in sorted(new.spaces, key=lambda space: _nearest_m(space, self.spaces)):
            pieces = new.furniture[space.id]
            if was := min(
                (each for each in waiting if _kind(each) == _kind(space)),
                key=lambda each: _gap_m(each, space),
                default=None,
            ):
                waiting.remove(was)
                space = replace(space, id=was.id, tag=was.tag)
            else:
                draft, number = draft.issuing(SPACE_IDS)
                draft, space = draft.tagging(replace(space, id=f"S{number}"))
            draft = draft.furnishing(space, pieces)
        old = [*self.desks, *self.kept.unseated]
        benches = []
        for bench in new.benches:
            numbers = {}
            for desk in bench.desks:
                if its := [each for each in old if each.team == desk.team]:
                    old.remove(nearest := its[norm(np.array([each[1:3] for each in its]) - desk[1:3]).argmin()])
                    numbers[desk.desk] = nearest.desk
                else:
                    draft, numbers[desk.desk] = draft.issuing(DESK_IDS)
            benches.append(Bench(tuple(piece._replace(desk=numbers[piece.desk]) for piece in bench.pieces)))
        plan = draft.plan
        left = opened(shapely.union_all(plan.corridors).difference(self.ground), NARROWEST_M / 2)
        corridors = grown(shapely.union_all(grown([left, *new.corridors], TOUCH_M / 4)), -TOUCH_M / 4).simplify(0.001)
        plan = replace(
            plan,
            corridors=tuple(polygons_of(corridors)),
            benches=(*plan.benches, *benches),
            loose=(*(plan.loose or ()), *(new.loose or ())),
            spare=(*plan.spare, *new.spare),
        )
        return replace(draft, plan=plan)


def _kind(space: Space) -> tuple[str, int | None, str | None]:
    return space.type, space.request, space.team


def _gap_m(one: Space, other: Space) -> float:
    return one.polygon.centroid.distance(other.polygon.centroid)


def _nearest_m(space: Space, others: Sequence[Space]) -> float:
    return min((_gap_m(space, other) for other in others if _kind(other) == _kind(space)), default=np.inf)
