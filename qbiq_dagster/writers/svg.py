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

from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.writers import fonts
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.legend import full_margin
from qbiq_dagster.writers.drawing.margin import Margin, scale_bar
from qbiq_dagster.writers.drawing.marks import DoorMark, Label, Shapes
from qbiq_dagster.writers.drawing.plan import Drawing, draw_plan
from qbiq_dagster.writers.drawing.shell import BuildingShell, draw_shell
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.symbols import Outline, Symbol, outlines, symbol_for
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.units import Units

LOGO_SHARE = 0.05  # of the width of a file: the height of the band for its logo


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


def svg_file(drawing: Drawing, margin: Margin, title: str, *overlays: str, logo: str | None = None) -> str:
    """An SVG that stands alone: on white, with its font inside. A logo, a PNG in base64, goes over its top right."""
    text = "".join(label.text for label in (*drawing.labels, *drawing.shell.labels, *margin.labels))
    left, low, right, high = margin.bounds
    pen, band = _Pen(drawing.shell, on_sheet=True), LOGO_SHARE * (right - left) * bool(logo)
    head = f"<title>{escape(legible(title))}</title><style>{fonts.font_face(text)}</style>"
    head += pen.shapes([Shapes(Style("", style.PAPER), shapely.box(left, low, right, high + band))])
    if logo:
        x, y = pen.points((right - 4.3 * band, high + 0.8 * band))
        head += (
            f'<image x="{x}" y="{y}" width="{4000 * band:.0f}" height="{800 * band:.0f}" '
            f'preserveAspectRatio="xMaxYMid" xlink:href="data:image/png;base64,{escape(logo)}"/>'
        )
    return svg_element(drawing, margin._replace(bounds=(left, low, right, high + band)), overlays, head=head) + "\n"


def svg_element(
    drawing: Drawing, margin: Margin, overlays: Iterable[str] = (), prefix: str = "s", head: str = ""
) -> str:
    """`prefix` keeps the ids of several drawings in one page apart."""
    pen, outside = _Pen(drawing.shell), _Pen(drawing.shell, on_sheet=True)
    under, over = _shell(drawing.shell)
    left, low, right, high = margin.bounds
    (x, y), width, height = outside.points((left, high)), right - left, high - low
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
            f'<g class="labels">{pen.shapes(drawing.plates)}{pen.labels(drawing.labels)}</g>',
            f'<g class="margin">{outside.shapes(margin.shapes)}{outside.labels(margin.labels)}</g></svg>',
        ]
    )


def floor_matrix(shell: BuildingShell) -> list[float]:
    """From the floor's metres to the SVG's units, in the order of SVG's own `matrix`."""
    pen = _Pen(shell)
    return [*pen.matrix.ravel().tolist(), *pen.shift.tolist()]


@lru_cache(maxsize=4)
def _shell(shell: BuildingShell) -> tuple[str, str]:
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
def _symbol(symbol: Symbol, desk: Style, scale: float) -> str:
    parts = ((_outline(part), desk if part.style == style.DESK else part.style) for part in outlines(symbol))
    return "".join(f'<path d="{path}" {_paint(look, scale)}/>' for path, look in parts)


def _outline(outline: Outline) -> str:
    points = [(round(1000 * x), round(-1000 * y), bulge) for x, y, bulge in outline.points]
    path = f"M{points[0][0]} {points[0][1]}"
    for (*start, bulge), (x, y, _) in zip(points, points[1:] + points[: outline.closed]):
        radius = bulge and int(dist(start, (x, y)) * (1 + bulge**2) / (4 * bulge))
        path += f"A{radius} {radius} 0 0 0 {x} {y}" if radius else f"L{x} {y}"
    return path + "Z" * outline.closed


