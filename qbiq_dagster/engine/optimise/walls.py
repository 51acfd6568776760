"""Moves the walls between spaces: shut small gaps, reach target sizes, land on columns and line up."""

from collections.abc import Sequence

import numpy as np
import shapely

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.quadratic import QuadraticProgramme
from qbiq_dagster.engine.partition.strips import SLICE_M, Strips
from qbiq_dagster.engine.partition.subplans import Subplan
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score.placement import Candidate, Form, Placement
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import RECEPTION
from qbiq_dagster.model.standards import MOST_ROOM_ASPECT

LONGEST_MOVE_M = 2.2
CLOSE_UP_M = 2.5
LEAST_GAP_M = 1.2
PAST_COLUMN_M = 0.55  # to shut a gap, a wall may leave a column just inside its room
SNAP_M = 0.55
STEP_M = 1.15  # two wall ends nearer than this make a jog unless they line up


def unrefined(strips: Strips, candidate: Candidate) -> Array:
    """Each placement's left and right wall, on the slices that it was given."""
    return np.array(
        [(strips.x[each.start], strips.x[each.stop - 1] + strips.width[each.stop - 1]) for each in candidate]
    ).reshape(-1, 2)


def _widths(programme: Programme, strips: Strips, placement: Placement, width: float) -> tuple[float, float, float]:
    """The least, best and greatest width of a placement."""
    required, span = programme.requirements[placement.required], slice(placement.start, placement.stop)
    standard = required.standard
    depths = np.minimum(strips.high[span], placement.far_m) - np.maximum(strips.low[span], placement.near_m)
    depth = (np.average(depths, weights=strips.width[span]) - placement.store_m) / placement.rooms
    short, long = required.furnishable_m
    least_area = max(standard.least_m2 + 0.1, 0.78 * standard.area_m2)
    least = max(standard.least_width_m + 0.01, (short if depth > long + 0.1 else long) + 0.11, least_area / depth)
    most = required.most_m2 / depth
    if standard.enclosed:
        least = max(least, depths.max() / placement.rooms / (MOST_ROOM_ASPECT - 0.05))
        most = min(most, depth * (MOST_ROOM_ASPECT - 0.05))
    if placement.store_m or np.ptp(depths) > 0.3:
        least = width
    least, best, most = (each + placement.aisle_m for each in (least, required.aim_m2 / depth, most))
    return min(least, width), best, max(most, width)


def _free_run(strips: Strips, number: int, at: int, placement: Placement) -> tuple[float, float]:
    """How far a wall can slide before the subplan changes shape or loses its frontage."""
    first, stop = strips.first[number : number + 2]
    span = slice(first, stop)
    high = np.minimum(strips.high[span], placement.far_m + 3)
    changes = (np.abs(np.diff(high)) > 0.12) | (np.abs(np.diff(strips.low[span])) > 0.05)
    if placement.form != Form.REAR:
        changes |= np.diff(strips.fronted[span])
    if not placement.side:  # a room can take a ragged end, but a stack's aisle cannot
        changes[:2] = changes[-2:] = False
    breaks = strips.x[first + 1 + np.flatnonzero(changes)]
    x = strips.x[at] if at < stop else np.inf
    return breaks[breaks <= x].max(initial=-np.inf) + SLICE_M, breaks[breaks >= x].min(initial=np.inf) - SLICE_M


def _anchors(site: Site, subplan: Subplan) -> tuple[Array, Array]:
    """The boxes of the subplan's columns, and the x of each end of a window that it reaches."""
    polygon = subplan.polygon
    jambs = site.jambs[shapely.dwithin(polygon, site.jambs, 0.4)]
    return site.column_boxes(polygon, subplan.frame), subplan.frame.to_local(shapely.get_coordinates(jambs))[:, 0]


