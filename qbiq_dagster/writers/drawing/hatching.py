"""Lines drawn across an area: the treads of a stair, the cross of a lift, the hatch on spare floor."""

from math import pi
from typing import Any

import numpy as np
import shapely
from shapely import LineString, Polygon

from qbiq_dagster.geometry.shapes import Frame

TREAD_M = 0.28
TWO_FLIGHTS_M = 2.0  # a stair this wide is drawn as turning on a landing


def _own_frame(area: Polygon) -> tuple[Frame, float, float]:
    """At a corner of the rectangle round it, with x along the longer side, and the lengths of both sides."""
    corners = shapely.get_coordinates(shapely.orient_polygons(shapely.oriented_envelope(area)))
    sides = np.hypot(*np.diff(corners[:3], axis=0).T)
    first = int(sides.argmax())
    return Frame.along(corners[first], corners[first + 1]), sides.max(), sides.min()


def _within(area: Polygon, frame: Frame, strokes: Any) -> list[LineString]:
    lines = shapely.linestrings(frame.to_floor(np.reshape(strokes, (-1, 2, 2))))
    parts = shapely.get_parts(shapely.intersection(lines, area))
    return list(parts[shapely.length(parts) > 0])


def treads(stair: Polygon) -> list[LineString]:
    """A symbol: the source gives only the outline."""
    frame, length, width = _own_frame(stair)
    landing = min(width / 2, length / 4) if width > TWO_FLIGHTS_M else 0.0
    stops = np.linspace(landing, length - landing, max(2, round((length - 2 * landing) / TREAD_M) + 1))
    well = [(landing, width / 2, length - landing, width / 2)] * bool(landing)
    return _within(stair, frame, [*((x, 0, x, width) for x in stops), *well])


def cross(lift: Polygon) -> list[LineString]:
    frame, length, width = _own_frame(lift)
    return _within(lift, frame, [(0, 0, length, width), (0, width, length, 0)])


def hatch(area: Polygon, sheet: Frame, spacing: float) -> list[LineString]:
    frame = Frame(0, 0, sheet.angle + pi / 4)
    left, low, right, high = frame.localised(area).bounds
    return _within(area, frame, [(left, y, right, y) for y in np.arange(low, high, spacing)])
