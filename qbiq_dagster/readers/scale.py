"""Whether a GeoJSON floor that states no unit can be in metres, by the sizes of the things in it."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import Shape
from qbiq_dagster.readers.quantities import METRES_PER_UNIT

# Each is more than offices have in metres, and less than they commonly have in feet.
MOST_COLUMN_M = 1.3
MOST_BAY_M = 17.0  # between one column and the next
MOST_CLEAR_SPAN_M = 45.0  # between walls, where no columns are shown
MOST_DOOR_M = 2.6
MOST_LIFT_M = 4.5
LEAST_REPEATS = 3


def check_metres(floor: Floor, shapes: Sequence[Shape]) -> None:
    if doubt := next(_doubts(floor, shapes), None):
        foot, area = METRES_PER_UNIT["ft"], floor.outline.area
        sentence = (
            f"its unit is not clear. In metres the floor is {area:,.0f} m², and {doubt}. "
            f"In feet it is {area * foot**2:,.0f} m²."
        )
        raise question("units_unclear", sentence, "units")


def _doubts(floor: Floor, shapes: Sequence[Shape]) -> Iterator[str]:
    # Columns in feet that have no kind are large enough to have been taken for cores.
    posts = [core for core in floor.cores if core.area < (MOST_COLUMN_M / METRES_PER_UNIT["ft"]) ** 2]
    are_alike = len(posts) > LEAST_REPEATS and np.ptp(shapely.area(posts)) < 0.05 * posts[0].area
    columns = np.array(floor.columns or (posts if are_alike else []), dtype=object)
    lifts = [each.geometry for each in shapes if each.kind == "map lift"]
    doors = [each.geometry.length for each in shapes if each.kind in ("map door", "room_door") and each.geometry.length]
    if len(floor.columns) and (width := _width(columns)) > MOST_COLUMN_M:
        yield f"its columns are {width:.1f} m thick"
    if len(columns) >= LEAST_REPEATS:
        middles = shapely.centroid(columns)
        gaps = shapely.STRtree(middles).query_nearest(middles, exclusive=True, return_distance=True)[1]
        if len(gaps) and (bay := np.median(gaps)) > MOST_BAY_M:
            yield f"its columns are {bay:.0f} m apart"
    if doors and (width := np.median(doors)) > MOST_DOOR_M:
        yield f"its doors are {width:.1f} m wide"
    if lifts and (width := _width(lifts)) > MOST_LIFT_M:
        yield f"its lifts are {width:.1f} m wide"
    if len(floor.columns) < LEAST_REPEATS and floor.free.area > MOST_CLEAR_SPAN_M**2:
        span = 2 * shapely.maximum_inscribed_circle(floor.free, 0.5).length
        if span > MOST_CLEAR_SPAN_M:
            yield f"spans {span:.0f} m with no column"


def _width(shapes: Sequence[shapely.Polygon] | np.ndarray) -> float:
    return float(2 * np.median(shapely.length(shapely.maximum_inscribed_circle(shapes))))
