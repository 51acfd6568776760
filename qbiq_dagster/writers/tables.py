"""The tables of the report and the PDF as finished text, so that the two cannot disagree."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import shapely

from qbiq_dagster.model.escape import EscapeCheck
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.prices import ITEMS
from qbiq_dagster.model.results import WISH_KINDS, BriefLine, Entry, Results
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.brief import HEADER, brief_as_understood
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.teams import LONGEST_NAME, TeamLook
from qbiq_dagster.writers.figures import UNVERIFIED, Figure, groups_of
from qbiq_dagster.writers.names import counted, legible, scheduled, shortened, space_sides
from qbiq_dagster.writers.statements import ShownCell
from qbiq_dagster.writers.units import NOTHING, Units

_MISSES = {"cost": "over", "weeks": "over", "near": "too far", "apart": "too near"}
LINE_FIGURES = 6  # so that a line of the cost is rounded only to its thousands


class Row(NamedTuple):
    cells: list[ShownCell]
    role: str = ""  # group or total
    colour: str = ""  # of a team


@dataclass(frozen=True)
class Table:
    title: str
    head: list[str]
    rows: list[Row]
    note: str = ""


def row_of(*cells: str | ShownCell, role: str = "") -> Row:
    return Row([ShownCell(cell) if isinstance(cell, str) else cell for cell in cells], role)


def _columns(entries: Sequence[Entry], alone: str) -> list[str]:
    return [alone] if len(entries) == 1 else [f"Alt. {entry.number}" for entry in entries]


def figures_table(results: Results, entries: Sequence[Entry], units: Units) -> Table:
    rows = []
    for group, figures in groups_of(results).items():
        rows.append(row_of(group, role="group"))
        rows += [row_of(figure.name(units), *_marked(figure, entries, units)) for figure in figures.values()]
    rows += [
        row_of("Checks", role="group"),
        row_of("Brief", *(statements.BRIEF_OUTCOMES[entry.brief_outcome] for entry in entries)),
        row_of("Escape", *(statements.verdict(entry.escape) for entry in entries)),
        row_of("Escape without sprinklers", *(statements.verdict(entry.unsprinklered) for entry in entries)),
    ]
    return Table("Figures", ["", *_columns(entries, "")], rows)


def _marked(figure: Figure, entries: Sequence[Entry], units: Units) -> list[ShownCell]:
    texts = [figure.estimate(entry, units) for entry in entries]
    if len(entries) == 1:
        return [ShownCell(texts[0])]
    known = [(figure.better * value, text) for entry, text in zip(entries, texts) if (value := figure.of(entry))]
    best = max(known)[1] if figure.better and len({text for _, text in known}) > 1 else None
    return [ShownCell(text, "best" if text == best else "") for text in texts]


def understood_table(results: Results, units: Units) -> Table:
    """With no column for sources where there are none."""
    rows = brief_as_understood(results.brief, units)
    columns = len(HEADER) - (not any(row[-1] for row in rows))
    return Table("The brief as understood", ["", *HEADER[1:columns]], [row_of(*row[:columns]) for row in rows])


def _asked(line: BriefLine, units: Units) -> str:
    if line.kind == "wish":  # with no walk to measure
        return NOTHING
    bound = {"near": "≤ ", "apart": "≥ "}.get(line.kind, "")
    return "All that fit" if line.asked is None else bound + units.text(line.unit, line.asked)


def _placed(line: BriefLine, units: Units, suffix: str = "") -> ShownCell:
    if line.kind == "wish":
        return ShownCell("Met") if line.met else ShownCell("Missed", "bad")
    text = units.estimate(line.unit, line.placed) + suffix
    if not line.met:
        return ShownCell(f"{text} ({_MISSES.get(line.kind, 'short')})", "bad")
    return ShownCell(f"{text} ({UNVERIFIED})", "doubt") if line.doubt else ShownCell(text)


def _by_label(lines: Sequence[BriefLine]) -> dict[tuple[str, int], BriefLine]:
    """With a count that tells apart the lines of one label."""
    labels = [line.label for line in lines]
    return {(line.label, labels[:at].count(line.label)): line for at, line in enumerate(lines)}


def brief_table(entries: Sequence[Entry], units: Units) -> Table:
    """Where the alternatives answer different briefs, each says what it was asked for."""
    rows, columns = [], [_by_label(entry.brief_lines) for entry in entries]
    for key, first in {key: line for column in columns for key, line in column.items()}.items():
        lines = [column.get(key) for column in columns]
        is_same = all(line and line.asked == first.asked for line in lines)
        placed = [ShownCell(NOTHING)] * len(lines)
        for at, line in enumerate(lines):
            if line:
                of = "" if is_same else f" of {units.text(line.unit, line.asked)}"
                placed[at] = _placed(line, units, of)
        rows.append(row_of(legible(first.label), _asked(first, units) if is_same else "Varies", *placed))
    return Table("Asked against placed", ["", "Asked", *_columns(entries, "Placed")], rows)


class TeamCount(NamedTuple):
    name: str
    colour: str
    desks_asked: int
    desks: int  # open-plan
    rooms: list[str]  # their tags
    rooms_m2: float


def team_counts(entry: Entry, looks: Mapping[str, TeamLook]) -> list[TeamCount]:
    """In the brief's order."""
    asked, layout = {team.name: team.desks for team in entry.brief.teams}, entry.alternative.layout
    counts = []
    for team in dict.fromkeys((*asked, *looks)):
        rooms = [(tag, space) for tag, space in zip(layout.tags, layout.spaces) if space.team == team]
        area = sum(space.polygon.area for _, space in rooms)
        name, colour, desks = looks[team]
        counts.append(TeamCount(name, colour, asked.get(team, 0), desks, sorted(tag for tag, _ in rooms), area))
    return counts


