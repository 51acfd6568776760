"""Large inputs. Each function writes a file that holds about so much of one thing that has a limit."""

import json
import math
from functools import partial
from io import StringIO
from itertools import count, islice, pairwise, product
from zipfile import ZipFile

import shapely

from qbiq_dagster.model.geojson import feature
from tests.readers.drawings import Sheet

SIDE_M = 160
GRID_M = range(8, SIDE_M, 8)


def _shell():
    """25,000 m², with columns and a row of offices."""
    sheet = Sheet("m", "m")
    sheet.room("wall", 0, 0, SIDE_M, SIDE_M, thickness=0.3)
    for x, y in product(GRID_M, GRID_M):
        sheet.box("column", x, y, x + 0.5, y + 0.5)
    for x in GRID_M:
        sheet.room("I-WALL", x, 0.1, x + 4, 4)
        sheet.door((x + 1, 4), (x + 1, 4.9), 0)
    return sheet


def _desks():
    """The corners of 10,000 desks."""
    return product([1 + 1.55 * step for step in range(100)], [6 + 1.5 * step for step in range(100)])


def _strokes(x, y, lines):
    """A desk, drawn in so many short lines."""
    turns = [2 * math.pi * step / lines for step in range(lines + 1)]
    points = [(x + 0.6 * math.cos(turn), y + 0.35 * math.sin(turn)) for turn in turns]
    return pairwise(points)


