"""A floor with the fit-out of its drawing."""

from dataclasses import replace

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import FitOut, along_rooms, length_m
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.readers.cad.sketch import Sketch
from qbiq_dagster.readers.fitout.furniture import find_furniture
from qbiq_dagster.readers.fitout.mouths import with_doors_in_reach
from qbiq_dagster.readers.fitout.rooms import find_cells, with_doors_assumed
from qbiq_dagster.readers.fitout.uses import find_spaces
from qbiq_dagster.readers.fitout.walls import find_walls


def with_drawn_fit_out(floor: Floor, sketch: Sketch, fixed: bool) -> Floor:
    built, pieces = find_walls(sketch, floor), find_furniture(sketch, floor)
    if not built.walls and not any(piece.kind == "desk" for piece in pieces):
        return floor
    built, doorless = with_doors_assumed(built, floor)
    spaces, guesses = find_spaces(find_cells(built, sketch, floor), pieces, sketch, floor)
    rooms = [space.polygon for space in spaces if space.enclosed]
    layout = Layout((), tuple(spaces), tuple(pieces), screens=along_rooms(built.walls, rooms)[1])
    desks = sum(piece.kind == "desk" for piece in pieces)
    sentence = (
        f"The drawing's fit-out is read as {length_m(built.walls):,.0f} m of partitions, {len(rooms)} rooms and "
        f"{desks} desks. Furniture is known only by its shape, so some may be missed."
    )
    findings = [Finding("assumption", "fit_out_read", sentence, setting="layers"), *doorless, *guesses]
    fit_out = FitOut(layout, *built, fixed)
    return replace(with_doors_in_reach(floor.noting(*findings), fit_out), fit_out=fit_out)
