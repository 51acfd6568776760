"""Lengths that are drawn with their value beside them: scale bars and dimensions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import shapely

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.geometry.segments import rectangles_along
from qbiq_dagster.readers.quantities import METRES_PER_UNIT, number, unit
from qbiq_dagster.readers.sheets.evidence import Evidence, plainly
from qbiq_dagster.readers.sheets.sheet import Sheet, Text

AGREE = 0.015  # between dimensions
VARIED = 0.06  # between lengths that count as different
MOST_FIGURES = 400
BAR_GAP = 45  # between a bar's figures, in their height
_FIGURE = re.compile(r"""(\d+(?:[.,]\d+)?) ?(m|metres?|meters?|ft|feet|'|mm|cm)?\.?""")
_FEET = re.compile(r"""(\d+) ?'[ -]*(\d+)?(?: (\d+)/([1-9]\d*))? ?"?""")
_UNIT_WORD = re.compile(r"(?:^|\bin |\()(m|metres|meters|ft|feet)\b")


class Numeral(NamedTuple):
    value: float
    unit: str | None
    text: Text


def _figures(sheet: Sheet) -> Iterator[Numeral]:
    for text in sheet.texts:
        words = plainly(text)
        if feet := _FEET.fullmatch(words):
            whole, inches, over, under = feet.groups("0")
            yield Numeral(int(whole) + (int(inches) + int(over) / max(int(under), 1)) / 12, "ft", text)
        elif re.fullmatch(r"\d{1,2} \d00", words):
            yield Numeral(number(words), None, text)
        elif re.fullmatch(f"({_FIGURE.pattern} ?)+", words[:40]) and len(words) < 9 + 6 * words.count(" "):
            # The first figures of a bar may stand as close as words do.
            for found in _FIGURE.finditer(words):
                start, stop = found.start() / len(words), (found.start() + len(found[0].strip())) / len(words)
                middle = text.middle + text.along * text.length * (start + stop - 1) / 2
                part = Text(found[0].strip(), middle, text.angle, text.length * (stop - start), text.height)
                with suppress(ValueError):
                    yield Numeral(number(found[1]), found[2] and unit(found[2]), part)


def _local(points: Array, text: Text) -> Array:
    """Along the text and across it, from its middle."""
    return (points - text.middle) @ np.array([text.along, text.across]).T


def _strip(text: Text, start: float, stop: float, reach: float, aside: float = 0.0) -> shapely.Polygon:
    ends = text.middle + aside * text.across + np.outer([start, stop], text.along)
    return rectangles_along(ends[None], reach, reach)[0]


def scale_bars(sheet: Sheet) -> list[Evidence]:
    """Rows of figures that grow with their distance from a zero, beside a bar."""
    figures = list(_figures(sheet))[: 10 * MOST_FIGURES]
    middles = np.array([figure.text.middle for figure in figures]).reshape(-1, 2)
    values = np.array([figure.value for figure in figures])
    found: list[Evidence] = []
    for last in sorted(figures, key=lambda figure: -figure.value):
        along, across = _local(middles, last.text).T
        height = last.text.height
        in_row = (np.abs(across) < 0.6 * height) & (along < 0) & (values < last.value)
        row = [last]
        for index in np.flatnonzero(in_row)[np.argsort(-along[in_row])]:
            is_next = np.hypot(*(middles[index] - row[-1].text.middle)) < BAR_GAP * height * (1 + (values[index] == 0))
            if is_next and values[index] < row[-1].value:
                row.append(figures[index])
        is_new = not any(bar.drawn.intersects(last.text.box) for bar in found)
        if len(row) > 1 and is_new and last.value <= 500:
            found += _bar(sheet, row)
    return found


def _bar(sheet: Sheet, row: list[Numeral]) -> list[Evidence]:
    """The figures are from the largest down. The ticks and the bar's ends are more exact than they are."""
    last, height = row[0].text, row[0].text.height
    places = _local(np.array([figure.text.middle for figure in row]), last)[:, 0]
    values = np.array([figure.value for figure in row])
    step, zero = np.polyfit(values, places, 1)
    slack = last.length / 2 + height * (0.5 if row[0].unit else 1.5)  # it may be centred with a unit that stands apart
    if np.abs(zero + step * values - places).max() > slack or -zero < 5 * height:
        return []
    paper = _strip(last, zero - 2 * slack, 2 * slack, 3 * height)
    ends = _local(sheet.segments.ends[sheet.tree.query(paper, predicate="intersects")], last)
    # A line that runs on past the figures is no part of the bar.
    ends = ends[(ends[..., 0].min(axis=1) > 2 * zero) & (ends[..., 0].max(axis=1) < 3 * slack - zero / 10)]
    runs = np.abs(np.diff(ends, axis=1))[:, 0]
    stations = ends[(np.abs(ends[..., 1]) < 3 * height) & (np.abs(ends[..., 1]) > 0.6 * height)][:, 0]
    if runs[runs[:, 1] < 0.2 * runs[:, 0], 0].sum() < -0.8 * zero:
        return []
    beside = [plainly(text) for text in sheet.texts if paper.dwithin(shapely.Point(text.middle), 2 * text.length)]
    named = [figure.unit for figure in row if figure.unit]
    named += [unit(word[1]) for words in beside if (word := _UNIT_WORD.search(words))]
    has_zero = values[-1] == 0
    start, stop = (_tick(stations, place, slack) for place in (places[-1] if has_zero else zero, 0))
    # A zero is easily lost from a scan. The other figures must then be a bar's, and not a string of dimensions.
    is_bar = has_zero or (named and not any(each.unit for each in row[1:]) and not values[0] % values[-1])
    if start is None or stop is None or not is_bar:
        return []
    ticks = start + (stop - start) * values / values[0]
    if np.abs(ticks - places).max() > slack:
        return []
    is_firm = bool(named) and len(row) > 2  # one misread figure would put a third out of line
    drawn = _strip(last, start - slack, stop + slack, 3.5 * height)
    return [
        Evidence("scale bar", values[0] * METRES_PER_UNIT[name] / (stop - start), is_firm, drawn)
        for name in named[:1] or ["m", "ft"]
    ]


def _tick(stations: Array, place: float, slack: float) -> float | None:
    off = np.abs(stations - place)
    if not len(stations) or off.min() > slack:
        return None
    return float(np.median(stations[np.abs(stations - stations[off.argmin()]) < slack / 5]))


def dimensions(sheet: Sheet) -> list[Evidence]:
    """The scale on which most dimensions agree, in each unit that their figures may be in."""
    figures = [figure for figure in _figures(sheet) if figure.value > (0 if figure.unit else 1)]
    figures = [each for each in figures if each.unit or each.value >= 100 or not each.text.words.isdecimal()]
    figures = sorted(figures, key=lambda figure: -figure.value)[:MOST_FIGURES]
    spans = [(number, figure, *span) for number, figure in enumerate(figures) for span in _spans(sheet, figure.text)]
    found = []
    for is_bare in (False, True):
        own = [span for span in spans if (span[1].unit is None) == is_bare]
        if not own:
            continue
        owners = np.array([number for number, *_ in own])
        values = np.array([figure.value * METRES_PER_UNIT[figure.unit or "m"] for _, figure, *_ in own])
        lengths = np.array([length for _, _, length, _ in own])
        alike = np.abs(np.log(values / lengths) - np.log(values / lengths)[:, None]) < AGREE
        # Rooms of one width with numbers in sequence agree too, so it is different lengths that count.
        kinds = [len(np.unique(np.round(np.log(lengths[row]) / VARIED))) for row in alike]
        agreed = alike[np.argmax(np.add(kinds, alike.mean(axis=1)))]
        count, measured = len(set(owners[agreed])), len(set(owners))
        is_varied = np.ptp(np.log(lengths[agreed])) > VARIED
        if count < 0.4 * measured or not (is_varied or (not is_bare and count == measured)):
            continue
        scale = values[agreed].sum() / lengths[agreed].sum()
        drawn = shapely.union_all([span[3] for span, agrees in zip(own, agreed) if agrees])
        names = (["mm", "cm"] if np.median(values[agreed]) >= 100 else ["m"]) if is_bare else ["m"]
        is_firm = is_varied and (not is_bare or np.median(values[agreed]) > 5000)
        found += [
            Evidence("dimensions", scale * METRES_PER_UNIT[name], is_firm and name == names[0], drawn) for name in names
        ]
    return found


def _spans(sheet: Sheet, text: Text) -> Iterator[tuple[float, shapely.Polygon]]:
    """The length and place of each stretch of the line beside the text that has it midway between two ticks."""
    height, far = text.height, max(sheet.size)
    near = _strip(text, -text.length / 2 - 2 * height, text.length / 2 + 2 * height, 1.8 * height)
    ends = _local(sheet.segments.ends[sheet.tree.query(near, predicate="intersects")], text)
    runs = np.diff(ends, axis=1)[:, 0]
    beside = (np.abs(runs[:, 1]) < 0.15 * np.abs(runs[:, 0])) & (np.abs(runs[:, 0]) > 1.5 * height)
    if not beside.any():
        return
    # The angle of a short text is rough, and the line's is exact.
    slopes = runs[beside, 1] / runs[beside, 0]
    offsets = ends[beside, 0, 1] - slopes * ends[beside, 0, 0]
    nearest = np.argmin(np.abs(offsets))
    line = text._replace(
        middle=text.middle + offsets[nearest] * text.across, angle=text.angle + np.arctan(slopes[nearest])
    )
    close = sheet.tree.query(_strip(line, -far, far, 0.3 * height), predicate="intersects")
    ends = _local(sheet.segments.ends[close], line)
    runs = np.diff(ends, axis=1)[:, 0]
    crosses = np.abs(runs[:, 1]) > 0.25 * np.abs(runs[:, 0])
    ticks = ends[crosses, 0, 0] - ends[crosses, 0, 1] * runs[crosses, 0] / runs[crosses, 1]
    drawn = shapely.union_all([shapely.box(min(x), 0, max(x), 1) for x in ends[~crosses, :, 0]])
    before, after = -np.sort(ticks[ticks < -text.length / 2])[::-1], np.sort(ticks[ticks > text.length / 2])
    last = 0.0
    for reach in before[:12]:
        twins = after[np.abs(after - reach) < 0.6 * height + 0.04 * reach]
        if len(twins) and reach > last + height:
            last, start, stop = reach, -np.median(before[np.abs(before - reach) < height]), np.median(twins)
            if drawn.intersection(shapely.box(start, 0, stop, 1)).area > 0.85 * (stop - start) - 1.5 * text.length:
                yield stop - start, _strip(line, start - height, stop + height, 0.6 * height)
