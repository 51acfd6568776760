"""Judges an arrangement by formula: how its spaces sit, and the desks that the rest would hold."""

import numpy as np

from qbiq_dagster.engine.compiled import compilable
from qbiq_dagster.engine.partition.block_plan import Ground
from qbiq_dagster.engine.score.outcomes import desk_loss
from qbiq_dagster.engine.score.placement import DESK_GAP_M, Form
from qbiq_dagster.engine.score.tables import VACANT, Arrangement, Losses, Tables
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import EARSHOT_M, MOST_BENCH_SLOTS, TEAM_DESKS

MISSING_SPACE_LOSS = 400.0  # more than a reception in the wrong place, or any two targets
SEALED_LOSS = 140.0
SPARE_STORE_LOSS = 2.5
# For leaving a gap of so many slices: the smallest close up, and the largest hold desks.
GAP_LOSS = np.array([0, 0.8, 3, 8, 9, 9, 7, 7, 7, 7, 6, 5, 4.5])
WAY_IN_M = 1.0  # the least opening by which a corner is entered
SEALED_FROM_M = 0.8  # a narrower gap is taken in by its neighbour
LOUD_NEIGHBOUR_LOSS = 10.0  # for open floor beside a pantry or a reception
LOUD_EDGE_M = 1.0  # of that floor, which holds no desks
PASSING_SLOTS = 2  # of each row, given up beside the visitors' route
DETOUR_M = 3.0  # a station is on that route if going by it adds no more
END_AISLE_M = 1.0
ROUNDABOUT = 1.3  # the walk to desks that stand back from the corridor, over the straight line
BROKEN_ROWS = 0.8  # of the desks that floor behind or before rooms would hold if it were in one piece


@compilable
def gap_loss(slices: int) -> float:
    return GAP_LOSS[min(slices, len(GAP_LOSS) - 1)]


@compilable
def unbroken(tables: Tables, start: int, stop: int) -> float:
    """About how many desks in a run of slices would come after a break was due."""
    return max(tables.lit_desks[stop] - tables.lit_desks[start] - TEAM_DESKS, 0)


@compilable
def crowding(want: np.record, walk_m: float) -> float:
    return want.spread_loss * max(1 - walk_m / want.spread_m, 0)


@compilable
def place_spaces(tables: Tables, arrangement: Arrangement, ground: Ground) -> tuple[int, float]:
    """Lists the spaces among the ground's places. Gives the count of places, and the loss for how the spaces sit."""
    places, count = ground.places, len(ground.places) - len(tables.slices) // 2
    latest, earlier = np.full(len(tables.wants), VACANT), np.empty(len(places), np.int64)  # of the same table
    rooms, loss, at, before = np.empty(len(places), np.int64), 0.0, 0, 0
    while at < len(tables.slices):
        if arrangement.option[at] == VACANT:
            at, before = at + 1, 0
            continue
        option, required = tables.options[arrangement.option[at]], arrangement.required[at]
        want, door, place = tables.wants[required], tables.slices[option.door], places[count]
        near_m, far_m = option.near_m, min(option.far_m, door.high)
        place.x0, place.y0 = door.x + near_m * door.out_x, door.y + near_m * door.out_y
        place.x1, place.y1 = place.x0, place.y0
        if not want.enclosed:
            place.x1, place.y1 = door.x + far_m * door.out_x, door.y + far_m * door.out_y
        place.station, place.required = door.station, required
        place.inset_m = near_m + (0.75 * far_m if option.side else 0)  # to the last room of a stack
        place.inset_m -= (option.stop - option.start) * door.width / 2 * (not want.enclosed)  # a zone is all door
        loss += option.loss + tables.pair_loss[option.kind, before * (at > tables.first_slice[door.subplan])]
        other = earlier[count] = latest[want.table]
        while other != VACANT and want.spread_loss:
            loss += option.rooms * rooms[other] * crowding(want, ground.walks_m[place.station, places[other].station])
            other = earlier[other]
        latest[want.table], rooms[count] = count, option.rooms
        at, before, count = option.stop, option.kind, count + 1
    for required in range(len(tables.wants)):
        wanting = tables.wants[required].count - arrangement.placed[required]
        loss += MISSING_SPACE_LOSS * wanting if wanting > 0 else -SPARE_STORE_LOSS * wanting
    return count, loss


