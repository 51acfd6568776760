"""Which desks and spaces have daylight."""

import numpy as np
import shapely

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import OPEN_OFFICE
from qbiq_dagster.model.fitout import solids
from qbiq_dagster.model.floor import WINDOW_REACH_M
from qbiq_dagster.model.standards import DAYLIGHT_REACH_M


def daylit_desks(scene: Scene) -> Array:
    """Which pieces are open-plan desks within reach of a window, and in sight of it past no room, core or wall."""
    panes, rooms = scene.site.panes, shapely.STRtree(scene.spaces[scene.enclosed & ~scene.spaces_of(OPEN_OFFICE)])
    pane_points = shapely.get_coordinates(panes.geometries)
    screens = shapely.STRtree(solids([wall for wall in scene.layout.screens if not wall.glazed]))
    lit = np.zeros(len(scene.pieces), dtype=bool)

    def look(desk: Array, pane: Array) -> None:
        sights = shapely.linestrings(np.stack([scene.pieces.centre[desk], pane_points[pane]], axis=1))
        seen = ~shapely.intersects(scene.site.opaque, sights)
        seen[rooms.query(sights, predicate="intersects")[0]] = False
        seen[screens.query(sights, predicate="intersects")[0]] = False
        lit[desk[seen]] = True

    desks = np.flatnonzero(scene.is_open_desk)
    desk, pane = panes.query_nearest(scene.centres[desks], max_distance=DAYLIGHT_REACH_M, all_matches=False)
    look(desks[desk], pane)
    # Most desks see their nearest pane; only the rest need to try the others.
    shaded = desks[desk][~lit[desks[desk]]]
    desk, pane = panes.query(scene.centres[shaded], predicate="dwithin", distance=DAYLIGHT_REACH_M)
    look(shaded[desk], pane)
    return lit


def spaces_on_glass(scene: Scene) -> Array:
    """Which spaces touch a window."""
    return shapely.dwithin(scene.site.glass, scene.spaces, WINDOW_REACH_M - 0.001)
