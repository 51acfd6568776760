"""One page with its format taken away, before its scale is known."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.geometry.segments import rectangles_along, unit
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.cad.linework import Mark
from qbiq_dagster.readers.cad.segments import Segments

Grey = NDArray[np.uint8]  # a picture, in rows from the top
MM_PER_INCH = 25.4
WORKING_PIXELS = 5_000  # along the longer side: a hairline shows, and an A1 sheet is still traced in seconds


class Text(NamedTuple):
    """A word, or a run of them on one line."""

    words: str
    middle: Array
    angle: float  # of the way that it reads
    length: float
    height: float

    @property
    def along(self) -> Array:
        return unit(self.angle)

    @property
    def across(self) -> Array:
        return unit(self.angle + np.pi / 2)

    @property
    def box(self) -> shapely.Polygon:
        ends = self.middle + np.outer([-0.5, 0.5], self.along * self.length)
        return rectangles_along(ends[None], self.height / 2, self.height / 2)[0]


@dataclass(frozen=True)
class Sheet:
    """In sheet units from the bottom left corner: millimetres for a PDF or an SVG, and pixels for a picture."""

    marks: list[Mark]
    texts: list[Text]
    size: tuple[float, float]
    paper_mm: float | None  # in a unit; a picture may not say
    is_picture: bool = False
    measures: tuple[float, ...] = ()  # metres in a unit, as each of a PDF's viewports states it
    findings: tuple[Finding, ...] = ()

    @cached_property
    def lines(self) -> Array:
        return lines_of(self.marks)

    @cached_property
    def segments(self) -> Segments:
        return Segments.of(self.lines)

    @cached_property
    def tree(self) -> shapely.STRtree:
        """Of the segments."""
        return shapely.STRtree(self.segments.lines)


def lines_of(marks: list[Mark]) -> Array:
    if not marks:
        return np.array([], dtype=object)
    owner = np.repeat(np.arange(len(marks)), [len(mark.points) for mark in marks])
    return shapely.linestrings(np.concatenate([mark.points for mark in marks]), indices=owner)


@dataclass(frozen=True)
class Raster:
    """A picture of a whole sheet."""

    grey: Grey
    pixel: float  # its side, in sheet units

    def on_sheet(self, pixels: Array) -> Array:
        """Where the middle of each (column, row) is."""
        return ((pixels + 0.5) * (1, -1) + (0, len(self.grey))) * self.pixel

    def in_pixels(self, points: Array) -> Array:
        return (points / self.pixel - (0, len(self.grey))) * (1, -1) - 0.5


def sampled(picture: Array, pixels: Array) -> Array:
    """Its value at each (column, row), or at the nearest place on its edge."""
    columns, rows = np.moveaxis(np.rint(pixels).astype(np.intp), -1, 0)
    return picture[rows.clip(0, picture.shape[0] - 1), columns.clip(0, picture.shape[1] - 1)]
