"""While they are worked out, options are kept as one array, with a column for each."""

from typing import Any

import numpy as np

from qbiq_dagster.geometry.shapes import Array

FIELDS = ("start", "stop", "form", "near_m", "far_m", "rooms", "store_m", "side", "aisle_m", "loss", "lit")  # its rows
START, STOP, FORM, NEAR, FAR, ROOMS, STORE_M, SIDE, AISLE, LOSS, LIT = range(len(FIELDS))


def table_of(keep: Array, *fields: Any) -> Array:
    table = np.empty((len(fields), len(keep)))
    for number, field in enumerate(fields):
        table[number] = field
    return table.compress(keep, axis=1)
