"""One furnished plan of a floor, in the floor's coordinates."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely import LineString, Polygon

from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.standards import PARTITION_M

PieceKind = Literal["desk", "chair", "furniture"]

# Every type of piece, and the kind of feature that it is written as.
PIECE_KINDS: dict[str, PieceKind] = {
    "desk": "desk",
    "task_chair": "chair",
    "meeting_chair": "chair",
    "cafe_chair": "chair",
    "stool": "chair",
    "armchair": "furniture",
    "sofa": "furniture",
    "lounge_chair": "chair",  # the recliner of a wellness room
    "table": "furniture",
    "round_table": "furniture",
    "high_table": "furniture",
    "coffee_table": "furniture",
    "worktop": "furniture",  # the shelf of a booth
    "reception_desk": "furniture",
    "kitchen": "furniture",
    "island": "furniture",
    "cabinet": "furniture",
    "shelving": "furniture",
    "lockers": "furniture",
    "printer": "furniture",
    "rack": "furniture",
    "screen": "furniture",
    "planter": "furniture",
}
UNNUMBERED = -1  # in place of the number of a desk that is new
SOFA_M_PER_SEAT = 0.65
ROUND_TYPES = frozenset({"round_table", "stool"})

_SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_CIRCLE = 0.5 * np.array([[np.cos(turn), np.sin(turn)] for turn in np.arange(16) * np.pi / 8])


class Piece(NamedTuple):
    """A rectangle or disc of furniture, about its centre.

    `angle` turns its own x axis, in radians anticlockwise. Whoever uses it looks along its own +y: a seat's back is
    at -y, and a desk, counter or cabinet is used from -y.
    """

    type: str
    x: float
    y: float
    width: float
    depth: float
    angle: float = 0.0
    desk: int | None = None  # a desk's own number, or that of the desk that a work chair serves
    team: str | None = None  # of an open-plan desk

    @property
    def kind(self) -> PieceKind:
        return PIECE_KINDS[self.type]


def sofa_seats(length_m: float) -> int:
    return max(1, int(length_m // SOFA_M_PER_SEAT))


def footprints(pieces: Sequence[Piece]) -> NDArray[Any]:
    """The polygon of each piece."""
    x, y, width, depth, angle = np.array([piece[1:6] for piece in pieces]).reshape(-1, 5).T[:, :, None]
    is_round = np.array([piece.type in ROUND_TYPES for piece in pieces], dtype=bool)
    polygons = np.empty(len(pieces), dtype=object)
    for rows, shape in ((~is_round, _SQUARE), (is_round, _CIRCLE)):
        if not rows.any():
            continue
        along, across = width[rows] * shape[:, 0], depth[rows] * shape[:, 1]
        cos, sin = np.cos(angle[rows]), np.sin(angle[rows])
        corners = np.stack([x[rows] + along * cos - across * sin, y[rows] + along * sin + across * cos], axis=-1)
        polygons[rows] = shapely.polygons(corners)
    return polygons


class Wall(NamedTuple):
    """The centre line of a straight stretch of a fit-out's wall. A door is a gap."""

    start: tuple[float, float]
    end: tuple[float, float]
    glazed: bool = False
    thickness: float = PARTITION_M


@dataclass(frozen=True)
class Door:
    opening: LineString  # drawn from its hinge
    swing: Literal["in", "out"] = "in"


@dataclass(frozen=True)
class Space:
    """A room, on the centre lines of its partitions, or a zone with no walls."""

    id: str
    type: str
    polygon: Polygon
    enclosed: bool
    label: str
    request: int | None = None  # the line of the brief's `spaces` that it answers; None for a spare one
    doors: tuple[Door, ...] = ()
    tag: str = ""  # M2; a space that has none yet takes the next of its type
    team: str | None = None
    visitors: bool = False

    @property
    def is_named(self) -> bool:
        """Whether it has a name other than its type's."""
        return self.label != SPACES[self.type].label


@dataclass(frozen=True)
class Spare:
    """Floor that is left empty, for growth."""

    polygon: Polygon
    desks: int  # that it would hold


@dataclass(frozen=True, eq=False)
class Layout:
    corridors: tuple[Polygon, ...]
    spaces: tuple[Space, ...]
    pieces: tuple[Piece, ...]
    pins: frozenset[str] = frozenset()  # the ids of the spaces and desks that no change may move
    spare: tuple[Spare, ...] = ()
    screens: tuple[Wall, ...] = ()  # built walls that stay, and enclose no room

    @cached_property
    def tags(self) -> list[str]:
        """For each space. Those with their type's own label come first, so that Lounge 2 is L2."""
        tags, taken = [space.tag for space in self.spaces], {space.tag for space in self.spaces}
        numbers: Counter[str] = Counter()
        for place, space in sorted(enumerate(self.spaces), key=lambda each: (each[1].is_named, each[1].label)):
            while not tags[place]:
                numbers[space.type] += 1
                tag = f"{SPACES[space.type].code}{numbers[space.type]}"
                tags[place] = "" if tag in taken else tag
        return tags

    @cached_property
    def footprints(self) -> NDArray[Any]:
        return footprints(self.pieces)

    @property
    def rooms(self) -> list[Space]:
        return [space for space in self.spaces if space.enclosed]

    def __reduce__(self) -> tuple[Any, ...]:
        # The footprints are slower to pickle than to make again.
        return Layout, (self.corridors, self.spaces, self.pieces, self.pins, self.spare, self.screens)
