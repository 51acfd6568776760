"""Where a suite's doors stand on the common corridor."""

import numpy as np
import shapely
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.engine.suites.dividing import DOOR_INSET_M, Dividing
from qbiq_dagster.geometry.segments import edges_of, lengths_of, norm, rectangles_along
from qbiq_dagster.geometry.shapes import Array, diagonal_m, grown

STEP_M = 0.25
LANDING_M = (1.7, 2.0)  # wide and deep: the clear floor inside any door
LOBBY_M = (5.0, 5.0)  # and inside an entrance, for its reception
CRAMPED_M = 25.0  # of walk from the lifts, that is as bad as an entrance with no such floor
LEAST_APART_M = 4.0


def doors_of(suite: Polygon, two_doors: bool, lifts: Point, setting: Dividing) -> tuple[tuple[Point, ...], bool]:
    """The entrance, near the lifts, and any second door, far from it. Then whether they are all that is needed."""
    places, along = _places(suite, setting.corridor.difference(setting.columns))
    clear = grown(suite, 0.01).difference(setting.columns)
    usable = shapely.contains(clear, _floor_inside(places, along, *LANDING_M))
    places, along = places[usable], along[usable]
    if not len(places):
        return (), False
    lobbies = _floor_inside(places, along, *LOBBY_M)
    loss = norm(places - lifts.coords[0]) + 2 * CRAMPED_M * (
        1 - shapely.area(shapely.intersection(lobbies, suite)) / shapely.area(lobbies)
    )
    apart = norm(places[:, None] - places)
    needed = setting.doors_apart * diagonal_m(suite) + 0.05
    if two_doors:
        loss[apart.max(axis=1) < min(needed, apart.max())] = np.inf
    entrance = loss.argmin()
    other = apart[entrance].argmax()
    if not two_doors or apart[entrance, other] < LEAST_APART_M:
        return (Point(places[entrance]),), not two_doors
    return (Point(places[entrance]), Point(places[other])), bool(apart[entrance, other] >= needed)


def _places(suite: Polygon, corridor: BaseGeometry) -> tuple[Array, Array]:
    """Points of the frontage with a door's width of corridor before them, and the way that the wall runs."""
    edges = edges_of(suite.simplify(1e-3))
    lengths = lengths_of(edges)
    stations = [np.arange(DOOR_INSET_M, length - DOOR_INSET_M + STEP_M / 2, STEP_M) for length in lengths]
    edge = np.repeat(np.arange(len(edges)), [len(each) for each in stations])
    along = ((edges[:, 1] - edges[:, 0]) / lengths[:, None])[edge]
    places = edges[edge, 0] + along * np.concatenate(stations)[:, None]
    before = shapely.contains(grown(corridor, 0.01), _floor_inside(places, -along, 1.2, 1.2))
    return places[before], along[before]


def _floor_inside(places: Array, along: Array, width: float, depth: float) -> Array:
    return rectangles_along(np.stack([places - along * width / 2, places + along * width / 2], axis=1), depth, 0)
