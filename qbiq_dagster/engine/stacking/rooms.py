"""Deals a brief's rooms to floors, once it is known who is on each."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import MEETING_TYPES, PANTRY

PRINT = "print"
ON_EVERY_FLOOR = (PANTRY, PRINT)


def in_proportion(count: int, shares: Array) -> Array:
    """Whole numbers that add up."""
    return np.diff(np.rint(count * np.r_[0, shares.cumsum()] / (shares.sum() or 1))).astype(int)


def dealt(brief: Brief, shares: Mapping[int, Array], load_m2: Array, capacities_m2: Array, is_used: Array) -> Array:
    """The count of each line on each floor, given each line's shares, and the floor that desks take already."""
    quotas = np.reshape([line.count * shares[number] for number, line in enumerate(brief.spaces)], (-1, len(load_m2)))
    counts = np.floor(quotas + 1e-6).astype(int)
    areas = np.array([line.standard.area_m2 for line in brief.spaces])
    for number in np.argsort(-areas, kind="stable").tolist():
        line = brief.spaces[number]
        wished = _wished(brief, number, shares)
        while counts[number].sum() < line.count:
            fullness = (load_m2 + areas @ counts + areas[number]) / capacities_m2
            is_short = quotas[number] > counts[number] + 1e-6
            counts[number, np.lexsort((fullness, ~(wished & (counts[number] == 0)), ~is_short))[0]] += 1
    for types, floors in ((MEETING_TYPES, is_used), *(((each,), np.ones_like(is_used)) for each in ON_EVERY_FLOOR)):
        its = np.array([line.type in types for line in brief.spaces], dtype=bool)
        movable = its & np.array([line.team is None for line in brief.spaces], dtype=bool)
        for floor in np.flatnonzero(floors & ~counts[its].any(axis=0)):
            held = counts[its].sum(axis=0)
            spare = np.argwhere((counts > 0) & movable[:, None] & (held > 1)).tolist()
            if spare:
                number, giver = min(
                    spare, key=lambda at: (brief.spaces[at[0]].standard.visitors, -held[at[1]], areas[at[0]])
                )
                counts[number, giver] -= 1
                counts[number, floor] += 1
    return counts


def _wished(brief: Brief, number: int, shares: Mapping[Any, Array]) -> Array:
    """The floors of the teams that wish to be near this line."""
    line, wished = brief.spaces[number], np.zeros(len(shares[number]), dtype=bool)
    for wish in brief.wishes:
        for team, other in ((wish.one, wish.other), (wish.other, wish.one)):
            if wish.kind == "near" and team in shares and line.answers_to(other):
                wished |= shares[team] > 0
    return wished
