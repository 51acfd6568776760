"""What the notes of a spreadsheet ask for: to be near or away from something, to be enclosed, or to take visitors."""

import re
from typing import Literal

from qbiq_dagster.model.brief import Wish
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.readers.briefs.grid import role_of
from qbiq_dagster.readers.briefs.groups import GroupEntry, Remark
from qbiq_dagster.readers.briefs.ledger import Ledger, quoted
from qbiq_dagster.readers.briefs.lines import is_one_of
from qbiq_dagster.readers.briefs.rooms import DESKS, stem
from qbiq_dagster.readers.briefs.wishes import Places
from qbiq_dagster.readers.words import plain, vocabulary

KINDS: tuple[Literal["apart"], Literal["near"]] = ("apart", "near")  # in this order, for "not near"
WHY = {
    "remark_unused": "a note is read only for a window, seats, a size, near, away from, enclosed and visitors",
    "wish_unknown": "no team or room of the brief has that name",
    "wish_needless": "a team is kept together with its own rooms in any case",
    "team_needed": "only a team's desks can be enclosed or placed. Give the team in a Team column",
}


def _match(what: str, text: str) -> re.Match[str] | None:
    words = vocabulary("briefs")["notes"]
    return re.fullmatch(f"{words['lead']}(?:{words[what]})", text)


def _wish_in(text: str) -> tuple[Literal["near", "apart"], str] | None:
    return next(((kind, found["name"]) for kind in KINDS if (found := _match(kind, text))), None)


class Remarks:
    """Reads every note when it is made. `entries` are the lines with what their notes add."""

    def __init__(self, entries: list[GroupEntry], teams: list[str], ledger: Ledger) -> None:
        self.entries, self._teams, self._ledger = list(entries), teams, ledger
        self.wishes: list[Wish] = []
        self.enclosed: list[str] = []
        self._places = self._find_places()
        for at, entry in enumerate(entries):
            for remark in entry.remarks:
                self._read(at, remark)

    def _find_places(self) -> Places:
        return Places.of(self._teams, (entry.line for entry in self.entries))

    def _read(self, at: int, remark: Remark) -> None:
        cell, unread, before = remark.cell, [], None
        heading = plain(remark.heading)
        lead = "near" if re.match("adjacenc", heading) else heading  # under "Next to", a name alone is a wish
        for clause in remark.clauses:
            text = heading if is_one_of("one", clause) else plain(clause)
            if _match("enclosed", text):
                why = self._enclose(at)
            elif _match("visitors", text) or _match("no_visitors", text):
                why = self._take_visitors(at, not _match("no_visitors", text))
            elif wish := _wish_in(text):
                why, before = self._wish(at, *wish), wish
            elif before and stem(f"{before[1]} and {text}") == stem(self._places.find(before[1]) or ""):
                why = None  # the rest of a name, as in "near Sales and Marketing"
            elif self._places.find(text) and (wish := (before[0], text) if before else _wish_in(f"{lead} {text}")):
                why = self._wish(at, *wish)
            else:
                why = "remark_unused"
            unread += [(clause, why)] if why else []
        codes = sorted({why for _, why in unread}, key=list(WHY).index, reverse=True)
        reason = ", and ".join(WHY[code] for code in codes)
        if not unread:
            self._ledger.use(cell)
        elif remark.is_part_read or len(unread) < len(remark.clauses):
            what = f"{quoted(', '.join(clause for clause, _ in unread))} in {quoted(cell.text)} ({cell.ref})"
            self._ledger.pass_over([cell], codes[0], reason, what)
        elif codes != ["remark_unused"] or role_of(remark.heading) == "note":  # else its whole column is named
            self._ledger.pass_over([cell], codes[0], reason)

    def _enclose(self, at: int) -> str | None:
        """Like the next two, it gives the key in WHY of the reason that it cannot be done."""
        line = self.entries[at].line
        if line.kind != DESKS:
            return None if SPACES[line.kind].enclosed else "remark_unused"
        if not line.team:
            return "team_needed"
        self.enclosed.append(line.team)
        return None

    def _take_visitors(self, at: int, visitors: bool) -> str | None:
        if self.entries[at].line.kind == DESKS:
            return "remark_unused"
        self.entries[at] = self.entries[at].stating(visitors=visitors)
        return None

    def _wish(self, at: int, kind: Literal["near", "apart"], written: str) -> str | None:
        line = self.entries[at].line
        if not (other := self._places.find(written)):
            return "wish_unknown"
        if not (one := line.team if line.kind == DESKS else self._own_name(at)):
            return "team_needed"
        wish = Wish(kind, one, other, line.source)
        if one == other or self._places.in_both(wish):
            return "wish_needless" if kind == "near" and line.team else "remark_unused"
        self.wishes.append(wish)
        return None

    def _own_name(self, at: int) -> str:
        """One that means this line's rooms and no others, lest another room of the type should meet its wish."""
        entry = self.entries[at]
        request = entry.line.request
        name, label = request.label or request.type, request.standard.label
        if name not in self._teams and sum(each.answers_to(name) for each in self._places.requests) == 1:
            return name
        name = f"{entry.group.name} {label.lower()}" if entry.group else ""
        if not name or name in self._places.names:
            name = f"{label} ({request.source})"
        self.entries[at] = entry.stating(name=name)
        label = self.entries[at].line.request.standard.label
        self._places = self._find_places()
        return label
