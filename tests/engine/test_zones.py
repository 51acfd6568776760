"""The furniture of receptions, pantries and lounges, in a zone beside a corridor."""

import numpy as np
import pytest
import shapely
from shapely import Point, box

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise.zones import Surroundings, furnish_zone
from qbiq_dagster.engine.programme import Requirement
from qbiq_dagster.geometry.shapes import Frame
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import footprints

CORRIDOR = box(-6, -1.6, 20, 0)


def furnished(name, width, depth, entrance=(-6, -0.8), rooms=(), columns=()):
    zone = box(0, 0, width, depth)
    floor = Floor(box(-6, -1.6, 20, depth), columns=columns, entrances=(Point(entrance),))
    around = Surroundings(site_of(floor), CORRIDOR, shapely.MultiPolygon(rooms))
    pieces = furnish_zone(around, Requirement(name, 1, SPACES[name], 0), Frame(0, 0, 0), zone, [])
    solids = footprints([piece for piece in pieces if piece.kind != "chair"])
    assert shapely.contains(zone, footprints(pieces)).all()
    assert shapely.union_all(solids).area == pytest.approx(shapely.area(solids).sum())
    return pieces


def between_rooms(width, depth):
    return box(-3, 0, 0, depth), box(width, 0, width + 3, depth)


def of_type(pieces, *types):
    return [piece for piece in pieces if piece.type in types]


@pytest.mark.parametrize(("width", "depth"), [(4.4, 4.4), (6.5, 3.4), (3.6, 6), (6, 6), (9, 4.4)])
@pytest.mark.parametrize("entrance", [(2, -1.6), (-2.5, -1.6), (7, -1.6)])
def test_the_receptionist_sees_the_entrance_and_there_are_four_seats_to_wait_on(width, depth, entrance):
    rooms = between_rooms(width, depth)[entrance[0] < 0 :][:1]
    pieces = furnished("reception", width, depth, entrance, rooms)
    (desk,), (chair,) = of_type(pieces, "reception_desk"), of_type(pieces, "task_chair")
    gaze, toward = np.subtract(desk[1:3], chair[1:3]), np.subtract(entrance, desk[1:3])
    assert np.hypot(*toward) <= 8 and gaze @ toward > 0.25 * np.hypot(*gaze) * np.hypot(*toward)
    assert not shapely.LineString([desk[1:3], entrance]).intersects(rooms[0])
    assert len(of_type(pieces, "armchair")) + sum(sofa.width // 0.65 for sofa in of_type(pieces, "sofa")) >= 4


def test_the_reception_desk_comes_forward_to_see_past_a_room():
    room = box(-3, 0, 0, 6)
    (desk,) = of_type(furnished("reception", 6, 6, (-2.5, -1.6), [room]), "reception_desk")
    assert not shapely.LineString([desk[1:3], (-2.5, -1.6)]).intersects(room.buffer(-0.01))


def test_a_large_pantry_gathers_round_a_kitchen_on_its_one_solid_wall_whatever_the_columns():
    pieces = furnished("pantry", 11, 8, rooms=[box(11, 0, 14, 8)], columns=(box(8.9, 7, 9.3, 7.4),))
    (kitchen,), (island,) = of_type(pieces, "kitchen"), of_type(pieces, "island")
    assert kitchen.x > 10.6 and np.hypot(kitchen.x - island.x, kitchen.y - island.y) < 2
    assert of_type(pieces, "high_table") and sum(piece.kind == "chair" for piece in pieces) >= 88 / 2.8


@pytest.mark.parametrize("name", ["lounge", "reception", "pantry"])
@pytest.mark.parametrize(("width", "depth"), [(3.3, 7), (3.9, 9), (4.3, 6.5), (7, 4)])
def test_no_corner_of_a_zone_between_rooms_is_walled_off(name, width, depth):
    pieces = furnished(name, width, depth, (width / 2, -1.6), between_rooms(width, depth))
    solids = shapely.union_all(footprints([piece for piece in pieces if piece.kind != "chair"]))
    middles = shapely.get_parts((box(0.05, -1, width - 0.05, depth) - solids).buffer(-0.4))
    pockets = [part.buffer(0.4, join_style="mitre").area for part in middles if not part.intersects(CORRIDOR)]
    assert max(pockets, default=0) < 2
