"""What is on a sheet but no part of the building: its frame, title block, tables, scale bar and dimensions."""

import numpy as np
import shapely

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.readers.cad.segments import Segments
from qbiq_dagster.readers.cad.shapes import linked
from qbiq_dagster.readers.sheets.evidence import Evidence
from qbiq_dagster.readers.sheets.sheet import Sheet

# All as shares of the extent of what is drawn.
FRAME_SIDE = 0.7
FRAME_MARGIN = 0.15
WALL = 0.015  # lines nearer than this may be the faces of a wall
TOUCH = 0.0015
LEAST_RULE = 0.02
SQUARE = 0.012  # the sine of the greatest lean of a line that runs with the page
MOST_RULES = 2_000
TABLE_TEXT = 0.07  # the share of a box that its text covers; a plan's labels cover far less
LEAST_TABLE_TEXTS = 3


def margin_marks(sheet: Sheet, evidence: list[Evidence]) -> Array:
    """Which of the sheet's marks these are."""
    points, owner = shapely.get_coordinates(sheet.lines, return_index=True)
    owner = owner[:-1][(owner[:-1] == owner[1:]) & np.any(points[:-1] != points[1:], axis=1)]
    segments = sheet.segments
    low, high = points.min(axis=0), points.max(axis=0)
    is_square = (np.abs(segments.along).min(axis=1) < SQUARE) & (segments.lengths > LEAST_RULE * max(high - low))
    rules = np.flatnonzero(is_square)[np.argsort(-segments.lengths[is_square])[:MOST_RULES]]
    reach = TOUCH * max(high - low)
    is_frame = _ruled_from(segments[rules], _frame(segments[rules], low, high, evidence), reach)
    ruled = np.bincount(owner[rules], is_frame * segments.lengths[rules], len(sheet.lines))
    is_margin = ruled > 0.5 * shapely.length(sheet.lines)
    papers = [*(each.drawn for each in evidence), *_tables(sheet, segments[rules[~is_frame]], reach)]
    is_margin[shapely.STRtree(sheet.lines).query(shapely.get_parts(papers), predicate="contains")[1]] = True
    return is_margin


def _frame(rules: Segments, low: Array, high: Array, evidence: list[Evidence]) -> Array:
    """Long lines round the edge. A plan that fills the picture has those too, but in pairs, and no scale inside."""
    size, rows = high - low, np.arange(len(rules))
    runs = np.abs(rules.along).argmax(axis=1)
    place = ((rules.middles - low) / size)[rows, 1 - runs]
    is_long = rules.lengths > FRAME_SIDE * size[runs]
    is_edge = is_long & (np.minimum(place, 1 - place) < FRAME_MARGIN)
    edges, is_frame = np.flatnonzero(is_edge), np.zeros(len(rules), dtype=bool)
    scales = [each.drawn for each in evidence if each.drawn and each.source != "dimensions"]
    touching = shapely.STRtree(rules.lines[edges]).query(rules.lines[edges], "dwithin", distance=TOUCH * max(size))
    for members in (edges[each] for each in linked(len(edges), *touching)):
        if len(members) < 3 or len(set(runs[members])) < 2:
            continue
        apart = np.abs(place[members, None] - place[edges])[runs[members, None] == runs[edges]]
        is_single = np.sum((apart < WALL) & (apart > TOUCH / 3)) < 3
        inside = shapely.multilinestrings(rules.lines[members]).envelope
        is_frame[members] = shapely.contains(inside, scales).any() or (is_single and not scales)
    return is_frame


def _ruled_from(rules: Segments, is_frame: Array, reach: float) -> Array:
    """The frame, and the lines that run from it to it or to each other, as those of a title block do."""
    end, other = shapely.STRtree(rules.lines).query(
        shapely.points(rules.ends.reshape(-1, 2)), predicate="dwithin", distance=reach
    )
    while True:
        held = np.bincount(end, is_frame[other] & (other != end // 2), 2 * len(rules)).reshape(-1, 2) > 0
        more = held.all(axis=1)
        # A box in a corner has two sides, each with one end on the frame.
        half = held[:, 0] | held[:, 1]
        corner = np.bincount(end, half[other] & (other != end // 2), 2 * len(rules)).reshape(-1, 2) > 0
        more |= half & (held | corner).all(axis=1)
        if not np.any(more & ~is_frame):
            return is_frame
        is_frame = is_frame | more


def _tables(sheet: Sheet, rules: Segments, reach: float) -> list[shapely.Polygon]:
    """Ruled boxes that are full of text: legends, notes, schedules and title blocks."""
    boxes = np.array([text.box for text in sheet.texts if len(text.words) > 1], dtype=object)
    texts, found = shapely.STRtree(boxes), []
    for members in linked(len(rules), *shapely.STRtree(rules.lines).query(rules.lines, "dwithin", distance=reach)):
        box = shapely.multilinestrings(rules.lines[members]).envelope
        held = boxes[texts.query(box, predicate="contains")]
        if len(held) >= LEAST_TABLE_TEXTS and shapely.area(held).sum() > TABLE_TEXT * box.area:
            found.append(box.buffer(reach, join_style="mitre"))
    return found
