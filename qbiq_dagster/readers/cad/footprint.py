"""The ground that one plan's outer wall encloses."""

from dataclasses import dataclass
from functools import cached_property

from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.readers.cad.rooms import Rooms


@dataclass(frozen=True)
class Footprint:
    envelope: Polygon  # to the outer face of the outer wall
    ink: BaseGeometry  # all that divides it into rooms
    gap_m: float  # the widest gap that had to be closed
    grounds: tuple[Polygon, ...] = ()  # enclosed ground beside it that was taken to be outdoors

    @cached_property
    def rooms(self) -> Rooms:
        return Rooms(self.envelope, self.ink)
