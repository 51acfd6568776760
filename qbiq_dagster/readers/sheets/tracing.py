"""Ink as lines: the edges of solid areas, and the middles of strokes. All in pixels."""

from collections.abc import Iterator

import cv2
import numpy as np
import shapely

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.geometry.segments import cross, norm
from qbiq_dagster.model.errors import question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.sheets.ink import Ink, square, thinned
from qbiq_dagster.readers.sheets.sheet import Grey, sampled
from qbiq_dagster.readers.sheets.swings import traced_swings

STRAY = 1.4  # how far a straight line may lie from the pixels that it stands for
LEAST_PIECE = 5
MOST_LOOP = 400  # round a closed line that is kept whole, as a column's is
MOST_LINES = 6_000  # the longest are followed; the rest are texture
MOST_GAP = 2
REACH = 4.0
_ASIDE = np.array([-1.4, -0.7, 0, 0.7, 1.4])


def _solid_edges(solids: Grey) -> list[Array]:
    smooth = cv2.medianBlur(solids, 5)  # without the stubs of the lines that end on them
    contours = cv2.findContours(smooth, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    return [_ring(contour) for contour in contours if len(contour) > 3 * LEAST_PIECE]


def traced_lines(ink: Ink) -> list[Array]:
    """Solids' edges, straight lines that run on through their crossings, small closed lines, and door swings."""
    skeleton = thinned(ink.lines)
    loops, pieces = [], []
    for chain, is_closed in _chains(skeleton):
        if is_closed and len(chain) < MOST_LOOP:
            loops.append(_ring(chain))
        else:
            pieces += _straight_pieces(chain)
    inked, taken = ink.lines | cv2.dilate(skeleton, square(3)), np.zeros_like(skeleton)
    found: list[Array] = []
    for piece in sorted(pieces, key=len, reverse=True):
        left = piece[taken[piece[:, 1], piece[:, 0]] == 0]
        if len(left) >= LEAST_PIECE - 1 and len(found) < MOST_LINES:
            found.append(ends := _followed(left, skeleton, inked))
            cv2.line(taken, *np.rint(ends).astype(int).tolist(), (1,), 3)
    straight = np.array([ends for ends in found if norm(ends[1] - ends[0]) > 1]).reshape(-1, 2, 2)
    doors = traced_swings(straight, skeleton, ink.solids)
    chords = shapely.STRtree(shapely.linestrings(straight)).query(
        np.array([shapely.LineString(door).buffer(4 * STRAY) for door in doors], dtype=object), predicate="contains"
    )[1]
    edges = _solid_edges(ink.solids)
    return [*edges, *loops, *_with_boxes(_met(np.delete(straight, chords, axis=0), edges)), *doors]


def _with_boxes(straight: Array) -> list[Array]:
    """With each small box in one piece. A column that stands against a wall shares a side with it."""
    lines = shapely.linestrings(straight)
    short = np.flatnonzero(shapely.length(lines) < MOST_LOOP / 4)
    tree, boxes, used = shapely.STRtree(lines[short]), [], []
    near = lines[np.unique(tree.query(lines, predicate="intersects")[0])]
    faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(near))))
    is_squat = (shapely.length(faces) < MOST_LOOP) & (shapely.area(faces) > 0.055 * shapely.length(faces) ** 2)
    for face in faces[is_squat & (shapely.length(faces) > 6 * LEAST_PIECE)]:
        own = short[tree.query(face.buffer(REACH), predicate="contains")]
        if shapely.length(lines[own]).sum() > 0.45 * face.length:
            boxes.append(shapely.get_coordinates(face.simplify(0.3).exterior))
            used += list(own)
    return [*boxes, *np.delete(straight, used, axis=0)] if used else list(straight)


def _met(straight: Array, edges: list[Array]) -> Array:
    """With each end carried to the line that it stops at, so that corners close."""
    others = np.concatenate([straight, *(np.stack([ring[:-1], ring[1:]], axis=1) for ring in edges)])
    ends = straight.reshape(-1, 2).copy()
    outward = ends - straight[:, ::-1].reshape(-1, 2)
    outward /= norm(outward)[:, None]
    end, other = shapely.STRtree(shapely.linestrings(others)).query(shapely.points(ends), "dwithin", distance=REACH)
    along = others[other, 1] - others[other, 0]
    turn = cross(outward[end], along)
    end, other, along, turn = (each[np.abs(turn) > 0.5 * norm(along)] for each in (end, other, along, turn))
    moves = cross(others[other, 0] - ends[end], along) / turn
    order = np.argsort(-np.abs(moves))  # the nearest is set last
    ends[end[order]] += outward[end[order]] * (moves[order, None] + 0.2)
    return ends.reshape(-1, 2, 2)


