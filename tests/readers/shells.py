"""Any floor drawn as a leasing plan draws it, all on one layer, so that the floor is the right answer."""

import numpy as np
import shapely

from qbiq_dagster.geometry.segments import angles_of, edges_of
from qbiq_dagster.geometry.shapes import Box, Frame, grown
from qbiq_dagster.readers.cad.linework import Linework, Mark

LEAF_M = 0.9


def drawn(floor, outer_wall_m=0.3, core_wall_m=0.2):
    """Walls are pairs of lines, and glass a third between them. Behind its doors, a core has stairs and lifts."""
    cores = shapely.union_all(floor.cores).intersection(floor.outline)
    inside = grown(cores.union(grown(floor.outline, 1).difference(floor.outline)), -core_wall_m).intersection(cores)
    outer = grown(floor.outline, outer_wall_m).difference(floor.outline)
    walls, gaps, lines = [outer, cores.difference(inside), *floor.walls], [], list(shapely.boundary(floor.columns))
    for door in floor.doors:
        frame = _facing(door, floor.free)
        gaps.append(frame.rectangle(Box(-LEAF_M / 2, -outer_wall_m - 0.01, LEAF_M / 2, 0.01)))
        turn = np.linspace(0, np.pi / 2, 9)
        arc = np.column_stack([LEAF_M * (np.cos(turn) - 0.5), -LEAF_M * np.sin(turn) - core_wall_m])
        lines += list(
            frame.placed([shapely.LineString(arc), shapely.LineString([arc[-1], (-LEAF_M / 2, -core_wall_m)])])
        )
        if not cores.contains(shapely.Point(frame.point(0, -2))):
            continue
        room = frame.rectangle(Box(-1.3, -5.4, 1.3, 0))
        walls.append(grown(room, core_wall_m).difference(room).intersection(cores))
        if door in floor.exits:
            treads = [
                [(x, -1.5 - 0.28 * step), (x + 1.2, -1.5 - 0.28 * step)] for step in range(9) for x in (-1.25, 0.05)
            ]
            lines += list(shapely.intersection(frame.placed(shapely.linestrings(treads)), inside))
        elif door in floor.entrances:
            for lift in (frame.rectangle(Box(x, -2.6, x + 2, -0.6)) for x in (-3.6, 1.6)):
                corners = np.array(lift.exterior.coords)
                lines += [lift.exterior, *shapely.linestrings([corners[[0, 2]], corners[[1, 3]]])] * inside.contains(
                    lift
                )
    glass = grown(floor.outline, outer_wall_m / 2).boundary
    lines.append(
        glass.intersection(floor.glass.buffer(outer_wall_m, cap_style="flat")).difference(shapely.union_all(gaps))
    )
    lines.append(shapely.union_all(walls).difference(shapely.union_all(gaps)).boundary)
    return Linework(marks_of(lines), [], "m")


def marks_of(lines, layer="0"):
    return [Mark(shapely.get_coordinates(line), layer) for line in shapely.get_parts(lines) if line.length]


def _facing(door, free):
    """Axes at the door, with the floor on the side of positive y."""
    edges = edges_of(free)
    nearest = shapely.distance(door, shapely.linestrings(edges)).argmin()
    return Frame(door.x, door.y, angles_of(edges)[nearest])
