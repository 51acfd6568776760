"""The options for small rooms one behind another, entered from a side aisle or a cross corridor."""

import numpy as np

from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.score.frontage import Band, Frontage
from qbiq_dagster.engine.score.losses import (
    FORM_LOSS,
    SPARE_STORE_LOSS,
    glass_loss,
    no_window_loss,
    size_loss,
)
from qbiq_dagster.engine.score.placement import AISLE_M, Form
from qbiq_dagster.engine.score.table import FIELDS, table_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import PARTITION_M

_WAYS_IN = np.array([(-1, AISLE_M), (1, AISLE_M), (-1, 0), (1, 0)])  # its side, and no aisle on a cross corridor
DEEPEST_M, MOST_ROOMS, MOST_BEFORE_STORE = 8.8, 5, 3  # a longer side aisle is a dead end
NATURAL_SIDE = 0.85  # of the side of a square: a small room is entered on its longer wall
MOST_SIZE, MOST_ASPECT = 1.4, 2.2
STORE_M2, STORE_WIDTH_M, STORE_DEPTH_M, STORE_ASPECT = 4.2, 1.52, 1.75, 2.35  # just inside the limits of a valid one
LEVEL_M, SLANT_MARGIN_M = 0.12, 0.15  # how uneven its back may be, and the depth that each room then needs to spare
AISLE_LOSS = 0.45  # for each m²


def _least_side(required: Requirement) -> float:
    return max(required.standard.least_width_m, required.furnishable_m[0] + PARTITION_M) + 0.01


def _sizes(frontage: Frontage, required: Requirement, row: Band) -> tuple[Array, ...]:
    """Each stack that the depth suits: its first slice and its rooms, their depth, its store's, and its width."""
    standard, long = required.standard, required.furnishable_m[1]
    least_side = _least_side(required)
    natural = max(least_side, NATURAL_SIDE * standard.area_m2**0.5)
    start = np.flatnonzero(
        frontage.strips.fronted & (row.depth > 2 * least_side) & (row.depth < DEEPEST_M) & (np.diff(row.barred) == 0)
    )
    variants = [(rooms, False) for rooms in range(2, min(required.count, int(DEEPEST_M / least_side), MOST_ROOMS) + 1)]
    if standard.siting.fronts_store:
        variants += [(rooms, True) for rooms in range(1, min(required.count, MOST_BEFORE_STORE) + 1)]
    rooms, with_store = np.array(variants, dtype=int).reshape(-1, 2).T[..., None]
    each = np.where(with_store, natural, row.depth[start] / rooms)
    store = np.where(with_store, row.depth[start] - rooms * each, 0)
    wide = np.maximum(
        min(required.aim_m2, standard.area_m2) / each,
        np.where(each < long + PARTITION_M, long + PARTITION_M + 0.01, least_side),
    )
    wide = np.maximum(wide, np.maximum(STORE_M2 / np.maximum(store, 1), STORE_WIDTH_M) * with_store)
    keep = (each >= least_side) & (each * wide < standard.area_m2 * MOST_SIZE) & (each < MOST_ASPECT * wide)
    keep &= (with_store == 0) | (store * wide > STORE_M2 - 0.1) & (store > STORE_DEPTH_M) & (
        store < STORE_ASPECT * wide
    )
    variant, at = keep.nonzero()
    return start[at], rooms[variant, 0], each[keep], store[keep], wide[keep]


def stacks(frontage: Frontage, required: Requirement, row: Band) -> Array:
    standard, (start, *sizes) = required.standard, _sizes(frontage, required, row)
    if not len(start):
        return np.empty((len(FIELDS), 0))
    side, aisle = _WAYS_IN.T[..., None]
    stop = np.searchsorted(frontage.narrowest, frontage.narrowest[start] + sizes[-1] + aisle - 1e-6)
    on_left, on_right = frontage.on_cross_corridor[frontage.strips.subplan[start]].T
    crossed = np.where(side < 0, on_left & (start == frontage.begin[start]), on_right & (stop == frontage.end[start]))
    way, here = np.nonzero((stop <= frontage.end[start]) & (crossed == (aisle == 0)))
    first, last, side, aisle = start[here], stop[way, here], side[way, 0], aisle[way, 0]
    rooms, each, store, wide = (size[here] for size in sizes)
    left, right, high = frontage.along[first], frontage.along[last], row.depth[first]
    width, area = right - left, wide * each
    least, most = (np.minimum(it.over(first, last), row.far[first]) for it in (frontage.least_high, frontage.most_high))
    fits = (most - least < LEVEL_M) & (frontage.fronted[last] - frontage.fronted[first] > width - 0.01)
    square = np.isclose(frontage.narrowest[last] - frontage.narrowest[first], width)
    fits &= (square & (most - least < 0.005)) | (each > _least_side(required) + SLANT_MARGIN_M)
    fits &= frontage.clear_of_columns(left - PARTITION_M, right + PARTITION_M, np.zeros(len(here)), high)[2] == 0
    fits &= (area >= standard.least_m2) & ((width - aisle) * each < standard.most_m2 - 0.2)
    fits &= row.barred[last] == row.barred[first]
    glass = (frontage.glazed[last] - frontage.glazed[first]) * (row.form == Form.THROUGH)
    loss = rooms * size_loss(required, area) + glass_loss(required, glass, width, rooms * area)
    loss += FORM_LOSS[row.form] + AISLE_LOSS * aisle * high + SPARE_STORE_LOSS * (store > 0)
    if standard.window == "window":
        loss += no_window_loss(required) * (rooms - 1)
    lit = row.lit[last] - row.lit[first]
    return table_of(fits, first, last, row.form, 0, row.far[first], rooms, store, side, aisle, loss, lit)
