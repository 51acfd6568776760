"""What is amiss with a space where it stands, in m² of floor thrown away."""

import numpy as np
import shapely

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.programme import ON_SIZE, Programme, Requirement
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.engine.score.table import FAR, FORM, NEAR, START, STOP
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import PANTRY, RECEPTION

NO_WINDOW_LOSS = 48.0
STATED_WINDOW_LOSS = 330.0  # more than any two targets, and less than leaving the room out
OFF_SIZE_LOSS = 16.0
SPARE_STORE_LOSS = 5.0
OUT_OF_LINE_LOSS = 14.0
FORM_LOSS = {Form.THROUGH: 0.0, Form.FRONT: 17.0, Form.REAR: 15.0}  # a neighbour in the same row wins most of it back
MISS_LOSS = 130.0  # for a space that alone makes the plan miss a target
RECEPTION_LOSS, RECEPTION_REACH_M = 3.0, 2.7  # for each metre from the entrance, and the most
PANTRY_REACH_M = 6.9  # the least: it is not the first thing seen
VISITOR_LOSS, VISITOR_WALK_M = 0.4, 14.2
FAR_VISITOR_LOSS, FAR_VISITOR_M = 3.0, 15.0  # for each metre past that walk, until it is so far that more hardly tells
GRADE_TOLERANCE = 0.075  # of an office's size: what moving its walls by under a slice can make up
OFF_GRADE_LOSS = 40.0
OFF_AIM_LOSS = 25.0  # times the square of the share: a fifth off is as bad as a metre of idle floor
CORE_SLICES = 4  # between those at which the way to the core is measured
WINDOW_M = 0.8  # of glass; less is a sidelight
# For a room on the glass that does not want it, and for each of its m².
BLIND_ON_GLASS_LOSS, INSIDE_ON_GLASS_LOSS = (26.0, 1.0), (4.0, 0.4)
CORNER_WAY_IN_M = 1.3  # of frontage
CORNER_LOSS, CELLULAR_CORNER_LOSS = 0.8, 12.0  # for each m² of a corner that is left none; the second by cellular share
RECEPTION_MISSES, VISITOR_MISSES = 1.5, 0.75  # in targets: a far reception greets nobody, and visitors' rooms share one


def size_loss(required: Requirement, area: Array) -> Array:
    error = np.abs(area / required.standard.area_m2 - 1)
    if (per_m2 := required.standard.siting.size_loss) is not None:
        return error * required.standard.area_m2 * per_m2
    off_aim = np.abs(area / required.aim_m2 - 1)
    off_grade = OFF_GRADE_LOSS * np.clip(off_aim / GRADE_TOLERANCE - 1, 0, 2) * required.in_runs
    return OFF_AIM_LOSS * off_aim**2 + off_grade + OFF_SIZE_LOSS * (error > ON_SIZE)


def no_window_loss(required: Requirement) -> float:
    return STATED_WINDOW_LOSS if required.window_stated else NO_WINDOW_LOSS


def glass_loss(required: Requirement, glass_m: Array, width: Array, area: Array) -> Array:
    if required.standard.window == "window":
        return no_window_loss(required) * (glass_m < WINDOW_M)
    if required.standard.window == "inside" and required.window_stated:
        return STATED_WINDOW_LOSS * (glass_m > 0)
    on_glass = np.minimum(glass_m / width, 1)
    if required.standard.siting.blind or required.standard.window == "inside":
        each, per_m2 = BLIND_ON_GLASS_LOSS if required.standard.siting.blind else INSIDE_ON_GLASS_LOSS
        return on_glass * (each + per_m2 * area)
    return on_glass * area * required.standard.siting.glass_loss


def corner_loss(frontage: Frontage, programme: Programme, table: Array) -> Array:
    """Loss for leaving a corner no way in. The more rooms there are, the likelier that its other side is shut too."""
    start, stop = table[[START, STOP]].astype(int)
    area, loss = frontage.row(Form.THROUGH).area, np.zeros(len(start))
    for first, last in ((frontage.begin[start], start), (stop, frontage.end[start])):
        loss += (frontage.fronted[last] - frontage.fronted[first] < CORNER_WAY_IN_M) * (area[last] - area[first])
    weight = CELLULAR_CORNER_LOSS * programme.cellular_share + CORNER_LOSS * (table[FORM] != Form.REAR)
    return loss * weight * (table[FORM] != Form.FRONT)


def visitor_loss(walk_m: Array) -> Array:
    excess_m = np.clip(walk_m - VISITOR_WALK_M, 0, FAR_VISITOR_M)
    return VISITOR_LOSS * walk_m + VISITOR_MISSES * MISS_LOSS * (excess_m > 0) + FAR_VISITOR_LOSS * excess_m


def _from_entrances_m(frontage: Frontage, table: Array, entrances: Array) -> Array:
    """The straight line to the nearest part of each option."""
    strips, start, last = frontage.strips, table[START].astype(int), table[STOP].astype(int) - 1
    probes = np.stack([start, (2 * start + last) // 3, (start + 2 * last) // 3, last])
    reach = np.full(len(start), np.inf)
    for entrance in entrances:
        along, out = ((entrance - strips.front)[:, None] * strips.axes).sum(axis=2).T
        out = out + strips.low
        nearest = np.clip(
            out[probes], np.maximum(table[NEAR], strips.low[probes]), np.minimum(table[FAR], strips.high[probes])
        )
        reach = np.minimum(reach, np.hypot(along[probes], out[probes] - nearest).min(axis=0))
    return reach


def distance_loss(site: Site, frontage: Frontage, required: Requirement, table: Array) -> Array:
    """Loss for a reception far from the entrance, and for a pantry near it or far from the core's plumbing."""
    loss, entrances = np.zeros(table.shape[1]), frontage.stations.points[: frontage.stations.entrances]
    if (core_loss := required.standard.siting.core_loss) and site.floor.cores:
        strips, cores = frontage.strips, shapely.multipolygons(site.floor.cores)
        backs = strips.front + (strips.high - strips.low)[:, None] * strips.axes[:, 1]
        front_m, back_m = (
            shapely.distance(shapely.points(ends[::CORE_SLICES]), cores) for ends in (strips.front, backs)
        )
        middle = (table[START] + table[STOP] - 1).astype(int) // (2 * CORE_SLICES)
        loss += core_loss * np.where(table[FORM] == Form.FRONT, front_m[middle], np.minimum(front_m, back_m)[middle])
    if required.type == RECEPTION:
        reach = _from_entrances_m(frontage, table, entrances[: required.count])
        loss += RECEPTION_LOSS * reach + RECEPTION_MISSES * MISS_LOSS * (reach > RECEPTION_REACH_M)
    if required.type == PANTRY:
        loss += MISS_LOSS * (_from_entrances_m(frontage, table, entrances) < PANTRY_REACH_M)
    return loss
