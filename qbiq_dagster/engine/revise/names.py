"""What the names in a change stand for."""

import re
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from qbiq_dagster.engine.revise.draft import desk_id, refusal
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.layout import Piece, Space
from qbiq_dagster.model.plan import Plan

Captions = Mapping[str, Sequence[str]]  # what the documents of the layout being revised call each space, by its id


def called(space: Space) -> str:
    return f"{space.tag} ({space.label})"


def _plain(name: str) -> str:
    return re.sub(r"[\s_]+", "", name).casefold()


def space_named(plan: Plan, captions: Captions, name: str) -> Space:
    """A tag wins over a label. A space that was retyped a moment ago still answers to its captions."""
    names = [
        {space.id: [space.tag] for space in plan.spaces},
        captions,
        {
            space.id: [space.label, space.label + space.tag.removeprefix(SPACES[space.type].code)]
            for space in plan.spaces
        },
        {space.id: [space.type] for space in plan.spaces},
    ]
    for by_id in names:
        found = [space for space in plan.spaces if _plain(name) in map(_plain, by_id.get(space.id, ()))]
        if len(found) == 1:
            return found[0]
        if found:
            tags = ", ".join(space.tag for space in found)
            raise refusal("name_ambiguous", f"{len(found)} spaces are called {name!r}. Name one of {tags}.", *found)
    if any(_plain(name) in map(_plain, its) for its in captions.values()):
        raise refusal("name_unknown", f"{name} is gone after an earlier change. Leave one of the two out.")
    known = {_plain(each): each for space in plan.spaces for each in (space.tag, *captions.get(space.id, ()))}
    nearest = [known[each] for each in get_close_matches(_plain(name), known, n=4, cutoff=0.5)]
    choices = ", ".join(nearest or sorted(space.tag for space in plan.spaces))
    raise refusal("name_unknown", f"no space is called {name!r}. Use a tag or a label, such as {choices}.")


def things_named(plan: Plan, captions: Captions, names: Iterable[str]) -> tuple[list[Space], list[Piece]]:
    """The spaces and the desks, each once."""
    by_id = {desk_id(piece): [piece] for piece in plan.layout.pieces if piece.kind == "desk"}
    by_id |= {bench.id: bench.desks for bench in plan.benches}
    spaces, desks = [], []
    for name in names:
        if name.lower() in by_id:
            desks += by_id[name.lower()]
        elif re.fullmatch(r"(desk|bench)-\d+", name.lower()):
            raise refusal("name_unknown", f"there is no {name}. Use an id from the layout's file.")
        else:
            spaces.append(space_named(plan, captions, name))
    return list(dict.fromkeys(spaces)), list(dict.fromkeys(desks))
