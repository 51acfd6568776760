"""What a drawing is made of. Lengths are metres on the floor."""

from typing import Any, NamedTuple

from qbiq_dagster.writers.drawing.style import INK, Style
from qbiq_dagster.writers.fonts import text_width

XY = tuple[float, float]
Bounds = tuple[float, float, float, float]


class Shapes(NamedTuple):
    style: Style
    geometry: Any  # a shapely geometry, or a sequence of them


class Label(NamedTuple):
    """One line of text, about the centre of its box."""

    text: str
    x: float
    y: float
    size: float
    angle: float = 0.0
    colour: str = INK
    layer: str = "A-ANNO-TEXT"
    flush_left: bool = False  # it keeps its left end, not its centre, when a viewer swaps the font

    @property
    def width(self) -> float:
        return self.size * text_width(self.text)

    @property
    def anchor(self) -> XY:
        return (self.x - self.width / 2 if self.flush_left else self.x, self.y)


class DoorMark(NamedTuple):
    hinge: XY
    latch: XY  # where the leaf closes
    tip: XY  # where it stands open
    space: int  # its room, among the layout's spaces

    @property
    def opens_anticlockwise(self) -> bool:
        (x, y), (latch_x, latch_y), (tip_x, tip_y) = self[:3]
        return (latch_x - x) * (tip_y - y) > (latch_y - y) * (tip_x - x)


def label_from(text: str, left: float, y: float, size: float, colour: str = INK) -> Label:
    """A line of the legend, which starts at `left`."""
    return Label(text, left + size * text_width(text) / 2, y, size, 0.0, colour, "A-ANNO-LEGN", flush_left=True)
