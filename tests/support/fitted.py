"""The small drawn office with a fit-out: four rooms along its north side, a free-standing wall and two benches."""

import shapely

from tests.readers.drawings import Sheet

FRONT_Y, BACK_Y = 15.5, 19.7
ROOMS = {
    name: shapely.box(x0, FRONT_Y, x1, BACK_Y)
    for name, x0, x1 in (
        ("labelled", 0.3, 4.8),
        ("with a desk", 4.8, 7.8),
        ("with a table", 7.8, 12.3),
        ("bare", 12.3, 15.3),
    )
}


def desk(sheet, x, y, chair_side):
    sheet.box("A-FURN", x - 0.8, y - 0.4, x + 0.8, y + 0.4)
    chair(sheet, x, y + chair_side * 0.75)


def chair(sheet, x, y):
    sheet.box("A-FURN", x - 0.24, y - 0.24, x + 0.24, y + 0.24)


def fitted_office():
    sheet = Sheet().office()
    edges = shapely.union_all([room.boundary for room in ROOMS.values()]).buffer(0.05, join_style="mitre")
    walls = edges.intersection(shapely.box(0.36, 0, 30, 19.64))
    for name, room in ROOMS.items():
        x, width = room.bounds[0] + 0.3, 0.8 if name == "bare" else 0.9
        walls = walls.difference(shapely.box(x, 15, x + width, 16))
        sheet.lines("door", (x, FRONT_Y), (x, FRONT_Y + width))
        sheet.space.add_arc(sheet.point(x, FRONT_Y), width * sheet.scale, 0, 90, dxfattribs=sheet.on("door"))
    sheet.loose("I-WALL", walls)
    sheet.box("I-WALL", 27, 0.3, 27.1, 4.3)
    sheet.text("Conference", 2, 17.5)
    desk(sheet, 6.6, 18, 1)
    sheet.box("A-FURN", 8.9, 17.3, 11.3, 18.4)
    for x in (9.3, 10.1, 10.9):
        chair(sheet, x, 17.0)
        chair(sheet, x, 18.7)
    for x in (15, 16.6, 18.2, 21.5, 23.1, 24.7):
        desk(sheet, x, 2.6, -1)
        desk(sheet, x, 3.4, 1)
    return sheet