@compilable
def _visitors_route(tables: Tables, ground: Ground, count: int) -> Array:
    """Which stations they pass."""
    walks_m, passed = ground.walks_m, np.zeros(len(ground.walks_m), np.bool_)
    first_space, desk_places = len(ground.places) - len(tables.slices) // 2, len(ground.first_link) - 1
    for at in range(first_space, count):
        if tables.wants[ground.places[at].required].visitors:
            door, entrance = ground.places[at].station, 0
            for other in range(first_space - desk_places):
                entrance = other if walks_m[other, door] < walks_m[entrance, door] else entrance
            for station in range(len(passed)):
                detour_m = walks_m[entrance, station] + walks_m[door, station] - walks_m[entrance, door]
                passed[station] |= detour_m < DETOUR_M
    return passed


@compilable
def _hush(tables: Tables, arrangement: Arrangement, ground: Ground, count: int) -> Array:
    """For each bay, the desks that each row gives up to visitors who pass, or to a loud space across the way."""
    passed, lost = _visitors_route(tables, ground, count), np.empty(len(ground.first_link) - 1)
    for bay in range(len(lost)):
        lost[bay] = PASSING_SLOTS * passed[ground.places[bay].station]
    for at in range(len(tables.slices)):
        chosen = arrangement.option[at]
        if chosen != VACANT and tables.options[chosen].start == at and tables.wants[arrangement.required[at]].is_loud:
            option, first, last = (
                tables.options[chosen],
                tables.slices[at],
                tables.slices[tables.options[chosen].stop - 1],
            )
            length_m = (last.x - first.x) * first.out_y - (last.y - first.y) * first.out_x
            far_m = min(option.far_m, max(first.high, last.high))
            for bay in range(len(lost)):
                x, y = tables.bay_fronts[bay, 0] - first.x, tables.bay_fronts[bay, 1] - first.y
                along_m, out_m = x * first.out_y - y * first.out_x, x * first.out_x + y * first.out_y
                gap_m = (
                    max(-along_m, along_m - length_m, 0) ** 2 + max(option.near_m - out_m, out_m - far_m, 0) ** 2
                ) ** 0.5
                if gap_m < EARSHOT_M:
                    lost[bay] = max(lost[bay], 1 + (gap_m < tables.desk_m))
    return lost


@compilable
def _add_desks(
    tables: Tables, ground: Ground, at: int, near_m: float, slots: float, lit_slots: float, share: float
) -> None:
    """To a slice's bay: its share of a row of so many desks, the daylit first. Its ends are summed by the desk."""
    here = tables.slices[at]
    bay, lit, rows = ground.places[here.bay], min(slots, lit_slots), share * here.packing * here.width / tables.row_m
    if slots >= 2:
        first_m, last_m, desks = near_m + tables.desk_m / 2, near_m + (slots - 0.5) * tables.desk_m, rows * slots
        bay.lit, bay.dark = bay.lit + rows * lit, bay.dark + rows * (slots - lit)
        bay.x0, bay.y0 = (
            bay.x0 + desks * (here.x + first_m * here.out_x),
            bay.y0 + desks * (here.y + first_m * here.out_y),
        )
        bay.x1, bay.y1 = (
            bay.x1 + desks * (here.x + last_m * here.out_x),
            bay.y1 + desks * (here.y + last_m * here.out_y),
        )
        bay.inset_m, bay.depth_m = bay.inset_m + desks * first_m, bay.depth_m + desks * (last_m - first_m)


@compilable
def _shuts(tables: Tables, arrangement: Arrangement, at: int) -> bool:
    """Whether a room stands there, and reaches the back of its subplan."""
    if arrangement.option[at] == VACANT:
        return False
    return tables.wants[arrangement.required[at]].enclosed and tables.options[arrangement.option[at]].form != Form.FRONT


