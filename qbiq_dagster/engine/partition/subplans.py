"""Cuts the floor between the corridors into subplans: strips that each front one run of corridor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.slices import Slices, slices_of
from qbiq_dagster.geometry.curves import KNOT_M, SHARPEST_FACET, CurvedFrame, smooth_chains, turns_of
from qbiq_dagster.geometry.segments import (
    angles_of,
    crossings,
    edges_of,
    heights_at,
    lengths_of,
    norm,
    rings_of,
    turn_between,
    unit,
)
from qbiq_dagster.geometry.shapes import Array, Box, Frame, grown, largest_part, opened, polygons_of, runs_of

WALL, CORRIDOR, SUBPLAN = range(3)  # what a ray from the frontage meets
DEEPEST_M = 14.0  # toward a wall: a row of rooms, an aisle and the longest bench
DEEPEST_OPEN_M = 8.0  # toward anything else: two rows of rooms
ONE_ROW_M = 6.4  # a strip between two corridors that is deeper than this holds two rows
ROOM_ROW_M = 4.2  # the depth of an office or a small meeting room
DEEP_ROW_M = 5.2  # and of a conference room
UNEVEN_BLOCK_M = 7.2  # a shallower block is always halved, or one of its rows would be under 3 m
WIDE_BLOCK_M = 13.0  # a deeper one has a row on each side, and open floor between
HALVED, NEAR_ROW, USUAL_ROW = 0.4, 0.8, 0.6  # running odds of how a block is shared, so that schemes try each way
LEAST_M2, LEAST_FRONT_M = 2.0, 1.2  # of a subplan: one booth, and its door
LEAST_FRONTAGE_M = 1.9  # longer than the end of a corridor
INNER_CORNER = math.radians(50)  # two frontages that turn more than this look at the same floor
CORNER_DROP_M, CORNER_ROW_M = 0.8, 2.4  # a step in the view that marks a corner, and the least row that it may leave
SHUFFLE = (0.7, 1.3)  # long frontages claim first, but those of like length in any order
CRACK_M = 0.08  # floor narrower than this is only rounding
CORNER_M = 9.0  # how far a subplan runs on into a corner: the deepest band
FINGER_M = 0.9  # narrower than an aisle
HAIR_M = 1e-4
LEAST_BEND = math.radians(6)  # a frontage that turns less in all is served as well by straight frames
MOST_BEND = math.radians(190)  # of one curved subplan, so that a ring is cut in two
LONGEST_CURVE_M = 90.0  # likewise: stage 2 measures ranges of up to 512 slices
TIGHT_M = 12.0  # inside a curve of less radius, walls close in fast, so straight frontages have first claim
TIGHTEST_M = 4.0  # and inside one of less, nothing fits
LONGEST_FACET_M = 5.0  # a shorter straight on an arc is a part of the curve, and no frontage of its own
TO_CENTRE = 0.5  # of the radius: how deep a subplan goes inside a curve
LEAST_SQUARE = math.cos(math.radians(35))  # a wall that slants more is no back for a room
OVERSHOOT_M = 0.1  # a curved claim is drawn this far too large, and then cut to the floor
TRUE_M = 0.004  # how closely a curved subplan's outline keeps to its polygon


@dataclass(frozen=True)
class StraightSubplan:
    """In its frame, the frontage runs along y = 0 from x = 0 to `frontage_m`, and the floor lies above it.

    It may run on past either end of the frontage, to take in a corner.
    """

    frame: Frame
    frontage_m: float
    outline: Polygon  # in the frame

    @cached_property
    def polygon(self) -> Polygon:
        return self.frame.placed(self.outline)

    @cached_property
    def slices(self) -> Slices:
        """Stage 1 cuts them, and they go with the subplan to the later stages."""
        return slices_of(self.outline)

    @property
    def footing(self) -> tuple[Array, Array]:
        """For the middle of each slice: its point on y = 0, and the frame's axes there."""
        middle, axes = (self.slices.left + self.slices.right) / 2, self.frame.axes
        return middle[:, None] * axes[0] + self.frame[:2], np.tile(axes, (len(middle), 1, 1))

    def stretch(self, depths: Array) -> Array:
        """The true width of each slice at a depth, over its width in the frame."""
        return np.ones(len(depths))


