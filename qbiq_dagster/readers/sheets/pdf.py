"""The paths, text and pictures on a page of a PDF, in millimetres on the page as it is displayed."""

import ctypes
import io
import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.model.errors import question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.linework import Mark
from qbiq_dagster.readers.quantities import METRES_PER_UNIT, unit
from qbiq_dagster.readers.sheets.sheet import MM_PER_INCH, Raster, Text

MM_PER_POINT = MM_PER_INCH / 72
LIGHTEST_FILL = 190  # of 255; a lighter area with no outline is a tint, and its edge is no line
LIGHTEST_STROKE = 245
PHRASE_GAP = 0.7  # between letters, in the size of their font
_STEPS = np.linspace(0, 1, 7)[1:, None]
_BEZIER = np.hstack([(1 - _STEPS) ** 3, 3 * _STEPS * (1 - _STEPS) ** 2, 3 * _STEPS**2 * (1 - _STEPS), _STEPS**3])


def open_pdf(data: bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise question("locked", "it is locked with a password. Save a copy without one.") from error
        raise question("damaged", "it is damaged, has no pages, or is not a PDF. Save it again.") from error
    if len(document) > limits.SHEET_PAGES:
        sentence = (
            f"it has {len(document):,} pages, over the limit of {limits.SHEET_PAGES}. Save the plan's page alone."
        )
        raise question("too_large", sentence)
    return document


@dataclass(frozen=True)
class Page:
    page: pdfium.PdfPage

    @property
    def size(self) -> tuple[float, float]:
        return self.page.get_width() * MM_PER_POINT, self.page.get_height() * MM_PER_POINT

    @cached_property
    def to_sheet(self) -> Array:
        """A matrix for rows of (x, y, 1)."""
        left, bottom, right, top = self.page.get_bbox()
        matrix = pdfium.PdfMatrix().translate(-(left + right) / 2, -(bottom + top) / 2).rotate(self.page.get_rotation())
        return _array(matrix.scale(MM_PER_POINT, MM_PER_POINT).translate(self.size[0] / 2, self.size[1] / 2).get())

    @cached_property
    def objects(self) -> list[tuple[int, Any, Array]]:
        """The type and handle of each, and the matrix of the form that holds it."""
        found: list[tuple[int, Any, Array]] = []
        forms = [(self.page.raw, raw.FPDFPage_CountObjects(self.page), raw.FPDFPage_GetObject, self.to_sheet)]
        for holder, count, get, matrix in forms:
            if len(found) + count > limits.SHEET_PATHS:
                raise question("too_large", f"its page has more paths than the limit of {limits.SHEET_PATHS:,}")
            for handle in (get(holder, index) for index in range(count)):
                found.append((kind := raw.FPDFPageObj_GetType(handle), handle, matrix))
                if kind == raw.FPDF_PAGEOBJ_FORM:
                    inner = _matrix(handle) @ matrix
                    forms.append((handle, raw.FPDFFormObj_CountObjects(handle), raw.FPDFFormObj_GetObject, inner))
        return found

    def of(self, kind: int) -> list[tuple[Any, Array]]:
        return [(handle, matrix) for its_kind, handle, matrix in self.objects if its_kind == kind]

    @cached_property
    def images(self) -> list[tuple[Any, Array]]:
        """The handle and the corners of each."""
        found, width, height = [], ctypes.c_uint(), ctypes.c_uint()
        for handle, matrix in self.of(raw.FPDF_PAGEOBJ_IMAGE):
            raw.FPDFImageObj_GetImagePixelSize(handle, width, height)
            if width.value * height.value > limits.SHEET_PIXELS:
                limit = f"{limits.SHEET_PIXELS // 10**6} million"
                raise question("too_large", f"it holds a picture with more pixels than the limit of {limit}")
            found.append((handle, ([[0, 0, 1], [1, 0, 1], [1, 1, 1], [0, 1, 1]] @ _matrix(handle) @ matrix)[:, :2]))
        return found

    def drawn(self, pixels: int, *, without: list[Any], colour: bool = False) -> Raster:
        """With this many pixels along its longer side, and these objects left out."""
        pixel = max(self.size) / pixels
        for handle in without:
            raw.FPDFPageObj_SetIsActive(handle, False)
        bitmap = self.page.render(MM_PER_POINT / pixel, grayscale=not colour, rev_byteorder=colour, draw_annots=False)
        for handle in without:
            raw.FPDFPageObj_SetIsActive(handle, True)
        picture = bitmap.to_numpy()
        return Raster(np.array(picture[..., :3] if colour else picture.reshape(picture.shape[:2])), pixel)

    def paths(self) -> list[Mark]:
        """Also those that are clipped, covered or on a hidden layer."""
        paths = self.of(raw.FPDF_PAGEOBJ_PATH)
        if sum(raw.FPDFPath_CountSegments(handle) for handle, _ in paths) > limits.SHEET_POINTS:
            raise question("too_large", f"its paths have more points than the limit of {limits.SHEET_POINTS:,}")
        marks, fill, stroke, pen = [], ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        for handle, outer in paths:
            raw.FPDFPath_GetDrawMode(handle, fill, stroke)
            is_stroked = stroke.value and _tone(handle, raw.FPDFPageObj_GetStrokeColor) < LIGHTEST_STROKE
            if is_stroked or (fill.value and _tone(handle, raw.FPDFPageObj_GetFillColor) < LIGHTEST_FILL):
                matrix, layer = _matrix(handle) @ outer, _layer(handle)
                dashed = bool(is_stroked and raw.FPDFPageObj_GetDashCount(handle) > 0)
                raw.FPDFPageObj_GetStrokeWidth(handle, pen)
                width = bool(is_stroked) * pen.value * math.hypot(*matrix[0, :2])
                for points in _subpaths(handle, closed=not is_stroked):
                    marks.append(Mark(points @ matrix[:2, :2] + matrix[2, :2], layer, dashed=dashed, width=width))
        return marks

    def texts(self) -> list[Text]:
        page, matrix = self.page.get_textpage(), raw.FS_MATRIX()
        phrases: list[tuple[list[str], list[Array], Array]] = []
        space = ""
        for index in range(min(page.count_chars(), limits.SHEET_LETTERS)):
            letter = chr(min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF)).replace("\x02", "-")
            if letter.isspace() or not letter.isprintable():
                space = " "
                continue
            raw.FPDFText_GetMatrix(page, index, matrix)
            along = (matrix.a, matrix.b) @ self.to_sheet[:2, :2]
            if not (stretch := np.hypot(*along)):
                continue
            axes = np.array([along, along[::-1] * (-1, 1)]) / stretch
            left, bottom, right, top = page.get_charbox(index)
            corners = ([[x, y, 1] for x in (left, right) for y in (bottom, top)] @ self.to_sheet)[:, :2] @ axes.T
            box = np.array([corners.min(axis=0), corners.max(axis=0)])
            size = abs(raw.FPDFText_GetFontSize(page, index)) * stretch
            if phrases and phrases[-1][2][0] @ axes[0] > 0.99 and _follows(box, phrases[-1][1][-1], size):
                phrases[-1][0].append(space + letter)
                phrases[-1][1].append(box)
            else:
                phrases.append(([letter], [box], axes))
            space = ""
        return [_text(*phrase) for phrase in phrases]


