"""The building work between a floor's fit-out and a layout: what is kept, removed and new, and its quantities."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from qbiq_dagster.assess.figures import measure_quantities
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.geometry.segments import dot, lengths_of, norm
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import PANTRY
from qbiq_dagster.model.fitout import Work, along_rooms, ends_of, length_m, parted, solids
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Wall
from qbiq_dagster.model.prices import ITEMS, Quantities

SAME_M = 0.05  # things this near have not moved
ON_BUILT_M = 0.09  # a room's wall this near the face of a built one is that wall
SAME_DOOR_M = 0.45
JAMB_M = 0.5  # a stretch this short that goes from beside a doorway only widens it
SAME_ROOM = 0.93  # the share of their floor that they have in common
MADE_GOOD_M = 0.6  # of floor and ceiling, on each side of a wall that goes


@lru_cache(maxsize=2)
def built_scene(floor: Floor) -> Scene:
    assert floor.fit_out
    layout = floor.fit_out.layout
    spaces = tuple(replace(space, request=None, team=None) for space in layout.spaces)
    return Scene(floor, Brief(None), replace(layout, spaces=spaces))


def _room_walls(scene: Scene) -> tuple[Wall, ...]:
    walls = zip(scene.partitions.ends.tolist(), scene.partitions.glazed.tolist())
    return tuple(Wall(tuple(start), tuple(end), glazed) for (start, end), glazed in walls)


@lru_cache(maxsize=2)
def built_walls(floor: Floor) -> tuple[Wall, ...]:
    assert floor.fit_out
    return floor.fit_out.walls or _room_walls(built_scene(floor))


def no_work(floor: Floor) -> Work:
    """With every built wall kept."""
    scene = built_scene(floor)
    return Work(along_rooms(built_walls(floor), list(scene.rooms))[0] + scene.layout.screens, (), ())


def _doorways(floor: Floor) -> Array:
    assert floor.fit_out
    return np.r_[shapes(floor.fit_out.doorways), shapely.linestrings(built_scene(floor).doors)]


def _is_built_door(scene: Scene) -> tuple[Array, Array]:
    """Which of the layout's doors stand where one does, and which of those are no wider than it."""
    built = built_scene(scene.site.floor)
    middles, doorways = shapely.points(scene.doors.mean(axis=1)), _doorways(scene.site.floor)
    there = norm(scene.doors.mean(axis=1)[:, None] - built.doors.mean(axis=1)) < SAME_DOOR_M
    wide_enough = lengths_of(scene.doors)[:, None] < lengths_of(built.doors) + SAME_M / 2
    in_doorway = shapely.dwithin(middles[:, None], doorways, SAME_DOOR_M / 2).any(axis=1)
    return in_doorway | there.any(axis=1), (there & wide_enough).sum(axis=1) > 0


def measure_work(scene: Scene) -> Work:
    floor, screens = scene.site.floor, scene.layout.screens
    built, doorways = built_walls(floor), _doorways(floor)
    openings = shapely.union_all(shapely.buffer(shapely.linestrings(scene.doors), 2 * ON_BUILT_M, cap_style="flat"))
    along, rest = along_rooms(built, list(scene.rooms))
    cut, along = parted(along, openings)
    along = parted(along, shapely.union_all(solids(screens)))[1]  # a new room may stand against a screen
    gone = cut + parted(rest, shapely.union_all(solids(screens, SAME_M)))[1]
    lines = shapely.linestrings(ends_of(gone))
    is_jamb = (shapely.length(lines) < JAMB_M) & shapely.dwithin(lines[:, None], doorways, SAME_DOOR_M).any(axis=1)
    # A doorway that no door of the layout stands in is walled up.
    in_use = doorways[shapely.dwithin(doorways[:, None], shapely.points(scene.doors.mean(axis=1)), ON_BUILT_M).any(1)]
    standing = [*solids(along + screens, ON_BUILT_M), *shapely.buffer(in_use, 2 * ON_BUILT_M)]
    # The edge of a room that is as it was needs nothing, even where the drawing leaves a small gap in it.
    is_same = _same_spaces(scene, built_scene(floor)) >= 0
    unchanged_edges = shapely.union_all(
        shapely.buffer(shapely.boundary(scene.spaces[is_same & scene.enclosed]), SAME_M)
    )
    standing.append(unchanged_edges.difference(shapely.union_all(shapely.buffer(doorways, 2 * SAME_M))))
    new = parted(_room_walls(scene), shapely.union_all(standing))[1]
    there, unchanged = _is_built_door(scene)
    jambs = shapely.MultiLineString(list(lines[is_jamb]))
    rooms_own = shapely.dwithin(shapely.multipoints(scene.doors.mean(axis=1)), doorways, SAME_DOOR_M)
    passed = doorways[shapely.dwithin(jambs, doorways, SAME_M) & ~rooms_own]
    passed = passed[shapely.dwithin(shapely.union_all(solids(screens)), passed, JAMB_M)]
    widened = np.r_[scene.doors.mean(axis=1)[there & ~unchanged], shapely.get_coordinates(shapely.centroid(passed))]
    removed = tuple(wall for wall, widens in zip(gone, is_jamb) if not widens)
    return Work(along + screens, removed, new, tuple(map(tuple, widened.tolist())))


