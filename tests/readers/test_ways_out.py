import pytest
import shapely

from tests.readers.drawings import FRONT_DOOR, STAIR, STAIR_DOOR, Sheet


def upper_floor(*, stair_door=True):
    """The office with its front door walled up."""
    sheet = Sheet().office()
    for door in sheet.space.query('*[layer=="A-DOOR"]')[: 4 if stair_door else 6]:
        sheet.space.delete_entity(door)
    sheet.box("wall", 10, 0, 11.8, 0.3)
    if not stair_door:
        sheet.box("wall", 29.8, 15, 30, 15.9)
    return sheet


def with_lift(sheet, x, y):
    shaft = shapely.box(x, y, x + 2.2, y + 2.2)
    walls = shaft.buffer(0.2, join_style="mitre").difference(shaft)
    sheet.loose("wall", walls.difference(shapely.box(x + 0.6, y - 1, x + 1.5, y + 1)))
    sheet.lines("0", (x, y), (x + 2.2, y + 2.2))
    sheet.lines("0", (x, y + 2.2), (x + 2.2, y))
    sheet.door((x + 0.6, y - 0.2), (x + 0.6, y - 1.1), 270)
    return sheet


def at_the_stair(doors):
    return [door.distance(STAIR_DOOR) < 0.8 for door in doors] == [True]


def test_drawn_doors_are_not_assumed_and_a_front_door_means_the_ground_floor(tmp_path):
    floor = Sheet().office().read(tmp_path)
    assert (len(floor.ways_out), floor.assumed, floor.level) == (2, (), 0)


def test_an_outside_door_on_an_upper_floor_may_be_a_balcony_s(tmp_path):
    floor = Sheet().office().read(tmp_path, level=3)
    assert ([door.distance(FRONT_DOOR) < 0.3 for door in floor.assumed], floor.level) == ([True], 3)


@pytest.mark.parametrize("given", [{}, {"entrances": "9.1,8.8"}])
@pytest.mark.parametrize("keep_walls", [False, True])
def test_a_lift_is_no_way_out(tmp_path, given, keep_walls):
    floor = with_lift(upper_floor(), 8, 9).read(tmp_path, keep_walls=keep_walls, **given)
    assert (floor.lift_doors, floor.assumed, floor.level) == (floor.entrances, (), None)
    assert at_the_stair(floor.ways_out)


def test_a_stair_beside_the_lifts_is_still_an_exit(tmp_path):
    assert at_the_stair(with_lift(upper_floor(), 25.2, 17.3).read(tmp_path).ways_out)


def test_the_door_of_a_stair_that_shows_none_is_assumed(tmp_path):
    floor = upper_floor(stair_door=False).read(tmp_path)
    assert [door.distance(STAIR) < 0.1 for door in floor.ways_out] == [True]
    assert floor.assumed == floor.ways_out


def test_no_way_out_is_guessed_into_a_wc(tmp_path):
    sheet = Sheet()
    sheet.room("wall", 0, 0, 36, 16, thickness=0.3)
    for x in (0.2, 31.2):
        sheet.room("wall", x, 5.2, x + 4.6, 10.8, thickness=0.2)
        sheet.text("WC", x + 2, 8)
    floor = sheet.read(tmp_path)
    assert len(floor.cores) == 2
    assert [door in floor.assumed and door.distance(shapely.union_all(floor.cores)) > 1 for door in floor.ways_out] == [
        True
    ]


def test_a_stair_beyond_a_gap_too_narrow_for_a_corridor_is_still_an_exit(tmp_path):
    sheet = Sheet().office()
    sheet.box("I-WALL", 19, 0.3, 19.1, 9)
    sheet.box("I-WALL", 19, 11, 19.1, 19.7)
    sheet.box("column", 18.8, 8.9, 19.3, 9.7)
    floor = sheet.read(tmp_path, keep_walls=True)
    assert at_the_stair(floor.exits)
    assert not floor.assumed


def test_no_exit_of_a_region_leads_through_the_neighbours(tmp_path):
    floor = Sheet().office().read(tmp_path, region="-5,-5,27,25")
    assert [door.distance(FRONT_DOOR) < 0.3 for door in floor.ways_out] == [True]
    assert sum(each.area for each in floor.neighbours) == pytest.approx(8.7 * 19.4 - STAIR.area, rel=0.02)
    assert [core.area for core in floor.cores if core not in floor.neighbours] == [pytest.approx(STAIR.area, rel=0.05)]
    assert "way_out_unreached" in [finding.code for finding in floor.findings]
