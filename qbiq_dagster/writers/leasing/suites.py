"""A floor that is cut into suites, drawn: who has what, furnished, and the ways to the stairs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import shapely
from shapely import Point, Polygon

from qbiq_dagster.model.leasing import Split
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.hatching import hatch
from qbiq_dagster.writers.drawing.marks import Door, Label, Shapes
from qbiq_dagster.writers.drawing.plan import HATCH_MM, Drawing, draw_plan, escape_plan
from qbiq_dagster.writers.drawing.shell import OPENING_M, Shell, draw_shell, on_edge
from qbiq_dagster.writers.drawing.style import Style, mixed
from qbiq_dagster.writers.units import Units

COMMON = Style("A-AREA-CIRC", "#fbe9b7", key="Common corridor")
POCKET = Style("A-AREA-PATT", None, "#a8321f", 0.18, key="Not let")
NAME_MM, AREA_MM = 4.6, 3.4
DOT_MM = 1.0


def suite_colours(study: Split) -> list[str]:
    return [colour for colour, _ in zip(cycle(style.TEAM_COLOURS), study.cut.suites)]


def _shell(study: Split) -> Shell:
    shell = draw_shell(replace(study.walled, cores=study.floor.cores), squared=True)
    lines = [line for pocket in study.cut.pockets for line in hatch(pocket, shell.sheet, HATCH_MM * shell.pen)]
    return replace(shell, under=(*shell.under, *[Shapes(POCKET, lines)] * bool(lines)))


def _doors(study: Split) -> Iterator[Door]:
    """They open into their suites, so that none stands across the corridor."""
    for suite in study.cut.suites:
        for door in suite.doors:
            at, out = on_edge(suite.polygon, door)
            half = OPENING_M / 2 * out[::-1] * (-1, 1)
            yield Door(tuple(at - half), tuple(at + half), tuple(at - half - OPENING_M * out), -1)


def key_plan(study: Split, units: Units) -> Drawing:
    shell, cut = _shell(study), study.cut
    fills, labels = [Shapes(COMMON, cut.corridor)], []
    for each, suite, share, colour in zip(study.premises, cut.suites, cut.shares, suite_colours(study)):
        fills.append(Shapes(Style("A-AREA", mixed(colour, style.PAPER, 0.72)), suite.polygon))
        lines = ((each.name, NAME_MM, 2.6), (f"{units.area(suite.polygon.area)} · {share:.0%}", AREA_MM, -2.6))
        middle, radius_m = _middle(suite.polygon)
        pen = min(max(shell.pen, (shell.bounds[2] - shell.bounds[0]) / 200), radius_m / 10)
        labels += [
            Label(text, *(middle.coords[0] + up * pen * shell.sheet.axes[1]), size * pen, shell.sheet.angle)
            for text, size, up in lines
        ]
    return Drawing(shell, fills, doors=list(_doors(study)), labels=labels)


def _middle(suite: Polygon) -> tuple[Point, float]:
    radius = shapely.maximum_inscribed_circle(suite, 0.1)
    roomy = suite.buffer(-0.9 * radius.length)
    return shapely.get_point(shapely.shortest_line(roomy, suite.centroid), 0), radius.length


def furnished_plan(study: Split, units: Units) -> Drawing:
    """Every suite's best layout, on the one floor."""
    drawings = [
        draw_plan(each.results.floor, each.best.alternative, units, squared=True)
        for each in study.premises
        if each.results and each.best
    ]

    def joined(part: str) -> list:  # type: ignore[type-arg]
        return [mark for drawing in drawings for mark in getattr(drawing, part)]

    return Drawing(
        _shell(study),
        [*joined("fills"), Shapes(COMMON, study.cut.corridor)],
        [piece._replace(team=None) for piece in joined("pieces")],
        [*joined("doors"), *_doors(study)],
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