def _follows(box: Array, last: Array, size: float) -> bool:
    along, across = box.mean(axis=0) - last.mean(axis=0)
    return along > -0.3 * size and box[0, 0] - last[1, 0] < PHRASE_GAP * size and abs(across) < 0.7 * size


def _text(letters: list[str], boxes: list[Array], axes: Array) -> Text:
    low, high = np.min(boxes, axis=(0, 1)), np.max(boxes, axis=(0, 1))
    return Text("".join(letters), (low + high) / 2 @ axes, float(np.arctan2(*axes[0, ::-1])), *(high - low))


def _array(matrix: tuple[float, ...]) -> Array:
    a, b, c, d, e, f = matrix
    return np.array([[a, b, 0], [c, d, 0], [e, f, 1]])


def _matrix(handle: Any) -> Array:
    raw.FPDFPageObj_GetMatrix(handle, matrix := raw.FS_MATRIX())
    return _array((matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f))


def _tone(handle: Any, get_colour: Any) -> float:
    """How light it is on white paper."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    get_colour(handle, red, green, blue, alpha)
    return 255 - (255 - 0.3 * red.value - 0.59 * green.value - 0.11 * blue.value) * alpha.value / 255


def _layer(handle: Any) -> str:
    """CAD programs write each of their layers as optional content with its name."""
    for index in range(raw.FPDFPageObj_CountMarks(handle)):
        name, length = (ctypes.c_ushort * 256)(), ctypes.c_ulong()
        mark = raw.FPDFPageObj_GetMark(handle, index)
        if raw.FPDFPageObjMark_GetParamStringValue(mark, b"Name", name, ctypes.sizeof(name), length):
            return bytes(name).decode("utf-16-le", errors="replace").partition("\0")[0]
    return ""


def _subpaths(handle: Any, *, closed: bool) -> Iterator[Array]:
    x, y = ctypes.c_float(), ctypes.c_float()
    lines: list[list[Any]] = [[]]
    controls = []
    for index in range(raw.FPDFPath_CountSegments(handle)):
        segment = raw.FPDFPath_GetPathSegment(handle, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        kind, point = raw.FPDFPathSegment_GetType(segment), (x.value, y.value)
        if kind == raw.FPDF_SEGMENT_MOVETO or not lines[-1]:
            lines.append([point])
        elif kind == raw.FPDF_SEGMENT_LINETO:
            lines[-1].append(point)
        else:
            controls.append(point)
            if len(controls) == 3:
                lines[-1] += map(tuple, _BEZIER @ [lines[-1][-1], *controls])
                controls = []
    for line in lines:
        if len(line) > 1:
            yield np.array(line + line[:1] * (closed and line[0] != line[-1]))


def measures(data: bytes, index: int) -> tuple[float, ...]:
    """The metres in a millimetre of the page, as each of its viewports states. PDFium does not read these."""
    if b"/VP" not in data and b"/ObjStm" not in data:
        return ()
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    found = []
    try:
        page = pypdf.PdfReader(io.BytesIO(data)).pages[index]
        for viewport in page.get("/VP", pypdf.generic.ArrayObject()).get_object():
            if "/X" in (
                measure := viewport.get_object().get("/Measure", pypdf.generic.DictionaryObject()).get_object()
            ):
                first = measure["/X"][0].get_object()
                # AutoCAD leaves the unit blank, and means the drawing's own.
                stated = str(first.get("/U", "")).strip()
                for name in [unit(stated)] if stated else ["mm", "cm", "m", "in", "ft"]:
                    found.append(float(first["/C"]) * METRES_PER_UNIT[name] / MM_PER_POINT)
    except Exception:  # the page itself has been read, and other evidence of its scale is sought anyway
        return ()
    return tuple(dict.fromkeys(each for each in found if each > 0))
