"""Escape from a floor that is let as suites: from every seat, through its suite's doors, to the stairs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely
from shapely import LineString, Polygon

from qbiq_dagster.assess.corridors import Circulation
from qbiq_dagster.assess.doubts import doubted
from qbiq_dagster.assess.escape import measure_escape
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.verdict import judge
from qbiq_dagster.geometry.walks import CELL_M, route
from qbiq_dagster.model.brief import Brief, SpaceRequest
from qbiq_dagster.model.escape import IBC_UNSPRINKLERED, RuleSet, Verdict
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout, Piece, Space
from qbiq_dagster.model.leasing import SuiteCut
from qbiq_dagster.model.results import Entry

UNWALKED = "A suite has no layout, or no walk was found from it to a stair."
WALK_RULES = ("longest_walk", "common_path")


class StoreyEscape(NamedTuple):
    verdict: Verdict
    unsprinklered: Verdict
    routes: tuple[LineString | None, ...]  # each suite's longest
    walks_m: tuple[float | None, ...]


def dead_end_m(floor: Floor, corridor: Polygon) -> float | None:
    return Circulation(Scene(floor, Brief(0), Layout((corridor,), (), ()))).dead_end_m(floor.free)


def storey_escape(walled: Floor, cut: SuiteCut, entries: Sequence[Entry | None], rules: RuleSet) -> StoreyEscape:
    """Widths and dead ends are the common corridor's. Those inside a suite are its own job's to check."""
    scene = Scene(walled, *_together(cut, [entry for entry in entries if entry]))
    escape = measure_escape(scene, Circulation(scene))
    storeys = tuple(replace(each, on_common_corridor=False) for each in escape.suites)
    walks = [
        _longest_walk(scene, suite.polygon) if entry and walled.ways_out else (None, None)
        for suite, entry in zip(cut.suites, entries)
    ]
    routes, walks_m = zip(*walks)

    def judged(by: RuleSet) -> Verdict:
        verdict = judge(replace(escape, suites=storeys), by)
        checks = (
            replace(check, doubt=UNWALKED) if None in walks_m and check.rule in WALK_RULES and check.passed else check
            for check in verdict.checks
        )
        verdict = replace(verdict, checks=tuple(checks))
        return doubted(verdict) if walled.doubts else verdict

    return StoreyEscape(judged(rules), judged(IBC_UNSPRINKLERED), routes, walks_m)


def _together(cut: SuiteCut, entries: Sequence[Entry]) -> tuple[Brief, Layout]:
    """The suites' briefs and layouts as one, with their lines and desks numbered on."""
    lines, spaces, pieces = list[SpaceRequest](), list[Space](), list[Piece]()
    for entry in entries:
        layout, desks = entry.alternative.layout, 1 + max((piece.desk or 0 for piece in pieces), default=0)
        spaces += [
            each if each.request is None else replace(each, request=each.request + len(lines)) for each in layout.spaces
        ]
        pieces += [each if each.desk is None else each._replace(desk=each.desk + desks) for each in layout.pieces]
        lines += entry.brief.spaces
    return Brief(None, tuple(lines)), Layout((cut.corridor,), tuple(spaces), tuple(pieces))


def _longest_walk(scene: Scene, suite: Polygon) -> tuple[LineString | None, float | None]:
    ways, (to_exit, onward) = scene.walkways, scene.to_exit
    starts = scene.occupied + ways.everywhere
    starts = starts[shapely.contains_xy(suite, starts.points) & np.isfinite(starts.walks(to_exit))]
    seats = scene.occupied[shapely.contains_xy(suite, scene.occupied.points)]
    if not len(starts.node) or not np.isfinite(seats.walks(to_exit)).all():
        return None, None
    worst = int(starts.walks(to_exit).argmax())
    steps = ways.points(route(onward, starts.node[worst]))
    return LineString([starts.points[worst], *steps]).simplify(CELL_M / 2), float(starts.walks(to_exit)[worst])
