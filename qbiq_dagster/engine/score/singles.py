"""The options for one space that takes a run of slices to itself."""

from bisect import bisect_left

import numpy as np

from qbiq_dagster.engine.partition.strips import SLICE_M
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.score.frontage import Band, Frontage
from qbiq_dagster.engine.score.losses import FORM_LOSS, NO_WINDOW_LOSS, glass_loss, size_loss
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.engine.score.table import LIT, table_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import OPEN_OFFICE, PANTRY, Siting
from qbiq_dagster.model.escape import DEFAULT_RULES, DOORS_APART
from qbiq_dagster.model.standards import LEAST_ROOM_FILL, MOST_ROOM_ASPECT, MOST_WALK_TO_CORRIDOR_M

DOORWAY_M = 1.45  # a door, and the floor beside its latch
WAY_IN_M = 1.25  # of a space with no door
SHORT_OF_CORNER_M = 1.1  # the last chair in a room
LARGE_M2 = 19
# Of an office's aim: the whole numbers of slices on either side of it, and a last resort where frontage is short.
GRADE_SIZES = (1.04, 0.96, 0.8)
ROOM_FOR_TABLES_M = 3.2
ROW_SIZE = 1.04  # the one size that is tried in a front or rear row, where a room need fill no gap
STRIDE_FROM_M2 = 24
# Margins inside the limits of a valid room, which stage 3 needs to move its walls.
OVER_LEAST, UNDER_MOST_M2, OVER_FILL, UNDER_ASPECT = 1.015, 0.3, 0.06, 0.08
UNEVEN_CLEAR_M, UNEVEN_WIDTH_M = 0.1, 0.03  # more, where a wall slants
ODD_END = 0.3  # of a large space's length
ZONE_FILL, ZONE_ASPECT, ZONE_M2_AN_ASPECT = 0.55, 3.0, 12.0  # a zone may be any shape, and the larger the longer
# A room at the rear: a narrow one needs a clear, short forecourt; any has a limit on the walk to its door.
SHORT_FORECOURT_M, NARROW_REAR_M, REAR_WALK_M = 5.0, 2.65, 11.0
STRANDED_LOSS, SMALL_STRANDED_LOSS = 0.6, 2.0  # for each m² left before a room; the second over the room's area
STEP_LOSS, STEP_SHARE = 8.0, 0.1  # for a step in its back wall of over this share of its width
KITCHEN_WALL_M, NO_KITCHEN_WALL_LOSS, PANTRY_IN_ROW_LOSS, NARROW_PANTRY_LOSS = 3.0, 14.0, 0.25, 12.0
LONG_ASPECT, LONG_LOSS = 1.7, 0.15  # a room longer than this feels a corridor; for each m² and unit beyond
UNFILLED_LOSS = 20.0  # for a room that is no rectangle, beside the area that it lacks
COLUMN_IN_WALL_M, COLUMN_LOSS = 0.35, 25.0  # a column that stands further into a room costs this for each metre
ZONE_COLUMN_M, ZONE_COLUMN_LOSS, SQUARE_ZONE, UNFILLED_ZONE_LOSS = 0.7, 4.0, 0.9, 0.5
OUT_OF_REACH_LOSS = 1.2 * NO_WINDOW_LOSS  # so that a team's room gives up its window first
TAPERING_M2 = 8.0  # walls close in on a curve, and a smaller room cannot keep its furniture to the wide end


def _spans(frontage: Frontage, required: Requirement, row: Band) -> tuple[Array, Array]:
    """From each slice, the runs that would give about the right area."""
    standard = required.standard
    sizes = standard.siting.sizes if row.form == Form.THROUGH or standard.siting.sizes != Siting.sizes else (ROW_SIZE,)
    least_depth = min(standard.least_width_m, required.furnishable_m[0])
    possible = (row.depth > (least_depth if standard.area_m2 < LARGE_M2 else 0.5)) & (row.barred[1:] == row.barred[:-1])
    if standard.enclosed:
        possible &= row.depth**2 < standard.most_m2 * MOST_ROOM_ASPECT
    # Larger spaces keep to every second slice, and the smaller ones fit round them.
    start, strides = possible.nonzero()[0], standard.area_m2 >= STRIDE_FROM_M2
    start = start[(start - frontage.begin[start]) % 2 == 0] if strides else start
    areas = np.array(sizes) * min(required.aim_m2, standard.area_m2)
    areas = (
        np.array(GRADE_SIZES[: None if row.form == Form.THROUGH else 2])[::-1] * required.aim_m2
        if required.in_runs
        else areas
    )
    depth = row.depth[start]
    wanted = np.maximum(areas[:, None], standard.least_m2 + depth * SLICE_M * 0.6)
    stop = row.area.searchsorted(row.area[start] - depth * SLICE_M / 2 + wanted)
    stop = np.maximum(stop, frontage.along.searchsorted(frontage.along[start] + standard.least_width_m + 0.01))
    stop = np.minimum(stop + (stop - start) % 2 if strides else stop, frontage.end[start])
    fresh = np.ones(stop.shape, dtype=bool)
    fresh[1:] = stop[1:] > stop[:-1]
    start, stop = start[fresh.nonzero()[1]], stop[fresh]
    area = row.area[stop] - row.area[start]
    keep = (
        (area >= standard.least_m2 * OVER_LEAST)
        & (area <= standard.most_m2 - UNDER_MOST_M2)
        & (row.barred[stop] == row.barred[start])
    )
    return start[keep], stop[keep]


