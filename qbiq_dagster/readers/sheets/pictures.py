"""A PNG or a JPEG, upright and straight."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.model.errors import question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.sheets.sheet import MM_PER_INCH, Grey

LEAST_SCAN_DPI = 100  # 72 and 96 are what programs write when they do not know
MOST_SKEW = 3.0  # degrees; a plan that is turned further was drawn so
SKEW_STEP = 0.05
SKEW_PIXELS = 1_600  # along the longer side: enough to tell one step from the next
SKEW_SAMPLES = 30_000
SKEW_GAIN = 1.15  # how much sharper the rows must become for a turn to be worth making


def open_picture(path: Path, mode: str, most_pixels: int) -> tuple[Array, tuple[int, int], float | None]:
    """Its pixels, reduced to this longer side; its full size; and the millimetres in a pixel, if it says."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=("PNG", "JPEG")) as opened:
            if opened.width * opened.height > limits.SHEET_PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(opened, in_place=True)
            across, down = opened.info.get("dpi") or (0, 0)
            size, picture = opened.size, _on_white(opened, mode)
    except Image.DecompressionBombError as error:
        sentence = f"it has more pixels than the limit of {limits.SHEET_PIXELS // 10**6} million. Save it smaller."
        raise question("too_large", sentence) from error
    except (OSError, SyntaxError, ValueError) as error:
        raise question("damaged", "it is damaged, or is not a PNG or a JPEG. Save it again.") from error
    if min(size) < limits.LEAST_SHEET_PIXELS:
        raise question("too_small", f"it is {size[0]} by {size[1]} pixels, too few to show a floor")
    if min(across, down) >= LEAST_SCAN_DPI and abs(across / down - 1) > 0.01:  # a fax's pixels are not square
        picture = picture.resize(size := (size[0], round(size[1] * across / down)))
    picture.thumbnail((most_pixels, most_pixels), Image.Resampling.BOX)
    return np.asarray(picture), size, MM_PER_INCH / round(across) if across >= LEAST_SCAN_DPI else None


def _on_white(picture: Image.Image, mode: str) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits, which a plain conversion clips to white
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if not picture.has_transparency_data:
        return picture.convert(mode)
    picture, paper = picture.convert(f"{mode}A"), Image.new(mode, picture.size, "white")
    paper.paste(picture.convert(mode), mask=picture.getchannel("A"))
    return paper


def skew_of(grey: Grey) -> float:
    """The turn, in degrees, that brings most ink into rows and columns."""
    by = SKEW_PIXELS / max(grey.shape)
    small = cv2.resize(grey, None, fx=by, fy=by, interpolation=cv2.INTER_AREA)
    rows, columns = np.nonzero(cv2.morphologyEx(small, cv2.MORPH_BLACKHAT, np.ones((5, 5), np.uint8)) > 30)
    if not len(rows):
        return 0.0
    points = np.random.default_rng(0).permutation(columns + 1j * rows)[:SKEW_SAMPLES]
    points = points + np.random.default_rng(0).random((len(points), 2)) @ (1, 1j)  # or the pixel grid favours no turn

    def sharpness(degrees: float) -> float:
        turned = points * np.exp(-1j * np.radians(degrees))
        counts = [np.bincount((axis - axis.min()).astype(int)) for axis in (turned.real, turned.imag)]
        return float(np.sum(np.concatenate(counts) ** 2))

    best = max(np.arange(-MOST_SKEW, MOST_SKEW + SKEW_STEP, SKEW_STEP), key=sharpness)
    return round(float(best), 2) if sharpness(best) > SKEW_GAIN * sharpness(0) else 0.0


def straightened(picture: Array, skew: float, by: float = 1.0) -> Array:
    """Turned about its middle, and enlarged."""
    if not skew and by == 1:
        return picture
    size = np.array(picture.shape[1::-1])
    matrix = cv2.getRotationMatrix2D(tuple((size - 1) / 2), skew, by)
    matrix[:, 2] += size * (by - 1) / 2
    paper = (float(np.median(picture[::16, ::16])),) * 3
    return cv2.warpAffine(picture, matrix, np.rint(size * by).astype(int), flags=cv2.INTER_CUBIC, borderValue=paper)