class _Pen:
    """Writes marks as SVG, measured from the plan's top left corner so that far-off origins lose no precision."""

    def __init__(self, shell: BuildingShell, on_sheet: bool = False) -> None:
        """The margin is drawn `on_sheet`, and all else on the floor."""
        frame = Frame(0, 0, 0) if on_sheet else shell.sheet
        self.angle, self.scale = frame.angle, shell.pen
        self.matrix = frame.axes.T * (1000, -1000)
        self.shift = np.array([-1000 * shell.bounds[0], 1000 * shell.bounds[3]])

    def points(self, points: Any) -> list[int]:
        """Many points as one flat list: x, y, x, y and so on."""
        return np.rint(np.reshape(points, (-1, 2)) @ self.matrix + self.shift).astype(int).ravel().tolist()

    def shapes(self, marks: Iterable[Shapes]) -> str:
        paths = ((self._path(geometry), _paint(look, self.scale)) for look, geometry in marks)
        return "".join(f'<path d="{path}" {paint}/>' for path, paint in paths if path)

    def _path(self, geometry: Any) -> str:
        parts = np.array(geometry, dtype=object, ndmin=1)
        while (kinds := shapely.get_type_id(parts)).max(initial=0) > shapely.GeometryType.POLYGON:
            parts = shapely.get_parts(parts)
        is_area = kinds == shapely.GeometryType.POLYGON
        rings = shapely.orient_polygons(parts[is_area])  # so that shapes that overlap fill as one, and holes stay open
        if shapely.get_num_interior_rings(rings).any():
            rings = shapely.get_rings(rings)
        path = ""
        for lines, end in ((rings, "Z"), (parts[~is_area], "")):
            if len(lines):
                counts = shapely.get_num_coordinates(lines).tolist()
                pattern = "".join([f"M{'%d %d ' * count}{end}" for count in counts if count])
                path += pattern % tuple(self.points(shapely.get_coordinates(lines)))
        return path

    def furniture(self, drawing: Drawing, prefix: str) -> str:
        if not drawing.pieces:
            return ""
        kinds: dict[tuple[str, float, float, str | None], int] = {}
        types, xs, ys, widths, depths, angles, _, teams = zip(*drawing.pieces)
        rows = np.empty((len(types), 4), dtype=int)
        rows[:, 0] = [kinds.setdefault(kind, len(kinds)) for kind in zip(types, widths, depths, teams)]
        rows[:, 1:3] = np.reshape(self.points(np.transpose([xs, ys])), (-1, 2))
        rows[:, 3] = np.rint(np.degrees(self.angle - np.array(angles)) % 360 * 100)
        use = f'<use xlink:href="#{prefix}%d" transform="translate(%d %d)rotate(%de-2)"/>'
        symbols = ""
        for number, (its_type, width, depth, team) in enumerate(kinds):
            desk = drawing.teams[team].desk if team and team in drawing.teams else style.DESK
            drawn = _symbol(symbol_for(its_type, width, depth), desk, self.scale)
            symbols += f'<g id="{prefix}{number}" class="{its_type}">{drawn}</g>'
        return f'<defs>{symbols}</defs><g class="furniture">{use * len(rows) % tuple(rows.ravel().tolist())}</g>'

    def doors(self, doors: Sequence[DoorMark]) -> str:
        leaves = swings = ""
        pairs = map("{} {}".format, *[iter(self.points([door[:3] for door in doors]))] * 2)
        for door, hinge, latch, tip in zip(doors, pairs, pairs, pairs):
            radius = round(1000 * dist(door.hinge, door.latch))
            leaves += f"M{hinge}L{tip}"
            swings += f"M{latch}A{radius} {radius} 0 0 {int(not door.opens_anticlockwise)} {tip}"
        paths = ((swings, style.SWING), (leaves, style.LEAF))
        return "".join(f'<path d="{path}" {_paint(look, self.scale)}/>' for path, look in paths if path)

    def labels(self, labels: Sequence[Label]) -> str:
        texts, flat = [], self.points([label.anchor for label in labels])
        for label, x, y in zip(labels, flat[::2], flat[1::2]):
            angle = degrees(self.angle - label.angle)
            turn = f' transform="rotate({angle:.2f} {x} {y})"' if abs(angle) > 0.01 else ""
            anchor = ' text-anchor="start"' if label.flush_left else ""
            texts.append(
                f'<text x="{x}" y="{y + 300 * label.size:.0f}" font-size="{1000 * label.size:.0f}" '
                f'fill="{label.colour}"{turn}{anchor}>{escape(label.text)}</text>'
            )
        return "".join(texts)