def teams_table(entry: Entry, looks: Mapping[str, TeamLook]) -> Table:
    rows = []
    for name, colour, asked, desks, rooms, _ in team_counts(entry, looks):
        placed = ShownCell(f"{desks:,} of {asked:,}", "bad") if desks < asked else ShownCell(f"{desks:,}")
        rows.append(Row([ShownCell(name), placed, ShownCell(str(len(rooms)))], colour=colour))
    return Table("Teams", ["", "Desks", "Rooms"], rows)


def wishes_table(entry: Entry, units: Units) -> Table:
    lines = (line for line in entry.brief_lines if line.kind in WISH_KINDS)
    rows = [row_of(legible(line.label), _asked(line, units), _placed(line, units)) for line in lines]
    return Table("Wishes", ["", "Asked", "Walk"], rows)


def escape_table(entry: Entry, units: Units) -> Table:
    def figure(check: EscapeCheck, value: float | None, decimals: int | None = None) -> str:
        if value is None:
            return "Not measured"
        return units.text(check.unit, value, 2 if check.rule in ("corridor", "open_doors") else decimals)

    def limit(check: EscapeCheck) -> str:
        if check.bound == "least":
            return f"≥ {figure(check, check.limit)}"
        return f"≤ {figure(check, check.limit, 0 if units.imperial else None)}"  # the codes' own limits are whole feet

    ours, theirs = ({check.rule: check for check in each.checks} for each in (entry.escape, entry.unsprinklered))
    rows = []
    for rule, check in (theirs | ours).items():
        cells: list[str | ShownCell] = [check.label, figure(check, check.value)]
        for its in (ours.get(rule), theirs.get(rule)):
            result = its and statements.check_result(its)
            cells.append(ShownCell(f"{limit(its)}\n{result.text}", result.tone) if its and result else NOTHING)
        rows.append(row_of(*cells))
    return Table("Escape", ["", "Measured", "Limit", "No sprinklers"], rows, statements.escape_note(entry, units))


