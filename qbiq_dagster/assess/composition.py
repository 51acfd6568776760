"""The measures of how well a plan is composed: what floor is wasted, and how tidy its rooms and benches are."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from qbiq_dagster.assess.extras import extra_furniture, extra_spaces
from qbiq_dagster.assess.scene import BENCH_GAP_M, LEAST_PIECE_M2, NO_DESK, SEAM_M, Scene
from qbiq_dagster.assess.symmetry import lopsidedness
from qbiq_dagster.geometry.arrays import clashes, groups, share
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.curves import SHARPEST_FACET, on_curve
from qbiq_dagster.geometry.segments import dot, edges_of, norm, segments_of
from qbiq_dagster.geometry.shapes import Array, grown, narrow_parts
from qbiq_dagster.model.alternative import Design
from qbiq_dagster.model.brief import SIZE_TOLERANCE
from qbiq_dagster.model.catalogue import (
    LOUNGE,
    OFFICE_TYPES,
    OPEN_OFFICE,
    PANTRY,
    RECEPTION,
    SPACES,
    SPARE_TYPES,
    STORE,
)
from qbiq_dagster.model.standards import SHARP_TURN, TEAM_DESKS

USED_WITHIN_M = 1.0  # of a piece of furniture
LEAST_STEP_M = 1.0  # a shorter wall is a jog, and a narrower strip a sliver
LEAST_SLIVER_M2 = 0.4
COLUMN_IN_WALL_M = 0.6
STRAIGHT_M = 0.04  # a smaller kink is not seen
SPREAD_TYPES = tuple(name for name, each in SPACES.items() if each.enclosed and each.siting.spread_loss)
LEAST_PANTRY_M2_A_HEAD = 0.4
SEALED_STRIDE = 7
BY_GLASS_M = 2.6
BREAK_M = 3.2  # between the backs of two benches


def measure_design(scene: Scene, daylit: Array, on_glass: Array, dead_end_m: float | None) -> Design:
    idle, loose = _unassigned_cells(scene)
    free_m2, brief = scene.site.free.area, scene.brief
    cell_share = scene.site.area_grid.cell_m**2 / free_m2
    lounge_m2 = float(shapely.area(scene.spaces[scene.spaces_of(LOUNGE)]).sum())
    blocks, lone = room_blocks(scene)
    benches = np.bincount(scene.bench)
    receptions = scene.spaces[scene.spaces_of(RECEPTION)]
    types, counts = np.unique(scene.space_type[~scene.spaces_of(*SPARE_TYPES, OPEN_OFFICE)], return_counts=True)
    asked, turns, use_grid = brief.counts, _corridor_turns(scene), scene.site.use_grid
    on_corridor = use_grid.centres(np.flatnonzero(use_grid.fill(scene.corridor_edges)))
    return Design(
        idle_share=len(idle) * cell_share,
        lounge_share=lounge_m2 / free_m2 + len(loose) * cell_share,
        corridor_share=scene.corridor.area / free_m2,
        daylit_share=share(daylit[scene.is_open_desk], 1.0),
        offices_on_glass=share(on_glass[scene.spaces_of(*OFFICE_TYPES)], 1.0),
        rooms_on_size=_rooms_on_size(scene),
        rooms_with_column=_rooms_with_column(scene),
        jogs=len(jogs(scene)),
        slivers=len(slivers(scene)),
        stray_desks=int(np.sum(benches == 1)),
        largest_bench=int(benches.max(initial=0)),
        dead_end_m=dead_end_m,
        reception_m=float(shapely.distance(receptions, scene.site.doors[0]).min()) if len(receptions) else None,
        rooms=len(scene.rooms),
        extra_desks=0 if brief.desks is None else max(0, len(scene.bench) - brief.desks),
        extra_rooms=sum(max(0, int(count) - asked[name]) for name, count in zip(types, counts)),
        room_blocks=len(blocks),
        lone_rooms=int(lone.sum()),
        sharp_corners=int(np.sum(turns > SHARP_TURN)),
        bunching=_bunching(scene),
        corridor_corners=len(turns),
        open_space_shortfall=_open_space_shortfall(scene),
        lopsidedness=lopsidedness(scene.site.floor, on_corridor),
        corridor_on_glass=_by_glass(scene, on_corridor) * use_grid.cell_m**2 / free_m2,
        sealed_share=_sealed(scene, idle) * cell_share,
        unbroken_desks=_unbroken_desks(scene),
    )


def idle_points(scene: Scene) -> tuple[Array, float]:
    """Points spread evenly over the idle floor, and the area that each stands for."""
    grid = scene.site.area_grid
    return grid.centres(_unassigned_cells(scene)[0]), grid.cell_m**2


def unused_share(scene: Scene) -> float:
    """The share of the free floor that is idle, or holds only what nobody asked for."""
    grid, asked_rooms = scene.site.area_grid, scene.spaces[scene.enclosed & ~extra_spaces(scene)]
    used = _within_use(scene, ~extra_furniture(scene)) | (
        grid.fill(np.r_[scene.corridor_edges, edges_of(asked_rooms)]) > 0
    )
    return float(np.sum(scene.site.area_cells & ~used)) * grid.cell_m**2 / scene.site.free.area


def _within_use(scene: Scene, pieces: Array) -> Array:
    """Which cells of the area grid are near enough to one of these pieces to be in use."""
    pieces = pieces & (scene.piece_area >= LEAST_PIECE_M2)
    discs = grown(scene.footprints[pieces & scene.is_round], USED_WITHIN_M)
    boxes = scene.pieces[pieces & ~scene.is_round].grown(USED_WITHIN_M)
    return scene.site.area_grid.fill(np.r_[boxes.edges, edges_of(discs)]) > 0


def _unassigned_cells(scene: Scene) -> tuple[Array, Array]:
    """The cells of the area grid that are idle, and that only loose furniture outside any zone makes use of."""
    grid, at_work = scene.site.area_grid, scene.desk_number != NO_DESK
    assigned = np.r_[scene.pieces[at_work].grown(USED_WITHIN_M).edges, scene.corridor_edges, edges_of(scene.rooms)]
    rest = scene.site.area_cells & (grid.fill(np.r_[assigned, edges_of(scene.spare)]) == 0)
    furnished = _within_use(scene, ~at_work)
    in_zone = grid.inside(grown(scene.spaces[~scene.enclosed], USED_WITHIN_M))
    return np.flatnonzero(rest & ~furnished), np.flatnonzero(rest & furnished & ~in_zone)


def _rooms_on_size(scene: Scene) -> float:
    """Stores take up what is left over, and a team's room what its desks need, so they have no size to miss."""
    sized = np.array([standard.enclosed for standard in scene.standards], dtype=bool)
    sized &= ~scene.spaces_of(STORE, OPEN_OFFICE)
    ratio = shapely.area(scene.spaces) / [standard.area_m2 for standard in scene.standards]
    return share(np.abs(ratio[sized] - 1) <= SIZE_TOLERANCE, 1.0)


