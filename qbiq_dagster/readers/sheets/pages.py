"""Which page of a file holds the plan."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.sheets.ink import square
from qbiq_dagster.readers.sheets.pdf import Page
from qbiq_dagster.readers.words import matcher, plain, vocabulary

MOST_SURVEYED = 24  # pages; a longer file is a set of drawings, and there is no guessing which is meant
SURVEY_PIXELS = 1_200
LEAST_LINES = 0.8  # their length inside the margins, in lengths of the page; a plan's outer wall alone is more
MARGIN = 0.06


def chosen_page(document: Sequence[Any], number: int | None) -> tuple[int, tuple[Finding, ...]]:
    """Its index. With no number it is the only page that can hold a plan, or else the user is asked."""
    count = len(document)
    if number and number > count:
        raise question("unknown_page", f"it has no page {number}, only {count}.", "page")
    if number or count == 1:
        return (number or 1) - 1, ()
    if count > MOST_SURVEYED:
        raise question("which_page", f"it has {count} pages. Which holds the floor?", "page")
    titles = {index: _title(page) for index in range(count) if _has_lines(page := Page(document[index]))}
    if len(titles) == 1:
        sentence = f"Of the {count} pages, only page {min(titles) + 1} seems to hold a plan."
        return min(titles), (Finding("assumption", "page_chosen", sentence, setting="page"),)
    listing = "; ".join(f"{index + 1}" + f" {title!r}" * bool(title) for index, title in titles.items())
    guess = min(titles, key=lambda index: ("floor" not in plain(titles[index]), not titles[index]), default=0) + 1
    some = f", and these may hold a plan: {listing}" * bool(titles)
    sentence = f"it has {count} pages{some}. Which holds the floor? The best guess is page {guess}."
    raise question("which_page", sentence, "page", guess=str(guess))


def _has_lines(page: Page) -> bool:
    """Whether it has long thin lines on plain paper, as no page of text or photographs has."""
    page.images  # noqa: B018 (refuses any that is too large to draw)
    grey = page.drawn(SURVEY_PIXELS, without=[]).grey
    rows, columns = (round(MARGIN * side) for side in grey.shape)
    grey = grey[rows : len(grey) - rows, columns : grey.shape[1] - columns]
    lines = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, square(15)) > 20
    _, _, blots, _ = cv2.connectedComponentsWithStats(lines.view(np.uint8))
    width, height, area = blots[1:, 2:].T
    is_drawing = (np.minimum(width, height) > SURVEY_PIXELS / 40) & (area < 0.4 * width * height)
    return 2 * (width + height)[is_drawing].sum() > LEAST_LINES * SURVEY_PIXELS


def _title(page: Page) -> str:
    is_title = matcher(vocabulary("drawings")["titles"])
    titles = [text for text in page.texts() if len(text.words) < 60 and is_title.search(plain(text.words))]
    return max(titles, key=lambda text: text.height).words if titles else ""
