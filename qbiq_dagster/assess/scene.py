"""A layout on its floor, as arrays and regions. Each is made once, when a check or a measure first needs it."""

from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.partitions import Partitions, partitions
from qbiq_dagster.assess.site import AISLE_RADIUS_M, CORRIDOR_RADIUS_M, SLACK_M, site_of
from qbiq_dagster.assess.subjects import Subject, at
from qbiq_dagster.geometry.arrays import clashes, dissolve, groups, prepared, shapes
from qbiq_dagster.geometry.boxes import Boxes
from qbiq_dagster.geometry.segments import edges_of
from qbiq_dagster.geometry.shapes import Array, grown, opened, swept
from qbiq_dagster.geometry.walks import Spots, Walkways
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.catalogue import OFFICE_TYPES, OPEN_OFFICE, RECEPTION, SPACES, SpaceType
from qbiq_dagster.model.fitout import ends_of
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import PIECE_KINDS, ROUND_TYPES, Layout, Piece, footprints
from qbiq_dagster.model.plan import BENCH_GAP_M
from qbiq_dagster.model.standards import PARTITION_M

LEAST_PIECE_M2 = 0.12  # less than this neither seats anyone nor furnishes anything
JOINT_M = 0.004  # closes the hairlines between corridors that abut
SEAM_M = 0.03  # spaces twice this near are taken to touch
NO_DESK = -1
SPARE_WIDTH_M = 3.0  # narrower spare floor would hold no bench, and is idle
GRAZING_M = 0.06  # a line of sight along the face of a wall is not blocked by it


