"""What stands round a plan: its scale bar, north arrow and overall dimensions, in the coordinates of the sheet."""

from itertools import pairwise
from math import pi
from typing import NamedTuple

import shapely
from shapely import LineString, Point, Polygon

from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.marks import Bounds, Label, Shapes, label_from
from qbiq_dagster.writers.drawing.shell import BuildingShell
from qbiq_dagster.writers.units import Units

BAR_STOPS = (0.5, 1, 2, 5, 10, 20, 50, 100, 200)
BAR_BAND_MM = 12  # the strip below the plan
DIMENSION_BAND_MM = 6  # and those above it and to its left


class Margin(NamedTuple):
    shapes: list[Shapes]
    labels: list[Label]
    bounds: Bounds  # of the plan with this margin


def _pen(shell: BuildingShell) -> float:
    """Legible when all of a large floor is in view."""
    return max(shell.pen, (shell.bounds[2] - shell.bounds[0]) / 400)


def scale_bar(shell: BuildingShell, units: Units) -> Margin:
    (left, low, right, high), pen = shell.bounds, _pen(shell)
    room = max((right - left) / 4, 25 * pen) / units.metres
    stops = [0, *[each for each in BAR_STOPS if each <= room][-3:]]
    xs = [left + 2 * pen + stop * units.metres for stop in stops]
    shapes = [
        Shapes(style.FRAME if part % 2 else style.BAR, shapely.box(start, low - 5 * pen, end, low - 4 * pen))
        for part, (start, end) in enumerate(pairwise(xs))
    ]
    labels = [Label(f"{stop:g}", x, low - 7.5 * pen, 2.2 * pen, layer=style.BAR.layer) for stop, x in zip(stops, xs)]
    labels.append(label_from(units.name("m"), xs[-1] + labels[-1].width / 2 + 0.7 * pen, low - 7.5 * pen, 2.2 * pen))
    return Margin(shapes, labels, (left, low - BAR_BAND_MM * pen, max(right, xs[-1] + 22 * pen), high))


def plan_margin(shell: BuildingShell, units: Units) -> Margin:
    shapes, labels, (left, low, right, high) = scale_bar(shell, units)
    pen = _pen(shell)
    for its_shapes, its_labels in (_north(shell, right - 7 * pen, low + 6 * pen), _dimensions(shell, units)):
        shapes, labels = shapes + its_shapes, labels + its_labels
    return Margin(shapes, labels, (left - DIMENSION_BAND_MM * pen, low, right, high + DIMENSION_BAND_MM * pen))


def _north(shell: BuildingShell, x: float, y: float) -> tuple[list[Shapes], list[Label]]:
    """North is taken to be the floor's own +y."""
    pen, dial = _pen(shell), Frame(x, y, -shell.sheet.angle)
    needle = Polygon(
        [dial.point(pen * across, pen * up) for across, up in ((0, 2.8), (-1.4, -2.2), (0, -1.2), (1.4, -2.2))]
    )
    shapes = [Shapes(style.FRAME, Point(x, y).buffer(2.9 * pen, quad_segs=8)), Shapes(style.BAR, needle)]
    return shapes, [Label("N", *dial.point(0, 4.4 * pen), 2.2 * pen, layer=style.BAR.layer)]


def _dimensions(shell: BuildingShell, units: Units) -> tuple[list[Shapes], list[Label]]:
    """Between the inner faces of the outer wall."""
    pen, (west, south, east, north) = _pen(shell), shell.inside
    lines, labels = [], []
    for frame, length in (
        (Frame(west, shell.bounds[3] + 2 * pen, 0), east - west),
        (Frame(shell.bounds[0] - 2 * pen, south, pi / 2), north - south),
    ):
        strokes = [((-pen, 0.0), (length + pen, 0.0))]
        for end in (0, length):
            strokes += [((end, -2 * pen), (end, pen)), ((end - 0.7 * pen, -0.7 * pen), (end + 0.7 * pen, 0.7 * pen))]
        lines += [LineString([frame.point(*start), frame.point(*stop)]) for start, stop in strokes]
        at = frame.point(length / 2, 1.8 * pen)
        labels.append(Label(units.sides(length), *at, 2.2 * pen, frame.angle, layer=style.DIMENSION.layer))
    return [Shapes(style.DIMENSION, lines)], labels
