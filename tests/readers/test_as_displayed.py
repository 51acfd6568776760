"""A drawing is read as a CAD program displays it, and what is not read is named."""

from pathlib import Path

import numpy as np
import pytest
import shapely
from ezdxf.xclip import XClip

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import read_inputs
from tests.readers.drawings import BARE, COLUMNS, LAYERS, Sheet, assert_is_the_office, differs_m, places

CASES = Path(__file__).parent / "cad_cases"


def unused(floor):
    return {finding.code: finding.sentence for finding in floor.findings if finding.kind == "unused"}


@pytest.mark.parametrize(
    "name", ["widepoly.dxf", "widepoly-cols.dxf", "insert-off-cols.dxf", "xclip-cols.dxf", "ifc-parts.ifc"]
)
def test_one_floor_drawn_in_several_ways(name):
    floor = read_inputs(CASES / name)[0]
    assert (floor.outline.area, floor.free.area) == pytest.approx((800, 752), abs=1)
    assert shapely.area(floor.columns) == pytest.approx([0.25] * 8, abs=0.01)


@pytest.mark.parametrize("layers", [LAYERS, BARE])
@pytest.mark.parametrize("kind", ["lwpolyline", "polyline2d", "mline", "scaled block"])
def test_an_outer_wall_drawn_on_its_centre_line(tmp_path, kind, layers):
    sheet = Sheet(layers=layers)
    corners = np.array([(-200, -200), (30200, -200), (30200, 18200), (-200, 18200)])
    if kind == "scaled block":
        sheet.document.blocks.new("B").add_lwpolyline(corners / 1000, close=True, dxfattribs={"const_width": 0.4})
        sheet.space.add_blockref("B", (0, 0), sheet.on("wall")).set_scale(1000)
    else:
        width = {
            "lwpolyline": {"const_width": 400},
            "polyline2d": {"default_start_width": 400, "default_end_width": 400},
            "mline": {"scale_factor": 400, "justification": 1},
        }[kind]
        getattr(sheet.space, f"add_{kind}")(corners.tolist(), close=True, dxfattribs=sheet.on("wall", **width))
    assert differs_m(sheet.read(tmp_path).outline, shapely.box(0, 0, 30, 18)) < 0.05


def test_columns_as_donuts_tapers_traces_and_solids(tmp_path):
    sheet = Sheet().office()
    space, on = sheet.space, sheet.on("column")
    space.add_lwpolyline([(2850, 4000, 300, 300, 1), (3150, 4000, 300, 300, 1)], close=True, dxfattribs=on)
    space.add_lwpolyline([(8750, 4000, 600, 200, 0), (9250, 4000, 0, 0, 0)], dxfattribs=on)
    for x, add in ((15000, space.add_trace), (21000, space.add_solid)):
        add([(x - 250, 3750), (x + 250, 3750), (x - 250, 4250), (x + 250, 4250)], on)
    added = sorted((each for each in sheet.read(tmp_path).columns if each.centroid.y < 5), key=lambda c: c.bounds)
    assert shapely.area(added) == pytest.approx([np.pi * 0.3**2, 0.2, 0.25, 0.25], rel=0.07)


def test_a_slight_width_is_only_a_bold_line(tmp_path):
    sheet = Sheet().office()
    for polyline in sheet.space.query("LWPOLYLINE"):
        polyline.dxf.const_width = 40
    assert shapely.area(sheet.read(tmp_path).columns) == pytest.approx([0.25] * 8)


@pytest.mark.parametrize(
    ("layer", "state", "shown"), [("S-COLS-NEW", "off", [3]), ("S-COLS-NEW", "freeze", []), ("0", "off", [3, 9])]
)
def test_an_insert_on_a_hidden_layer(tmp_path, layer, state, shown):
    sheet = Sheet().office()
    layers, blocks = sheet.document.layers, sheet.document.blocks
    layers.add("S-COLS-NEW"), layers.add("S-COLS")
    getattr(layers.get(layer), state)()
    blocks.new("inner").add_circle((3000, 4000), 250, {"layer": "S-COLS"})
    blocks["inner"].add_circle((9000, 4000), 250, {"layer": "0"})
    blocks.new("outer").add_blockref("inner", (0, 0))
    sheet.space.add_blockref("outer", (0, 0), {"layer": "S-COLS-NEW"})
    floor = sheet.read(tmp_path)
    assert places(floor.columns) == sorted([*COLUMNS, *((x, 4) for x in shown)])
    assert ("S-COLS-NEW" in unused(floor).get("layers_hidden", "")) == (layer != "0")


