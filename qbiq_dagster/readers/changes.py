"""A list of changes, from a YAML or JSON file or as plain data."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES
from qbiq_dagster.model.changes import Add, Change, Move, Pin, Remove, Replan, Resize, Retype, Swap, Unpin
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.briefs.rooms import DESKS, SEATS_IN_NAME, is_type_name, singular, space_type
from qbiq_dagster.readers.files import check_file, naming, unknown
from qbiq_dagster.readers.quantities import area_m2, length_m, whole
from qbiq_dagster.readers.structured import STRUCTURED_SUFFIXES, load_structured

MOST_CHANGES = 200
EXAMPLES = {
    "swap": "[BR1, P1]",
    "retype": "{M2: huddle}",
    "remove": "[F1, Lounge 2]",
    "add": "{desks: 6, meeting: 1}",
    "resize": "{C1: 34}",
    "move": "{H1: [12.5, 30]}",
    "pin": "[R1, BR1]",
    "unpin": "[R1]",
    "replan": "all, or replan: [x0, y0, x1, y1]",
}


def read_changes(path: Path) -> list[Change]:
    with naming(path):
        check_file(path, STRUCTURED_SUFFIXES, limits.BRIEF_BYTES)
        return changes_of(load_structured(path))


def changes_of(data: Any) -> list[Change]:
    """An item that names several spaces or verbs gives a change for each, in its own order."""
    items = [data] if isinstance(data, Mapping | Change) else data
    if not isinstance(items, list | tuple) or not items:
        raise InputError(f"give a list of changes, such as - swap: {EXAMPLES['swap']}")
    changes: list[Change] = []
    for number, item in enumerate(items, 1):
        with naming(f"change {number}"):
            changes += [item] if isinstance(item, Change) else _item(item)
    if len(changes) > MOST_CHANGES:
        raise InputError(f"there are {len(changes):,} changes, over the limit of {MOST_CHANGES}")
    return changes


def _item(item: Any) -> Iterator[Change]:
    if not isinstance(item, Mapping) or not item:
        raise InputError(f"write a verb, a colon and what it acts on, such as swap: {EXAMPLES['swap']}")
    for word, value in item.items():
        if (verb := str(word).strip().lower()) not in EXAMPLES:
            raise InputError(unknown("change", word, EXAMPLES))
        try:
            yield from _changes(verb, value)
        except ValueError as error:
            raise InputError(f"{str(error).rstrip('.')}. Write it like {verb}: {EXAMPLES[verb]}") from None


def _changes(verb: str, value: Any) -> Sequence[Change]:
    is_all = isinstance(value, str) and value.strip().lower() == "all"
    match verb:
        case "swap":
            if len(names := _names(value)) != 2:
                raise ValueError("a swap takes two spaces")
            return [Swap(*names)]
        case "retype":
            return [Retype(name, _type(word), _seats(str(word))) for name, word in _pairs(value)]
        case "remove":
            return [Remove(_names(value))]
        case "add":
            return _additions({value: 1} if isinstance(value, str) else value)
        case "resize":
            return [Resize(name, area_m2(size)) for name, size in _pairs(value)]
        case "move":
            return [Move(name, (x, y)) for name, to in _pairs(value) for x, y in [_lengths(to, 2)]]
        case "pin":
            return [Pin(_names(value))]
        case "unpin":
            return [Unpin(None if is_all else _names(value))]
    if is_all:
        return [Replan(None)]
    corners = _lengths(value, 4)
    (x0, x1), (y0, y1) = sorted(corners[::2]), sorted(corners[1::2])
    if x0 == x1 or y0 == y1:
        raise ValueError("the rectangle has no area")
    return [Replan(Box(x0, y0, x1, y1))]


def _names(value: Any) -> tuple[str, ...]:
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not names or not all(isinstance(each, str) for each in names):
        raise ValueError("it needs tags or labels")
    return tuple(name.strip() for name in names)


def _pairs(value: Any) -> list[tuple[str, Any]]:
    if not isinstance(value, Mapping) or not value or any(each is None for each in value.values()):
        raise ValueError("it needs a name and a value")
    return [(str(name).strip(), each) for name, each in value.items()]


def _lengths(value: Any, count: int) -> list[float]:
    if not isinstance(value, list | tuple) or len(value) != count:
        raise ValueError(f"it needs {count} coordinates")
    return [float(each) if _is_coordinate(each) else length_m(each) for each in value]


def _is_coordinate(value: Any) -> bool:
    return isinstance(value, float) and abs(value) < 1e9


def _type(word: Any) -> str:
    found = space_type(str(word))
    if found not in SPACES or found == OPEN_OFFICE:
        raise ValueError(f"{word!r} is not a type of room that can be asked for")
    return found


def _seats(name: str) -> int | None:
    """As in "meeting room for 8". Of a range, the most."""
    stated = SEATS_IN_NAME.search(name)
    seats = int(re.findall(r"\d+", stated[0])[-1]) if stated else None
    if seats is not None and not 1 <= seats <= limits.SEATS:
        raise ValueError(f"a room may have from 1 to {limits.SEATS} seats")
    return seats


def _additions(value: Any) -> list[Add]:
    """Spaces come before desks, which then take what is left."""
    pairs = dict(_pairs(value))
    team = str(pairs.pop("team")) if "team" in pairs else None
    additions = []
    for word, amount in _pairs(pairs):
        is_desks = space_type(word) == DESKS
        most = limits.DESKS if is_desks else limits.SPACES_OF_A_TYPE
        if not 1 <= (count := whole(amount)) <= most:
            raise ValueError(f"the number to add must be from 1 to {most:,}, not {count}")
        label = None if is_desks or is_type_name(word) else singular(word)
        additions.append(Add(None if is_desks else _type(word), count, team, label, None if is_desks else _seats(word)))
    return sorted(additions, key=lambda each: -SPACES[each.type].area_m2 if each.type else 0)
