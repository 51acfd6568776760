"""People's names for rooms, as types of space."""

import re
from difflib import get_close_matches
from functools import cache, lru_cache

from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES
from qbiq_dagster.readers.words import plain, vocabulary

DESKS = "desks"
ASKED_TYPES = tuple(type_ for type_ in SPACES if type_ != OPEN_OFFICE)
NOT_PLANNED = {
    "furniture": "furniture is not a room, and comes with the rooms that are planned",
    "building": "these are parts of the building, which the plan takes as drawn",
    "allowance": "corridors follow from the plan, and not from an allowance",
}
SEATS_IN_NAME = re.compile(
    r"\b(\d+(?: ?(?:[-–/]|to) ?\d+)?)[ -]?"
    r"(?:p|pp|pax|ppl|pers|persons?|people|personen|seats?|seater|desk(?= office))\b"
    r"|\b(?:for|seats|seating|(?:(?<=bench )|(?<=benches )|(?<=cluster )|(?<=clusters )|(?<=banks ))of)"
    r" (\d+(?: ?(?:[-–/]|to) ?\d+)?)\b"
    r"|(?:\(|with |[-–,] )(\d+) (?:desks?|workstations?)\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\(|\b(?:with|w/|near|next to|by|off|for|incl\w*|without)\s", re.IGNORECASE)


def stem(text: object) -> str:
    """Plain words without their plurals."""
    return " ".join(word.removesuffix("s") if len(word) > 2 else word for word in plain(text).split())


@cache
def _types() -> dict[str, str]:
    own = {stem(name): type_ for type_ in ASKED_TYPES for name in (type_, SPACES[type_].label)}
    return {stem(name): type_ for type_, names in vocabulary("rooms").items() for name in names} | own


def _names_in(label: str) -> list[str]:
    """The likeliest first."""
    text = f" {stem(label)} "
    found = [name for name in _types() if f" {name} " in text]
    return sorted(found, key=lambda name: (name.count(" "), text.rfind(name)), reverse=True)


@lru_cache(maxsize=4096)
def find_type(label: str) -> str | None:
    """The key in SPACES or NOT_PLANNED, or DESKS, that a label such as "Conf. Rooms" stands for.

    An aside, as in "Meeting room with screen", counts only if it completes the name or there is no other."""
    label = SEATS_IN_NAME.sub(" ", label)
    names, main = _names_in(label), _names_in(_ASIDE.split(label)[0])
    names = [name for name in names if not main or main[0] in name]
    return _types()[names[0]] if names else None


def is_name_of_a_type(text: str) -> bool:
    """Whether the whole text is one of people's names for a type, as "kitchen" is and "goods lift" is not."""
    return stem(text) in _types()


def is_type_name(label: str) -> bool:
    """Whether the label says no more than the name of its type does."""
    type_ = find_type(label) or ""
    names = (type_, SPACES[type_].label) if type_ in SPACES else (type_,)
    return stem(label).removesuffix(" room") in {stem(name).removesuffix(" room") for name in names}


def singular(label: str) -> str:
    """The name of one room, where it ends in a plural that is sure."""
    nouns = "office|room|booth|pod|area|space|point|lounge|kitchen|kitchenette|store|suite|station|cabin|closet"
    return re.sub(rf"(?i)({nouns})s(?=$| ?[(,–-])", r"\1", label)


def space_type(label: str) -> str:
    if found := find_type(label):
        return found
    words = stem(label)
    nearest = [name for text in (words, *words.split()) for name in get_close_matches(text, _types(), cutoff=0.7)]
    nearest = nearest or get_close_matches(words, _types(), cutoff=0.4)
    nearest = [name for name in nearest if _types()[name] not in NOT_PLANNED]
    suggestion = f" Did you mean {_types()[nearest[0]]!r}?" if nearest else ""
    raise ValueError(f"unknown room type {label!r}.{suggestion} The types are: {DESKS}, {', '.join(ASKED_TYPES)}.")
