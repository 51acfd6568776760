"""A file as a sheet: its paths and text where it has them, and traced from its pictures where it does not."""

from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import pypdfium2.raw as raw
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.cad.linework import Mark
from qbiq_dagster.readers.sheets import PICTURE_SUFFIXES
from qbiq_dagster.readers.sheets.ink import ink_of, on_light_paper, pen_width, with_hatching_filled
from qbiq_dagster.readers.sheets.lettering import read_lettering
from qbiq_dagster.readers.sheets.pages import chosen_page
from qbiq_dagster.readers.sheets.paths import joined, visible, with_bands
from qbiq_dagster.readers.sheets.pdf import Page, measures, open_pdf
from qbiq_dagster.readers.sheets.pictures import open_picture, skew_of, straightened
from qbiq_dagster.readers.sheets.sheet import WORKING_PIXELS, Raster, Sheet, Text, lines_of
from qbiq_dagster.readers.sheets.svg import svg_as_pdf
from qbiq_dagster.readers.sheets.tracing import traced_lines

MOST_ENLARGEMENT = 3.0
PEN_PIXELS = 3.2  # a picture is scaled to make its finer lines this wide, so that none passes for a solid
LEAST_PIXELS, MOST_PIXELS = 2_000, 6_600  # along the longer side, as it is traced
LEAST_IMAGE = 0.0005  # of the page; smaller ones are the tiles of a pattern
LEAST_DRAWN = 0.04  # of the page, in pictures that are worth tracing
WHOLE_SCAN = 0.8
LEAST_FIGURES = 2  # a page with fewer may have its text drawn as outlines
LEAST_LABELS = 20
MOST_SCAN_PATHS = 3  # a scanner may add a background or a border


class Pictures(NamedTuple):
    """What a page's pictures show of a drawing."""

    raster: Raster
    skew: float
    area: BaseGeometry


def is_picture(path: Path) -> bool:
    """By its contents, since a picture is often saved under the name of another format."""
    with path.open("rb") as file:
        start = file.read(4)
    return start.startswith((b"\x89PNG", b"\xff\xd8")) or (start != b"%PDF" and path.suffix.lower() in PICTURE_SUFFIXES)


def as_pdf(path: Path) -> tuple[bytes, tuple[Finding, ...]]:
    data = path.read_bytes()
    return svg_as_pdf(path) if path.suffix.lower() == ".svg" and not data.startswith(b"%PDF") else (data, ())


def load_sheet(path: Path, number: int | None) -> Sheet:
    if is_picture(path):
        chosen_page([None], number)
        grey, size, paper_mm = open_picture(path, "L", WORKING_PIXELS)
        marks, texts = _traced(Raster(grey, size[0] / grey.shape[1]), skew := skew_of(grey))
        return Sheet(marks, texts, size, paper_mm, is_picture=True, findings=_said_of_tracing(skew))
    data, findings = as_pdf(path)
    document = open_pdf(data)
    index, choice = chosen_page(document, number)
    page = Page(document[index])
    marks, texts = page.paths(), page.texts()
    if marks:
        lines = page.drawn(WORKING_PIXELS, without=_handles(page, raw.FPDF_PAGEOBJ_TEXT))
        marks = with_bands(visible(joined(marks), lines))
        if sum(any(map(str.isdigit, text.words)) for text in texts) < LEAST_FIGURES:
            texts = _with_others(texts, outlined := read_lettering(lines, ink_of(lines.grey)))
            marks = _without_letters(marks, outlined)
    if pictures := pictures_on(page):
        # Some programs draw a plan as a picture, and then its labels and dimensions over it.
        is_labelled = bool(marks) and sum(pictures.area.contains(text.box) for text in texts) > LEAST_LABELS
        traced, read = _traced(pictures.raster, pictures.skew, has_text=not is_labelled)
        # A scanner's own guess at the text lies hidden over the picture, and is not turned with it.
        marks, texts = marks + traced, read if pictures.skew else _with_others(texts, read)
        findings += _said_of_tracing(pictures.skew)
    return Sheet(marks, texts, page.size, 1.0, measures=measures(data, index), findings=(*choice, *findings))