def _furnishable(
    frontage: Frontage, required: Requirement, row: Band, start: Array, stop: Array
) -> tuple[Array, Array]:
    """Which runs hold the space's furniture and its door, and how deep a column cuts into each."""
    standard, short = required.standard, required.furnishable_m[0]
    inner_start, inner_stop = frontage.inner(start, stop)
    near, far = row.near[start], row.far[start]
    fits, cut = np.zeros(len(start), dtype=bool), np.zeros(len(start))
    roomy = (1 - ODD_END) * (frontage.along[stop] - frontage.along[start]) > short
    # A large space may have an odd end, so long as its furniture fits in the rest.
    for left, right in ((0, 0), (ODD_END, 0), (0, ODD_END)) if standard.area_m2 >= LARGE_M2 else ((0, 0),):
        rows = np.flatnonzero(~fits & (roomy | (left == right)))
        if not len(rows):
            continue
        span = inner_stop[rows] - inner_start[rows]
        first, last = inner_start[rows] + (span * left).astype(int), inner_stop[rows] - (span * right).astype(int)
        low = np.maximum(frontage.most_low.over(first, last), near[rows])
        high = np.minimum(frontage.least_high.over(first, last), far[rows])
        across, deep, cut[rows] = frontage.clear_of_columns(frontage.along[first], frontage.along[last], low, high)
        if standard.area_m2 < TAPERING_M2:
            across -= (frontage.along[last] - frontage.narrowest[last]) - (
                frontage.along[first] - frontage.narrowest[first]
            )
        breadth = np.minimum(frontage.along[last] - frontage.along[first], high - low)
        uneven = np.minimum(frontage.most_high.over(first, last), far[rows]) - high > 0.01
        across, deep = (side - UNEVEN_CLEAR_M * (uneven | (span < stop[rows] - start[rows])) for side in (across, deep))
        fits[rows] = required.fits(across, deep)
        fits[rows] &= breadth >= standard.least_width_m + UNEVEN_WIDTH_M * uneven
        if row.form != Form.REAR:
            fronted = frontage.fronted[last] - frontage.fronted[first]
            fits[rows] &= fronted >= np.minimum(
                (DOORWAY_M if standard.enclosed else WAY_IN_M) + cut[rows], breadth - 0.01
            )
    return fits, cut


def _has_room_for_doors(
    frontage: Frontage, required: Requirement, row: Band, start: Array, stop: Array, area: Array
) -> Array:
    """A large room needs two, well apart, and both on the corridor."""
    standard = required.standard
    if not (standard.enclosed and DEFAULT_RULES.needs_two_doors(required.type, standard.most_m2, standard.seats)):
        return np.ones(len(start), dtype=bool)
    sizes = np.append(np.sort(area), standard.most_m2)
    first = bisect_left(sizes, True, key=lambda m2: DEFAULT_RULES.needs_two_doors(required.type, m2, standard.seats))
    large = area >= sizes[first]
    width, fronted = (running[stop] - running[start] for running in (frontage.along, frontage.fronted))
    return ~large | ((row.form != Form.REAR) & (fronted > DOORS_APART * np.hypot(width, area / width) + 2 * DOORWAY_M))


def _approachable(frontage: Frontage, required: Requirement, row: Band, start: Array, stop: Array) -> Array:
    """Which runs at the rear can be walked to from the corridor."""
    left, right, near = frontage.along[start], frontage.along[stop], row.near[start]
    width = right - left
    off_frontage = np.maximum(width - (frontage.fronted[stop] - frontage.fronted[start]), 0)
    way_in = frontage.clear_of_columns(left, right, np.zeros(len(start)), near)[2] == 0
    most_off = width - 1 if required.standard.window == "window" else 0.1
    return (
        ((way_in & (near < SHORT_FORECOURT_M)) | (width > NARROW_REAR_M))
        & (near + 2 * off_frontage < REAR_WALK_M)
        & (off_frontage < most_off)
    )