class Scene:
    def __init__(self, floor: Floor, brief: Brief, layout: Layout) -> None:
        self.site, self.brief, self.layout = site_of(floor), brief, layout
        self.corridors = shapes(layout.corridors)

        self.spaces = shapes(space.polygon for space in layout.spaces)
        self.space_type = np.array([space.type for space in layout.spaces], dtype=str)
        self.enclosed = np.array([space.enclosed for space in layout.spaces], dtype=bool)
        self.rooms = self.spaces[self.enclosed]
        self.door_room = np.repeat(np.arange(len(self.rooms)), [len(room.doors) for room in layout.rooms])
        self.door_space = np.flatnonzero(self.enclosed)[self.door_room]

        types, *sizes, desks, teams = zip(*layout.pieces) if layout.pieces else [()] * len(Piece._fields)
        x, y, width, depth, angle = np.array(sizes, dtype=float)
        self.pieces = Boxes(np.c_[x, y], np.c_[width, depth] / 2, np.c_[np.cos(angle), np.sin(angle)])
        self.piece_type = np.array(types, dtype=str)
        self.desk_number = np.nan_to_num(np.array(desks, dtype=float), nan=NO_DESK).astype(int)
        self.piece_team = np.array(teams, dtype=object)
        self._walks_to: dict[tuple[str, ...], Array | None] = {}
        self.is_desk = self.pieces_of("desk")
        self.is_chair = self.pieces_of(*(name for name, kind in PIECE_KINDS.items() if kind == "chair"))
        self.is_round = self.pieces_of(*ROUND_TYPES)

    def pieces_of(self, *types: str) -> Array:
        return np.isin(self.piece_type, types)

    def spaces_of(self, *types: str) -> Array:
        return np.isin(self.space_type, types)

    def pieces_in(self, *types: str) -> Array:
        return np.r_[self.spaces_of(*types), False][self.home]

    def count_by_space(self, per_piece: Array) -> Array:
        return np.bincount(self.home + 1, per_piece, len(self.spaces) + 1)[1:].astype(int)

    def about_piece(self, piece: int) -> Subject:
        """A chair has the id of its desk."""
        desk = self.layout.pieces[piece].desk
        return at(self.piece_type[piece], self.pieces.centre[piece], *([] if desk is None else [f"desk-{desk}"]))

    def about_space(self, space: int) -> Subject:
        return at(self.space_type[space], self.spaces[space].centroid.coords[0], self.layout.spaces[space].id)

    @cached_property
    def standards(self) -> list[SpaceType]:
        """That of each space: its line's in the brief, or the usual one for a spare space."""
        lines = [request.standard for request in self.brief.spaces]
        return [SPACES[s.type] if s.request is None else lines[s.request] for s in self.layout.spaces]

    @cached_property
    def piece_area(self) -> Array:
        return shapely.area(self.footprints)

    @cached_property
    def footprints(self) -> Array:
        return self._outlines(0)

    @cached_property
    def cores(self) -> Array:
        """The footprints less the slack, so that pieces which only touch do not meet."""
        return self._outlines(SLACK_M)

    def _outlines(self, inset_m: float) -> Array:
        polygons = self.pieces.grown(-inset_m).polygons
        if self.is_round.any():
            discs = [self.layout.pieces[piece] for piece in np.flatnonzero(self.is_round)]
            polygons[self.is_round] = footprints(
                [disc._replace(width=disc.width - 2 * inset_m, depth=disc.depth - 2 * inset_m) for disc in discs]
            )
        return polygons

    @cached_property
    def piece_tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.cores)

    @cached_property
    def centres(self) -> Array:
        return shapely.points(self.pieces.centre)

    @cached_property
    def home(self) -> Array:
        """The space that each piece stands in, or -1."""
        space, piece = shapely.STRtree(self.centres).query(self.spaces, predicate="contains")
        home = np.full(len(self.pieces), -1)
        home[piece] = space
        return home

    @cached_property
    def is_open_desk(self) -> Array:
        return self.is_desk & ((self.home < 0) | self.pieces_in(OPEN_OFFICE))

    def desks_of(self, team: str | None) -> Array:
        """Which pieces are its open-plan desks. None stands for those that all share."""
        return self.is_open_desk & (self.piece_team == team)

    @cached_property
    def spare(self) -> BaseGeometry:
        """The spare floor that is wide enough to count."""
        return opened(shapely.union_all([each.polygon for each in self.layout.spare]), SPARE_WIDTH_M)

    @cached_property
    def is_seat(self) -> Array:
        """The desks that count as someone's own: open-plan, or in an office."""
        return self.is_open_desk | (self.is_desk & self.pieces_in(*OFFICE_TYPES))

    def chairs_at(self, desks: Array) -> Array:
        return self.is_chair & np.isin(self.desk_number, self.desk_number[desks])

    @cached_property
    def bench(self) -> Array:
        """A number for each open-plan desk, shared by those that stand together."""
        near = self.pieces[self.is_open_desk].grown(BENCH_GAP_M / 2).polygons
        return groups(len(near), *clashes(near, near))

    @cached_property
    def room_blocks(self) -> BaseGeometry:
        return grown(shapely.multipolygons(self.rooms) if len(self.rooms) else shapely.Polygon(), SEAM_M)

    @cached_property
    def doors(self) -> Array:
        """The two ends of each door, the hinge first."""
        openings = shapes(door.opening for room in self.layout.rooms for door in room.doors)
        return shapely.get_coordinates(openings).reshape(-1, 2, 2)

    @cached_property
    def opens_outward(self) -> Array:
        return np.array([door.swing == "out" for room in self.layout.rooms for door in room.doors], dtype=bool)

    @cached_property
    def room_side(self) -> Array:
        """For each door, 1 if its room is on the left as seen from the hinge, and -1 if it is on the right."""
        openings = Boxes.on(self.doors, 0)
        is_left = shapely.contains_xy(self.spaces[self.door_space], openings.centre + PARTITION_M * openings.across)
        return np.where(is_left, 1, -1)

    @cached_property
    def open_leaves(self) -> Array:
        """Each door's leaf when it stands square to its wall, as a vector from the hinge."""
        left = (self.doors[:, 1] - self.doors[:, 0])[:, ::-1] * (-1, 1)
        return left * np.where(self.opens_outward, -self.room_side, self.room_side)[:, None]

    @cached_property
    def swings(self) -> Array:
        return swept(self.doors[:, 0], self.doors[:, 1], self.doors[:, 0] + self.open_leaves)

    @cached_property
    def glazed(self) -> Array:
        """Which rooms have a glass front and door."""
        return np.array([standard.glazed for standard in self.standards], dtype=bool)[self.enclosed]

    @cached_property
    def partitions(self) -> Partitions:
        return partitions(self.rooms, self.doors, self.door_room, self.glazed, self.site.existing)

    @cached_property
    def walls(self) -> Boxes:
        screens = Boxes.on(ends_of(self.layout.screens), 0)
        screens.half[:, 1] = [wall.thickness / 2 for wall in self.layout.screens]
        return (self.partitions.boxes + screens).jittered()

    @cached_property
    def wall_tree(self) -> shapely.STRtree:
        return shapely.STRtree(self.walls.polygons)

    def obstructed(self, regions: Array, by: Array | None = None) -> Array:
        """Which regions leave the open floor, or hold some partition or one of the pieces `by`; by default any."""
        blocked = ~shapely.contains_properly(self.site.open_floor, regions)
        blocked[self.wall_tree.query(regions, predicate="intersects")[0]] = True
        region, piece = self.piece_tree.query(regions)
        if by is not None:
            region, piece = region[by[piece]], piece[by[piece]]
        blocked[region[shapely.intersects(regions[region], self.footprints[piece])]] = True
        return blocked

    @cached_property
    def _opaque(self) -> BaseGeometry:
        rooms = grown(self.spaces[self.enclosed & ~self.spaces_of(RECEPTION)], -GRAZING_M)
        return prepared(shapely.GeometryCollection([grown(self.site.opaque, -GRAZING_M), *rooms]))

    def in_sight(self, points: Array, others: Array) -> Array:
        """Whether no core, wall or room but reception stands between each pair."""
        return ~shapely.intersects(self._opaque, shapely.linestrings(np.stack([points, others], axis=1)))

    @cached_property
    def standing_room(self) -> BaseGeometry:
        """Where the centre of a person has an aisle's width about it. Chairs give way."""
        benches = self.pieces[self.is_open_desk].merged(self.bench, most_gap_m2=0.1)
        solid = ~self.is_chair & ~self.is_open_desk
        boxes = self.walls + benches + self.pieces[solid & ~self.is_round]
        discs = shapely.buffer(self.footprints[solid & self.is_round], AISLE_RADIUS_M, quad_segs=4)
        blocked = dissolve(np.r_[boxes.jittered().surroundings(AISLE_RADIUS_M), discs])
        return self.site.aisle_room.difference(blocked)

    @cached_property
    def reach(self) -> BaseGeometry:
        """As much of that as one gets to from the entrance."""
        return self.site.entered(self.standing_room, AISLE_RADIUS_M)

    @cached_property
    def public_reach(self) -> BaseGeometry:
        """The same, by paths that pass through no room. Only a room with two doors could be passed through."""
        passable = self.rooms[np.bincount(self.door_room, minlength=len(self.rooms)) > 1]
        if not len(passable):
            return self.reach
        return self.site.entered(self.reach.difference(shapely.union_all(passable)), AISLE_RADIUS_M)

    @cached_property
    def corridor(self) -> BaseGeometry:
        return prepared(shapely.union_all(self.corridors))

    @cached_property
    def corridor_edges(self) -> Array:
        return edges_of(self.corridor)

    @cached_property
    def corridor_cells(self) -> Array:
        return self.site.walk_grid.fill(self.corridor_edges) > 0

    @cached_property
    def corridor_clear(self) -> BaseGeometry:
        """The corridors and open receptions, less all that stands in them."""
        lobbies = self.spaces[self.spaces_of(RECEPTION) & ~self.enclosed]
        network = shapely.union_all(grown(np.r_[self.corridors, lobbies], JOINT_M))
        walls = self.walls.polygons[self.wall_tree.query(network, predicate="intersects")]
        solids = np.unique(self.piece_tree.query(lobbies, predicate="intersects")[1])
        standing = np.r_[walls, self.footprints[solids[~self.is_chair[solids]]]]
        return self.site.open_floor.intersection(network).difference(dissolve(standing))

    @cached_property
    def corridor_middle(self) -> BaseGeometry:
        """Where the centre of a body as wide as the least corridor gets to from the entrance."""
        return self.site.entered(self.corridor_clear.buffer(-CORRIDOR_RADIUS_M, quad_segs=4), CORRIDOR_RADIUS_M)

    @cached_property
    def walkways(self) -> Walkways:
        return Walkways(self.site.walk_grid, self.reach)

    @cached_property
    def piece_spots(self) -> Spots:
        return self.walkways.snap(self.pieces.centre)

    @cached_property
    def door_spots(self) -> Spots:
        return self.walkways.snap(self.doors.mean(axis=1))

    def desk_nodes(self, desks: Array) -> Array:
        """Where these desks are reached: at their chairs."""
        return self.piece_spots[self.chairs_at(desks)].found.node

    def space_nodes(self, spaces: Array) -> Array:
        """Where these spaces are reached: a room at its doors, and a zone anywhere in it."""
        ways, zones = self.walkways, self.spaces[spaces & ~self.enclosed]
        doors = self.door_spots[spaces[self.door_space]].found.node
        if not len(zones):
            return doors
        middles = ways.snap(shapely.get_coordinates(shapely.centroid(zones))).found  # for one too small to walk in
        return np.r_[doors, ways.nodes(ways.grid.inside(zones)), middles.node]

    def walk_to(self, *types: str) -> Array | None:
        """For each node, the walk to the nearest space of these types. None if there is no such space."""
        if types not in self._walks_to:
            goals = self.space_nodes(self.spaces_of(*types))
            self._walks_to[types] = self.walkways.distance(goals) if len(goals) else None
        return self._walks_to[types]

    @cached_property
    def occupied(self) -> Spots:
        """Every chair, and every room's door."""
        return self.walkways.snap(np.r_[self.pieces.centre[self.is_chair], self.doors.mean(axis=1)])

    @cached_property
    def exits(self) -> Spots:
        return self.walkways.snap(self.site.walk_ends)

    @cached_property
    def to_exit(self) -> tuple[Array, Array]:
        """For each node, the walk to the nearest way out and the next node on it."""
        return self.walkways.towards(self.exits)