@dataclass(frozen=True)
class CurvedSubplan:
    """Along an arc. Its outline is that of the floor unrolled, and its walls stand square to the curve."""

    frame: CurvedFrame
    frontage_m: float
    polygon: Polygon

    @cached_property
    def outline(self) -> Polygon:
        return largest_part(shapely.make_valid(self.frame.localised(self.polygon))).simplify(TRUE_M)

    @cached_property
    def slices(self) -> Slices:
        return slices_of(self.outline)

    @property
    def footing(self) -> tuple[Array, Array]:
        middle = (self.slices.left + self.slices.right) / 2
        angles = self.frame.angles_at(middle)
        axes = np.stack([unit(angles), unit(angles + math.pi / 2)], axis=1)
        return self.frame.to_floor(middle[:, None] * (1, 0)), axes

    def stretch(self, depths: Array) -> Array:
        left, right = (self.frame.to_floor(np.c_[xs, depths]) for xs in self.slices[:2])
        return norm(right - left) / (self.slices.right - self.slices.left)


Subplan = StraightSubplan | CurvedSubplan


def _depths(frame: Frame, length: float, segments: Array, kinds: Array) -> tuple[Array, Array, Array]:
    """Looks square from a frontage: pairs of x that bound each straight piece of the view, its depths, what is met."""
    local = frame.to_local(segments.reshape(-1, 2)).reshape(-1, 2, 2)
    (x0, y0), (x1, y1) = local.transpose(1, 2, 0)
    ahead = ((np.maximum(x0, x1) > 0) & (np.minimum(x0, x1) < length) & (np.maximum(y0, y1) > 0.02)).nonzero()[0]
    local, kinds = local[ahead], kinds[ahead]
    corners = local[np.minimum(y0[ahead], y1[ahead]) < 2 * DEEPEST_M, :, 0].ravel()
    breaks = np.sort(np.concatenate([corners[(corners > 0) & (corners < length)], [-1, 0, length]]))
    breaks = breaks[1:][breaks[1:] - breaks[:-1] > 10 * HAIR_M]
    xs = np.array([breaks[:-1] + HAIR_M, breaks[1:] - HAIR_M]).T.ravel()
    if not len(local):
        return xs, np.zeros(len(xs)), np.full(len(xs), WALL)
    # A ray that starts inside another subplan first meets a segment from behind.
    from_behind = local[:, 1, 0] > local[:, 0, 0]
    heights = heights_at((breaks[:-1] + breaks[1:]) / 2, local) - 1e-2 * from_behind
    heights = np.where(heights > 0.02, heights, np.inf)
    met, blind = heights.argmin(axis=1).repeat(2), np.isinf(heights.min(axis=1)).repeat(2)
    (x0, y0), (x1, y1) = local[met].transpose(1, 2, 0)
    depth = y0 + (y1 - y0) * np.clip((xs - x0) / np.where(x1 == x0, 1, x1 - x0), 0, 1)
    return xs, np.where(from_behind[met] | blind, 0, np.maximum(depth, 0)), kinds[met]


def _capped(xs: Array, depth: Array, met: Array, inner_corners: tuple[bool, bool], split: float) -> Array:
    """How deep the subplan may go at each x: it shares a block with the corridor opposite, and turns no corner."""
    cap = np.where(met == WALL, DEEPEST_M, DEEPEST_OPEN_M)
    facing = (met == CORRIDOR) & (depth > 0)
    if facing.any():
        order = np.argsort(depth[facing])
        widths = np.repeat(xs[1::2] - xs[::2], 2)[facing][order].cumsum()
        block = depth[facing][order[np.searchsorted(widths, widths[-1] / 2)]]
        share = (
            block / 2
            if split < HALVED or block < UNEVEN_BLOCK_M
            else ROOM_ROW_M
            if split < NEAR_ROW
            else block - ROOM_ROW_M
        )
        if block > ONE_ROW_M:
            cap[facing] = share if block < WIDE_BLOCK_M else ROOM_ROW_M if split < USUAL_ROW else DEEP_ROW_M
        else:
            cap[facing] = ONE_ROW_M
    for way in compress((1, -1), inner_corners):
        seen, from_end = depth[::way], np.abs(xs[::way] - xs[::way][0])
        drops = np.flatnonzero(
            (seen[:-1] - seen[1:] > CORNER_DROP_M) & (seen[1:] > CORNER_ROW_M) & (from_end[1:] < CORNER_M)
        )
        drops = drops[drops % 2 == 1]
        if len(drops):
            after = drops[0] + 1
            cap[::way][:after] = min(seen[after], cap[::way][after])
    return cap


