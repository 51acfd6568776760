"""What a visitor meets on the way in, and which desks the open spaces disturb."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from qbiq_dagster.assess.scene import SEAM_M, Scene
from qbiq_dagster.geometry.arrays import shapes
from qbiq_dagster.geometry.segments import dot, norm
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.geometry.walks import CELL_M, Walkways, route
from qbiq_dagster.model.catalogue import LOUNGE, PANTRY, RECEPTION
from qbiq_dagster.model.standards import EARSHOT_M, PASSING_M

GREETING_M = 8.0
LEAST_FACING = 0.26  # the cosine of 75°: further round than that, the receptionist must turn to see the door
FRONT_DOOR_M = 6.0
DOORWAY_M = 0.45  # the entrance is seen when any of it is, and its point may lie in the wall
STEP_M = 0.4  # between the points that stand for a line
STEP_SLACK_M = 0.05  # by which those points may be further off than the line


def _entrances(scene: Scene) -> Array:
    return shapely.get_coordinates(shapes(scene.site.floor.entrances))


def _sees_entrance(scene: Scene, points: Array, entrance: Array) -> Array:
    away = points - entrance
    return scene.in_sight(points, entrance + away * (DOORWAY_M / np.maximum(norm(away), DOORWAY_M))[:, None])


def _points_along(lines: Array) -> Array:
    return shapely.get_coordinates(shapely.segmentize(lines, STEP_M))


def _open(scene: Scene, *types: str) -> Array:
    return scene.spaces[scene.spaces_of(*types) & ~scene.enclosed]


def greeted(scene: Scene) -> int | None:
    """1 if a reception desk is within 8 m of an entrance, in sight of it, and turned toward it."""
    if not scene.spaces_of(RECEPTION).any():
        return None
    counters, chairs = scene.pieces[scene.pieces_of("reception_desk")], scene.pieces.centre[scene.is_chair]
    if not len(counters) or not len(chairs):
        return 0
    behind = chairs[KDTree(chairs).query(counters.centre)[1]]
    ahead = counters.across * np.sign(dot(counters.across, counters.centre - behind))[:, None]
    for entrance in _entrances(scene):
        to_door = entrance - counters.centre
        is_near = norm(to_door) - counters.half[:, 1] <= GREETING_M  # from its front
        is_turned = dot(ahead, to_door) > LEAST_FACING * norm(to_door)
        if _sees_entrance(scene, counters.centre[is_near & is_turned], entrance).any():
            return 1
    return 0


def pantry_at_door(scene: Scene) -> int:
    """1 if any of an open pantry is in sight within 6 m of an entrance."""
    edge, reach_m = _points_along(_open(scene, PANTRY)), FRONT_DOOR_M + DOORWAY_M + STEP_SLACK_M
    return int(any(_sees_entrance(scene, edge[norm(edge - door) <= reach_m], door).any() for door in _entrances(scene)))


def visitor_routes(scene: Scene) -> Array:
    """The shortest way from an entrance to each room for visitors, by corridors, receptions and lounges.

    To a room that none of these leads to, it is the shortest over any floor."""
    rooms = np.flatnonzero([space.visitors and space.enclosed for space in scene.layout.spaces])
    if not len(rooms):
        return shapes([])
    public = shapely.union_all(grown(np.r_[scene.corridors, scene.spaces[scene.spaces_of(RECEPTION, LOUNGE)]], SEAM_M))
    # A cell is walked if it holds any of the region, so the region is drawn in to keep the routes out of the walls.
    ways = Walkways(scene.site.walk_grid, grown(public, -CELL_M / 2))
    routes = _routes(scene, ways, rooms) if len(ways.cells) else {}
    rest = np.setdiff1d(rooms, list(routes))
    return shapes((routes | (_routes(scene, scene.walkways, rest) if len(rest) else {})).values())


def _routes(scene: Scene, ways: Walkways, rooms: Array) -> dict[int, shapely.LineString]:
    entrances, doors = ways.snap(_entrances(scene)).found, ways.snap(scene.doors.mean(axis=1))
    if not len(entrances.node):
        return {}
    to_entrance, onward = ways.towards(entrances)
    walks, routes = doors.walks(to_entrance), {}
    for room in rooms.tolist():
        door = np.where(scene.door_space == room, walks, np.inf).argmin()
        if scene.door_space[door] == room and np.isfinite(walks[door]):
            steps = ways.points(route(onward, doors.node[door]))
            start = entrances.points[norm(entrances.points - steps[-1]).argmin()]
            routes[room] = shapely.LineString([doors.points[door], *steps, start]).simplify(CELL_M / 2)
    return routes


def _desks_in_sight(scene: Scene, lines: Array, within_m: float) -> int:
    desks, points = scene.pieces.centre[scene.is_open_desk], _points_along(lines)
    pairs = KDTree(desks).sparse_distance_matrix(KDTree(points), within_m + STEP_SLACK_M, output_type="ndarray")
    return len(np.unique(pairs["i"][scene.in_sight(desks[pairs["i"]], points[pairs["j"]])]))


def visitor_desks(scene: Scene, routes: Array) -> int:
    """Open-plan desks in sight within 3 m of the visitors' routes."""
    return _desks_in_sight(scene, routes, PASSING_M)


def noisy_desks(scene: Scene) -> float:
    """The share of open-plan desks in sight within 2.5 m of an open pantry or reception."""
    return _desks_in_sight(scene, _open(scene, PANTRY, RECEPTION), EARSHOT_M) / max(1, int(scene.is_open_desk.sum()))
