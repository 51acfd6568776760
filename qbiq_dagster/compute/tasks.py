"""What a worker can be asked to do. The same task always writes the same files, so it may run twice.

Each stage is imported where it is used, because a Lambda image has only its own stage's dependencies.
"""

import time
import traceback
from collections.abc import Callable
from dataclasses import asdict
from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from qbiq_dagster.compute.messages import Places
from qbiq_dagster.compute.objects import load, output_key, save, search_key
from qbiq_dagster.compute.store import open_store, probe_store
from qbiq_dagster.compute.versions import packaged_model_bytes
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.errors import InputError

_store = cache(open_store)  # an S3 client is slow to make


def partition(places: Places, job: str, schemes: list[int]) -> dict[str, Any]:
    from qbiq_dagster.engine.partition import partition as partition_scheme

    search, batch = _search(places, job), _Batch()
    for number in schemes:
        if scheme := batch.attempt(number, partition_scheme, search, number):
            save(_store(places.shared), output_key(job, "partition", number), scheme)
            batch.notes.append(asdict(scheme.summary))
    return vars(batch)


def score(places: Places, job: str, schemes: list[int], model: str) -> dict[str, Any]:
    from qbiq_dagster.engine.score import score as score_scheme

    search, batch, shared = _search(places, job), _Batch(), _store(places.shared)
    for number in schemes:
        scheme = load(shared, output_key(job, "partition", number))
        if scored := batch.attempt(number, score_scheme, search, scheme, _model(places, model)):
            save(shared, output_key(job, "score", number), scored)
            batch.notes.append(asdict(scored.summary))
    return vars(batch)


def optimise(places: Places, job: str, schemes: list[int]) -> dict[str, Any]:
    from qbiq_dagster.engine.optimise import optimise as optimise_scheme

    search, batch = _search(places, job), _Batch()
    for number in schemes:
        scored = load(_store(places.shared), output_key(job, "score", number))
        if alternative := batch.attempt(number, optimise_scheme, search, scored):
            save(_store(places.jobs), output_key(job, "optimise", number), alternative)
            batch.notes.append(asdict(scored.summary))
    return vars(batch)


def preview(places: Places, job: str, schemes: list[int]) -> list[dict[str, Any]]:
    """The shapes of some schemes, for a host that cannot reach the shared folder."""
    loaded = {number: load(_store(places.shared), output_key(job, "partition", number)) for number in schemes}
    return [
        {"scheme": number, "corridors": scheme.corridors.wkt, "subplans": [sub.polygon.wkt for sub in scheme.subplans]}
        for number, scheme in loaded.items()
    ]


def clear(places: Places, jobs: list[str]) -> None:
    for job in jobs:
        _store(places.shared).remove(job)


def warm(places: Places, model: str | None = None, hold_s: float = 0.0) -> None:
    """Load the model. The hold makes warm-up calls overlap, so that each starts an environment of its own."""
    if model:
        _model(places, model)
    time.sleep(hold_s)


def probe(places: Places) -> None:
    probe_store(_store(places.shared))


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (partition, score, optimise, preview, clear, warm, probe)
}


def describe(error: BaseException) -> str:
    where = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(where.filename).name}, line {where.lineno})"


class _Batch:
    """A scheme on which the engine fails is lost alone, so that results do not depend on how schemes are batched."""

    def __init__(self) -> None:
        self.notes: list[dict[str, Any]] = []
        self.errors: dict[int, str] = {}

    def attempt(self, scheme: int, stage: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return stage(*arguments)
        except (InputError, MemoryError, OSError):
            raise
        except Exception as error:
            self.errors[scheme] = describe(error)
            return None


@lru_cache(maxsize=2)
def _search(places: Places, job: str) -> Search:
    """One object for all of a job's tasks, because the engine caches its analysis of a floor by identity."""
    return load(_store(places.jobs), search_key(job))


@lru_cache(maxsize=2)
def _model(places: Places, version: str) -> Any:
    from qbiq_dagster.engine.score.model import ScoringModel

    data = _store(places.models).get(f"{version}.onnx") if places.models else packaged_model_bytes()
    if sha256(data).hexdigest() != version:
        raise ValueError(f"the model {version[:12]} in {places.models or 'the package'} does not match its hash")
    return ScoringModel(data)
