"""A record's layouts as the pages show them, in the report's own words and tables."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any

import shapely

from qbiq_dagster.app.shelf import Missing
from qbiq_dagster.jobs.finished import RankedLayout, load, load_layout
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.writers import statements
from qbiq_dagster.writers.advice import advice
from qbiq_dagster.writers.as_built import as_built_words, drawing_of
from qbiq_dagster.writers.changes import change_notes
from qbiq_dagster.writers.deliver import RECORD
from qbiq_dagster.writers.drawing.margin import Margin
from qbiq_dagster.writers.drawing.plan import Drawing, draw_entry, overview
from qbiq_dagster.writers.figures import figures_of
from qbiq_dagster.writers.report import SORTS, card_of, details_of
from qbiq_dagster.writers.svg import svg_element
from qbiq_dagster.writers.units import Units
from qbiq_dagster.writers.view import layout_view


def thumbnail(drawing: Drawing) -> str:
    return svg_element(drawing, Margin([], [], drawing.shell.bounds), head="<style>text{display:none}</style>")


def _key(layout: Layout) -> str:
    """A layout's number changes as better ones are found, and this does not."""
    shapes = [*layout.corridors, *(space.polygon for space in layout.spaces), *layout.footprints]
    uses = [space.type for space in layout.spaces], sorted(layout.pins)
    return sha256(shapely.get_coordinates(shapes).round(3).tobytes() + repr(uses).encode()).hexdigest()[:16]


class Layouts:
    def __init__(self, folder: Path) -> None:
        self.job = load(folder)
        self.results = self.job.results
        self.units = Units(self.job.units, self.results.prices.currency)
        self.by_key = {_key(each.entry.alternative.layout): each for each in self.job.layouts}
        self.lock = Lock()  # GEOS does not let two threads use one prepared shape
        self._latest: dict[int, dict[str, Any]] = {}  # the details last made, by the layout's number

    @cached_property
    def listing(self) -> dict[str, Any]:
        results, units, figures = self.results, self.units, figures_of(self.results)
        told_elsewhere = () if results.changes else statements.IN_THE_ADVICE  # an edit is shown with no advice
        with self.lock:
            return {
                "cards": [
                    card_of(results, each.entry, figures, units) | {"key": key} for key, each in self.by_key.items()
                ],
                "sorts": {name: {"label": figures[name].name(units), "better": figures[name].better} for name in SORTS},
                "notes": statements.notes(replace(results, changes=None), units, told_elsewhere),
                "changed": change_notes(results, units)[-1:],
                "asBuilt": as_built_words(results, results.entries[:1], units),
                "assumptions": statements.assumptions(results, units) + statements.unused(results, units),
                "units": units.system,
                "currency": units.sign,
            }

    def details(self, layout: RankedLayout) -> dict[str, Any]:
        results, entry, units = self.results, layout.entry, self.units
        with self.lock:
            if entry.number in self._latest:
                return self._latest[entry.number]
            drawing = draw_entry(results, entry, units)
            details = details_of(results, entry, drawing, units, entry.build_time.weeks) | {
                "advice": advice(results, entry, units)._asdict(),
                "wallsKept": (work := entry.alternative.work) and units.text("share", work.walls_kept),
                "pins": sorted(entry.alternative.layout.pins),
                "areas": {space.id: space.polygon.area for space in entry.alternative.layout.spaces},
                "benches": {f"desk-{desk.desk}": bench.id for bench in layout.plan.benches for desk in bench.desks},
                "teamNames": [team.name for team in entry.brief.teams],
            }
            self._latest = {entry.number: details}
            return details

    def as_built(self) -> dict[str, Any]:
        """The view of the fit-out that its layouts reuse."""
        if not (built := self.results.as_built):
            raise Missing("These layouts reuse no fit-out.")
        entry = replace(self.results.entries[0], alternative=built.alternative)
        with self.lock:
            return layout_view(self.results, entry, self.units, drawing_of(self.results, built, self.units))

    def thumbnail(self, layout: RankedLayout) -> str:
        with self.lock:
            return thumbnail(overview(draw_entry(self.results, layout.entry, self.units)))


_opening = Lock()  # a page asks for many thumbnails at once, and the record is read for only the first


def layouts_in(folder: Path) -> Layouts:
    status = (folder / RECORD).stat()
    with _opening:
        return _opened(folder, status.st_ino, status.st_mtime_ns)


@lru_cache(maxsize=12)
def _opened(folder: Path, *_stamp: int) -> Layouts:
    return Layouts(folder)


def layout_keyed(key: str, folders: Iterable[Path]) -> tuple[Layouts, RankedLayout]:
    for layouts in map(layouts_in, folders):
        if key in layouts.by_key:
            return layouts, layouts.by_key[key]
    raise Missing("That layout is no longer among the job's. A better one has taken its place.")


def cover_of(folder: Path) -> str:
    """The thumbnail of a record's first layout, without reading the others."""
    best = load_layout(folder, 1)
    return thumbnail(overview(draw_entry(best.job.results, best.entry, Units())))
