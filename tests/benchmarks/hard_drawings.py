"""A drawing made hard in the ways that real ones are. Each variant keeps the building where it was, up to a turn."""

from dataclasses import replace

import numpy as np
import shapely
from shapely import affinity

from qbiq_dagster.geometry.segments import angles_of, edges_of, lengths_of
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.readers.cad.linework import Mark

TURN = Frame(0, 0, np.radians(27))


def one_layer(linework, _floor):
    """With its blocks exploded too. Useless layer names read the same, since a name is all that is used of a layer."""
    marks = [mark._replace(layer="0", blocks=()) for mark in linework.marks]
    return replace(linework, marks=marks, labels=[each._replace(layer="0") for each in linework.labels], is_model=False)


def turned(linework, floor):
    """On one layer, turned, and with no text."""
    marks = [mark._replace(points=TURN.to_floor(mark.points)) for mark in one_layer(linework, floor).marks]
    return replace(linework, marks=marks, labels=[], is_model=False)


def site(linework, floor):
    """With a boundary, a kerbed road, parking bays, trees, and a terrace and paths that meet the building."""
    edges = edges_of(floor.outline)
    frame = Frame(0, 0, angles_of(edges)[lengths_of(edges).argmax()])
    building = frame.localised(floor.outline).buffer(0.35, join_style="mitre")
    west, south, east, north = building.bounds
    middle = (west + east) / 2, (south + north) / 2
    road = shapely.box(west - 9, south - 9, east + 9, north + 9).buffer(4)
    shapes = [shapely.box(west - 24, south - 24, east + 24, north + 24), road, road.buffer(0.15)]
    shapes += [shapely.box(x, south - 12, x + 2.5, south - 7) for x in np.arange(west, east, 2.5)]
    shapes += [shapely.Point(west - 18, y).buffer(2) for y in np.arange(south, north, 7)]
    terrace = shapely.box(west + 2, middle[1], middle[0], north + 6)
    paths = [shapely.box(middle[0], middle[1] - 1, east + 13, middle[1] + 1), terrace]
    paths.append(affinity.scale(paths[0], -1, origin=middle))
    outside = shapely.union_all(shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(building))))
    lines = shapely.get_parts([*shapely.boundary(shapes), *shapely.difference(shapely.boundary(paths), outside)])
    scale, origin = floor.source.metres_per_unit, floor.source.origin
    points = [frame.to_floor(shapely.get_coordinates(line)) / scale + origin for line in lines if line.length]
    return replace(linework, marks=[*linework.marks, *(Mark(each, "Layer1") for each in points)])


def one_layer_site(linework, floor):
    return one_layer(site(linework, floor), floor)


VARIANTS = {"one layer": one_layer, "turned": turned, "site": site, "site, one layer": one_layer_site}


def moved_back(shape, variant, found, true):
    """A shape of the floor that was found in a variant, in the coordinates of the true floor."""

    def move(points):
        drawn = points / found.source.metres_per_unit + found.source.origin
        drawn = TURN.to_local(drawn) if variant == "turned" else drawn
        return (drawn - true.source.origin) * true.source.metres_per_unit

    return shapely.make_valid(shapely.transform(shape, move))
