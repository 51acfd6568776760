"""What the first and last assets store. The three between them store the compute layer's manifests."""

from typing import Literal

from qbiq_dagster.compute.manifests import Job, Stored, Usage
from qbiq_dagster.model.finding import Finding


class Upload(Stored):
    """A floor in the inbox or the bucket, together with its brief, at one moment."""

    place: Literal["inbox", "bucket"]
    name: str
    version: str  # a hash of the names and contents of the floor and its brief
    passed_over: tuple[str, ...] = ()  # files beside it that look like its brief, but are not named as one


class PlanInputs(Stored):
    """A floor and a brief that have been read and stored."""

    format: Literal[1, 2] = 2
    job: Job
    read_at: float  # when its run began reading, which orders the runs of one plan
    upload: Upload | None = None
    floor_file: str | None = None  # the floor, where that is not the upload's
    refusal: Finding | str | None = None  # why the floor cannot be planned


class ShownTable(Stored):
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Delivery(Stored):
    """Where the results went, and what the user should see of them at once."""

    format: Literal[2] = 2
    folder: str
    layouts: int
    brief: ShownTable  # as understood
    best: ShownTable
    # These five are about the first layout.
    brief_outcome: Literal["met", "missed", "unverified"]
    asked_against_placed: ShownTable
    escape_outcome: Literal["passes", "fails", "unverified"]
    escape: ShownTable
    escape_note: str  # the rules, the doubts, and what was not checked
    findings: tuple[Finding, ...]  # in the chosen units
    usage: Usage  # of this run alone