@compilable
def _open_gap(
    tables: Tables, arrangement: Arrangement, ground: Ground, hushed: Array, left: int, right: int
) -> tuple[float, float]:
    """Adds a gap's desks to its bays. Gives the losses for what is loud beside it, and for its being walled off."""
    subplan = tables.slices[left].subplan
    length_m = opening_m = area_m2 = 0.0
    for at in range(left, right):
        here = tables.slices[at]
        length_m, area_m2 = length_m + here.width, area_m2 + here.width * (here.high - here.low)
        if here.fronted or (here.opens_on != VACANT and not _shuts(tables, arrangement, here.opens_on)):
            opening_m += here.width
    walls = loud = 0
    for side, at in enumerate((left - 1, right)):
        if not tables.first_slice[subplan] <= at < tables.first_slice[subplan + 1]:
            walls += tables.walled_ends[subplan, side]
        elif _shuts(tables, arrangement, at) and tables.options[arrangement.option[at]].form == Form.THROUGH:
            walls += 1
        else:
            is_loud = tables.wants[arrangement.required[at]].is_loud  # and its counter may stand across the way
            opening_m, loud = opening_m if is_loud else length_m, loud + is_loud
    if opening_m < min(WAY_IN_M, length_m - 0.01):
        return 0.0, (SEALED_LOSS + area_m2) * (length_m > SEALED_FROM_M)
    if length_m < DESK_GAP_M:
        return 0.0, 0.0
    rows = int(max(length_m - 0.1 - loud * LOUD_EDGE_M, 0) / tables.row_m)
    rows -= rows % 2 * (walls == 0)  # a single row needs a wall to stand against
    for at in range(left, right):
        here = tables.slices[at]
        slots = here.lit_slots + here.dark_slots - hushed[here.bay]
        near_m = here.low + hushed[here.bay] * tables.desk_m
        _add_desks(tables, ground, at, near_m, slots, here.lit_slots, rows * tables.row_m / length_m)
    return LOUD_NEIGHBOUR_LOSS * loud, 0.0


@compilable
def judge(tables: Tables, arrangement: Arrangement, ground: Ground) -> tuple[int, Losses]:
    """Leaves the ground ready for the block plan. Gives its count of places, and every loss but that plan's."""
    count, siting = place_spaces(tables, arrangement, ground)
    hushed, bays = _hush(tables, arrangement, ground, count), len(ground.first_link) - 1
    for at in range(bays):
        bay = ground.places[at]
        bay.lit = bay.dark = bay.x0 = bay.y0 = bay.x1 = bay.y1 = bay.inset_m = bay.depth_m = 0
    sealed = gaps = past_break = lit = dark = 0.0
    for subplan in range(len(tables.first_slice) - 1):
        at = since = tables.first_slice[subplan]
        end = tables.first_slice[subplan + 1]
        while at < end:
            left = at
            if arrangement.option[at] == VACANT:
                while at < end and arrangement.option[at] == VACANT:
                    at += 1
                loud, shut = _open_gap(tables, arrangement, ground, hushed, left, at)
                siting, sealed, gaps = siting + loud, sealed + shut, gaps + gap_loss(at - left)
                continue
            option = tables.options[arrangement.option[at]]
            at = option.stop
            if option.form != Form.FRONT:
                past_break, since = past_break + unbroken(tables, since, left), at
            for each in range(left, at if option.form != Form.THROUGH else left):
                here, is_behind = tables.slices[each], option.form == Form.FRONT
                near_m, far_m = (
                    (option.far_m + END_AISLE_M, here.high) if is_behind else (here.low, option.near_m - END_AISLE_M)
                )
                slots = min((far_m - near_m) // tables.desk_m, MOST_BENCH_SLOTS)
                slots *= here.walled if is_behind else slots > 2  # benches grow from a wall, or need a real forecourt
                _add_desks(tables, ground, each, near_m, slots, here.lit_slots * is_behind, BROKEN_ROWS)
        past_break += unbroken(tables, since, end)
    for at in range(bays):
        bay = ground.places[at]
        lit, dark, each_desk = lit + bay.lit, dark + bay.dark, 1 / max(bay.lit + bay.dark, 1e-9)
        bay.x0, bay.y0, bay.x1, bay.y1 = bay.x0 * each_desk, bay.y0 * each_desk, bay.x1 * each_desk, bay.y1 * each_desk
        bay.inset_m, bay.depth_m = bay.inset_m * each_desk * ROUNDABOUT, bay.depth_m * each_desk
    desks = desk_loss(tables.desks, tables.as_many_as_fit, lit, dark, past_break)
    return count, Losses(siting, 0.0, sealed, gaps, desks, lit, dark)
