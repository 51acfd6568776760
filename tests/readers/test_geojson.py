import json
import math

import pytest
import shapely
from shapely.geometry import mapping

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.geojson import feature, floor_features
from qbiq_dagster.readers import EXAMPLE_FLOOR, Corrections, limits, read_inputs

OUTLINE = feature(shapely.box(0, 0, 40, 20), "outline")


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": features, **members}


def bare(geometry):
    return {"type": "Feature", "properties": None, "geometry": mapping(geometry)}


def polygon(*points):
    return {"type": "Polygon", "coordinates": [[*points, points[0]]]}


@pytest.fixture
def read(tmp_path):
    def read(document, **corrections):
        path = tmp_path / "floor.geojson"
        path.write_bytes(document if isinstance(document, bytes) else json.dumps(document).encode())
        return read_inputs(path, None, Corrections.checked(**corrections))[0]

    return read


def test_our_own_format_passes_unchanged():
    floor, _ = read_inputs(EXAMPLE_FLOOR)
    written = json.loads(json.dumps(floor_features(floor)))
    assert sorted(written, key=str) == sorted(json.loads(EXAMPLE_FLOOR.read_text())["features"], key=str)
    assert not floor.findings


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(read, encoding):
    assert read(json.dumps(collection(OUTLINE)).encode(encoding)).free.area == 800


@pytest.mark.parametrize("winding", [1, -1])
def test_longitude_and_latitude_with_a_height(read, winding):
    # At 60 degrees north, a degree is 55,800 m of longitude and 111,412 m of latitude.
    corners = [(10 + x / 55_800, 60 + y / 111_412, 35) for x, y in [(0, 0), (40, 0), (40, 20), (0, 20)]]
    floor = read(polygon(*corners[::winding]))
    assert floor.outline.bounds == pytest.approx((0, 0, 40, 20), abs=0.01)
    assert "longitude and latitude" in floor.findings[0].sentence


@pytest.mark.parametrize(
    ("code", "origin", "units_per_metre"),
    [(3857, (1_113_195, 8_399_738), 1 / math.cos(math.radians(60))), (2263, (987_000, 212_000), 1 / 0.3048)],
)
def test_a_named_coordinate_system_is_brought_to_ground_metres(read, code, origin, units_per_metre):
    outline = shapely.transform(shapely.box(0, 0, 40, 20), lambda points: origin + points * units_per_metre)
    crs = {"type": "name", "properties": {"name": f"urn:ogc:def:crs:EPSG::{code}"}}
    assert read(collection(bare(outline), crs=crs)).outline.area == pytest.approx(800, rel=0.01)


def test_polygons_with_no_kind(read):
    floor = read(
        collection(*map(bare, [shapely.box(9, 9, 9.5, 9.5), shapely.box(0, 0, 40, 20), shapely.box(15, 7, 25, 13)]))
    )
    assert (floor.outline.area, floor.cores[0].area, floor.columns[0].area) == (800, 60, 0.25)


def test_an_entrance_is_guessed_on_the_core_and_clear_of_columns(read):
    columns = [feature(shapely.box(19.7, y, 20.3, y + 0.6), "column") for y in (5.5, 13.9)]
    floor = read(collection(OUTLINE, feature(shapely.box(12, 7, 28, 13), "core"), *columns))
    (entrance,) = floor.entrances
    assert entrance.distance(floor.cores[0]) < 0.01
    assert 1.0 < abs(entrance.x - 20) < 2
    assert "No entrance is marked" in floor.findings[0].sentence


def test_each_part_gets_an_entrance_unless_the_floor_names_some(read):
    lobby = feature(shapely.box(18, 0, 22, 20), "core")
    assert sorted(door.x for door in read(collection(OUTLINE, lobby)).entrances) == [18, 22]
    floor = read(collection(OUTLINE, lobby, feature(shapely.Point(18, 5), "entrance")))
    assert len(floor.entrances) == 1
    assert "360 m²" in floor.findings[0].sentence


def test_a_door_placed_by_eye_is_moved_to_the_edge(read):
    floor = read(collection(OUTLINE, feature(shapely.Point(10, -1), "Entrance")))
    assert floor.entrances[0].distance(shapely.Point(10, 0)) < 0.15


def test_units_and_a_region(read):
    floor = read(mapping(shapely.box(0, 0, 40_000, 20_000)), units="mm", region="0,0 10,20")
    assert floor.free.area == pytest.approx(200, rel=0.01)
    assert floor.source.metres_per_unit == 0.001


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (b"", "empty"),
        (b'{"type": "Feat', "cut short"),
        (b"[" * 100_000, "not valid JSON"),
        (b"%PDF-1.7", "a PDF"),
        (b"\x89PNG\r\n", "an image"),
        ([1, 2], "not GeoJSON"),
        (collection(), "no outline"),
        (polygon((0, 0), (40, 20), (40, 0), (0, 25)), "crosses itself"),
        (polygon((0, 0), (40, math.nan), (40, 20)), "not finite"),
        (polygon((0, 0), (40, math.inf), (40, 20)), "not finite"),
        (polygon((0, 0), ("x", 0), (40, 20)), "malformed"),
        (mapping(shapely.box(0, 0, 40_000, 20_000)), "--units"),
        (mapping(shapely.box(0, 0, 250, 201)), "limit of 50,000"),
        (mapping(shapely.Point(0, 0).buffer(20, quad_segs=limits.FLOOR_VERTICES // 4)), "vertices"),
        (collection(OUTLINE, feature(shapely.box(-1, -1, 41, 21), "core")), "only 0.0 m²"),
        (collection(OUTLINE, feature(shapely.Point(1, 1), "colum")), "Did you mean 'column'"),
        (collection(OUTLINE, feature(shapely.Point(1, 1), "core")), "should be a Polygon"),
        (collection(OUTLINE, feature(shapely.Point(20, 10), "exit")), "10.0 m from the edge"),
        (collection(OUTLINE, qbiq={"version": 3}), "version 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_floors_name_the_file_and_the_cause(read, document, cause):
    with pytest.raises(InputError, match=rf"floor\.geojson: .*{cause}"):
        read(document)


def test_files_that_are_missing_too_large_or_of_another_type(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_inputs(tmp_path / "missing.dxf")
    for name, size, cause in [("a.dxf", limits.DRAWING_BYTES + 1, "limit of 100 MB"), ("a.rvt", 9, r"\.dxf")]:
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
        with pytest.raises(InputError, match=cause):
            read_inputs(tmp_path / name)
