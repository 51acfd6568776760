"""What a sheet says of its scale, in words and in numbers."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.readers import quantities
from qbiq_dagster.readers.sheets.sheet import Sheet, Text

Source = Literal["dimensions", "scale bar", "own measure", "stated ratio"]  # the most trusted first
PAPER_MM = {"a0": 1189, "a1": 841, "a2": 594, "a3": 420, "a4": 297}  # the longer side
USUAL_RATIOS = (
    20,
    24,
    25,
    32,
    48,
    50,
    64,
    75,
    96,
    100,
    125,
    128,
    150,
    175,
    192,
    200,
    240,
    250,
    300,
    350,
    384,
    400,
    500,
)
SAME_PAPER = 0.02
_METRIC = re.compile(
    r"(?<![\d.,:/])1 ?([:/]) ?(\d{2,4})(?![\d/:]|[.,]\d| ?[ap]m)(?:\W*(?:at|on|in|bei|auf)?\W*(?:din )?(a[0-4])\b)?"
)
_IMPERIAL = re.compile(r"""(?:\d[ -])?\d+(?:/\d+)? ?(?:"|in\w*) ?(?:=|to) ?\d+ ?(?:'|ft|foot|feet)(?:[ -]*0")?""")
_SCALE_WORD = re.compile(r"scale|ma(ss|ß)stab|\bm ?1|chelle|escala|scala|schaal|比例|縮尺")
_SLOPE_WORD = re.compile(r"ramp|slope|fall|gradient|pitch|ratio|density|occup|person|key plan|location|site")


class Evidence(NamedTuple):
    source: Source
    scale: float  # metres in a sheet unit
    is_firm: bool  # whether it can stand with nothing to check it against
    drawn: BaseGeometry = shapely.Polygon()  # the paper that it takes up


class StatedArea(NamedTuple):
    m2: float
    words: str
    of: Literal["free", "outline"] | None  # net or gross, if it says


def plainly(text: Text) -> str:
    return quantities.tidied(text.words).replace("⁄", "/")


def stated_ratios(sheet: Sheet) -> list[Evidence]:
    """A ratio holds only on the paper that it was meant for, so it is firm only if it names this one."""
    found = []
    for text in sheet.texts:
        if _SLOPE_WORD.search(words := plainly(text)):
            continue
        ratios = [
            (float(times), paper)
            for mark, times, paper in _METRIC.findall(words)
            if _SCALE_WORD.search(words) or paper or (mark == ":" and int(times) in USUAL_RATIOS)
        ]
        for written in _IMPERIAL.findall(words):
            with suppress(ValueError):
                ratios.append((quantities.ratio(written), ""))
        for times, paper in ratios:
            paper_mm = PAPER_MM[paper] / max(sheet.size) if paper else sheet.paper_mm
            if paper_mm and times:
                is_firm = bool(paper) and abs((sheet.paper_mm or 0) / paper_mm - 1) < SAME_PAPER
                found.append(Evidence("stated ratio", times * paper_mm / 1000, is_firm, text.box))
    return found


def stated_areas(sheet: Sheet) -> list[StatedArea]:
    """Largest first."""
    found = []
    for text in sheet.texts:
        words = plainly(text)
        is_net, is_gross = re.search(r"\b(net|nia|usable|usf)", words), re.search(r"\b(gross|gia|gsf|brut)", words)
        for m2 in quantities.areas_in(words):
            found.append(StatedArea(m2, text.words, "free" if is_net else "outline" if is_gross else None))
    return sorted(found, key=lambda area: -area.m2)
