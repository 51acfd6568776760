"""Moves the walls between spaces: match offices, shut small gaps, meet mullions and columns, and line up.

What matters most is settled first, as limits that are kept if they leave a solution. The rest are pulls.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.chains import TOUCHING_M, Chain, Span, unrefined
from qbiq_dagster.engine.optimise.mullions import mullions_of
from qbiq_dagster.engine.optimise.quadratic import QuadraticProgramme
from qbiq_dagster.engine.partition.strips import Strips
from qbiq_dagster.engine.partition.subplans import Subplan
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.placement import Candidate
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import RECEPTION
from qbiq_dagster.model.floor import WINDOW_REACH_M

__all__ = ["GRADE_SHARE", "refined", "unrefined"]

CLOSE_UP_M = 2.5  # a shorter gap holds no desks, and is shut if it can be
LEAST_GAP_M = 1.2  # or else is made a way through
SHUT_M = 1e-3  # what the solver leaves of a gap that it has shut
SNAP_M = 0.55  # a wall is drawn to a column this near
TO_MULLION_M = 0.8  # and goes to the end of a window this near: half of a usual pane
GRADE_SHARE = 0.045  # offices of one grade are held this near to one area, so that they differ by under a tenth
GRADE_TRIALS = 16  # areas tried for each grade, about 2% apart
FLAW_LOSS = 0.3  # for a sliver or a missed mullion, as a share of that for an office that is off its grade's size
CORRECTIONS = 3  # solutions after the first, for rooms whose area has changed by sliding along a slanting wall
OFF_AREA_M2 = 0.02  # worth a correction
JOG_M = 1.15  # two wall ends nearer than this make a jog unless they line up
PARALLEL = 0.9999  # the cosine between two subplans that face opposite ways

# Weights of the pulls, for each square metre of a miss.
COLUMN_WEIGHT = 6.0
SIZE_WEIGHT = 8.0  # over the room's width, since a narrow room feels a miss more
GRADE_WEIGHT = 40.0  # likewise, for an office: its neighbours give way first
FREE_SIZE_WEIGHT = 0.3  # stores and zones take up the slack
STAY_WEIGHT = 1.0  # a reception was put where it sees the door


class Alignment(NamedTuple):
    """Walls of two subplans that are worth bringing into line."""

    at_back: bool
    across_m: float  # between their ends, along the walls
    within_m: float  # and sideways
    weight: float


BACK_TO_BACK = Alignment(True, 0.05, JOG_M, 60.0)
ACROSS_CORRIDOR = Alignment(False, 2.0, 0.3, 2.0)


def _walls(chain: Chain) -> Iterator[tuple[Span, int, int]]:
    """Each wall's span, its position, and the slice just inside it."""
    for span in chain.spans:
        yield span, span.left, span.placement.start
        yield span, span.left + 1, span.placement.stop - 1


def _near_columns(span: Span, x: float) -> list[float]:
    return [column for column in span.columns if abs(column - x) < SNAP_M]


def _meet_mullions(chain: Chain, mullions: Array, reach_m: float, keep_columns: bool) -> int:
    """Puts each wall that ends on the glass on the nearest mullion that it can reach. Counts those that reach none."""
    if not len(mullions):
        return 0
    strips, start, missed = chain.strips, chain.quadratic.start, 0
    backs = np.interp(mullions[:, 0], chain.cuts[:-1], strips.high[chain.slices])
    xs = mullions[np.abs(mullions[:, 1] - backs) < 2 * WINDOW_REACH_M, 0].tolist()
    for span, wall, at in _walls(chain):
        if not strips.glazed[at] or strips.high[at] > span.placement.far_m + TOUCHING_M:
            continue
        if keep_columns and _near_columns(span, start[wall]):
            continue
        near = sorted((abs(x - start[wall]), x) for x in xs if abs(x - start[wall]) <= reach_m)
        missed += bool(near) and not any(chain.try_at(wall, x) for _, x in near)
    return missed


def _hold(offices: Sequence[tuple[Chain, Span]], area_m2: float) -> list[Span]:
    """Those that can be held near this area."""
    band = (1 - GRADE_SHARE) * area_m2, (1 + GRADE_SHARE) * area_m2
    return [span for chain, span in offices if chain.try_area(span, *band)]


