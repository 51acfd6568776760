import numpy as np
import pytest
import shapely
from ifcopenshell.api import aggregate, context, feature, geometry, project, spatial, unit
from ifcopenshell.guid import new as guid

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import Corrections, read_inputs
from tests.readers.drawings import differs_m

STOREY_M = 3.5


class Model:
    """In millimetres, from figures in metres."""

    def __init__(self, schema):
        self.file = project.create_file(schema)
        self.make = lambda kind, name=None: self.file.create_entity(kind, GlobalId=guid(), Name=name)
        site = self.make("IfcProject")
        unit.assign_unit(self.file)
        model = context.add_context(self.file, "Model")
        self.body = context.add_context(self.file, "Model", "Body", "MODEL_VIEW", model)
        self.building = self.make("IfcBuilding")
        aggregate.assign_object(self.file, [self.building], site)

    def place(self, product, x, y, z):
        matrix = np.eye(4)
        matrix[:3, 3] = x, y, z
        geometry.edit_object_placement(self.file, product, matrix)

    def storey(self, name, number):
        self.current, self.level = self.make("IfcBuildingStorey", name), number * STOREY_M
        aggregate.assign_object(self.file, [self.current], self.building)
        self.place(self.current, 0, 0, self.level)

    def box(self, kind, west, south, east, north, low=0.0, high=3.2, name=None):
        product = self.make(kind, name)
        shape = geometry.add_wall_representation(self.file, self.body, east - west, high - low, thickness=north - south)
        geometry.assign_representation(self.file, product, shape)
        self.place(product, west, south, self.level + low)
        if kind == "IfcSpace":
            aggregate.assign_object(self.file, [product], self.current)
        elif kind != "IfcOpeningElement":
            spatial.assign_container(self.file, [product], self.current)
        return product

    def walls(self, west, south, east, north, thick=0.3, high=3.2):
        self.box("IfcWall", west, south, east, south + thick, high=high)
        self.box("IfcWall", west, north - thick, east, north, high=high)
        self.box("IfcWall", west, south, west + thick, north, high=high)
        self.box("IfcWall", east - thick, south, east, north, high=high)

    def read(self, folder, storey=None):
        self.file.write(str(folder / "model.ifc"))
        return read_inputs(folder / "model.ifc", None, Corrections(storey=storey))[0]


def building(schema="IFC4", top="Roof"):
    model = Model(schema)
    for number, name in enumerate(["Ground", "First", "Second"]):
        model.storey(name, number)
        model.walls(0, 0, 40 if number == 0 else 30, 18)
        model.walls(10, 6, 16, 10, thick=0.1)
        model.box("IfcSpace", 10.1, 6.1, 15.9, 9.9, name="Stair 1")
        model.box("IfcDoor", 12, 6, 12.9, 6.1, high=2.1)
        model.box("IfcWindow", 2, 0, 20, 0.3, 0.9, 2.5)
        for x in (5, 20, 25) * (number == 0):
            model.box("IfcColumn", x, 9, x + 0.4, 9.4, high=3 * STOREY_M)
    model.storey(top, 3)
    model.walls(0, 0, 30, 18, high=1.4)
    return model


@pytest.fixture(autouse=True)
def anonymous(monkeypatch):
    """IFC 2x3 wants an owner for each change, and these models have none."""
    monkeypatch.setattr("ifcopenshell.api.owner.settings.get_user", lambda file: None)
    monkeypatch.setattr("ifcopenshell.api.owner.settings.get_application", lambda file: None)


@pytest.mark.parametrize(("schema", "top"), [("IFC4", "Roof"), ("IFC2X3", "Third")])
def test_the_typical_floor_is_cut(tmp_path, schema, top):
    floor = building(schema, top).read(tmp_path)
    assert "'First', the typical floor" in floor.findings[0].sentence
    assert differs_m(floor.outline, shapely.box(0.3, 0.3, 29.7, 17.7)) < 0.05
    assert differs_m(shapely.union_all(floor.cores), shapely.box(10, 6, 16, 10)) < 0.1
    assert len(floor.columns) == 3  # they belong to the ground floor, and run up
    assert floor.entrances[0].distance(shapely.Point(12.45, 6)) < 0.2
    assert floor.glass.length == pytest.approx(18, abs=0.1)
    assert floor.source.units == "mm"
    assert floor.level == 1


@pytest.mark.parametrize("part", ["IfcBuildingElementPart", "IfcPlate", "IfcMember"])
def test_elements_made_of_parts(tmp_path, part):
    class OfParts(Model):
        def box(self, kind, west, south, east, north, low=0.0, high=3.2, name=None):
            whole, middle = self.make(kind, name), (low + high) / 2
            spatial.assign_container(self.file, [whole], self.current)
            parts = [Model.box(self, part, west, south, east, north, *span) for span in ((low, middle), (middle, high))]
            aggregate.assign_object(self.file, parts, whole)

    model = OfParts("IFC4")
    model.storey("Level 1", 0)
    model.walls(0, 0, 30, 18)
    model.box("IfcWindow", 2, 0, 20, 0.3, 0.9, 2.5)
    model.box("IfcColumn", 9, 9, 9.4, 9.4)
    floor = model.read(tmp_path)
    assert differs_m(floor.outline, shapely.box(0.3, 0.3, 29.7, 17.7)) < 0.05
    assert (len(floor.columns), floor.level) == (1, None)
    assert floor.glass.length == pytest.approx(18, abs=0.1)


def test_an_element_with_no_class_is_read_by_its_name_or_is_named(tmp_path):
    model = Model("IFC4")
    model.storey("Level 1", 0)
    model.walls(0, 0, 30, 18)
    for x, name, high in ((5, "Riser", 3), (12, "Lift button", 1.5), (20, "Object 7", 3)):
        model.box("IfcBuildingElementProxy", x, 6, x + 3, 10, high=high, name=name)
    floor = model.read(tmp_path)
    assert differs_m(shapely.union_all(floor.cores), shapely.box(5, 6, 8, 10)) < 0.1
    assert ["Object 7" in each.sentence for each in floor.findings if each.kind == "unused"] == [True]


def test_a_storey_by_name(tmp_path):
    assert building().read(tmp_path, "ground").outline.bounds[2] == pytest.approx(39.7, abs=0.05)
    with pytest.raises(InputError, match="'Ground', 'First', 'Second', 'Roof'"):
        building().read(tmp_path, "Ninth")


def test_structure_alone_takes_its_outline_and_voids_from_the_slab(tmp_path):
    model = Model("IFC4")
    model.storey("Level 1", 0)
    slab = model.box("IfcSlab", 0, 0, 30, 18, -0.3, 0)
    feature.add_feature(model.file, model.box("IfcOpeningElement", 12, 6, 18, 11, -1, 1), slab)
    for x in (3, 9, 21, 27):
        model.box("IfcColumn", x, 9, x + 0.4, 9.4)
    floor = model.read(tmp_path)
    assert differs_m(floor.free, shapely.box(0, 0, 30, 18).difference(shapely.box(12, 6, 18, 11))) < 0.05
    assert len(floor.columns) == 4


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:2000], "cut short"),
        (lambda text: text.replace("IFC4", "IFC20_LONGFORM"), "IFC 2x3 or IFC 4"),
    ],
)
def test_bad_models(tmp_path, damage, cause):
    path = tmp_path / "model.ifc"
    path.write_text(damage(building().file.to_string()))
    with pytest.raises(InputError, match=cause):
        read_inputs(path)
