"""Where one can walk in a draft, as desks are added to it. What nobody asked for is clutter, and gives way."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.check import CHAIR_REACH_M
from qbiq_dagster.engine.optimise.access import BODY_M, open_floor
from qbiq_dagster.engine.optimise.furnish import approaches
from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.geometry.arrays import clashes, groups, prepared, shapes
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.model.layout import Piece, footprints
from qbiq_dagster.model.plan import Bench

SETTING_GAP_M = 0.5  # loose pieces nearer than this are of one setting


class Clutter(NamedTuple):
    """A setting of loose furniture, or an open space that only fills spare floor."""

    outline: Polygon
    pieces: Sequence[Piece]
    space: str | None = None


def _clutter(draft: Draft) -> list[Clutter]:
    plan, loose = draft.plan, draft.plan.loose or ()
    shapes_ = footprints(loose)
    near = grown(shapes_, SETTING_GAP_M / 2)
    setting = groups(len(loose), *clashes(near, near))
    found = [
        Clutter(shapely.multipolygons(shapes_[its]).convex_hull, [loose[index] for index in np.flatnonzero(its)])
        for its in (setting == number for number in np.unique(setting))
    ]
    extras = [space for space in plan.spaces if not space.enclosed and draft.is_extra(space)]
    return found + [Clutter(space.polygon, plan.furniture[space.id], space.id) for space in extras]


def _tops(benches: Sequence[Bench]) -> list[Polygon]:
    return [frame.rectangle(row) for bench in benches for frame, row in bench.rows]


def _chairs(pieces: Sequence[Piece]) -> Array:
    return shapely.points(np.reshape([piece[1:3] for piece in pieces if piece.kind == "chair"], (-1, 2)))


class Paths:
    def __init__(self, draft: Draft, careful: bool = False) -> None:
        """If `careful`, the walks are measured again for every bench, which is slow and seldom needed."""
        self.clutter = _clutter(draft)
        plan = draft.without([each.space for each in self.clutter if each.space]).plan
        self.floor = open_floor(draft.site, plan, approaches(plan))
        if plan.screens:
            parts = ("for_furniture", "for_walking")
            self.floor = self.floor._replace(**{name: getattr(self.floor, name) - draft.screens for name in parts})
        self.reached, _ = self.floor.walkable(_tops(plan.benches))
        in_zones = [piece for space in plan.spaces if not space.enclosed for piece in plan.furniture[space.id]]
        chairs = [piece for bench in plan.benches for piece in bench.pieces if piece.kind == "chair"]
        starts = np.r_[_chairs(chairs), shapely.points(self.floor.doorsteps)]
        is_near = self._near_corridor(starts, self.reached)
        self.cut_off = {chair.desk for chair, found in zip(chairs, is_near) if not found}  # by their desks' numbers
        self.starts = starts[is_near]  # of the walks to a corridor, which must stay short
        self.seats = (seats := _chairs(in_zones))[self.reaches(seats, self.reached)]
        self.careful = careful

    @staticmethod
    def reaches(points: Array, reached: BaseGeometry) -> Array:
        return shapely.dwithin(reached, points, CHAIR_REACH_M)

    def _near_corridor(self, points: Array, reached: BaseGeometry) -> Array:
        return self.floor.within_walk(reached, shapely.get_coordinates(points))

    @property
    def walks_are_short(self) -> bool:
        return bool(self._near_corridor(self.starts, self.reached).all())

    def _past(self, obstacles: Sequence[Polygon] | Array) -> BaseGeometry:
        blocked = shapely.union_all(shapely.buffer(shapes(obstacles), BODY_M, quad_segs=4))
        parts = shapely.get_parts(self.reached.difference(blocked))
        return prepared(shapely.MultiPolygon(list(parts[shapely.intersects(self.floor.corridors, parts)])))

    def admit(self, bench: Bench) -> bool:
        """Takes the bench in, unless it or anything else could then not be walked to."""
        reached, starts = self._past(_tops([bench])), np.r_[_chairs(bench.pieces), self.starts]
        if not self.reaches(np.r_[starts, self.seats], reached).all():
            return False
        if self.careful and not self._near_corridor(starts, reached).all():
            return False
        self.reached, self.starts = reached, starts
        return True

    def uncluttered(self, draft: Draft, new: BaseGeometry) -> Draft:
        """Without the clutter that is on what is new, is cut off by it, or bars the way that is left."""
        nearby = [each for each in self.clutter if new.dwithin(each.outline, 4.0)]
        staying = [each for each in nearby if not new.intersects(grown(each.outline, -0.01))]
        goals = np.r_[self.starts, self.seats]
        while staying:
            reached = self._past(
                footprints([piece for each in staying for piece in each.pieces if piece.kind != "chair"])
            )
            stranded = [
                each
                for each in staying
                if not self.reaches(_chairs(each.pieces), reached).all() or not reached.dwithin(each.outline, 0.6)
            ]
            lost = goals[~self.reaches(goals, reached)]
            if not stranded and not len(lost):
                break
            barring = (each for each in staying if each.outline.dwithin(self.reached.difference(reached), 0.1))
            gone = (
                stranded[0]
                if stranded
                else min(barring, key=lambda each: each.outline.distance(lost[0]), default=staying[0])
            )
            staying.remove(gone)
        dropped = [each for each in nearby if each not in staying]
        pieces = {piece for each in dropped for piece in each.pieces}
        plan = replace(draft.plan, loose=tuple(piece for piece in draft.plan.loose or () if piece not in pieces))
        return replace(draft, plan=plan).without([each.space for each in dropped if each.space])