def _same_spaces(scene: Scene, built: Scene) -> Array:
    """For each of the layout's spaces, the built one that it is, or -1."""
    ours, theirs = shapely.STRtree(built.spaces).query(scene.spaces, predicate="intersects")
    common = shapely.area(shapely.intersection(scene.spaces[ours], built.spaces[theirs]))
    larger = np.maximum(shapely.area(scene.spaces[ours]), shapely.area(built.spaces[theirs]))
    is_same = (common > SAME_ROOM * larger) & (scene.enclosed[ours] == built.enclosed[theirs])
    same = np.full(len(scene.spaces), -1)
    same[ours[is_same]] = theirs[is_same]
    return same


def _unmoved(scene: Scene, built: Scene, *types: str) -> Array:
    """Which of the layout's pieces of these types stand where a built one does."""
    ours, theirs = scene.pieces_of(*types), built.pieces[built.pieces_of(*types)]
    pieces = scene.pieces[ours]
    same = (norm(pieces.centre[:, None] - theirs.centre) < SAME_M) & (dot(pieces.along[:, None], theirs.along) > 0.99)
    ours[ours] = same.any(axis=1)
    return ours


def _stock(built: Scene, brief: Brief) -> Quantities:
    """The built furniture that can be used again: none in a room drawn empty, and no desk smaller than is asked for."""
    small = built.is_open_desk & (2 * built.pieces.half < np.array(brief.desk_size_m) - SAME_M / 5).any(axis=1)
    furnished = built.count_by_space(np.ones(len(built.pieces))) > 0
    layout = replace(
        built.layout,
        spaces=tuple(space for space, keep in zip(built.layout.spaces, furnished) if keep),
        pieces=tuple(piece for piece, lost in zip(built.layout.pieces, small | built.chairs_at(small)) if not lost),
    )
    return measure_quantities(Scene(built.site.floor, built.brief, layout))


def work_quantities(scene: Scene, work: Work) -> Quantities:
    """Only what changes. Built furniture is used again before any is bought, but joinery cannot be moved."""
    built = built_scene(scene.site.floor)
    needed, stock, same = measure_quantities(scene), _stock(built, scene.brief), _same_spaces(scene, built)
    is_new = (same < 0) & (scene.enclosed | scene.spaces_of(PANTRY))
    is_retyped = scene.enclosed & (same >= 0) & (np.r_[built.space_type, [""]][same] != scene.space_type)
    made_good = shapely.union_all(solids(work.removed, MADE_GOOD_M))
    gone = built.enclosed & ~np.isin(np.arange(len(built.spaces)), same)
    gone &= shapely.area(shapely.intersection(made_good, built.spaces)) > MADE_GOOD_M
    rebuilt = shapely.union_all([made_good, *scene.spaces[is_new], *built.spaces[gone]]).intersection(scene.site.free)
    there, unchanged = _is_built_door(scene)
    glass_doors = np.sum(~unchanged & scene.glazed[scene.door_room])
    joinery = scene.pieces_of("kitchen", "island") & ~_unmoved(scene, built, "kitchen", "island")
    unmoved_desks = np.sum(_unmoved(scene, built, "desk") & scene.is_open_desk)
    used_again = min(scene.is_open_desk.sum(), stock["workstation"])
    quantities = {item: max(needed[item] - stock[item], 0) for item in needed if ITEMS[item].phase == "furniture"} | {
        "partition_removal": length_m(work.removed),
        "solid_partition": length_m([wall for wall in work.new if not wall.glazed]),
        "glazed_partition": length_m([wall for wall in work.new if wall.glazed]),
        "glass_door": glass_doors,
        "solid_door": np.sum(~there) + len(work.doors_widened) - glass_doors,
        "finishes": shapely.union_all([rebuilt, *scene.spaces[is_retyped]]).area,
        "services": rebuilt.area,
        "room_services": np.sum(is_new & scene.enclosed),
        "pantry_joinery": 2 * scene.pieces.half[joinery].max(axis=1, initial=0).sum(),
        "desk_move": max(used_again - unmoved_desks, 0),
    }
    return {item: round(float(quantities[item]), 1) for item in ITEMS}
