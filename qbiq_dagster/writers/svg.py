"""The drawing as SVG, which the report and the PDF show too. One unit is a millimetre of floor, with y down."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import cycle
from math import degrees, dist
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.writers import fonts
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.legend import Margin, full_margin, scale_bar
from qbiq_dagster.writers.drawing.marks import XY, Door, Label, Shapes
from qbiq_dagster.writers.drawing.plan import Drawing, draw_plan
from qbiq_dagster.writers.drawing.shell import Shell, draw_shell
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.symbols import Outline, Symbol, outlines, symbol_of
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units


def plan_svg(floor: Floor, plan: Alternative | None = None, units: Units | None = None) -> str:
    """A picture of a plan, or of the empty floor, with its legend and scale bar."""
    measures = units or Units()
    drawing = Drawing(draw_shell(floor)) if plan is None else draw_plan(floor, plan, measures)
    margin = full_margin(drawing, legible(floor.name), [f"{measures.area(floor.free.area)} free"], measures)
    return svg_file(drawing, margin, floor.name)


def scheme_svg(
    floor: Floor, corridors: BaseGeometry, subplans: Sequence[BaseGeometry], units: Units | None = None
) -> str:
    """A picture of a corridor scheme and the subplans that it leaves."""
    fills = [Shapes(style.CORRIDOR, corridors), *map(Shapes, cycle(style.SUBPLANS), subplans)]
    drawing = Drawing(draw_shell(floor), fills)
    return svg_file(drawing, scale_bar(drawing.shell, units or Units()), floor.name)


def svg_file(drawing: Drawing, margin: Margin, title: str, *overlays: str) -> str:
    """An SVG that stands alone: on white, with its font inside."""
    text = "".join(label.text for label in (*drawing.labels, *drawing.shell.labels, *margin.labels))
    left, low, right, high = margin.bounds
    paper = _Pen(drawing.shell).shapes([Shapes(Style("", style.PAPER), shapely.box(left, low, right, high))])
    head = f"<title>{escape(legible(title))}</title><style>{fonts.font_face(text)}</style>{paper}"
    return svg_element(drawing, margin, overlays, head=head) + "\n"


def svg_element(
    drawing: Drawing, margin: Margin, overlays: Iterable[str] = (), prefix: str = "s", head: str = ""
) -> str:
    """`prefix` keeps the ids of several drawings in one page apart."""
    pen = _Pen(drawing.shell)
    under, over = _shell(drawing.shell)
    left, low, right, high = margin.bounds
    (x, y), width, height = pen.point((left, high)), right - left, high - low
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'viewBox="{x} {y} {1000 * width:.0f} {1000 * height:.0f}" '
            f'width="{width / pen.scale:.1f}mm" height="{height / pen.scale:.1f}mm" '
            f'stroke-linejoin="round" font-family="{fonts.STACK}" text-anchor="middle" '
            f'text-rendering="geometricPrecision">{head}',
            under,
            f'<g class="uses">{pen.shapes(drawing.fills)}</g>',
            pen.furniture(drawing, prefix),
            pen.doors(drawing.doors),
            pen.shapes(drawing.walls),
            over,
            *(f'<g class="{name}">{pen.shapes(drawing.overlays[name])}</g>' for name in overlays),
            f'<g class="labels">{pen.labels(drawing.labels)}</g>',
            f'<g class="margin">{pen.shapes(margin.shapes)}{pen.labels(margin.labels)}</g></svg>',
        ]
    )


def floor_matrix(shell: Shell) -> list[float]:
    """From the floor's metres to the SVG's units, in the order of SVG's own `matrix`."""
    left, _, _, top = shell.bounds
    return [1000, 0, 0, -1000, -1000 * left, 1000 * top]


@lru_cache(maxsize=2)
def _shell(shell: Shell) -> tuple[str, str]:
    pen = _Pen(shell)
    return pen.shapes(shell.under), pen.shapes(shell.over) + pen.labels(shell.labels)


@lru_cache(maxsize=256)
def _paint(look: Style, scale: float) -> str:
    paint = f'fill="{look.fill[:7] if look.fill else "none"}"'
    if look.fill and look.fill[7:]:
        paint += f' fill-opacity="{int(look.fill[7:], 16) / 255:.2f}"'
    if look.stroke:
        paint += f' stroke="{look.stroke}" stroke-width="{1000 * scale * look.weight_mm:.0f}"'
    return paint + (f' stroke-dasharray="{1600 * scale:.0f} {800 * scale:.0f}"' if look.dashed else "")


