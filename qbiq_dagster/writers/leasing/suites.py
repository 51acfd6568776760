"""A floor that is cut into suites, drawn: who has what, furnished, and the ways to the stairs."""

from dataclasses import replace
from itertools import cycle
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import largest_part
from qbiq_dagster.model.leasing import Split
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.hatching import hatch
from qbiq_dagster.writers.drawing.marks import Label, Shapes
from qbiq_dagster.writers.drawing.plan import HATCH_MM, Drawing, draw_plan, escape_plan
from qbiq_dagster.writers.drawing.shell import BuildingShell, door_arrow, draw_shell, on_edge
from qbiq_dagster.writers.drawing.style import Style, mixed
from qbiq_dagster.writers.fonts import text_width
from qbiq_dagster.writers.units import Units

COMMON = Style("A-AREA-CIRC", "#f6c667", key="Common corridor")
SUITE_DOOR = Style(style.WAY_IN.layer, style.INK, key="Door of a suite")
POCKET = Style("A-AREA-PATT", None, "#a8321f", 0.18, key="Not let")
NAME_MM, AREA_MM = 4.6, 3.4
DOT_MM = 1.0
SPOTS = 40j  # each way across a suite, that are tried for its name


def suite_colours(study: Split) -> list[str]:
    return [colour for colour, _ in zip(cycle(style.TEAM_COLOURS), study.cut.suites)]


def _shell(study: Split) -> BuildingShell:
    shell = draw_shell(replace(study.walled, cores=study.floor.cores), squared=True)
    lines = [line for pocket in study.cut.pockets for line in hatch(pocket, shell.sheet, HATCH_MM * shell.pen)]
    under = (*shell.under, *[Shapes(POCKET, lines)] * bool(lines))
    return replace(shell, under=under, over=(*shell.over, *_doors(study)))


def _doors(study: Split) -> list[Shapes]:
    """An arrow into each suite at each of its doors. No leaf is drawn, since its swing is not planned."""
    inward = [(door.coords[0], -on_edge(suite.polygon, door)[1]) for suite in study.cut.suites for door in suite.doors]
    return [Shapes(SUITE_DOOR, [door_arrow(np.array(at) - 0.75 * way, way, inward=False) for at, way in inward])]


def key_plan(study: Split, units: Units) -> Drawing:
    shell, cut = _shell(study), study.cut
    fills, labels = [Shapes(COMMON, cut.corridor)], []
    for each, suite, share, colour in zip(study.premises, cut.suites, cut.shares, suite_colours(study)):
        fills.append(Shapes(Style("A-AREA", mixed(colour, style.PAPER, 0.72)), suite.polygon))
        clear = suite.polygon.difference(shapely.union_all(study.floor.columns))
        labels += _named(clear, each.name, f"{units.area(suite.polygon.area)} · {share:.0%}", shell)
    return Drawing(shell, fills, labels=labels)


def _named(clear: BaseGeometry, name: str, figures: str, shell: BuildingShell) -> list[Label]:
    """Two lines, as large as will stand clear, and as far from the suite's walls as they can."""
    left, low, right, high = (local := shell.sheet.localised(clear)).bounds
    spots = np.mgrid[left:right:SPOTS, low:high:SPOTS].reshape(2, -1).T
    for shrink in (1, 0.8, 0.6, 0.45, 0.3):
        pen = shrink * max(shell.pen, (shell.bounds[2] - shell.bounds[0]) / 200)
        half = pen * np.array([AREA_MM * text_width(figures) / 2 + 1, NAME_MM + 1])
        if (fits := shapely.contains(local, shapely.box(*(spots - half).T, *(spots + half).T))).any():
            spots = spots[fits]
            break
    walls = shapely.get_exterior_ring(largest_part(local))
    x, y = spots[np.argmax(shapely.distance(walls, shapely.points(spots)) - norm(spots - local.centroid.coords[0]) / 4)]
    return [
        Label(text, *shell.sheet.point(x, y + up * pen), size * pen, shell.sheet.angle)
        for text, size, up in ((name, NAME_MM, 2.4), (figures, AREA_MM, -2.6))
    ]


def furnished_plan(study: Split, units: Units) -> Drawing:
    """Every suite's best layout, on the one floor."""
    drawings = [
        draw_plan(each.results.floor, each.best.alternative, units, squared=True)
        for each in study.premises
        if each.results and each.best
    ]

    def joined(part: str) -> list[Any]:
        return [mark for drawing in drawings for mark in getattr(drawing, part)]

    return Drawing(
        _shell(study),
        [*joined("fills"), Shapes(COMMON, study.cut.corridor)],
        [piece._replace(team=None) for piece in joined("pieces")],
        joined("doors"),
        joined("walls"),
        plates=joined("plates"),
        labels=joined("labels"),
    )


def routes_plan(study: Split, furnished: Drawing) -> Drawing:
    routes = [route for route in study.routes if route]
    starts = shapely.buffer(shapely.get_point(routes, 0), DOT_MM * furnished.shell.pen) if routes else []
    marks = [
        mark
        for route, start in zip(routes, starts)
        for mark in (Shapes(style.ROUTE, route), Shapes(style.ROUTE_END, start))
    ]
    drawing = escape_plan(replace(furnished, overlays={"escape": marks}))
    return replace(drawing, fills=[*drawing.fills, Shapes(COMMON, study.cut.corridor)])
