"""The rules of a valid layout, judged from its geometry alone. Each yields a finding for every fault."""

from collections.abc import Iterator

import numpy as np
import shapely

from qbiq_dagster.assess.scene import LEAST_PIECE_M2, NO_DESK, Scene
from qbiq_dagster.assess.site import AISLE_RADIUS_M, SLACK_M
from qbiq_dagster.assess.subjects import Subject, at
from qbiq_dagster.geometry.arrays import clashes, shapes
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import cross, norm
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.model.catalogue import BOOTH, MEETING_TYPES, OPEN_OFFICE, RECEPTION, SPACES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.layout import PIECE_KINDS, Door
from qbiq_dagster.model.standards import (
    DESK_M,
    DOOR_M,
    LEAST_AISLE_M,
    LEAST_CHAIR_ZONE_M,
    LEAST_CORRIDOR_M,
    LEAST_ROOM_FILL,
    MOST_ROOM_ASPECT,
    MOST_WALK_TO_CORRIDOR_M,
    MOST_WALK_TO_EXIT_M,
    PARTITION_M,
)

AREA_SLACK_M2 = 0.03
MOST_TUCK = 0.395  # of a chair, under a table
LEAST_TABLE_M2 = 0.5
CHAIR_REACH_M = 0.445  # from a chair's centre to the middle of a path
ZONE_REACH_M = 0.49
LEAST_CORRIDOR_SERVED = 0.972  # the rest is corners, and nooks behind columns


def where(flags: Array | np.bool) -> Array:
    return np.flatnonzero(flags)


def find_faults(scene: Scene) -> Iterator[Finding]:
    """The cheapest rules come first, so a caller that needs only a yes or no can stop at the first fault."""
    if malformed := list(_form(scene)):
        yield from malformed
        return
    for rule in (_areas, _spaces, _pieces, _spare, _desks, _doors, _corridors, _paths):
        yield from rule(scene)


def _form(scene: Scene) -> Iterator[Finding]:
    """What the other rules take for granted."""
    lines = scene.brief.spaces
    for number, (space, sound) in enumerate(zip(scene.layout.spaces, _sound(scene.spaces))):
        subject = Subject(f"the space {space.id}", ids=(space.id,))
        if not sound:
            yield subject.fault("malformed", "has an invalid shape")
        elif space.type not in SPACES:
            yield subject.fault("malformed", f"has the unknown type {space.type}")
        elif space.request is not None and not (space.request < len(lines) and lines[space.request].type == space.type):
            yield subject.fault("malformed", "answers no line of the brief for its type")
        elif space.enclosed and not (space.doors and all(map(_is_straight, space.doors))):
            yield scene.about_space(number).fault("no_door", "has no door")
    if len({space.id for space in scene.layout.spaces}) < len(scene.spaces):
        yield Finding("fault", "malformed", "two spaces share an id")
    for number in where(~_sound(scene.corridors)):
        yield Finding("fault", "malformed", f"corridor {number} has an invalid shape")
    if not _sound(shapes(each.polygon for each in scene.layout.spare)).all():
        yield Finding("fault", "malformed", "some spare floor has an invalid shape")
    pieces = scene.pieces
    sound = np.isfinite(np.c_[pieces.centre, pieces.half, pieces.along]).all(axis=1) & (pieces.half > SLACK_M).all(
        axis=1
    )
    for piece in where(~sound | ~scene.pieces_of(*PIECE_KINDS)):
        yield scene.about_piece(piece).fault("malformed", "has an invalid shape or an unknown type")
    numbers = scene.desk_number[scene.is_desk]
    if NO_DESK in numbers or len(np.unique(numbers)) < len(numbers):
        yield Finding("fault", "malformed", "a desk has no number, or that of another")


def _is_straight(door: Door) -> bool:
    return len(door.opening.coords) == 2 and door.opening.length > 0


def _sound(polygons: Array) -> Array:
    return shapely.is_valid(polygons) & (shapely.area(polygons) > 0)


def _areas(scene: Scene) -> Iterator[Finding]:
    spaces, corridors = grown(scene.spaces, -SLACK_M), grown(scene.corridors, -SLACK_M)
    for space in where(~shapely.contains(scene.site.bounds, spaces)):
        yield scene.about_space(space).fault("off_floor", "leaves the free floor")
    for corridor in scene.corridors[~shapely.contains(scene.site.bounds, corridors) & ~shapely.is_empty(corridors)]:
        outside = corridor.difference(scene.site.bounds).representative_point()
        yield at("corridor", outside.coords[0]).fault("off_floor", "leaves the free floor")
    for one, other in zip(*clashes(spaces, spaces)):
        yield scene.about_space(one).fault("overlap", "overlaps", scene.about_space(other))
    for space in np.unique(shapely.STRtree(spaces).query(corridors, predicate="intersects")[1]):
        yield scene.about_space(space).fault("in_corridor", "overlaps a corridor")


