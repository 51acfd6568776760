"""The text in a picture, read by the model that comes in RapidOCR's package."""

import os
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import cv2
import numpy as np
import shapely

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.geometry.segments import unit
from qbiq_dagster.readers.cad.shapes import linked
from qbiq_dagster.readers.sheets.ink import Ink, square
from qbiq_dagster.readers.sheets.sheet import Grey, Raster, Text

LETTER_PIXELS = (7, 130)
MOST_LETTERS = 20_000
SPACE = 0.75  # the widest gap in a phrase, in letter heights
LEAST_CONFIDENCE = 0.8
MOST_READ = 1_200  # the length of all that is read, in its own heights: about three seconds. Long notes come last.
SHORT = 2.2  # in its own heights
LEAST_WORDS = 2
LINE_PIXELS = 48  # the model's height


class Phrase(NamedTuple):
    """In pixels."""

    middle: Array
    angle: float
    length: float
    height: float


def read_lettering(raster: Raster, ink: Ink) -> list[Text]:
    """Letters that touch a line are not found."""
    phrases = sorted(_phrases(ink), key=lambda phrase: phrase.length / phrase.height)
    phrases = phrases[: np.searchsorted(np.cumsum([1 + each.length / each.height for each in phrases]), MOST_READ)]
    texts = [_text(raster, phrase) for phrase in phrases if phrase.length > SHORT * phrase.height]
    # A figure or two show no direction, so they are taken to run as most words do.
    quarters = [round(text.angle / (np.pi / 2)) % 4 for text in texts if text]
    quarter = int(np.bincount(quarters, minlength=1).argmax()) if len(quarters) > LEAST_WORDS else 0
    for phrase in phrases[: len(phrases) - len(texts)]:
        if quarter % 2 and not phrase.angle:
            phrase = Phrase(phrase.middle, -quarter * np.pi / 2, phrase.height, phrase.length)
        texts.append(_text(raster, phrase, is_either_way=bool(phrase.angle) and not quarter % 2))
    return [text for text in texts if text]


def _text(raster: Raster, phrase: Phrase, *, is_either_way: bool = True) -> Text | None:
    middle, angle, length, height = phrase
    # Text that runs up or down the page may face either way.
    turns = [angle, angle + np.pi] if is_either_way and abs(angle) > np.pi / 3 else [angle]
    sure, words, turn = max((*_read(raster.grey, middle, turn, length, height), turn) for turn in turns)
    words, sure = ("0", 1.0) if words in tuple("0OoØθΘ") else (words, sure)  # the model is split between these
    if sure < LEAST_CONFIDENCE or not any(letter.isascii() and letter.isalnum() for letter in words):
        return None
    return Text(words, raster.on_sheet(middle), -turn, length * raster.pixel, height * raster.pixel)


def _phrases(ink: Ink) -> Iterator[Phrase]:
    """Each row of blots that are the size of letters."""
    contours, family = cv2.findContours(ink.lines | cv2.dilate(ink.solids, square(3)), cv2.RETR_CCOMP, 2)
    blots = [each for index, each in enumerate(contours) if family[0, index, 3] < 0]
    boxes = np.array([cv2.boundingRect(each) for each in blots]).reshape(-1, 4)
    sides = boxes[:, 2:]
    fits = (sides.max(axis=1) > 2) & (sides[:, 1] < LETTER_PIXELS[1]) & (sides[:, 0] < 2 * LETTER_PIXELS[1])
    kept = np.flatnonzero(fits & (sides[:, 0] < 5 * sides[:, 1] + 4))[:MOST_LETTERS]
    blots, (left, top, width, height) = [blots[index] for index in kept], boxes[kept].T
    size = np.maximum(height, np.minimum(width, 1.6 * height))
    shapes = shapely.box(left, top, left + width, top + height)
    one, other = shapely.STRtree(shapes).query(shapes, predicate="dwithin", distance=SPACE * size)
    gap = shapely.distance(shapes[one], shapes[other])
    in_row = np.abs((top + height / 2)[one] - (top + height / 2)[other]) < 0.55 * height[one]
    is_next = (size[other] <= size[one]) & (size[one] >= LETTER_PIXELS[0]) & (one != other)
    is_like = is_next & (size[other] > 0.5 * size[one])
    is_in_word = np.isin(other, [one[is_like], other[is_like]]) | (width > 1.6 * height)[other] & (height > 7)[other]
    is_like |= is_next & in_row & (gap < 0.6 * size[one]) & ~is_in_word  # punctuation

    def phrase(members: Array) -> Phrase:
        points = np.concatenate([blots[index][:, 0] for index in members]).astype(np.float32)
        _, (first, second), degrees = cv2.minAreaRect(points)
        angle = np.radians((degrees + 90 * (second > first) + 90) % 180 - 90)
        if np.ptp(points[:, 1]) < 1.25 * height[members].max():
            angle = 0.0
        axes = unit(np.array([angle, angle + np.pi / 2]))
        low, high = (points @ axes.T).min(axis=0), (points @ axes.T).max(axis=0)
        return Phrase((low + high) / 2 @ axes, angle, *(high - low + 1))

    row_of = np.zeros(len(blots), dtype=int)
    for number, members in enumerate(linked(len(blots), one[is_like & in_row], other[is_like & in_row])):
        row_of[members] = number
    for members in linked(len(blots), one[is_like], other[is_like]):
        is_paragraph = phrase(members)[3] > 1.6 * size[members].max()
        rows = [members[row_of[members] == row] for row in set(row_of[members])] if is_paragraph else [members]
        for row in rows:
            _, _, length, tall = found = phrase(row)
            is_column = len(row) == 1 and 0.88 < length / tall < 1.25
            if tall >= LETTER_PIXELS[0] and not is_column:
                yield found


def _read(grey: Grey, middle: Array, angle: float, length: float, height: float) -> tuple[float, str]:
    margin = 0.22 * height
    step = (height + 2 * margin) / LINE_PIXELS
    width = int((length + 3 * margin) / step)
    axes = unit(np.array([angle, angle + np.pi / 2])).T * step
    to_picture = np.column_stack([axes, middle - axes @ (width / 2, LINE_PIXELS / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    strip = cv2.warpAffine(grey, to_picture, (width, LINE_PIXELS), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    result = _reader()(cv2.cvtColor(strip, cv2.COLOR_GRAY2BGR))
    return (result.scores[0], result.txts[0].strip()) if result.txts else (0.0, "")


@cache
def _reader() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_det": False,
            "Global.use_cls": False,
            "Global.use_preprocess_img": False,
            # Given a path, it never looks for a model to download.
            "Rec.model_path": str(files("rapidocr") / "models" / "PP-OCRv6_rec_small.onnx"),
            "Rec.rec_img_shape": [3, LINE_PIXELS, LINE_PIXELS],
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
        }
    )
