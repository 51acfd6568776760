"""The floor as it stands before planning."""

from dataclasses import dataclass, replace
from functools import cached_property

import shapely
from shapely import LineString, MultiPolygon, Point, Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import FitOut

WINDOW_REACH_M = 0.5  # windows are often drawn in the wall's thickness, not on its inner face


@dataclass(frozen=True)
class DrawingFrame:
    """Where the floor sits in the drawing it came from: drawing = origin + metres / metres_per_unit."""

    units: str = "m"
    metres_per_unit: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)
    sheet_scale: float | None = None  # for a PDF or a picture, the metres in one of its millimetres or pixels


@dataclass(frozen=True, eq=False)
class Floor:
    outline: Polygon | MultiPolygon
    cores: tuple[Polygon, ...] = ()
    columns: tuple[Polygon, ...] = ()
    walls: tuple[Polygon, ...] = ()
    windows: tuple[LineString, ...] = ()
    entrances: tuple[Point, ...] = ()
    exits: tuple[Point, ...] = ()
    core_doors: tuple[Point, ...] = ()
    name: str = "floor"
    findings: tuple[Finding, ...] = ()
    source: DrawingFrame = DrawingFrame()
    assumed: tuple[BaseGeometry, ...] = ()  # those of the features above that were guessed, and not read
    lift_doors: tuple[Point, ...] = ()  # those of the entrances that are no way out
    neighbours: tuple[Polygon, ...] = ()  # those of the cores that are other people's floor
    level: int | None = None  # storeys above the ground, where that is known
    fit_out: FitOut | None = None  # what is built on it, where that is to be reused
    stairs: tuple[Polygon, ...] = ()  # the outlines of those that the source shows, for drawing; they lie in cores
    lifts: tuple[Polygon, ...] = ()

    @cached_property
    def free(self) -> BaseGeometry:
        """The outline less cores and walls."""
        return self.outline.difference(shapely.union_all([*self.cores, *self.walls]))

    @cached_property
    def glass(self) -> BaseGeometry:
        """The glazing; all of the outline when the floor names none."""
        if not self.windows:
            return self.outline.boundary
        return shapely.union_all(self.windows).intersection(self.outline.boundary.buffer(WINDOW_REACH_M))

    @property
    def glass_assumed(self) -> bool:
        return not self.windows or any(window in self.assumed for window in self.windows)

    @property
    def ways_out(self) -> tuple[Point, ...]:
        return tuple(door for door in self.entrances if door not in self.lift_doors) + self.exits

    @property
    def doors(self) -> tuple[Point, ...]:
        """Every door that a corridor must reach."""
        return self.entrances + self.exits + self.core_doors

    @property
    def doubts(self) -> tuple[Finding, ...]:
        """Where its drawing may have been misread. Each has a place."""
        return tuple(finding for finding in self.findings if finding.is_doubt)

    def noting(self, *findings: Finding) -> "Floor":
        """The same floor, with these among its findings."""
        return replace(self, findings=tuple(dict.fromkeys((*self.findings, *findings))))

    def noting_glazing(self) -> "Floor":
        """The same floor, which says so if its glazing is a guess."""
        if not self.glass_assumed or any(finding.code == "glazing_assumed" for finding in self.findings):
            return self
        guess = (
            "Some windows are assumed"
            if self.windows
            else "No windows are shown, so all of the outline is presumed glazed"
        )
        return self.noting(
            Finding("assumption", "glazing_assumed", f"{guess}, and daylight is unverified.", setting="windows")
        )
