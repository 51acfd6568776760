"""The stretches of the outline that have windows in them."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.readers.cad.segments import Segments

REACH_M = (-0.45, 1.1)  # from the inner face, outward
MULLION_M = 0.35
LEAST_WINDOW_M = 0.5
LEAST_SHARE = 0.08  # of the outline; with less, the drawing evidently leaves its glazing out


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
