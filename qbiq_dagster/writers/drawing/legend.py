"""The legend and the scale bar, which stand outside the plan."""

from itertools import pairwise
from typing import NamedTuple

import shapely
from shapely import LineString

from qbiq_dagster.model.results import Entry
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.marks import Bounds, Label, Shapes, label_from
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.shell import Shell
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.figures import headlines
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units

SWATCH_EDGE = "#b9bfc4"
BAR_STOPS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200)
BAR_BAND_MM = 9  # the strip below the plan that holds the scale bar


class Margin(NamedTuple):
    shapes: list[Shapes]
    labels: list[Label]
    bounds: Bounds  # of the plan with this margin


def key_styles(drawing: Drawing, *overlays: str) -> list[Style]:
    """The styles that the legend explains: only those that this drawing uses."""
    drawn = [*drawing.shell.under[:1], *drawing.fills, *drawing.shell.under[1:], *drawing.walls, *drawing.shell.over]
    drawn += [shapes for name in overlays for shapes in drawing.overlays.get(name, ())]
    used = (shapes.style for shapes in drawn if shapes.style.key and not shapely.is_empty(shapes.geometry).all())
    return list({each.key: each for each in used}.values())


class Key(NamedTuple):
    """A line of the legend, for a page that draws its own swatches."""

    text: str
    form: str  # area, wall, line or arrow
    fill: str | None
    stroke: str


def keys(drawing: Drawing, *overlays: str) -> list[Key]:
    def form(look: Style) -> str:
        if look.fill is None:
            return "line"
        if look.layer == style.WAY_IN.layer:
            return "arrow"
        return "wall" if look.weight_mm > 0.15 and not look.dashed else "area"

    return [Key(look.key, form(look), look.fill, look.stroke or SWATCH_EDGE) for look in key_styles(drawing, *overlays)]


def scale_bar(shell: Shell, units: Units) -> Margin:
    left, low, right, high = shell.bounds
    pen = max(shell.pen, (right - left) / 400)  # legible when all of a large floor is in view
    room = max((right - left) / 4, 25 * pen) / units.metres
    stops = [0, *[each for each in BAR_STOPS if each <= room][-3:]]
    xs = [left + 2 * pen + stop * units.metres for stop in stops]
    shapes = [
        Shapes(style.FRAME if part % 2 else style.BAR, shapely.box(start, low - 3 * pen, end, low - 2 * pen))
        for part, (start, end) in enumerate(pairwise(xs))
    ]
    labels = [Label(f"{stop:g}", x, low - 5.5 * pen, 2.2 * pen, layer=style.BAR.layer) for stop, x in zip(stops, xs)]
    labels.append(label_from(units.name("m"), xs[-1] + 2.6 * pen, low - 5.5 * pen, 2.2 * pen))
    return Margin(shapes, labels, (left, low - BAR_BAND_MM * pen, max(right, xs[-1] + 7 * pen), high))


def full_margin(drawing: Drawing, title: str, lines: list[str], units: Units, *overlays: str) -> Margin:
    """The scale bar, with a title, some lines of text and the legend in a column to the right of the plan."""
    shapes, labels, (left, low, right, high) = scale_bar(drawing.shell, units)
    pen = max(drawing.shell.pen, (high - low) / 260)
    x, y = right + 6 * pen, high - 5 * pen
    labels.append(label_from(title, x, y, 5 * pen))
    y -= 3 * pen
    for line in lines:
        y -= 4.6 * pen
        labels.append(label_from(line, x, y, 3 * pen, style.SOFT_INK))
    y -= 4 * pen
    for each in key_styles(drawing, *overlays):
        y -= 5.5 * pen
        swatch = shapely.box(x, y - 1.6 * pen, x + 6 * pen, y + 1.6 * pen)
        if each.fill is None:
            shapes.append(Shapes(each, LineString([(x, y), (x + 6 * pen, y)])))
        else:
            shapes.append(Shapes(style.FRAME._replace(fill=each.fill, stroke=each.stroke or SWATCH_EDGE), swatch))
        labels.append(label_from(each.key, x + 8.5 * pen, y, 3 * pen))
    y -= 3 * pen
    for line in drawing.tag_key:
        y -= 4.2 * pen
        labels.append(label_from(line, x, y, 2.6 * pen, style.SOFT_INK))
    widest = max(label.x + label.width / 2 for label in labels)
    return Margin(shapes, labels, (left, min(low, y - 5 * pen), widest + 5 * pen, high))


def sheet_margin(drawing: Drawing, name: str, entry: Entry, units: Units) -> Margin:
    """The margin of an alternative that leaves as a drawing on its own."""
    lines = [f"Alternative {entry.number}", *(f"{name}: {text}" for name, text in headlines(entry, units).items())]
    return full_margin(drawing, legible(name), lines, units, "escape")