def as_displayed(path: Path, number: int | None, pixels: int) -> tuple[Array, float, int, str]:
    """The sheet in colour, turned as `load_sheet` turns it; a pixel's side; the number of pages; and the unit."""
    if is_picture(path):
        colours, size, _ = open_picture(path, "RGB", pixels)
        skew = skew_of(open_picture(path, "L", WORKING_PIXELS)[0])
        return straightened(colours, skew), size[0] / colours.shape[1], 1, "px"
    document = open_pdf(as_pdf(path)[0])
    try:
        index, _ = chosen_page(document, number)
    except InputError as error:
        if number:
            raise
        index = int(error.finding.guess or 1) - 1
    pictures = pictures_on(page := Page(document[index]))
    raster = page.drawn(pixels, without=[], colour=True)
    return straightened(raster.grey, pictures.skew if pictures else 0), raster.pixel, len(document), "mm"


def _handles(page: Page, *kinds: int) -> list[Any]:
    return [handle for kind in kinds for handle, _ in page.of(kind)]


def pictures_on(page: Page) -> Pictures | None:
    """Without photographs, which are not mostly one tone as a drawing is."""
    shares = shapely.area(shapely.polygons(np.reshape([each for _, each in page.images], (-1, 4, 2)))) / np.prod(
        page.size
    )
    large = [(*image, share) for image, share in zip(page.images, shares) if share > LEAST_IMAGE]
    if sum(share for *_, share in large) < LEAST_DRAWN:
        return None
    raster = page.drawn(WORKING_PIXELS, without=_handles(page, raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH))
    drawn = []
    for _, corners, share in large:
        (left, top), (right, bottom) = np.sort(raster.in_pixels(corners).clip(0).astype(int), axis=0)[[0, -1]]
        tones = raster.grey[top:bottom:4, left:right:4]
        if tones.size and is_photograph(tones) and share < WHOLE_SCAN:
            raster.grey[top : bottom + 2, left : right + 2] = 255
        else:
            drawn.append(shapely.Polygon(corners))
    if (area := shapely.union_all(drawn)).area < LEAST_DRAWN * np.prod(page.size):
        return None
    skew = 0.0 if len(page.of(raw.FPDF_PAGEOBJ_PATH)) > MOST_SCAN_PATHS else skew_of(raster.grey)
    return Pictures(raster, skew, area)


def is_photograph(tones: Array) -> bool:
    return bool(np.mean(tones > 160) < 0.5 and np.mean(np.abs(tones - np.median(tones)) < 12) < 0.6)


def _said_of_tracing(skew: float) -> tuple[Finding, ...]:
    turned = f", after a turn of {abs(skew):.1f}° to straighten it" * bool(skew)
    return (Finding("assumption", "traced", f"The plan is traced from a picture{turned}."),)


def _traced(original: Raster, skew: float, *, has_text: bool = True) -> tuple[list[Mark], list[Text]]:
    grey = on_light_paper(original.grey)
    by = min(MOST_PIXELS / max(grey.shape), max(PEN_PIXELS / pen_width(grey), LEAST_PIXELS / max(grey.shape)))
    by = min(by, MOST_ENLARGEMENT)
    raster = Raster(straightened(grey, skew, by), original.pixel / by)
    ink = ink_of(raster.grey)
    texts = read_lettering(raster, ink) if has_text else []
    for text in texts:
        if len(text.words) > 1:  # what reads as one letter may be a column
            box = raster.in_pixels(shapely.get_coordinates(text.box.buffer(raster.pixel, join_style="mitre")))
            for mask in ink:
                cv2.fillConvexPoly(mask, np.rint(box).astype(np.int32), (0,))
    return [Mark(raster.on_sheet(line), "") for line in traced_lines(with_hatching_filled(ink))], texts


def _with_others(texts: list[Text], more: list[Text]) -> list[Text]:
    known = shapely.union_all([text.box for text in texts])
    return texts + [text for text in more if not known.intersects(text.box)]


def _without_letters(marks: list[Mark], texts: list[Text]) -> list[Mark]:
    boxes = np.array([text.box.buffer(text.height / 5) for text in texts if len(text.words) > 1], dtype=object)
    letters = set(shapely.STRtree(lines_of(marks)).query(boxes, predicate="contains")[1])
    return [mark for index, mark in enumerate(marks) if index not in letters]
