"""Door swings in a picture. Their arcs are cut up by whatever they touch, so each is sought whole. All in pixels."""

import cv2
import numpy as np

from qbiq_dagster.geometry.arrays import Array
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.readers.sheets.sheet import Grey, sampled

RADII = np.geomspace(14, 260, 100)  # a smaller arc cannot be told from a corner
LEANS = np.radians([-6, -3, 0, 3, 6])  # the direction of a short leaf is not traced exactly
ARC = np.radians([40, 20, 60, 30, 50, 10, 70, 15, 25, 35, 45, 55, 65, 78])  # from the leaf, most telling first
IN_JAMB = np.radians(62)  # from here on, an arc may run into the wall
CLEAR = np.outer([0.6, 0.8, 1.22], np.exp(1j * np.radians(np.arange(16, 60, 4))))  # inside the arc, and outside it
MOST_CLUTTER = 0.3  # of each of those
LEAF = np.linspace(0.9, 0.4, 6)
WHOLE = np.concatenate([np.exp(1j * np.radians(np.arange(2, 80, 2))), LEAF, LEAF + 0.05])
NUDGES = (np.arange(-2, 3) + 1j * np.arange(-2, 3)[:, None]).ravel()
MOST_MISFIT = 0.025  # on average, as a share of the radius
SMALL = 22  # hatching is full of arcs smaller than this, so they must stand quite clear
BATCH = 500
FAR = 20


def traced_swings(straight: Array, skeleton: Grey, solids: Grey) -> list[Array]:
    """Each door as one line: from its hinge along its leaf, and round its arc. Any straight line may be a leaf."""
    to_line = np.minimum(cv2.distanceTransform(1 - skeleton, cv2.DIST_L2, 3), FAR, dtype=np.float32)
    ends = straight[norm(straight[:, 1] - straight[:, 0]) > RADII[0] / 2] @ (1, 1j)
    ends = np.concatenate([ends, ends[:, ::-1]])
    found = [_fitting(ends[start : start + BATCH], to_line, solids) for start in range(0, len(ends), BATCH)]
    doors: list[tuple[complex, Array]] = []
    for _, hinge, leaf, side in sorted((each for batch in found for each in batch), key=lambda each: each[0]):
        arc = hinge + leaf * np.exp(1j * side * np.linspace(0, np.pi / 2, 13))
        if all(abs(arc[6] - other) > 0.45 * abs(leaf) for other, _ in doors):
            doors.append((arc[6], _pixels(np.array([hinge, *arc]))))
    return [line for _, line in doors]


def _pixels(points: Array) -> Array:
    return np.stack([points.real, points.imag], axis=-1)


def _fitting(ends: Array, to_line: Array, solids: Grey) -> list[tuple[float, complex, complex, int]]:
    """The misfit, hinge, leaf and side of each swing that has its tip at the first of these ends."""
    spans = ends[:, 0] - ends[:, 1]
    line, size = np.nonzero(2.5 * np.abs(spans)[:, None] > RADII)
    line, size, lean, side = (
        each.ravel() for each in np.broadcast_arrays(line, size, LEANS[:, None], np.array([-1, 1])[:, None, None])
    )
    outward = spans[line] / np.abs(spans[line])
    leaf = outward * RADII[size] * np.exp(1j * lean)
    hinge = ends[line, 0] - outward - leaf  # a line is followed to the far side of the arc's ink

    def placed(shape: Array, shift: complex = 0) -> Array:
        """For each swing, these points of one of radius 1 whose leaf lies along x."""
        return _pixels(hinge[:, None] + shift + leaf[:, None] * (shape.real + 1j * side[:, None] * shape.imag))

    def off_lines(shape: Array, shift: complex = 0) -> Array:
        places = placed(shape, shift)
        may_be_jamb = np.abs(np.angle(shape) - IN_JAMB / 2) >= IN_JAMB / 2
        return np.where(may_be_jamb & (sampled(solids, places) > 0), 0.5, sampled(to_line, places))

    for point in (*np.exp(1j * ARC), *LEAF):
        fits = off_lines(np.array([point]))[:, 0] < 2.3 + 0.02 * np.abs(leaf)
        hinge, leaf, side = hinge[fits], leaf[fits], side[fits]
    misfits = np.array([off_lines(WHOLE, shift).mean(axis=1) for shift in NUDGES])
    hinge, misfit = hinge + NUDGES[misfits.argmin(axis=0)], misfits.min(axis=0)
    fits = misfit < np.minimum(MOST_MISFIT * np.abs(leaf), 0.7 + 0.004 * np.abs(leaf))
    for clear in CLEAR:
        is_inked = (off_lines(clear) < 0.8 + 0.04 * np.abs(leaf)[:, None]) | (sampled(solids, placed(clear)) > 0)
        fits &= is_inked.mean(axis=1) < np.where(np.abs(leaf) < SMALL, 0.05, MOST_CLUTTER)
    return list(zip((misfit / np.sqrt(np.abs(leaf)))[fits], hinge[fits], leaf[fits], side[fits]))