def _add_subplan(
    quadratic: QuadraticProgramme,
    site: Site,
    programme: Programme,
    strips: Strips,
    number: int,
    subplan: Subplan,
    candidate: Candidate,
) -> int:
    """Adds its left end, two walls for each placement, and its right end. Returns the first of them."""
    left, _, right, _ = subplan.outline.bounds
    columns, jambs = _anchors(site, subplan)
    first = quadratic.add(left, left, left)
    for placement, walls in zip(candidate, unrefined(strips, candidate)):
        beside = columns[(columns[:, 1] < placement.far_m) & (columns[:, 3] > placement.near_m)]
        # A wall may land on a column, but the booths and aisle of a stack must keep clear of it.
        centres = (beside[:, ::2] + (-0.06, 0.06)).ravel() if placement.side else beside[:, ::2].mean(axis=1)
        past = 0.0 if placement.side else PAST_COLUMN_M
        for x, at in zip(walls, (placement.start, placement.stop)):
            least, most = _free_run(strips, number, at, placement)
            least = max(least, x - LONGEST_MOVE_M, centres[centres <= x].max(initial=-np.inf) - past)
            most = min(most, x + LONGEST_MOVE_M, centres[centres >= x].min(initial=np.inf) + past)
            wall = quadratic.add(x, least, most)
            for anchors, weight in ((centres, 0.0 if placement.side else 6.0), (jambs, 1.0)):
                for anchor in anchors[np.abs(anchors - x) < SNAP_M][:1]:
                    quadratic.pull_to(wall, anchor, weight)
            if programme.requirements[placement.required].type == RECEPTION:
                quadratic.pull_to(wall, x, 1.0)
        width = walls[1] - walls[0]
        narrowest, best, widest = _widths(programme, strips, placement, width)
        crowded = ((beside[:, 2] > walls[0]) & (beside[:, 0] < walls[1])).any()
        quadratic.steps[wall - 1] = (width if crowded else narrowest, widest)
        quadratic.pull_apart(
            wall - 1, wall, best, 0.3 if programme.requirements[placement.required].is_free_sized else 8 / best
        )
    last = quadratic.add(right, right, right)
    gaps = {gap: quadratic.start[gap + 1] - quadratic.start[gap] for gap in range(first, last, 2)}
    # A gap that holds desks may give up only a little of its length.
    quadratic.steps |= {gap: (0, 0) if length < 1e-6 else (max(length - 0.1, 0), 999) for gap, length in gaps.items()}
    for gap in sorted((gap for gap in gaps if 1e-6 <= gaps[gap] < CLOSE_UP_M), key=gaps.__getitem__):
        for limits in ((0, 0), (LEAST_GAP_M, 999), quadratic.steps[gap]):
            quadratic.steps[gap] = limits
            if quadratic.feasible(first, last):
                break
    return first


def _line_up(
    quadratic: QuadraticProgramme,
    strips: Strips,
    subplans: Sequence[Subplan],
    candidates: Sequence[Candidate],
    firsts: dict[int, int],
) -> None:
    """Pulls walls into line with those behind them and across the corridor."""
    rows = []
    for number, first in firsts.items():
        frame = subplans[number].frame
        for order, placement in enumerate(candidates[number]):
            for side, at in enumerate((placement.start, placement.stop - 1)):
                wall = first + 1 + 2 * order + side
                exposed = quadratic.steps[wall if side else wall - 1] != (0, 0) or wall in (
                    first + 1,
                    first + 2 * len(candidates[number]),
                )
                x, back = quadratic.start[wall], min(strips.high[at], placement.far_m)
                rows.append((wall, number, exposed, frame.angle, *frame.point(x, 0), *frame.point(x, back)))
    table = np.array(rows).reshape(-1, 8)
    wall, number, exposed = table[:, :3].T.astype(int)
    heading = np.exp(1j * table[:, 3])
    for column, reach, within, weight in ((6, 0.05, STEP_M, 60.0), (4, 2.0, 0.3, 2.0)):
        points = table[:, column] + 1j * table[:, column + 1]
        apart = (points[None] - points[:, None]) / heading[:, None]
        turn = heading[None] / heading[:, None]
        pairs = (np.abs(apart.imag) < reach) & (np.abs(apart.real) < within) & (turn.real < -0.9999)
        if column == 6:
            pairs &= (exposed[:, None] & exposed[None]).astype(bool)
        for i, j in np.argwhere(pairs & (number[:, None] < number[None])):
            total = quadratic.start[wall[i]] + quadratic.start[wall[j]] + apart[i, j].real
            quadratic.pull_apart(wall[j], wall[i], total, weight, sign=-1)


def refined(
    site: Site, programme: Programme, strips: Strips, subplans: Sequence[Subplan], candidates: Sequence[Candidate]
) -> list[Array]:
    """For each subplan, each placement's left and right wall."""
    quadratic = QuadraticProgramme()
    firsts = {
        number: _add_subplan(quadratic, site, programme, strips, number, subplan, candidate)
        for number, (subplan, candidate) in enumerate(zip(subplans, candidates))
        if candidate
    }
    _line_up(quadratic, strips, subplans, candidates, firsts)
    positions = quadratic.solve()
    walls = [np.empty((0, 2))] * len(subplans)
    for number, first in firsts.items():
        chain = positions[first : first + 2 * len(candidates[number]) + 2].copy()
        for gap in np.flatnonzero(np.diff(chain)[::2] < 1e-3) * 2:
            chain[gap : gap + 2] = chain[gap + (gap == len(chain) - 2)]
        walls[number] = chain[1:-1].reshape(-1, 2)
    return walls
