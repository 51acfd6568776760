"""The stretches of the outline that have windows in them."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.readers.cad.roles import UNKNOWN, WALLS
from qbiq_dagster.readers.cad.rooms import SAMPLE_M, Rooms, samples
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.sketch import Sketch

REACH_M = (-0.45, 1.1)  # from the inner face, outward
MULLION_M = 0.35
LEAST_WINDOW_M = 0.5
OFF_FACE_M = 0.06
SAME_LINE_M = 0.012
LEAST_SHARE = 0.08  # of the outline; with less, the drawing evidently leaves its glazing out


def bare_glass(sketch: Sketch, rooms: Rooms, shape: Polygon, *, inside: bool) -> NDArray[Any]:
    """Where no layer names glass: the stretches of the wall round this shape that have a line between their faces."""
    edges = Segments.of(shapely.orient_polygons(shape, exterior_cw=not inside).exterior)
    starts, edge = samples(edges)
    along, left = edges.along[edge], edges.left[edge]
    depth = np.median(rooms.wall_samples(shape, inside=inside)[1]) + OFF_FACE_M
    probes = shapely.linestrings(np.stack([starts - OFF_FACE_M * left, starts + depth * left], axis=1))
    lines = Segments.of(sketch.of(UNKNOWN, *WALLS))
    probe, line = shapely.STRtree(lines.lines).query(probes, predicate="intersects")
    turn = cross(lines.along[line], left[probe])
    probe, line, turn = (each[np.abs(turn) > 0.98] for each in (probe, line, turn))
    depths = cross(lines.along[line], lines.middles[line] - starts[probe]) / turn
    apart = np.diff(np.sort(10 * probe + depths), prepend=-1) > SAME_LINE_M  # in order of probe, then of depth
    is_glazed = np.bincount(np.sort(probe), apart, len(starts)) > 2
    reach = along * SAMPLE_M / 2
    return shapely.linestrings(np.stack([starts - reach, starts + reach], axis=1)[is_glazed])


def find_windows(outline: BaseGeometry, glass: NDArray[Any]) -> list[LineString]:
    panes = Segments.of(glass)
    panes = panes[panes.lengths > 0.15]
    edges = Segments.of(shapely.get_rings(shapely.get_parts(shapely.orient_polygons(outline, exterior_cw=True))))
    pieces = []
    for start, along, outward, length in zip(edges.ends[:, 0], edges.along, edges.left, edges.lengths):
        depth = (panes.middles - start) @ outward
        facing = (np.abs(cross(panes.along, along)) < 0.2) & (depth > REACH_M[0]) & (depth < REACH_M[1])
        spans = np.clip(np.sort((panes.ends[facing] - start) @ along, axis=1), 0, length)
        for low, high in _merged(spans[spans[:, 1] > spans[:, 0]]):
            low, high = (0 if low < MULLION_M else low), (length if high > length - MULLION_M else high)
            pieces.append(LineString(np.round([start + low * along, start + high * along], 4)))
    windows = [
        line
        for line in shapely.get_parts(shapely.line_merge(shapely.MultiLineString(pieces)))
        if line.length >= LEAST_WINDOW_M
    ]
    return windows if sum(window.length for window in windows) >= LEAST_SHARE * outline.length else []


def _merged(spans: NDArray[np.float64]) -> list[list[float]]:
    merged: list[list[float]] = []
    for low, high in sorted(spans.tolist()):
        if merged and low <= merged[-1][1] + MULLION_M:
            merged[-1][1] = max(merged[-1][1], high)
        else:
            merged.append([low, high])
    return merged
