"""The options for small rooms one behind another, entered from a side aisle or a cross corridor."""

from collections.abc import Iterator

import numpy as np

from qbiq_dagster.engine.programme import Need
from qbiq_dagster.engine.score.losses import (
    FORM_LOSS,
    SPARE_STORE_LOSS,
    glass_loss,
    no_window_loss,
    size_loss,
)
from qbiq_dagster.engine.score.placement import AISLE_M, Form
from qbiq_dagster.engine.score.survey import Row, Survey
from qbiq_dagster.engine.score.table import table_of
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import SPACES


def stacks(survey: Survey, need: Need, row: Row) -> Iterator[Array]:
    standard, strips = need.standard, survey.strips
    least_side = max(standard.least_width_m, need.furnishable_m[0] + 0.1) + 0.01
    natural = max(least_side, 0.85 * standard.area_m2**0.5)
    everywhere = np.flatnonzero(
        strips.fronted & (row.depth > 2 * least_side) & (row.depth < 8.8) & (np.diff(row.barred) == 0)
    )
    variants = [(rooms, False) for rooms in range(2, min(need.count, int(8.8 / least_side), 5) + 1)]
    if need.type in ("phone_booth", "focus"):
        variants += [(rooms, True) for rooms in range(1, min(need.count, 3) + 1)]
    for rooms, with_store in variants:
        start = everywhere
        each = np.full(len(start), natural) if with_store else row.depth[start] / rooms
        store = row.depth[start] - rooms * each if with_store else np.zeros(len(start))
        wide = np.maximum(
            min(need.aim_m2, standard.area_m2) / each,
            np.where(each < need.furnishable_m[1] + 0.1, need.furnishable_m[1] + 0.11, least_side),
        )
        wide = np.maximum(wide, np.clip(4.2 / np.maximum(store, 1), 1.52, 9) * with_store)
        keep = (each >= least_side) & (each * wide < standard.area_m2 * 1.4) & (each < 2.2 * wide)
        if with_store:
            keep &= (store * wide > SPACES["storage"].least_m2 + 0.1) & (store > 1.75) & (store < 2.35 * wide)
        start, each, store, wide = start[keep], each[keep], store[keep], wide[keep]
        if not len(start):
            continue
        crossed = survey.on_cross_corridor[strips.subplan[start]]
        for side, aisle in ((-1, AISLE_M), (1, AISLE_M), (-1, 0.0), (1, 0.0)):
            stop = np.searchsorted(survey.along, survey.along[start] + wide + aisle - 1e-6)
            at_end = (start == survey.begin[start]) if side < 0 else (stop == survey.end[start])
            here = np.flatnonzero((stop <= survey.end[start]) & ((at_end & crossed[:, (side + 1) // 2]) == (not aisle)))
            if not len(here):
                continue
            first, last = start[here], stop[here]
            left, right, high = survey.along[first], survey.along[last], row.depth[first]
            width, area = right - left, wide[here] * each[here]
            least, most = (
                np.minimum(each.over(first, last), row.far[first]) for each in (survey.least_high, survey.most_high)
            )
            fits = (most - least < 0.12) & (survey.fronted[last] - survey.fronted[first] > width - 0.01)
            fits &= (most - least < 0.005) | (each[here] > least_side + 0.15)
            fits &= survey.clear_of_columns(left - 0.1, right + 0.1, np.zeros(len(here)), high)[2] == 0
            fits &= (area >= standard.least_m2) & ((width - aisle) * each[here] < standard.most_m2 - 0.2)
            fits &= row.barred[last] == row.barred[first]
            glass = (survey.glazed[last] - survey.glazed[first]) * (row.form == Form.THROUGH)
            loss = rooms * size_loss(need, area) + glass_loss(need, glass, width, rooms * area)
            loss += FORM_LOSS[row.form] + 0.45 * aisle * high + SPARE_STORE_LOSS * with_store
            if standard.wish == "window":
                loss += no_window_loss(need) * (rooms - 1)
            lit = row.lit[last] - row.lit[first]
            yield table_of(fits, first, last, row.form, 0, row.far[first], rooms, store[here], side, aisle, loss, lit)
