"""A plan in the middle of being changed."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import tee

import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.check import find_faults
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.site import Site, site_of
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import Programme, programme_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Piece, Space
from qbiq_dagster.model.plan import Bench, Plan, stations_of

SPACE_IDS, DESK_IDS = "space", "desk"  # series of numbers, beside one for each code of a tag


def highest_numbers(plan: Plan, earlier: Mapping[str, int]) -> dict[str, int]:
    found = [(DESK_IDS, piece.desk) for piece in plan.layout.pieces if piece.desk is not None]
    for space in plan.spaces:
        code = SPACES[space.type].code
        numbers = {SPACE_IDS: space.id.removeprefix("S"), code: space.tag.removeprefix(code)}
        found += [(series, int(number)) for series, number in numbers.items() if number.isdecimal()]
    return dict(sorted([*found, *earlier.items()]))


def desk_id(desk: Piece) -> str:
    return f"desk-{desk.desk}"


def refusal(code: str, sentence: str, *about: Space, place: tuple[float, float] | None = None) -> InputError:
    where = place or (about[0].polygon.centroid.coords[0] if about else None)
    return InputError(Finding("fault", code, sentence, tuple(space.id for space in about), where))


@lru_cache(maxsize=8)
def _programme(floor: Floor, brief: Brief) -> Programme:
    return programme_of(Search(floor, brief))


@dataclass(frozen=True, eq=False)
class Draft:
    floor: Floor
    brief: Brief
    plan: Plan
    issued: Mapping[str, int]  # the highest number so far in each series
    unseated: tuple[Piece, ...] = ()  # open-plan desks that have lost their place, or have none yet
    homeless: tuple[Space, ...] = ()  # spaces that have lost theirs
    office_desks: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # of spaces lifted out, by their ids
    notes: tuple[Finding, ...] = ()
    within: BaseGeometry | None = None  # the only floor that the change at hand may use, if it is confined
    held: frozenset[str] = frozenset()  # the ids of the spaces that the change at hand has settled

    @property
    def site(self) -> Site:
        return site_of(self.floor)

    @property
    def programme(self) -> Programme:
        return _programme(self.floor, self.brief)

    @cached_property
    def desks(self) -> list[Piece]:
        """Those in the open plan."""
        return [desk for bench in self.plan.benches for desk in bench.desks]

    @cached_property
    def stations(self) -> Array:
        return stations_of(self.desks)

    @cached_property
    def team_rooms(self) -> BaseGeometry:
        return shapely.union_all([Polygon(), *(each.polygon for each in self.plan.spaces if each.type == OPEN_OFFICE)])

    @cached_property
    def screens(self) -> BaseGeometry:
        """The built walls that stay, and enclose no room."""
        return shapely.union_all([Polygon(), *solids(self.plan.screens)])

    @cached_property
    def scene(self) -> Scene:
        """Kept, since what is worked out to check a draft also serves to measure it."""
        return Scene(self.floor, self.brief, self.plan.layout)

    @cached_property
    def _faults(self) -> Iterator[Finding]:
        return tee(find_faults(self.scene), 1)[0]

    def faults(self) -> Iterator[Finding]:
        """Each is looked for once, and only when it is asked for."""
        return copy(self._faults)

    def issuing(self, series: str) -> tuple["Draft", int]:
        """The next number for a space, a desk or a kind of tag. That of something removed is never used again."""
        number = self.issued.get(series, 0) + 1
        return replace(self, issued={**self.issued, series: number}), number

    def tagging(self, space: Space) -> tuple["Draft", Space]:
        draft, number = self.issuing(code := SPACES[space.type].code)
        return draft, replace(space, tag=f"{code}{number}")

    @property
    def middle(self) -> tuple[float, float]:
        """The place of what concerns the whole floor."""
        return self.site.planned.representative_point().coords[0]

    def outline_of(self, space: Space) -> Polygon:
        return next(each.polygon for each in self.plan.spaces if each.id == space.id)

    def is_pinned(self, space: Space) -> bool:
        pins = self.plan.pins
        return bool(pins) and (space.id in pins or any(desk_id(each) in pins for each in self.plan.furniture[space.id]))

    def is_fixed(self, space: Space) -> bool:
        """Whether it may not make way for another."""
        return space.id in self.held or space.type == OPEN_OFFICE or self.is_pinned(space)

    def is_extra(self, space: Space) -> bool:
        """Whether it only fills spare floor, and may be given up."""
        return space.request is None and not self.is_fixed(space)

    def without(self, ids: Collection[str]) -> "Draft":
        """Less these spaces."""
        spaces = tuple(space for space in self.plan.spaces if space.id not in ids)
        furniture = {space.id: self.plan.furniture[space.id] for space in spaces}
        desks = {
            id_: tuple(piece.desk for piece in pieces if piece.kind == "desk" and piece.desk is not None)
            for id_, pieces in self.plan.furniture.items()
            if id_ in ids
        }
        plan = replace(self.plan, spaces=spaces, furniture=furniture)
        return replace(self, plan=plan, office_desks={**self.office_desks, **desks})

    def with_space(self, space: Space, pieces: Iterable[Piece]) -> "Draft":
        plan = self.without([space.id]).plan
        plan = replace(plan, spaces=(*plan.spaces, space), furniture={**plan.furniture, space.id: tuple(pieces)})
        return replace(self, plan=plan)

    def furnishing(self, space: Space, pieces: Sequence[Piece]) -> "Draft":
        """With new furniture in a space. Its desks keep the numbers that they had."""
        draft = self.without([space.id])
        numbers, had = {}, list(draft.office_desks.get(space.id, ()))
        for desk in dict.fromkeys(piece.desk for piece in pieces if piece.desk is not None):
            draft, numbers[desk] = (draft, had.pop(0)) if had else draft.issuing(DESK_IDS)
        return draft.with_space(
            space, (each if each.desk is None else each._replace(desk=numbers[each.desk]) for each in pieces)
        )

    def without_desks(self, desks: Collection[Piece]) -> "Draft":
        numbers = {desk.desk for desk in desks}
        left = (tuple(piece for piece in bench.pieces if piece.desk not in numbers) for bench in self.plan.benches)
        return replace(self, plan=replace(self.plan, benches=tuple(Bench(pieces) for pieces in left if pieces)))

    def unseating(self, desks: Sequence[Piece]) -> "Draft":
        return replace(self.without_desks(desks), unseated=(*self.unseated, *desks)) if desks else self
