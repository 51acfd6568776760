import pytest
from shapely import LineString, Point, box

from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.sheets import loading, opening


@pytest.fixture(scope="session")
def floor():
    """A core in the middle and a stair in a corner, a heavy wall, and columns both free and against the facade."""
    return Floor(
        box(0, 0, 36, 22),
        cores=(box(12, 8, 24, 15), box(32.5, 0, 36, 7)),
        columns=tuple(box(x, y, x + 0.5, y + 0.5) for x in (3, 9, 15, 21, 27) for y in (0, 4.5, 21.5)),
        walls=(box(30, 14, 30.4, 22),),
        windows=(LineString([(32, 0), (0, 0), (0, 22), (36, 22)]),),
        entrances=(Point(19.5, 8),),
        exits=(Point(12, 13), Point(34.2, 7)),
        core_doors=(Point(22, 15),),
    )


@pytest.fixture
def in_process(monkeypatch):
    """Saves each test the start of a process."""
    monkeypatch.setattr(opening, "open_sheet", loading.load_sheet)
