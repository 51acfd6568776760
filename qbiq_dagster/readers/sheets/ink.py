"""The ink of a picture, told from paper, tints and shadows."""

from typing import NamedTuple

import cv2
import numpy as np

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.readers.sheets.sheet import Grey

SOLID_PIXELS = 7  # ink this wide is an area with two edges, and narrower ink is a line
SOLID_TONE = 0.62  # of the paper's brightness; tints and shadows are lighter
LEAST_CONTRAST = 18  # of 255, for a line against what lies on both sides of it
NOISE_MARGIN = 4.0  # a line stands out this many times more than the paper's grain does
HATCH_CELL = (16, 120)  # at most, across and along
SLANTED = 0.86  # of the rectangle round it
LEAST_CELLS = 200
RIDGE = 0.6  # of the contrast close by; the paper between two near lines has less


class Ink(NamedTuple):
    """Masks of 0 and 1."""

    lines: Grey
    solids: Grey


def square(side: int) -> Grey:
    return np.ones((side, side), np.uint8)


def on_light_paper(grey: Grey) -> Grey:
    """A blueprint or a dark brochure is turned to its negative."""
    return 255 - grey if np.median(grey[::8, ::8]) < 100 else grey


def pen_width(grey: Grey) -> float:
    """That of the finer lines, in pixels, from where every eighth row and column crosses them."""
    widths = []
    for rows in (np.ascontiguousarray(grey[::8]), np.ascontiguousarray(grey[:, ::8].T)):
        contrast = cv2.morphologyEx(rows, cv2.MORPH_BLACKHAT, np.ones((1, 21), np.uint8))
        nearby = cv2.dilate(contrast, np.ones((1, 7), np.uint8))
        edges = np.flatnonzero(
            np.diff(((nearby > 3 * LEAST_CONTRAST) & (contrast > nearby // 2)).ravel(), prepend=False)
        )
        widths.append(edges[1::2] - edges[:-1:2])
    found = np.concatenate(widths)
    return float(found[found <= np.median(found)].mean()) if len(found) else 1.0


def ink_of(grey: Grey) -> Ink:
    dark = (grey < SOLID_TONE * np.percentile(grey[::8, ::8], 75)).view(np.uint8)
    solids = cv2.dilate(cv2.morphologyEx(dark, cv2.MORPH_OPEN, _disc(SOLID_PIXELS)), square(3)) & dark
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.7)
    contrast = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, square(SOLID_PIXELS + 2))
    least = max(LEAST_CONTRAST, NOISE_MARGIN * float(np.median(contrast[::8, ::8])))
    lines = (contrast > least) & (contrast > cv2.convertScaleAbs(cv2.dilate(contrast, square(3)), alpha=RIDGE))
    return Ink(lines.view(np.uint8) & ~cv2.dilate(solids, square(3)), solids)


def with_hatching_filled(ink: Ink) -> Ink:
    """Hatched walls and columns as solid ones. Their cells are narrow, and slant as those between treads do not."""
    contours, family = cv2.findContours(
        inked := ink.lines | cv2.dilate(ink.solids, square(3)), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE
    )
    cells = []
    for index, contour in enumerate(contours):
        if family[0, index, 3] >= 0:
            short, long = sorted(cv2.minAreaRect(contour)[1])
            if short < HATCH_CELL[0] and long < HATCH_CELL[1] and cv2.contourArea(contour) < SLANTED * short * long:
                cells.append(contour)
    if len(cells) < LEAST_CELLS:
        return ink
    hatched = cv2.drawContours(np.zeros_like(ink.lines), cells, -1, (1,), cv2.FILLED)
    hatched = cv2.morphologyEx(hatched | inked, cv2.MORPH_OPEN, _disc(SOLID_PIXELS + 4))
    solids = cv2.medianBlur(ink.solids | cv2.erode(hatched, square(3)), SOLID_PIXELS)
    return Ink(ink.lines & ~cv2.dilate(solids, square(7)), solids)


def _disc(side: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side))


def thinned(lines: Grey) -> Grey:
    """One pixel wide, by Guo and Hall's rule. Only the inked pixels are visited, and they are few."""
    padded = np.pad(lines, 1)
    pixels, row = padded.ravel(), padded.shape[1]
    inked = np.flatnonzero(pixels)
    around = np.array([-row, 1 - row, 1, 1 + row, row, row - 1, -1, -1 - row])  # clockwise from the north
    bits = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(bool)
    sides, corners, next_sides = bits[:, ::2], bits[:, 1::2], np.roll(bits[:, ::2], -1, axis=1)
    neighbours = np.minimum((sides | corners).sum(axis=1), (corners | next_sides).sum(axis=1))
    is_spare = ((~sides & (corners | next_sides)).sum(axis=1) == 1) & (neighbours >= 2) & (neighbours <= 3)
    for turn in (0, 2) * SOLID_PIXELS:
        is_held = (sides[:, turn] | corners[:, turn] | ~corners[:, turn + 1]) & sides[:, turn + 1]
        goes = (is_spare & ~is_held)[sum(pixels[inked + step] << bit for bit, step in enumerate(around))]
        pixels[inked[goes]] = 0
        inked = inked[~goes]
    return np.ascontiguousarray(padded[1:-1, 1:-1])
