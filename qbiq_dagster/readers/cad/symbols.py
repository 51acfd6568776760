"""The trade's symbols, known by shape alone at any scale: door swings, flights of stairs, crossed boxes."""

from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import Polygon

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.readers.cad.segments import PARALLEL, Segments
from qbiq_dagster.readers.cad.shapes import hull, linked

LEAST_TREADS = 6
MOST_WIDTH = 20  # of a flight, in goings
MOST_CURVES = 5_000
MOST_SEGMENTS = 30_000


class Swings(NamedTuple):
    hinges: NDArray[np.float64]  # (count, 2)
    tips: NDArray[np.float64]  # (count, 2, 2): both ends of each arc
    has_leaf: NDArray[np.bool_]  # (count, 2): whether a line is drawn from the hinge to that end

    @property
    def widths(self) -> NDArray[np.float64]:
        return np.hypot(*(self.tips[:, 0] - self.hinges).T)

    def where(self, rows: Any) -> "Swings":
        return Swings(*(field[rows] for field in self))


class Flight(NamedTuple):
    shape: Polygon
    going: float  # from one tread to the next


def swings(lines: NDArray[Any]) -> Swings:
    """The arcs of about a quarter circle among these lines."""
    sizes = shapely.get_num_points(lines)
    curves = lines[(sizes > 5) & (sizes < 80)]
    curves = curves[np.argsort(-shapely.length(curves), kind="stable")[:MOST_CURVES]]  # the rest are furniture's detail
    arcs = filter(None, (_quarter_circle(shapely.get_coordinates(curve)) for curve in curves))
    found = np.array(list(arcs)).reshape(-1, 3, 2)
    hinges, tips = found[:, 0], found[:, 1:]
    segments, has_leaf = Segments.of(lines), np.zeros(2 * len(found), dtype=bool)
    radii = Segments(np.stack([np.repeat(hinges, 2, axis=0), tips.reshape(-1, 2)], axis=1))
    radius, leaf = shapely.STRtree(segments.lines).query(
        shapely.points(radii.middles), predicate="dwithin", distance=0.08 * radii.lengths
    )
    same_length = np.abs(segments.lengths[leaf] / radii.lengths[radius] - 1) < 0.12
    has_leaf[radius[same_length & (np.abs(cross(segments.along[leaf], radii.along[radius])) < 0.12)]] = True
    return Swings(hinges, tips, has_leaf.reshape(-1, 2))


def _quarter_circle(points: NDArray[np.float64]) -> list[NDArray[np.float64]] | None:
    """The centre and ends of the arc, which may be drawn in one line with its leaf."""
    steps = np.hypot(*(points[1:] - points[:-1]).T)
    usual = np.sort(steps)[len(steps) // 2]
    curved = np.flatnonzero((steps < 2 * usual) & (steps > usual / 2))
    runs = np.split(curved, np.flatnonzero(np.diff(curved) > 1) + 1)
    if len(run := max(runs, key=len)) < 4:
        return None
    arc = points[run[0] : run[-1] + 2]
    half, whole = arc[len(arc) // 2] - arc[0], arc[-1] - arc[0]
    if abs(turn := 2 * cross(half, whole)) <= 1e-6 * (whole @ whole):
        return None
    centre = arc[0] + ((half @ half) * whole - (whole @ whole) * half)[::-1] * [1, -1] / turn
    radii = np.hypot(*(arc - centre).T)
    is_quarter = 1.15 < steps[run].sum() / radii[0] < 1.85 and np.ptp(radii) < 0.03 * radii[0]
    return [centre, arc[0], arc[-1]] if is_quarter else None


def flights(lines: NDArray[Any]) -> list[Flight]:
    """Runs of evenly spaced parallel lines of one length, in the proportions of treads."""
    segments = Segments.of(lines).longest(MOST_SEGMENTS)
    first, second, apart = segments.beside(segments.lengths / 2.3)
    length = segments.lengths[first]
    aligned = np.hypot(*(segments.middles[first] - segments.middles[second]).T) < apart + 0.1 * length
    alike = aligned & (np.abs(segments.lengths[second] / length - 1) < 0.15)
    # The treads that a break line cuts are shorter, but still start at the same stringer.
    gaps = np.linalg.norm(segments.ends[first][:, :, None] - segments.ends[second][:, None], axis=-1).min(axis=(1, 2))
    is_cut = (gaps < 1.02 * apart) & (segments.lengths[second] < length) & (segments.lengths[second] > length / 3)
    is_tread = np.isin(first, second[(alike | is_cut) & (apart > length / MOST_WIDTH)])
    alike = (alike | (is_cut & is_tread)) & (apart > length / MOST_WIDTH)
    found, tree = [], shapely.STRtree(segments.lines)
    for members in linked(len(segments), first[alike], second[alike]):
        if len(members) < LEAST_TREADS - 1:
            continue
        treads = segments[members]
        places = treads.middles @ treads.left[0]
        steps = np.diff(np.sort(places))
        steps = steps[steps > treads.lengths.max() / MOST_WIDTH]  # a nosing is drawn as a second line
        even = np.sum(np.abs(steps / (going := np.median(steps)) - 1) < 0.15) if len(steps) else 0
        if even < LEAST_TREADS - 2:
            continue
        # The wall beyond a landing lies like a tread, but is no whole number of goings from two of them.
        goings = np.abs(places - places[:, None]) / going
        is_tread = (np.abs(goings - 1) < 0.15).any(axis=1) & (np.abs(goings - 2) < 0.25).any(axis=1)
        treads = treads[is_tread] if is_tread.sum() >= LEAST_TREADS - 2 else treads
        # A short flight is known by the rail or the walking line that runs up it.
        crossings = np.bincount(
            tree.query(shapely.line_interpolate_point(treads.lines, 0.5, normalized=True), "dwithin", going / 4)[1]
        )
        if even >= LEAST_TREADS - 1 or crossings.max() >= LEAST_TREADS - 2:
            found.append(Flight(hull(treads.lines), float(going)))
    return found


def crossed_boxes(lines: NDArray[Any], among: NDArray[Any]) -> list[Polygon]:
    """The boxes spanned by two equal lines that halve each other: the sign for a lift, a shaft or a void."""
    segments = Segments.of(lines).longest(MOST_SEGMENTS)
    middles = shapely.points(segments.middles)
    first, second = shapely.STRtree(middles).query(middles, predicate="dwithin", distance=0.02 * segments.lengths)
    equal = np.abs(segments.lengths[first] / segments.lengths[second] - 1) < 0.04
    crossing = (first < second) & equal & (np.abs(cross(segments.along[first], segments.along[second])) > 0.4)
    boxes = [hull(segments.lines[[one, other]]) for one, other in zip(first[crossing], second[crossing])]
    tree = shapely.STRtree(among)
    return [box for box in boxes if not _is_plus(box, tree)]


def _is_plus(box: Polygon, tree: shapely.STRtree) -> bool:
    """Whether the two lines are square to each other with no box around them, as axes and the joints of tiles are."""
    edges = Segments.of(box.exterior)
    if np.ptp(edges.lengths) > 0.05 * edges.lengths.max():
        return False
    nearby = Segments.of(tree.geometries[tree.query(box.buffer(edges.lengths[0] / 4))])
    is_along = np.abs(cross(nearby.along[:, None], edges.along)).min(axis=1) < PARALLEL
    return not np.any(is_along & (nearby.lengths > edges.lengths[0] / 3))