def _ring(contour: Array) -> Array:
    """With its corners where its sides meet, since tracing rounds them."""
    pixels = contour.reshape(-1, 2)
    corners = cv2.approxPolyDP(pixels[:, None], STRAY, closed=True)[:, 0]
    at = np.sort([np.argmax((pixels == corner).all(axis=1)) for corner in corners])
    sides = [side for side in np.split(np.roll(pixels, -at[0], axis=0), at[1:] - at[0]) if len(side) > LEAST_PIECE]
    if len(sides) < 4 or sum(map(len, sides)) < 0.8 * len(pixels):
        corners = cv2.approxPolyDP(pixels[:, None], STRAY / 2, closed=True)[:, 0]
        return np.vstack([corners, corners[:1]]).astype(float)
    lines = [cv2.fitLine(side[1:-1].astype(np.float32), cv2.DIST_L2, 0, 0.01, 0.01).reshape(2, 2) for side in sides]
    points = []
    for index, (along, middle) in enumerate(lines):
        (before, its_middle), last, first = lines[index - 1], sides[index - 1][-1], sides[index][0]
        turn = cross(along, before)
        corner = middle + along * cross(its_middle - middle, before) / turn if abs(turn) > 0.2 else None
        if corner is not None and norm(corner - first) + norm(corner - last) < 2 * LEAST_PIECE:
            points.append(corner)
        else:
            points += [
                its_middle + before * ((last - its_middle) @ before),
                middle + along * ((first - middle) @ along),
            ]
    return shapely.get_coordinates(
        shapely.LineString([*points, points[0]]).simplify(STRAY if len(pixels) > MOST_LOOP else STRAY / 2)
    )


def _chains(skeleton: Grey) -> Iterator[tuple[Array, bool]]:
    """The pixels of each stretch between junctions, in order, and whether it closes on itself."""
    plain = skeleton & (cv2.boxFilter(skeleton, -1, (3, 3), normalize=False) <= 3)
    is_end = plain & (cv2.boxFilter(plain, -1, (3, 3), normalize=False) == 2)
    contours, family = cv2.findContours(plain, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    if len(contours) > limits.SHEET_PATHS:
        raise question(
            "too_large", f"it has more strokes than the limit of {limits.SHEET_PATHS:,}. Is it a photograph?"
        )
    for index, contour in enumerate(contours):
        if len(contour) > LEAST_PIECE and family[0, index, 3] < 0:
            points = contour[:, 0]
            ends = np.flatnonzero(is_end[points[:, 1], points[:, 0]])
            # The contour of an open stretch runs out and back.
            yield (np.roll(points, -ends[0], axis=0)[: len(points) // 2 + 1], False) if len(ends) else (points, True)


def _straight_pieces(chain: Array) -> list[Array]:
    corners = cv2.approxPolyDP(np.ascontiguousarray(chain[:, None]), STRAY, closed=False)[1:-1, 0]
    return np.split(chain, np.sort([np.argmax((chain == corner).all(axis=1)) for corner in corners]).astype(int))


def _followed(pixels: Array, skeleton: Grey, inked: Grey) -> Array:
    """The ends of the straight line through these pixels, as far as the ink goes."""
    points, length = pixels.astype(np.float32), 0.0
    while True:
        along, middle = cv2.fitLine(points, cv2.DIST_L2, 0, 0.01, 0.01).reshape(2, 2)
        reach = int(2 * max(length, len(pixels))) + 10
        places = middle + np.arange(-reach, reach + 1)[:, None] * along
        on_ink = np.flatnonzero(sampled(inked, places) & ((places >= 0) & (places < inked.shape[::-1])).all(axis=1))
        if len(on_ink) < 2:
            return pixels[[0, -1]].astype(float)
        runs = np.split(on_ink, np.flatnonzero(np.diff(on_ink) > MOST_GAP + 1) + 1)
        run = min(runs, key=lambda each: max(each[0] - reach, reach - each[-1]))
        ends = places[run[[0, -1]]]
        beside = np.rint(places[run][:, None] + _ASIDE[:, None] * along[::-1] * (1, -1)).reshape(-1, 2)
        points = beside[sampled(skeleton, beside) > 0].astype(np.float32)
        if norm(ends[1] - ends[0]) < length + 2 or len(points) < 2:
            return ends.astype(float)
        length = float(norm(ends[1] - ends[0]))
