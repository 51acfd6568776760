"""What each room of a plan holds, and how it is entered."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import shapely
from numpy.typing import NDArray
from shapely import Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.readers.cad.roles import PATTERN, UNKNOWN, WALLS
from qbiq_dagster.readers.cad.rooms import Rooms
from qbiq_dagster.readers.cad.shapes import filled, thickened
from qbiq_dagster.readers.cad.sketch import Sketch

MOST_ROOM_M2 = 60.0  # a stair or a basin in a larger room does not make all of it core
MOST_LIFT_M2 = 12.0


@dataclass(frozen=True)
class Survey:
    sketch: Sketch
    rooms: Rooms
    doors: NDArray[Any]
    columns: NDArray[Any]

    @property
    def is_shell(self) -> bool:
        return self.largest.area > (0.4 if len(self.rooms.shapes) <= 6 else 0.6) * self.rooms.envelope.area

    @cached_property
    def largest(self) -> Polygon:
        return max(self.rooms.shapes, key=lambda room: room.area)

    @cached_property
    def trees(self) -> dict[str, shapely.STRtree]:
        lines = {role: self.sketch.of(role) for role in ("furniture", "partition", "structure", "window")}
        lines |= {UNKNOWN: self.sketch.of(UNKNOWN, PATTERN), "door": self.doors}
        return {role: shapely.STRtree(each) for role, each in lines.items()}

    def holds(self, room: Polygon, role: str) -> bool:
        return len(self.trees[role].query(thickened(room, -0.1), predicate="contains")) > 1

    def has_columns(self, room: Polygon) -> bool:
        """Standing clear of its walls."""
        return shapely.contains(thickened(filled(room), -0.5), self.columns).sum() > 1

    def is_inner(self, room: Polygon) -> bool:
        return room.distance(self.rooms.envelope.exterior) > 1.0

    def names(self, room: Polygon) -> list[str]:
        texts = self.sketch.texts[shapely.contains(room, self.sketch.text_points)]
        return [text for text in texts if sum(letter.isalpha() for letter in text) > 3]

    def has_door(self, room: Polygon) -> bool:
        return bool(len(self.trees["door"].query(room, predicate="dwithin", distance=0.45)))

    @cached_property
    def doors_are_drawn(self) -> bool:
        ordinary = [self.has_door(room) for room in self.rooms.shapes if room.area > 8]
        return len(ordinary) >= 4 and sum(ordinary) >= 0.75 * len(ordinary)

    def ways_in(self, space: Polygon, use: str) -> BaseGeometry:
        """Its drawn doors, or else the gaps in its walls. Doors to the outside do not count."""
        doors = self.doors[shapely.dwithin(space.exterior, shapely.centroid(self.doors), 0.5)]
        if not len(doors) and space not in self.rooms.shapes:
            if use != "stair":
                return Point()
            # The sides of an open stair that have floor beside them and no wall.
            walls = self.sketch.of(*WALLS)
            walled = shapely.union_all(thickened(walls[shapely.dwithin(space, walls, 0.4)], 0.5))
            return space.exterior.intersection(thickened(self.rooms.envelope, 0.4)).difference(walled)
        return self._indoors(doors if len(doors) else self._gaps(space))

    def _gaps(self, space: Polygon) -> NDArray[Any]:
        """Those in its walls that are as wide as a door."""
        open_edge = space.exterior.difference(thickened(self.rooms.ink.intersection(thickened(space, 1)), 0.12))
        gaps = shapely.get_parts(shapely.line_merge(open_edge))
        return gaps[(shapely.length(gaps) > 0.3) & (shapely.length(gaps) < 2.5)]

    def _indoors(self, doors: NDArray[Any]) -> BaseGeometry:
        middles = shapely.centroid(doors)
        return shapely.union_all(middles[~shapely.dwithin(self.rooms.envelope.exterior, middles, 0.7)])

    def is_sealed(self, room: Polygon) -> bool:
        return not self.has_door(room) and self._indoors(self._gaps(room)).is_empty

    @cached_property
    def ways_in_are_drawn(self) -> bool:
        """Whether a room with no door and no gap in its walls is the exception."""
        ordinary = [self.is_sealed(room) for room in self.rooms.shapes if room.area > 8]
        return len(ordinary) >= 8 and sum(ordinary) <= 0.25 * len(ordinary)
