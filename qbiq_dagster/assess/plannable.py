"""Refuses, before any search, a floor that no layout could suit."""

import numpy as np

from qbiq_dagster.assess.site import CORRIDOR_RADIUS_M, site_of
from qbiq_dagster.assess.subjects import at
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.standards import LEAST_CORRIDOR_M, MOST_WALK_TO_EXIT_M

MOST_SHARE_OUT_OF_REACH = 0.01  # a far corner can be left empty


def check_plannable(floor: Floor) -> None:
    """Refuse a floor on which no layout could be valid, or that is too large for its ways out."""
    site = site_of(floor)
    if not site.suites:
        raise InputError(f"{floor.name}: no entrance is on the edge of the free floor. Add one, or move it there.")
    widest = site.entered(site.open_floor.buffer(-CORRIDOR_RADIUS_M, quad_segs=4), CORRIDOR_RADIUS_M)
    if cut_off := site.doors_off(widest):
        raise InputError(
            f"{floor.name}: no corridor of {LEAST_CORRIDOR_M} m can be laid from an entrance to {cut_off[0]}. "
            "Move that door, clear what blocks it, or give its part of the floor an entrance."
        )
    walks = site.bare_to_exit_m
    if np.mean(walks > MOST_WALK_TO_EXIT_M) > MOST_SHARE_OUT_OF_REACH:
        raise InputError(
            f"{floor.name}: the floor is too large for its ways out. Even when it is empty, "
            f"{at('point', site.bare.points(walks.argmax()))} is a {walks.max():.0f} m walk from the nearest, and "
            f"{MOST_WALK_TO_EXIT_M} m is the most allowed. Add the exits to the floor file, as points of kind 'exit'."
        )
