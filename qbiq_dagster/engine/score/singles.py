"""The options for one space that takes a run of slices to itself."""

import numpy as np

from qbiq_dagster.engine.partition.strips import SLICE_M
from qbiq_dagster.engine.programme import Need
from qbiq_dagster.engine.score.losses import FORM_LOSS, glass_loss, size_loss
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.engine.score.survey import Row, Survey
from qbiq_dagster.engine.score.table import LIT, table_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.escape import DEFAULT_RULES, DOORS_APART
from qbiq_dagster.model.standards import LEAST_ROOM_FILL, MOST_ROOM_ASPECT

DOORWAY_M = 1.25
LARGE_M2 = 19
ROOM_FOR_TABLES_M = 3.2


def _spans(survey: Survey, need: Need, row: Row) -> tuple[Array, Array]:
    """From each slice, the runs that would give about the right area."""
    standard = need.standard
    sizes: tuple[float, ...] = (0.88, 1.0, 1.16) if row.form == Form.THROUGH else (1.04,)
    sizes = {"storage": (0.65, 0.85, 1.1, 1.45), "pantry": (0.45, 0.7, 1.0, 1.15)}.get(need.type, sizes)
    least_depth = min(standard.least_width_m, need.furnishable_m[0])
    possible = (row.depth > (least_depth if standard.area_m2 < LARGE_M2 else 0.5)) & (np.diff(row.barred) == 0)
    if standard.enclosed:
        possible &= row.depth**2 < standard.most_m2 * MOST_ROOM_ASPECT
    # Larger spaces keep to every second slice, and the smaller ones fit round them.
    stride = 1 if standard.area_m2 < 24 else 2
    start = np.flatnonzero(possible & ((np.arange(len(possible)) - survey.begin) % stride == 0))
    areas = np.array(sizes) * min(need.aim_m2, standard.area_m2)
    wanted = np.maximum(areas, standard.least_m2 + row.depth[start, None] * SLICE_M * 0.6)
    stop = np.searchsorted(row.area, (row.area[start] - row.depth[start] * SLICE_M / 2)[:, None] + wanted)
    narrowest = np.searchsorted(survey.along, survey.along[start] + standard.least_width_m + 0.01)
    stop = np.maximum(stop, narrowest[:, None])
    stop = np.minimum(stop + (stop - start[:, None]) % stride, survey.end[start, None])
    fresh = np.diff(stop, axis=1, prepend=-1) > 0
    start, stop = np.broadcast_to(start[:, None], stop.shape)[fresh], stop[fresh]
    area = row.area[stop] - row.area[start]
    keep = (
        (area >= standard.least_m2 * 1.015) & (area <= standard.most_m2 - 0.3) & (row.barred[stop] == row.barred[start])
    )
    return start[keep], stop[keep]


def _furnishable(survey: Survey, need: Need, row: Row, start: Array, stop: Array) -> tuple[Array, Array]:
    """Which runs hold the space's furniture and its door, and how deep a column cuts into each."""
    standard, (short, long) = need.standard, need.furnishable_m
    inner_start, inner_stop = survey.inner(start, stop)
    near, far = row.near[start], row.far[start]
    fits, cut = np.zeros(len(start), dtype=bool), np.zeros(len(start))
    roomy = 0.7 * (survey.along[stop] - survey.along[start]) > short
    # A large space may have an odd end, so long as its furniture fits in the rest.
    for left, right in ((0, 0), (0.3, 0), (0, 0.3)) if standard.area_m2 >= LARGE_M2 else ((0, 0),):
        rows = np.flatnonzero(~fits & (roomy | (left == right)))
        if not len(rows):
            continue
        span = inner_stop[rows] - inner_start[rows]
        first, last = inner_start[rows] + (span * left).astype(int), inner_stop[rows] - (span * right).astype(int)
        low = np.maximum(survey.most_low.over(first, last), near[rows])
        high = np.minimum(survey.least_high.over(first, last), far[rows])
        across, deep, cut[rows] = survey.clear_of_columns(survey.along[first], survey.along[last], low, high)
        breadth = np.minimum(survey.along[last] - survey.along[first], high - low)
        uneven = np.minimum(survey.most_high.over(first, last), far[rows]) - high > 0.01
        across, deep = (side - 0.1 * (uneven | (span < stop[rows] - start[rows])) for side in (across, deep))
        fits[rows] = (np.minimum(across, deep) >= short) & (np.maximum(across, deep) >= long)
        fits[rows] &= breadth >= standard.least_width_m + 0.03 * uneven
        if row.form != Form.REAR:
            frontage = survey.fronted[last] - survey.fronted[first]
            fits[rows] &= frontage >= np.minimum(DOORWAY_M + cut[rows], breadth - 0.01)
    return fits, cut


