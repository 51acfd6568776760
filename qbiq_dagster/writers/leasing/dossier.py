"""All that a leasing report shows, as finished text and drawings, so that its formats cannot disagree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.leasing import Premises, Study
from qbiq_dagster.model.results import Entry, Results
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.advice import Advice, lacks, listed
from qbiq_dagster.writers.drawing.legend import Key, keys
from qbiq_dagster.writers.drawing.margin import Margin, scale_bar
from qbiq_dagster.writers.drawing.plan import Drawing, draw_plan
from qbiq_dagster.writers.figures import FIGURES
from qbiq_dagster.writers.letterhead import Letterhead
from qbiq_dagster.writers.names import legible
from qbiq_dagster.writers.statements import ShownCell
from qbiq_dagster.writers.tables import Row, Table, row_of
from qbiq_dagster.writers.units import NOTHING, Units

INPUT_KINDS = ("assumption", "unused")  # of findings
NOT_PLANNED = ShownCell("Not planned", "bad")


class Plate(NamedTuple):
    """A drawing, with what is said under it."""

    title: str
    drawing: Drawing
    margin: Margin
    caption: str = ""
    badges: Sequence[ShownCell] = ()
    lacks: str = ""
    overlays: Sequence[str] = ()

    @property
    def size_m(self) -> tuple[float, float]:
        left, low, right, high = self.margin.bounds
        return right - left, high - low


class Spread(NamedTuple):
    """Plates that are shown at one scale."""

    title: str
    plates: Sequence[Plate]
    legend: Sequence[Key]


@dataclass(frozen=True, eq=False)
class Dossier:
    kind: str
    head: Letterhead
    units: Units
    about: str
    advice: Advice
    headlines: dict[str, str]
    picture: str  # an SVG, for the first page
    picture_caption: str
    tables: Sequence[Table]  # the first has a row for each floor or suite
    spreads: Sequence[Spread]
    notes: Sequence[str]
    assumptions: Sequence[str]


def planned(study: Study) -> list[tuple[str, Results, Entry]]:
    return [(legible(each.name), each.results, each.results.entries[0]) for each in study.premises if each.results]


def spread(title: str, plates: Sequence[Plate]) -> Spread:
    return Spread(
        title, plates, list({key.text: key for each in plates for key in keys(each.drawing, *each.overlays)}.values())
    )


def best_plans(study: Study, units: Units, teams: Iterable[str]) -> Spread:
    """A team has one colour on every floor."""
    names, plates = list(teams), []
    for name, results, entry in planned(study):
        drawing = draw_plan(results.floor, entry.alternative, units, names, squared=True)
        figures = entry.alternative.figures
        cost = units.short_money(entry.cost.total.likely)
        caption = f"{units.area(figures.free_m2)} · {figures.seats:,} workplaces · {cost}"
        lacking = "; ".join(lacks(entry, units))
        plates.append(Plate(name, drawing, scale_bar(drawing.shell, units), caption, statements.badges(entry), lacking))
    drawn = spread("The best plan of each floor, at one scale", plates)
    looks = plates[0].drawing.teams.values()
    counted = {look.key.key for each in plates for look in each.drawing.teams.values()}
    teams_keys = [Key(look.name, "area", look.desk.fill, look.colour) for look in looks]
    return drawn._replace(legend=[*teams_keys, *(key for key in drawn.legend if key.text not in counted)])


def figure_cells(entry: Entry, units: Units, *names: str) -> list[ShownCell]:
    """A figure that rests on a guess says so on a line of its own."""
    figures = [FIGURES[name] for name in names]
    return [
        ShownCell(each.estimate(entry, units).replace(" (", "\n("), "doubt" * each.is_guess(entry)) for each in figures
    ]


def verdict_cells(entry: Entry) -> list[ShownCell]:
    return [statements.BRIEF_OUTCOMES[entry.brief_outcome], statements.verdict(entry.escape)]


def unplanned_row(premises: Premises, head: Sequence[str]) -> Row:
    return row_of(legible(premises.name), *(NOT_PLANNED if name == "Brief" else NOTHING for name in head[1:]))


def sentences(findings: Iterable[Finding], units: Units) -> list[str]:
    return [units.prose(legible(each.sentence)) for each in findings]


def notes_of(study: Study, units: Units, but: Sequence[str] = ()) -> list[str]:
    return sentences((each for each in study.findings if each.kind not in INPUT_KINDS and each.code not in but), units)


def assumptions_of(study: Study, units: Units) -> list[str]:
    """The whole's, and then each plan's, under its name unless all have it."""
    whole = sentences((each for each in study.findings if each.kind in INPUT_KINDS), units)
    own = {
        name: [*statements.unused(results, units), *statements.assumptions(results, units)]
        for name, results, _ in planned(study)
    }
    shared = [each for each in next(iter(own.values())) if all(each in its for its in own.values())]
    named = [f"{name}: {each}" for name, its in own.items() for each in its if each not in (*shared, *whole)]
    return list(dict.fromkeys([*whole, *named, *shared]))


def escape_reasons(outcomes: Mapping[str, str], all_of_them: str) -> Iterator[ShownCell]:
    if set(outcomes.values()) == {"passes"}:
        yield ShownCell(f"{all_of_them} passes the escape checks.")
    for outcome, words, tone in (("fails", "fails", "bad"), ("unverified", "is unverified", "doubt")):
        if names := [name for name, its in outcomes.items() if its == outcome]:
            yield ShownCell(f"Escape {words} for {listed(names)}.", tone)
