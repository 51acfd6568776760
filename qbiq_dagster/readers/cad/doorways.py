"""The openings that a drawing's doors stand in."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.readers.cad.roles import WALLS
from qbiq_dagster.readers.cad.shapes import clusters, hull, sides
from qbiq_dagster.readers.cad.sketch import Sketch

LEAF_M = (0.55, 1.5)
OPENING_M = (0.6, 4.5)


def hinges(sketch: Sketch) -> NDArray[Any]:
    """Those of the swings that are as wide as a door."""
    widths = sketch.swings.widths
    return shapely.points(sketch.swings.hinges[(widths > LEAF_M[0]) & (widths < LEAF_M[1])])


def thresholds(sketch: Sketch) -> NDArray[Any]:
    """Each swinging leaf as a line where it stands when shut."""
    swings = sketch.swings.where((sketch.swings.widths > LEAF_M[0]) & (sketch.swings.widths < LEAF_M[1]))
    tips = shapely.points(swings.tips.reshape(-1, 2))
    # A shut leaf ends at a jamb or at its twin; an open one is the one that is drawn.
    walls = shapely.STRtree(sketch.of(*WALLS, "window", "column"))
    held = np.zeros(len(tips), dtype=bool)
    held[walls.query(tips, predicate="dwithin", distance=0.12)[0]] = True
    tip, other = shapely.STRtree(tips).query(tips, predicate="dwithin", distance=0.12)
    held[tip[np.hypot(*(swings.hinges[tip // 2] - swings.hinges[other // 2]).T) > LEAF_M[0]]] = True
    shut = np.argmax(held.reshape(-1, 2) - 1.5 * swings.has_leaf, axis=1)
    return shapely.linestrings(np.stack([swings.hinges, swings.tips[np.arange(len(shut)), shut]], axis=1))


def outside_swings(sketch: Sketch, *roles: str) -> NDArray[Any]:
    """The lines of these roles, less the arcs and open leaves of doors."""
    lines, swings = sketch.of(*roles), sketch.swings.where(sketch.swings.widths < LEAF_M[1])
    far_corner = swings.tips.sum(axis=1) - swings.hinges
    swept = shapely.polygons(np.stack([swings.hinges, swings.tips[:, 0], far_corner, swings.tips[:, 1]], axis=1))
    inside = shapely.STRtree(lines).query(shapely.buffer(swept, 0.12, join_style="mitre"), predicate="contains")[1]
    return np.delete(lines, inside)


def doorways(sketch: Sketch) -> NDArray[Any]:
    """One shape for each door, a pair of leaves counting as one."""
    parts = np.concatenate([thresholds(sketch), outside_swings(sketch, "door")])
    parts = parts[shapely.length(parts) > 0.1]  # not the ironmongery
    shapes = [hull(group) for group in clusters(parts, 0.15)]
    return np.array([shape for shape in shapes if OPENING_M[0] <= sides(shape)[1] <= OPENING_M[1]], dtype=object)
