"""What counts as an upload, in terms that fit both the inbox and the bucket."""

import hashlib
import re
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from qbiq_dagster.compute.store import Store, open_store
from qbiq_dagster.defs.partitions import plan_key
from qbiq_dagster.defs.records import Upload
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.readers import BRIEF_SUFFIXES, FLOOR_SUFFIXES
from qbiq_dagster.readers.limits import DRAWING_BYTES, MB

# People upload these as floor plans too. They get a refusal, where silence would leave them waiting.
REFUSED_SUFFIXES = (".rvt", ".dgn", ".skp", ".tif", ".tiff", ".zip")
MOST_UPLOAD_BYTES = DRAWING_BYTES
SETTLE_PATIENCE_S = 120.0
_SIDECAR_PREFIXES = ("._", "~$")  # macOS's attributes and Office's locks
# What people add to a floor's name when they name its brief.
_BRIEF_ENDING = re.compile(r"(\.(dxf|dwg|ifc|geojson|pdf|svg|png|jpe?g))?(?P<word>[ ._-]*brief)?$")


class Changed(Exception):
    """A file is being written, or is no longer the version that was listed."""


class File(NamedTuple):
    name: str
    size: int
    stamp: str  # changes whenever the contents do


class Bundle(NamedTuple):
    """A floor and the briefs beside it, of which there should be one at most."""

    floor: File
    briefs: tuple[File, ...]
    passed_over: tuple[str, ...]  # the names of files that were probably meant as its brief


class Drop(ABC):
    """A place where people leave floors, and beside which they find the results."""

    place: Literal["inbox", "bucket"]
    results_url: str
    origin: str = ""  # keeps its plans apart from those of another drop

    @abstractmethod
    def files(self) -> list[File]:
        """Every file, at any depth."""

    @abstractmethod
    def digest(self, file: File) -> str:
        """A hash of the contents. Raises Changed."""

    @abstractmethod
    def copy(self, file: File, target: Path) -> None:
        """Copy exactly the listed version. Raises Changed."""

    @cached_property
    def results(self) -> Store:
        return open_store(self.results_url)

    def bundles(self) -> dict[str, Bundle]:
        """By plan."""
        floors, briefs, alike = [], defaultdict(list), defaultdict(list)
        for file in sorted(self.files()):
            stem, dot, ending = file.name.rpartition(".")
            suffix = (dot + ending).lower()
            if PurePosixPath(file.name).name.startswith(_SIDECAR_PREFIXES):
                continue
            if stem.lower().endswith(".brief") and suffix in BRIEF_SUFFIXES:
                briefs[stem[: -len(".brief")]].append(file)
            elif suffix in (*FLOOR_SUFFIXES, *REFUSED_SUFFIXES):
                floors.append((stem, file))
            if (added := _BRIEF_ENDING.search(stem.lower())) and (added["word"] or suffix in BRIEF_SUFFIXES):
                alike[stem.lower()[: added.start()]].append(file)
        taken = {brief for stem, _ in floors for brief in briefs[stem]}
        return {
            plan_key(file.name, self.origin): Bundle(
                file,
                tuple(briefs[stem]),
                tuple(printable(each.name) for each in alike[stem.lower()] if each != file and each not in taken),
            )
            for stem, file in floors
        }

    def identify(self, bundle: Bundle) -> Upload:
        version = self._version((bundle.floor, *bundle.briefs))
        return Upload(
            place=self.place, name=printable(bundle.floor.name), version=version, passed_over=bundle.passed_over
        )

    def digests(self, bundle: Bundle) -> dict[str, str]:
        """Of the floor and of the brief, each alone. That of no brief is empty."""
        parts = {"floor": (bundle.floor,), "brief": bundle.briefs}
        return {part: self._version(files) if files else "" for part, files in parts.items()}

    def _version(self, files: tuple[File, ...]) -> str:
        return hashlib.sha256(ascii([(file.name, self.digest(file)) for file in files]).encode()).hexdigest()[:32]

    def has_replaced(self, plan: str, upload: Upload) -> bool:
        """Whether the plan's upload is now another. One that was deleted has not been replaced."""
        bundle = self.bundles().get(plan)
        try:
            return bundle is not None and self.identify(bundle).version != upload.version
        except Changed:
            return True

    def settled(self, plan: str) -> tuple[Bundle, Upload] | None:
        """The plan's upload as it is now, once nobody is writing it."""
        deadline = time.monotonic() + SETTLE_PATIENCE_S
        while bundle := self.bundles().get(plan):
            try:
                return bundle, self.identify(bundle)
            except Changed:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.25)
        return None

    def fetch(self, file: File, folder: Path) -> Path:
        """Copy a file into a folder, and give its path."""
        if file.size > MOST_UPLOAD_BYTES:
            raise InputError(f"{printable(file.name)}: an upload may be {MOST_UPLOAD_BYTES // MB} MB at most.")
        stem, _, suffix = printable(file.name).rpartition("/")[2].rpartition(".")
        path = folder / f"{stem[:55].strip('.') or 'floor'}.{suffix}"  # within 255 bytes in any script
        self.copy(file, path)
        return path

    def fetch_brief(self, bundle: Bundle, folder: Path) -> Path | None:
        if len(bundle.briefs) > 1:
            names = " and ".join(printable(brief.name) for brief in bundle.briefs)
            raise question("several_briefs", f"There is more than one brief for this floor: {names}. Keep one.")
        return self.fetch(bundle.briefs[0], folder) if bundle.briefs else None


def printable(name: str) -> str:
    return "".join(character if character.isprintable() else "?" for character in name)
