import pytest

from qbiq_dagster.assess import check_plannable, faults
from qbiq_dagster.training.briefs import generate_brief
from qbiq_dagster.training.floors import SHAPES, generate_floor
from tests.support.solve import Brisk, solve


@pytest.mark.parametrize("seed", range(30_000, 30_000 + len(SHAPES)))
def test_each_generated_floor_ends_in_a_valid_layout(seed):
    floor = generate_floor(seed)
    brief = generate_brief(floor, seed)
    check_plannable(floor)
    entry = solve(Brisk(floor, brief, 1, seed)).entries[0]
    assert faults(floor, brief, entry.alternative.layout) == []
    assert sum(line.spaces for line in entry.alternative.placed) >= 0.75 * brief.counts.total()
