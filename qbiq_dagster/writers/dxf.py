"""The drawing as DXF, at true scale on the origin and in the units of the drawing that the floor came from."""

import io
from collections.abc import Iterable, Mapping, Sequence
from math import atan2, degrees, dist
from typing import Any

import ezdxf
import numpy as np
import shapely
from ezdxf import colors, zoom
from ezdxf.entities import DXFGraphic
from ezdxf.filemanagement import new
from ezdxf.lldxf.tagwriter import AbstractTagWriter

from qbiq_dagster.model.floor import DrawingFrame
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.margin import Margin
from qbiq_dagster.writers.drawing.marks import DoorMark, Label, Shapes
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.symbols import Symbol, outlines, symbol_of
from qbiq_dagster.writers.drawing.work import KEPT, KEPT_GLASS, NEW, REMOVED
from qbiq_dagster.writers.fonts import CAP_HEIGHT
from qbiq_dagster.writers.names import legible

INSUNITS = {0.0254: 1, 0.3048: 2, 0.001: 4, 0.01: 5, 1.0: 6, 0.9144: 10, 0.1: 14}  # by metres per unit
FURNITURE_LAYERS = {"desk": "A-FURN-WKSF", "chair": "A-FURN-CHAR", "furniture": "A-FURN"}
OUTER_RING, INNER_RING = 3, 18  # the flags of a hatch's polyline
BY_BLOCK = "62\n0\n"  # the colour of whatever inserts it
SEE_THROUGH = f"440\n{colors.float2transparency(0.3)}\n"
LONGEST_TEXT = 250
TEXT_STYLE = "QBIQ"
FOREGROUND = 7  # the colour that is black on a light screen and white on a dark one
RED, BLUE, GREY, LIGHT_GREY = 1, 150, 8, 9
COLOURS = {
    **dict.fromkeys((style.ROUTE.layer, REMOVED.layer), RED),
    **dict.fromkeys((KEPT.layer, KEPT_GLASS.layer), GREY),
    **dict.fromkeys((style.GLAZED.layer, style.WINDOW.layer), BLUE),
    **dict.fromkeys(FURNITURE_LAYERS.values(), GREY),
    **dict.fromkeys((style.CORRIDOR.layer, style.TEAM_LAYER, "A-AREA", "A-AREA-PATT"), LIGHT_GREY),
}


def dxf(source: DrawingFrame, drawing: Drawing, margin: Margin) -> bytes:
    sheet = _Sheet(source, drawing.shell.pen)
    for look, geometry in (*drawing.shell.under, *drawing.fills):
        whole = shapely.union_all(geometry) if look.layer == style.TEAM_LAYER else geometry
        sheet.shapes(look, whole, hatch=look != style.OPEN_PLAN, hatch_layer="A-AREA-PATT")
    sheet.furniture(drawing.pieces, {team: look.colour for team, look in drawing.teams.items()})
    for door in drawing.doors:
        sheet.door(door)
    for look, bodies in drawing.walls:
        sheet.shapes(look, shapely.union_all(bodies), hatch=look in (style.SOLID, NEW), hatch_layer="A-WALL-PATT")
    marks: Iterable[Shapes] = (*drawing.shell.over, *drawing.plates, *margin.shapes)
    for look, geometry in marks:
        sheet.shapes(look, geometry, hatch=look != style.WINDOW, hatch_layer=look.layer)
    for name in drawing.marks_and_route:
        for look, geometry in drawing.overlays[name]:
            sheet.shapes(look, geometry, hatch=name == "escape", hatch_layer=look.layer)
    for label in (*drawing.shell.labels, *drawing.labels, *margin.labels):
        sheet.label(label)

    low, high = sheet.points(margin.bounds)
    zoom.window(sheet.space, low, high)
    sheet.space.reset_extents((*low, 0), (*high, 0))
    text = io.StringIO()
    sheet.document.write(text)
    return sheet.document.encode(text.getvalue())


class _Tags(DXFGraphic):
    """Entities as finished text, which is several times as quick as an object for each."""

    def __init__(self, layout: Any) -> None:
        super().__init__()
        self.texts: list[str] = []
        self.handles, self.block = layout.doc.entitydb, layout.block_record_handle
        self.handles.add(self)
        layout.add_entity(self)

    def add(self, kind: str, layer: str, look: str, body: str) -> None:
        """`look` has the tags that any entity may have, such as a colour, and `body` those of its kind."""
        handle = self.handles.next_handle()
        self.texts.append(f"0\n{kind}\n5\n{handle}\n330\n{self.block}\n100\nAcDbEntity\n8\n{layer}\n{look}{body}")

    def polyline(self, layer: str, points: Sequence[Sequence[float]], closed: bool, look: str = "") -> None:
        """A third figure in a point is the bulge of the arc to the next."""
        self.add(
            "LWPOLYLINE", layer, look, f"100\nAcDbPolyline\n90\n{len(points)}\n70\n{closed:d}\n{_vertices(points)}"
        )

    def hatch(self, layer: str, rings: Sequence[Sequence[Sequence[float]]], look: str) -> None:
        paths = "".join(
            f"92\n{INNER_RING if number else OUTER_RING}\n72\n0\n73\n1\n93\n{len(ring)}\n{_vertices(ring)}97\n0\n"
            for number, ring in enumerate(rings)
        )
        plane = f"{_point(10, (0.0, 0.0))}210\n0.0\n220\n0.0\n230\n1.0\n"
        solid = f"2\nSOLID\n70\n1\n71\n0\n91\n{len(rings)}\n"
        self.add("HATCH", layer, look, f"100\nAcDbHatch\n{plane}{solid}{paths}75\n1\n76\n1\n98\n0\n")

    def export_dxf(self, tagwriter: AbstractTagWriter) -> None:
        tagwriter.write_str("".join(self.texts))