def _match_grade(quadratic: QuadraticProgramme, offices: Sequence[tuple[Chain, Span]]) -> None:
    """Holds them to the area that most can reach and that leaves fewest flaws, near the usual one among them."""
    least, most = offices[0][1].allowed_m2
    usual = float(np.clip(np.median([span.start[1] for _, span in offices]), least, most))
    areas = np.linspace(least / (1 - GRADE_SHARE), most / (1 + GRADE_SHARE), GRADE_TRIALS)
    best, least_loss, chains = usual, np.inf, {chain for chain, _ in offices}
    with quadratic.trial():
        flaws = sum(map(_tidy, chains))  # that no choice of area would mend
    for area in sorted([np.clip(usual, *sorted(areas[[0, -1]])), *areas], key=lambda area: abs(area - usual)):
        with quadratic.trial():
            loss: float = len(offices) - len(_hold(offices, area))
            if loss < least_loss:
                loss += FLAW_LOSS * (sum(map(_tidy, chains)) - flaws)
        if loss < least_loss:
            best, least_loss = area, loss
        if loss <= 0:
            break
    for span in _hold(offices, best):
        span.allowed_m2 = (1 - GRADE_SHARE) * best, (1 + GRADE_SHARE) * best
    for chain, span in offices:
        # One that cannot be held at least strays no further.
        area = span.start[1]
        chain.try_area(span, min(area, (1 - GRADE_SHARE) * best), max(area, (1 + GRADE_SHARE) * best))
        quadratic.pull_apart(span.left, span.left + 1, span.width_for(best), GRADE_WEIGHT * span.depth / best)


def _match_offices(quadratic: QuadraticProgramme, chains: Sequence[Chain]) -> set[int]:
    """Gives the left walls of those that have others of their grade."""
    grades = defaultdict(list)
    for chain in chains:
        for span in chain.spans:
            if span.required.grade:
                grades[span.required.grade].append((chain, span))
    matched = sorted((offices for offices in grades.values() if len(offices) > 1), key=len, reverse=True)
    for offices in matched:
        _match_grade(quadratic, offices)
    return {span.left for offices in matched for _, span in offices}


def _tidy(chain: Chain) -> int:
    """Shuts small gaps, and then meets mullions. Gives the count of the slivers and misses that are left."""
    slivers = 0
    for gap, length in sorted(chain.gaps(), key=lambda each: each[1]):
        if TOUCHING_M <= length < CLOSE_UP_M and not chain.try_step(gap, 0, 0):
            slivers += not chain.try_step(gap, LEAST_GAP_M, chain.quadratic.steps[gap][1])
    return slivers + _meet_mullions(chain, chain.mullions, TO_MULLION_M, keep_columns=True)


def _pull(chain: Chain, matched: set[int]) -> None:
    """Rooms toward their sizes, and walls onto columns."""
    quadratic = chain.quadratic
    for span, wall, _ in _walls(chain):
        x = quadratic.start[wall]
        if not span.placement.side:
            for column in _near_columns(span, x)[:1]:
                quadratic.pull_to(wall, column, COLUMN_WEIGHT)
        if span.required.type == RECEPTION:
            quadratic.pull_to(wall, x, STAY_WEIGHT)
    for span in chain.spans:
        if span.left not in matched:
            width = span.width_for(span.required.aim_m2)
            weight = FREE_SIZE_WEIGHT if span.required.is_free_sized else SIZE_WEIGHT / max(width, 1)
            quadratic.pull_apart(span.left, span.left + 1, width, weight)


