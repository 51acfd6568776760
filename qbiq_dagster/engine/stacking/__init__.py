"""Shares one brief out over several floors, on numbers alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.stacking.assignment import Group, assigned
from qbiq_dagster.engine.stacking.rooms import ON_EVERY_FLOOR, dealt, in_proportion
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import ENTRANCE, Brief, SpaceRequest
from qbiq_dagster.model.catalogue import OFFICE_TYPES, RECEPTION, SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Entry

MOST_FLOORS = 12
# Shares of a floor that desks and rooms take, at their standard sizes.
EASY_LOAD = 0.70  # as in a large open plan at 8 m² a person
FULL_LOAD = 0.78  # the first guess at what a floor holds
MOST_STRETCH = 1.2  # times that guess, beyond which another try is not worth its time
LEEWAY = 1.02
FRONT_SHARE = 0.3  # of the smallest floor: more rooms for visitors than this cannot all be by reception
LEAST_PART = 6  # desks of a divided team on one floor
FRONT, SHARED = 0, 1  # the groups before the teams


class Sharing(NamedTuple):
    briefs: list[Brief]
    exact: bool


@dataclass(frozen=True, eq=False)
class Stack:
    floors: Sequence[Floor]
    brief: Brief  # with one reception

    @cached_property
    def storeys(self) -> Array:
        """The floors' own levels if each has a different one, or else the order given, from the bottom."""
        levels = [floor.level for floor in self.floors]
        return np.array(levels) if len(set(levels) - {None}) == len(levels) else np.arange(len(levels))

    @cached_property
    def free_m2(self) -> Array:
        return np.array([floor.free.area for floor in self.floors])

    @cached_property
    def desk_m2(self) -> float:
        return programme_of(Search(self.floors[0], self.brief)).desk_m2

    def load_m2(self, brief: Brief, desks: int | None = None) -> float:
        """With only its teams' desks, where it asks for as many as fit."""
        desks = (brief.desks or sum(team.desks for team in brief.teams)) if desks is None else desks
        return desks * self.desk_m2 + _area_m2(brief.spaces)

    def placed_m2(self, entry: Entry) -> float:
        spaces = entry.alternative.layout.spaces
        lines = [entry.brief.spaces[space.request] for space in spaces if space.request is not None]
        desks = min(entry.alternative.figures.desks, self.load_m2(replace(entry.brief, spaces=())) / self.desk_m2)
        return desks * self.desk_m2 + sum(line.standard.area_m2 for line in lines)

    def need_m2(self, floors: int) -> float:
        """On so many floors, each of which has its own pantry and print point."""
        added = (max(floors - self.brief.counts[each], 0) * SPACES[each].area_m2 for each in ON_EVERY_FLOOR)
        return self.load_m2(self.brief) + sum(added)

    def capacities_m2(self, most: Mapping[int, float], least: Mapping[int, float]) -> Array | None:
        """What each floor holds, given what was learnt of some. None if the rest could not make up for the full."""
        guesses = {n: max(FULL_LOAD * area, least.get(n, 0)) for n, area in enumerate(self.free_m2) if n not in most}
        rest_m2 = LEEWAY * self.need_m2(len(self.floors)) - sum(most.values())
        if most and rest_m2 > MOST_STRETCH * sum(guesses.values()):
            return None
        stretch = max(1, rest_m2 / (sum(guesses.values()) or np.inf))
        return np.array([most[n] if n in most else stretch * guesses[n] for n in range(len(self.floors))])

    def enough(self) -> tuple[int, ...]:
        """The fewest floors, and of those the nearest together and then the smallest, that hold it with ease."""
        for count in range(1, len(self.floors) * (self.brief.desks is not None)):
            sets = (list(each) for each in combinations(range(len(self.floors)), count))
            roomy = [each for each in sets if EASY_LOAD * self.free_m2[each].sum() >= self.need_m2(count)]
            if roomy:
                return tuple(min(roomy, key=lambda each: (np.ptp(self.storeys[each]), self.free_m2[each].sum())))
        return ()

    def shared_out(self, capacities_m2: Array) -> Sharing:
        """Shared rooms follow the people, so each group is given its part of them before any is dealt."""
        brief, teams = self.brief, self.brief.teams
        homes = [self._home(line) for line in brief.spaces]
        room_m2 = np.maximum(capacities_m2 - sum(SPACES[each].area_m2 for each in ON_EVERY_FLOOR), 1)
        desks = np.array([0, max((brief.desks or 0) - sum(team.desks for team in teams), 0), *(t.desks for t in teams)])
        own_m2 = desks * self.desk_m2
        for line, home in zip(brief.spaces, homes):
            if home is not None:
                own_m2[home] += _area_m2([line])
        common_m2 = _area_m2([line for line, home in zip(brief.spaces, homes) if home is None])
        common_m2 -= sum(min(brief.counts[each], len(room_m2)) * SPACES[each].area_m2 for each in ON_EVERY_FLOOR)
        if brief.desks is None:
            own_m2[SHARED] += max(room_m2.sum() / LEEWAY - own_m2.sum() - common_m2, 0)
        people = np.r_[0, own_m2[SHARED:]] if own_m2[SHARED:].any() else np.eye(len(own_m2))[SHARED]
        areas = own_m2 + max(common_m2, 1) * people / people.sum()
        least = [1, 0, *(min(LEAST_PART * self.desk_m2 / max(each, 1), 0.5) for each in own_m2[SHARED + 1 :])]
        shares, exact = assigned(list(map(Group, areas, least)), room_m2, self.storeys, *self._wishes(homes))
        staff = people @ shares / people.sum()
        seated = np.array([in_proportion(count, its) for count, its in zip(desks, shares)])
        by_line: dict[Any, Array] = {
            number: staff if home is None else shares[home] for number, home in enumerate(homes)
        }
        by_line |= {team.name: its for team, its in zip(teams, shares[SHARED + 1 :])}
        filling_m2 = shares[SHARED] * own_m2[SHARED] * (brief.desks is None)
        counts = dealt(brief, by_line, seated.sum(axis=0) * self.desk_m2 + filling_m2, capacities_m2, staff > 0)
        briefs = [self._floor_brief(number, seated[:, number], counts[:, number]) for number in range(len(room_m2))]
        return Sharing(briefs, exact)

    def _home(self, line: SpaceRequest) -> int | None:
        """The group that a line's rooms go with. None for those that follow everyone."""
        visited_m2 = _area_m2([each for each in self.brief.spaces if each.standard.visitors and not each.team])
        if line.type == RECEPTION:
            return FRONT
        if line.team:
            return SHARED + 1 + [team.name for team in self.brief.teams].index(line.team)
        if line.standard.visitors and visited_m2 <= FRONT_SHARE * self.free_m2.min():
            return FRONT
        return SHARED if line.type in OFFICE_TYPES else None

    def _wishes(self, homes: Sequence[int | None]) -> list[list[tuple[int, int]]]:
        """Near, and apart. An end counts only if it goes with one group."""
        teams = {team.name: SHARED + 1 + number for number, team in enumerate(self.brief.teams)}

        def group(name: str) -> int | None:
            if name == ENTRANCE or name in teams:
                return teams.get(name, FRONT)
            its = {home for line, home in zip(self.brief.spaces, homes) if line.answers_to(name)}
            return its.pop() if len(its) == 1 and SHARED not in its else None

        ends = [(wish.kind, group(wish.one), group(wish.other)) for wish in self.brief.wishes]
        pairs = [
            (kind, one, other) for kind, one, other in ends if one is not None and other is not None and one != other
        ]
        return [[(one, other) for its, one, other in pairs if its == kind] for kind in ("near", "apart")]

    def _floor_brief(self, number: int, desks: Array, counts: Array) -> Brief:
        brief = self.brief
        lines = [replace(line, count=int(count)) for line, count in zip(brief.spaces, counts) if count]
        lines += [SpaceRequest(each, 1) for each in ON_EVERY_FLOOR if all(line.type != each for line in lines)]
        teams = tuple(
            replace(team, desks=int(count), enclosed=team.enclosed and bool(count))
            for team, count in zip(brief.teams, desks[SHARED + 1 :])
            if count or any(line.team == team.name for line in lines)
        )
        its = replace(
            brief,
            desks=None if brief.desks is None else int(desks.sum()),
            spaces=tuple(lines),
            teams=teams,
            max_cost=None,
            currency=None,
            findings=(),
            rentable_m2=brief.rentable_m2 and float(brief.rentable_m2 * self.free_m2[number] / self.free_m2.sum()),
        )
        return replace(
            its, wishes=tuple(w for w in brief.wishes if self.holds(its, w.one) and self.holds(its, w.other))
        )

    def holds(self, brief: Brief, name: str) -> bool:
        """Whether a floor's brief has this end of a wish. The entrance is on the floor with reception."""
        if any(team.name == name for team in self.brief.teams):
            return any(team.name == name for team in brief.teams)
        return any(line.answers_to(RECEPTION if name == ENTRANCE else name) for line in brief.spaces)


def _area_m2(lines: Sequence[SpaceRequest]) -> float:
    return sum(line.count * line.standard.area_m2 for line in lines)
