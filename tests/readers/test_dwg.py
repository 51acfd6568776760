import ezdwg
import pytest

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits, read_inputs
from tests.readers.drawings import LAYERS, Sheet, assert_is_the_office


def save_dwg(path, length=36):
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
    with pytest.raises(InputError, match="3 of its lines and blocks cannot be decoded"):
        read_inputs(path)


def test_the_limit_on_entities(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DWG_ENTITIES", 50)
    with pytest.raises(InputError, match="limit of 50 entities"):
        read_inputs(save_dwg(tmp_path / "plan.dwg"))
