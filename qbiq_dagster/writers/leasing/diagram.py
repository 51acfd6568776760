"""The stacking diagram: a bar for each floor, divided among those who sit there."""

from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape
from typing import NamedTuple

from qbiq_dagster.model.catalogue import RECEPTION
from qbiq_dagster.model.leasing import Premises, Stacking
from qbiq_dagster.model.results import Entry
from qbiq_dagster.writers import fonts
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.teams import TeamLook
from qbiq_dagster.writers.figures import spare_desks
from qbiq_dagster.writers.names import counted, legible, shortened
from qbiq_dagster.writers.units import Units

WIDTH, NAMES, BAR, GAP, TEXT = 900, 190, 78, 22, 16  # in the picture's own units
LONGEST_NAME = 18
SHARED = "No team"


class Block(NamedTuple):
    name: str
    desks: int
    fill: str
    is_spare: bool = False


def workplaces(entry: Entry, looks: Mapping[str, TeamLook]) -> Counter[str]:
    """Open-plan desks and desks in offices, by team."""
    alternative = entry.alternative
    counts = Counter(
        piece.team
        for piece in alternative.layout.pieces
        if piece.desk in alternative.open_desks and piece.type == "desk"
    )
    for space in alternative.layout.spaces:
        if space.team and space.request is not None:
            counts[space.team] += entry.brief.spaces[space.request].standard.workplaces
    return Counter({team: counts[team] for team in looks})


def _blocks(premises: Premises, looks: Mapping[str, TeamLook]) -> list[Block]:
    if not (entry := premises.best):
        return []
    teams = workplaces(entry, looks)
    blocks = [Block(looks[team].name, count, looks[team].desk.fill or "") for team, count in teams.items()]
    blocks.append(
        Block(SHARED if looks else "Workplaces", entry.alternative.figures.seats - teams.total(), style.DESK.fill or "")
    )
    blocks.append(Block("Room to grow", spare_desks(entry), style.PAPER, is_spare=True))
    return [block for block in blocks if block.desks > 0]


def stacking_svg(study: Stacking, looks: Mapping[str, TeamLook], units: Units) -> str:
    floors = [each for _, each in sorted(zip(study.storeys, study.premises), key=lambda pair: -pair[0])]
    bars = [_blocks(each, looks) for each in floors]
    scale = (WIDTH - NAMES - 2) / max(1, *(sum(block.desks for block in bar) for bar in bars))
    marks = [
        mark
        for number, each in enumerate(zip(floors, bars))
        for mark in _floor(*each, number * (BAR + GAP) + 2, scale, units)
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {len(floors) * (BAR + GAP)}" role="img" '
        f'font-family="{fonts.STACK}"><title>Stacking diagram</title>{"".join(marks)}</svg>'
    )


def _floor(premises: Premises, blocks: list[Block], top: float, scale: float, units: Units) -> Iterator[str]:
    yield _text(shortened(legible(premises.name), LONGEST_NAME), 0, top + 22, TEXT + 2, weight="bold")
    yield f'<path d="M0 {top + BAR + 6}H{WIDTH}" stroke="{style.SOFT_INK}" stroke-width="2.5"/>'
    if not (entry := premises.best):
        yield _text("Not planned", NAMES, top + BAR / 2, TEXT)
        return
    figures = entry.alternative.figures
    has_reception = any(space.type == RECEPTION for space in entry.alternative.layout.spaces)
    lines = (
        f"{units.area(figures.free_m2)}" + " · Reception" * has_reception,
        counted(figures.meeting_rooms, "meeting room"),
    )
    for number, line in enumerate(lines):
        yield _text(line, 0, top + 45 + 19 * number, TEXT - 2, style.SOFT_INK)
    left = float(NAMES)
    for name, count, fill, is_spare in blocks:
        width = count * scale
        edge = f'stroke="{style.SPARE.stroke}" stroke-dasharray="5 3"' if is_spare else f'stroke="{style.PAPER}"'
        yield f'<rect x="{left:.1f}" y="{top}" width="{width:.1f}" height="{BAR}" fill="{fill}" {edge}/>'
        middle, name = left + width / 2, shortened(name, LONGEST_NAME)
        if (size := min(TEXT, (width - 8) / max(fonts.text_width(name), 1))) >= 0.7 * TEXT:
            yield _text(name, middle, top + BAR / 2 - 5, size, anchor="middle")
            yield _text(f"{count:,}", middle, top + BAR / 2 + 18, TEXT + 2, weight="bold", anchor="middle")
        else:
            words = f"{name} {count:,}"
            size = min(0.8 * TEXT, width, (BAR - 6) / fonts.text_width(words))
            turn = f"translate({middle + size / 3:.1f} {top + BAR / 2})rotate(-90)"
            yield f'<g transform="{turn}">{_text(words, 0, 0, size, anchor="middle")}</g>'
        left += width


def _text(
    words: str, x: float, y: float, size: float, colour: str = style.INK, weight: str = "normal", anchor: str = "start"
) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size:.1f}" fill="{colour}" font-weight="{weight}" '
        f'text-anchor="{anchor}">{escape(words)}</text>'
    )
