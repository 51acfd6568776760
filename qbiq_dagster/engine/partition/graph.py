"""Candidate lines as a graph, with the cost of each stretch and the floor that it would serve.

A station is a point on one line. Where two lines cross there are two stations, joined by a turn.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse import csr_array

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.lines import CentreLine
from qbiq_dagster.engine.partition.parameters import Parameters
from qbiq_dagster.geometry.segments import crossings, nearest_beyond, rectangles_along, unit
from qbiq_dagster.geometry.shapes import Array

ASKEW_PRICE = 2.2
USELESS_STRIP_M = 2.6
ON_GLASS_PRICE, BY_STRIP_PRICE = 4, 2.2  # for leaving a strip too narrow for a room, at a window or at a wall
HUGGING_M = 0.3  # a corridor this near a blind wall wastes nothing
SERVED_M = 8.5  # the most floor on one side that makes a corridor better value: the deepest band
UNSERVING_PRICE, SERVED_M_PER_PRICE = 1.7, 20  # so one with full bands costs half as much as one with none
FACET_COST = 1e-3  # going on along an arc is no turn, but an edge of the graph must cost something
GLANCING = math.radians(40)  # a corridor that meets an arc at less than this leaves a sharp wedge
GLANCING_TURNS = 5  # what such a meeting costs


@dataclass(frozen=True)
class Graph:
    points: Array  # of each station
    junction: Array  # shared by the stations at one point
    doors: Array  # the station of each of the floor's doors
    edges: Array  # pairs of stations: the stretches, then the turns
    cost: Array
    length: Array
    line: Array  # of each stretch
    heading: Array  # of each stretch
    faces: csr_array  # stretch by sample: the sample lies square off the stretch and within reach
    reaches: csr_array  # the same, round the stretch's ends too


def _stations(site: Site, lines: list[CentreLine], doors: Array) -> tuple[Array, Array, Array, Array]:
    """Each station's point, line and junction, and the pairs of stations at which lines cross."""
    angle, offset, start, end = np.array([(line.angle, line.offset, line.start, line.end) for line in lines]).T
    first, second = np.triu_indices(len(lines), 1)
    sine = np.sin(angle[second] - angle[first])
    first, second, sine = (each[np.abs(sine) > math.sin(math.radians(0.3))] for each in (first, second, sine))
    heading = unit(angle)
    points = (heading[second] * offset[first, None] - heading[first] * offset[second, None]) / sine[:, None]
    keep = shapely.contains_xy(site.planned, *points.T)
    for side in (first, second):
        along = (points * heading[side]).sum(axis=1)
        keep &= (along >= start[side]) & (along <= end[side])
    count = int(keep.sum())
    points = np.concatenate([doors, points[keep], points[keep]])
    line = np.concatenate([np.arange(len(doors)), first[keep], second[keep]])
    junction = np.unique(np.round((points - points[0]) @ (1, 1j), 3), return_inverse=True)[1]
    return points, line, junction, len(doors) + np.stack([np.arange(count), count + np.arange(count)], axis=1)


def _served(
    site: Site, parameters: Parameters, ends: Array, heading: Array, left: Array, right: Array
) -> tuple[csr_array, csr_array]:
    """The samples that each stretch faces, and those that it reaches, given how far the floor goes to either side."""
    farthest = max(parameters.lit_reach_m, parameters.dark_reach_m)
    boxes = shapely.box(*(ends.min(axis=1) - farthest).T, *(ends.max(axis=1) + farthest).T)
    stretch, sample = site.sample_tree.query(boxes)
    start, end = (ends @ (1, 1j)).T
    seen = ((site.samples @ (1, 1j))[sample] - start[stretch]) / (heading @ (1, 1j))[stretch]
    past_end = np.maximum(np.maximum(-seen.real, seen.real - np.abs(end - start)[stretch]), 0)
    reach = np.where(site.lit(site.samples), parameters.lit_reach_m, parameters.dark_reach_m)[sample]
    reaches = (
        (past_end**2 + seen.imag**2 < reach**2) & (seen.imag < left[stretch] + 1) & (-seen.imag < right[stretch] + 1)
    )

    def matrix(keep: Array) -> csr_array:
        rows = np.searchsorted(stretch[keep], np.arange(len(ends) + 1))
        return csr_array((np.ones(rows[-1]), sample[keep], rows), shape=(len(ends), len(site.samples)))

    return matrix(reaches & (past_end == 0)), matrix(reaches)


