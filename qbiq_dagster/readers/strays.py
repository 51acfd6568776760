"""Features of a floor file that are not on the floor."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from shapely import LineString
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.floor import WINDOW_REACH_M, Floor
from qbiq_dagster.readers.doors import finding_at

OUTER_WALL_M = 1.1  # the thickest: what is farther from the outline is not in it
STEP_M = 0.25


def without_strays(floor: Floor) -> Floor:
    """Windows drawn on the far face of the outer wall are brought to the outline, and what is beyond it is left out."""
    edge, findings, windows, assumed = floor.outline.boundary, [], [], floor.assumed
    for window, gap in zip(floor.windows, shapely.distance(edge, np.array(floor.windows, dtype=object))):
        if gap < WINDOW_REACH_M - 0.001:
            windows.append(window)
        elif gap <= OUTER_WALL_M and (moved := _brought_to(edge, window)).length:
            windows.append(moved)
            assumed += (moved,) * (window in assumed)
            sentence = f"The window at {{}} is {gap:.1f} m from the outline, and was moved onto it."
            findings.append(finding_at(window.centroid, "window_moved", sentence, None))
        else:
            sentence = "The window at {} is not along the outline, and is not used."
            findings.append(finding_at(window.centroid, "window_unused", sentence, None, "unused"))
    kept: dict[str, Any] = {}
    for field in ("cores", "columns", "walls"):
        shapes = np.array(getattr(floor, field), dtype=object)
        near = shapely.dwithin(floor.outline, shapes, OUTER_WALL_M)
        kept[field] = tuple(shapes[near])
        if not near.all():
            sentence = f"Of the {field}, {(~near).sum()} outside the floor are not used, such as the one at {{}}."
            findings.append(finding_at(shapes[~near][0].centroid, "outside_floor", sentence, None, "unused"))
    neighbours = tuple(each for each in floor.neighbours if each in kept["cores"])
    return replace(floor, windows=tuple(windows), assumed=assumed, neighbours=neighbours, **kept).noting(*findings)


def _brought_to(edge: BaseGeometry, window: LineString) -> LineString:
    """The stretch of the edge that faces the window's near part."""
    near = shapely.get_parts(shapely.line_merge(window.intersection(edge.buffer(OUTER_WALL_M + 0.001))))
    longest = max(near, key=lambda part: part.length, default=window)
    points = shapely.points(shapely.get_coordinates(longest.segmentize(STEP_M)))
    return LineString(shapely.get_point(shapely.shortest_line(edge, points), 0)).simplify(0.001)
