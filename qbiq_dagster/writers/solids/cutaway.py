"""The cutaway as an SVG, seen from above at an angle and with no perspective.

Whatever is higher along a line of sight is nearer the eye, so the model is painted in level slices from the floor up.
"""

from collections.abc import Iterator
from itertools import groupby, pairwise
from math import cos, radians, sin
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.drawing.style import mixed
from qbiq_dagster.writers.solids.model import bodies_of, cut_away
from qbiq_dagster.writers.solids.prisms import IN_PLACE, Body, Prism

TURN, TILT = radians(28), radians(42)  # from square on, and above the level
SHADE, SHADOW = "#2b3446", "#2b344624"
DARKEST, SHADES = 0.32, 6  # the share of SHADE in a face turned from the light, and the steps up to that
SHADOW_FALL = np.array([0.42, 0.22])  # to the right and away from the eye, for each metre of height
FINISHES_M = 0.3  # all that is lower is floor
THINNEST_M = 0.05  # of a face of furniture that is drawn; a thinner one would not show
SLIGHT_M2 = 0.06  # in plan: a leg or a screen, which has no shadow, and on a vast floor is left out
SEAM_M = 0.03  # by which a slice laps the one below, so that no hairline shows


def cutaway_svg(drawing: Drawing) -> str:
    left, low, right, high = drawing.shell.inside
    eye = Frame(*drawing.shell.sheet.point((left + right) / 2, (low + high) / 2), drawing.shell.sheet.angle + TURN)
    solids = [_Solid(prism, body, eye) for body in _joined(cut_away(bodies_of(drawing))) for prism in body.prisms]
    standing = [solid for solid in solids if solid.high > FINISHES_M and not (solid.is_slight and drawing.is_vast)]
    paths = [path for solid in solids if solid.high <= FINISHES_M for path in _floor(solid)]
    paths.append((SHADOW, "".join(solid.shadow() for solid in standing)))
    levels = sorted({0.0, *(solid.high for solid in standing)})
    for bottom, top in pairwise(levels):
        paths += _sides([solid for solid in standing if solid.low < top <= solid.high], bottom, top)
        paths += ((solid.colour, solid.top()) for solid in standing if solid.high == top)

    corners = np.concatenate([_seen(solids[0].edges, z).reshape(-1, 2) for z in (solids[0].low, levels[-1])])
    view = "{:.0f} {:.0f} {:.0f} {:.0f}".format(*corners.min(axis=0) - 5, *np.ptp(corners, axis=0) + 10)
    runs = ((colour, "".join(path for _, path in run)) for colour, run in groupby(paths, lambda each: each[0]))
    drawn = "".join(f'<path d="{path}" {_paint(colour)}/>' for colour, path in runs if path)
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}">{drawn}</svg>'


def _paint(colour: str) -> str:
    return f'fill="{colour[:7]}"' + (f' fill-opacity="{int(colour[7:], 16) / 255:.2f}"' if colour[7:] else "")


def _joined(bodies: list[Body]) -> Iterator[Body]:
    """Walls that meet become one solid, so that no face inside them shows."""

    def whole(prism: Prism, body: Body) -> Prism:
        plan = shapely.union_all(shapely.polygons(body.placed(shapely.get_coordinates(prism.plan))), grid_size=0.002)
        return Prism(plan, prism.low, prism.high, prism.colour)

    for body in bodies:
        is_wall = body.places is not IN_PLACE and body.prisms[0].cut
        yield Body(body.name, tuple(whole(each, body) for each in body.prisms), IN_PLACE) if is_wall else body


def _seen(points: NDArray[Any], z: Any) -> NDArray[Any]:
    """In centimetres on the picture, with y down."""
    return 100 * np.stack([points[..., 0], -points[..., 1] * sin(TILT) - z * cos(TILT)], axis=-1)


def _rings(seen: NDArray[Any]) -> str:
    """From an array shaped (ring, corner, xy)."""
    return f"M{'%d %d ' * seen.shape[1]}Z" * len(seen) % tuple(np.rint(seen).astype(int).ravel().tolist())


class _Solid:
    """Every copy of one prism, in the eye's frame: x to the right and y away."""

    def __init__(self, prism: Prism, body: Body, eye: Frame) -> None:
        self.low, self.high, self.colour = prism.low, prism.high, prism.colour
        rings = shapely.get_rings(shapely.orient_polygons(prism.polygons))
        self.rings = [eye.to_local(body.placed(shapely.get_coordinates(ring)[:-1])) for ring in rings]
        self.is_slight = shapely.area(prism.polygons).sum() < SLIGHT_M2
        self.edges = eye.to_local(body.placed(prism.edges)).reshape(-1, 2, 2)
        least_m = 0.005 if body.places is IN_PLACE else THINNEST_M
        self.front = self.edges[self.edges[:, 1, 0] - self.edges[:, 0, 0] > least_m]

    def top(self) -> str:
        return "".join(_rings(_seen(rings, self.high)) for rings in self.rings)

    def shadow(self) -> str:
        """That of its top, and of its sides if it stands on the floor. All turn one way, and so fill as one."""
        if self.colour[7:] or self.low == self.high or self.is_slight:
            return ""
        fall = self.high * SHADOW_FALL
        if self.low:
            return "".join(_rings(_seen(rings + fall, 0)) for rings in self.rings)
        lee = self.edges[cross(self.edges[:, 1] - self.edges[:, 0], fall) < 0]
        return _rings(_seen(np.concatenate([lee[:, ::-1], lee + fall], axis=1), 0))


def _floor(solid: _Solid) -> list[tuple[str, str]]:
    return [*_sides([solid], solid.low, solid.high), (solid.colour, solid.top())]


def _sides(solids: list[_Solid], bottom: float, top: float) -> list[tuple[str, str]]:
    """The faces that look toward the eye in one slice. Of those that are parallel, the farthest comes first."""
    edges = np.concatenate([np.empty((0, 2, 2)), *(solid.front for solid in solids)])
    if not len(edges):
        return []
    owners = np.repeat(np.arange(len(solids)), [len(solid.front) for solid in solids])
    along = edges[:, 1] - edges[:, 0]
    along /= np.hypot(*along.T)[:, None]
    shades = np.rint((1 + along[:, 1]) / 2 * SHADES).astype(int)
    order = np.lexsort((owners, -np.round(cross(along, edges[:, 0]), 2), shades))
    feet = np.array([max(solid.low, bottom - SEAM_M * (not solid.colour[7:])) for solid in solids])[owners, None]
    faces = np.concatenate([_seen(edges, feet), _seen(edges[:, ::-1], top)], axis=1)[order]
    paints = [
        mixed(solid.colour, SHADE, DARKEST * (1 + shade) / (1 + SHADES)) + solid.colour[7:]
        for solid in solids
        for shade in range(SHADES + 1)
    ]
    numbers = (owners * (SHADES + 1) + shades)[order].tolist()
    return list(zip((paints[number] for number in numbers), _rings(faces).replace("Z", "Z|").split("|")))
