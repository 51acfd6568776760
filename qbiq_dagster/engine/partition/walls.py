"""The floor's edge, simplified to the few straight walls that corridors may follow."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.geometry.curves import SHARPEST_FACET
from qbiq_dagster.geometry.segments import angles_of, lengths_of, rings_of, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, opened, runs_of

QUARTER = math.pi / 2
CURVE_STEP = math.radians(30)
SAME_WALL_M = 1.3  # piers and shallow recesses do not make a new wall
LEAST_WALL_M = 2.5
LONGEST_CHORD_M = 12  # a longer one is a wall of its own
LEAST_CURVE = math.radians(40)  # a run of chords that turns less is one bowed wall
SURVEY_TURN, SURVEY_M = math.radians(1.2), 1.3  # a wall this far out of square, or whose end is, counts as square
MOST_DRAWN = math.radians(14)  # but none is turned further
LEADING_WALL_M = 4  # a shorter wall sets no direction for others
RECESS_M, NOISE_M = 1.8, 0.15  # no corridor enters a narrower recess, or minds a smaller kink
LEAST_GLAZED = 0.3  # of a wall's length: punched windows make a facade too


@dataclass(frozen=True)
class FloorWall:
    """A stretch of the line at `offset` along the normal of `angle`, with the floor on its left."""

    angle: float
    offset: float
    innermost: float  # the offset that clears every pier
    start: float
    end: float
    length: float
    glazed: bool


def curved_chords(segments: Array) -> Array:
    """Which of a ring's segments are chords of a curve."""
    angles, lengths = angles_of(segments), lengths_of(segments)
    turns = turn_between(angles, np.roll(angles, -1))
    smooth = (np.abs(turns) < SHARPEST_FACET) & (np.maximum(lengths, np.roll(lengths, -1)) < LONGEST_CHORD_M)
    shift = int(np.argmin(smooth)) + 1
    curved = np.zeros(len(segments), dtype=bool)
    for start, stop in runs_of(np.roll(smooth, -shift)):
        if stop - start >= 2 and abs(np.roll(turns, -shift)[start:stop].sum()) > LEAST_CURVE:
            curved[start : stop + 1] = True
    return np.roll(curved, shift)


def _directions(segments: Array, curved: Array, long_axis: float) -> Array:
    """Each segment's direction, drawn to those of longer ones so that corridors meet square."""
    angles, lengths = angles_of(segments), lengths_of(segments)
    known: list[float] = []
    for index in np.argsort(-lengths + 1e6 * curved, kind="stable"):
        if curved[index]:
            angles[index] += turn_between(angles[index], known[0] if known else long_axis, CURVE_STEP)
            continue
        turn = min((turn_between(angles[index], other, QUARTER) for other in known), key=abs, default=math.pi)
        if abs(turn) < min(MOST_DRAWN, max(SURVEY_TURN, SURVEY_M / lengths[index])):
            angles[index] += turn
        elif lengths[index] > LEADING_WALL_M or not known:
            known.append(angles[index])
    return angles


@lru_cache(maxsize=2)
def walls_of(site: Site) -> tuple[FloorWall, ...]:
    """Longest first."""
    plain = opened(site.planned, RECESS_M)
    rings = rings_of((site.planned if plain.is_empty else plain).simplify(NOISE_M))
    segments = np.concatenate(rings)
    spread = np.cov(segments.mean(axis=1).T, aweights=lengths_of(segments))
    long_axis = 0.5 * math.atan2(2 * spread[0, 1], spread[0, 0] - spread[1, 1])
    angles = _directions(segments, np.concatenate([curved_chords(ring) for ring in rings]), long_axis)
    lengths = lengths_of(segments)
    shares = np.linspace(0.1, 0.9, 7)[:, None, None]
    glazing = site.on_glass(segments[:, 0] * shares + segments[:, 1] * (1 - shares), 0.6).mean(axis=0)
    waiting = np.ones(len(segments), dtype=bool)
    walls = []
    for index in np.argsort(-lengths, kind="stable"):
        if not waiting[index]:
            continue
        angle = float(angles[index])
        offsets, along = (segments @ unit(angle + QUARTER)).mean(axis=1), segments @ unit(angle)
        members = waiting & (np.abs(turn_between(angle, angles)) < 1e-3)
        members &= np.abs(offsets - offsets[index]) < SAME_WALL_M
        waiting &= ~members
        length = float(lengths[members].sum())
        if length >= LEAST_WALL_M:
            glazed = bool(np.average(glazing[members], weights=lengths[members]) > LEAST_GLAZED)
            innermost = float((segments[members] @ unit(angle + QUARTER)).max())
            span = along[members]
            walls.append(FloorWall(angle, float(offsets[index]), innermost, span.min(), span.max(), length, glazed))
    return tuple(sorted(walls, key=lambda wall: -wall.length))
