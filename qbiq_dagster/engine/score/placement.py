"""The ways that a space can stand in a subplan."""

from enum import IntEnum
from typing import NamedTuple

AISLE_M = 1.3  # of the side aisle that serves a stack
DESK_GAP_M = 2.6  # a narrower gap holds no desks, and stage 3 tries to shut it


class Form(IntEnum):
    THROUGH = 0  # from the corridor to the back of the subplan
    FRONT = 1  # on the corridor, with open floor behind
    REAR = 2  # against the back, with open floor before it


class Placement(NamedTuple):
    required: int
    start: int  # slices of the scheme's strips
    stop: int
    form: int
    near_m: float  # the limits of its depth
    far_m: float
    rooms: int  # of its requirement
    store_m: float  # the depth of a store at the back of a stack
    side: int  # 0, or for a stack of small rooms one behind another, the side of their doors: -1 left, 1 right
    aisle_m: float  # 0 where a stack opens on a cross corridor
    loss: float  # what is amiss with it, in m² of floor thrown away
    door_end: int = 0  # -1 or 1 where its door should be at its left or right end


Candidate = tuple[Placement, ...]  # one layout of one subplan, from left to right
