"""What a worker can be asked to do. The same task always writes the same files, so it may run twice.

Each stage is `engine.STAGE.STAGE`, or `engine.reuse.STAGE.STAGE` on a floor with a fit-out. It is imported where it is
used, because a Lambda image has only its own stage's dependencies.
"""

import logging
import time
import traceback
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from qbiq_dagster.compute.errors import NoLayoutError
from qbiq_dagster.compute.messages import STAGE_BEFORE, STAGES, JobFolders
from qbiq_dagster.compute.objects import load, output_key, save, search_key
from qbiq_dagster.compute.store import open_store, probe_store
from qbiq_dagster.compute.versions import packaged_model_bytes
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.model.errors import InputError

log = logging.getLogger(__name__)

_store = lru_cache(maxsize=4)(open_store)  # an S3 client is slow to make


class _Files:
    """What the stages made of a job's schemes, by stage and scheme. Only finished layouts go where the host reads."""

    def __init__(self, places: JobFolders, job: str) -> None:
        self._places, self._job = places, job

    def __getitem__(self, key: tuple[str, int]) -> Any:
        return load(_store(self._places.shared), output_key(self._job, *key))

    def __setitem__(self, key: tuple[str, int], value: Any) -> None:
        place = self._places.jobs if key[0] == "optimise" else self._places.shared
        save(_store(place), output_key(self._job, *key), value)


def run_batch(
    stage: str, search: Search, schemes: Sequence[int], made: _Files | dict[tuple[str, int], Any], model: Any = None
) -> dict[str, Any]:
    """A scheme on which the engine fails is lost alone, so that results do not depend on how schemes are batched."""
    work = getattr(import_module(f"qbiq_dagster.engine.{'reuse.' * bool(search.floor.fit_out)}{stage}"), stage)
    summaries, errors = [], {}
    for scheme in schemes:
        given: Any = made[STAGE_BEFORE[stage], scheme] if stage in STAGE_BEFORE else scheme
        try:
            own = search.of_scheme(scheme)
            with np.errstate(divide="ignore", invalid="ignore"):  # GEOS sets these flags in its mitres
                output = work(own, given, model) if stage == "score" else work(own, given)
        except (InputError, MemoryError, OSError, ImportError):
            raise
        except Exception as error:
            log.debug("The %s stage failed on scheme %d.", stage, scheme, exc_info=True)
            errors[scheme] = describe(error)
            continue
        if output:
            made[stage, scheme] = output
            summaries.append(asdict((given if stage == "optimise" else output).summary))
    return {"summaries": summaries, "errors": errors}


class Tally:
    """How many schemes each stage tried, and which it lost."""

    def __init__(self) -> None:
        self.tried: Counter[str] = Counter()
        self._errors: dict[str, dict[int, str]] = {stage: {} for stage in STAGES}

    def add(self, stage: str, schemes: Sequence[int], result: dict[str, Any]) -> list[SchemeSummary]:
        """Count a result of `run_batch`, and give its summaries."""
        self.tried[stage] += len(schemes)
        self._errors[stage] |= {int(scheme): error for scheme, error in result["errors"].items()}
        return [SchemeSummary(**each) for each in result["summaries"]]

    def lost(self, any_left: bool, earlier: tuple[str, ...] = ()) -> tuple[str, ...]:
        """A sentence for each stage that lost schemes. If none is left, they are raised as the cause."""
        lost = earlier + tuple(
            f"The {stage} stage lost {len(errors)} of {self.tried[stage]} corridor schemes: {errors[min(errors)]}."
            for stage, errors in self._errors.items()
            if errors
        )
        if lost and not any_left:
            raise NoLayoutError(f"No layout could be made. {' '.join(lost)}")
        return lost


def run_stage(stage: str, places: JobFolders, job: str, schemes: list[int], model: str | None = None) -> dict[str, Any]:
    return run_batch(stage, _search(places, job), schemes, _Files(places, job), model and _model(places, model))


def preview(places: JobFolders, job: str, schemes: list[int]) -> list[dict[str, Any]]:
    """The shapes of some schemes, for a host that cannot reach the shared folder."""
    loaded = {number: _Files(places, job)["partition", number] for number in schemes}
    return [
        {"scheme": number, "corridors": scheme.corridors.wkt, "subplans": [sub.polygon.wkt for sub in scheme.subplans]}
        for number, scheme in loaded.items()
    ]


def clear(places: JobFolders, jobs: list[str]) -> None:
    for job in jobs:
        _store(places.shared).remove(job)


def warm(places: JobFolders, model: str | None = None, hold_s: float = 0.0) -> None:
    """Load the model. The hold makes warm-up calls overlap, so that each starts an environment of its own."""
    if model:
        _model(places, model)
    time.sleep(hold_s)


def probe(places: JobFolders) -> None:
    probe_store(_store(places.shared))


TASKS: dict[str, Callable[..., Any]] = {stage: partial(run_stage, stage) for stage in STAGES}
TASKS |= {"preview": preview, "clear": clear, "warm": warm, "probe": probe}


def describe(error: BaseException) -> str:
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(where.filename).name}, line {where.lineno})"


@lru_cache(maxsize=2)
def _search(places: JobFolders, job: str) -> Search:
    """One object for all of a job's tasks, because the engine caches its analysis of a floor by identity."""
    return load(_store(places.jobs), search_key(job))


@lru_cache(maxsize=2)
def _model(places: JobFolders, version: str) -> Any:
    from qbiq_dagster.engine.score.model import ScoringModel

    data = _store(places.models).get(f"{version}.onnx") if places.models else packaged_model_bytes()
    if sha256(data).hexdigest() != version:
        raise ValueError(f"the model {version[:12]} in {places.models or 'the package'} does not match its hash")
    return ScoringModel(data)
