"""A small office drawn in code, to which each test adds one quirk."""

from itertools import pairwise

import ezdxf
import shapely

from qbiq_dagster.readers import Corrections, read_inputs

INSUNITS = {None: 0, "in": 1, "ft": 2, "mm": 4, "cm": 5, "m": 6}
PER_METRE = {"m": 1, "cm": 100, "mm": 1000, "in": 1 / 0.0254, "ft": 1 / 0.3048}
LAYERS = {"wall": "A-WALL", "column": "S-COLS", "window": "A-GLAZ", "door": "A-DOOR", "stair": "A-FLOR-STRS"}
BARE = dict.fromkeys(LAYERS, "0")

# In metres. The outer wall is 0.3 thick, with a pair of doors in its south side and windows in its north side.
INSIDE = shapely.box(0.3, 0.3, 35.7, 19.7)
STAIR = shapely.box(29.8, 13.8, 35.7, 19.7)
COLUMNS = [(x, y) for x in (6, 12, 18, 24) for y in (7, 13)]
FRONT_DOOR = shapely.Point(10.9, 0.3)
STAIR_DOOR = shapely.Point(29.8, 15.45)


class Sheet:
    def __init__(self, units="mm", declared="mm", layers=LAYERS, version="R2018"):
        self.document = ezdxf.new(version, setup=["linetypes"])
        self.document.header["$INSUNITS"] = INSUNITS[declared]
        self.space = self.document.modelspace()
        self.scale, self.layers, self.at = PER_METRE[units], layers, (0, 0)

    def point(self, x, y):
        return (x + self.at[0]) * self.scale, (y + self.at[1]) * self.scale

    def on(self, layer, **more):
        return {"layer": self.layers.get(layer, layer), **more}

    def lines(self, layer, *points, **more):
        for start, end in pairwise(points):
            self.space.add_line(self.point(*start), self.point(*end), self.on(layer, **more))

    def ring(self, layer, shape):
        points = [self.point(*point) for point in shape.exterior.coords[:-1]]
        self.space.add_lwpolyline(points, close=True, dxfattribs=self.on(layer))

    def box(self, layer, *bounds):
        self.ring(layer, shapely.box(*bounds))

    def loose(self, layer, shape):
        for ring in shapely.get_rings(shapely.get_parts(shape)):
            self.lines(layer, *ring.coords)

    def text(self, text, x, y, layer="A-ANNO-TEXT"):
        self.space.add_text(text, dxfattribs=self.on(layer, insert=self.point(x, y)))

    def door(self, hinge, leaf_end, start_angle):
        self.lines("door", hinge, leaf_end)
        self.space.add_arc(
            self.point(*hinge), 0.9 * self.scale, start_angle, start_angle + 90, dxfattribs=self.on("door")
        )

    def room(self, layer, *bounds, thickness=0.1):
        shape = shapely.box(*bounds)
        self.loose(layer, shape.buffer(thickness, join_style="mitre").difference(shape))

    def office(self, length=36.0, *, draw_walls=None):
        outer = shapely.box(0, 0, length, 20).difference(shapely.box(0.3, 0.3, length - 0.3, 19.7))
        stair = STAIR.difference(shapely.box(30, 14, 35.7, 19.7))
        windows = [shapely.box(x, 19.7, x + 4, 20) for x in (2, 8, 14, 20)]
        gaps = shapely.union_all([shapely.box(10, 0, 11.8, 0.3), shapely.box(29.8, 15, 30, 15.9), *windows])
        (draw_walls or self.loose)("wall", outer.union(stair).difference(gaps))
        for window in windows:
            self.ring("window", window)
        self.door((10, 0), (10, -0.9), 270)
        self.door((11.8, 0), (11.8, -0.9), 180)
        self.door((30, 15), (30.9, 15), 0)
        for step in range(10):
            self.lines("stair", (32 + 0.28 * step, 18.3), (32 + 0.28 * step, 19.6))
        for x, y in COLUMNS:
            self.box("column", x - 0.25, y - 0.25, x + 0.25, y + 0.25)
        return self

    def save(self, folder, **options):
        path = folder / "plan.dxf"
        self.document.saveas(path, **options)
        return path

    def read(self, folder, **corrections):
        return read_inputs(self.save(folder), None, Corrections.checked(**corrections))[0]


def differs_m(shape, other):
    return shapely.hausdorff_distance(shape, other)


def places(shapes):
    return sorted((round(each.centroid.x), round(each.centroid.y)) for each in shapes)


def assert_is_the_office(floor):
    assert differs_m(floor.outline, INSIDE) < 0.05
    assert len(floor.outline.exterior.coords) == 5
    assert differs_m(shapely.union_all(floor.cores), STAIR) < 0.12
    assert places(floor.columns) == COLUMNS
    assert not floor.walls
    assert [door.distance(FRONT_DOOR) < 0.3 for door in floor.entrances] == [True]
    assert [door.distance(STAIR_DOOR) < 0.3 for door in floor.exits] == [True]
