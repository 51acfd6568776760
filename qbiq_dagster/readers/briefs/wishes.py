"""Wishes to be near or apart: people's names for their two ends, as the exact names of a brief."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, Self

from qbiq_dagster.model.brief import ENTRANCE, SpaceRequest, Wish
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.errors import question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.briefs.lines import Line
from qbiq_dagster.readers.briefs.rooms import find_type, is_name_of_a_type, stem
from qbiq_dagster.readers.files import unknown
from qbiq_dagster.readers.words import vocabulary

_FILLERS = re.compile(r"^(?:(?:the|our|all|a|an) )+|(?: (?:team|department|dept|group|staff|desk|area|room))+$")


def pairs_from(given: Any) -> tuple[tuple[str, str], ...]:
    """Pairs from any of: [[Sales, pantry]], [Sales, pantry], {Sales: pantry}, {Sales: [pantry, print]}."""
    if isinstance(given, list) and len(given) == 2 and all(isinstance(each, str) and "," not in each for each in given):
        given = [given]
    pairs: list[Any] = []
    for entry in given if isinstance(given, list) else [given]:
        if isinstance(entry, dict):
            pairs += [[one, other] for one, to in entry.items() for other in (to if isinstance(to, list) else [to])]
        else:
            pairs.append(entry.split(",") if isinstance(entry, str) else entry)
    if len(pairs) > limits.WISHES:
        raise ValueError(f"{len(pairs):,} pairs is over the limit of {limits.WISHES}")
    for pair in pairs:
        if not isinstance(pair, list) or len(pair) != 2 or not all(isinstance(end, str | int) for end in pair):
            raise ValueError(f"each entry should be a pair of names, such as [Sales, pantry], and {pair!r} is not")
    return tuple((str(one).strip(), str(other).strip()) for one, other in pairs)


def _core(name: str) -> str:
    return _FILLERS.sub("", stem(name))


class Places:
    """What the wishes of one brief can name."""

    def __init__(self, teams: Iterable[str], requests: Sequence[SpaceRequest]) -> None:
        self.teams, self.requests = list(teams), requests
        labels = [request.label for request in requests if request.label]
        self.names = list(dict.fromkeys([*self.teams, *labels, *(request.type for request in requests), ENTRANCE]))

    @classmethod
    def of(cls, teams: Iterable[str], lines: Iterable[Line]) -> Self:
        return cls(teams, [line.request for line in lines if line.kind in SPACES])

    def find(self, written: str) -> str | None:
        """The exact name. A team or a room's own name comes before a type, and is found by its first words too."""
        if written in self.names:
            return written
        rooms = self.names[len(self.teams) :] if stem(written).endswith(" room") else []  # "IT room" is not the team
        for form in (stem, _core):
            if found := next((name for name in (*rooms, *self.names) if form(name) == form(written)), None):
                return found
        core = _core(written)
        if core in map(stem, vocabulary("briefs")["entrance"]):
            return ENTRANCE
        begun = [name for name in self.names if name not in SPACES and stem(name).startswith(f"{core} ")]
        if len(begun) == 1:
            return begun[0]
        type_ = next((find_type(each) for each in (core, f"{core} room") if is_name_of_a_type(each)), None)
        return type_ if type_ in self.names else None

    def objection(self, wish: Wish, others: Iterable[Wish]) -> str | None:
        """Why no layout could meet a wish of exact names together with the others."""
        if wish.one == wish.other:
            return "both of its names mean the same"
        if any(other.kind != wish.kind and {other.one, other.other} == {wish.one, wish.other} for other in others):
            return "the same two are asked to be both near and apart"
        if wish.kind == "apart" and (shared := self.in_both(wish)):
            return f"both of its names include the line {shared[0].standard.label!r}"
        return None

    def in_both(self, wish: Wish) -> list[SpaceRequest]:
        return [each for each in self.requests if self._means(wish.one, each) and self._means(wish.other, each)]

    def _means(self, name: str, request: SpaceRequest) -> bool:
        return request.team == name if name in self.teams else request.answers_to(name)

    def wishes(self, written: Iterable[Wish]) -> tuple[Wish, ...]:
        """With exact names, and each once. One that names nothing, or that cannot be met, is refused."""
        found: dict[tuple[str, frozenset[str]], Wish] = {}
        for each in written:
            entry = f"{each.kind}: [{each.one}, {each.other}]" + f" in {each.source}" * bool(each.source)
            one, other = self.find(each.one), self.find(each.other)
            if not one or not other:
                why = unknown("name", each.other if one else each.one, self.names)
                raise question("wish_unknown", f"{entry} names no team or room of this brief: {why}")
            wish = Wish(each.kind, one, other, each.source)
            if why_not := self.objection(wish, found.values()):
                raise question("wish_contradicts", f"{entry} cannot be planned for, as {why_not}.")
            found.setdefault((wish.kind, frozenset((one, other))), wish)
        return tuple(found.values())