def _point(code: int, point: Sequence[float]) -> str:
    return f"{code}\n{point[0]:.6f}\n{code + 10}\n{point[1]:.6f}\n{code + 20}\n0.0\n"


def _vertices(points: Sequence[Sequence[float]]) -> str:
    return "".join(
        f"10\n{x:.6f}\n20\n{y:.6f}\n" + (f"42\n{bulge[0]}\n" if any(bulge) else "") for x, y, *bulge in points
    )


def _colour(colour: str) -> str:
    return f"420\n{int(colour[1:7], 16)}\n"


class _Sheet:
    def __init__(self, source: DrawingFrame, pen: float) -> None:
        self.origin, self.scale = source.origin, 1 / source.metres_per_unit
        units = INSUNITS.get(round(source.metres_per_unit, 5), 0)
        self.document = new(ezdxf.const.DXF2013, units=units)
        self.document.header["$LWDISPLAY"] = 1
        self.document.styles.add(TEXT_STYLE, font="arial.ttf")
        dash = 1.6 * pen * self.scale
        self.document.linetypes.add("QBIQ-DASHED", [1.5 * dash, dash, -dash / 2])
        self.space = self.document.modelspace()
        self.layers: set[str] = set()
        self.blocks: dict[Symbol, str] = {}
        self.tags = _Tags(self.space)

    def points(self, points: Any) -> list[Any]:
        return (np.reshape(points, (-1, 2)) * self.scale + self.origin).tolist()

    def layer(self, name: str, look: Style = style.LEAF) -> str:
        """The first style to use a layer gives it its pen."""
        if name not in self.layers:
            self.layers.add(name)
            linetype = "QBIQ-DASHED" if look.dashed else "Continuous"
            weight = round(100 * (look.weight_mm or style.DETAIL.weight_mm))
            self.document.layers.add(name, color=COLOURS.get(name, FOREGROUND), linetype=linetype, lineweight=weight)
        return name

    def shapes(self, look: Style, geometry: Any, hatch: bool, hatch_layer: str) -> None:
        parts = shapely.get_parts(shapely.get_parts(geometry))
        for part in parts[shapely.length(parts) > 0]:
            layer = self.layer(look.layer, look)
            if not isinstance(part, shapely.Polygon):
                self.tags.polyline(layer, self.points(shapely.get_coordinates(part)), closed=False)
                continue
            rings = [self.points(shapely.get_coordinates(ring)[:-1]) for ring in shapely.get_rings(part)]
            if hatch and look.fill and look.fill != style.PAPER:
                clearness = SEE_THROUGH if hatch_layer == "A-AREA-PATT" else ""  # for the base drawing
                self.tags.hatch(self.layer(hatch_layer, look), rings, _colour(look.fill) + clearness)
            for ring in rings:
                self.tags.polyline(layer, ring, closed=True)

    def furniture(self, pieces: Sequence[Piece], teams: Mapping[str, str]) -> None:
        for piece, at in zip(pieces, self.points([piece[1:3] for piece in pieces])):
            layer, block = self.layer(FURNITURE_LAYERS[piece.kind], style.TOP), self.block(symbol_of(piece))
            body = f"100\nAcDbBlockReference\n2\n{block}\n{_point(10, at)}50\n{degrees(piece.angle) % 360}\n"
            self.tags.add("INSERT", layer, _colour(teams[piece.team]) if piece.team else "", body)

    def block(self, symbol: Symbol) -> str:
        if symbol not in self.blocks:
            self.blocks[symbol] = symbol.name.upper()
            tags = _Tags(self.document.blocks.new(self.blocks[symbol]))
            for outline in outlines(symbol):
                points = [(x * self.scale, y * self.scale, bulge) for x, y, bulge in outline.points]
                tags.polyline("0", points, outline.closed, BY_BLOCK)
        return self.blocks[symbol]

    def door(self, door: DoorMark) -> None:
        hinge, latch, tip = self.points(door[:3])
        layer = self.layer(style.LEAF.layer, style.LEAF)
        start, end = (
            degrees(atan2(y - hinge[1], x - hinge[0]))
            for x, y in ((latch, tip) if door.opens_anticlockwise else (tip, latch))
        )
        self.tags.add("LINE", layer, "", f"100\nAcDbLine\n{_point(10, hinge)}{_point(11, tip)}")
        circle = f"100\nAcDbCircle\n{_point(10, hinge)}40\n{dist(hinge, tip)}\n"
        thin = f"370\n{round(100 * style.SWING.weight_mm)}\n"
        self.tags.add("ARC", layer, thin, f"{circle}100\nAcDbArc\n50\n{start}\n51\n{end}\n")

    def label(self, label: Label) -> None:
        # CAD programs read %% and ^ as the start of a code, and \U+ as that of a character's number.
        text = legible(label.text).replace("^", "^ ").replace("\\U+", "\\U+005CU+")
        text = text.replace("%", "%%%") if "%%" in text else text
        (at,) = self.points(label.anchor)
        height = CAP_HEIGHT * label.size * self.scale
        words = f"40\n{height}\n1\n{text[:LONGEST_TEXT]}\n50\n{degrees(label.angle)}\n7\n{TEXT_STYLE}\n"
        aligned = f"72\n{not label.flush_left:d}\n{_point(11, at)}100\nAcDbText\n73\n2\n"  # by its middle line
        colour = _colour(label.colour) if label.layer == style.TEAM_LABELS else ""
        body = f"100\nAcDbText\n{_point(10, at)}{words}{aligned}"
        self.tags.add("TEXT", self.layer(label.layer, style.DETAIL), colour, body)
