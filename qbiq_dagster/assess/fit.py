"""Asked against placed."""

from collections.abc import Sequence

import numpy as np

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.results import BriefLine


def count_placed(scene: Scene) -> tuple[int, ...]:
    """The spaces placed for each line of the brief. A spare one counts for a line that is short, if it would do."""
    lines, spaces = scene.brief.spaces, scene.layout.spaces
    placed = np.bincount([space.request for space in spaces if space.request is not None], minlength=len(lines))
    chairs = scene.count_by_space(scene.is_chair)
    for space, seats in zip(spaces, chairs):
        if space.request is not None:
            continue
        for number, line in enumerate(lines):
            if line.type == space.type and placed[number] < line.count:
                standard = line.standard
                if standard.least_m2 <= space.polygon.area <= standard.most_m2 and seats >= standard.seats:
                    placed[number] += 1
                    break
    return tuple(placed.tolist())


def count_lines(alternative: Alternative, brief: Brief) -> list[BriefLine]:
    desks = alternative.figures.desks
    lines = [BriefLine("desks", "Open-plan desks", brief.desks, desks, desks >= (brief.desks or 0))]
    for request, placed in zip(brief.spaces, alternative.placed):
        lines.append(BriefLine("space", request.standard.label, request.count, placed, placed >= request.count))
    return lines


def limit_lines(brief: Brief, cost: float, weeks: float) -> list[BriefLine]:
    lines = []
    if brief.max_cost is not None:
        lines.append(BriefLine("cost", "Cost, at most", brief.max_cost, cost, cost <= brief.max_cost))
    if brief.max_weeks is not None:
        lines.append(BriefLine("weeks", "Weeks to build, at most", brief.max_weeks, weeks, weeks <= brief.max_weeks))
    return lines


def shortfall(lines: Sequence[BriefLine]) -> float:
    """The sum of the shares by which lines are missed; 0 when the brief is met.

    The desks weigh as much as all the lines of spaces together, so a lost room does not outweigh a lost team.
    """
    spaces = max(1, sum(line.kind == "space" for line in lines))
    return sum(
        abs(line.placed - line.asked) / max(line.asked, 1) / (spaces if line.kind == "space" else 1)
        for line in lines
        if not line.met and line.asked is not None
    )