def _setting_loss(frontage: Frontage, required: Requirement, row: Band, start: Array, stop: Array) -> Array:
    """Loss for what lies round each run: its walls, and the floor that it strands."""
    width, area, walled, glazed, fronted, stranded = (
        running[stop] - running[start]
        for running in (frontage.along, row.area, frontage.walled, frontage.glazed, frontage.fronted, row.stranded)
    )
    loss = glass_loss(required, glazed * (row.form != Form.FRONT), width, area)
    loss += (STRANDED_LOSS + SMALL_STRANDED_LOSS / required.standard.area_m2) * stranded + FORM_LOSS[row.form]
    if required.standard.enclosed and row.form != Form.FRONT:
        inner = frontage.inner(start, stop)
        step = frontage.most_high.over(*inner) - frontage.least_high.over(*inner)
        loss += STEP_LOSS * ((step > STEP_SHARE * width) & (walled < width - 0.01))
    if required.type == PANTRY:
        # Its kitchen wants a solid wall, and its tables a way round them.
        loss += NO_KITCHEN_WALL_LOSS * ((walled - glazed < KITCHEN_WALL_M) | (row.form == Form.FRONT))
        loss += PANTRY_IN_ROW_LOSS * area * (row.form != Form.THROUGH)
        loss += NARROW_PANTRY_LOSS * (np.minimum(width, area / width) < ROOM_FOR_TABLES_M)
    siting = required.standard.siting
    loss += siting.wall_loss * (walled < width / 2) + siting.corner_loss * (fronted > width - 0.5)
    return loss


def _shape(frontage: Frontage, row: Band, start: Array, stop: Array) -> tuple[Array, Array, Array]:
    """Each run's area, the share of its bounds that it fills, and its length over its breadth."""
    width, area = frontage.along[stop] - frontage.along[start], row.area[stop] - row.area[start]
    depth = np.minimum(frontage.most_high.over(start, stop), row.far[start]) - row.near[start]
    return area, area / (width * depth), np.maximum(width / depth, depth / width)


def _furthest_desk_m(frontage: Frontage, row: Band, start: Array, stop: Array) -> Array:
    """From the corridor to a far corner of a team's room, by a door in the middle."""
    back_m = np.minimum(frontage.most_high.over(start, stop), row.far[start])
    return back_m + (frontage.along[stop] - frontage.along[start]) / 2


def singles(frontage: Frontage, required: Requirement, row: Band) -> Array:
    standard = required.standard
    start, stop = _spans(frontage, required, row)
    area, fill, aspect = _shape(frontage, row, start, stop)
    if standard.enclosed:
        keep = (fill > LEAST_ROOM_FILL + OVER_FILL) & (aspect < MOST_ROOM_ASPECT - UNDER_ASPECT)
    else:
        keep = (fill > ZONE_FILL) & (aspect < ZONE_ASPECT + standard.area_m2 / ZONE_M2_AN_ASPECT)
    if required.type == OPEN_OFFICE:
        keep &= _furthest_desk_m(frontage, row, start, stop) < MOST_WALK_TO_CORRIDOR_M + SHORT_OF_CORNER_M
    if row.form == Form.REAR and keep.any():
        keep &= _approachable(frontage, required, row, start, stop)
    if not keep.any():
        return np.empty((LIT + 1, 0))
    start, stop, area, fill, aspect = (each[keep] for each in (start, stop, area, fill, aspect))
    fits, cut = _furnishable(frontage, required, row, start, stop)
    fits &= _has_room_for_doors(frontage, required, row, start, stop, area)
    loss = size_loss(required, area) + _setting_loss(frontage, required, row, start, stop)
    loss += LONG_LOSS * area * np.maximum(aspect - LONG_ASPECT, 0)
    if standard.enclosed:
        loss += (1 - fill) * (UNFILLED_LOSS + area) + COLUMN_LOSS * np.maximum(cut - COLUMN_IN_WALL_M, 0)
    else:
        loss += ZONE_COLUMN_LOSS * (cut > ZONE_COLUMN_M) + UNFILLED_ZONE_LOSS * np.maximum(SQUARE_ZONE - fill, 0) * area
    if required.type == OPEN_OFFICE:  # a column by its door would put that desk out of reach
        loss += OUT_OF_REACH_LOSS * (_furthest_desk_m(frontage, row, start, stop) > MOST_WALK_TO_CORRIDOR_M)
    lit = row.lit[stop] - row.lit[start]
    return table_of(fits, start, stop, row.form, row.near[start], row.far[start], 1, 0, 0, 0, loss, lit)