def _rooms_with_column(scene: Scene) -> int:
    columns = shapely.STRtree(scene.site.columns)
    rooms = scene.spaces[scene.enclosed & ~scene.spaces_of(OPEN_OFFICE)]
    suspects = rooms[np.unique(columns.query(rooms)[0])]
    return len(np.unique(columns.query(grown(suspects, -COLUMN_IN_WALL_M), predicate="contains")[0]))


def room_blocks(scene: Scene) -> tuple[Array, Array]:
    """A point in each block of rooms, and which blocks are one room that touches nothing already built."""
    blocks = shapely.get_parts(scene.room_blocks) if len(scene.rooms) else scene.rooms
    block = shapely.STRtree(shapely.point_on_surface(scene.rooms)).query(blocks, predicate="contains")[0]
    lone = (np.bincount(block, minlength=len(blocks)) == 1) & ~shapely.intersects(scene.site.existing, blocks)
    return shapely.get_coordinates(shapely.point_on_surface(blocks)), lone


def _corridor_turns(scene: Scene) -> Array:
    """The angle turned at each corner of the corridors' outline that is clear of what exists. A curve has none."""
    corners, cosines = [np.empty((0, 2))], [np.empty(0)]
    outline = grown(grown(scene.corridor, SEAM_M), -SEAM_M).simplify(STRAIGHT_M)  # with hairlines closed
    for ring in shapely.get_rings(shapely.get_parts(outline)):
        sides = Boxes.on(segments_of(ring), 0)
        cosine = dot(sides.along, np.roll(sides.along, 1, axis=0))
        turned = ~on_curve(cosine > np.cos(SHARPEST_FACET))
        cosines.append(cosine[turned])
        corners.append(segments_of(ring)[turned, 0])
    clear = ~shapely.dwithin(scene.site.existing, shapely.points(np.concatenate(corners)), 0.08)
    return np.arccos(np.clip(np.concatenate(cosines)[clear], -1, 1))