def _has_room_for_doors(survey: Survey, need: Need, row: Row, start: Array, stop: Array, area: Array) -> Array:
    """A large room needs two, well apart, and both on the corridor."""
    standard = need.standard
    if not (standard.enclosed and DEFAULT_RULES.needs_two_doors(need.type, standard.most_m2, standard.seats)):
        return np.ones(len(start), dtype=bool)
    large = np.array([DEFAULT_RULES.needs_two_doors(need.type, m2, standard.seats) for m2 in area.tolist()])
    width, frontage = (running[stop] - running[start] for running in (survey.along, survey.fronted))
    return ~large | ((row.form != Form.REAR) & (frontage > DOORS_APART * np.hypot(width, area / width) + 2 * DOORWAY_M))


def _approachable(survey: Survey, need: Need, row: Row, start: Array, stop: Array) -> Array:
    """Which runs at the rear can be walked to from the corridor."""
    left, right, near = survey.along[start], survey.along[stop], row.near[start]
    width = right - left
    off_frontage = np.maximum(width - (survey.fronted[stop] - survey.fronted[start]), 0)
    way_in = survey.clear_of_columns(left, right, np.zeros(len(start)), near)[2] == 0
    most_off = width - 1 if need.standard.wish == "window" else 0.1
    return ((way_in & (near < 5)) | (width > 2.65)) & (near + 2 * off_frontage < 11) & (off_frontage < most_off)


def _setting_loss(survey: Survey, need: Need, row: Row, start: Array, stop: Array) -> Array:
    """Loss for what lies round each run: its walls, and the floor that it strands."""
    width, area, walled, glazed, fronted, stranded = (
        running[stop] - running[start]
        for running in (survey.along, row.area, survey.walled, survey.glazed, survey.fronted, row.stranded)
    )
    loss = glass_loss(need, glazed * (row.form != Form.FRONT), width, area)
    loss += (0.6 + 2 / need.standard.area_m2) * stranded + FORM_LOSS[row.form]
    if need.standard.enclosed and row.form != Form.FRONT:
        inner = survey.inner(start, stop)
        step = survey.most_high.over(*inner) - survey.least_high.over(*inner)
        loss += 8 * ((step > 0.1 * width) & (walled < width - 0.01))
    if need.type == "pantry":
        # Its kitchen wants a solid wall, and its tables a way round them.
        loss += 14 * ((walled - glazed < 3) | (row.form == Form.FRONT)) + 0.25 * area * (row.form != Form.THROUGH)
        loss += 12 * (np.minimum(width, area / width) < ROOM_FOR_TABLES_M)
    if need.type == "it":
        loss += 4 * (walled < width / 2)
    if need.type == "executive":
        loss += 4 * (fronted > width - 0.5)
    return loss


def _shape(survey: Survey, row: Row, start: Array, stop: Array) -> tuple[Array, Array, Array]:
    """Each run's area, the share of its bounds that it fills, and its length over its breadth."""
    width, area = survey.along[stop] - survey.along[start], row.area[stop] - row.area[start]
    depth = np.minimum(survey.most_high.over(start, stop), row.far[start]) - row.near[start]
    return area, area / (width * depth), np.maximum(width / depth, depth / width)


def singles(survey: Survey, need: Need, row: Row) -> Array:
    standard = need.standard
    start, stop = _spans(survey, need, row)
    area, fill, aspect = _shape(survey, row, start, stop)
    if standard.enclosed:
        keep = (fill > LEAST_ROOM_FILL + 0.06) & (aspect < MOST_ROOM_ASPECT - 0.08)
    else:
        keep = (fill > 0.55) & (aspect < 3 + standard.area_m2 / 12)
    if row.form == Form.REAR and keep.any():
        keep &= _approachable(survey, need, row, start, stop)
    if not keep.any():
        return np.empty((LIT + 1, 0))
    start, stop, area, fill, aspect = (each[keep] for each in (start, stop, area, fill, aspect))
    fits, cut = _furnishable(survey, need, row, start, stop)
    fits &= _has_room_for_doors(survey, need, row, start, stop, area)
    loss = size_loss(need, area) + _setting_loss(survey, need, row, start, stop)
    loss += 0.15 * area * np.maximum(aspect - 1.7, 0)
    if standard.enclosed:
        loss += (1 - fill) * (20 + area) + 25 * np.maximum(cut - 0.35, 0)
    else:
        loss += 4 * (cut > 0.7) + 0.5 * np.maximum(0.9 - fill, 0) * area
    lit = row.lit[stop] - row.lit[start]
    return table_of(fits, start, stop, row.form, row.near[start], row.far[start], 1, 0, 0, 0, loss, lit)