def _exploded(lines):
    return islice((stroke for x, y in _desks() for stroke in _strokes(x, y, lines // 10_000 + 3)), lines)


def dxf_of_bytes(path, size, layer="A-FURN"):
    """Exploded furniture, written as text because a library takes ten times as long."""
    _shell().document.write(text := StringIO())
    head, tail = text.getvalue().split("ENTITIES\n", 1)
    line = "  0\nLINE\n  5\n{:X}\n100\nAcDbEntity\n  8\n{}\n100\nAcDbLine\n"
    line += " 10\n{:018.14f}\n 20\n{:018.14f}\n 30\n0.0\n 11\n{:018.14f}\n 21\n{:018.14f}\n 31\n0.0\n"
    strokes = _exploded((size - len(head + tail)) // len(line.format(1 << 24, layer, 0, 0, 0, 0)))
    lines = (line.format(handle, layer, *start, *end) for handle, (start, end) in zip(count(1 << 24), strokes))
    path.write_text(f"{head}ENTITIES\n{''.join(lines)}{tail}")


def dxf_of_entities(path, entities, layer="A-FURN"):
    sheet, each = _shell(), entities // 9_900
    desk = sheet.document.blocks.new("item")
    for start, end in _strokes(0, 0, each - 1):
        desk.add_line(start, end)
    for corner in islice(_desks(), (entities - len(sheet.space)) // each):
        sheet.space.add_blockref("item", corner, sheet.on(layer))
    sheet.document.saveas(path)


def dxf_of_depth(path, depth):
    sheet = Sheet()
    model, sheet.space = sheet.space, sheet.document.blocks.new("b1")
    sheet.office()
    for level in range(1, depth):
        sheet.document.blocks.new(f"b{level + 1}").add_blockref(f"b{level}", (0, 0))
    model.add_blockref(f"b{depth}", (0, 0))
    sheet.document.saveas(path)


def dwg_of_entities(path, entities):
    import ezdwg

    drawing = ezdwg.new()
    for name in ("A-WALL", "A-FURN"):
        drawing.layers[name] = {"color_index": 7}
    space = drawing.modelspace()
    for low, high in ((0, SIDE_M), (-0.3, SIDE_M + 0.3)):
        space.add_lwpolyline([(low, low), (high, low), (high, high), (low, high)], closed=True, layer="A-WALL")
    for start, end in _exploded(entities - 2):
        space.add_line(start, end, layer="A-FURN")
    drawing.save(str(path))


def _ifc(path, storeys, furniture, size=0):
    """A tower. Each storey has 4 outer walls, 64 partitions, 64 columns, and furniture. Properties fill it to size."""
    lines = []

    def add(kind, values):
        lines.append(f"#{len(lines) + 1}=IFC{kind}({values});\n")
        return f"#{len(lines)}"

    def rooted(kind, values):
        return add(kind, f"'{len(lines):022d}',$,{values}")

    def axes(x, y, z):
        return add("AXIS2PLACEMENT3D", add("CARTESIANPOINT", f"({x:.2f},{y:.2f},{z:.2f})") + ",$,$")

    def box(kind, on, x, y, width, depth):
        profile = add("RECTANGLEPROFILEDEF", f".AREA.,$,$,{width:.2f},{depth:.2f}")
        solid = add("EXTRUDEDAREASOLID", f"{profile},{origin},{up},3.2")
        body = add("SHAPEREPRESENTATION", f"{context},'Body','SweptSolid',({solid})")
        shape, place = add("PRODUCTDEFINITIONSHAPE", f"$,$,({body})"), add("LOCALPLACEMENT", f"{on},{axes(x, y, 0)}")
        return rooted(kind, f"$,$,$,{place},{shape},$,$")

    origin, up = axes(0, 0, 0), add("DIRECTION", "(0.,0.,1.)")
    context = add("GEOMETRICREPRESENTATIONCONTEXT", f"$,'Model',3,1.E-05,{origin},$")
    units = add("UNITASSIGNMENT", f"({add('SIUNIT', '*,.LENGTHUNIT.,$,.METRE.')})")
    rooted("PROJECT", f"'Tower',$,$,$,$,({context}),{units}")
    for level in range(storeys):
        on = add("LOCALPLACEMENT", f"$,{axes(0, 0, 3.5 * level)}")
        storey = rooted("BUILDINGSTOREY", f"'Level {level}',$,$,{on},$,$,$,$")
        sides = ((36, 0, 72, 0.3), (36, 72, 72, 0.3), (0, 36, 0.3, 72), (72, 36, 0.3, 72))
        held = [box("WALL", on, *side) for side in sides]
        for x, y in product(GRID_M[:8], GRID_M[:8]):
            held += [box("COLUMN", on, x, y, 0.5, 0.5), box("WALL", on, x + 3, y, 0.1, 4)]
        held += [box("FURNITURE", on, 1 + at % 70, 1 + at // 70, 0.6, 0.6) for at in range(furniture)]
        rooted("RELCONTAINEDINSPATIALSTRUCTURE", f"$,$,({','.join(held)}),{storey}")
    written = sum(map(len, lines))
    while written < size:
        add("PROPERTYSINGLEVALUE", f"'Mark',$,IFCLABEL('{written}'),$")
        written += len(lines[-1])
    head = "FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');FILE_SCHEMA(('IFC4'));"
    path.write_text(f"ISO-10303-21;\nHEADER;{head}ENDSEC;\nDATA;\n{''.join(lines)}ENDSEC;\nEND-ISO-10303-21;\n")


def ifc_of_elements(path, elements):
    _ifc(path, 50, elements // 50 - 133)


def ifc_of_bytes(path, size):
    _ifc(path, 20, 1000, size)


def _geojson(path, outline, *others):
    path.write_text(json.dumps({"type": "FeatureCollection", "features": [feature(outline, "outline"), *others]}))


def geojson_of_bytes(path, size):
    """A GIS layer, with a long table of attributes on each column."""
    columns = [shapely.box(x, y, x + 0.5, y + 0.5) for x, y in product(GRID_M, GRID_M)]
    attributes = {f"field {at:05}": "some text" for at in range((size // len(columns) - 200) // 28)}
    _geojson(path, shapely.box(0, 0, SIDE_M, SIDE_M), *(feature(each, "column", **attributes) for each in columns))


def geojson_of_vertices(path, vertices):
    """Half are in a curved facade, and half in round columns."""
    columns = [shapely.Point(at).buffer(0.3, vertices // 8 // len(GRID_M) ** 2) for at in product(GRID_M, GRID_M)]
    left = vertices - shapely.get_num_coordinates(columns).sum()
    outline = shapely.Point(SIDE_M / 2, SIDE_M / 2).buffer(110, left // 4)
    _geojson(path, outline, *(feature(each, "column") for each in columns))


def geojson_of_area(path, area_m2):
    _geojson(path, shapely.box(0, 0, area_m2**0.5, area_m2**0.5))


def geojson_of_span(path, span_m):
    _geojson(path, shapely.box(0, 0, span_m, 40))


def _formatted(template, path, amount):
    path.write_text(template.format(amount))


def text(template):
    return partial(_formatted, template)


def yaml_of_rooms(path, rooms):
    lines = (f"  - {{type: meeting, name: Room {at}, seats: 6, size: 4 x 4}}\n" for at in range(rooms))
    path.write_text("desks: 100\nspaces:\n" + "".join(lines))


def yaml_of_bytes(path, size):
    path.write_text("desks: 100\nnotes:\n" + "  - A line of the tenant's own remarks.\n" * (size // 40))


def prices_of_bytes(path, size):
    path.write_text("rates: {av: 9000}\n" + "# A line of the estimator's own remarks\n" * (size // 40))


def _rows(rows, remarks):
    """A header, and rooms with columns of remarks."""
    yield ["Room", "Count", *["Remark"] * remarks]
    for at in range(1, rows):
        room = f"{('Office', 'Meeting')[at % 2]} {at}"
        yield [room, 1, *(f"remark {at:06} in column {each:02}. A." for each in range(remarks))]


def csv_of_bytes(path, size):
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in _rows(size // 3052, 98)))


def _xlsx(path, *sheets):
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    with ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def xlsx_of_rows(path, rows):
    _xlsx(path, _rows(rows, 5))


def xlsx_of_bytes(path, size):
    """A brief, and sheets of figures beside it."""
    figures = [[12345.678] * 100] * 500
    bare, with_one = _xlsx(path, _rows(20, 1)), _xlsx(path, _rows(20, 1), figures)
    whole, part = divmod((size - bare) / (with_one - bare), 1)
    _xlsx(path, _rows(20, 1), *[figures] * int(whole), figures[: int(500 * part)])
