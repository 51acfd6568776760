"""The lines that benches grow from: the facade first, then the corridors, then blind walls."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely
from shapely import Polygon
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.subplans import Subplan
from qbiq_dagster.geometry.curves import CurvedFrame
from qbiq_dagster.geometry.segments import angles_of, lengths_of, rings_of, turn_between, unit
from qbiq_dagster.geometry.shapes import Array, Frame, grown

STEP_M = 0.1
PIER_M = 0.7  # half the width of the widest pier that a baseline passes behind
LEAST_BASELINE_M = 2.6
MOST_SIDES = 4
CURVE_TURN, CURVE_CHORD_M = math.radians(26), 9.5  # a sharper turn, or a longer side, is a corner and no curve
BEHIND_PIERS_M = 1.6  # the glass may lie this far from a baseline
FACADE_SHARE = 0.25  # of a wall that is glazed, for benches to grow from it first
LENGTH_SWAY = (0.8, 1.2)  # so that either of two like facades may take the corner


@dataclass(frozen=True)
class Baseline:
    """Points a step apart, each with the direction of the baseline there. The floor is on its left."""

    points: Array
    angles: Array
    glazed: Array
    on_corridor: bool = False

    @cached_property
    def curved(self) -> bool:
        return bool(np.ptp(self.angles) > 1e-9)

    @cached_property
    def normals(self) -> Array:
        return unit(self.angles + math.pi / 2)

    def _at(self, steps: Array) -> tuple[Array, Array, Array]:
        index = np.arange(len(self.angles))
        x, y, angle = (np.interp(steps, index, each) for each in (*self.points.T, self.angles))
        return x, y, angle

    def frame(self, step: float) -> Frame:
        return Frame(*map(float, self._at(np.array(step))))

    def tightened(self, depths: Array) -> "Baseline":
        """With its steps a full step apart at the given depths too, where a curve makes benches converge."""
        shrunk = np.clip(STEP_M - np.diff(self.angles) * depths[1:], 0.01, STEP_M)
        travelled = np.concatenate([[0], np.cumsum(shrunk)])
        steps = np.interp(np.arange(0, travelled[-1], STEP_M), travelled, np.arange(len(travelled)))
        x, y, angles = self._at(steps)
        return Baseline(np.stack([x, y], axis=1), angles, self.glazed[steps.astype(int)])


def _chains(segments: Array) -> Iterator[Array]:
    """A ring's segments, grouped into straight walls and smooth curves."""
    angles, lengths = angles_of(segments), lengths_of(segments)
    before = np.arange(len(segments)) - 1
    turns = np.abs(turn_between(angles[before], angles))
    breaks = np.flatnonzero((turns > CURVE_TURN) | (np.maximum(lengths, lengths[before]) > CURVE_CHORD_M))
    shift = breaks[0] if len(breaks) else 0
    yield from np.split(np.roll(segments, -shift, axis=0), breaks[1:] - shift)


def _baseline(site: Site, chain: Array) -> Baseline:
    lengths = lengths_of(chain)
    ends = np.concatenate([[0], np.cumsum(lengths)])
    along = np.arange(0.012, ends[-1], STEP_M)
    corners = np.concatenate([chain[:, 0], chain[-1:, 1]])
    points = np.stack([np.interp(along, ends, axis) for axis in corners.T], axis=1)
    angles = np.interp(along, ends[1:] - lengths / 2, np.unwrap(angles_of(chain)))
    return Baseline(points, angles, site.on_glass(points, BEHIND_PIERS_M))


@lru_cache(maxsize=2)
def _wall_baselines(site: Site) -> list[Baseline]:
    plain = grown(grown(site.planned, PIER_M), -PIER_M).simplify(0.1)
    chains = [chain for ring in rings_of(plain) for chain in _chains(ring)]
    return [_baseline(site, chain) for chain in chains if lengths_of(chain).sum() > LEAST_BASELINE_M]


def baselines_round(site: Site, region: Polygon, corridors: BaseGeometry) -> list[Baseline]:
    """The longest sides of some open floor."""
    chains = sorted(_chains(rings_of(region.simplify(STEP_M / 2))[0]), key=lambda chain: -lengths_of(chain).sum())
    sides = [_baseline(site, chain) for chain in chains[:MOST_SIDES] if lengths_of(chain).sum() > LEAST_BASELINE_M]
    middles = shapely.points([side.points[len(side.points) // 2] for side in sides]) if sides else []
    return [replace(side, on_corridor=corridors.dwithin(middle, STEP_M)) for side, middle in zip(sides, middles)]


def baselines_of(
    site: Site, subplans: Sequence[Subplan], random: np.random.Generator
) -> tuple[list[Baseline], list[Baseline]]:
    """Two orders in which baselines may take their share of the open floor.

    From the facade, benches turn with it. From the corridors they stay parallel, which seats more on a tight curve.
    """
    walls = sorted(
        _wall_baselines(site),
        key=lambda baseline: -(baseline.glazed.sum() or len(baseline.glazed)) * random.uniform(*LENGTH_SWAY),
    )
    fronts = []
    for subplan in sorted(subplans, key=lambda subplan: -subplan.frontage_m):
        along = np.arange(subplan.outline.bounds[0] + 0.012, subplan.outline.bounds[2], STEP_M)
        points = subplan.frame.to_floor(np.stack([along, np.zeros_like(along)], axis=1))
        frame = subplan.frame
        angles = frame.angles_at(along) if isinstance(frame, CurvedFrame) else np.full(len(along), frame.angle)
        fronts.append(Baseline(points, angles, np.zeros(len(along), dtype=bool), True))
    facades = [baseline for baseline in walls if baseline.glazed.mean() > FACADE_SHARE]
    blind = [baseline for baseline in walls if baseline.glazed.mean() <= FACADE_SHARE]
    return facades + fronts + blind, fronts + facades + blind
