"""The parts of a floor where a new space is likeliest to fit. Looking only there is ten times as quick."""

from collections.abc import Callable, Iterator

import numpy as np
import shapely
from scipy import ndimage

from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.revise.draft import Draft
from qbiq_dagster.engine.revise.plots import Wanted
from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.geometry.grid import Grid
from qbiq_dagster.geometry.segments import norm
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import BOOTH

CELL_M = 0.5
AROUND_M = 2.5  # beyond a space's own size, for it to slide about in
# Merits, where floor that is wholly vacant has 1.
UNDER_DESKS = 0.35
FROM_CORRIDOR_M, FROM_WALL_M, FROM_WANTED = 0.08, 0.12, 0.06  # for each metre; the last times its own loss
WRONG_LIGHT, BUNCHED, WHIM = 0.25, 0.25, 0.15
AT_ENTRANCE, HALL_M = 0.4, 11.0  # what a visitor first sees is left open
BUNCHED_M, BOOTHS_TOGETHER = 8.0, 3


def vacancies(
    draft: Draft,
    required: Requirement,
    wanted: Wanted,
    walks_m: Callable[[Array], Array],
    random: np.random.Generator | None,
) -> Iterator[shapely.Polygon]:
    """Best first, and each apart from those before it."""
    site, spaces, side_m = draft.site, draft.plan.spaces, wanted.areas_m2[0] ** 0.5
    grid = Grid.over(site.floor.outline, CELL_M)
    shape, centres = (grid.rows, grid.columns), grid.centres(np.arange(grid.size))

    def beyond_m(cells: Array) -> Array:
        """How far a space about each cell would stand from the nearest of these."""
        return np.maximum(ndimage.distance_transform_edt(~cells.reshape(shape)).ravel() * CELL_M - 0.6 * side_m, 0)

    floor, corridors = grid.inside(site.planned), grid.inside(shapes(draft.plan.corridors))
    vacant = floor & ~corridors & ~grid.inside(shapes(space.polygon for space in spaces))
    worth = vacant * np.where(grid.inside(draft.stations), UNDER_DESKS, 1.0)
    merit = ndimage.uniform_filter(worth.reshape(shape), max(round(side_m / CELL_M), 2)).ravel()
    merit[vacant] -= FROM_CORRIDOR_M * np.maximum(walks_m(centres[vacant]) - 0.6 * side_m, 0)
    merit -= FROM_WALL_M * beyond_m(~floor | grid.inside(shapes(space.polygon for space in spaces if space.enclosed)))
    if (window := required.standard.window) != "any":
        merit[vacant] -= WRONG_LIGHT * (site.on_glass(centres[vacant], 0.8 * side_m) != (window == "window"))
    others = [space.polygon.centroid.coords[0] for space in spaces if space.type == required.type]
    if required.type == BOOTH and len(others) % BOOTHS_TOGETHER:
        merit += BUNCHED * (norm(centres - others[-1]) < AROUND_M)
    elif required.standard.siting.spread_loss:
        merit -= BUNCHED / 2 * sum(np.exp(-norm(centres - other) / BUNCHED_M) for other in others)
    if required.standard.enclosed and not required.standard.visitors:
        merit -= AT_ENTRANCE * shapely.dwithin(
            shapely.multipoints(site.floor.entrances), shapely.points(centres), HALL_M
        )
    if wanted.near:
        merit -= FROM_WANTED * wanted.distance_loss * norm(centres - wanted.near.centroid.coords[0])
    if random:
        merit += WHIM * np.sin(centres @ random.normal(0, 0.2, 2) + random.uniform(0, 7))
    merit[~vacant] = -np.inf
    while np.isfinite(merit.max()):
        centre = centres[merit.argmax()]
        merit[norm(centres - centre) < side_m / 2 + AROUND_M] = -np.inf
        yield shapely.Point(centre).buffer(side_m / 2 + AROUND_M, quad_segs=2)
