import json

import ezdxf
import pytest
import shapely
from PIL import Image
from shapely import affinity

from qbiq_dagster.jobs.importing import import_drawing
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import Corrections, limits, read_inputs
from qbiq_dagster.readers.cad.dxf import read_dxf
from qbiq_dagster.readers.cad.roles import role_of
from tests.readers.drawings import BARE, COLUMNS, INSIDE, STAIR_DOOR, Sheet, assert_is_the_office, differs_m


def is_core(floor, x, y):
    return floor.outline.contains(shapely.Point(x, y)) and not floor.free.contains(shapely.Point(x, y))


def test_loose_lines_with_gaps(tmp_path):
    floor = Sheet().office().read(tmp_path)
    assert_is_the_office(floor)
    assert [round(window.length, 1) for window in floor.windows] == [4.0] * 4
    assert all(window.distance(shapely.LineString([(0, 19.7), (36, 19.7)])) < 0.05 for window in floor.windows)


def test_everything_on_layer_0_with_chairs_beside_columns_and_on_their_own(tmp_path):
    sheet = Sheet(layers=BARE).office()
    chairs = [(x + step, 8) for x in (18, 24) for step in (-0.8, 0, 0.8)] + [(x, 3.5) for x in (16, 20, 24)]
    for x, y in chairs:
        sheet.box("0", x, y, x + 0.42, y + 0.42)
    floor = sheet.read(tmp_path)
    assert_is_the_office(floor)
    assert any("presumed glazed" in note.sentence for note in floor.findings)


@pytest.mark.parametrize("layers", [None, BARE])
def test_frame_grid_and_strays_are_passed_over(tmp_path, layers):
    sheet = (Sheet(layers=layers) if layers else Sheet()).office()
    sheet.box("0", -15, -15, 69, 44.4)
    sheet.box("0", -14.5, -14.5, 68.5, 43.9)
    sheet.box("0", 50, -14.5, 68.5, -8)
    for x in range(0, 37, 6):
        sheet.lines("0", (x, -6), (x, 26))
    for y in (-3, 7, 13, 23):
        sheet.lines("0", (-6, y), (42, y))
    sheet.lines("wall", (700, 900), (703, 900))
    assert_is_the_office(sheet.read(tmp_path))


@pytest.mark.parametrize("hide", ["freeze", "off"])
def test_hidden_layers_are_passed_over(tmp_path, hide):
    sheet = Sheet().office()
    sheet.document.layers.add("A-WALL")
    getattr(sheet.document.layers.add("A-WALL-OLD"), hide)()
    sheet.room("A-WALL-OLD", 36, 0, 50, 20)
    assert_is_the_office(sheet.read(tmp_path))


def test_layers_that_are_all_off_are_shown(tmp_path):
    sheet = Sheet().office()
    for name in sheet.layers.values():
        sheet.document.layers.add(name).off()
    assert_is_the_office(sheet.read(tmp_path))


def test_walls_as_hatches(tmp_path):
    sheet = Sheet()

    def hatch(layer, shape):
        for part in shapely.get_parts(shape):
            paths = sheet.space.add_hatch(dxfattribs=sheet.on(layer)).paths
            paths.add_polyline_path([sheet.point(*point) for point in part.exterior.coords])
            paths.add_edge_path(flags=33).add_line(sheet.point(-9, 30), sheet.point(20, 5))

    assert_is_the_office(sheet.office(draw_walls=hatch).read(tmp_path))


@pytest.mark.parametrize("mirror", [{"xscale": -1}, {"extrusion": (0, 0, -1)}])
def test_nested_mirrored_and_undefined_blocks(tmp_path, mirror):
    sheet = Sheet()
    model, sheet.space = sheet.space, sheet.document.blocks.new("inner")
    sheet.office()
    sheet.document.blocks.new("outer").add_blockref("inner", (0, 0), mirror)
    model.add_blockref("outer", (0, 0), {"xscale": -1})
    model.add_blockref("missing", (0, 0))
    model.add_blockref(sheet.document.blocks.new("lost").name, (0, 0))
    floor = sheet.read(tmp_path)
    assert_is_the_office(floor)
    assert any(note.code == "blocks_missing" for note in floor.findings)


