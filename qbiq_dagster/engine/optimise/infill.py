"""Puts the floor that is left to use: a few shared settings, storage along walls, and the rest marked as spare."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.optimise.access import ARM_M, BODY_M, HAIR_M, OpenFloor
from qbiq_dagster.engine.optimise.desks import outlines
from qbiq_dagster.engine.optimise.growth import room_to_grow
from qbiq_dagster.engine.optimise.pieces import extent, moved, placed, run_of
from qbiq_dagster.engine.optimise.rectangles import largest_rectangles
from qbiq_dagster.engine.optimise.settings import MARGIN_M, SHARED, USED_WITHIN_M, Setting, bays, setting_for
from qbiq_dagster.engine.optimise.zones import Surroundings, sides_of
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.geometry.segments import angles_of, crossings, edges_of, lengths_of, nearest_beyond, turn_between
from qbiq_dagster.geometry.shapes import Array, Box, Frame, grown, opened, polygons_of
from qbiq_dagster.model.catalogue import LOUNGE, SPACES
from qbiq_dagster.model.layout import Piece, Spare
from qbiq_dagster.model.plan import Bench, Plan

HALO_M = 1.6  # behind a desk, the floor that reads as part of it
BEHIND_DESK_M, PAST_BENCH_M, BEFORE_DESK_M = 1.0, 0.45, 0.03  # kept clear of infill
LOUNGE_SHARE = 0.1  # of the floor, with those that the brief asks for: any more is sofas for their own sake
GOOD_PIECES, GOOD_PIECE_DESKS = 2, 10  # the most that stay empty whatever else is furnished, and their least size
M2_A_SETTING = 450.0  # of the floor, for each setting that takes room which desks could have
LEAST_IDLE_M2 = 2.0
POCKET_M2 = 1.7  # a smaller one is no more than the gap behind a sofa
CLEARINGS_M = (0.6, 1.0, 2.0, np.inf)  # from the way to a chair that infill has cut off, tried in turn
BAY_M = 5.3
NARROWEST_M = 0.9
CABINET_M = 0.45
SETTING_FROM_M = 1.7
WORTH_SETTING_M2 = 4.0
WORTH_STORAGE_M2 = 3.0
RUG_M = 0.5
SLIVER_M = 1.03
BACKED = 0.5  # of a side that has a wall behind it, for storage to stand against that
WAY_PAST_M = 1.3  # a cabinet, and an aisle beside it
ISLAND_M = (2.6, 2.1)  # the least length and depth in which a run can be walked round
PLANTER_M, LOCKER_M = 1.2, 0.8
CELL_M = 0.2  # of the grid on which rectangles are sought
SQUARE_BOXES, SQUARE_SHARE, LARGE_BOX_M = 6, 0.8, 2.3  # a region is square if its largest boxes fill this much of it
CHAIRS_M = 0.62  # behind a desk


class Infill(NamedTuple):
    pieces: list[Piece]
    frame: Frame
    footprint: Polygon
    block: Polygon  # what cannot be pushed aside to pass
    label: str = ""
    rug: Box | None = None  # the floor that goes with it
    zone: Polygon | None = None


def _infill(pieces: list[Piece], frame: Frame, label: str = "", bay: Box | None = None) -> Infill:
    x0, y0, x1, y1 = footprint = extent(pieces)
    rug = bay and Box(
        max(x0 - RUG_M, bay.x0), max(y0 - RUG_M, bay.y0), min(x1 + RUG_M, bay.x1), min(y1 + RUG_M, bay.y1)
    )
    block = extent(piece for piece in pieces if piece.kind != "chair")
    return Infill(placed(pieces, frame), frame, frame.rectangle(footprint), frame.rectangle(block), label, rug)


def _main_direction(region: Polygon) -> float:
    edges = edges_of(region)
    angles, lengths = angles_of(edges), lengths_of(edges)
    aligned = np.abs(turn_between(angles[:, None], angles, np.pi / 2)) < 0.01
    return float(angles[(aligned @ lengths + lengths / 100).argmax()])


def _storage_wall(around: Surroundings, frame: Frame, box: Box) -> Infill | None:
    """Lockers against a wall, or a low run of cabinets or planters beside the desks."""
    side = max(
        sides_of(frame, box), key=lambda side: around.backing(side) * BACKED + side.width / max(box.width, box.depth)
    )
    backing = around.backing(side)
    if side.width < WAY_PAST_M or (side.depth < WAY_PAST_M and backing < BACKED):
        return None
    name = "lockers" if backing > BACKED else "planter" if around.site.lit(side.along_back(-0.3)).all() else "cabinet"
    length = side.width - (0.1 if side.width < ISLAND_M[0] or backing > BACKED else 2 * MARGIN_M)
    y = side.depth - CABINET_M / 2 - 0.01 if backing > BACKED or side.depth < ISLAND_M[1] else side.depth / 2
    pieces = moved(run_of(name, length, CABINET_M, PLANTER_M if name == "planter" else LOCKER_M), side.width / 2, y)
    return _infill(pieces, side.frame)


def _fill_box(
    around: Surroundings, frame: Frame, box: Box, idle: BaseGeometry, used: list[Setting]
) -> Iterator[Infill]:
    """`idle` is in the frame. Floor that already belongs to the desks beside it is left clear."""

    def idle_m2(part: Box) -> float:
        return shapely.clip_by_rect(idle, *part).area

    if min(box.width, box.depth) < SETTING_FROM_M:
        if idle_m2(box) > WORTH_STORAGE_M2 and (storage := _storage_wall(around, frame, box)):
            yield storage
        return
    for bay in bays(box, BAY_M):
        if idle_m2(bay) > WORTH_SETTING_M2 and (chosen := setting_for(bay, SHARED, used)):
            yield _infill(chosen[1], frame, chosen[0].label, bay)


def _fill(
    around: Surroundings, left_over: BaseGeometry, idle: Array, used: list[Setting], again: bool = True
) -> Iterator[Infill]:
    for region in polygons_of(opened(left_over, NARROWEST_M).intersection(left_over), WORTH_STORAGE_M2):
        idle_here = shapely.MultiPolygon(list(idle[shapely.intersects(region, idle)]))
        if idle_here.area < WORTH_STORAGE_M2:
            continue
        frame = Frame(region.bounds[0], region.bounds[1], _main_direction(region))
        columns = around.site.column_boxes(region, frame)
        found = largest_rectangles(frame.localised(region), columns, CELL_M, NARROWEST_M)
        boxes = list(takewhile(lambda box: box.width * box.depth > WORTH_STORAGE_M2, found))
        # On a slant, the small boxes along an edge are better met again in that edge's own direction.
        square = sum(box.width * box.depth for box in boxes[:SQUARE_BOXES]) > SQUARE_SHARE * region.area
        boxes = [box for box in boxes if min(box.width, box.depth) > LARGE_BOX_M] if again and not square else boxes
        idle_in_frame = frame.localised(idle_here)
        for box in boxes:
            yield from _fill_box(around, frame, box, idle_in_frame, used)
        if again and not square:
            taken = shapely.union_all(grown(np.array([frame.rectangle(box) for box in boxes], dtype=object), 0.01))
            yield from _fill(around, region.difference(taken), idle, used, again=False)


def _snug(rug: Box, frame: Frame, floor: OpenFloor, edges: Array, taken: BaseGeometry) -> Polygon | None:
    """The rug, stretched to any wall, corridor or rug so near that it would leave a sliver; None if it cannot be."""
    shares = np.linspace(0.02, 0.98, 5)
    gaps = []
    for side in sides_of(frame, rug):
        origins = side.frame.to_floor(np.stack([shares * side.width, np.full(5, side.depth - 0.01)], axis=1))
        gap = nearest_beyond(crossings(origins, side.frame.axes[1], edges)) - 0.012
        if gap.min() < SLIVER_M and ((gap < SLIVER_M) & (gap > gap.min() + 0.08)).any():
            return None
        gaps.append(gap.min() if gap.min() < SLIVER_M else 0)
    zone = frame.rectangle(Box(rug.x0 - gaps[1], rug.y0 - gaps[3], rug.x1 + gaps[2], rug.y1 + gaps[0]))
    return zone if floor.for_furniture.contains(zone) and not taken.intersects(zone) else None


def _with_zones(infills: list[Infill], floor: OpenFloor, benches: Sequence[Bench]) -> Iterator[Infill]:
    """Marks out each setting that is large enough as a space of its own."""
    standard, edges = SPACES[LOUNGE], edges_of(floor.for_furniture)
    desks, zones = outlines(benches, CHAIRS_M), np.empty(0, dtype=object)
    footprint_tree = shapely.STRtree([*(infill.footprint for infill in infills), *desks])
    for number, infill in enumerate(infills):
        rug = infill.rug
        if rug and rug.width * rug.depth > standard.least_m2 and min(rug.width, rug.depth) > standard.least_width_m:
            zone = _snug(rug, infill.frame, floor, edges, shapely.MultiPolygon(list(zones)))
            if zone and footprint_tree.query(zone, predicate="intersects").tolist() == [number]:
                zones, infill = np.append(zones, grown(zone, -0.004)), infill._replace(zone=zone)
                edges = np.concatenate([edges, edges_of(zone)])
        yield infill


def _within_budget(
    infills: list[Infill], idle: BaseGeometry, pieces: Sequence[Spare], budget_m2: float, settings: int
) -> list[Infill]:
    """Odd corners come first, the largest first. A piece that could be spare is furnished whole, or not at all."""
    footprints = np.array([infill.footprint for infill in infills], dtype=object)
    used_m2 = shapely.area(shapely.intersection(grown(footprints, USED_WITHIN_M), idle))
    on_piece = [np.flatnonzero(shapely.intersects(piece.polygon, footprints)).tolist() for piece in pieces[::-1]]
    corners = [number for number in np.argsort(-used_m2).tolist() if not any(number in its for its in on_piece)]
    kept: set[int] = set()
    for numbers in [*([number] for number in corners), *on_piece]:
        taken = len(numbers) * (numbers in on_piece)
        if used_m2[numbers].sum() <= budget_m2 and taken <= settings:
            kept.update(numbers)
            budget_m2, settings = budget_m2 - used_m2[numbers].sum(), settings - taken
    return [infill for number, infill in enumerate(infills) if number in kept]


def _harmless(floor: OpenFloor, benches: Sequence[Bench], infills: list[Infill]) -> list[Infill]:
    """Less those that would cut off a work chair, a door or a piece of floor, or that cannot be reached themselves."""
    chairs = [(piece.x, piece.y) for bench in benches for piece in bench.pieces if piece.kind == "chair"]
    must_reach, desks = np.concatenate([np.reshape(chairs, (-1, 2)), floor.doorsteps]), outlines(benches)
    for clearing_m in CLEARINGS_M:
        if not infills:
            return []
        reached, cut_off = floor.walkable(desks + [infill.block for infill in infills])
        pockets = shapely.MultiPolygon(polygons_of(grown(cut_off, BODY_M), POCKET_M2))
        if len(opening := [infill for infill in infills if not pockets.dwithin(infill.block, BEFORE_DESK_M)]) < len(
            infills
        ):
            infills = opening
            reached = floor.walkable(desks + [infill.block for infill in infills])[0]
        lost = must_reach[~floor.within_walk(reached, must_reach)]
        if not len(lost):
            break
        bare = floor.walkable(desks)[0]
        lost = lost[shapely.dwithin(bare, shapely.points(lost), ARM_M)]  # the rest are no fault of the infill
        if not len(lost):
            break
        routes = floor.routes(bare, lost)
        infills = [infill for infill in infills if infill.block.distance(routes) > clearing_m]

    def is_reached(infill: Infill) -> bool:
        seats = np.array([piece[1:3] for piece in infill.pieces if piece.kind == "chair"]).reshape(-1, 2)
        is_near = reached.dwithin(infill.footprint, CLEARINGS_M[0])
        return is_near and shapely.dwithin(reached, shapely.points(seats), ARM_M).all()

    return list(filter(is_reached, infills))


def use_spare_floor(site: Site, programme: Programme, floor: OpenFloor, plan: Plan) -> tuple[list[Infill], list[Spare]]:
    benches, pieces = plan.benches, room_to_grow(site, programme, floor, plan.benches)
    good = [piece for piece in pieces[:GOOD_PIECES] if piece.desks >= GOOD_PIECE_DESKS]
    open_floor = floor.for_furniture.difference(shapely.union_all([Polygon(), *(piece.polygon for piece in good)]))
    left = open_floor.difference(
        shapely.union_all([Polygon(), *outlines(benches, BEHIND_DESK_M, PAST_BENCH_M, BEFORE_DESK_M)])
    )
    idle = open_floor.difference(
        shapely.union_all([Polygon(), *outlines(benches, HALO_M, USED_WITHIN_M, USED_WITHIN_M)])
    )
    around = Surroundings(site, floor.corridors, floor.rooms)
    infills = list(_fill(around, left, np.array(polygons_of(idle, LEAST_IDLE_M2), dtype=object), []))
    budget_m2 = LOUNGE_SHARE * programme.area_m2 - sum(
        space.polygon.area for space in plan.spaces if space.type == LOUNGE
    )
    infills = _within_budget(infills, idle, pieces[len(good) :], budget_m2, round(programme.area_m2 / M2_A_SETTING))
    infills = list(_with_zones(_harmless(floor, benches, infills), floor, benches))
    taken = shapely.STRtree([infill.zone or infill.footprint for infill in infills])
    return infills, [piece for piece in pieces if not len(taken.query(grown(piece.polygon, -HAIR_M), "intersects"))]
