"""What is amiss with a space where it stands, in m² of floor thrown away."""

import numpy as np
import shapely

from qbiq_dagster.engine.programme import FREE_SIZED, ON_SIZE, Need, Programme
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.engine.score.survey import Survey
from qbiq_dagster.engine.score.table import FAR, FORM, NEAR, START, STOP
from qbiq_dagster.engine.site import Site
from qbiq_dagster.geometry.shapes import Array

NO_WINDOW_LOSS = 48.0
STATED_WISH_LOSS = 150.0  # more than any matter of taste, and less than leaving the room out
OFF_SIZE_LOSS = 16.0
SPARE_STORE_LOSS = 5.0
OUT_OF_LINE_LOSS = 14.0
FORM_LOSS = {Form.THROUGH: 0.0, Form.FRONT: 17.0, Form.REAR: 15.0}  # a neighbour in the same row wins most of it back
# Loss for each metre from the entrance.
NEAR_ENTRANCE = {"conference": 0.15, "boardroom": 0.4, "training": 0.3, "reception": 3.0}
RECEPTION_REACH_M = 2.7
BLIND_TYPES = ("it", "storage", "print", "phone_booth")


def size_loss(need: Need, area: Array) -> Array:
    error = np.abs(area / need.standard.area_m2 - 1)
    if need.type in FREE_SIZED:
        return error * need.standard.area_m2 * {"pantry": 1.6, "reception": 1.3}.get(need.type, 0.4)
    return 25 * (area / need.aim_m2 - 1) ** 2 + OFF_SIZE_LOSS * (error > ON_SIZE)


def no_window_loss(need: Need) -> float:
    return STATED_WISH_LOSS if need.wish_stated else NO_WINDOW_LOSS


def glass_loss(need: Need, glass_m: Array, width: Array, area: Array) -> Array:
    if need.standard.wish == "window":
        return no_window_loss(need) * (glass_m < 0.8)
    if need.standard.wish == "inside" and need.wish_stated:
        return STATED_WISH_LOSS * (glass_m > 0)
    on_glass = np.minimum(glass_m / width, 1)
    if need.type in BLIND_TYPES:
        return on_glass * (26 + area)
    if need.standard.wish == "inside":
        return on_glass * (4 + 0.4 * area)
    return on_glass * area * (0.25 if need.type == "pantry" else 0.1)


def corner_loss(survey: Survey, programme: Programme, table: Array) -> Array:
    """Loss for leaving a corner no way in. The more rooms there are, the likelier that its other side is shut too."""
    start, stop = table[[START, STOP]].astype(int)
    area, loss = survey.row(Form.THROUGH).area, np.zeros(len(start))
    for first, last in ((survey.begin[start], start), (stop, survey.end[start])):
        loss += (survey.fronted[last] - survey.fronted[first] < 1.3) * (area[last] - area[first])
    weight = 12 * programme.cellular_share + 0.8 * (table[FORM] != Form.REAR)
    return loss * weight * (table[FORM] != Form.FRONT)


def distance_loss(site: Site, survey: Survey, need: Need, table: Array) -> Array:
    """Loss for standing far from the entrance, or a pantry's from the core's plumbing."""
    strips, start, last = survey.strips, table[START].astype(int), table[STOP].astype(int) - 1
    if need.type == "pantry" and site.floor.cores:
        to_core = shapely.distance(shapely.points(strips.front[::4]), shapely.multipolygons(site.floor.cores))
        return 1.4 * to_core[(start + last) // 8]
    if need.type not in NEAR_ENTRANCE:
        return np.zeros(len(start))
    entrances = shapely.get_coordinates(site.floor.entrances)[: need.count if need.type == "reception" else None]
    probes = np.stack([start, (2 * start + last) // 3, (start + 2 * last) // 3, last])
    reach = np.full(len(start), np.inf)
    for entrance in entrances:
        along, out = ((entrance - strips.front)[:, None] * strips.axes).sum(axis=2).T
        out = out + strips.low
        nearest = np.clip(
            out[probes], np.maximum(table[NEAR], strips.low[probes]), np.minimum(table[FAR], strips.high[probes])
        )
        reach = np.minimum(reach, np.hypot(along[probes], out[probes] - nearest).min(axis=0))
    return NEAR_ENTRANCE[need.type] * reach + 80 * ((reach > RECEPTION_REACH_M) & (need.type == "reception"))
