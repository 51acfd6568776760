"""Options are kept as one array, with a column for each."""

from typing import Any

import numpy as np

from qbiq_dagster.geometry.shapes import Array

# Its rows: a placement's fields from `start` on, then the daylit floor that it takes.
START, STOP, FORM, NEAR, FAR, ROOMS, STORE_M, SIDE, AISLE, LOSS, LIT = range(11)


def table_of(keep: Array, *fields: Any) -> Array:
    table = np.empty((len(fields), len(keep)))
    for number, field in enumerate(fields):
        table[number] = field
    return table.compress(keep, axis=1)
