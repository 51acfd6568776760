"""Figures of a scheme's subplans: their depths, daylight and evenness, against what the brief needs."""

import numpy as np
import shapely

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.strips import Strips
from qbiq_dagster.engine.programme import Programme

FRONT_PER_SIDE = 0.92  # the frontage that a room takes, over the side of a square of its area
VISITOR_ROOM_M, VISITOR_REACH_M = (3.9, 8.5), 14.0  # the depths that suit one, and how far off its door may be
RECEPTION_M = 3.1  # the least depth of one
FRONT_OF_HOUSE = 2.0  # the floor that it takes, over that of its rooms for visitors
DEPTHS_M = (2.8, 3.7, 5.3, 6.6, 8.6, 11.5)


def _areas_m2(programme: Programme, strips: Strips, corridor_m2: float) -> dict[str, float]:
    depth, area, lit = strips.high - strips.low, strips.area, strips.lit_m * strips.width
    dark, desk_m = area - lit, programme.desk_size_m[0]
    offices_m2 = sum(
        required.count * required.standard.area_m2
        for required in programme.requirements
        if required.standard.window == "window"
    )
    office_band = area[strips.glazed & strips.fronted & (depth > 3.2) & (depth < 5.3)].sum()
    offices_astray = max(offices_m2 - 0.8 * office_band, 0)
    rooms_in_light = max(programme.spaces_m2 - offices_m2 - dark.sum(), 0)
    for_desks = lit[depth > 2.8].sum() - offices_m2 - 0.6 * offices_astray - rooms_in_light
    light_wanted = programme.desks_sought * programme.desk_m2 - for_desks
    room_band = area[strips.fronted & (depth > 2.9) & (depth < 5.3)].sum()
    frontage_m = strips.width[strips.fronted & (depth > 2.9)].sum()
    fronts_m = sum(
        required.count * FRONT_PER_SIDE * required.standard.area_m2**0.5 for required in programme.requirements
    )
    by_depth = {
        f"{side}_band_{number}": total
        for side, rows in (("glazed", strips.fronted & strips.glazed), ("blind", strips.fronted & ~strips.glazed))
        for number, total in enumerate(np.bincount(np.digitize(depth[rows], DEPTHS_M), area[rows], len(DEPTHS_M) + 1))
    }
    return by_depth | {
        "offices": offices_m2,
        "spaces": programme.spaces_m2,
        "lit": lit.sum(),
        "out_of_reach": programme.area_m2 - corridor_m2 - area.sum(),
        "shallow": area[depth < 2.8].sum(),
        "deep_and_dark": (dark * np.clip((depth - 5.3) / 4, 0, 0.6)).sum(),
        "too_deep": (np.maximum(depth - 11.5, 0) * strips.width).sum(),
        "in_corners": area[~strips.fronted].sum(),
        "in_deep_corners": area[~strips.fronted & (depth > 8.6)].sum(),
        "unbacked": area[~strips.walled].sum(),
        "offices_astray": offices_astray,
        "rooms_astray": max(programme.spaces_m2 - 0.85 * room_band, 0),
        "rooms_in_light": rooms_in_light,
        "light_wanted": light_wanted,
        "desks_in_dark": max(light_wanted, 0),
        "lit_desks": (strips.lit_slots(desk_m) * strips.width).sum() / programme.row_m * programme.desk_m2,
        "past_desks": ((depth - 0.1) % desk_m * strips.width)[strips.glazed].sum(),
        "frontage": 4 * frontage_m,
        "no_frontage": 4 * max(fronts_m - 0.8 * frontage_m, 0),
    }


def _at_the_entrance(site: Site, programme: Programme, strips: Strips) -> dict[str, float]:
    """How far the floor by the entrance falls short of the reception, and of the rooms for visitors."""
    entrance, depth = np.array(site.floor.entrances[0].coords[0]), strips.high - strips.low
    along, out = ((entrance - strips.front)[:, None] * strips.axes).sum(axis=2).T
    gap_m = np.hypot(along, out - np.clip(out, 0, depth))
    by_corridor_m = np.abs(along) + np.abs(out)
    rooms_m2 = sum(each.count * each.aim_m2 for each in programme.requirements if each.standard.visitors)
    suits = strips.fronted & (depth > VISITOR_ROOM_M[0]) & (by_corridor_m < VISITOR_REACH_M)
    held_m2 = (strips.width * np.where(depth < VISITOR_ROOM_M[1], depth, VISITOR_ROOM_M[0]))[suits].sum()
    return {
        "no_reception": float(np.clip(gap_m[strips.fronted & (depth > RECEPTION_M)].min(initial=9) - 2, 0, 1)),
        "visitors_crowded": float(np.clip(FRONT_OF_HOUSE * rooms_m2 / max(held_m2, 1), 0, 1.5)),
    }


def band_features(site: Site, programme: Programme, strips: Strips, corridor_m2: float) -> dict[str, float]:
    depth, area, rooms = strips.high - strips.low, strips.area, programme.flaw_rooms
    bend = np.minimum(np.abs(np.diff(depth)), 1) * (np.diff(strips.subplan) == 0)
    subplans_m2 = np.bincount(strips.subplan, area)
    by_entrance = np.hypot(*(strips.front - site.floor.entrances[0].coords[0]).T) < 4.5
    widest_room_m = np.bincount(strips.subplan, strips.width * (strips.fronted & (depth > 4) & (depth < 8))).max()
    for_rooms = strips.fronted & (depth > 2.8) & (depth < 5.5)
    middles = shapely.points((strips.front + strips.axes[:, 1] * depth[:, None] / 2)[for_rooms])
    corners = np.sum(np.bincount(strips.subplan, area * ~strips.fronted) > 3)
    counts = {
        "subplans": len(subplans_m2),
        "small_subplans": np.sum(subplans_m2 < 25),
        "uneven_walls_m": bend[strips.walled[1:]].sum(),
        "uneven_backs_m": bend[~strips.walled[1:]].sum(),
        "columns_in_rooms": len(np.unique(site.column_tree.query(middles, predicate="dwithin", distance=1.2)[1])),
    }
    shares = {name: m2 / programme.area_m2 for name, m2 in _areas_m2(programme, strips, corridor_m2).items()}
    return (
        {name: count / rooms for name, count in counts.items()}
        | shares
        | {
            "slanting": area[1:][(bend > 0.01) & (bend < 0.9)].sum() / programme.area_m2,
            "room_for_reception": min(area[by_entrance & (depth > 3.1)].sum() / 50, 1),
            "room_for_boardroom": min(widest_room_m / 25, 1),
            "spare_share": float(np.clip(programme.spare_share, -0.15, 0.35)),
            "corners_to_seal": min(corners * programme.cellular_share, 1),
        }
        | _at_the_entrance(site, programme, strips)
    )