def _claims(frame: Frame, xs: Array, depth: Array, cap: Array) -> list[StraightSubplan]:
    subplans, pieces = [], np.array([xs[::2], xs[1::2], depth[::2], depth[1::2], cap[::2]]).T.tolist()
    for start, stop in runs_of(np.maximum(depth[::2], depth[1::2]) > FINGER_M):
        back = []
        for x0, x1, y0, y1, most in pieces[start:stop]:
            back.append((x0 - HAIR_M, min(y0, most)))
            if (y0 - most) * (y1 - most) < 0:
                back.append((x0 + (x1 - x0) * (most - y0) / (y1 - y0), most))
            back.append((x1 + HAIR_M / 2, min(y1, most)))
        if max(y for _, y in back) - min(y for _, y in back) < 1e-4:
            back = [back[0], back[-1]]
        left, right = back[0][0], back[-1][0]
        ring = np.array([(left, 0), (right, 0), *reversed(back)])
        ring[2:, 1] = np.maximum(ring[2:, 1], 0.005)
        whole = shapely.polygons(ring)
        # Thin fingers, seen past the edge of something, are of no use to this subplan.
        if len(back) > 2 or min(back[0][1], back[1][1]) <= FINGER_M:
            whole = shapely.make_valid(whole, method="structure")
            whole = opened(whole, FINGER_M).intersection(whole)
        for part in polygons_of(whole, LEAST_M2):
            front = [x for x, y in shapely.get_coordinates(part).tolist() if y < 0.002]
            if front and (frontage_m := max(front) - min(front)) > LEAST_FRONT_M:
                outline = Frame(min(front), 0, 0).localised(part).simplify(0.002)
                subplans.append(StraightSubplan(frame.nested(min(front), 0), frontage_m, outline))
    return subplans


def _curved_frontages(
    rest: BaseGeometry, corridors: BaseGeometry, beside_arcs: BaseGeometry, tightest_m: float
) -> Iterator[Array]:
    for ring in rings_of(rest):
        lengths, turns = lengths_of(ring), turns_of(np.concatenate([ring[-1:], ring, ring[:1]]))
        bend = np.where(np.abs(turns) < SHARPEST_FACET, turns, 0)
        wanted = shapely.contains(beside_arcs, shapely.linestrings(ring)) & _on_corridor(corridors, ring)
        for chain in smooth_chains(ring, wanted & (np.minimum(bend[:-1], bend[1:]) * tightest_m < lengths)):
            turned = np.abs(turns_of(chain)).sum()
            if turned > LEAST_BEND:
                count = math.ceil(max(turned / MOST_BEND, lengths_of(chain).sum() / LONGEST_CURVE_M))
                yield from np.array_split(chain, min(count, len(chain)))


