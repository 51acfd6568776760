"""What the viewers in `scripts` show of a layout, as data for JSON. Points are in the floor's metres."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely

from qbiq_dagster.model.alternative import Alternative
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers.drawing.legend import keys, scale_bar
from qbiq_dagster.writers.drawing.plan import Drawing, draw_plan
from qbiq_dagster.writers.drawing.shell import draw_shell
from qbiq_dagster.writers.names import legible, space_names
from qbiq_dagster.writers.svg import floor_matrix, svg_element
from qbiq_dagster.writers.units import Units

SCRIPTS = Path(__file__).parent / "scripts"  # ES modules and their styles, to serve as they are


def layout_view(results: Results, entry: Entry, units: Units, drawing: Drawing | None = None) -> dict[str, Any]:
    """For `PlanViewer.show`. Give the `drawing` if it is already made, or has overlays of your own."""
    alternative = entry.alternative
    desks = [
        (piece.desk, round(piece.x, 3), round(piece.y, 3), piece.width, piece.depth, round(piece.angle, 4), piece.team)
        for piece in alternative.layout.pieces
        if piece.type == "desk" and piece.desk in alternative.open_desks
    ]
    view = _view(drawing or draw_plan(results.floor, alternative, units), units)
    return view | {"spaces": list(_spaces(alternative, units)), "desks": desks}


def floor_view(floor: Floor, units: Units) -> dict[str, Any]:
    """The same for an empty floor."""
    return _view(Drawing(draw_shell(floor)), units) | {"spaces": [], "desks": []}


def _view(drawing: Drawing, units: Units) -> dict[str, Any]:
    plain = keys(drawing)
    layers = {name: [key for key in keys(drawing, name) if key not in plain] for name in drawing.overlays}
    return {
        "svg": svg_element(drawing, scale_bar(drawing.shell, units), drawing.overlays, prefix="piece-"),
        "matrix": floor_matrix(drawing.shell),
        "legends": {name: [key._asdict() for key in its] for name, its in ({"plan": plain} | layers).items()},
        "tags": "; ".join(drawing.tag_key),
        "teams": {},
    }


def _spaces(alternative: Alternative, units: Units) -> Iterator[dict[str, Any]]:
    def outline(polygon: shapely.Polygon) -> dict[str, Any]:
        ring = shapely.get_coordinates(polygon.exterior)[:-1].round(3).tolist()
        return {"area": units.text("m2_fine", polygon.area), "ring": ring}

    layout = alternative.layout
    for space, name, seats in zip(layout.spaces, space_names(layout), alternative.space_seats):
        about = {"kind": "room" if space.enclosed else "zone", "id": space.id, "tag": name.tag, "type": space.type}
        team = space.team and legible(space.team)
        yield about | {"name": name.full, "seats": int(seats), "team": team} | outline(space.polygon)
    for number, spare in enumerate(layout.spare, 1):
        about = {"kind": "spare", "id": f"spare-{number}", "name": "Spare floor"}
        yield about | {"desks": spare.desks} | outline(spare.polygon)
