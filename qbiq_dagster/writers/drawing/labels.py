"""Each space's label: its name and area where they fit, less where they do not."""

import textwrap
from collections.abc import Iterable, Iterator
from math import cos, pi, sin
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.arrays import prepared, shapes
from qbiq_dagster.geometry.shapes import Box, Frame
from qbiq_dagster.model.layout import Layout, Piece, Spare, footprints
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.clearing import Clearing, find_clearings
from qbiq_dagster.writers.drawing.marks import XY, Label
from qbiq_dagster.writers.fonts import text_width
from qbiq_dagster.writers.names import SpaceName, counted, legible, space_and_spare_polygons, space_names, space_sides
from qbiq_dagster.writers.units import Units

LEADING = 1.15
SMALL, SMALLEST = 0.85, 0.7  # of the usual size
LONG_NAME = 14  # characters, past which a name may wrap
TINY_M2 = 4.0  # in a space this small, a level tag reads better than a name on its side
BESIDE_M = (0.15, 0.5, 0.95)  # how far outside a full space its tag may stand
LAYER = "A-AREA-IDEN"


class Lettering(NamedTuple):
    size: float
    angle: float  # of the sheet
    units: Units


class Wording(NamedTuple):
    lines: tuple[str, ...]
    scale: float = 1.0
    turned: bool = False  # along the space's other axis
    details: tuple[str, ...] = ()  # below, smaller and paler


def upright(angle: float, sheet: float = 0.0) -> float:
    """The same direction, turned so that text reads from the bottom or the right of the sheet."""
    steepest = sheet + pi / 2 + 0.02
    return steepest - (steepest - angle) % pi


def label_box(label: Label) -> Polygon:
    x, y = label.width / 2, label.size / 2
    return Frame(label.x, label.y, label.angle).rectangle(Box(-x, -y, x, y))


def label_spaces(
    layout: Layout, obstacles: NDArray[Any], free: BaseGeometry, lettering: Lettering, sizes: bool
) -> list[Label]:
    """Labels that touch no obstacle, no wall and no other label. With `sizes`, closed rooms have their dimensions."""
    areas = space_and_spare_polygons(layout)
    if not len(areas):
        return []
    tree, units = shapely.STRtree(obstacles), lettering.units
    clearings = find_clearings(areas, tree, lettering.angle)
    all_sides = space_sides(layout) if sizes else [()] * len(layout.spaces)
    labels: list[Label] = []
    full = []
    for clearing, space, name, sides in zip(clearings, layout.spaces, space_names(layout), all_sides):
        size = units.sides(*sides) if space.enclosed and clearing.area > TINY_M2 else ""
        extras = tuple(filter(None, (size, legible(space.team or ""))))
        placed = _fit(clearing, _wordings(name, clearing.area, extras, units), lettering)
        if not placed:
            full.append((clearing, name))
        elif size and size not in (label.text for label in placed):
            alone = (Wording((), scale, turned, (size,)) for turned in (False, True) for scale in (1, SMALL))
            placed += _fit(clearing.beside(shapes(map(label_box, placed))), alone, lettering)
        labels += placed
    for clearing, spare in zip(clearings[len(layout.spaces) :], layout.spare):
        labels += _fit(clearing, _spare_wordings(spare), lettering)
    return labels + _beside(full, areas, tree, free, lettering)


def _beside(
    full: list[tuple[Clearing, SpaceName]],
    areas: Any,
    obstacles: shapely.STRtree,
    free: BaseGeometry,
    lettering: Lettering,
) -> list[Label]:
    """The tags of spaces with no room inside, each on the first clear floor round it."""
    size, tried = SMALL * lettering.size, []
    for clearing, name in full:
        half = (size * text_width(name.tag) / 2, size / 2)
        frame = Frame(0, 0, clearing.angle).nested(clearing.middle.real, clearing.middle.imag)
        tried += [
            Label(name.tag, *frame.point(*spot), size, clearing.angle, style.INK, LAYER)
            for spot in _round(clearing.half, half)
        ]
    if not tried:
        return []
    boxes = footprints([Piece("", tag.x, tag.y, tag.width + size / 4, size, tag.angle) for tag in tried])
    is_clear = shapely.contains(prepared(free), boxes)
    for tree in (obstacles, shapely.STRtree(areas)):
        left = np.flatnonzero(is_clear)
        is_clear[left[tree.query(boxes[left], "intersects")[0]]] = False
    chosen: dict[str, int] = {}
    for number in np.flatnonzero(is_clear).tolist():
        if tried[number].text not in chosen and not shapely.intersects(boxes[[*chosen.values()]], boxes[number]).any():
            chosen[tried[number].text] = number
    return [tried[number] for number in chosen.values()]


def _round(room: XY, tag: XY) -> Iterator[XY]:
    """Places for a tag outside a room, both given by half their sides. The farther ones are past a door's swing."""
    for gap in BESIDE_M:
        x, y = room[0] + tag[0] + gap, room[1] + tag[1] + gap
        yield from ((0, -y), (0, y), (-x, 0), (x, 0))


def _wordings(name: SpaceName, area_m2: float, extras: tuple[str, ...], units: Units) -> Iterator[Wording]:
    """From the most wanted to the least."""
    area = units.text("m2_fine", area_m2)
    forms: list[tuple[str, ...]] = [(name.short,)]
    if len(name.short) > LONG_NAME:
        forms.append(tuple(textwrap.wrap(name.short, max(12, len(name.short) // 2), max_lines=3, placeholder="…")))
    for kept in range(len(extras), -1, -1):
        for lines in forms:
            yield Wording(lines, details=(area, *extras[:kept]))
    yield Wording((f"{name.short} · {area}",))
    for turned in (False, True) if area_m2 > TINY_M2 else (False,):
        for scale in (1, SMALL):
            for lines in forms:
                yield Wording(lines, scale, turned)
    for scale in (SMALL, SMALLEST):
        for turned in (False, True):
            yield Wording((name.tag,), scale, turned)


def _spare_wordings(spare: Spare) -> Iterator[Wording]:
    desks = counted(spare.desks, "desk")
    for turned in (False, True):
        yield Wording(("Spare floor",), 1.2, turned, (f"room for {desks}",))
        yield Wording(("Spare",), 1, turned, (desks,))


def _fit(clearing: Clearing, wordings: Iterable[Wording], lettering: Lettering) -> list[Label]:
    """The lines of the first wording that there is room for."""
    for lines, scale, turned, details in wordings:
        large = scale * lettering.size
        rows = [(line, large, style.INK) for line in lines] + [
            (line, SMALL * large, style.SOFT_INK) for line in details
        ]
        width = max([size * text_width(text) for text, size, _ in rows])
        height = LEADING * large * (len(lines) + SMALL * len(details))
        half = (width / 2 + 0.3 * large, height / 2 + 0.03 * large)
        spot = clearing.spot(*(half[::-1] if turned else half))
        if spot is None:
            continue
        angle = upright(clearing.angle + pi / 2 * turned, lettering.angle)
        labels, top = [], height / 2
        for text, size, colour in rows:
            up = top - LEADING * size / 2
            labels.append(Label(text, spot[0] - up * sin(angle), spot[1] + up * cos(angle), size, angle, colour, LAYER))
            top -= LEADING * size
        return labels
    return []
