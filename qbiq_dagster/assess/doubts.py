"""What is said of a layout is unverified while the reading of its floor is in doubt."""

from dataclasses import replace

from qbiq_dagster.assess.verdict import ROOM_RULES
from qbiq_dagster.model.escape import Verdict
from qbiq_dagster.model.finding import DOUBTS_OF_EXTENT
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.results import Entry

ESCAPE_IN_DOUBT = "The drawing may have been misread. Correct or confirm the doubts about it."
FIT_IN_DOUBT = "the drawing may show less floor than was read"


def with_doubts(entry: Entry, floor: Floor) -> Entry:
    if not floor.doubts:
        return entry
    lines = entry.brief_lines
    if any(doubt.code in DOUBTS_OF_EXTENT for doubt in floor.doubts):
        lines = tuple(
            replace(line, doubt=FIT_IN_DOUBT) if line.met and line.kind in ("desks", "space") else line
            for line in lines
        )
    return replace(entry, brief_lines=lines, escape=doubted(entry.escape), unsprinklered=doubted(entry.unsprinklered))


def doubted(verdict: Verdict) -> Verdict:
    checks = (
        replace(check, doubt=ESCAPE_IN_DOUBT) if check.passed and check.rule not in ROOM_RULES else check
        for check in verdict.checks
    )
    return replace(verdict, checks=tuple(checks))
