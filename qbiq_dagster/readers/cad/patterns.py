"""Lines that fill an area and bound nothing: tiles, ceiling grids and exploded hatching."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.segments import dot, segments_of_each
from qbiq_dagster.readers.cad.segments import Segments

CROWD = 100  # segments of like length, in a square as wide as they are long; no wall or stair has so many
MOST_CROWDED_PAIRS = 250_000  # time and memory go by pairs, and this many take seconds
LEAST_TILES = 4  # in a row
MOST_GRID_LINES = 3_000  # the longest are tried
SQUARE = 0.03  # the cosine of the least angle that counts as a right one


def crowded(lines: NDArray[Any]) -> NDArray[np.bool_]:
    """Which lines lie too thickly to be compared with each other. None do, if comparing them all would be quick."""
    ends, owner = segments_of_each(lines)
    segments = Segments(ends)
    octave = np.ceil(np.log2(segments.lengths))
    x, y = np.floor(segments.middles / 2 ** octave[:, None]).T
    order = np.lexsort((x, y, octave))
    is_first = np.diff(np.column_stack([x, y, octave])[order], axis=0, prepend=np.inf).any(axis=1)
    cell = np.cumsum(is_first) - 1
    counts = np.bincount(cell)
    is_crowded = np.zeros(len(lines), dtype=bool)
    if np.sum(counts[counts > CROWD] ** 2) > MOST_CROWDED_PAIRS:
        members = order[counts[cell] > CROWD]
        is_crowded[owner[members]] = True
        crowd = np.unique(cell[counts[cell] > CROWD], return_inverse=True)[1]
        areas = shapely.convex_hull(shapely.multilinestrings(segments[members].lines, indices=crowd))
        is_crowded |= shapely.covers(shapely.union_all(areas), lines)  # the odd shorter line of the same hatching
    return is_crowded


def tiling(lines: NDArray[Any]) -> NDArray[np.bool_]:
    """Which lines cross others squarely at even steps, and are crossed by them in the same way."""
    straight = np.flatnonzero(shapely.get_num_points(lines) == 2)
    straight = straight[np.argsort(-shapely.length(lines[straight]), kind="stable")[:MOST_GRID_LINES]]
    segments = Segments.of(lines[straight])
    pairs = shapely.STRtree(segments.lines).query(segments.lines, predicate="crosses")
    line, other = pairs[:, np.abs(dot(*segments.along[pairs])) < SQUARE]
    stations = dot(segments.middles[other], segments.along[line])
    is_even = np.zeros(len(segments), dtype=bool)
    for index in np.flatnonzero(np.bincount(line) >= LEAST_TILES):
        steps = np.diff(np.sort(stations[slice(*np.searchsorted(line, [index, index + 1]))]))
        is_even[index] = np.mean(np.abs(steps - np.median(steps)) < 0.05 * np.median(steps)) > 0.8
    # A handrail crosses treads evenly, but nothing crosses the treads so.
    is_grid = np.bincount(line, is_even[other], len(segments)) >= LEAST_TILES
    return np.isin(np.arange(len(lines)), straight[is_grid])