def _spaces(scene: Scene) -> Iterator[Finding]:
    widths = np.array([standard.least_width_m for standard in scene.standards])
    narrow = shapely.is_empty(shapely.buffer(scene.spaces, SLACK_M - widths / 2))
    corners = shapely.get_coordinates(shapely.oriented_envelope(scene.spaces)).reshape(-1, 5, 2)
    short, long = np.sort(norm(np.diff(corners[:, :3], axis=1)), axis=1).T
    chairs = scene.count_by_space(scene.is_chair)
    things = scene.count_by_space(scene.piece_area >= LEAST_PIECE_M2)
    tables = scene.count_by_space(
        scene.pieces_of("table", "round_table", "high_table", "desk") & (scene.piece_area >= LEAST_TABLE_M2)
    )
    for space, (standard, area) in enumerate(zip(scene.standards, shapely.area(scene.spaces))):
        enclosed, faults = scene.enclosed[space], []
        if standard.enclosed and not enclosed:
            faults.append(("no_walls", "has no walls"))
        if not standard.least_m2 - AREA_SLACK_M2 <= area <= standard.most_m2 + AREA_SLACK_M2:
            faults.append(("size", f"has {area:.1f} m2, outside {standard.least_m2:g} to {standard.most_m2:g}"))
        if narrow[space]:
            faults.append(("shape", f"is narrower than {standard.least_width_m:g} m"))
        if enclosed and long[space] > MOST_ROOM_ASPECT * short[space] + SLACK_M / 2:
            faults.append(("shape", f"is over {MOST_ROOM_ASPECT} times as long as wide"))
        if enclosed and area < (LEAST_ROOM_FILL + 0.001) * long[space] * short[space]:
            faults.append(("shape", f"fills under {LEAST_ROOM_FILL:.0%} of its enclosing rectangle"))
        if chairs[space] < standard.seats:
            faults.append(("unfurnished", f"has {chairs[space]} chairs, fewer than {standard.seats}"))
        if not things[space]:
            faults.append(("unfurnished", "is unfurnished"))
        if scene.space_type[space] in MEETING_TYPES and not tables[space]:
            faults.append(("unfurnished", "has no table"))
        yield from (scene.about_space(space).fault(*fault) for fault in faults)


def _pieces(scene: Scene) -> Iterator[Finding]:
    about, cores, is_chair = scene.about_piece, scene.cores, scene.is_chair
    for piece in where(is_chair & (scene.piece_area < LEAST_PIECE_M2 + 0.001)):
        yield about(piece).fault("size", "is too small to sit on")
    for piece in where(~shapely.contains_properly(scene.site.open_floor, cores)):
        yield about(piece).fault("off_floor", "is in a column or off the free floor")
    for piece in np.unique(scene.piece_tree.query(scene.walls.polygons, predicate="intersects")[1]):
        yield about(piece).fault("overlap", "is in a partition")
    for piece in where(shapely.intersects(scene.corridor, cores)):
        if scene.corridor.intersects(grown(cores[piece], -SLACK_M)):
            yield about(piece).fault("in_corridor", "stands in a corridor")
    one, other = scene.piece_tree.query(cores)
    first = np.where(is_chair[one] == is_chair[other], one < other, is_chair[one])
    one, other = one[first], other[first]
    may_tuck = is_chair[one] & ~is_chair[other]
    allowed = np.where(may_tuck, MOST_TUCK * scene.piece_area[one], 0)
    inset = scene.pieces.grown(-SLACK_M)
    # Rectangles in line with each other are settled here; only the few others need the polygons.
    bound = np.where(
        may_tuck, _most_overlap(scene.pieces[one], scene.pieces[other]), _most_overlap(inset[one], inset[other])
    )
    for pair in where(bound > allowed):
        a, b = one[pair], other[pair]
        if may_tuck[pair]:
            clash = scene.footprints[a].intersection(scene.footprints[b]).area > allowed[pair]
        else:
            clash = cores[a].intersects(cores[b])
        if clash:
            yield about(a).fault("overlap", "overlaps", about(b))


def _most_overlap(first: Boxes, second: Boxes) -> Array:
    """At least the area that each pair shares, and just that where they are in line."""
    local = second.to_local(first.corners)
    span = np.minimum(local.max(axis=1), second.half) - np.maximum(local.min(axis=1), -second.half)
    return np.maximum(span, 0).prod(axis=1)


