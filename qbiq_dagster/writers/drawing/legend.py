"""The legend, and the title that stands over it when a drawing leaves on its own."""

from collections.abc import Sequence
from typing import NamedTuple

import shapely
from shapely import LineString

from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.margin import Margin, plan_margin
from qbiq_dagster.writers.drawing.marks import Shapes, label_from
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.units import Units

SWATCH_EDGE = "#b9bfc4"


class Key(NamedTuple):
    """A line of the legend, for a page that draws its own swatches."""

    text: str
    form: str  # area, wall, line or arrow
    fill: str | None
    stroke: str


def key_styles(drawing: Drawing, *overlays: str) -> list[Style]:
    """The styles that the legend explains: only those that this drawing uses."""
    drawn = [*drawing.shell.under[:1], *drawing.fills, *drawing.shell.under[1:], *drawing.walls, *drawing.shell.over]
    drawn += [shapes for name in overlays for shapes in drawing.overlays.get(name, ())]
    used = (shapes.style for shapes in drawn if shapes.style.key and not shapely.is_empty(shapes.geometry).all())
    return [*(team.key for team in drawing.teams.values()), *{each.key: each for each in used}.values()]


def keys(drawing: Drawing, *overlays: str) -> list[Key]:
    def form(look: Style) -> str:
        if look.fill is None:
            return "line"
        if look.layer == style.WAY_IN.layer:
            return "arrow"
        return "wall" if look.weight_mm > 0.15 and not look.dashed else "area"

    return [Key(look.key, form(look), look.fill, look.stroke or SWATCH_EDGE) for look in key_styles(drawing, *overlays)]


def full_margin(
    drawing: Drawing, title: str, lines: Sequence[str], units: Units, *overlays: str, colour: str = style.INK
) -> Margin:
    """The plan's own margin, with a title, some lines of text and the legend in a column to its right."""
    shapes, labels, (left, low, right, high) = plan_margin(drawing.shell, units)
    pen = max(drawing.shell.pen, (high - low) / 260)
    x, y = right + 6 * pen, high - 9 * pen
    labels.append(label_from(title, x, y, 5 * pen, colour))
    y -= 3 * pen
    for line in lines:
        y -= 4.6 * pen if line else 2 * pen
        labels += [label_from(line, x, y, 3 * pen, style.SOFT_INK)] if line else []
    y -= 4 * pen
    for each in key_styles(drawing, *overlays):
        y -= 5 * pen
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