@lru_cache(maxsize=4096)
def _symbol(symbol: Symbol, scale: float) -> str:
    return "".join(f'<path d="{_outline(part)}" {_paint(part.style, scale)}/>' for part in outlines(symbol))


def _outline(outline: Outline) -> str:
    points = [(round(1000 * x), round(-1000 * y), bulge) for x, y, bulge in outline.points]
    path = f"M{points[0][0]} {points[0][1]}"
    for (*start, bulge), (x, y, _) in zip(points, points[1:] + points[: outline.closed]):
        radius = bulge and int(dist(start, (x, y)) * (1 + bulge**2) / (4 * bulge))
        path += f"A{radius} {radius} 0 0 0 {x} {y}" if radius else f"L{x} {y}"
    return path + "Z" * outline.closed


class _Pen:
    """Writes marks as SVG, measured from the plan's top left corner so that far-off origins lose no precision."""

    def __init__(self, shell: Shell) -> None:
        self.left, _, _, self.top = shell.bounds
        self.scale = shell.pen

    def point(self, point: XY) -> tuple[int, int]:
        return round(1000 * (point[0] - self.left)), round(1000 * (self.top - point[1]))

    def points(self, points: Any) -> list[int]:
        """Many points as one flat list: x, y, x, y and so on."""
        return (
            np.rint((np.reshape(points, (-1, 2)) - (self.left, self.top)) * (1000, -1000)).astype(int).ravel().tolist()
        )

    def shapes(self, marks: Iterable[Shapes]) -> str:
        paths = ((self._path(geometry), _paint(look, self.scale)) for look, geometry in marks)
        return "".join(f'<path d="{path}" {paint}/>' for path, paint in paths if path)

    def _path(self, geometry: Any) -> str:
        parts = shapely.get_parts(shapely.get_parts(geometry))
        # Once oriented, shapes that overlap fill as one, and holes stay open.
        rings = shapely.get_rings(shapely.orient_polygons(parts))
        path = ""
        for lines, end in ((rings, "Z"), (parts[shapely.get_dimensions(parts) == 1], "")):
            if len(lines):
                pattern = "".join(f"M{'%d %d ' * count}{end}" for count in shapely.get_num_coordinates(lines).tolist())
                path += pattern % tuple(self.points(shapely.get_coordinates(lines)))
        return path

    def furniture(self, drawing: Drawing, prefix: str) -> str:
        numbers: dict[Symbol, int] = {}
        flat = self.points([piece[1:3] for piece in drawing.pieces])
        uses = "".join(
            f'<use xlink:href="#{prefix}{numbers.setdefault(symbol_of(piece), len(numbers))}" '
            f'transform="translate({x} {y})rotate({-degrees(piece.angle):.2f})"/>'
            for piece, x, y in zip(drawing.pieces, flat[::2], flat[1::2])
        )
        symbols = "".join(
            f'<g id="{prefix}{number}" class="{symbol.type}">{_symbol(symbol, self.scale)}</g>'
            for symbol, number in numbers.items()
        )
        return f'<defs>{symbols}</defs><g class="furniture">{uses}</g>'

    def doors(self, doors: Sequence[Door]) -> str:
        leaves = swings = ""
        for door in doors:
            hinge, latch, tip = ("{} {}".format(*self.point(point)) for point in door[:3])
            radius = round(1000 * dist(door.hinge, door.latch))
            leaves += f"M{hinge}L{tip}"
            swings += f"M{latch}A{radius} {radius} 0 0 {int(not door.opens_anticlockwise)} {tip}"
        paths = ((swings, style.SWING), (leaves, style.LEAF))
        return "".join(f'<path d="{path}" {_paint(look, self.scale)}/>' for path, look in paths if path)

    def labels(self, labels: Iterable[Label]) -> str:
        texts = []
        for label in labels:
            x, y = self.point(label.anchor)
            turn = f' transform="rotate({-degrees(label.angle):.2f} {x} {y})"' if abs(label.angle) > 1e-4 else ""
            anchor = ' text-anchor="start"' if label.flush_left else ""
            texts.append(
                f'<text x="{x}" y="{y + 300 * label.size:.0f}" font-size="{1000 * label.size:.0f}" '
                f'fill="{label.colour}"{turn}{anchor}>{escape(label.text)}</text>'
            )
        return "".join(texts)