def _spare(scene: Scene) -> Iterator[Finding]:
    spare = grown(shapes(each.polygon for each in scene.layout.spare), -2 * SLACK_M)
    spare = spare[~shapely.is_empty(spare)]
    taken = shapely.intersects(scene.corridor, spare)
    taken[scene.piece_tree.query(spare, predicate="intersects")[0]] = True
    taken[clashes(spare, scene.spaces[~scene.spaces_of(OPEN_OFFICE)])[0]] = True
    taken[clashes(spare, spare)[0]] = True
    outside = ~shapely.contains(scene.site.bounds, spare)
    for faulty, code, words in ((outside, "off_floor", "leaves the free floor"), (taken, "overlap", "is not empty")):
        for each in spare[faulty]:
            yield at("spare floor", each.representative_point().coords[0]).fault(code, words)


def _desks(scene: Scene) -> Iterator[Finding]:
    about, desks = scene.about_piece, where(scene.is_desk)
    asked = scene.brief.desk_size_m
    least = np.where(scene.is_open_desk[desks, None], asked, np.minimum(asked, DESK_M))
    for row in where((2 * scene.pieces.half[desks] < least - SLACK_M / 2).any(axis=1)):
        yield about(desks[row]).fault("size", f"is under {least[row, 0]:g} x {least[row, 1]:g} m")
    chairs = where(scene.chairs_at(desks))
    numbers, first, seats = np.unique(scene.desk_number[chairs], return_index=True, return_counts=True)
    yield from (
        about(chair).fault("desk_and_chair", "shares its desk with another chair") for chair in chairs[first[seats > 1]]
    )
    seated = np.isin(scene.desk_number[desks], numbers)
    yield from (about(desk).fault("desk_and_chair", "has no chair") for desk in desks[~seated])
    desks = desks[seated]
    chairs = chairs[first[np.searchsorted(numbers, scene.desk_number[desks])]]
    tops, seat = scene.pieces[desks], scene.pieces.centre[chairs]
    zones = tops.beside(np.where(cross(tops.along, seat - tops.centre) > 0, 1, -1), LEAST_CHAIR_ZONE_M)
    for chair in chairs[(np.abs(zones.to_local(seat[:, None])[:, 0]) > zones.half - 0.002).any(axis=1)]:
        yield about(chair).fault("desk_and_chair", "is not at its desk")
    inner = zones.grown(-SLACK_M).polygons
    for desk in desks[scene.obstructed(inner, ~scene.is_chair)]:
        yield about(desk).fault("chair_room", f"has under {LEAST_CHAIR_ZONE_M} m clear behind it")
    for one, other in zip(*clashes(inner, inner)):
        yield about(desks[one]).fault("chair_room", "shares the room for its chair with", about(desks[other]))
    for desk in desks[shapely.intersects(scene.corridor, zones.grown(-2 * SLACK_M).polygons)]:
        yield about(desk).part("room for the chair").fault("in_corridor", "reaches into a corridor")


def _landings(scene: Scene) -> tuple[Boxes, Boxes]:
    """The floor to keep clear at each room's door: inside, and outside."""
    openings = Boxes.on(scene.doors, 0)
    return openings.beside(scene.room_side, DOOR_M), openings.beside(-scene.room_side, DOOR_M)


def _doors(scene: Scene) -> Iterator[Finding]:
    site, rooms = scene.site, scene.door_space
    crowded = scene.piece_tree.query(site.doors, predicate="dwithin", distance=DOOR_M / 2 + 2 * SLACK_M)[0]
    for door in site.doors[np.unique(crowded)]:
        yield at("door", door.coords[0]).fault("door_blocked", "is blocked by furniture")
    along = Boxes.on(scene.doors, 0)
    marks = along.to_world(along.half[:, None] * np.linspace(-1, 1, 5)[:, None])
    on_wall = shapely.dwithin(shapely.boundary(scene.spaces[rooms])[:, None], shapely.points(marks), 2 * SLACK_M).all(
        axis=1
    )
    inside, outside = (side.grown(-PARTITION_M / 2 - SLACK_M).polygons for side in _landings(scene))
    through = np.zeros(len(rooms), dtype=bool)
    through[clashes(outside, scene.spaces[scene.enclosed & ~scene.spaces_of(RECEPTION)])[0]] = True
    # A booth is too small for a landing: its door needs only to clear the furniture, or to open outward.
    in_booth = scene.space_type[rooms] == BOOTH
    hits = np.zeros(len(rooms), dtype=bool)
    hits[scene.piece_tree.query(scene.swings, predicate="intersects")[0]] = True
    blocked_inside = np.where(in_booth, hits & ~scene.opens_outward, scene.obstructed(inside))
    for faulty, code, words in (
        (2 * along.half[:, 0] < DOOR_M - SLACK_M, "door_narrow", f"is under {DOOR_M} m wide"),
        (~on_wall, "door_off_wall", "is off its wall"),
        (blocked_inside, "door_blocked", "is blocked inside"),
        (scene.obstructed(outside), "door_blocked", "is blocked outside"),
        (through, "door_into_room", "opens into another room"),
    ):
        yield from (scene.about_space(room).part("door").fault(code, words) for room in rooms[faulty])