def _curved_claims(
    chain: Array, free: BaseGeometry, segments: Array, kinds: Array, split: float, last: bool
) -> Iterator[CurvedSubplan]:
    """As for a straight frontage, but by rays a step apart."""
    frame = CurvedFrame.along(chain)
    cuts = np.linspace(0, frame.length, math.ceil(frame.length / KNOT_M) + 1)
    middles, xs = (cuts[:-1] + cuts[1:]) / 2, np.stack([cuts[:-1] + HAIR_M, cuts[1:] - HAIR_M], axis=1).ravel()
    starts = frame.to_floor(np.c_[middles, np.full(len(middles), OVERSHOOT_M)])
    seen = crossings(starts, unit(frame.angles_at(middles) + math.pi / 2), segments)
    seen = np.where(seen > 0, seen + OVERSHOOT_M, np.inf)
    depth = np.where(shapely.contains_xy(free, starts), seen.min(axis=1), 0)
    met = kinds[seen.argmin(axis=1)]
    if (
        frame.angles[-1] > frame.angles[0] and not last
    ):  # inside a curve, a straight corridor gives better rooms to what it can see
        depth[met == CORRIDOR] = 0
        square = np.abs(np.cos(angles_of(segments)[seen.argmin(axis=1)] - frame.angles_at(middles))) > LEAST_SQUARE
        depth = np.where(square, depth, np.minimum(depth, ROOM_ROW_M))
    cap = _capped(xs, depth.repeat(2), met.repeat(2), (False, False), split)[::2]
    radius = np.diff(cuts) / np.maximum(np.diff(frame.angles_at(cuts)), HAIR_M)
    cap = np.where(depth < np.minimum(cap, TO_CENTRE * radius), depth, np.minimum(cap, _inner_row_m(radius, cap)))
    for start, stop in runs_of(cap > FINGER_M):
        left, right, backs = cuts[start], cuts[stop], (cap + OVERSHOOT_M * (cap == seen.min(axis=1)))[start:stop]
        back = np.c_[np.r_[left, middles[start:stop], right], np.pad(backs, 1, "edge")]
        drawn = frame.placed(shapely.polygons([(left, -OVERSHOOT_M), (right, -OVERSHOOT_M), *back[::-1]]))
        polygon = largest_part(shapely.make_valid(drawn, method="structure").intersection(free))
        if polygon.area <= LEAST_M2:
            continue
        polygon = largest_part(opened(polygon, FINGER_M).intersection(polygon)).simplify(HAIR_M)
        if polygon.area > LEAST_M2 and right - left > LEAST_FRONT_M:
            measured = frame.measured_at(float(np.median(cap[start:stop])) / 2, left)
            yield CurvedSubplan(measured, float(np.interp(right, frame.xs, measured.xs)), polygon)


def _inner_row_m(radius: Array, cap: Array) -> Array:
    """One row of rooms, where a subplan cannot go as deep as it might without nearing the centre of its curve."""
    return np.where(cap < TO_CENTRE * radius, cap, np.minimum(ROOM_ROW_M, TO_CENTRE * radius))


def _on_corridor(corridors: BaseGeometry, segments: Array) -> Array:
    return shapely.dwithin(corridors, shapely.points(segments.mean(axis=1)), 0.005)


def _apart(subplans: list[Subplan]) -> list[Subplan]:
    """Where a frontage starts on the very edge of an earlier subplan, its view can slip inside that one."""
    polygons = np.array([subplan.polygon for subplan in subplans])
    later, earlier = shapely.STRtree(polygons).query(grown(polygons, -0.01), predicate="intersects")
    for index, other in zip(later[later > earlier], earlier[later > earlier]):
        subplan = subplans[index]
        if isinstance(subplan, StraightSubplan):  # a curved one is cut from the floor that is still free
            left = subplan.outline.difference(grown(subplan.frame.localised(polygons[other]), 0.001))
            subplans[index] = replace(subplan, outline=largest_part(left))
    return [subplan for subplan in subplans if subplan.outline.area > LEAST_M2]


def _joined(own: Polygon, corner: Polygon, window: BaseGeometry) -> Polygon:
    gained = grown(corner, 0.003).intersection(window)
    return largest_part(grown(grown(own, 0.003).union(grown(gained, 0.003)), -0.003).simplify(0.005))


