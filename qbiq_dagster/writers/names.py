"""What spaces and pieces are called, the same in every format."""

from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.layout import Layout, Space

RECTANGLE_FILL = 0.97  # of the rectangle round it; a column may take a corner
SHORT_LABELS = {standard.label: standard.label.split()[0] for standard in SPACES.values()} | {"Phone booth": "Booth"}


class SpaceName(NamedTuple):
    tag: str  # M2: unique in its layout
    full: str  # Meeting room 2
    short: str  # Meeting 2


def legible(text: str) -> str:
    """The text on one line, without the control characters that XML and DXF cannot hold."""
    if not text.isprintable():
        text = "".join(char if char.isprintable() or char in "\u200c\u200d" else " " for char in text)
    return " ".join(text.split())


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'s' * (count != 1)}"


@lru_cache(maxsize=128)
def space_names(layout: Layout) -> list[SpaceName]:
    totals, counts, names = Counter(space.label for space in layout.spaces), Counter[str](), {}
    for space, tag in sorted(zip(layout.spaces, layout.tags), key=lambda each: (len(each[1]), each[1])):
        counts[space.label] += 1
        # A space that has its type's name is numbered as its tag is, so that its name lasts too.
        number = counts[space.label] if space.is_named else tag.removeprefix(SPACES[space.type].code)
        label, suffix = legible(space.label), f" {number}" if totals[space.label] > 1 else ""
        names[space.id] = SpaceName(legible(tag), label + suffix, SHORT_LABELS.get(label, label) + suffix)
    return [names[space.id] for space in layout.spaces]


@lru_cache(maxsize=4)
def space_sides(layout: Layout) -> list[tuple[float, ...]]:
    """The two sides of each space, the longer first, or none if it is not a rectangle."""
    polygons = [space.polygon for space in layout.spaces]
    corners = shapely.get_coordinates(shapely.oriented_envelope(polygons)).reshape(-1, 5, 2)
    sides = np.sort(np.linalg.norm(np.diff(corners[:, :3], axis=1), axis=2))[:, ::-1]
    is_rectangle = shapely.area(polygons) > RECTANGLE_FILL * sides.prod(axis=1)
    return [tuple(its) if known else () for its, known in zip(sides.tolist(), is_rectangle)]


def space_and_spare_polygons(layout: Layout) -> NDArray[Any]:
    return shapes([*(space.polygon for space in layout.spaces), *(spare.polygon for spare in layout.spare)])


def scheduled(alternative: Alternative) -> list[tuple[Space, SpaceName, int]]:
    """Each space with its name and seats, in the order of a room schedule."""
    rows = zip(alternative.layout.spaces, space_names(alternative.layout), alternative.space_seats)
    return sorted(rows, key=lambda row: (list(SPACES).index(row[0].type), len(row[1].tag), row[1].tag))


def tag_key(layout: Layout, shown: Collection[str]) -> list[str]:
    """What the tags stand for, where a plan shows these texts and some are bare tags."""
    key = {}
    for space, name in zip(layout.spaces, space_names(layout)):
        if name.tag in shown:
            key[name.tag if space.is_named else SPACES[space.type].code] = legible(space.label)
    return [f"{code}: {label}" for code, label in sorted(key.items())]


def piece_name(piece_type: str) -> str:
    return piece_type.replace("_", " ").capitalize()
