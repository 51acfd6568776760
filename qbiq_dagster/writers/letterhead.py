"""What heads every document: its title, who it is from and for, its date and its revision."""

from dataclasses import dataclass
from datetime import date

from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.results import Results
from qbiq_dagster.writers.drawing.style import mixed
from qbiq_dagster.writers.names import legible, shortened

HOUSE_COLOUR = "#1f5a7a"
LEAST_CONTRAST = 4.5  # of text against white, as WCAG asks
LONGEST_TITLE = 120


@dataclass(frozen=True)
class Letterhead:
    """Texts are empty where they are not known."""

    title: str
    subject: str  # the floor, where the title is the brief's own
    firm: str
    client: str
    contact: tuple[str, ...]
    issue: str  # 5 January 2027 · Revision 1
    notes: tuple[str, ...]  # the brief's own
    logo: str | None  # a PNG, in base64
    colour: str  # for rules and bands
    accent: str  # the same, dark enough for text

    @property
    def lines(self) -> list[str]:
        """All but the title, for a document that has only plain lines to put it in."""
        prepared = (self.client and f"Prepared for {self.client}", self.firm and f"Prepared by {self.firm}")
        return [line for line in (self.subject, *prepared, *self.contact, self.issue) if line]


def letterhead_of(results: Results) -> Letterhead:
    brief = results.brief
    return letterhead(results.floor.name, results.brand, results.date, results.revision, brief.title, brief.notes)


def letterhead(
    subject: str, brand: Brand, day: str | None, revision: int = 1, title: str | None = None, notes: str | None = None
) -> Letterhead:
    """`day` is written as 2027-01-31."""
    dated = day and date.fromisoformat(day)
    colour = brand.colour or HOUSE_COLOUR
    return Letterhead(
        title=shortened(legible(title or subject), LONGEST_TITLE),
        subject=shortened(legible(subject), LONGEST_TITLE) if title else "",
        firm=legible(brand.firm or ""),
        client=legible(brand.client or ""),
        contact=_lines(brand.contact),
        issue=(f"{dated.day} {dated:%B %Y} · " if dated else "") + f"Revision {revision}",
        notes=_lines(notes),
        logo=brand.logo,
        colour=colour,
        accent=_darkened(colour),
    )


def _lines(text: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(legible, (text or "").splitlines())))


def _darkened(colour: str) -> str:
    def contrast(each: str) -> float:
        red, green, blue = (((channel / 255 + 0.055) / 1.055) ** 2.4 for channel in bytes.fromhex(each[1:]))
        return 1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)

    return next(each for step in range(21) if contrast(each := mixed(colour, "#000000", step / 20)) >= LEAST_CONTRAST)