def _turn_costs(parameters: Parameters, lines: list[CentreLine], pairs: Array) -> Array:
    """For each pair of lines that cross."""
    angles, on_arc = np.array([(line.angle, line.on_arc) for line in lines])[pairs].T
    glancing = on_arc.any(axis=0) & (np.abs(np.sin(angles[0] - angles[1])) < math.sin(GLANCING))
    return np.where(on_arc.all(axis=0), FACET_COST, parameters.turn_m * np.where(glancing, GLANCING_TURNS, 1))


def build_graph(site: Site, parameters: Parameters, lines: list[CentreLine], doors: Array) -> Graph:
    points, line_of, junction, turns = _stations(site, lines, doors)
    half = parameters.corridor_m / 2
    headings = unit(np.array([line.angle for line in lines]))
    order = np.lexsort(((points * headings[line_of]).sum(axis=1), line_of))
    stretches = np.stack([order[:-1], order[1:]], axis=1)
    stretches = stretches[line_of[stretches[:, 0]] == line_of[stretches[:, 1]]]

    heading = headings[line_of[stretches[:, 0]]]
    ends = points[stretches]
    length = np.hypot(*(ends[:, 1] - ends[:, 0]).T)
    # A corridor may meet its door's wall askew, so the first step from a door is not tested.
    at_door = np.where(stretches < len(doors), np.minimum(0.45, length / 2)[:, None], -1e-3)
    body = rectangles_along(ends + (at_door * (1, -1))[..., None] * heading[:, None], half - 0.01, half - 0.01)
    fits = shapely.contains(site.roomy, body)
    stretches, heading, ends, length = stretches[fits], heading[fits], ends[fits], length[fits]

    middle, normal = ends.mean(axis=1), heading @ np.array([[0, 1], [-1, 0]])
    across = crossings(middle, normal, site.segments)
    left, right = nearest_beyond(across), nearest_beyond(-across)
    price = np.array([line.price for line in lines])[line_of[stretches[:, 0]]]
    own, along = np.array([line.own for line in lines])[line_of[stretches[:, 0]]], (middle * heading).sum(axis=1)
    price *= np.where((along < own[:, 0]) | (along > own[:, 1]), ASKEW_PRICE, 1)
    for gap, side in ((left, normal), (right, -normal)):
        narrow = gap - half < USELESS_STRIP_M
        glass = site.on_glass(middle + side * np.minimum(gap, 99)[:, None])
        price *= np.where(
            narrow & glass, ON_GLASS_PRICE, np.where(narrow & (gap - half > HUGGING_M), BY_STRIP_PRICE, 1)
        )

    left_reach = np.array([line.left_reach_m for line in lines])[line_of[stretches[:, 0]]]
    faces, reaches = _served(site, parameters, ends, heading, np.minimum(left, left_reach), right)
    served_m = np.minimum(left, SERVED_M) + np.minimum(right, SERVED_M)

    corners = shapely.points(points[turns[:, 0]])
    turns = np.delete(turns, site.column_tree.query(corners, predicate="dwithin", distance=half - 0.01)[0], axis=0)
    return Graph(
        points=points,
        junction=junction,
        doors=np.arange(len(doors)),
        edges=np.concatenate([stretches, turns]),
        cost=np.concatenate(
            [
                length * price * (UNSERVING_PRICE - served_m / SERVED_M_PER_PRICE) + 1e-3,
                _turn_costs(parameters, lines, line_of[turns]),
            ]
        ),
        length=np.concatenate([length, np.zeros(len(turns))]),
        line=line_of[stretches[:, 0]],
        heading=heading,
        faces=faces,
        reaches=reaches,
    )
