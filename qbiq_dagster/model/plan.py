"""What an architect would edit: corridors, spaces with their doors, and benches. Stage 3 turns it into a layout."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely
from shapely import Polygon

from qbiq_dagster.geometry.shapes import Array, Box, Frame, grown
from qbiq_dagster.model.catalogue import OPEN_OFFICE
from qbiq_dagster.model.layout import Layout, Piece, Space, Spare, Wall, footprints
from qbiq_dagster.model.standards import LEAST_CHAIR_ZONE_M

BENCH_GAP_M = 0.2  # desks nearer than this are of one bench


@dataclass(frozen=True)
class Bench:
    """Open-plan desks that stand together, each followed by its chair."""

    pieces: tuple[Piece, ...]

    @property
    def desks(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "desk"]

    @property
    def id(self) -> str:
        """After its first desk, whose number lasts."""
        return f"bench-{self.desks[0].desk}"

    @cached_property
    def rows(self) -> list[tuple[Frame, Box]]:
        """Each unbroken row of desks, in a frame where they are used from -y."""
        return list(self._rows())

    def _rows(self) -> Iterator[tuple[Frame, Box]]:
        by_facing = defaultdict(list)
        for desk in self.desks:
            by_facing[round(math.cos(desk.angle), 2), round(math.sin(desk.angle), 2)].append(desk)
        for desks in by_facing.values():
            frame, row = Frame(desks[0].x, desks[0].y, desks[0].angle), None
            centres = frame.to_local(np.array([(desk.x, desk.y) for desk in desks])).tolist()
            for (x, y), desk in sorted(zip(centres, desks), key=lambda each: (round(each[0][1], 1), each[0][0])):
                box = Box(x - desk.width / 2, y - desk.depth / 2, x + desk.width / 2, y + desk.depth / 2)
                if row and abs(box.x0 - row.x1) + abs(box.y0 - row.y0) < BENCH_GAP_M:
                    box = box._replace(x0=row.x0)
                elif row:
                    yield frame, row
                row = box
            assert row
            yield frame, row


@dataclass(frozen=True, eq=False)
class Plan:
    corridors: tuple[Polygon, ...]
    spaces: tuple[Space, ...]
    benches: tuple[Bench, ...]
    # What is already furnished stays as it is. Stage 3 furnishes the rest.
    furniture: Mapping[str, tuple[Piece, ...]] = field(default_factory=dict)  # by the id of its space
    loose: tuple[Piece, ...] | None = None  # what stands in no space; None until the spare floor has been seen to
    pins: frozenset[str] = frozenset()  # the ids of the spaces and desks that no change may move
    spare: tuple[Spare, ...] = ()  # found again whenever the loose furniture is
    screens: tuple[Wall, ...] = ()  # built walls that stay, and enclose no room

    @classmethod
    def of(cls, layout: Layout) -> "Plan":
        """The plan that gives this layout again."""
        centres = shapely.points(np.reshape([(piece.x, piece.y) for piece in layout.pieces], (-1, 2)))
        spaces = tuple(replace(space, tag=tag) for space, tag in zip(layout.spaces, layout.tags))
        home = _holding([space.polygon for space in spaces], centres)
        is_open = np.array([space.type == OPEN_OFFICE for space in spaces] + [True])[home]
        is_open_desk = np.array([piece.kind == "desk" for piece in layout.pieces], dtype=bool) & is_open
        outlines = shapely.get_parts(shapely.union_all(grown(layout.footprints[is_open_desk], BENCH_GAP_M / 2)))
        open_desks = (piece.desk for piece, is_open in zip(layout.pieces, is_open_desk) if is_open)
        bench_of = dict(zip(open_desks, _holding(list(outlines), centres[is_open_desk]).tolist()))
        furniture: dict[str, list[Piece]] = {space.id: [] for space in spaces}
        benches: dict[int, list[Piece]] = defaultdict(list)
        loose: list[Piece] = []
        for piece, space in zip(layout.pieces, home.tolist()):
            if piece.desk in bench_of:
                benches[bench_of[piece.desk]].append(piece)
            else:
                (furniture[spaces[space].id] if space >= 0 else loose).append(piece)
        return cls(
            layout.corridors,
            spaces,
            tuple(Bench(tuple(pieces)) for pieces in benches.values()),
            {name: tuple(pieces) for name, pieces in furniture.items()},
            tuple(loose),
            layout.pins,
            layout.spare,
            layout.screens,
        )

    @property
    def layout(self) -> Layout:
        """With the furniture that it has so far."""
        in_spaces = (piece for space in self.spaces for piece in self.furniture.get(space.id, ()))
        pieces = (*(piece for bench in self.benches for piece in bench.pieces), *in_spaces, *(self.loose or ()))
        return Layout(self.corridors, self.spaces, pieces, self.pins, self.spare, self.screens)


def stations_of(desks: Sequence[Piece]) -> Array:
    """Each desk with the floor that its chair needs."""
    behind = LEAST_CHAIR_ZONE_M
    centres = [Frame(desk.x, desk.y, desk.angle).point(0, -behind / 2) for desk in desks]
    return footprints([desk._replace(x=x, y=y, depth=desk.depth + behind) for desk, (x, y) in zip(desks, centres)])


def _holding(polygons: list[Polygon], points: np.ndarray) -> np.ndarray:
    """The index of the polygon that holds each point, or -1."""
    polygon, point = shapely.STRtree(points).query(np.array(polygons, dtype=object), predicate="contains")
    found = np.full(len(points), -1)
    found[point] = polygon
    return found
