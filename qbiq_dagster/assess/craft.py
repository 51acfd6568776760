"""The measures of a plan's craft: even benches, equal offices, no floor walled off, and room for a wheelchair."""

from collections import defaultdict

import numpy as np
import shapely

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.site import AISLE_RADIUS_M, SLACK_M
from qbiq_dagster.geometry.arrays import dissolve, prepared, share
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.model.catalogue import BOOTH, OFFICE, types_for
from qbiq_dagster.model.plan import BENCH_GAP_M
from qbiq_dagster.model.standards import LATCH_SIDE_M, PARTITION_M, PULL_SIDE_M, TURNING_M

EVEN_FILL = 0.95  # of the rectangle round a bench; one odd desk in a bench of eleven leaves less
ONE_ROW = 1.5  # desks deep
AGAINST_M = 0.3  # from the back of a desk to a wall: nobody walks there
MOSTLY = 0.7  # of a row's desks, which leaves one in four to pass a pier or a corner
LEAST_POCKET_M2 = 2.0
ROUNDING_M = ROUNDING_M2 = 0.001
SHARED_TYPES = (*types_for("meeting", "social", "reception", "team"), "wellness")


def uneven_benches(scene: Scene) -> tuple[float, float]:
    """The shares of open-plan desks in benches with uneven sides, and in single rows that stand against nothing."""
    desks = scene.pieces[scene.is_open_desk]
    if not len(desks):
        return 0.0, 0.0
    blocks = desks.merged(scene.bench, most_gap_m2=ROUNDING_M2)
    benches = shapely.get_parts(dissolve(blocks.grown(BENCH_GAP_M / 2).jittered().polygons))
    bench = np.zeros(len(desks), dtype=int)
    holder, desk = shapely.STRtree(scene.centres[scene.is_open_desk]).query(benches, predicate="contains")
    bench[desk] = holder
    corners = shapely.get_coordinates(shapely.oriented_envelope(benches)).reshape(-1, 5, 2)
    sides = norm(np.diff(corners[:, :3], axis=1))
    ragged = (shapely.area(benches) < EVEN_FILL * sides.prod(axis=1))[bench]
    in_row = ~ragged & (sides.min(axis=1)[bench] < ONE_ROW * 2 * desks.half[:, 1] + BENCH_GAP_M)
    backed = np.zeros(len(desks))
    backed[in_row] = _against_a_wall(scene, desks[in_row])
    alone = (np.bincount(bench, backed) < MOSTLY * np.bincount(bench))[bench]
    return share(ragged, 0.0), share(in_row & alone, 0.0)


def _against_a_wall(scene: Scene, desks: Boxes) -> Array:
    edges = shapely.points(desks.to_world(desks.half[:, None] * [(0, 1), (0, -1)]))
    near = shapely.dwithin(scene.site.edge, edges, AGAINST_M).any(axis=1)
    walls = shapely.STRtree(shapely.boundary(scene.rooms))
    near[walls.query(edges.ravel(), predicate="dwithin", distance=AGAINST_M)[0] // 2] = True
    return near


def office_spread(scene: Scene) -> float | None:
    """Largest less smallest over the median area, among the offices of one label."""
    grades = defaultdict(list)
    for space in scene.layout.spaces:
        if space.type == OFFICE:
            grades[space.label.rstrip("0123456789 ")].append(space.polygon.area)
    return max((float(np.ptp(areas) / np.median(areas)) for areas in grades.values()), default=None)


def sealed_m2(scene: Scene) -> float:
    """Floor where a person could stand but cannot get to, in pockets over 2 m²."""
    parts = shapely.get_parts(scene.standing_room)
    inside = shapely.point_on_surface(parts)
    unreached = parts[~shapely.intersects(scene.reach, inside) & shapely.intersects(scene.site.planned, inside)]
    pockets = shapely.get_parts(shapely.union_all(grown(unreached, AISLE_RADIUS_M + SLACK_M)))
    areas = shapely.area(shapely.intersection(pockets[shapely.area(pockets) > LEAST_POCKET_M2], scene.site.free))
    return float(areas[areas > LEAST_POCKET_M2].sum())


def clear_doors(scene: Scene) -> float:
    """The share of doors, booths apart, with 1.525 m clear on the side they swing to and 0.455 m beside the latch."""
    hinge, latch = scene.doors[:, 0], scene.doors[:, 1]
    past_latch = latch + LATCH_SIDE_M * Boxes.on(scene.doors, 0).along
    side = np.where(scene.opens_outward, -scene.room_side, scene.room_side)
    clearances = Boxes.on(np.stack([hinge, past_latch], axis=1), 0).beside(side, PULL_SIDE_M)
    counted = clearances[scene.space_type[scene.door_space] != BOOTH].grown(-PARTITION_M / 2 - SLACK_M)
    return share(~scene.obstructed(counted.polygons), 1.0)


def turning_circles(scene: Scene) -> float | None:
    """The share of shared rooms with a circle of 1.525 m that is clear of walls, columns and all furniture."""
    shared, radius_m = scene.spaces_of(*SHARED_TYPES) & scene.enclosed, TURNING_M / 2 - SLACK_M
    if not shared.any():
        return None
    rooms = shapely.buffer(scene.spaces[shared], -radius_m - PARTITION_M / 2)
    columns = scene.site.columns[np.unique(scene.site.column_tree.query(scene.spaces[shared])[1])]
    # Most have it in a corner, and need no overlay.
    corners, room = shapely.get_coordinates(rooms, return_index=True)
    solids = shapely.STRtree(np.r_[columns, scene.footprints[np.r_[shared, False][scene.home]]])
    crowded = solids.query(shapely.points(corners), predicate="dwithin", distance=radius_m + ROUNDING_M)[0]
    has_circle = np.bincount(np.delete(room, crowded), minlength=len(rooms)) > 0
    doubtful = ~has_circle & ~shapely.is_empty(rooms)
    inside = np.isin(scene.home, np.flatnonzero(shared)[doubtful])
    others = shapely.buffer(np.r_[columns, scene.footprints[inside & scene.is_round]], radius_m, quad_segs=4)
    blocked = dissolve(np.r_[scene.pieces[inside & ~scene.is_round].jittered().surroundings(radius_m), others])
    has_circle[doubtful] = ~shapely.covers(prepared(blocked), rooms[doubtful])
    return share(has_circle, 1.0)
