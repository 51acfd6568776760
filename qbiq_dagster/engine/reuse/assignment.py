"""Gives built spaces to the brief's lines, exactly, so as to save the most building work."""

from collections.abc import Sequence

import numpy as np
import shapely
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import csr_array, vstack

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.engine.reuse.plots import TOUCH_M, BuiltPlot
from qbiq_dagster.geometry.arrays import clashes, shapes
from qbiq_dagster.geometry.shapes import Array, grown
from qbiq_dagster.model.catalogue import LOUNGE, PANTRY, RECEPTION, SPACES
from qbiq_dagster.model.floor import WINDOW_REACH_M
from qbiq_dagster.model.prices import DEFAULT_RATES
from qbiq_dagster.model.standards import MOST_ROOM_ASPECT

# In dollars at the built-in rates, whatever the job's own: only their ratios steer the search.
RATE = {item: rate.likely for item, rate in DEFAULT_RATES.items()}
WALL_M = (2 * RATE["solid_partition"] + RATE["glazed_partition"]) / 3
FLOOR_M2 = RATE["finishes"] + RATE["services"]
OFF_SIZE = 3000  # for each unit of the logarithm of its area over the aim
NO_WINDOW, WASTED_WINDOW = 4000, 600
NEW_PURPOSE = 2000  # for furniture that cannot be used again
NEW_TEAM = 500
FROM_ENTRANCE_M = 60  # for each metre, of a room for visitors
WALLED_IN = 0.6  # of the floor's price, for an open space in a room: any room is a better use of it
MOST_RECEPTION_M = 6.0  # from the entrance
OPEN_SIZES = (0.45, 2.1)  # of its aim, for an open space, whose type allows almost any
MOST_NODES = 200


def new_cost(required: Requirement) -> float:
    """Of building one from nothing, without its furniture."""
    walls = 2.5 * required.aim_m2**0.5 * WALL_M + RATE["glass_door"] + RATE["room_services"]
    return FLOOR_M2 * required.aim_m2 + walls * required.standard.enclosed


def savings(site: Site, plots: Sequence[BuiltPlot], lines: Sequence[Requirement], floor_m2: float) -> Array:
    """For each plot and line, against building anew; not a number where it will not do.

    `floor_m2` is the worth of each square metre that a space has beyond its aim, and that desks could have.
    """
    saved = np.full((len(plots), len(lines)), np.nan)
    entrances = shapely.multipoints(site.floor.entrances)
    for row, (space, is_whole, new_wall_m, is_furnished) in enumerate(plots):
        area, has_window = space.polygon.area, site.glass.dwithin(space.polygon, WINDOW_REACH_M - 0.001)
        corners = shapely.get_coordinates(space.polygon.oriented_envelope)[:3]
        short, long = sorted(np.hypot(*np.diff(corners, axis=0).T))
        at_entrance = entrances.dwithin(space.doors[0].opening if space.doors else space.polygon, MOST_RECEPTION_M)
        for column, required in enumerate(lines):
            its = required.standard
            wrong_light = its.window != "any" and has_window != (its.window == "window")
            if (
                not its.least_m2 <= area <= its.most_m2
                or not (
                    its.enclosed
                    or required.size_stated
                    or space.type == required.type == RECEPTION
                    or OPEN_SIZES[0] < area / required.aim_m2 < OPEN_SIZES[1]
                )
                or short < its.least_width_m - 0.01
                or (long > MOST_ROOM_ASPECT * short + 0.01 if space.enclosed else its.enclosed)
                or (wrong_light and required.window_stated)
                or (required.type == RECEPTION != space.type and not at_entrance)
                or not (is_whole or its.enclosed)
            ):
                continue
            work = 0.0
            if not is_whole:
                work = (
                    FLOOR_M2 * area
                    + WALL_M * new_wall_m
                    + RATE["glass_door"] * (not space.doors)
                    + RATE["room_services"]
                )
            elif space.type != required.type:
                work = RATE["finishes"] * area + NEW_PURPOSE * is_furnished * (
                    SPACES[space.type].purpose != its.purpose
                )
                work += WALLED_IN * FLOOR_M2 * required.aim_m2 * (not its.enclosed and required.type != RECEPTION)
            loss = OFF_SIZE * abs(np.log(area / required.aim_m2)) + floor_m2 * max(area - required.aim_m2, 0)
            loss += wrong_light * (NO_WINDOW if its.window == "window" else WASTED_WINDOW)
            loss += NEW_TEAM * (space.team != required.team)
            loss += FROM_ENTRANCE_M * its.visitors * entrances.distance(space.polygon)
            saved[row, column] = new_cost(required) - work - loss
    # The largest built lounge is the social hub, so with no pantry built, a new one takes its place.
    lounges = [row for row, (space, *_) in enumerate(plots) if space.type == LOUNGE and not space.enclosed]
    if lounges and any(line.type == PANTRY for line in lines) and all(plot.space.type != PANTRY for plot in plots):
        saved[max(lounges, key=lambda row: plots[row].space.polygon.area), [line.type != PANTRY for line in lines]] = (
            np.nan
        )
    return saved


def assign(plots: Sequence[BuiltPlot], lines: Sequence[Requirement], saved: Array) -> list[tuple[int, int]]:
    """Pairs of a plot and a line. No two of the plots overlap, and no line gets more than it asks for."""
    plot, line = np.nonzero(saved > 0)
    if not len(plot):
        return []
    choice = np.arange(len(plot))
    of_plot = csr_array((np.ones(len(plot)), (plot, choice)), shape=(len(plots), len(plot)))
    of_line = csr_array((np.ones(len(plot)), (line, choice)), shape=(len(lines), len(plot)))
    inner = grown(shapes(each.space.polygon for each in plots), -2 * TOUCH_M)
    one, other = clashes(inner, inner)
    most = np.r_[np.ones(len(plots) + len(one)), [required.count for required in lines]]
    limits = LinearConstraint(vstack([of_plot, of_plot[one] + of_plot[other], of_line]), ub=most)
    options = {"node_limit": MOST_NODES}
    chosen = milp(-saved[plot, line], constraints=limits, integrality=1, bounds=Bounds(0, 1), options=options).x > 0.5
    return list(zip(plot[chosen].tolist(), line[chosen].tolist()))