def test_turned_and_far_from_the_origin(tmp_path):
    sheet = Sheet()
    model, sheet.space = sheet.space, sheet.document.blocks.new("plan")
    sheet.office()
    model.add_blockref("plan", (566e6, 5932e6), {"rotation": 33})
    floor = sheet.read(tmp_path)
    assert max(map(abs, floor.outline.bounds)) < 200
    back = shapely.transform(floor.outline, lambda points: floor.source.origin + points / floor.source.metres_per_unit)
    expected = affinity.translate(
        affinity.rotate(affinity.scale(INSIDE, 1e3, 1e3, origin=(0, 0)), 33, (0, 0)), 566e6, 5932e6
    )
    assert differs_m(back, expected) < 60  # millimetres


@pytest.mark.parametrize("curve", ["arc", "bulge", "spline"])
def test_a_curved_facade(tmp_path, curve):
    sheet = Sheet("m", "m")
    for radius, back in ((15, -20), (14.7, -19.7)):
        sheet.lines("wall", (0, radius), (back, radius), (back, -radius), (0, -radius))
        if curve == "bulge":
            sheet.space.add_lwpolyline([(0, -radius, 1), (0, radius, 0)], "xyb", dxfattribs=sheet.on("wall"))
        else:
            arc = sheet.space.add_arc((0, 0), radius, 270, 90, dxfattribs=sheet.on("wall"))
            if curve == "spline":
                arc.to_spline()
    expected = shapely.box(-19.7, -14.7, 0, 14.7).union(shapely.Point(0, 0).buffer(14.7, quad_segs=64))
    assert differs_m(sheet.read(tmp_path).outline, expected) < 0.15


@pytest.mark.parametrize("layer", ["0", "A-WALL", "OUTLINE"])
def test_an_outline_and_a_core_in_single_lines(tmp_path, layer):
    sheet = Sheet()
    sheet.box(layer, 0, 0, 40, 30)
    sheet.box("0", 14, 11, 26, 19)
    floor = sheet.read(tmp_path)
    assert differs_m(floor.outline, shapely.box(0, 0, 40, 30)) < 0.05
    assert differs_m(shapely.union_all(floor.cores), shapely.box(14, 11, 26, 19)) < 0.05
    assert floor.entrances[0].distance(floor.cores[0]) < 0.05


def fitted(sheet):
    sheet.office()
    sheet.loose("I-WALL", shapely.union(shapely.box(7, 0.3, 7.1, 6), shapely.box(0.3, 5.9, 7.1, 6)))
    for x in range(14, 28, 2):
        sheet.box("A-FURN", x, 9, x + 1.6, 9.8)
    return sheet


def test_furniture_and_partitions_are_stripped(tmp_path):
    assert_is_the_office(fitted(Sheet()).read(tmp_path))


def test_walls_can_be_kept(tmp_path):
    floor = fitted(Sheet()).read(tmp_path, keep_walls=True)
    assert_is_the_office(floor)
    assert floor.fit_out.fixed
    assert shapely.MultiLineString([wall[:2] for wall in floor.fit_out.walls]).distance(shapely.Point(7.05, 3)) < 0.02


def test_structural_walls_stay(tmp_path):
    sheet = Sheet().office()
    sheet.box("S-WALL", 15, 3, 15.25, 11)
    assert [differs_m(wall, shapely.box(15, 3, 15.25, 11)) < 0.05 for wall in sheet.read(tmp_path).walls] == [True]


