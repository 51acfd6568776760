from dataclasses import replace
from itertools import combinations
from uuid import uuid4
from xml.etree import ElementTree

import pytest
import shapely
from shapely import LineString, Point, Polygon, affinity, box

from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import PIECE_KINDS, Door, Layout, Piece, Space, sofa_seats
from qbiq_dagster.writers import Units, plan_svg, scheme_svg
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.labels import label_box
from qbiq_dagster.writers.drawing.margin import plan_margin, scale_bar
from qbiq_dagster.writers.drawing.plan import draw_plan
from qbiq_dagster.writers.drawing.shell import draw_shell
from qbiq_dagster.writers.drawing.symbols import Symbol, outlines
from qbiq_dagster.writers.names import space_names
from tests.writers.plans import NAME

SVG = "{http://www.w3.org/2000/svg}"
FLOOR = Floor(box(0, 0, 60, 40), entrances=(Point(0, 5),))


def room(space_type, polygon, doors=(), label=None):
    return Space(str(uuid4()), space_type, polygon, True, label or SPACES[space_type].label, doors=doors)


@pytest.fixture
def holding(results):
    """Makes an alternative of one space, with no walls and with its escape route far off."""
    first = results.entries[0].alternative
    route = LineString([(50, 30), (55, 30)])
    return lambda space, *pieces: replace(first, layout=Layout((), (space,), pieces), partitions=(), worst_route=route)


@pytest.mark.parametrize("units", ["metric", "imperial"])
def test_every_space_has_a_label_that_touches_nothing(results, units):
    for entry in results.entries:
        layout = entry.alternative.layout
        drawing = draw_plan(results.floor, entry.alternative, Units(units))
        boxes = [label_box(label) for label in (*drawing.labels, *drawing.shell.labels)]
        drawn = [
            *layout.footprints,
            entry.alternative.worst_route,
            *(Polygon(door[:3]) for door in drawing.doors),
        ]
        drawn += [
            part for shapes in (*drawing.walls, *drawing.shell.over) for part in shapely.get_parts(shapes.geometry)
        ]
        assert not shapely.STRtree(drawn).query(boxes, "intersects").size
        assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
        assert all(shapely.contains(space.polygon, boxes).any() for space in layout.spaces)


def test_a_label_stays_inside_a_room_that_is_not_a_rectangle(holding):
    ell = box(10, 10, 18, 18).difference(box(12, 12, 18, 18))
    labels = draw_plan(FLOOR, holding(room("storage", ell)), Units()).labels
    assert [label.text for label in labels] == ["Storage", "28.0 m²"]
    assert all(ell.contains(label_box(label)) for label in labels)


def test_a_full_room_gets_its_tag_beside_it_and_a_line_in_the_key(holding):
    booth = room("phone_booth", box(10, 10, 11.2, 11.5), label="Quiet call")
    drawing = draw_plan(FLOOR, holding(booth, Piece("worktop", 10.6, 10.75, 1.0, 1.3)), Units())
    (label,) = drawing.labels
    assert label.text == "B1"
    assert 0 < label_box(label).distance(booth.polygon) < 1
    assert drawing.tag_key == ["B1: Quiet call"]


@pytest.mark.parametrize("door", [[(10.1, 10), (11, 10)], [(11, 10), (10.1, 10)]])
@pytest.mark.parametrize(("swing", "tip_y"), [("in", 10.9), ("out", 9.1)])
def test_a_door_is_drawn_the_way_it_swings(holding, door, swing, tip_y):
    plan = holding(room("office", box(10, 10, 13, 14), (Door(LineString(door), swing),)))
    assert draw_plan(FLOOR, plan, Units()).doors[0].tip == pytest.approx((door[0][0], tip_y))


def test_walls_have_their_thickness_and_leave_the_doors_open(results):
    alternative = results.entries[0].alternative
    drawing = draw_plan(results.floor, alternative, Units())
    walls = shapely.union_all([body for shapes in drawing.walls for body in shapes.geometry])
    priced_m = alternative.quantities["solid_partition"] + alternative.quantities["glazed_partition"]
    assert walls.area == pytest.approx(0.1 * priced_m, rel=0.02)
    assert all(walls.intersection(room.doors[0].opening).length < 1e-6 for room in alternative.layout.rooms)


@pytest.mark.parametrize("piece_type", PIECE_KINDS)
def test_every_piece_has_a_symbol_within_its_footprint(piece_type):
    points = [point for outline in outlines(Symbol(piece_type, 1800, 700)) for point in outline.points]
    assert points
    assert all(abs(x) <= 0.9 + 1e-9 and abs(y) <= 0.35 + 1e-9 for x, y, _ in points)


