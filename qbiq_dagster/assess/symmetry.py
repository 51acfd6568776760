"""How far something on the floor departs from the building's own symmetry."""

import math
from functools import lru_cache

import numpy as np
import shapely
from scipy.spatial import KDTree

from qbiq_dagster.geometry.shapes import Array, Frame
from qbiq_dagster.model.floor import Floor

MIRRORED_WITHIN_M = 0.9


@lru_cache(maxsize=2)
def _mirrors(floor: Floor) -> list[Frame]:
    """The axes of a nearly symmetric floor round a core or a court. A bare slab suits a corridor to one side."""
    if not shapely.get_num_interior_rings(shapely.get_parts(floor.free)).any():
        return []
    centre, side = floor.free.centroid, Frame.along(*shapely.get_coordinates(floor.free.oriented_envelope)[:2])
    frames = [Frame(centre.x, centre.y, side.angle + turn) for turn in (0, math.pi / 2)]
    plans = [frame.localised(floor.free) for frame in frames]
    flipped = [shapely.transform(plan, lambda points: points * (1, -1)) for plan in plans]
    return [
        frame
        for frame, plan, other in zip(frames, plans, flipped)
        if plan.buffer(0).difference(other.buffer(0)).area < 0.04 * plan.area
    ]


def lopsidedness(floor: Floor, points: Array) -> float:
    """The share of the points with no mirror image among them, where the building has one."""
    shares = [
        np.mean(KDTree(local).query(local * (1, -1))[0] > MIRRORED_WITHIN_M)
        for local in (frame.to_local(points) for frame in _mirrors(floor))
        if len(local)
    ]
    return float(np.mean(shares) + min(shares)) / 2 if shares else 0.0