@pytest.mark.parametrize(("state", "shown"), [("on", [3, 9]), ("inverted", [15]), ("off", [3, 9, 15])])
def test_a_clip_on_a_block_that_is_moved_scaled_and_turned(tmp_path, state, shown):
    sheet = Sheet().office()
    block = sheet.document.blocks.new("B", base_point=(1, 1))
    for x in (3, 9, 15):
        block.add_circle((1, 1 - x), 0.25, sheet.on("column"))
    clip = XClip(sheet.space.add_blockref("B", (0, 4000), {"rotation": 90}).set_scale(1000))
    clip.set_wcs_clipping_path([(1000, 3000), (11000, 5000)])
    if state == "inverted":
        clip.invert_clipping_path([(-30, -30), (30, 30)], ignore_acad_compatibility=True)
    if state == "off":
        clip.disable_clipping()
    assert places(sheet.read(tmp_path).columns) == sorted([*COLUMNS, *((x, 4) for x in shown)])


def test_a_clip_cuts_lines_and_hides_labels(tmp_path):
    sheet = Sheet().office()
    model, sheet.space = sheet.space, sheet.document.blocks.new("B")
    sheet.box("A-SHAFT", 2, 2, 90, 5)
    sheet.text("Void", 15, 10)
    XClip(model.add_blockref("B", (0, 0))).set_block_clipping_path([(0, 0), (5000, 6000)])
    floor = sheet.read(tmp_path)
    assert differs_m(min(floor.cores, key=lambda core: core.area), shapely.box(2, 2, 5, 5)) < 0.1
    assert len(floor.cores) == 2


def test_what_cannot_be_read_is_named_unless_it_is_annotation(tmp_path):
    sheet = Sheet().office()
    sheet.space.add_point((0, 0))
    scan = sheet.document.add_image_def("scan.png", (10, 10))
    sheet.space.add_image(scan, (0, 0), (9, 9), dxfattribs=sheet.on("A-FURN"))
    assert not unused(sheet.read(tmp_path))
    sheet.space.add_image(scan, (0, 0), (9, 9), dxfattribs=sheet.on("wall"))
    sheet.space.add_xline((0, 0), (1, 0), sheet.on("wall"))
    path = sheet.save(tmp_path)
    path.write_text(path.read_text().replace("\nXLINE\n", "\nAEC_WALL\n"))
    assert "(1 AEC_WALL on layer A-WALL, 1 IMAGE on layer A-WALL)" in unused(read_inputs(path)[0])["entities_skipped"]


def test_tiles_are_no_void():
    assert read_inputs(CASES / "tiles.dxf")[0].free.area == pytest.approx(516, abs=1)


@pytest.mark.parametrize("layers", [LAYERS, BARE])
@pytest.mark.parametrize(("step", "count", "angle"), [(0.3, 10, 0), (0.6, 8, 0), (0.6, 6, 45), (2, 2, 0)])
def test_tiles_are_no_stair_lift_wall_or_column(tmp_path, layers, step, count, angle):
    sheet = Sheet(layers=layers).office()
    half, turn = step * count / 2, np.exp(1j * np.radians(angle))
    for at in np.linspace(-half, half, count + 1):
        for way in (turn, turn * 1j):
            sheet.lines("0", *((end.real + 15, end.imag + 10) for end in (at + np.array([-1j, 1j]) * half) * way))
    assert_is_the_office(sheet.read(tmp_path))


def test_dense_lines_are_refused_at_once():
    with pytest.raises(InputError, match="10,000 lines on layer 0 lie too densely") as raised:
        read_inputs(CASES / "dense-lines.dxf")
    assert raised.value.finding.setting == "layers"


def test_dense_lines_among_named_walls_are_left_out(tmp_path):
    sheet = Sheet().office()
    for ends in np.random.default_rng(0).uniform(8, 12, (5000, 2, 2)):
        sheet.lines("X7", *ends)
    floor = sheet.read(tmp_path)
    assert_is_the_office(floor)
    assert "on layer X7" in unused(floor)["dense_lines"]


def test_a_recess_as_wide_as_the_widest_gap_takes_no_floor(tmp_path):
    inside = shapely.Polygon([(0, 0), (40, 0), (40, 24), (21, 24), (20, 14), (12.4, 14), (11.5, 24), (0, 24)])
    sheet = Sheet()
    sheet.loose("wall", inside.buffer(0.3, join_style="mitre").difference(inside))
    assert differs_m(sheet.read(tmp_path).outline, inside) < 0.05


def test_a_floor_is_said_to_be_as_long_as_it_is(tmp_path):
    floor = Sheet().office(57.6).read(tmp_path)
    assert ["57 by 19 m" in each.sentence for each in floor.findings if each.code == "units"] == [True]
