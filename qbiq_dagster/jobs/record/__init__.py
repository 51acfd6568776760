"""record.zip: a job's inputs, plans and quoted figures, from which any document can be made later."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo
from zlib import error as ZlibError

import orjson
from pydantic.json_schema import models_json_schema

from qbiq_dagster.jobs.record import convert, schema, version1
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.results import Results
from qbiq_dagster.writers.deliver import RECORD

# These two members keep their form in every version, so that any release can replace another's results.
ABOUT, FILES = "about.json", "files.json"
JOB, FIT_OUT = "job.json", "fit-out.json"


def json_schema() -> dict[str, Any]:
    members: Any = [(schema.Job, "validation"), (schema.Alternative, "validation"), (schema.FitOut, "validation")]
    return models_json_schema(members, title=f"{RECORD}, version {schema.VERSION}")[1]


def write_record(path: Path, results: Results, units: str, digests: Mapping[str, str]) -> None:
    members: dict[str, str | bytes] = {
        ABOUT: orjson.dumps({"version": schema.VERSION, "units": units, "layouts": len(results.entries)}),
        FILES: orjson.dumps(digests),
        JOB: convert.stored_job(results).model_dump_json(),
        **{
            f"{each.number}.json": convert.stored_alternative(each, results.brief).model_dump_json()
            for each in results.entries
        },
    }
    if fit_out := results.floor.fit_out:
        members[FIT_OUT] = convert.stored_fit_out(fit_out, results.as_built).model_dump_json()
    with ZipFile(path, "w") as archive:
        for name, member in members.items():
            # A bare ZipInfo has a fixed date, so the same job gives the same file.
            archive.writestr(ZipInfo(name), member, ZIP_DEFLATED, compresslevel=1)


@contextmanager
def _opened(folder: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(folder / RECORD) as archive:
            yield archive
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder}: this is not the folder of a finished job: it has no {RECORD}.") from None
    except (BadZipFile, ZlibError, IsADirectoryError, KeyError, TypeError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{folder / RECORD}: it is damaged, or is not the record of a job ({cause}).") from None


def read_digests(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file that the job wrote, by its path in the folder."""
    with _opened(folder) as archive:
        return dict(orjson.loads(archive.read(FILES)))


def read_record(folder: Path, number: int | None = None) -> tuple[Results, str]:
    """The job's results, with every entry or just this one, and the units that it was written in."""
    with _opened(folder) as archive:
        about = orjson.loads(archive.read(ABOUT))
        if about["version"] not in (1, schema.VERSION):
            raise InputError(
                f"{folder / RECORD}: it is of version {about['version']}, and this release reads up to version "
                f"{schema.VERSION}. Upgrade to open it."
            )
        if number is not None and not 1 <= number <= about["layouts"]:
            raise InputError(f"{folder}: there is no layout {number}; the job has layouts 1 to {about['layouts']}.")
        numbers = [number] if number else range(1, about["layouts"] + 1)
        job, *entries = (orjson.loads(archive.read(name)) for name in (JOB, *(f"{each}.json" for each in numbers)))
        if about["version"] == 1:
            job, entries = version1.job(job), [version1.alternative(each, job) for each in entries]
        stored = [schema.Alternative.model_validate(each) for each in entries]
        results = convert.results_from(schema.Job.model_validate(job), stored)
        if FIT_OUT in archive.namelist():
            results = convert.with_fit_out(results, schema.FitOut.model_validate_json(archive.read(FIT_OUT)))
        return results, about["units"]