def test_cores_by_fixture_label_and_cross_but_not_a_kitchen(tmp_path):
    sheet = Sheet().office()
    for x in (2, 8, 14, 20):
        sheet.room("I-WALL", x, 8.5, x + 3, 11.5)
    sheet.box("P-FIXT", 2.2, 9, 2.7, 9.5)
    sheet.text("Toilets", 9, 10)
    sheet.lines("0", (14.2, 8.7), (16.8, 11.3))
    sheet.lines("0", (14.2, 11.3), (16.8, 8.7))
    sheet.box("P-FIXT", 20.2, 9, 20.7, 9.5)
    sheet.text("Kitchen", 21, 10)
    floor = sheet.read(tmp_path)
    assert [is_core(floor, x + 1.5, 10) for x in (2, 8, 14, 20)] == [True, True, True, False]


def test_in_a_shell_heavy_rooms_are_cores_and_light_ones_are_not(tmp_path):
    sheet = Sheet().office()
    sheet.room("wall", 0.3, 8, 5, 12, thickness=0.25)
    light = shapely.box(13.4, 7.9, 17.1, 12.1).difference(shapely.box(13.5, 8, 17, 12))
    sheet.loose("wall", light.difference(shapely.box(14, 7, 14.9, 9)))
    floor = sheet.read(tmp_path)
    assert [is_core(floor, x, 10) for x in (3, 15)] == [True, False]


def test_with_no_stair_drawn_an_exit_is_assumed_at_the_door_of_a_core(tmp_path):
    sheet = Sheet().office()
    for tread in sheet.space.query('LINE[layer=="A-FLOR-STRS"]'):
        sheet.space.delete_entity(tread)
    floor = sheet.read(tmp_path)
    assert [door.distance(STAIR_DOOR) < 0.8 for door in floor.exits] == [True]
    assert any("No stair is drawn" in note.sentence for note in floor.findings)


def test_a_glazed_courtyard_is_a_hole_with_windows(tmp_path):
    sheet = Sheet().office()
    sheet.room("window", 13.5, 8, 22.5, 12, thickness=0.3)
    floor = sheet.read(tmp_path)
    assert differs_m(shapely.Polygon(floor.outline.interiors[0]), shapely.box(13.2, 7.7, 22.8, 12.3)) < 0.1
    assert floor.glass.distance(shapely.Point(18, 7.7)) < 0.1


def test_an_atrium_behind_a_railing_is_a_void(tmp_path):
    sheet = Sheet().office()
    sheet.lines("A-FLOR-HRAL", (0.3, 8), (5, 8), (5, 16), (0.3, 16))
    sheet.lines("A-FLOR-HRAL", (14, 0.3), (14, 5), (22, 5), (22, 2))  # open at one end, so a part of the floor
    floor = sheet.read(tmp_path)
    assert [is_core(floor, *point) for point in ((2, 12), (18, 3))] == [True, False]


def test_columns_boxed_into_walls_are_known_by_the_grid(tmp_path):
    sheet = Sheet().office()
    for column in sheet.space.query('*[layer=="S-COLS"]'):
        sheet.space.delete_entity(column)
    for x, y in COLUMNS[:-1]:
        sheet.box("wall", x - 0.2, y - 0.2, x + 0.2, y + 0.2)
    slim_boxes = [shapely.box(x - 0.12, 12.8, x + 0.12, 13.5) for x in (24, 21.5)]  # the second is off the grid
    sheet.loose("wall", shapely.union_all([shapely.box(20, 13.5, 26, 13.6), *slim_boxes]))
    assert_is_the_office(sheet.read(tmp_path))


def test_a_balcony_is_left_out(tmp_path):
    sheet = Sheet().office()
    sheet.lines("A-FLOR-GLAZ", (0, 20), (0, 22), (26, 22), (26, 20))
    assert sheet.read(tmp_path).outline.bounds[3] < 20.1


