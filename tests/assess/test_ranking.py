from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from qbiq_dagster.assess import count_usable, evaluate, rank
from qbiq_dagster.assess.pricing import estimate_build_time, estimate_cost
from qbiq_dagster.assess.variety import CORRIDOR, DESKS, corridor_difference, use_difference
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.escape import APPROVED_DOCUMENT_B
from qbiq_dagster.model.prices import DEFAULT_RATES, ITEMS, PriceBook, Rate
from qbiq_dagster.model.results import Weights
from tests.support.office import BRIEF, FLOOR, LAYOUT

BASE = evaluate(FLOOR, BRIEF, LAYOUT, 0)
NOTHING = dict.fromkeys(DEFAULT_RATES, 0.0)


def variant(scheme, *, like=None, corridor=None, idle=0.03, desks=12, walls=10.0, walk=10.0, daylight=1.0):
    """An alternative whose use of the floor differs from all others, unless it is `like` one of them."""
    use = np.random.default_rng(scheme if like is None else like).integers(DESKS, 8, 200).astype(np.uint8)
    start = 10 * (scheme if corridor is None else corridor)
    use[start : start + 10] = CORRIDOR
    return replace(
        BASE,
        scheme=scheme,
        use=use,
        design=replace(BASE.design, idle_share=idle),
        figures=replace(BASE.figures, desks=desks, seats=desks + 1, daylight=daylight, glass_assumed=False),
        quantities={**BASE.quantities, "solid_partition": walls, "workstation": desks},
        escape=replace(BASE.escape, longest_walk_m=walk),
    )


def order(*alternatives, brief=BRIEF, count=10, **options):
    return [entry.alternative.scheme for entry in rank(FLOOR, brief, alternatives, count=count, **options).entries]


def test_cost_is_quantity_times_rate_with_compounded_markups():
    cost = estimate_cost(replace(BASE, quantities=NOTHING | {"solid_partition": 10, "finishes": 200}), PriceBook())
    assert cost.subtotal == (22_800, 33_000, 58_500)
    assert [markup.likely for markup in cost.markups.values()] == approx([4950, 3795, 4174.5])
    assert cost.total.likely == approx(45_919.5)
    assert cost.by_layout.likely == approx(4000 * 1.15 * 1.1 * 1.1)
    assert (cost.per_m2.likely, cost.per_seat.likely) == approx((45_919.5 / 200, 45_919.5 / 13))


def test_a_price_book_replaces_rates_and_markups():
    prices = PriceBook("EUR", dict.fromkeys(ITEMS, Rate(0, 0, 0)) | {"av": Rate(1, 2, 3)}, markups={})
    assert estimate_cost(BASE, prices).total == (1, 2, 3)
    assert not prices.estimated
    assert PriceBook(rates=DEFAULT_RATES | {"av": Rate(1, 2, 3)}).estimated


def test_phases_overlap():
    quantities = NOTHING | {"solid_door": 50, "services": 800, "finishes": 800, "workstation": 80}
    job = replace(BASE, quantities=quantities, figures=replace(BASE.figures, free_m2=1000))
    time = estimate_build_time(job, PriceBook())
    assert [phase.weeks for phase in time.phases] == approx([2, 2, 5, 2, 1, 1])
    assert [phase.start_week for phase in time.phases] == approx([0, 2, 2.8, 6.3, 7.9, 8.9])
    assert time.weeks == 9.9


def test_fit_comes_before_escape_and_escape_before_the_weights():
    short, unsafe, poor, good = variant(0, desks=11), variant(1, walk=95), variant(2, idle=0.2), variant(3)
    assert order(short, unsafe, poor, good) == [3, 2, 1, 0]


def test_the_rule_set_changes_the_order():
    far, poor = variant(0, walk=50), variant(1, idle=0.2)
    assert order(far, poor) == [0, 1]
    assert order(far, poor, rules=APPROVED_DOCUMENT_B) == [1, 0]


def test_a_small_saving_does_not_outweigh_a_poor_plan_unless_the_user_says_so():
    cheap, good = variant(0, idle=0.1, walls=5), variant(1)
    assert order(cheap, good) == [1, 0]
    assert order(cheap, good, weights=Weights(design=0)) == [0, 1]


@pytest.mark.parametrize("limit", ["max_cost", "max_weeks"])
def test_limits_are_part_of_the_brief(limit):
    dear, poor = variant(0, walls=20), variant(1, idle=0.2)
    entry = rank(FLOOR, BRIEF, [poor], count=1).entries[0]
    figure = entry.cost.total.likely if limit == "max_cost" else entry.build_time.weeks
    results = rank(FLOOR, replace(BRIEF, **{limit: figure}), [dear, poor], count=2)
    assert [(entry.alternative.scheme, entry.brief_met) for entry in results.entries] == [(1, True), (0, False)]
    assert [note.sentence for note in results.notes] == ["Only the first of the 2 alternatives meets the brief."]
    assert "over the brief's" in rank(FLOOR, replace(BRIEF, **{limit: figure / 2}), [poor], count=1).notes[0].sentence


