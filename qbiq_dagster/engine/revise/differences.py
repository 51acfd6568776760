"""What is not as it was, between two plans whose ids last."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from qbiq_dagster.engine.revise.draft import desk_id
from qbiq_dagster.model.changes import Difference, Fate
from qbiq_dagster.model.layout import Piece, Space, footprints
from qbiq_dagster.model.plan import Plan

SAME_AREA = 0.005  # a space whose area changes by a smaller share has not been resized


def _desks(plan: Plan) -> dict[str, Piece]:
    return {desk_id(desk): desk for bench in plan.benches for desk in bench.desks}


def _fate(was: Space, now: Space, same_furniture: bool) -> Fate | None:
    if was.type != now.type:
        return "retyped"
    if was.polygon == now.polygon:
        return None if same_furniture and was.doors == now.doors else "refurnished"
    shared = was.polygon.intersection(now.polygon).area / min(was.polygon.area, now.polygon.area)
    return "resized" if shared > 0.7 and abs(now.polygon.area / was.polygon.area - 1) > SAME_AREA else "moved"


def differences(before: Plan, after: Plan) -> Iterator[Difference]:
    """Spaces, and then open-plan desks."""
    old, new = ({space.id: space for space in plan.spaces} for plan in (before, after))
    for id_, space in (old | new).items():
        about = id_, space.type, space.tag, space.label
        if id_ not in new:
            yield Difference("removed", *about, space.polygon, None)
        elif id_ not in old:
            yield Difference("added", *about, None, space.polygon)
        elif fate := _fate(was := old[id_], space, before.furniture[id_] == after.furniture[id_]):
            yield Difference(fate, *about, was.polygon, space.polygon, None if was.tag == space.tag else was.tag)
    old_desks, new_desks = _desks(before), _desks(after)
    for id_ in old_desks | new_desks:
        pair = old_desks.get(id_), new_desks.get(id_)
        if pair[0] != pair[1]:
            was_at, now_at = (footprints([desk])[0] if desk else None for desk in pair)
            fate = "moved" if was_at and now_at else "added" if now_at else "removed"
            yield Difference(fate, id_, "desk", "", "Desk", was_at, now_at)


class Staying(NamedTuple):
    """Of the spaces and of the open-plan desks that a change does not name: how many stay, and how many there were."""

    spaces: int
    of_spaces: int
    desks: int
    of_desks: int

    @property
    def share(self) -> float:
        return (self.spaces + self.desks) / (self.of_spaces + self.of_desks) if self.of_spaces + self.of_desks else 1.0

    @property
    def least_share(self) -> float:
        return min(part / whole if whole else 1.0 for part, whole in (self[:2], self[2:]))


def staying(before: Plan, after: Plan, named: Collection[str]) -> Staying:
    outlines, desks = {space.id: space.polygon for space in after.spaces}, _desks(after)
    spaces = [outlines.get(space.id) == space.polygon for space in before.spaces if space.id not in named]
    seats = [desks.get(id_) == desk for id_, desk in _desks(before).items() if id_ not in named]
    return Staying(sum(spaces), len(spaces), sum(seats), len(seats))
