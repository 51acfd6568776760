"""The drawing as DXF, at true scale on the origin and in the units of the drawing that the floor came from."""

import io
from collections.abc import Iterable, Mapping, Sequence
from math import degrees, dist
from typing import Any

import ezdxf
import numpy as np
import shapely
from ezdxf import colors, zoom
from ezdxf.entities import DXFGraphic
from ezdxf.enums import TextEntityAlignment
from ezdxf.filemanagement import new
from ezdxf.lldxf.tagwriter import AbstractTagWriter
from ezdxf.math import Vec2

from qbiq_dagster.model.floor import DrawingFrame
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.margin import Margin
from qbiq_dagster.writers.drawing.marks import Door, Label, Shapes
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.symbols import Symbol, outlines, symbol_of
from qbiq_dagster.writers.fonts import CAP_HEIGHT

INSUNITS = {0.0254: 1, 0.3048: 2, 0.001: 4, 0.01: 5, 1.0: 6, 0.9144: 10, 0.1: 14}  # by metres per unit
FURNITURE_LAYERS = {"desk": "A-FURN-WKSF", "chair": "A-FURN-CHAR", "furniture": "A-FURN"}
INSERT = (
    "  0\nINSERT\n  5\n{handle}\n330\n{owner}\n100\nAcDbEntity\n  8\n{layer}\n{colour}"
    "100\nAcDbBlockReference\n"
    "  2\n{block}\n 10\n{x}\n 20\n{y}\n 30\n0.0\n 50\n{turn}\n"
)
TEXT_STYLE = "QBIQ"
FOREGROUND = 7  # the colour that is black on a light screen and white on a dark one
RED, BLUE, GREY, LIGHT_GREY = 1, 150, 8, 9
COLOURS = {
    style.ROUTE.layer: RED,
    **dict.fromkeys((style.GLAZED.layer, style.WINDOW.layer), BLUE),
    **dict.fromkeys(FURNITURE_LAYERS.values(), GREY),
    **dict.fromkeys((style.CORRIDOR.layer, "A-AREA"), LIGHT_GREY),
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
        sheet.shapes(look, shapely.union_all(bodies), hatch=look == style.SOLID, hatch_layer="A-WALL-PATT")
    marks: Iterable[Shapes] = (*drawing.shell.over, *drawing.overlays["escape"], *drawing.plates, *margin.shapes)
    for look, geometry in marks:
        sheet.shapes(look, geometry, hatch=look != style.WINDOW, hatch_layer=look.layer)
    for label in (*drawing.shell.labels, *drawing.labels, *margin.labels):
        sheet.label(label)

    low, high = sheet.points(margin.bounds)
    zoom.window(sheet.space, low, high)
    sheet.space.reset_extents((*low, 0), (*high, 0))
    text = io.StringIO()
    sheet.document.write(text)
    return sheet.document.encode(text.getvalue())


class _Inserts(DXFGraphic):
    """The furniture's block references as finished tags: an entity for each would make a plan 60% slower."""

    tags = ""

    def export_dxf(self, tagwriter: AbstractTagWriter) -> None:
        tagwriter.write_str(self.tags)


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
        self.blocks: set[str] = set()

    def points(self, points: Any) -> list[Any]:
        return (np.reshape(points, (-1, 2)) * self.scale + self.origin).tolist()

    def layer(self, name: str, look: Style = style.LEAF) -> dict[str, Any]:
        """The attributes of an entity on this layer. The first style to use a layer gives it its pen."""
        if name not in self.layers:
            self.layers.add(name)
            linetype = "QBIQ-DASHED" if look.dashed else "Continuous"
            weight = round(100 * (look.weight_mm or style.DETAIL.weight_mm))
            self.document.layers.add(name, color=COLOURS.get(name, FOREGROUND), linetype=linetype, lineweight=weight)
        return {"layer": name}

    def shapes(self, look: Style, geometry: Any, hatch: bool, hatch_layer: str) -> None:
        for part in shapely.get_parts(shapely.get_parts(geometry)):
            is_area = isinstance(part, shapely.Polygon)
            if not part.length:
                continue
            lines = [self.points(shapely.get_coordinates(line)) for line in shapely.get_rings(part)] if is_area else []
            attributes = self.layer(look.layer, look)
            if is_area and hatch and look.fill and look.fill != style.PAPER:
                fill = self.space.add_hatch(dxfattribs=self.layer(hatch_layer, look))
                fill.rgb = colors.RGB.from_hex(look.fill)
                fill.transparency = 0.3 if hatch_layer == "A-AREA-PATT" else 0.0  # the base drawing shows through
                for number, ring in enumerate(lines):
                    fill.paths.add_polyline_path(ring[:-1], flags=16 if number else 1)
            for line in [ring[:-1] for ring in lines] or [self.points(shapely.get_coordinates(part))]:
                self.space.add_lwpolyline(line, "xy", close=is_area, dxfattribs=attributes)

    def furniture(self, pieces: Sequence[Piece], teams: Mapping[str, str]) -> None:
        inserts = _Inserts()
        inserts.tags = "".join(
            INSERT.format(
                handle=self.document.entitydb.next_handle(),
                owner=self.space.block_record_handle,
                block=self.block(symbol_of(piece)),
                colour=f"420\n{int(teams[piece.team][1:], 16)}\n" if piece.team else "",
                x=x,
                y=y,
                turn=degrees(piece.angle) % 360,
                **self.layer(FURNITURE_LAYERS[piece.kind], style.TOP),
            )
            for piece, (x, y) in zip(pieces, self.points([piece[1:3] for piece in pieces]))
        )
        self.document.entitydb.add(inserts)
        self.space.add_entity(inserts)

    def block(self, symbol: Symbol) -> str:
        name = symbol.name.upper()
        if name not in self.blocks:
            self.blocks.add(name)
            block = self.document.blocks.new(name)
            for outline in outlines(symbol):
                points = [(x * self.scale, y * self.scale, bulge) for x, y, bulge in outline.points]
                block.add_lwpolyline(points, "xyb", close=outline.closed, dxfattribs={"color": ezdxf.const.BYBLOCK})
        return name

    def door(self, door: Door) -> None:
        hinge, latch, tip = map(Vec2, self.points(door[:3]))
        attributes = self.layer(style.LEAF.layer, style.LEAF)
        start, end = (latch, tip) if door.opens_anticlockwise else (tip, latch)
        self.space.add_line(hinge, tip, attributes)
        thin = attributes | {"lineweight": round(100 * style.SWING.weight_mm)}
        self.space.add_arc(hinge, dist(hinge, tip), (start - hinge).angle_deg, (end - hinge).angle_deg, dxfattribs=thin)

    def label(self, label: Label) -> None:
        # CAD programs read %% and ^ as the start of a code, and \U+ as that of a character's number.
        text = label.text.replace("^", "^ ").replace("\\U+", "\\U+005CU+")
        text = text.replace("%", "%%%") if "%%" in text else text
        entity = self.space.add_text(
            text[:250],
            height=CAP_HEIGHT * label.size * self.scale,
            rotation=degrees(label.angle),
            dxfattribs=self.layer(label.layer, style.DETAIL) | {"style": TEXT_STYLE},
        )
        if label.layer == style.TEAM_LABELS:
            entity.rgb = colors.RGB.from_hex(label.colour)
        align = TextEntityAlignment.MIDDLE_LEFT if label.flush_left else TextEntityAlignment.MIDDLE_CENTER
        entity.set_placement(self.points(label.anchor)[0], align=align)
