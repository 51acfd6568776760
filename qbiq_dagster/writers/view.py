"""What the viewers in `scripts` show of a layout, as data for JSON. Points are in the floor's metres."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.drawing.legend import keys
from qbiq_dagster.writers.drawing.margin import plan_margin
from qbiq_dagster.writers.drawing.plan import Drawing, draw_entry
from qbiq_dagster.writers.drawing.shell import draw_shell
from qbiq_dagster.writers.names import legible, space_and_spare_polygons, space_names, space_sides
from qbiq_dagster.writers.solids import cutaway
from qbiq_dagster.writers.solids.model import bodies_of, cut_away
from qbiq_dagster.writers.solids.prisms import Prism
from qbiq_dagster.writers.svg import floor_matrix, svg_element
from qbiq_dagster.writers.units import Units

SCRIPTS = Path(__file__).parent / "scripts"  # ES modules and their styles, to serve as they are


def layout_view(results: Results, entry: Entry, units: Units, drawing: Drawing | None = None) -> dict[str, Any]:
    """For the `show` of a PlanViewer or a ModelViewer. Give the `drawing` if it has overlays of your own."""
    alternative, drawing = entry.alternative, drawing or draw_entry(results, entry, units)
    desks = [
        piece for piece in alternative.layout.pieces if piece.type == "desk" and piece.desk in alternative.open_desks
    ]
    places = np.round([desk[1:6] for desk in desks], 3).tolist()
    names = {team: look.name for team, look in drawing.teams.items()}
    return _view(drawing, units) | {
        "spaces": list(_spaces(alternative, units)),
        "desks": [(desk.desk, *place, desk.team and names[desk.team]) for desk, place in zip(desks, places)],
        "model": _model(drawing),
    }


def floor_view(floor: Floor, units: Units) -> dict[str, Any]:
    """For the `show` of a PlanViewer: an empty floor, on its own axes."""
    return _view(Drawing(draw_shell(floor)), units) | {"spaces": [], "desks": []}


def _view(drawing: Drawing, units: Units) -> dict[str, Any]:
    every = keys(drawing, *drawing.overlays)
    layers = {name: {look.key for look, _ in marks} for name, marks in drawing.overlays.items()}
    layers["plan"] = {key.text for key in every}.difference(*layers.values())
    return {
        "svg": svg_element(drawing, plan_margin(drawing.shell, units), drawing.overlays, prefix="piece-"),
        "matrix": floor_matrix(drawing.shell),
        "legends": {name: [key._asdict() for key in every if key.text in texts] for name, texts in layers.items()},
        "tags": "; ".join(drawing.tag_key),
        "teams": {look.name: look.colour for look in drawing.teams.values()},
    }


def _spaces(alternative: Alternative, units: Units) -> Iterator[dict[str, Any]]:
    layout = alternative.layout
    polygons = space_and_spare_polygons(layout)
    rings = shapely.get_exterior_ring(polygons)
    corners, ends = (
        shapely.get_coordinates(rings).round(3).tolist(),
        shapely.get_num_coordinates(rings).cumsum().tolist(),
    )
    outlines = (
        {"area": units.text("m2_fine", area), "ring": corners[start : end - 1]}
        for area, start, end in zip(shapely.area(polygons).tolist(), [0, *ends], ends)
    )
    for space, name, seats, sides in zip(
        layout.spaces, space_names(layout), alternative.space_seats, space_sides(layout)
    ):
        about = {"kind": "room" if space.enclosed else "zone", "id": space.id, "tag": name.tag, "type": space.type}
        told = {"name": name.full, "size": units.sides(*sides), "seats": int(seats)}
        yield about | told | {"team": space.team and legible(space.team)} | next(outlines)
    for number, spare in enumerate(layout.spare, 1):
        yield {"kind": "spare", "id": f"spare-{number}", "name": "Spare floor", "desks": spare.desks} | next(outlines)


def _thousandths(values: Any) -> list[int]:
    return np.rint(1000 * values).astype(np.int64).ravel().tolist()


@lru_cache(maxsize=2048)
def _prism(prism: Prism) -> dict[str, Any]:
    plan = {"triangles": _thousandths(prism.triangles), "edges": _thousandths(prism.edges)}
    return {"colour": prism.colour, "low": prism.low, "high": prism.high} | plan


def _model(drawing: Drawing) -> dict[str, Any]:
    """The cutaway, seen and lit as in the PDF. Its long lists are flat, and in thousandths."""
    left, low, right, high = drawing.shell.inside
    return {
        "centre": drawing.shell.sheet.point((left + right) / 2, (low + high) / 2),
        "turn": drawing.shell.sheet.angle + cutaway.TURN,
        "tilt": cutaway.TILT,
        "shadow": cutaway.SHADOW_FALL.tolist(),
        "bodies": [
            {"prisms": [_prism(prism) for prism in body.prisms], "places": _thousandths(body.places)}
            for body in cut_away(bodies_of(drawing))
        ],
    }
