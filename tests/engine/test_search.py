from dataclasses import replace

from shapely import Point, box

from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.search import to_build, to_score
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.floor import Floor

SEARCH = Search(Floor(box(0, 0, 50, 40), entrances=(Point(0, 20),)), Brief(100), alternatives=3)


def summaries(*shapes):
    return [SchemeSummary(number, 0.3 + number / 1000, shape, 1, 10.0) for number, shape in enumerate(shapes)]


def test_a_new_shape_goes_before_a_slightly_better_repeat():
    assert to_score(SEARCH, summaries("loop", "loop", "spine")) == [0, 2, 1]


def test_building_goes_on_until_there_are_enough_or_nothing_is_left():
    scored = summaries(*map(str, range(30)))
    first = to_build(SEARCH, scored, [], 0)
    second = to_build(SEARCH, scored, first, 1)
    assert len(first) > 3
    assert second and not set(first) & set(second)
    assert to_build(SEARCH, scored, first, 3) == []
    assert to_build(SEARCH, scored, range(30), 0) == []


def test_each_style_has_its_share_of_the_search_however_its_losses_compare():
    others = tuple(replace(SEARCH.brief, style=style) for style in ("mixed", "cellular"))
    search = replace(SEARCH, brief=replace(SEARCH.brief, style="open", other_styles=others))
    scored = [replace(each, loss=each.scheme % 4) for each in summaries(*map(str, range(24)))]

    def styles(schemes, search=search):
        return [search.of_scheme(scheme).brief.style for scheme in schemes]

    first = to_build(search, scored, [], 0)
    assert styles(first[:4]) == ["open", "mixed", "open", "cellular"]
    assert set(styles(to_build(search, scored, first, 3, {"open", "mixed"}))) == {"cellular"}
    assert not to_build(search, scored, first, 3, {"open", "mixed", "cellular"})
    assert set(styles(range(8), replace(search, alternatives=1))) == {"open"}
