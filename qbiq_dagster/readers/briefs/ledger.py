"""The account of a spreadsheet's filled cells. Whatever no reader has used is named as not used."""

from collections import defaultdict
from collections.abc import Iterable

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.briefs.sheets import Cell, Worksheet

MOST_NAMED = 6  # in one sentence; `ids` has them all
_UNCLAIMED = ("cells_unused", "no room, count or setting was read there")


class Ledger:
    def __init__(self, sheets: list[Worksheet]) -> None:
        self._cells = dict.fromkeys(cell for sheet in sheets for row in sheet.rows.values() for cell in row.values())
        self._used: set[Cell] = set()
        self._passed: dict[Cell, tuple[tuple[str, str], str | None]] = {}
        self._assumed: list[Finding] = []

    def use(self, *cells: Cell | None) -> None:
        self._used.update(filter(None, cells))

    def pass_over(self, cells: Iterable[Cell | None], code: str, why: str, what: str | None = None) -> None:
        """Give the reason that cells are not used, and `what` to call them together. It overrules an earlier use."""
        for cell in filter(None, cells):
            self._used.discard(cell)
            self._passed[cell] = ((code, why), what)

    def assume(self, code: str, sentence: str, cells: Iterable[Cell]) -> None:
        self._assumed.append(Finding("assumption", code, sentence, tuple(cell.ref for cell in cells)))

    @property
    def findings(self) -> list[Finding]:
        """The assumptions, and one finding for each reason that cells were not used."""
        groups: dict[tuple[str, str], dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
        for cell in self._cells:
            if cell not in self._used:
                reason, what = self._passed.get(cell, (_UNCLAIMED, None))
                groups[reason][what or f"{quoted(cell.text)} ({cell.ref})"].append(cell)
        findings = list(self._assumed)
        for (code, why), named in groups.items():
            more = f" and {len(named) - MOST_NAMED:,} more" * (len(named) > MOST_NAMED)
            sentence = f"Not used: {', '.join(list(named)[:MOST_NAMED])}{more}, as {why}."
            findings.append(
                Finding("unused", code, sentence, tuple(cell.ref for cells in named.values() for cell in cells))
            )
        return findings


def quoted(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:59]}…")
