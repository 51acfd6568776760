"""Each type of piece as a few prisms in its own frame: a seat's back is at -y, and a desk is used from -y."""

from collections.abc import Iterator
from functools import lru_cache

import shapely
from shapely import Point, box

from qbiq_dagster.model.layout import ROUND_TYPES, Piece, footprints
from qbiq_dagster.writers.drawing.symbols import Symbol
from qbiq_dagster.writers.solids.prisms import Prism

# The cutaway is painted a slice at a time, so pieces share these few heights.
SEAT_M, TABLE_M, COUNTER_M, BAR_M, TALL_M = 0.45, 0.74, 0.9, 1.1, 1.9
TOP_M, CUSHION_M, SCREEN_M = 0.04, 0.08, 0.82
WOOD, WHITE, METAL, DARK = "#e3d3b8", "#fbfaf7", "#a9afb4", "#3f474f"
FABRIC, SOFT_FABRIC, LEAF = "#6f7b85", "#c58f6d", "#7fa874"

_POST = box(-0.04, -0.04, 0.04, 0.04)
_TABLES = {"table": TABLE_M, "round_table": TABLE_M, "worktop": TABLE_M, "high_table": BAR_M, "coffee_table": SEAT_M}
_BLOCKS = {
    **dict.fromkeys(("kitchen", "island", "printer"), (COUNTER_M, WHITE)),
    "reception_desk": (BAR_M, WOOD),
    "cabinet": (BAR_M, WHITE),
    "shelving": (TALL_M, WOOD),
    "lockers": (TALL_M, METAL),
    "rack": (TALL_M, DARK),
}


@lru_cache(maxsize=4096)
def furniture_prisms(symbol: Symbol, desk_colour: str | None = None) -> tuple[Prism, ...]:
    return tuple(_prisms(symbol, desk_colour or WOOD))


def _prisms(symbol: Symbol, desk_colour: str) -> Iterator[Prism]:
    x, y = (side / 2 for side in symbol.size)
    plan = footprints([Piece(symbol.type, 0, 0, 2 * x, 2 * y)])[0] if symbol.type in ROUND_TYPES else box(-x, -y, x, y)
    match symbol.type:
        case "desk":
            ends = [box(end, -0.8 * y, end + TOP_M, 0.8 * y) for end in (-0.95 * x, 0.95 * x - TOP_M)]
            yield Prism(ends, 0, TABLE_M - TOP_M, WHITE)
            yield Prism(plan, TABLE_M - TOP_M, TABLE_M, desk_colour)
            yield Prism(box(-0.27, y - 0.18, 0.27, y - 0.15), SCREEN_M, BAR_M, DARK)
        case its_type if its_type in _TABLES:
            height = _TABLES[its_type]
            yield Prism(
                box(-0.04 - 0.6 * max(x - y, 0), -0.04, 0.04 + 0.6 * max(x - y, 0), 0.04), 0, height - TOP_M, METAL
            )
            yield Prism(plan, height - TOP_M, height, WHITE if its_type == "round_table" else WOOD)
        case "stool":
            yield Prism(_POST, 0, TABLE_M - CUSHION_M, METAL)
            yield Prism(plan, TABLE_M - CUSHION_M, TABLE_M, SOFT_FABRIC)
        case "task_chair" | "meeting_chair" | "cafe_chair":
            fabric = SOFT_FABRIC if symbol.type == "cafe_chair" else FABRIC
            yield Prism(_POST, 0, SEAT_M - CUSHION_M, METAL)
            yield Prism(box(-0.85 * x, -y, 0.85 * x, 0.8 * y), SEAT_M - CUSHION_M, SEAT_M, fabric)
            yield Prism(box(-0.8 * x, -y, 0.8 * x, 0.06 - y), SEAT_M, COUNTER_M, fabric)
        case "sofa" | "armchair" | "lounge_chair":
            yield Prism(plan, 0, SEAT_M, SOFT_FABRIC)
            yield Prism(plan.difference(box(0.12 - x, -0.55 * y, x - 0.12, 2 * y)), SEAT_M, TABLE_M, SOFT_FABRIC)
        case "planter":
            radius = min(x, y)
            spine = shapely.MultiPoint([Point(radius - x, radius - y), Point(x - radius, y - radius)]).convex_hull
            yield Prism(plan, 0, SEAT_M, WHITE)
            yield Prism(spine.buffer(0.95 * radius, quad_segs=2), SEAT_M, COUNTER_M, LEAF)
            yield Prism(spine.buffer(0.6 * radius, quad_segs=2), COUNTER_M, BAR_M, LEAF)
        case "screen":
            yield Prism(plan, COUNTER_M, TALL_M, DARK)
        case its_type:
            yield Prism(plan, 0, *_BLOCKS.get(its_type, (COUNTER_M, WHITE)))
