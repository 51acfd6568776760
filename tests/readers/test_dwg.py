import os
from functools import partial

import ezdwg
import pytest
import shapely

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits, read_inputs
from qbiq_dagster.readers.cad import dwg
from qbiq_dagster.readers.cad.dwg_decoder import MODEL, Entity, decode
from tests.readers.drawings import COLUMNS, LAYERS, Sheet, assert_is_the_office, places


def save_dwg(path, length=36, change=lambda drawing: None):
    """The office, inside a block with a base point of its own."""
    drawing = ezdwg.new()
    for name in LAYERS.values():
        drawing.layers[name] = {"color_index": 7}
    block = drawing.blocks.new("plan", base_point=(500, 0, 0))
    for entity in Sheet().office(length).space:
        dxf = entity.dxf
        if entity.dxftype() == "LINE":
            block.add_line(dxf.start.xyz, dxf.end.xyz, layer=dxf.layer)
        elif entity.dxftype() == "ARC":
            block.add_arc(dxf.center.xyz, dxf.radius, dxf.start_angle, dxf.end_angle, layer=dxf.layer)
        else:
            block.add_lwpolyline([(float(x), float(y)) for x, y in entity.vertices()], closed=True, layer=dxf.layer)
    drawing.blocks.new("unused").add_lwpolyline([(-9e3, -9e3), (9e4, -9e3), (9e4, 9e4)], closed=True, layer="A-WALL")
    drawing.modelspace().add_blockref("plan", insert=(500, 0))
    change(drawing)
    drawing.save(str(path))
    return path


def test_a_dwg_reads_as_its_dxf_does_and_afresh_when_replaced(tmp_path):
    assert_is_the_office(read_inputs(save_dwg(tmp_path / "plan.dwg"))[0])
    assert read_inputs(save_dwg(tmp_path / "plan.dwg", 44))[0].outline.bounds[2] == pytest.approx(43.7, abs=0.05)


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: b"AC1009" + data[6:]])
def test_a_dwg_that_cannot_be_decoded_asks_for_dxf(tmp_path, damage):
    path = save_dwg(tmp_path / "plan.dwg")
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=r"plan\.dwg: .*save it as DXF"):
        read_inputs(path)


def test_entities_that_the_decoder_passes_over_are_noticed(tmp_path, monkeypatch):
    query = ezdwg.Layout.query
    path = save_dwg(tmp_path / "plan.dwg")
    monkeypatch.setattr(ezdwg.Layout, "query", lambda *args: [e for e in query(*args) if e.dxftype != "ARC"])
    assert decode(str(path), 1000) == "3 of its lines and blocks cannot be decoded"


def test_a_crash_of_the_decoder_is_an_error_message(tmp_path, monkeypatch):
    monkeypatch.setattr(dwg, "partial", lambda *call: partial(os._exit, 139))
    with pytest.raises(InputError, match=r"plan\.dwg: the DWG decoder crashed"):
        read_inputs(save_dwg(tmp_path / "plan.dwg"))


def test_widths_traces_layers_and_missing_references_read_as_in_a_dxf(tmp_path):
    def change(drawing):
        space = drawing.modelspace()
        space.add_lwpolyline([(8750, 4000), (9250, 4000)], const_width=500, layer="S-COLS")
        space.add_trace([(x, y, 0) for y in (3750, 4250) for x in (14750, 15250)], layer="S-COLS")
        for x, state in ((21, "off"), (27, "frozen")):
            drawing.layers[state] = {"color_index": 7, state: True}
            drawing.blocks.new(state).add_circle((x * 1000, 4000, 0), 250, layer="S-COLS")
            space.add_blockref(state, insert=(0, 0), layer=state)
        drawing.blocks.new("STRUCTURE")
        space.add_blockref("STRUCTURE", insert=(0, 0))

    floor = read_inputs(save_dwg(tmp_path / "plan.dwg", change=change))[0]
    assert places(floor.columns) == sorted([*COLUMNS, (9, 4), (15, 4), (21, 4)])
    assert ["STRUCTURE" in each.sentence for each in floor.findings if each.kind == "unused"] == [True]


def read_as_if(path, monkeypatch, change):
    """For what the library decodes but cannot write."""
    contents = decode(str(path), 1000)
    change(contents)
    monkeypatch.setattr(dwg, "_contents", lambda path: contents)
    return read_inputs(path)[0]


def test_a_multiline_has_its_width_and_a_solid_body_is_named(tmp_path, monkeypatch):
    def change(contents):
        line = {"points": [(8750, 4000, 0), (9250, 4000, 0)], "scale": 500, "justification": 1, "closed": False}
        contents.owned[MODEL] += [Entity(-1, "MLINE", "A-WALL", line), Entity(-2, "3DSOLID", "A-WALL", None)]

    path = save_dwg(tmp_path / "plan.dwg")
    floor = read_as_if(path, monkeypatch, change)
    assert any("1 3DSOLID on layer A-WALL" in each.sentence for each in floor.findings)
    faces = [shapely.LineString(mark.points).bounds for mark in dwg.read_dwg(path).marks[-2:]]
    assert sorted(faces) == [(8750, 3750, 9250, 3750), (8750, 4250, 9250, 4250)]


def test_a_reference_to_another_file_is_named(tmp_path, monkeypatch):
    def change(contents):
        contents.blocks["plan"]["losses"] = ["xref"]
        contents.owned[contents.blocks["plan"]["handle"]].clear()

    with pytest.raises(InputError, match=r"no visible linework. It refers to other files \(plan\)"):
        read_as_if(save_dwg(tmp_path / "plan.dwg"), monkeypatch, change)


def test_a_clipped_block_is_not_read_whole(tmp_path, monkeypatch):
    def change(contents):
        contents.maybe_clipped.update(entity.handle for entity in contents.owned[MODEL])

    with pytest.raises(InputError, match=r"clipped blocks \(among plan\).*save it as DXF"):
        read_as_if(save_dwg(tmp_path / "plan.dwg"), monkeypatch, change)


def test_the_limit_on_entities(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DWG_ENTITIES", 50)
    with pytest.raises(InputError, match="limit of 50 entities"):
        read_inputs(save_dwg(tmp_path / "plan.dwg"))