def _with_corners(subplans: list[Subplan], rest: BaseGeometry, random: np.random.Generator) -> list[Subplan]:
    """Gives each corner that no frontage faces to one of the subplans beside it."""
    taken = shapely.union_all(grown([subplan.polygon for subplan in subplans], 0.002))
    corners = polygons_of(opened(rest.difference(taken), 0.008), 0.02)
    for index in sorted(random.permutation(len(subplans)), key=lambda each: isinstance(subplans[each], CurvedSubplan)):
        for way in (-1, 1):
            subplan = subplans[index]
            end = subplan.frontage_m if way > 0 else 0.0
            depth = max([0, *(y for x, y in shapely.get_coordinates(subplan.outline).tolist() if abs(x - end) < 0.01)])
            if depth < 2:
                continue
            found = np.flatnonzero(shapely.contains_xy(corners, *subplan.frame.point(end + way * 0.03, depth * 0.8)))
            if not len(found):
                continue
            corner = corners.pop(found[0])
            window = Box(min(end, end + way * CORNER_M), 0, max(end, end + way * CORNER_M), depth + 1.5)
            if isinstance(subplan, CurvedSubplan):
                within = shapely.make_valid(subplan.frame.placed(shapely.box(*window)), method="structure")
                subplans[index] = replace(subplan, polygon=_joined(subplan.polygon, corner, within))
            else:
                outline = _joined(subplan.outline, subplan.frame.localised(corner), shapely.box(*window))
                subplans[index] = replace(subplan, outline=outline)
            corners += polygons_of(corner.difference(grown(subplans[index].polygon, 0.002)), 0.5)
    return subplans


class _Claiming:
    """The floor between the corridors, as one frontage after another takes its share."""

    def __init__(self, rest: BaseGeometry, corridors: BaseGeometry, random: np.random.Generator) -> None:
        self.rest, self.corridors, self.random = rest, corridors, random
        self.subplans: list[Subplan] = []
        self.edges = self.segments = edges_of(rest)
        self.on_corridor = _on_corridor(corridors, self.edges)
        self.kinds = np.where(self.on_corridor, CORRIDOR, WALL)

    def _add(self, subplan: Subplan, edges: Array) -> None:
        self.subplans.append(subplan)
        self.segments = np.concatenate([self.segments, edges[:, ::-1]])
        self.kinds = np.concatenate([self.kinds, np.full(len(edges), SUBPLAN)])

    def from_straights(self, beside_arcs: BaseGeometry) -> None:
        edges, random = self.edges, self.random
        lengths, angles = lengths_of(edges), angles_of(edges)
        frontages = np.flatnonzero(self.on_corridor & (lengths > LEAST_FRONTAGE_M))
        follows = (np.abs(edges[frontages, None, 1] - edges[frontages, 0]) < 1e-6).all(axis=2)
        inner = follows & (turn_between(angles[frontages, None], angles[frontages]) > INNER_CORNER)
        for number in np.argsort(-lengths[frontages] * random.uniform(*SHUFFLE, len(frontages))):
            edge, length = edges[frontages[number]], lengths[frontages[number]]
            if length < LONGEST_FACET_M and beside_arcs.contains(shapely.LineString(edge)):
                continue
            frame = Frame.along(*edge)
            xs, depth, met = _depths(frame, length, self.segments, self.kinds)
            if depth.max(initial=0) < FINGER_M:
                continue
            cap = _capped(xs, depth, met, (inner[:, number].any(), inner[number].any()), random.random())
            for subplan in _claims(frame, xs, depth, cap):
                self._add(subplan, subplan.frame.to_floor(edges_of(subplan.outline)))

    def from_arcs(self, beside_arcs: BaseGeometry, last: bool) -> None:
        for chain in _curved_frontages(self.rest, self.corridors, beside_arcs, TIGHTEST_M if last else TIGHT_M):
            free = self.rest.difference(shapely.union_all([subplan.polygon for subplan in self.subplans]))
            for subplan in _curved_claims(chain, free, self.segments, self.kinds, self.random.random(), last):
                self._add(subplan, edges_of(subplan.polygon))


def cut_subplans(
    site: Site, corridors: BaseGeometry, beside_arcs: BaseGeometry, random: np.random.Generator
) -> list[Subplan]:
    """Frontages that lie in `beside_arcs` are curved. They claim first, and again last for what is left."""
    rest = opened(site.planned.difference(corridors), CRACK_M).simplify(0.002)
    claiming = _Claiming(rest, corridors, random)
    if beside_arcs:
        claiming.from_arcs(beside_arcs, last=False)
    claiming.from_straights(beside_arcs)
    if beside_arcs:
        claiming.from_arcs(beside_arcs, last=True)
    return _with_corners(_apart(claiming.subplans), rest, random) if claiming.subplans else []