@pytest.mark.parametrize(
    ("units", "declared"),
    [("m", "mm"), ("cm", "in"), ("in", None), ("ft", "m"), ("m", "ft"), ("mm", "in"), ("in", "cm"), ("ft", "in")],
)
def test_units_come_from_the_evidence(tmp_path, units, declared):
    floor = Sheet(units, declared).office().read(tmp_path)
    assert_is_the_office(floor)
    assert floor.source.units == units
    assert any("although the file declares" in note.sentence for note in floor.findings)


@pytest.mark.parametrize("declared", [None, "in"])
def test_unclear_units_are_asked_for(tmp_path, declared):
    sheet = Sheet("cm", declared)
    sheet.room("wall", 0, 0, 30, 18, thickness=0.15)
    with pytest.raises(InputError, match=r"plan\.dxf: its units are not clear"):
        sheet.read(tmp_path)
    assert sheet.read(tmp_path, units="centimeters").outline.area == pytest.approx(540, rel=0.01)


def two_plans(second_length):
    sheet = Sheet().office()
    sheet.text("Ground floor", 10, -4)
    sheet.at = (60, 0)
    sheet.office(second_length).text("First floor", 10, -4)
    return sheet


def test_different_plans_are_listed_and_chosen(tmp_path):
    with pytest.raises(InputError, match=r"2 plans.*1 'Ground floor' \(720 m².*2 'First floor' \(880 m²"):
        two_plans(44).read(tmp_path)
    assert_is_the_office(two_plans(44).read(tmp_path, storey="ground"))
    assert two_plans(44).read(tmp_path, storey="2").outline.bounds[0] == pytest.approx(60.3, abs=0.05)
    with pytest.raises(InputError, match="no one storey is called 'roof'"):
        two_plans(44).read(tmp_path, storey="roof")


def test_copies_need_no_choice(tmp_path):
    assert_is_the_office(two_plans(36).read(tmp_path))


@pytest.mark.parametrize(
    ("layer", "blocks", "role"),
    [
        ("A-WALL-IDEN", (), "ignore"),
        ("E-POWR-WALL", (), "ignore"),
        ("base$0$A-GLAZ", (), "window"),
        ("site|S-COLS", (), "column"),
        ("A-22--E-", (), "partition"),
        ("A24_M", (), "stair"),
        ("Außenwände", (), "wall"),
        ("ROHBAU Wände", (), "structure"),
        ("Cloisons", (), "partition"),
        ("Стены", (), "wall"),
        ("doors", ("Window 1400",), "window"),
        ("0", ("Level 1", "WC_pan"), "wc"),
        ("0", ("Trash-1488927-Furniture Plan",), ""),
        ("E15-344", (), ""),
    ],
)
def test_names_are_evidence(layer, blocks, role):
    assert role_of(layer, blocks) == role


def test_corrections_from_the_brief_and_the_command_line(tmp_path):
    sheet = Sheet().office()
    sheet.box("X12", 14, 2, 17, 4)
    brief = tmp_path / "brief.yaml"
    brief.write_text("desks: 9\ndrawing: {layers: {'x1*': core}, entrance: [0.3, 9], exits: [[20, 0.3], [35.7, 5]]}")
    floor, _ = read_inputs(sheet.save(tmp_path), brief, Corrections.checked(entrances=("1.5,10",)))
    assert is_core(floor, 15, 3)
    assert floor.entrances[0].distance(shapely.Point(0.3, 10)) < 0.2
    assert [door.coords[0] for door in floor.exits] == [(20, 0.3), (35.7, 5)]
    with pytest.raises(InputError, match="unknown layer 'X13'"):
        sheet.read(tmp_path, layers=("X13=core",))


def test_a_region_keeps_only_its_own_facade_and_doors(tmp_path):
    floor = Sheet().office().read(tmp_path, region="-5,-5,16,25")
    assert differs_m(floor.free, shapely.box(0.3, 0.3, 16, 19.7)) < 0.05
    assert floor.glass.distance(shapely.Point(16, 10)) > 9
    assert len(floor.entrances) == 1
    assert not floor.exits


