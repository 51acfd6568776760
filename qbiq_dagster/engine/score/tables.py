"""A scheme and its options as the arrays that the compiled search reads, and an arrangement as those that it writes."""

from typing import NamedTuple

import numpy as np

from qbiq_dagster.geometry.shapes import Array


def _record(**kinds: str) -> np.dtype:
    types = {"whole": int, "real": float, "flag": bool}
    return np.dtype([(name, types[kind]) for kind, names in kinds.items() for name in names.split()], align=True)


SLICE = _record(
    whole="subplan station bay opens_on",  # the last is the slice of another subplan that a corner is entered from
    real="x y out_x out_y width low high lit_slots dark_slots packing",  # its foot, and the way that it runs
    flag="fronted walled",
)
# A placement's fields, then the slice where its door would be, its kind, and the daylit floor that it takes.
OPTION = _record(whole="start stop form rooms side door_end door kind", real="near_m far_m store_m aisle_m loss lit")
WANT = _record(
    whole="table count",  # requirements that differ only in their team share one table of options
    real="hardness spread_loss spread_m",
    flag="enclosed breaks_desks is_loud visitors is_first",  # some come before the block plan
)
VACANT = -1


class Tables(NamedTuple):
    slices: Array
    first_slice: Array  # of each subplan, and then the count of slices
    walled_ends: Array  # of each subplan, left and right
    bay_fronts: Array  # where the first desk of each would stand
    lit_desks: Array  # a running sum over the slices
    options: Array
    first_option: Array  # by table and slice: the first that starts there or later
    wants: Array  # one for each requirement; the last is the store that fills gaps
    pair_loss: Array  # for two kinds of option side by side; kind 0 is none
    desk_m: float
    row_m: float
    desks: int
    as_many_as_fit: bool


class Arrangement(NamedTuple):
    option: Array  # that which stands on each slice, or VACANT
    required: Array  # and whose it is
    placed: Array  # by requirement


class Losses(NamedTuple):
    """In m² of floor thrown away."""

    siting: float  # of the spaces, alone and together, and for those that are missing
    blocks: float
    sealed: float
    gaps: float  # this and the next are the formula's guesses at what the model predicts
    desks: float
    lit: float  # the desks that it would hold
    dark: float
