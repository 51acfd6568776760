"""The ink of a picture, told from paper, tints and shadows."""

from typing import NamedTuple

import cv2
import numpy as np

from qbiq_dagster.readers.sheets.sheet import Grey

SOLID_PIXELS = 7  # ink this wide is an area with two edges, and narrower ink is a line
SOLID_TONE = 0.62  # of the paper's brightness; tints and shadows are lighter
LEAST_CONTRAST = 18  # of 255, for a line against what lies on both sides of it
NOISE_MARGIN = 4.0  # a line stands out this many times more than the paper's grain does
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
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (SOLID_PIXELS, SOLID_PIXELS))
    solids = cv2.dilate(cv2.morphologyEx(dark, cv2.MORPH_OPEN, disc), square(3)) & dark
    smooth = cv2.GaussianBlur(grey, (0, 0), 0.7)
    contrast = cv2.morphologyEx(smooth, cv2.MORPH_BLACKHAT, square(SOLID_PIXELS + 2))
    least = max(LEAST_CONTRAST, NOISE_MARGIN * float(np.median(contrast[::8, ::8])))
    lines = (contrast > least) & (contrast > cv2.convertScaleAbs(cv2.dilate(contrast, square(3)), alpha=RIDGE))
    return Ink(lines.view(np.uint8) & ~cv2.dilate(solids, square(3)), solids)