def test_import_writes_a_floor_that_reads_back_and_a_picture(tmp_path):
    out = tmp_path / "new" / "floor $1 $2.geojson"
    floor = import_drawing(Sheet().office().save(tmp_path, fmt="bin"), out, Corrections())
    again, _ = read_inputs(out)
    assert again.free.equals(floor.free)
    assert (again.source, again.findings, again.doors) == (floor.source, floor.findings, floor.doors)
    assert json.loads(out.read_text())["qbiq"]["version"] == 2
    with Image.open(out.with_suffix(".png")) as picture:
        assert (0xD6, 0x27, 0x28) in {colour for _, colour in picture.convert("RGB").getcolors(1 << 24)}  # the entrance
    assert sorted(path.suffix for path in out.parent.iterdir()) == [".geojson", ".png"]


def test_a_failed_import_overwrites_nothing(tmp_path):
    out, drawing = tmp_path / "floor.geojson", tmp_path / "empty.dxf"
    import_drawing(Sheet().office().save(tmp_path), out, Corrections())
    earlier = out.read_text()
    ezdxf.new().saveas(drawing)
    with pytest.raises(InputError, match="no visible linework"):
        import_drawing(drawing, out, Corrections())
    with pytest.raises(InputError, match="a name of its own"):
        import_drawing(out, out, Corrections())
    assert out.read_text() == earlier


def test_an_old_version_with_escapes_in_its_names_and_spaces_after_its_lines(tmp_path):
    sheet = Sheet(version="R12")
    sheet.ring = sheet.loose
    path = sheet.office().save(tmp_path)
    text = path.read_text().replace("A-WALL", r"\M+5C7BD\M+5CCE5").replace("S-COLS", r"\U+67F1")
    for ending in ("\n", "  \r\n"):
        path.write_bytes(text.replace("\n", ending).encode())
        assert {"墙体", "柱"} <= {mark.layer for mark in read_dxf(path).marks}
    assert_is_the_office(read_inputs(path)[0])


def test_a_file_cut_short(tmp_path):
    path = Sheet().office().save(tmp_path)
    path.write_bytes(path.read_bytes()[:-3000])
    with pytest.raises(InputError, match="cut short"):
        read_inputs(path)


def test_references_are_named_and_never_opened(tmp_path):
    Sheet().office().save(tmp_path).rename(tmp_path / "base.dxf")
    sheet = Sheet()
    sheet.document.add_xref_def(str(tmp_path / "base.dxf"), "BASE")
    sheet.space.add_blockref("BASE", (0, 0))
    with pytest.raises(InputError, match=r"refers to other files \(BASE\)"):
        sheet.read(tmp_path)


def nested(depth, copies):
    sheet = Sheet().office()
    sheet.document.blocks.new("b0").add_line((0, 0), (1, 0))
    for level in range(1, depth):
        block = sheet.document.blocks.new(f"b{level}")
        for _ in range(copies):
            block.add_blockref(f"b{level - 1}", (0, 0))
    sheet.space.add_blockref(f"b{depth - 1}", (0, 0))
    return sheet


def test_the_limit_on_nesting(tmp_path):
    assert_is_the_office(nested(limits.BLOCK_NESTING, 1).read(tmp_path))
    with pytest.raises(InputError, match="nested deeper"):
        nested(limits.BLOCK_NESTING + 1, 1).read(tmp_path)


def test_blocks_that_multiply_or_contain_themselves(tmp_path):
    with pytest.raises(InputError, match="1,000,000 entities"):
        nested(20, 10).read(tmp_path)
    sheet = nested(1, 1)
    sheet.space.add_blockref("b0", (0, 0)).grid((30_000, 30_000), (1, 1))
    with pytest.raises(InputError, match="1,000,000 entities"):
        sheet.read(tmp_path)
    sheet = nested(3, 1)
    sheet.document.blocks["b0"].add_blockref("b2", (0, 0))
    with pytest.raises(InputError, match="contains itself"):
        sheet.read(tmp_path)
