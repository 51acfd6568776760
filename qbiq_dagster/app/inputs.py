"""A project as the inputs of a job."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

from qbiq_dagster.app.briefs import form_of
from qbiq_dagster.app.floors import floor_of
from qbiq_dagster.app.projects import Project, Projects
from qbiq_dagster.jobs.inputs import read_brief
from qbiq_dagster.jobs.options import PlanOptions, declared
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.readers.briefs.document import BriefDocument
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.files import naming
from qbiq_dagster.writers.units import Units

ALTERNATIVES = 12  # a screenful, in a few seconds
OPTIONS = ("alternatives", "seed", "units", "escape_rules", "weights")  # that a page may set: none names a file
BRAND = ("firm", "client", "colour", "contact")


@dataclass(frozen=True)
class Inputs:
    projects: Projects
    project: Project

    @property
    def floor_file(self) -> Path:
        return self.projects.floor_file(self.project)

    @property
    def spreadsheet(self) -> Path | None:
        return self.projects.file(self.project, "brief")

    @property
    def units(self) -> Units:
        return Units(self.project.options.get("units", Units.system))

    @property
    def digest(self) -> str:
        return sha256(self.project.model_dump_json(exclude={"name", "changed", "leasing"}).encode()).hexdigest()[:16]

    @property
    def _form(self) -> dict[str, Any]:
        """Without the rooms' names that are left blank. A project that has been given a name titles its documents."""
        is_named = self.project.name != self.floor_file.stem
        form: dict[str, Any] = ({"name": self.project.name} if is_named else {}) | self.project.brief
        lines = [{key: value for key, value in line.items() if value != ""} for line in form.get("spaces", ())]
        return form | {"spaces": lines} if lines else form

    @cached_property
    def document(self) -> BriefDocument:
        if self.spreadsheet:
            return read_brief(self.spreadsheet)
        with naming("The brief"):
            return BriefDocument.model_validate(self._form)

    def floor(self) -> Floor:
        return floor_of(self.floor_file, self.project.drawing)

    def brief_file(self, folder: Path) -> Path:
        """The spreadsheet, or the form as a file in this folder."""
        return self.spreadsheet or written(folder / "brief.json", self._form or {"name": None})

    def brief_for_any_floor(self, folder: Path) -> Path:
        """As `brief_file`, but without the name and the corrections of the project's own floor."""
        if not self.spreadsheet:
            return written(folder / "brief.json", self._form | {"name": self.project.brief.get("name")})
        if self.document.drawing == Corrections():
            return self.spreadsheet
        return written(folder / "brief.json", form_of(self.document))

    def options(self, folder: Path) -> dict[str, Any]:
        """As the API takes them, except for the corrections. The brand is written in this folder."""
        options = {"alternatives": ALTERNATIVES} | {
            name: self.project.options[name] for name in OPTIONS if name in self.project.options
        }
        for name, value in options.items():
            declared(PlanOptions)[name].check(name, value)
        if not all(isinstance(each, int | float) for each in dict(self.project.options.get("weights", {})).values()):
            raise InputError("Each weight must be a number.")
        brand = {name: self.project.brand[name] for name in BRAND if name in self.project.brand}
        if logo := self.projects.file(self.project, "logo"):
            brand["logo"] = str(logo)
        files = {
            "prices": self.projects.file(self.project, "prices"),
            "brand": brand and written(folder / "brand.json", brand),
        }
        return options | {name: path for name, path in files.items() if path}


def written(path: Path, values: dict[str, Any]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values, ensure_ascii=False), encoding="utf-8")
    return path