def _line_up(quadratic: QuadraticProgramme, subplans: Sequence[Subplan], chains: Sequence[Chain]) -> None:
    """Pulls walls into line with those behind them and across the corridor."""
    rows = []
    for chain in chains:
        frame = subplans[chain.number].frame
        for span, wall, at in _walls(chain):
            gap = wall - 1 if wall == span.left else wall
            exposed = quadratic.steps[gap] != (0, 0) or gap in (chain.first, chain.last - 1)
            x, back = quadratic.start[wall], min(chain.strips.high[at], span.placement.far_m)
            rows.append((wall, chain.number, exposed, frame.angle, *frame.point(x, 0), *frame.point(x, back)))
    table = np.array(rows).reshape(-1, 8)
    walls, number, is_exposed = table[:, :3].T.astype(int)
    heading = np.exp(1j * table[:, 3])
    opposite = ((heading[None] / heading[:, None]).real < -PARALLEL) & (number[:, None] < number[None])
    for alignment in (BACK_TO_BACK, ACROSS_CORRIDOR):
        points = (table[:, 6:] if alignment.at_back else table[:, 4:6]) @ (1, 1j)
        apart = (points[None] - points[:, None]) / heading[:, None]
        pairs = opposite & (np.abs(apart.imag) < alignment.across_m) & (np.abs(apart.real) < alignment.within_m)
        if alignment.at_back:
            pairs &= (is_exposed[:, None] & is_exposed[None]).astype(bool)
        for i, j in np.argwhere(pairs):
            total = quadratic.start[walls[i]] + quadratic.start[walls[j]] + apart[i, j].real
            quadratic.pull_apart(walls[j], walls[i], total, alignment.weight, sign=-1)


def _corrected(chain: Chain, span: Span, positions: Array) -> bool:
    """Whether its area had left its limits, and its width could be held to what puts that right."""
    walls, (least, most) = positions[span.left : span.left + 2], span.allowed_m2
    area, (shortest, longest) = span.area_at(walls), chain.quadratic.steps[span.left]
    if abs(walls[1] - walls[0] - span.width_for(area)) * span.depth < OFF_AREA_M2:
        return False
    if area < least - OFF_AREA_M2:
        shortest = span.width_for(least + OFF_AREA_M2, walls)
        return chain.try_step(span.left, shortest, max(shortest, longest))
    if area > most + OFF_AREA_M2:
        return chain.try_step(span.left, shortest, span.width_for(most - OFF_AREA_M2, walls))
    return False


def _solved(quadratic: QuadraticProgramme, chains: Sequence[Chain]) -> Array:
    positions = quadratic.solve()
    for _ in range(CORRECTIONS):
        if not sum(_corrected(chain, span, positions) for chain in chains for span in chain.spans):
            break
        positions = quadratic.solve()
    return positions


def refined(
    site: Site, programme: Programme, strips: Strips, subplans: Sequence[Subplan], candidates: Sequence[Candidate]
) -> list[Array]:
    """For each subplan, each placement's left and right wall."""
    quadratic, chains, module_m = QuadraticProgramme(), [], programme.module_m
    everywhere = mullions_of(site.floor, module_m)
    for number, (subplan, candidate) in enumerate(zip(subplans, candidates)):
        if candidate:
            polygon = subplan.polygon
            chain = Chain(quadratic, strips, number, subplan, site.column_boxes(polygon, subplan.frame))
            chains.append(chain)
            for placement, pair in zip(candidate, unrefined(strips, candidate)):
                chain.add(placement, programme.requirements[placement.required], pair)
            chain.end()
            own = everywhere[shapely.dwithin(polygon, everywhere, WINDOW_REACH_M)]
            mullions = subplan.frame.to_local(shapely.get_coordinates(own))
            if module_m:  # it was asked for, so it comes before what is only good taste
                chain.let_gaps_yield(module_m)
                _meet_mullions(chain, mullions, module_m, keep_columns=False)
            else:
                chain.mullions = mullions
    matched = _match_offices(quadratic, chains)
    for chain in chains:
        _tidy(chain)
        _pull(chain, matched)
    _line_up(quadratic, subplans, chains)
    positions = _solved(quadratic, chains)
    walls = [np.empty((0, 2))] * len(subplans)
    for chain in chains:
        ends = positions[chain.first : chain.last + 1].copy()
        ends[[0, -1]] = subplans[chain.number].outline.bounds[::2]
        for gap in np.flatnonzero(np.diff(ends)[::2] < SHUT_M) * 2:
            ends[gap : gap + 2] = ends[gap + (gap == len(ends) - 2)]
        walls[chain.number] = ends[1:-1].reshape(-1, 2)
    return walls
