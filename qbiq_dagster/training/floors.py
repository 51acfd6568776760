"""Made-up office floors, in the common building types, with the quirks that real ones have."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from shapely import LineString, Point, Polygon, affinity

from qbiq_dagster.geometry.segments import edges_of, lengths_of
from qbiq_dagster.geometry.shapes import Frame, grown, opened, polygons_of
from qbiq_dagster.model.floor import Floor

Random = np.random.Generator


def _block(random: Random) -> Polygon:
    return shapely.box(0, 0, random.uniform(30, 66), random.uniform(22, 44))


def _suite(random: Random) -> Polygon:
    return shapely.box(0, 0, random.uniform(14, 34), random.uniform(10, 20))


def _slab(random: Random) -> Polygon:
    return shapely.box(0, 0, random.uniform(40, 80), random.uniform(12, 21))


def _wings(random: Random) -> Polygon:
    """An L, a U, a Z or a shallow bend."""
    points, heading = [np.zeros(2)], 0.0
    for _ in range(random.integers(2, 4)):
        points.append(points[-1] + random.uniform(26, 42) * np.array([math.cos(heading), math.sin(heading)]))
        heading += math.radians(random.choice([90, 90, -90, random.uniform(20, 70)]))
    return LineString(points).buffer(random.uniform(6, 11), cap_style="flat", join_style="mitre")


def _courtyard(random: Random) -> Polygon:
    wing, width, depth = random.uniform(10, 17), random.uniform(10, 28), random.uniform(8, 18)
    return shapely.box(-wing, -wing, width + wing, depth + wing).difference(shapely.box(0, 0, width, depth))


def _cut_corners(random: Random) -> Polygon:
    block = _block(random)
    for x, y in random.permutation(block.exterior.coords[:4])[: random.integers(1, 4)]:
        across, up = random.uniform(4, 10, 2) * (random.uniform(1, 2), 1)
        slant = Polygon([(x - across, y), (x, y - up), (x + across, y), (x, y + up)])
        block = block.difference(slant if random.random() < 0.6 else slant.envelope)
    return block


def _tapered(random: Random) -> Polygon:
    length = random.uniform(35, 65)
    return Polygon(
        [(0, 0), (length, 0), (length - random.uniform(0, 6), random.uniform(9, 18)), (0, random.uniform(20, 34))]
    )


def _curved(random: Random) -> Polygon:
    if random.random() < 0.5:
        return affinity.scale(Point(0, 0).buffer(1, quad_segs=16), random.uniform(20, 32), random.uniform(15, 21))
    radius = random.uniform(4, 9)
    return _block(random).buffer(-radius).buffer(radius, quad_segs=6)


SHAPES: tuple[Callable[[Random], Polygon], ...] = (
    _block,
    _suite,
    _slab,
    _wings,
    _wings,
    _courtyard,
    _cut_corners,
    _tapered,
    _curved,
)


def _cores(outline: Polygon, random: Random) -> list[Polygon]:
    if outline.area < 500 or random.random() < 0.25:
        return []
    inner = grown(outline, -random.uniform(9, 13))
    if inner.area > 40 and random.random() < 0.8:
        x0, y0, x1, y1 = inner.bounds
        centre = inner.representative_point()
        half_width, half_depth = np.clip([(x1 - x0) * 0.42, (y1 - y0) * 0.42], 2.5, 13)
        return [shapely.box(centre.x - half_width, centre.y - half_depth, centre.x + half_width, centre.y + half_depth)]
    edges = edges_of(outline)
    edge = edges[lengths_of(edges).argmax()]
    along = lengths_of(edge[None])[0] * random.uniform(0.3, 0.6)
    core = Frame.along(*edge).placed(shapely.box(along - 4, -1, along + random.uniform(2, 6), random.uniform(4, 6.5)))
    return polygons_of(core.intersection(outline))


def _doors(outline: Polygon, cores: list[Polygon], random: Random) -> list[Point]:
    """The entrance, then exits as far from each other as a sample of spots allows."""
    free = outline.difference(shapely.union_all([Polygon(), *cores]))
    edges = edges_of(opened(free, 5))
    edges = edges[lengths_of(edges) > 2]
    picks = edges[random.choice(len(edges), 60, p=lengths_of(edges) / lengths_of(edges).sum())]
    spots = shapely.points(picks[:, 0] + (picks[:, 1] - picks[:, 0]) * random.uniform(0.3, 0.7, (60, 1)))
    spots = shapely.get_point(shapely.shortest_line(free.boundary, spots), 0)
    on_core = spots[shapely.dwithin(shapely.MultiPolygon(cores), spots, 0.05)]
    doors = [on_core[0] if len(on_core) else spots[0]]
    central = len(on_core) > 4 and cores[0].distance(outline.boundary) > 3
    for _ in range((free.area > 420) + (free.area > 1500)):
        among = on_core if central else spots
        doors.append(among[shapely.distance(shapely.multipoints(doors), among).argmax()])
    return doors


def _columns(outline: Polygon, keep_clear: shapely.Geometry, random: Random) -> list[Polygon]:
    x0, y0, x1, y1 = outline.bounds
    (across, up), half = random.uniform(5.5, 9, 2), random.uniform(0.15, 0.35)
    centres = []
    if random.random() < 0.65:
        centres += list(np.mgrid[x0 + across : x1 - 2 : across, y0 + up : y1 - 2 : up].reshape(2, -1).T)
    if random.random() < 0.5:
        ring = grown(outline, -half - random.choice([0, 0, 0.7])).exterior
        centres += list(
            shapely.get_coordinates(shapely.line_interpolate_point(ring, np.arange(0, ring.length - 2, across)))
        )
    columns = [shapely.box(x - half, y - half, x + half, y + half) for x, y in centres]
    return [column for column in columns if grown(outline, 0.01).contains(column) and not keep_clear.intersects(column)]


def _surveyed(outline: Polygon, random: Random) -> Polygon:
    """With a centimetre or two of noise every few metres."""
    rings = [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(outline.segmentize(3))]
    shell, *holes = (ring + random.normal(0, 0.012, ring.shape) for ring in rings)
    return Polygon(shell, holes)


def generate_floor(seed: int) -> Floor:
    random = np.random.default_rng(seed)
    outline = SHAPES[seed % len(SHAPES)](random)
    cores = _cores(outline, random)
    if random.random() < 0.25:
        outline = _surveyed(outline, random)
        cores = [core.union(grown(core, 0.1).difference(grown(outline, -0.1))) for core in cores]
    doors = _doors(outline, cores, random)
    keep_clear = shapely.union_all([*shapely.buffer(doors, 2.0), *cores])
    edges = edges_of(outline.simplify(0.1))
    walls, windows = [], []
    if random.random() < 0.2:
        edge = edges[lengths_of(edges).argmax()]
        wall = Frame.along(*edge).placed(shapely.box(0, -0.05, 0.2, random.uniform(3, 5.5)))
        wall = affinity.translate(wall, *(edge[1] - edge[0]) * random.uniform(0.2, 0.8))
        walls = [wall] if wall.distance(keep_clear) > 2 else []
    if random.random() < 0.35:
        glazed = shapely.linestrings(np.delete(edges, random.integers(len(edges)), axis=0))
        bay = random.choice([3.0, 4.5, 200])
        for line in glazed:
            starts = np.arange(0.4, line.length - 1, bay)
            windows += [LineString([line.interpolate(at), line.interpolate(at + bay - 0.8)]) for at in starts]
    frame = Frame(random.uniform(-500, 500), random.uniform(-500, 500), random.choice([0, random.uniform(0, math.pi)]))
    cores, columns, walls, windows, doors = (
        [frame.placed(each) for each in group]
        for group in (cores, _columns(outline, keep_clear, random), walls, windows, doors)
    )
    parts = tuple(cores), tuple(columns), tuple(walls), tuple(windows), tuple(doors[:1]), tuple(doors[1:])
    return Floor(frame.placed(outline), *parts, name=f"generated-{seed}")
