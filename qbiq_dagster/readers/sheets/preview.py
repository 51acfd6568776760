"""A page or a picture as a PNG, for showing a reading over it. It needs no scale, and no floor."""

import io
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from qbiq_dagster.readers import limits
from qbiq_dagster.readers.files import check_file, naming
from qbiq_dagster.readers.sheets import SHEET_SUFFIXES
from qbiq_dagster.readers.sheets.opening import apart

Matrix = tuple[float, float, float, float, float, float]


@dataclass(frozen=True)
class SheetPicture:
    """The sheet as it is read: upright, and straightened if it is a scan."""

    png: bytes
    width: int
    height: int
    pages: int
    unit: str  # the sheet's, in which the `distance` correction's points are: "mm" or "px"
    pixel: float  # the side of one of the PNG's pixels, in that unit

    def matrix(self, sheet_scale: float = 1.0) -> Matrix:
        """As in SVG, (a, b, c, d, e, f) takes a pixel (x, y) from the top left to (ax + cy + e, bx + dy + f).

        That is in the sheet's unit; given `floor.source.sheet_scale`, it is in the floor's metres.
        """
        side = float(self.pixel * sheet_scale)
        return side, 0.0, 0.0, -side, 0.0, self.height * side


def sheet_picture(path: Path, page: int | None, pixels: int) -> SheetPicture:
    """With at most this many pixels along its longer side. With no page, the one that is read, or the best guess."""
    with naming(path):
        check_file(path, SHEET_SUFFIXES, limits.DRAWING_BYTES)
        return apart(partial(_drawn, path, page, pixels))


def _drawn(path: Path, number: int | None, pixels: int) -> SheetPicture:
    from PIL import Image

    from qbiq_dagster.readers.sheets.loading import as_displayed

    picture, pixel, pages, unit = as_displayed(path, number, pixels)
    Image.fromarray(picture).save(png := io.BytesIO(), "PNG", compress_level=3)
    return SheetPicture(png.getvalue(), picture.shape[1], picture.shape[0], pages, unit, pixel)