def test_as_many_desks_as_fit():
    assert order(variant(0), variant(1, desks=14, idle=0.2), brief=replace(BRIEF, desks=None)) == [1, 0]


def test_a_brief_that_does_not_fit_gets_the_nearest_and_says_so():
    results = rank(FLOOR, replace(BRIEF, desks=20), [variant(0), variant(1, desks=14, idle=0.2)], count=2)
    first = results.entries[0]
    assert [(line.asked, line.placed, line.met) for line in first.brief_lines[:2]] == [(20, 14, False), (1, 1, True)]
    assert "did not fit" in results.notes[0].sentence
    assert "Open-plan desks, 14 of 20" in results.notes[0].sentence


def test_near_copies_are_dropped_and_the_user_is_told():
    alternatives = [variant(0), variant(1, like=0, idle=0.02), variant(2), variant(3, desks=11)]
    results = rank(FLOOR, BRIEF, alternatives, count=5)
    assert [entry.alternative.scheme for entry in results.entries] == [1, 2, 3]
    assert any("3 of 5" in note.sentence for note in results.notes)
    assert count_usable(alternatives, BRIEF) == 2
    assert count_usable([], BRIEF) == 0


def test_the_first_three_differ_in_their_corridors():
    same = [variant(scheme, corridor=0, idle=0.01 + scheme / 1000) for scheme in range(3)]
    assert order(*same, variant(3), variant(4)) == [0, 3, 4, 1, 2]
    assert order(*same, variant(3, desks=11), variant(4, walk=95)) == [0, 1, 2, 4, 3]


def test_differences():
    one, other = np.array([CORRIDOR, CORRIDOR, DESKS, 0]), np.array([CORRIDOR, 0, CORRIDOR, 0])
    assert (use_difference(one, other), corridor_difference(one, other)) == approx((2 / 4, 2 / 3))


def test_the_order_does_not_depend_on_arrival():
    alternatives = [variant(scheme) for scheme in range(6)]
    assert order(*alternatives, count=4) == order(*alternatives[::-1], count=4) == [0, 1, 2, 3]


def test_pareto_front_and_trades():
    alternatives = [variant(0), variant(1, desks=16, daylight=0.9), variant(2, walls=30), variant(3, idle=0.031)]
    entries = {entry.alternative.scheme: entry for entry in rank(FLOOR, BRIEF, alternatives, count=4).entries}
    assert [entries[scheme].pareto for scheme in range(4)] == [True, True, False, True]
    assert entries[1].trade.endswith(
        ": against alternative 1, it has 4 more workplaces, but 4.5% higher cost and fewer workplaces in daylight."
    )
    assert "much the same figures" in entries[3].trade


def test_nothing_to_rank_and_senseless_weights_are_refused():
    with pytest.raises(InputError, match="no valid layout"):
        rank(FLOOR, BRIEF, [], count=3)
    with pytest.raises(InputError, match="Weights"):
        Weights(cost=-1)


def test_the_first_three_are_one_of_each_style_and_each_answers_its_own_brief():
    others = replace(BRIEF, style="mixed", desks=10), replace(BRIEF, style="cellular", desks=6)
    brief = replace(BRIEF, style="open", other_styles=others)
    found = [
        replace(variant(scheme, desks=desks, idle=idle), style=style)
        for scheme, (style, desks, idle) in enumerate(
            [("cellular", 6, 0.01), ("cellular", 6, 0.02), ("mixed", 9, 0.03), ("open", 12, 0.05), ("open", 12, 0.04)]
        )
    ]
    results = rank(FLOOR, brief, found, count=5)
    leading = [(entry.alternative.scheme, entry.brief.desks, entry.brief_met) for entry in results.entries[:3]]
    assert leading == [(4, 12, True), (2, 10, False), (0, 6, True)]
    assert [entry.name.split(",")[0] for entry in results.entries[:3]] == ["Open plan", "Mixed", "Cellular"]
    assert len({entry.name for entry in results.entries}) == 5
    assert sum("lowest cost" in entry.name for entry in results.entries) <= 1
    assert "Only 4 of the 5" in results.notes[1].sentence


def test_a_name_says_what_is_true_of_one_alternative_alone():
    entries = rank(FLOOR, BRIEF, [variant(0, daylight=0.9, idle=0.01), variant(1, walls=11)], count=2).entries
    names = {entry.alternative.scheme: entry.name for entry in entries}
    assert (names[0].split(",")[0], names[1].split(",")[0]) == ("Lowest cost", "Most daylight")
