import json
import math

import pytest
import shapely
from shapely import affinity
from shapely.geometry import mapping

from qbiq_dagster.model.advice import with_flag
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.geojson import feature, floor_features
from qbiq_dagster.readers import EXAMPLE_FLOOR, Corrections, limits, read_inputs

OUTLINE = feature(shapely.box(0, 0, 40, 20), "outline")


def collection(*features, **members):
    return {"type": "FeatureCollection", "features": features, **members}


def bare(geometry, **properties):
    return {"type": "Feature", "properties": properties or None, "geometry": mapping(geometry)}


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
        (mapping(shapely.box(0, 0, 40_000, 20_000)), "unit may be wrong"),
        (mapping(shapely.box(0, 0, 250, 201)), "limit of 50,000"),
        (mapping(shapely.Point(0, 0).buffer(20, quad_segs=limits.FLOOR_VERTICES // 4)), "vertices"),
        (collection(OUTLINE, feature(shapely.box(-1, -1, 41, 21), "core")), "only 0.0 m²"),
        (collection(OUTLINE, feature(shapely.Point(1, 1), "colum")), "Did you mean 'column'"),
        (collection(OUTLINE, feature(shapely.Point(1, 1), "core")), "should be a Polygon"),
        (collection(OUTLINE, feature(shapely.Point(20, 10), "exit")), "10.0 m from the edge"),
        (collection(OUTLINE, feature(shapely.Point(0, 5), "exit", assumed="maybe")), "true or false"),
        (collection(OUTLINE, feature(shapely.box(0, 0, 30, 10), "outline")), "one over another"),
        (collection(OUTLINE, bare(shapely.box(0, 0, 30, 20))), "cores, rooms or other storeys"),
        (collection(OUTLINE, qbiq={"level": "high"}), "malformed"),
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


def codes(floor):
    return [finding.code for finding in floor.findings]


def test_marks_as_people_write_them(read):
    lift = feature(shapely.Point(5, 0), "Entrance", **{"Way Out": "No"})
    floor = read(collection(OUTLINE, lift, feature(shapely.Point(0, 5), "exit", assumed=1), qbiq={"level": 4}))
    assert (floor.ways_out, floor.assumed, floor.level) == (floor.exits, floor.exits, 4)


def test_a_guessed_entrance_and_presumed_glazing_are_marked(read):
    floor = read(collection(OUTLINE))
    assert (floor.assumed, codes(floor)) == (floor.entrances, ["entrance_assumed", "glazing_assumed"])
    assert floor.findings[0].place == floor.entrances[0].coords[0]


SMALL = shapely.box(0, 0, 30, 10)


@pytest.mark.parametrize(
    ("lower", "upper", "storey"),
    [
        ({"level": 1}, {"level": 2}, "2"),
        ({"Floor": "01"}, {"Floor": 2.0}, "Level 2"),
        ({"storey": "Ground"}, {"storey": "First"}, "first"),
        ({"floor_name": "L1"}, {"floor_name": "L2"}, "2"),
        ({"elevation": 0}, {"elevation": 3.5}, "3.5"),
        ({"name": "Level 1"}, {"name": "Level 2"}, "2"),
    ],
)
def test_levels_are_never_merged(read, lower, upper, storey):
    column = feature(shapely.box(5, 5, 5.5, 5.5), "column")
    door = feature(shapely.Point(35, 0), "entrance", **lower)
    document = collection(
        feature(shapely.box(0, 0, 40, 20), "outline", **lower), feature(SMALL, "outline", **upper), column, door
    )
    with pytest.raises(InputError, match="2 levels") as asked:
        read(document)
    assert "--storey" in with_flag(asked.value.finding)
    floor = read(document, storey=storey)
    assert (floor.outline.area, len(floor.columns), floor.assumed, floor.level) == (300, 1, floor.entrances, None)
    with pytest.raises(InputError, match="no one level is called '7'"):
        read(document, storey="7")


def test_levels_by_the_heights_of_their_corners(read):
    document = collection(bare(shapely.force_3d(shapely.box(0, 0, 40, 20), 0)), bare(shapely.force_3d(SMALL, 4)))
    assert read(document, storey="4").outline.area == 300


@pytest.mark.parametrize("option", [{"storey": "2"}, {"layers": "A=core"}, {"keep_walls": True}])
def test_an_option_that_cannot_apply_is_named(read, option):
    assert [finding.kind for finding in read(collection(OUTLINE), **option).findings].count("unused") == 1


STAIR, LIFT, WC = shapely.box(0, 0, 5, 6), shapely.box(20, 8, 22.5, 10.5), shapely.box(35, 0, 40, 6)
OFFICE = shapely.box(0, 0, 40, 20).difference(shapely.union_all([STAIR, WC]))


def test_an_indoor_map_of_openstreetmap(read):
    document = collection(
        bare(OFFICE, indoor="room", room="office", level="1", name="Atrium"),
        bare(shapely.box(0, 0, 50, 30), indoor="room", level="0"),
        bare(STAIR, indoor="room", stairs="yes", level="0-3"),
        bare(LIFT, indoor="room", highway="elevator", level="0;1"),
        bare(WC, indoor="room", amenity="toilets", level="1"),
        bare(shapely.Point(5, 3), door="yes", level="1"),
        bare(shapely.Point(21.2, 8), door="sliding", level="1"),
        bare(shapely.Point(10, 0), entrance="main"),
        bare(shapely.box(-20, -20, 60, 0), highway="pedestrian"),
    )
    floor = read(document, storey="1")
    assert (floor.outline.area, floor.free.area, floor.level) == pytest.approx((800, 733.75, 1), rel=0.005)
    assert [door.distance(shapely.Point(5, 3)) < 0.3 for door in floor.ways_out] == [True]
    assert [door.distance(LIFT) < 0.1 for door in floor.lift_doors] == [True]
    assert floor.assumed == floor.core_doors
    assert any("highway" in finding.sentence for finding in floor.findings if finding.kind == "unused")
    assert read(document, storey="ground").entrances[0].distance(shapely.Point(10, 0)) < 0.3


def test_an_indoor_map_in_imdf(read):
    def imdf(feature_type, geometry, identifier="x", **properties):
        return bare(geometry, **properties) | {"id": identifier, "feature_type": feature_type}

    document = collection(
        imdf("level", shapely.box(0, 0, 50, 30), "aa", ordinal=0, short_name={"en": "1"}),
        imdf("level", shapely.box(0, 0, 40, 20), "bb", ordinal=1, short_name={"en": "2"}, name={"en": "Upper"}),
        imdf("unit", OFFICE, category="office", level_id="bb"),
        imdf("unit", STAIR, category="stairs", level_id="bb"),
        imdf("unit", WC, category="restroom.female", level_id="bb"),
        imdf("opening", shapely.LineString([(5, 2.5), (5, 3.5)]), category="pedestrian", level_id="bb"),
        imdf("fixture", shapely.box(10, 10, 14, 12), category="desk", level_id="bb"),
    )
    floor = read(document, storey="2")
    assert (floor.outline.area, floor.free.area, floor.level) == pytest.approx((800, 740, 1), rel=0.005)
    assert [door.distance(STAIR) < 0.1 and door not in floor.assumed for door in floor.ways_out] == [True]


def test_a_stair_that_is_only_named_is_not_planned_over(read):
    assert read(collection(OUTLINE, feature(STAIR, "Stairs"))).free.area == pytest.approx(770, rel=0.005)


def posts(width, bay):
    return [shapely.box(x, 6, x + width, 6 + width) for x in (bay, 2 * bay, 3 * bay, 4 * bay)]


@pytest.mark.parametrize(
    ("outline", "others", "doubt"),
    [
        (shapely.box(0, 0, 40, 12), [("column", post) for post in posts(0.5, 4)], "1.6 m thick"),
        (shapely.box(0, 0, 40, 12), [("column", post) for post in posts(0.3, 7)], "23 m apart"),
        (shapely.box(0, 0, 40, 12), [("", post) for post in posts(0.6, 7)], "23 m apart"),
        (shapely.box(0, 0, 40, 12), [("lift", LIFT)], "8.2 m wide"),
        (shapely.box(0, 0, 40, 20), [], "66 m with no column"),
    ],
)
def test_feet_are_not_taken_for_metres(read, outline, others, doubt):
    shapes = [("outline", outline), *others]
    in_feet = [feature(affinity.scale(shape, 1 / 0.3048, 1 / 0.3048, origin=(0, 0)), kind) for kind, shape in shapes]
    with pytest.raises(InputError, match=doubt) as asked:
        read(collection(*in_feet))
    assert asked.value.finding.setting == "units"
    for floor in (
        read(collection(*in_feet), units="ft"),
        read(collection(*in_feet, properties={"Units": "Feet"})),
        read(collection(*(feature(shape, kind) for kind, shape in shapes))),
    ):
        assert floor.outline.area == pytest.approx(outline.area)


@pytest.mark.parametrize(
    ("y", "glass_m", "code"),
    [(20.6, 30, "window_moved"), (20.5, 30, "window_moved"), (25, 120, "window_unused"), (10, 120, "window_unused")],
)
def test_a_window_off_the_outline(read, y, glass_m, code):
    floor = read(collection(OUTLINE, feature(shapely.LineString([(5, y), (35, y)]), "window")))
    assert (floor.glass.length, codes(floor)[0]) == (pytest.approx(glass_m), code)
    assert floor.glass_assumed == ("glazing_assumed" in codes(floor)) == (glass_m == 120)


@pytest.mark.parametrize("building", [[], [bare(shapely.box(-0.3, -0.3, 40.3, 20.3), building="office")]])
def test_the_outline_of_a_map_is_inside_the_outer_wall_and_of_its_own_building(read, building):
    rooms = [bare(room, indoor="room") for room in (OFFICE, STAIR, WC)]
    around = [
        bare(shapely.box(50, 0, 90, 40), building="yes"),
        bare(shapely.Point(3, 3)),
        bare(shapely.box(0, 30, 45, 70)),
    ]
    floor = read(collection(*rooms, *building, *around))
    assert (floor.outline.area, floor.free.area) == pytest.approx((800, 800), rel=0.002)
    assert any("building (1), no kind (2)" in finding.sentence for finding in floor.findings)
