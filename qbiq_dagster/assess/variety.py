"""How far layouts differ, and the choice of those that do."""

from collections.abc import Sequence

import numpy as np

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.segments import edges_of_each
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES

CORRIDOR, DESKS = 1, 2
ROOM_CODES = {name: code for code, name in enumerate(SPACES, 3)}
DESK_SURROUND_M = 1.3
LEAST_DIFFERENCE = 0.203
REUSED_DIFFERENCE = 0.04  # the same, where all of them keep most of one fit-out
LEADING = 3  # how many of the first alternatives must differ in structure
LEADING_DIFFERENCE = 0.353
STRUCTURE_WORTH = 0.4


def use_map(scene: Scene) -> Array:
    """What each square metre of free floor is for: nothing special (0), corridor, open-plan desks or a type of room."""
    grid = scene.site.use_grid
    use = np.where(grid.fill(scene.pieces[scene.is_open_desk].grown(DESK_SURROUND_M).edges) > 0, DESKS, 0)
    use[grid.fill(scene.corridor_edges) > 0] = CORRIDOR
    rooms = scene.enclosed & ~scene.spaces_of(OPEN_OFFICE)
    codes = np.array([ROOM_CODES[name] for name in scene.space_type[rooms]], dtype=int)
    sides, room = edges_of_each(scene.spaces[rooms])
    in_room = grid.fill(sides, codes[room])
    use = np.where(in_room > 0, in_room, use)
    return use[scene.site.use_cells].astype(np.uint8)


def _count(flags: Array) -> Array:
    """In each row. Packing them first is ten times as quick as a sum."""
    return np.bitwise_count(np.packbits(flags, axis=-1)).sum(axis=-1)


def use_difference(use: Array, others: Array) -> Array:
    """The share of the floor that is put to a different use."""
    return _count(others != use) / max(1, len(use))


def corridor_difference(use: Array, others: Array) -> Array:
    """One less the corridors' intersection over their union."""
    ours, theirs = use == CORRIDOR, others == CORRIDOR
    return _count(ours != theirs) / np.maximum(1, _count(ours | theirs))


def distinct(uses: Array, count: int, first: Sequence[int] = (), least: float = LEAST_DIFFERENCE) -> list[int]:
    """Up to `count` rows that all differ: those in `first`, then each in turn that is unlike all before it."""
    kept: list[int] = []
    unlike = np.ones(len(uses), dtype=bool)
    for row in (*first, *range(len(uses))):
        if unlike[row] and len(kept) < count:
            kept.append(row)
            unlike &= use_difference(uses[row], uses) >= least
    return kept


def leaders(uses: Array, regret: Array, style: Array) -> list[int]:
    """The first row, and the two after it that best differ from it and each other, in use and in corridors.

    `regret` is how much worse each is than the first, in score. Differing enough is worth only so much of it.
    Where the rows are of several styles, numbered in order from 0, the three are of as many as they can be.
    """
    in_use = np.array([use_difference(use, uses) for use in uses])
    apart = np.minimum(in_use, [corridor_difference(use, uses) for use in uses]) / LEADING_DIFFERENCE
    worth = np.where(in_use >= LEAST_DIFFERENCE, np.where(apart >= 1, 1, apart / 2) * STRUCTURE_WORTH, -np.inf)
    second, third = np.triu_indices(len(uses), 1)
    pairs = np.min([worth[second, third], worth[0, second], worth[0, third]], axis=0)
    if np.isfinite(pairs).any():
        styles = (style[second] > 0).astype(int) + (style[third] > style[second])
        pairs[styles < styles[np.isfinite(pairs)].max()] = -np.inf
        best = np.argmax(pairs - (regret[second] + regret[third]) / 2)
        return [0, *sorted((int(second[best]), int(third[best])), key=lambda row: style[row] == 0)]
    return [0, int(np.argmax(worth[0] - regret))] if np.isfinite(worth[0]).any() else [0]
