from dataclasses import replace

import ifcopenshell
import numpy as np
import pytest
import shapely
from ifcopenshell.util.placement import get_local_placement

from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.readers import read_inputs
from qbiq_dagster.writers.drawing.plan import Drawing, draw_plan
from qbiq_dagster.writers.drawing.shell import draw_shell
from qbiq_dagster.writers.ifc import ifc
from qbiq_dagster.writers.letterhead import letterhead
from qbiq_dagster.writers.units import Units

HEAD = letterhead("floor", Brand(), None)


def export(floor, entry, folder):
    drawing = draw_plan(floor, entry.alternative, Units())
    first, *others = drawing.doors  # it is made to open the other way, so that there are doors of both hands
    drawing = replace(drawing, doors=[first._replace(tip=tuple(2 * np.array(first.hinge) - first.tip)), *others])
    (folder / "plan.ifc").write_bytes(ifc(floor, entry, drawing, Units(), HEAD))
    return folder / "plan.ifc", drawing


def test_the_shell_is_read_back(results, tmp_path):
    floor = replace(results.floor, source=type(results.floor.source)())
    back = read_inputs(export(floor, results.entries[0], tmp_path)[0])[0]
    assert shapely.hausdorff_distance(back.free, floor.free) < 0.15
    assert len(back.columns) == len(floor.columns)
    assert back.glass.length == pytest.approx(floor.glass.length, rel=0.05)
    assert not back.glass_assumed
    for kind in ("entrances", "exits"):
        assert shapely.hausdorff_distance(*(shapely.multipoints(getattr(each, kind)) for each in (back, floor))) < 0.3


@pytest.mark.parametrize(
    ("outline", "core"),
    [
        (shapely.box(0, 0, 40, 18), shapely.box(12, 0, 26, 7)),
        (shapely.box(0, 0, 50, 40).difference(shapely.box(15, 15, 35, 25)), shapely.box(4, 4, 10, 9)),
    ],
    ids=["a core on the facade", "a courtyard"],
)
def test_other_shells_are_read_back(results, tmp_path, outline, core):
    windows = tuple(shapely.get_parts(outline.boundary.difference(core)))
    floor = Floor(outline, (core,), windows=windows, entrances=(shapely.Point(0, 12),))
    entry = results.entries[0]
    bare = replace(entry, alternative=replace(entry.alternative, layout=Layout((), (), ()), partitions=()))
    (tmp_path / "plan.ifc").write_bytes(ifc(floor, bare, Drawing(draw_shell(floor)), Units(), HEAD))
    back = read_inputs(tmp_path / "plan.ifc")[0]
    assert shapely.hausdorff_distance(back.outline, outline) < 0.05
    assert shapely.hausdorff_distance(back.free, floor.free) < 0.15


def test_guesses_are_not_read_back_as_facts(results, tmp_path):
    floor = replace(results.floor, windows=(), assumed=results.floor.doors)
    path = export(floor, results.entries[0], tmp_path)[0]
    assert read_inputs(path)[0].glass_assumed
    assert not {door.Name for door in ifcopenshell.open(path).by_type("IfcDoor")} & {"Entrance", "Exit"}


def test_doors_swing_as_drawn_in_a_view_of_ifc4(results, tmp_path):
    floor = replace(results.floor, source=type(results.floor.source)())
    path, drawing = export(floor, results.entries[0], tmp_path)
    model = ifcopenshell.open(path)
    assert model.header.file_description.description == ("ViewDefinition [DesignTransferView_V1.0]",)
    hung = [door for door in model.by_type("IfcDoor") if door.OperationType != "NOTDEFINED"]
    assert {door.OperationType for door in hung} == {"SINGLE_SWING_LEFT", "SINGLE_SWING_RIGHT"}
    for door, drawn in zip(hung, drawing.doors, strict=True):
        width = door.OverallWidth
        hinge = 0 if door.OperationType == "SINGLE_SWING_LEFT" else width
        local = np.array([(hinge, 0, 0, 1), (width - hinge, 0, 0, 1), (hinge, width, 0, 1)])
        assert (local @ get_local_placement(door.ObjectPlacement).T)[:, :2] == pytest.approx(np.array(drawn[:3]))