@pytest.mark.parametrize("length_mm", range(800, 3300, 100))
def test_a_sofa_is_drawn_with_the_seats_that_are_counted(length_mm):
    cushions = [each for each in outlines(Symbol("sofa", length_mm, 800)) if each.style == style.SEAT]
    assert len(cushions) == sofa_seats(length_mm / 1000)


def test_every_type_of_space_has_a_colour_and_its_own_code():
    assert set(style.USE_OF_TYPE) == set(SPACES)
    assert len({each.code for each in SPACES.values()}) == len(SPACES)


@pytest.mark.parametrize(("units", "metres"), [("metric", 1), ("imperial", 0.3048)])
def test_the_scale_bar_is_as_long_as_it_says(units, metres):
    bar = scale_bar(draw_shell(FLOOR), Units(units))
    left, _, right, _ = shapely.total_bounds([shapes.geometry for shapes in bar.shapes])
    assert right - left == pytest.approx(float(bar.labels[-2].text) * metres)


def test_the_svg_holds_every_piece_and_keeps_names_as_text(results, exported):
    root = ElementTree.parse(exported("svg", 4)).getroot()
    texts = [text.text for text in root.iter(f"{SVG}text")]
    assert len(list(root.iter(f"{SVG}use"))) == len(results.entries[3].alternative.layout.pieces)
    assert {NAME, f"Alternative 4: {results.entries[3].name}", "Glazed partition", "Entrance"} <= set(texts)
    assert any("<i>会議室" in text for text in texts)


def test_control_characters_in_names_do_not_spoil_the_svg(holding):
    plan = holding(room("meeting", box(5, 5, 15, 15), label="A\x00B\nC"))
    root = ElementTree.fromstring(plan_svg(replace(FLOOR, name="x\x0by\ud800"), plan))
    assert root.findtext(f"{SVG}title") == "x y"
    assert space_names(plan.layout)[0].full == "A B C"


def test_a_courtyard_is_named_so_that_it_is_not_taken_for_a_corridor():
    courtyard = box(20, 10, 40, 30)
    (label,) = draw_shell(Floor(FLOOR.outline.difference(courtyard))).labels
    assert label.text == "Void" and courtyard.contains(label_box(label))


def test_an_empty_floor_and_a_scheme_are_drawn_far_from_the_origin():
    far = Floor(box(5e5, 4e6, 5e5 + 30, 4e6 + 20).difference(box(5e5 + 9, 4e6 + 9, 5e5 + 15, 4e6 + 15)))
    for text in (plan_svg(far), scheme_svg(far, box(5e5, 4e6 + 5, 5e5 + 30, 4e6 + 7), [far.outline])):
        assert max(abs(float(each)) for each in ElementTree.fromstring(text).get("viewBox").split()) < 50_000


@pytest.mark.parametrize("degrees", [0, 23, 61, 90, -140])
def test_a_building_is_squared_to_the_sheet_and_its_arrow_points_north(degrees):
    ell = box(0, 0, 60, 30).difference(box(25, 12, 60, 30))
    shell = draw_shell(Floor(affinity.rotate(ell, degrees, (0, 0))), True)
    margin = plan_margin(shell, Units())
    assert {"60.0 m", "30.0 m"} <= {label.text for label in margin.labels}
    assert shell.inside[2] - shell.inside[0] == pytest.approx(60)
    dial, north = margin.shapes[-3].geometry.centroid, next(label for label in margin.labels if label.text == "N")
    x, y = (north.x - dial.x, north.y - dial.y) @ shell.sheet.axes
    assert x == pytest.approx(0, abs=1e-6) and y > 0
    drawn = [*map(label_box, margin.labels), *(shapely.union_all(shapes.geometry) for shapes in margin.shapes)]
    assert shapely.contains(box(*margin.bounds), drawn).all()


def test_stairs_and_lifts_are_drawn_only_where_the_source_had_them():
    core, stair, lift = box(20, 10, 40, 30), box(27, 18, 33, 21), box(21, 11, 23, 13)
    plain = replace(FLOOR, cores=(core,))
    shell = draw_shell(replace(plain, stairs=(stair,), lifts=(lift,)))
    for look, area, least in ((style.STAIR, stair, 8), (style.LIFT, lift, 2)):
        _, lines = (shapes.geometry for shapes in shell.over if shapes.style.layer == look.layer)
        assert len(lines) >= least and shapely.covers(area.buffer(1e-9), lines).all()
        assert look not in [shapes.style for shapes in draw_shell(plain).over]
    assert not label_box(next(label for label in shell.labels if label.text == "Core")).intersects(stair)
