"""Shared settings, and sharing a rectangle of floor out among them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from qbiq_dagster.engine.optimise.pieces import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
    armchair,
    extent,
    long_table,
    moved,
    round_table,
    run_of,
    sofa,
)
from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.model.layout import Piece

MARGIN_M = 0.44  # round a setting; two of them make a passage
LOUNGE_BAY_M = 6.0  # the most that one group of seats can fill
USED_WITHIN_M = 1.0  # floor this near a setting is in use

# A setting's merit is the share of its bay that it puts to use.
SOLID_MERIT = 0.3  # for its own footprint, so that the larger of two that both reach the edges wins
REPEAT_MERIT, RECENT = -0.07, 10  # for each time that it is among so many that were last used
NEIGHBOUR_MERIT = -0.1  # more, if it was the very last


@dataclass(frozen=True, eq=False)
class Setting:
    label: str
    pieces: Sequence[Piece]

    @cached_property
    def box(self) -> Box:
        return extent(self.pieces)

    def about(self, x: float, y: float, turned: bool) -> list[Piece]:
        centred = moved(self.pieces, -(self.box.x0 + self.box.x1) / 2, -(self.box.y0 + self.box.y1) / 2)
        return moved(centred, x, y, WEST * turned)


def _low_table(width: float, depth: float, x: float = 0, y: float = 0) -> Piece:
    return Piece("coffee_table", x, y, width, depth)


LOUNGES = (
    Setting("Lounge", [sofa(0, -1.05, NORTH), _low_table(1.1, 0.6), sofa(0, 1.05, SOUTH), armchair(-1.4, 0, EAST)]),
    Setting(
        "Lounge", [sofa(0, -1.0, NORTH), _low_table(1.0, 0.55), armchair(-0.55, 1, SOUTH), armchair(0.55, 1, SOUTH)]
    ),
    Setting(
        "Lounge",
        [
            _low_table(0.6, 0.6),
            *(moved([armchair(0, -0.9, NORTH)], 0, 0, turn)[0] for turn in (NORTH, WEST, SOUTH, EAST)),
        ],
    ),
    Setting("Lounge", [sofa(0, -1.0, NORTH, 1.5), _low_table(0.8, 0.5), sofa(0, 1.0, SOUTH, 1.5)]),
    Setting(
        "Lounge",
        [sofa(0, -0.4, NORTH), _low_table(1.0, 0.45, y=0.55), armchair(-1.4, 0.4, EAST), armchair(1.4, 0.4, WEST)],
    ),
    Setting("Lounge", [sofa(0, -0.4, NORTH), _low_table(0.9, 0.45, y=0.5)]),
    Setting("Lounge", [armchair(-0.7, 0, EAST), _low_table(0.45, 0.45), armchair(0.7, 0, WEST)]),
)
SHARED = (
    *LOUNGES,
    Setting("Project table", long_table(3.0, 1.1, 8, False)),
    Setting("Project table", long_table(2.1, 0.9, 6, False)),
    Setting("Touchdown", long_table(2.8, 0.8, 8, False, "high_table", "stool")),
    Setting("Touchdown", long_table(1.8, 0.65, 6, False, "high_table", "stool")),
    Setting("Open meeting", round_table(1.3, 5)),
    Setting("Open meeting", round_table(0.9, 4, first=math.pi / 4)),
    Setting(
        "Library",
        [
            *moved(run_of("shelving", 2.7, 0.38, 0.9), 0, 1.5),
            armchair(-0.75, 0, EAST),
            _low_table(0.5, 0.5),
            armchair(0.75, 0, WEST),
        ],
    ),
    Setting("Booth seating", [sofa(0, -0.95, NORTH), Piece("table", 0, 0, 1.7, 0.8), sofa(0, 0.95, SOUTH)]),
    # For strips too narrow for any of those but a pair of armchairs.
    Setting("Lounge", [sofa(0, 0, NORTH), _low_table(0.45, 0.45, x=1.25)]),
    Setting("Open meeting", round_table(0.75, 2, first=WEST)),
    Setting("Library", [*run_of("shelving", 1.8, 0.38, 0.9), armchair(1.45, -0.18, SOUTH)]),
    Setting(
        "Touchdown",
        [Piece("high_table", 0, 0, 2.1, 0.45), *(Piece("stool", x, -0.4, 0.42, 0.42) for x in (-0.7, 0, 0.7))],
    ),
)
CAFE = (
    Setting("Pantry", long_table(1.15, 0.68, 4, False, seat="cafe_chair")),
    Setting("Pantry", round_table(0.75, 4, "cafe_chair", math.pi / 4)),
    Setting("Pantry", round_table(0.65, 2, "cafe_chair", WEST)),
)
COMMUNAL = (Setting("Pantry", long_table(2.4, 0.7, 8, False, "high_table", "stool")), *CAFE)


def bays(box: Box, size: float, fewest: bool = True) -> Iterator[Box]:
    """Equal parts: as few as are at most `size` across, or as many as are at least that."""
    across, up = (max(1, math.ceil(side / size) if fewest else int(side / size)) for side in (box.width, box.depth))
    width, depth = box.width / across, box.depth / up
    for column in range(across):
        for row in range(up):
            x, y = box.x0 + column * width, box.y0 + row * depth
            yield Box(x, y, x + width, y + depth)


def setting_for(
    bay: Box, choices: Sequence[Setting], used: list[Setting] | None = None
) -> tuple[Setting, list[Piece]] | None:
    """The setting that best fills a bay, less likely the more it has been used of late."""
    best, best_merit = None, -math.inf
    for setting in choices:
        for turned in (False, True):
            width, depth = (setting.box.depth, setting.box.width) if turned else (setting.box.width, setting.box.depth)
            if width + 2 * MARGIN_M > bay.width or depth + 2 * MARGIN_M > bay.depth:
                continue
            reached = min(width + 2 * USED_WITHIN_M, bay.width) * min(depth + 2 * USED_WITHIN_M, bay.depth)
            merit = (reached + SOLID_MERIT * width * depth) / (bay.width * bay.depth)
            if used:
                merit += REPEAT_MERIT * used[-RECENT:].count(setting) + NEIGHBOUR_MERIT * (setting is used[-1])
            if merit > best_merit:
                best, best_merit = (setting, turned), merit
    if best is None:
        return None
    if used is not None:
        used.append(best[0])
    return best[0], best[0].about((bay.x0 + bay.x1) / 2, (bay.y0 + bay.y1) / 2, best[1])