def cost_table(results: Results, entries: Sequence[Entry], units: Units) -> Table:
    """One alternative is shown with its quantities; several, with their amounts alone."""

    def amount(value: float) -> str:
        return units.estimate("money", value, LINE_FIGURES)

    costs, alone = [entry.cost for entry in entries], len(entries) == 1
    gap = [""] * alone
    rows = []
    for by_layout, group in ((True, "Depends on the layout"), (False, "The same for any layout")):
        rows.append(row_of(group, role="group"))
        for lines in zip(*(cost.lines for cost in costs)):
            item = ITEMS[lines[0].item]
            if item.by_layout == by_layout and any(line.quantity for line in lines):
                quantity = [units.text(item.unit, lines[0].quantity, int(item.unit != "each"))] * alone
                rows.append(row_of(item.label, *quantity, *(amount(line.amount.likely) for line in lines)))
    rows.append(row_of("Subtotal", *gap, *(amount(cost.subtotal.likely) for cost in costs), role="total"))
    for name, share in results.prices.markups.items():
        amounts = (amount(cost.markups[name].likely) for cost in costs)
        rows.append(row_of(f"{legible(name).capitalize()}, {100 * share:g}%", *gap, *amounts))
    rows.append(row_of("Total", *gap, *(units.estimate("money", cost.total.likely) for cost in costs), role="total"))
    head = ["", *["Quantity"] * alone, *_columns(entries, "Amount")]
    return Table("Cost", head, rows, f"Amounts are rounded, so they may not add up. {statements.rates_note(results)}")


def schedule_table(entry: Entry, units: Units) -> Table:
    """With a column for teams only where rooms have any. Spare floor comes last."""
    layout = entry.alternative.layout
    sides = dict(zip(layout.tags, space_sides(layout)))
    has_teams = any(space.team for space in layout.spaces)
    rows = []
    for space, name, seats in scheduled(entry.alternative):
        figures = (
            units.sides(*sides.get(name.tag, ())) or NOTHING,
            units.text("m2_fine", space.polygon.area),
            str(seats),
        )
        rows.append(
            row_of(name.full, *[shortened(legible(space.team or ""), LONGEST_NAME)] * has_teams, name.tag, *figures)
        )
    for spare in layout.spare:
        label = f"Spare floor, for {counted(spare.desks, 'desk')}"
        rows.append(row_of(label, *[""] * has_teams, "", NOTHING, units.text("m2_fine", spare.polygon.area), NOTHING))
    return Table("Room schedule", ["", *["Team"] * has_teams, "Tag", "Size", "Area", "Seats"], rows)


def summed_schedule(entry: Entry, units: Units) -> Table:
    """For a floor with too many rooms to list."""
    alike: dict[str, list[tuple[float, int]]] = {}
    for space, _, seats in scheduled(entry.alternative):
        alike.setdefault(legible(space.label), []).append((space.polygon.area, seats))
    rows = []
    for label, rooms in alike.items():
        areas, seated = zip(*rooms)
        each = " to ".join(dict.fromkeys(units.text("m2_fine", end(areas)) for end in (min, max)))
        rows.append(row_of(label, f"{len(rooms):,}", each, units.area(sum(areas)), f"{sum(seated):,}"))
    return Table("Room schedule", ["", "Count", "Each", "In all", "Seats"], rows, "The workbook lists every room.")


def uses_table(floor: Floor, entry: Entry, units: Units) -> Table:
    """Open plan is all of the free floor that is nothing else."""
    layout, areas = entry.alternative.layout, defaultdict[Style, float](float)
    for space in layout.spaces:
        areas[style.USE_OF_TYPE[space.type]] += space.polygon.area
    spaces = shapely.union_all([space.polygon for space in layout.spaces])
    areas[style.CORRIDOR] = shapely.union_all(layout.corridors).difference(spaces).area
    areas[style.SPARE] = sum(spare.polygon.area for spare in layout.spare)
    areas[style.OPEN_PLAN] = floor.free.area - sum(areas.values())
    rows = [
        row_of(look.key, units.area(area), units.text("share", area / floor.free.area))._replace(colour=look.fill or "")
        for look, area in sorted(areas.items(), key=lambda each: -each[1])
        if area >= 1
    ]
    return Table(
        "How the floor is used",
        ["", "Area", "Share"],
        [*rows, row_of("Free area", units.area(floor.free.area), "", role="total")],
    )


class Bar(NamedTuple):
    """A phase of the programme. `start` and `length` are shares of the chart's width."""

    label: str
    text: str
    start: float
    length: float


def programme(entry: Entry, units: Units, chart_weeks: float) -> list[Bar]:
    scale = chart_weeks or 1
    return [
        Bar(phase.label, units.text("weeks", phase.weeks), phase.start_week / scale, phase.weeks / scale)
        for phase in entry.build_time.phases
    ]
