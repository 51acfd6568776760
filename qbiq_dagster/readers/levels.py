"""The levels of a GeoJSON file, of which only one is read."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.words import plain

# Properties in their plain form. Heights come last, and count only where the outlines differ in them.
_LEVEL_KEY = re.compile(r"(level|floor|storey|story|etage|geschoss|lvl)( ?(ids?|name|no|num|number|index))?|ordinal")
_HEIGHT_KEYS = ("elevation", "base height", "min height", "altitude", "z")
_TITLE = re.compile(r"(level|floor|storey|story) \d+|(ground|first|second|third|\d+ (st|nd|rd|th)) floor")
_GROUND = ("0", "g", "gf", "ground", "ground floor", "eg")
LEAST_STOREY_M = 2.0


class Level(NamedTuple):
    key: str  # as features refer to it
    names: tuple[str, ...]  # as people do; the first is shown
    above_ground: int | None


def _text(value: Any) -> str:
    """The same text for 2, 2.0, "2" and "02"."""
    text = " ".join(str(value).split())
    return f"{float(text):g}" if re.fullmatch(r"[-+]?\d{1,4}(\.\d+)?", text) else text.casefold()


def _keys(value: Any) -> list[str]:
    """From a list, or from OpenStreetMap's "0;2" and "-1-3"."""
    keys = []
    for each in value if isinstance(value, list) else str(value).split(";"):
        span = re.fullmatch(r"(-?\d{1,3})-(-?\d{1,3})", str(each).strip())
        keys += [str(number) for number in range(int(span[1]), int(span[2]) + 1)] if span else [_text(each)]
    return [key for key in keys if key]


def levels_of(properties: Mapping[str, Any]) -> list[str]:
    """The keys of the levels that a feature says it is on."""
    if properties.get("feature type") == "level":
        return [_text(properties.get("id"))]
    named = sorted(key for key in properties if _LEVEL_KEY.fullmatch(key))
    if named:
        key = next((key for key in named if key.startswith("level")), named[0])
        return _keys(properties[key]) + _keys(properties.get("repeat on", ""))
    return []


def levels_by_outline(features: Sequence[Mapping[str, Any]], outlines: Sequence[Mapping[str, Any]]) -> list[list[str]]:
    """Where no property names a level: each feature's, by its height or title, if the outlines differ in these."""
    for key in _HEIGHT_KEYS:
        heights: list[float] = []
        for height in sorted(each[key] for each in outlines if isinstance(each.get(key), int | float)):
            if not heights or height - heights[-1] >= LEAST_STOREY_M:
                heights.append(height)
        if len(heights) > 1:
            return [
                [_text(max((low for low in heights if low <= each[key] + 0.1), default=heights[0]))]
                if isinstance(each.get(key), int | float)
                else []
                for each in features
            ]
    return [[_text(each["name"])] if _TITLE.fullmatch(plain(each.get("name"))) else [] for each in features]


def _level(key: str, features: Sequence[Mapping[str, Any]], is_osm: bool) -> Level:
    for each in features:
        if each.get("feature type") == "level" and _text(each.get("id")) == key:
            ordinal = each["ordinal"] if isinstance(each.get("ordinal"), int) else None
            names = [name for name in (each.get("short name"), each.get("name"), ordinal) if name is not None]
            return Level(key, (*map(_text, names), key), ordinal)
    # Only a standard says where counting starts: in a plain file, level 1 may or may not be the ground floor.
    if is_osm and re.fullmatch(r"-?\d+", key):
        return Level(key, (key,), int(key))
    return Level(key, (key,), 0 if key in _GROUND else None)


def chosen_level(
    features: Sequence[Mapping[str, Any]], keys: Sequence[list[str]], wanted: str | None
) -> tuple[Level | None, list[Finding]]:
    """The level that is asked for, or the only one there is; None if the file names none."""
    # A stair that runs on to other levels does not make the file hold them.
    held = {own[0] for own in keys if len(own) == 1} or {key for own in keys for key in own}
    if not held:
        sentence = f"The file names no levels, so the storey {wanted!r} was not looked for."
        return None, [Finding("unused", "storey_unused", sentence)] * bool(wanted)
    is_osm = any("indoor" in each for each in features)
    defined = [each for each in features if each.get("feature type") == "level"]
    levels = sorted(
        (_level(key, defined, is_osm) for key in held),
        key=lambda level: (level.above_ground or 0, len(level.names[0]), level.names),
    )
    listing = ", ".join(repr(level.names[0]) for level in levels)
    names = tuple(level.names[0] for level in levels)
    if wanted is None and len(levels) > 1:
        sentence = f"it holds {len(levels)} levels, and one must be chosen: {listing}."
        raise question("which_storey", sentence, "storey", names)
    matches = levels if wanted is None else _called(wanted, levels)
    if len(matches) != 1:
        raise question("unknown_storey", f"no one level is called {wanted!r}. It holds: {listing}.", "storey", names)
    sentence = f"Level {matches[0].names[0]!r} is read, and none of the others. The file holds: {listing}."
    return matches[0], [Finding("unused", "other_storeys", sentence, names, setting="storey")] * (len(levels) > 1)


def _called(wanted: str, levels: list[Level]) -> list[Level]:
    text = _text(wanted)
    return (
        [level for level in levels if text == level.names[0]]
        or [level for level in levels if text in level.names]
        or [level for level in levels if text in _GROUND and level.above_ground == 0]
        or [level for level in levels if any(_bare(name) == _bare(text) for name in level.names)]
    )


def _bare(name: str) -> str:
    return _text(re.sub(r"\b(level|floor|storey|story)\b|^l(?=\d)|(?<=\d)(st|nd|rd|th)\b", "", name))
