"""The built spaces that stay, each with a use and its furniture, and the walls that stay round and between them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np
import shapely
from shapely import affinity

from qbiq_dagster.assess import faults
from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.furnish import furnish
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import Requirement, programme_of
from qbiq_dagster.engine.reuse.assignment import assign
from qbiq_dagster.engine.reuse.built import built_on, cut_by, numbered
from qbiq_dagster.engine.reuse.lobby import furnish_lobby
from qbiq_dagster.engine.reuse.partition import SCREENS, SPARE_ROOMS
from qbiq_dagster.engine.reuse.score import ScoredReuse
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import dot, rectangles_along
from qbiq_dagster.geometry.shapes import grown, polygons_of
from qbiq_dagster.model.catalogue import LOUNGE, MEETING_TYPES, OPEN_OFFICE, RECEPTION, SPACES, STORE
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import along_rooms, doorways_in, ends_of, length_m, parted, solids
from qbiq_dagster.model.layout import UNNUMBERED, Piece, Space, Wall, footprints
from qbiq_dagster.model.plan import Plan
from qbiq_dagster.model.standards import DOOR_M

MOST_ROUNDS = 14
NUDGES_M = (0.0, 0.12, -0.12, 0.3, -0.3)  # a built door may stand nearer a corner than a new one would
SAME_DOOR_M = 0.45
LEAST_FOR_DESKS_M2 = 15.0
LEAST_SCREEN_M = 0.5  # a shorter stub goes with the wall that it was part of
WAY_IN = ("door_into_room", "far_from_corridor", "far_from_exit", "door_off_wall")  # no other use mends these

Use = tuple[int, int | str]  # a plot, and a requirement or else the type of a space that nobody asked for
Furnished = tuple[Space, tuple[Piece, ...]]


class Keeping:
    """Assigns, furnishes and checks, and strikes out what fails, until all that is assigned is valid."""

    def __init__(self, search: Search, scored: ScoredReuse) -> None:
        self.search, self.scheme, self.plots = search, scored.scheme, scored.plots
        self.built, self.programme = built_on(search.floor), programme_of(search)
        self.corridors = tuple(polygons_of(self.scheme.corridors))
        self.saved = scored.saved.copy()
        self.ways: dict[Use, Iterator[Furnished]] = {}
        self.furnished: dict[Use, Furnished | None] = {}
        self.shut: set[int] = set()  # plots with no way in

    @cached_property
    def site(self) -> Site:
        """A wall that stands inside a room is furnished round, as a column is."""
        floor = self.search.floor
        rooms = shapely.union_all([grown(space.polygon, -0.1) for space in self.scheme.spaces if space.enclosed])
        inner = parted(self._standing, rooms)[0]
        return Site(replace(floor, columns=(*floor.columns, *solids(inner))))

    @cached_property
    def _standing(self) -> tuple[Wall, ...]:
        """The walls of no built room that this scheme leaves."""
        if self.scheme.clearing >= SCREENS and not self.built.fixed:
            return ()
        return along_rooms(self.scheme.walls, [space.polygon for space in self.scheme.spaces if space.enclosed])[1]

    def plan(self) -> Plan:
        for round_ in range(2 * MOST_ROUNDS):
            uses = self._uses()
            plan = self._plan_of(uses)
            wrong = self._at_fault(uses, plan)
            if not wrong:
                break
            for use, fault in wrong.items():
                self.shut |= {use[0]} if fault.code in WAY_IN or round_ >= MOST_ROUNDS else set()
                self.furnished[use] = next(self.ways[use], None)
        return plan

    def _furnished(self, use: Use) -> Furnished | None:
        if use not in self.ways:
            self.ways[use] = self._ways(*use)
            self.furnished[use] = next(self.ways[use], None)
        return None if use[0] in self.shut else self.furnished[use]

    def _uses(self) -> list[Use]:
        lines = self.programme.requirements
        while True:
            pairs = assign(self.plots, lines, self.saved)
            if not (refused := [pair for pair in pairs if not self._furnished(pair)]):
                break
            # One that fails is a sign that the plot may suit nothing, so its other uses are tried at once.
            for row in {row for row, _ in refused}:
                for line in np.flatnonzero(self.saved[row] > 0).tolist():
                    self.saved[row, line] *= bool(self._furnished((row, line)))
        taken = shapely.union_all([grown(self.plots[plot].space.polygon, -0.05) for plot, _ in pairs])
        uses: list[Use] = list(pairs)
        for number, plot in enumerate(self.plots):
            if plot.is_whole and not taken.intersects(plot.space.polygon):
                spare = ((number, type_) for type_ in self._spare_uses(plot.space))
                uses += [use] if (use := next(filter(self._furnished, spare), None)) else []
        return uses

    def _spare_uses(self, space: Space) -> list[str]:
        """For one that no line wants. With none, its floor goes to the open plan."""
        is_furnished, clears = bool(self.built.plan.furniture.get(space.id)), self.scheme.clearing >= SPARE_ROOMS
        if not space.enclosed:
            return [LOUNGE] if space.type == LOUNGE and self.built.plan.corridors and not clears else []
        holds_desks = space.polygon.area > LEAST_FOR_DESKS_M2
        if space.type == OPEN_OFFICE:
            return []
        if not self.built.fixed:
            return [] if clears else [STORE, LOUNGE]
        is_for_meetings = is_furnished and space.type in MEETING_TYPES
        if clears and holds_desks and not is_for_meetings:
            return []
        return [space.type, STORE, LOUNGE] if is_furnished and holds_desks else [STORE, LOUNGE, space.type]

    def _ways(self, number: int, use: int | str) -> Iterator[Furnished]:
        """With the furniture that it has, and then furnished anew."""
        plot = self.plots[number]
        required = self.programme.requirements[use] if isinstance(use, int) else Requirement(use, 0, SPACES[use], None)
        its, was = required.standard, plot.space
        is_same = plot.is_whole and was.type == required.type
        label = was.label if is_same and required.request is None else its.label
        space = replace(was, type=required.type, label=label, request=required.request, tag=was.tag * is_same)
        space = replace(space, team=required.team, visitors=its.visitors)
        if not its.least_m2 <= space.polygon.area <= its.most_m2:
            return
        if is_same and self.built.plan.corridors and (pieces := self.built.plan.furniture[was.id]):
            yield space, pieces
        if not space.enclosed and self.scheme.corridors.intersects(grown(space.polygon, -0.05)):
            beside = grown(space.polygon, -0.02).difference(self.scheme.corridors).difference(self.site.all_columns)
            entrance = min(self.search.floor.entrances, key=space.polygon.distance)
            yield space, tuple(furnish_lobby(beside, self.scheme.corridors, entrance))
            return
        if not space.doors:
            yield from self._anew(space)
            return
        landings = rectangles_along(
            shapely.get_coordinates([d.opening for d in space.doors]).reshape(-1, 2, 2), DOOR_M, DOOR_M
        )
        landing = grown(shapely.union_all(landings), -0.05)
        for door in space.doors:
            along = np.diff(shapely.get_coordinates(door.opening), axis=0)[0] / door.opening.length
            for nudge_m in NUDGES_M:
                nudged = replace(door, opening=affinity.translate(door.opening, *along * nudge_m))
                for made, pieces in self._anew(replace(space, doors=(nudged,))):
                    if any(each.opening.centroid.dwithin(door.opening.centroid, SAME_DOOR_M) for each in made.doors):
                        clear = ~shapely.intersects(landing, footprints(pieces)) | (its.furniture == "booth")
                        yield space, tuple(piece for piece, stays in zip(pieces, clear) if stays or piece.desk)
                    elif not plot.is_whole:
                        yield made, pieces

    def _anew(self, space: Space) -> Iterator[Furnished]:
        # An open space in a room is entered by the room's door, so it is furnished as if a corridor ran to there.
        is_walled_in = space.enclosed and not SPACES[space.type].enclosed
        corridors = tuple(door.opening.buffer(DOOR_M) for door in space.doors) if is_walled_in else self.corridors
        try:
            plan = Plan(corridors, (replace(space, enclosed=space.enclosed and not is_walled_in),), (), loose=())
            layout = furnish(self.site, self.programme, plan)
        except InputError:
            return
        pieces = (piece._replace(desk=piece.desk and UNNUMBERED) for piece in layout.pieces)
        yield replace(layout.spaces[0], enclosed=space.enclosed), tuple(pieces)

    def _plan_of(self, uses: Sequence[Use]) -> Plan:
        kept = [each for use in uses if (each := self._furnished(use))]
        rooms = [space.polygon for space, _ in kept if space.enclosed]
        lobbies = [space.polygon for space, _ in kept if space.type == RECEPTION]
        corridors = self.corridors
        if shapely.intersects(self.scheme.corridors, grown(lobbies, -0.05)).any():
            corridors = tuple(polygons_of(self.scheme.corridors.difference(shapely.union_all(lobbies)), 0.01))
        plan = Plan(corridors, tuple(space for space, _ in kept), (), {space.id: its for space, its in kept}, ())
        return numbered(replace(plan, screens=self._passable(self._screens(rooms, uses))), self.built.last_desk)

    def _screens(self, rooms: Sequence[shapely.Polygon], uses: Sequence[Use]) -> tuple[Wall, ...]:
        if self.built.fixed:
            return along_rooms(self.scheme.walls, rooms)[1]
        altered = shapely.union_all(
            [self.plots[plot].space.polygon for plot, _ in uses if not self.plots[plot].is_whole]
        )
        # A team's room stays round its desks, unless part of it has been taken.
        shared = [
            space.polygon
            for space in self.scheme.spaces
            if space.type == OPEN_OFFICE and space.enclosed and self.scheme.clearing < SCREENS
            if not altered.intersects(grown(space.polygon, -0.1))
        ]
        walls = along_rooms(along_rooms(self.scheme.walls, shared)[0] + self._standing, rooms)[1]
        walls = parted(walls, altered)[1]
        standing = shapely.union_all([*rooms, *solids([wall for wall in walls if length_m([wall]) > LEAST_SCREEN_M])])
        return tuple(compress(walls, shapely.dwithin(standing, solids(walls), 0.1)))

    def _passable(self, screens: tuple[Wall, ...]) -> tuple[Wall, ...]:
        """With each of their doorways as wide as a valid door."""
        narrow = [each for each in doorways_in(screens, self.built.doorways) if each.length < DOOR_M - 0.01]
        for doorway in narrow:
            opening = Boxes.on(shapely.get_coordinates(doorway)[None], 0.1)
            opening.half[:, 0] = DOOR_M / 2
            in_line = np.abs(dot(Boxes.on(ends_of(screens), 0).along, opening.along)) > 0.9
            screens = (*compress(screens, ~in_line), *cut_by(tuple(compress(screens, in_line)), opening.polygons[0], 0))
        return screens

    def _at_fault(self, uses: Sequence[Use], plan: Plan) -> dict[Use, Finding]:
        wrong: dict[Use, Finding] = {}
        for fault in faults(self.search.floor, self.search.brief, plan.layout):
            for use, space in zip(uses, plan.spaces):
                if space.id in fault.ids or (fault.place and shapely.contains_xy(space.polygon, *fault.place)):
                    wrong[use] = fault if fault.code in WAY_IN else wrong.get(use, fault)
        return wrong
