"""What the names of a layer and its blocks, or the text in a room, say that something is."""

import re
from collections.abc import Mapping
from functools import cache

from qbiq_dagster.readers.words import matcher, plain, vocabulary

UNKNOWN = ""
PATTERN = "pattern"  # tiles or hatching, known by shape
WALLS = ("wall", "partition", "structure")
_BLOCK_ROLES = ("door", "window", "column", "stair", "lift", "wc", "railing", "furniture")
# The roles by which a block's name may overrule its layer's: windows are often on the door layer, and so on.
_OVERRULES = {
    "door": ("window",),
    "window": ("door",),
    "furniture": ("wc", "lift"),
    "wall": ("door", "window", "column", "wc", "partition", "structure"),
    "partition": ("door", "window"),
    "structure": ("door", "window", "column"),
    UNKNOWN: _BLOCK_ROLES,
}


@cache
def _matchers(section: str) -> dict[str, re.Pattern[str]]:
    return {role: matcher(entries) for role, entries in vocabulary("drawings")[section].items()}


def _own_name(name: str) -> str:
    """The name without the prefix of the reference that it was bound from."""
    return re.split(r"\||\$\d+\$", name)[-1]


def _first(text: str, section: str, among: tuple[str, ...] | None = None) -> str:
    found = (role for role, words in _matchers(section).items() if words.search(text))
    return next((role for role in found if among is None or role in among), UNKNOWN)


def layer_role(layer: str) -> str:
    name, known = _own_name(layer), vocabulary("drawings")
    if (trade := re.match(r"([A-Z])-[A-Z]{4}\b", name)) and trade[1].lower() in known["other_trades"]:
        return "ignore"
    element = re.match(r"[A-Za-z][A-Za-z_-]?[_-]?(\d\d)(?:\d{0,2}(?![\d]))", name)
    by_code = known["elements"].get(element[1], UNKNOWN) if element else UNKNOWN
    return _first(plain(name), "roles") or by_code


def mapped_role(names: tuple[str, ...], mapping: Mapping[str, str]) -> str | None:
    """The role that the user gave to any of these names. Of several patterns that match, the last wins."""
    for pattern, role in reversed(list(mapping.items())):
        wanted = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.IGNORECASE)
        if any(wanted.fullmatch(form) for name in names for form in (name, _own_name(name))):
            return role
    return None


def role_of(layer: str, blocks: tuple[str, ...]) -> str:
    role = layer_role(layer)
    # Revit ends a block's name with those of its element and its view, such as "Furniture Plan".
    names = (plain(re.sub(r"-(\d{4,}|V\d+)-.*", "", _own_name(block))) for block in reversed(blocks))
    return next(filter(None, (_first(name, "roles", _OVERRULES.get(role, ())) for name in names)), role)


def label_role(text: str) -> str:
    words = plain(text)
    return _first(words, "labels") if words.count(" ") < 5 else UNKNOWN  # longer text is a note, not a room's name
