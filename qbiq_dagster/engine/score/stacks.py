"""The options for small rooms one behind another, entered from a side aisle or a cross corridor."""

from collections.abc import Iterator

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
from qbiq_dagster.engine.score.table import table_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import SPACES, STORE


def stacks(frontage: Frontage, required: Requirement, row: Band) -> Iterator[Array]:
    standard, strips = required.standard, frontage.strips
    least_side = max(standard.least_width_m, required.furnishable_m[0] + 0.1) + 0.01
    natural = max(least_side, 0.85 * standard.area_m2**0.5)
    everywhere = np.flatnonzero(
        strips.fronted & (row.depth > 2 * least_side) & (row.depth < 8.8) & (np.diff(row.barred) == 0)
    )
    variants = [(rooms, False) for rooms in range(2, min(required.count, int(8.8 / least_side), 5) + 1)]
    if standard.siting.fronts_store:
        variants += [(rooms, True) for rooms in range(1, min(required.count, 3) + 1)]
    for rooms, with_store in variants:
        start = everywhere
        each = np.full(len(start), natural) if with_store else row.depth[start] / rooms
        store = row.depth[start] - rooms * each if with_store else np.zeros(len(start))
        wide = np.maximum(
            min(required.aim_m2, standard.area_m2) / each,
            np.where(each < required.furnishable_m[1] + 0.1, required.furnishable_m[1] + 0.11, least_side),
        )
        wide = np.maximum(wide, np.clip(4.2 / np.maximum(store, 1), 1.52, 9) * with_store)
        keep = (each >= least_side) & (each * wide < standard.area_m2 * 1.4) & (each < 2.2 * wide)
        if with_store:
            keep &= (store * wide > SPACES[STORE].least_m2 + 0.1) & (store > 1.75) & (store < 2.35 * wide)
        start, each, store, wide = start[keep], each[keep], store[keep], wide[keep]
        if not len(start):
            continue
        crossed = frontage.on_cross_corridor[strips.subplan[start]]
        for side, aisle in ((-1, AISLE_M), (1, AISLE_M), (-1, 0.0), (1, 0.0)):
            stop = np.searchsorted(frontage.along, frontage.along[start] + wide + aisle - 1e-6)
            at_end = (start == frontage.begin[start]) if side < 0 else (stop == frontage.end[start])
            here = np.flatnonzero(
                (stop <= frontage.end[start]) & ((at_end & crossed[:, (side + 1) // 2]) == (not aisle))
            )
            if not len(here):
                continue
            first, last = start[here], stop[here]
            left, right, high = frontage.along[first], frontage.along[last], row.depth[first]
            width, area = right - left, wide[here] * each[here]
            least, most = (
                np.minimum(each.over(first, last), row.far[first]) for each in (frontage.least_high, frontage.most_high)
            )
            fits = (most - least < 0.12) & (frontage.fronted[last] - frontage.fronted[first] > width - 0.01)
            fits &= (most - least < 0.005) | (each[here] > least_side + 0.15)
            fits &= frontage.clear_of_columns(left - 0.1, right + 0.1, np.zeros(len(here)), high)[2] == 0
            fits &= (area >= standard.least_m2) & ((width - aisle) * each[here] < standard.most_m2 - 0.2)
            fits &= row.barred[last] == row.barred[first]
            glass = (frontage.glazed[last] - frontage.glazed[first]) * (row.form == Form.THROUGH)
            loss = rooms * size_loss(required, area) + glass_loss(required, glass, width, rooms * area)
            loss += FORM_LOSS[row.form] + 0.45 * aisle * high + SPARE_STORE_LOSS * with_store
            if standard.window == "window":
                loss += no_window_loss(required) * (rooms - 1)
            lit = row.lit[last] - row.lit[first]
            yield table_of(fits, first, last, row.form, 0, row.far[first], rooms, store[here], side, aisle, loss, lit)
