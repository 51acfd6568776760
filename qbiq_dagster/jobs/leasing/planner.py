"""What the three jobs share: reading a brief once, and planning one floor after another on the same terms."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from qbiq_dagster.compute.errors import NoLayoutError
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.search import OnProgress
from qbiq_dagster.jobs.inputs import AnyBrief, floor_and_brief, read_brief
from qbiq_dagster.jobs.options import AnyPath, settled
from qbiq_dagster.jobs.planning import Terms, planned
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.leasing import Premises
from qbiq_dagster.readers import Corrections
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.files import naming

AnyFloors = Sequence[AnyPath | Floor]


def brief_once(brief: AnyBrief) -> BriefDocument | Brief:
    if isinstance(brief, str | PathLike):
        return read_brief(brief)
    if isinstance(brief, Mapping):
        with naming("the brief"):
            return BriefDocument.model_validate(dict(brief))
    return brief or BriefDocument()


def brief_for(asked: BriefDocument | Brief, free_m2: float) -> Brief:
    """In one style, since plans in different styles could not be compared or added up."""
    return replace(asked if isinstance(asked, Brief) else asked.brief(free_m2), other_styles=())


def check_count(floors: AnyFloors, most: int) -> None:
    if isinstance(floors, str | PathLike | Floor) or not 1 <= len(floors) <= most:
        raise InputError(f"Give a list of 1 to {most} floors.")


class Planner:
    def __init__(self, group: type, options: Mapping[str, Any], progress: OnProgress | None) -> None:
        self.options, self.progress = settled(group, options), progress
        self.terms = Terms.of(self.options)
        Corrections.checked(**self.options["drawing"] or {})

    def read(self, floor: AnyPath | Floor, asked: BriefDocument | Brief | None = None) -> Floor:
        """With the options' corrections, and the brief's."""
        corrections = BriefDocument(drawing=asked.drawing) if isinstance(asked, BriefDocument) else None
        return floor_and_brief(floor, corrections, self.options["drawing"])[0]

    def plan(self, floor: Floor, brief: Brief) -> Premises:
        """A floor that takes no layout gives its reason. A back end that fails raises ComputeError."""
        search = Search(floor, brief, int(self.options["alternatives"]), int(self.options["seed"]))
        try:
            return Premises(floor.name, planned(search, self.terms, self.options, self.progress).results)
        except InputError as error:
            return Premises(floor.name, None, error.finding)
        except NoLayoutError as error:
            return Premises(floor.name, None, InputError(str(error)).finding)


def check_any_planned(premises: Sequence[Premises], what: str) -> None:
    if not any(each.results for each in premises):
        causes = " ".join(dict.fromkeys(each.problem.sentence for each in premises if each.problem))
        raise InputError(f"No {what} could be planned. {causes}")
