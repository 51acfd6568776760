"""What the report of a comparison says."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from qbiq_dagster.model.leasing import Comparison, Lease
from qbiq_dagster.model.results import Entry
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.advice import Advice, escape_reason, fit_reason, lacks, listed
from qbiq_dagster.writers.figures import FIGURES, headlines, spare_desks
from qbiq_dagster.writers.leasing import dossier
from qbiq_dagster.writers.leasing.dossier import Dossier
from qbiq_dagster.writers.letterhead import letterhead
from qbiq_dagster.writers.names import counted, legible
from qbiq_dagster.writers.solids.cutaway import cutaway_svg
from qbiq_dagster.writers.statements import ShownCell
from qbiq_dagster.writers.tables import Table, row_of, understood_table
from qbiq_dagster.writers.units import Units

MORE_DAYLIGHT, MORE_DESKS = 0.05, 5  # by which another floor must lead, for that to be worth a sentence
MOST_RIVALS = 4  # that are each given a sentence


def comparison_dossier(study: Comparison, units: Units) -> Dossier:
    first = study.premises[study.order[0]]
    assert first.results and first.best
    results, entry, lease = first.results, first.best, study.leases[study.order[0]]
    plans = dossier.best_plans(study, units, (team.name for team in results.brief.teams))
    figures = headlines(results, entry, units)
    if lease:
        figures.pop(FIGURES["meeting_rooms"].label)
        figures["A workplace, over the lease"] = units.estimate("money_each", lease.cost_per_seat(entry))
    lead = "Nearest to the brief" if entry.brief_outcome == "missed" and len(study.order) > 1 else "Recommended"
    lead = "The only floor that was planned" if len(study.order) == 1 else lead
    return Dossier(
        "Comparison of floors",
        letterhead("Shortlist", results.brand, results.date, 1, results.brief.title, results.brief.notes),
        units,
        counted(len(study.premises), "floor") + " compared",
        Advice(lead, legible(first.name), list(_reasons(study, entry, units))),
        figures,
        cutaway_svg(plans.plates[sorted(study.order).index(study.order[0])].drawing),
        f"{legible(first.name)}, with its walls cut low. Heights and furniture are indicative.",
        [
            _floors_table(study, units),
            _lease_table(study, units),
            understood_table(replace(results, brief=replace(results.brief, rentable_m2=None)), units),
        ],
        [plans],
        dossier.notes_of(study, units),
        dossier.assumptions_of(study, units),
    )


def _reasons(study: Comparison, entry: Entry, units: Units) -> Iterator[ShownCell]:
    yield fit_reason(entry, units)
    rivals = [(legible(study.premises[n].name), best, n) for n in study.order[1:] if (best := study.premises[n].best)]
    if study.decided_by == "brief":
        is_whole = entry.brief_outcome != "missed"
        yield ShownCell("No other floor holds the brief." if is_whole else "No other floor comes as near to the brief.")
    elif study.decided_by == "escape":
        yield ShownCell("The other floors that hold as much of the brief fail escape.")
    elif study.decided_by != "alone":
        ours, theirs = (_cost(study, number, units) for number in study.order[:2])
        what = "a year, in rent and fit-out" if study.decided_by == "lease" else "to fit out"
        against = f"as does {rivals[0][0]}" if ours == theirs else f"against {theirs} for {rivals[0][0]}"
        yield ShownCell(
            f"Of the floors that do as well on the brief and on escape, none costs less. It costs {ours} a workplace "
            f"{what}, {against}." + " Rent is not counted." * (study.decided_by == "fit_out")
        )
    yield escape_reason(entry, units)
    for name, rival, number in rivals[:MOST_RIVALS]:
        faults = []
        if rival.brief_outcome == "missed":
            faults.append(f"misses the brief ({'; '.join(lacks(rival, units))})")
        if rival.escape.outcome == "fails":
            faults.append("fails escape" + " too" * (entry.escape.outcome == "fails"))
        merits = list(_merits(rival, entry))
        if study.leases[study.order[0]] and faults and 0 < _yearly(study, number) < _yearly(study, study.order[0]):
            merits.insert(0, "a lower cost")
        if merits:
            yield ShownCell(f"{name} has {listed(merits)}" + f", but {listed(faults)}" * bool(faults) + ".")
        elif faults:
            yield ShownCell(f"{name} {listed(faults)}.")


def _yearly(study: Comparison, number: int) -> float:
    """For each workplace; 0 where it is not known."""
    entry, lease = study.premises[number].best, study.leases[number]
    return (lease.cost_per_seat_a_year(entry) or 0) if lease and entry else 0


def _cost(study: Comparison, number: int, units: Units) -> str:
    entry = study.premises[number].best
    assert entry
    amount = _yearly(study, number) if study.decided_by == "lease" else FIGURES["cost_per_seat"].of(entry)
    return units.estimate("money_each", amount)


def _merits(rival: Entry, entry: Entry) -> Iterator[str]:
    theirs, ours = rival.alternative.figures, entry.alternative.figures
    if spare_desks(rival) >= spare_desks(entry) + MORE_DESKS:
        yield f"more room to grow ({spare_desks(rival):,} desks against {spare_desks(entry):,})"
    if theirs.daylight >= ours.daylight + MORE_DAYLIGHT and not (theirs.glass_assumed or ours.glass_assumed):
        yield f"more daylight ({theirs.daylight:.0%} against {ours.daylight:.0%})"


def _floors_table(study: Comparison, units: Units) -> Table:
    head = ["Floor", "Rank", "Brief", "Escape", "Free area", "Workplaces", "Area each", "Room to grow", "Daylight"]
    head += ["Longest walk out", "Fit-out", "Build time"]
    names = ("free_m2", "seats", "m2_per_seat", "spare_desks", "daylight", "exit_walk_m", "cost", "build_weeks")
    rows = [
        row_of(
            ShownCell(legible(each.name), "best" * (number == study.order[0])),
            str(study.order.index(number) + 1),
            *dossier.verdict_cells(each.best),
            *dossier.figure_cells(each.best, units, *names),
        )
        if each.best
        else dossier.unplanned_row(each, head)
        for number, each in enumerate(study.premises)
    ]
    note = "Ranked by the brief, then by escape, then by cost. Room to grow is the desks that spare floor would hold."
    return Table("The floors", head, rows, f"{note} {statements.LEFT_OUT}")


def _lease_table(study: Comparison, units: Units) -> Table:
    def rate(lease: Lease) -> str:
        return units.text("money_per_m2", lease.yearly_rent / lease.rentable_m2, 2 * units.imperial)

    columns: dict[str, Callable[[Lease, Entry], str]] = {
        "Rentable area": lambda lease, _: units.area(lease.rentable_m2),
        f"Rent a year, per {units.name('m2')}": lambda lease, _: rate(lease),
        "Term": lambda lease, _: f"{lease.years:.3g} year{'s' * (lease.years != 1)}",
        "Rent-free": lambda lease, _: f"{lease.free_months:g} month{'s' * (lease.free_months != 1)}",
        "Rent over the term": lambda lease, _: units.short_money(lease.rent),
        "Fit-out": lambda _, entry: units.short_money(entry.cost.total.likely),
        "A workplace, over the lease": lambda lease, entry: units.estimate("money_each", lease.cost_per_seat(entry)),
        "A workplace, a year": lambda lease, entry: units.estimate("money_each", lease.cost_per_seat_a_year(entry)),
    }
    rows = [
        row_of(legible(each.name), *(column(lease, each.best) for column in columns.values()))
        for each, lease in zip(study.premises, study.leases)
        if lease and each.best
    ]
    note = "Rent and fit-out only, with no increases, service charges, taxes, allowances or discounting."
    return Table("Over the lease", ["Floor", *columns], rows, note)