def _by_glass(scene: Scene, points: Array) -> int:
    """How many of the points have no room for a desk between them and a window. At a door that cannot be helped."""
    spots = shapely.points(points)
    at_door = shapely.dwithin(shapely.multipoints(scene.site.doors), spots, BY_GLASS_M + 1)
    return int(np.sum(shapely.dwithin(scene.site.glass, spots[~at_door], BY_GLASS_M)))


def _sealed(scene: Scene, idle: Array) -> int:
    """About how many of the idle cells are over a metre from any path, where the empty floor had room for one."""
    points = scene.site.area_grid.centres(idle[::SEALED_STRIDE])
    cut_off = np.isinf(scene.walkways.snap(points).gap_m) & np.isfinite(scene.site.bare.snap(points).gap_m)
    return SEALED_STRIDE * int(cut_off.sum())


def _unbroken_desks(scene: Scene) -> float:
    desks = scene.pieces[scene.is_open_desk]
    near = Boxes(desks.centre, desks.half + np.array([BENCH_GAP_M, BREAK_M]) / 2, desks.along).polygons
    teams = np.bincount(groups(len(near), *clashes(near, near)))
    return float(np.maximum(teams - TEAM_DESKS, 0).sum()) / max(len(near), 1)


def _bunching(scene: Scene) -> float:
    """The mean distance from a desk to the nearest booth and huddle room, over the side of a square of the floor."""
    desks = scene.pieces.centre[scene.is_open_desk]
    rooms = [shapely.get_coordinates(shapely.centroid(scene.spaces[scene.spaces_of(name)])) for name in SPREAD_TYPES]
    distances = [KDTree(centres).query(desks)[0].mean() for centres in rooms if len(centres) and len(desks)]
    return float(np.mean(distances)) / scene.site.free.area**0.5 if distances else 0.0


def _open_space_shortfall(scene: Scene) -> float:
    """How far the pantries and receptions fall below the sizes that suit the staff."""
    staff = len(scene.bench) + int(scene.spaces_of(*OFFICE_TYPES).sum())
    aims = {PANTRY: LEAST_PANTRY_M2_A_HEAD * staff, RECEPTION: min(14 + staff / 20, 25)}
    areas = {name: shapely.area(scene.spaces[scene.spaces_of(name)]).sum() for name in aims}
    return float(sum(max(1 - areas[name] / aim, 0) for name, aim in aims.items() if areas[name] and aim))


def _off_existing(scene: Scene, points: Array, by_m: float) -> Array:
    return points[~shapely.dwithin(scene.site.existing, shapely.points(points), by_m)]


def jogs(scene: Scene) -> Array:
    """The middle of each short step in the new walls round the blocks of rooms."""
    sides = edges_of(scene.room_blocks.simplify(STRAIGHT_M))
    short = sides[norm(sides[:, 1] - sides[:, 0]) < LEAST_STEP_M]
    return _off_existing(scene, short.mean(axis=1), 0.08)


def slivers(scene: Scene) -> Array:
    """A point in each narrow, empty strip beside a room."""
    others = grown(np.r_[scene.spaces[~scene.enclosed], scene.corridors], SEAM_M)
    rest = scene.site.free.difference(shapely.union_all([scene.room_blocks, *others]))
    thin = shapely.get_parts(narrow_parts(rest, LEAST_STEP_M, 0.02))
    thin = shapely.get_parts(shapely.difference(thin[shapely.area(thin) > LEAST_SLIVER_M2], scene.site.column_faces))
    empty = shapely.area(thin) > LEAST_SLIVER_M2
    strip, piece = scene.piece_tree.query(thin, predicate="intersects")
    empty[strip[~scene.is_chair[piece]]] = False
    beside_room = shapely.dwithin(scene.room_blocks, thin, 0.1 - SEAM_M)
    return shapely.get_coordinates(shapely.point_on_surface(thin[empty & beside_room]))
