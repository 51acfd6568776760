"""A project: one floor, and all that someone has said about it."""

import re
from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from typing import Any, Literal

from pydantic import BaseModel, Field

from qbiq_dagster.app.shelf import Conflict, Shelf, Shelved, new_id

Role = Literal["floor", "brief", "prices", "logo"]
MOST_NAME_BYTES = 150  # of a file's stem; a file system allows 255 in all


class Project(Shelved):
    name: str = Field(min_length=1, max_length=200)
    files: dict[Role, str] = Field(default_factory=dict)  # paths in its folder; a file there is never changed
    drawing: dict[str, Any] = Field(default_factory=dict)  # corrections, by their names in the API
    brief: dict[str, Any] = Field(default_factory=dict)  # as a brief file has it; a spreadsheet in `files` wins
    options: dict[str, Any] = Field(default_factory=dict)
    brand: dict[str, Any] = Field(default_factory=dict)
    leasing: dict[str, Any] = Field(default_factory=dict)  # the other floors, rents and suites last chosen


class Amendment(BaseModel):
    """One value, as a tab last saw it and as it wants it. None stands for no value."""

    part: Literal["name", "files", "drawing", "brief", "options", "brand", "leasing"]
    key: str = ""
    was: Any = None
    now: Any = None


class Projects(Shelf[Project]):
    def file(self, project: Project, role: Role) -> Path | None:
        return self.folder(project.id) / project.files[role] if role in project.files else None

    def floor_file(self, project: Project) -> Path:
        return self.folder(project.id) / project.files["floor"]

    def place_for(self, id: str, name: str) -> Path:
        """A new path that ends in as much of an upload's name as is safe."""
        plain = PurePosixPath(re.sub(r'[\x00-\x1f<>:"|?*]', "_", name).replace("\\", "/"))
        stem = plain.stem.encode(errors="replace")[:MOST_NAME_BYTES].decode(errors="ignore").strip(". ")
        return self.folder(id) / "files" / new_id() / f"{stem or 'file'}{plain.suffix[:12]}"

    def attach(self, project: Project, role: Role, path: Path) -> None:
        project.files[role] = path.relative_to(self.folder(project.id)).as_posix()

    def amend(self, id: str, amendments: Iterable[Amendment]) -> Project:
        """All or none. Tabs that change different values do not get in each other's way."""
        with self.changing(id) as project:
            for each in amendments:
                values: Any = {each.key: project.name} if each.part == "name" else getattr(project, each.part)
                if values.get(each.key) not in (each.was, each.now):
                    raise Conflict("This was changed in another tab.")
                if each.part == "name":
                    project.name = each.now
                elif each.part == "files" and (each.now is not None or each.key == "floor"):
                    raise Conflict("A file is changed only by dropping another.")
                elif each.now is None:
                    values.pop(each.key, None)
                else:
                    values[each.key] = each.now
        return project
