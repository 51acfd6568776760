"""Every place where a line of the brief could stand in a scheme, and what would be amiss with it there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.programme import Programme, Requirement
from qbiq_dagster.engine.score.frontage import LEAST_FORECOURT_M, Frontage
from qbiq_dagster.engine.score.losses import GRADE_TOLERANCE, OUT_OF_LINE_LOSS, corner_loss, distance_loss, visitor_loss
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.engine.score.singles import singles
from qbiq_dagster.engine.score.stacks import stacks
from qbiq_dagster.engine.score.table import FIELDS, LOSS, START
from qbiq_dagster.engine.score.tables import OPTION
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import OPEN_OFFICE, STORE

ROW_DEPTHS_M = (1.5, 3.0, 4.2, 5.4, 7.8, 10.5)  # far enough apart that two rows never make a small step
DEEPEST_ROW_M = 5.4  # a room that needs no more is made longer instead
SMALL_TEAM, TEAM_ROW_M = 8, 7.8  # the room of a larger one is deep enough for benches of eight
IN_FRONT_ROW_M = (2, 5)  # the depths that the shared front row suits
LARGEST_STACKED_M2 = 13
GRADE_STEPS, FRONTAGE_TO_SPARE, NEARLY_ALL = 8, 1.5, 0.95  # sizes tried, until they hold so many times the offices
DOOR_SLICES = 2  # from a corner to the middle of a door
ROW_OVER_SQUARE, MOST_ROW_ASPECT = 1.06, 2.2  # a room is best a little deeper than wide


def rear_depth(required: Requirement) -> float:
    """The row that is nearest to making it square, of those that hold it."""
    if required.type == OPEN_OFFICE and required.standard.seats > SMALL_TEAM:
        return TEAM_ROW_M
    side = min(ROW_OVER_SQUARE * required.standard.area_m2**0.5, DEEPEST_ROW_M)
    short = max(required.standard.least_width_m, required.furnishable_m[0] + 0.1)
    short = max(short, required.standard.enclosed * (required.standard.area_m2 / MOST_ROW_ASPECT) ** 0.5)
    return min(ROW_DEPTHS_M, key=lambda depth: (depth < short, abs(depth - side)))


def _with_doors(frontage: Frontage, options: Array, for_visitors: bool) -> Array:
    """A room for visitors has its door at the end that is nearer the entrance."""
    start, stop = options["start"], options["stop"]
    options["door"] = (start + stop) // 2
    if for_visitors:
        left, right = np.minimum(start + DOOR_SLICES, stop - 1), np.maximum(stop - 1 - DOOR_SLICES, start)
        is_left = frontage.from_entrance_m[left] < frontage.from_entrance_m[right]
        options["door"], options["door_end"] = np.where(is_left, left, right), np.where(is_left, -1, 1)
    return options


def _graded(frontage: Frontage, programme: Programme, required: Requirement) -> Requirement:
    """Offices of one grade all aim at the least size that enough of this scheme's bands allow."""
    strips, width_m = frontage.strips, required.standard.least_width_m
    depth = strips.high - strips.low
    set_back = strips.walled & (depth > rear_depth(required) + LEAST_FORECOURT_M)
    least_m2 = width_m * np.where(set_back, rear_depth(required), depth)
    usable = strips.fronted & (strips.glazed | (required.standard.window != "window")) & (depth > width_m)
    sizes = np.linspace(
        required.aim_m2, max(required.most_m2 / (1 + GRADE_TOLERANCE / 2), required.aim_m2), GRADE_STEPS
    )
    held = (least_m2 <= sizes[:, None]) @ (usable * strips.width * least_m2 / width_m) / sizes
    offices = sum(
        each.count
        for each in programme.requirements
        if each.in_runs and each.standard.window == required.standard.window
    )
    enough = held >= min(FRONTAGE_TO_SPARE * offices, NEARLY_ALL * held.max())
    return replace(required, ease=float(sizes[enough.argmax()] / required.standard.area_m2))


def options_for(site: Site, frontage: Frontage, programme: Programme, required: Requirement) -> Array:
    """In order of their first slice."""
    required = _graded(frontage, programme, required) if required.in_runs else required
    standard, depth = required.standard, rear_depth(required)
    rows = [frontage.row(Form.THROUGH), frontage.row(Form.FRONT), frontage.row(Form.REAR, depth)]
    tables = [singles(frontage, required, row) for row in rows]
    if not IN_FRONT_ROW_M[0] < depth < IN_FRONT_ROW_M[1]:
        tables.append(singles(frontage, required, frontage.row(Form.FRONT, depth)))
        tables[-1][LOSS] += OUT_OF_LINE_LOSS
    if standard.enclosed and standard.area_m2 < LARGEST_STACKED_M2 and required.type != STORE:
        tables += (stacks(frontage, required, row) for row in rows[:2])
    table = np.concatenate(tables, axis=1)
    table[LOSS] += distance_loss(site, frontage, required, table) + corner_loss(frontage, programme, table)
    options = np.zeros(table.shape[1], OPTION)
    for name, row in zip(FIELDS, table[:, np.argsort(table[START], kind="stable")]):
        options[name] = row
    options = _with_doors(frontage, options, standard.visitors)
    if standard.visitors:
        options["loss"] += options["rooms"] * visitor_loss(
            frontage.from_entrance_m[options["door"]] + options["near_m"]
        )
    return options


def as_options(placements: Sequence[Placement]) -> Array:
    options = np.zeros(len(placements), OPTION)
    for name in Placement._fields[1:]:
        options[name] = [getattr(each, name) for each in placements]
    options["door"] = (options["start"] + options["stop"]) // 2
    return options


def as_placement(option: Array, required: int) -> Placement:
    fields = dict(zip(OPTION.names or (), option.item()))
    return Placement(required, *(fields[name] for name in Placement._fields[1:]))