def _corridors(scene: Scene) -> Iterator[Finding]:
    if not len(scene.corridors) and len(scene.site.doors) < 2:
        return
    for door in scene.site.doors_off(scene.corridor_middle):
        yield door.fault("corridor_broken", f"is joined to the entrance by no corridor of {LEAST_CORRIDOR_M} m clear")
    served = scene.corridor_middle.simplify(0.01).buffer(LEAST_CORRIDOR_M - 0.01, quad_segs=3)
    unserved = scene.corridor.difference(served)
    if unserved.area > (1 - LEAST_CORRIDOR_SERVED) * scene.corridor.area:
        worst = max(shapely.get_parts(unserved), key=shapely.area).representative_point()
        yield at("corridor", worst.coords[0]).fault(
            "corridor_broken", f"is cut off, or under {LEAST_CORRIDOR_M} m clear"
        )


def _paths(scene: Scene) -> Iterator[Finding]:
    reach, about = scene.reach, scene.about_piece
    if reach.is_empty:
        yield Finding("fault", "unreachable", f"no path of {LEAST_AISLE_M} m leads in from the entrance")
        return
    chairs, public = where(scene.is_chair), scene.public_reach
    by = np.where(np.r_[scene.enclosed, False][scene.home[chairs]], shapes([reach]), shapes([public]))
    cut_off = [
        about(chair).fault("unreachable", f"is reached by no path of {LEAST_AISLE_M} m")
        for chair in chairs[~shapely.dwithin(by, scene.centres[chairs], CHAIR_REACH_M)]
    ]
    landings = _landings(scene)[1]
    beyond_jambs = Boxes(landings.centre, landings.half - (0, AISLE_RADIUS_M), landings.along)
    for room in scene.door_space[~shapely.intersects(public, beyond_jambs.polygons)]:
        cut_off.append(scene.about_space(room).part("door").fault("unreachable", "cannot be reached"))
    zones = where(~scene.enclosed)
    for zone in zones[~shapely.intersects(public, scene.spaces[zones])]:
        near = public.intersection(scene.spaces[zone].buffer(ZONE_REACH_M))
        if near.difference(shapely.union_all(scene.rooms).buffer(AISLE_RADIUS_M)).is_empty:
            cut_off.append(scene.about_space(zone).fault("unreachable", "cannot be reached"))
    yield from cut_off or _walks(scene)


def _walks_to_corridor(scene: Scene) -> Iterator[Finding]:
    ways, chairs = scene.walkways, where(scene.chairs_at(scene.is_open_desk))
    if ways.within(scene.corridor_cells, scene.piece_spots[chairs] + scene.door_spots, MOST_WALK_TO_CORRIDOR_M).all():
        return
    to_corridor = ways.distance(np.r_[ways.nodes(scene.corridor_cells), scene.exits.found.node])
    walks = scene.piece_spots[chairs].walks(to_corridor)
    for row in where(walks > MOST_WALK_TO_CORRIDOR_M):
        yield scene.about_piece(chairs[row]).fault("far_from_corridor", f"is a {walks[row]:.1f} m walk from a corridor")
    walks = scene.door_spots.walks(to_corridor)
    for row in where(walks > MOST_WALK_TO_CORRIDOR_M):
        door = scene.about_space(scene.door_space[row]).part("door")
        yield door.fault("far_from_corridor", f"is a {walks[row]:.1f} m walk from a corridor")


def _walks(scene: Scene) -> Iterator[Finding]:
    yield from _walks_to_corridor(scene)
    walks = scene.occupied.walks(scene.to_exit[0])
    if walks.max(initial=0) > MOST_WALK_TO_EXIT_M:
        furthest = at("seat or door", scene.occupied.points[walks.argmax()])
        yield furthest.fault("far_from_exit", f"is a {walks.max():.0f} m walk from a way out")
