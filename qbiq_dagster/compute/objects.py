"""The engine's objects in a store."""

import io
import pickle
from typing import Any

from qbiq_dagster.compute.errors import StaleError
from qbiq_dagster.compute.store import Store

_OUR_DATA = tuple(f"qbiq_dagster.{package}." for package in ("geometry", "model", "engine"))
_OTHER_DATA = {
    "builtins": {"complex", "range", "slice"},
    "collections": {"Counter", "OrderedDict"},
    "numpy": {"dtype", "ndarray"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
    "shapely.io": {"from_wkb"},
    "shapely.geometry.polygon": {"_unpickle_linearring"},
    "shapely.strtree": {"STRtree"},
}


class _DataUnpickler(pickle.Unpickler):
    """Builds data and nothing else, so that the right to write to the bucket is not the right to run code."""

    def find_class(self, module: str, name: str) -> Any:
        if name in _OTHER_DATA.get(module, ()):
            return super().find_class(module, name)
        if module.startswith(_OUR_DATA):
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module:
                return found
        raise pickle.UnpicklingError(f"{module}.{name} is not plain data")


def save(store: Store, key: str, value: Any) -> None:
    store.put(key, pickle.dumps(value, protocol=5))


def load(store: Store, key: str) -> Any:
    try:
        return _DataUnpickler(io.BytesIO(store.get(key))).load()
    except FileNotFoundError as error:
        raise StaleError(f"{store.url}/{key} is gone. Plan the floor again from the start.") from error
    except (pickle.UnpicklingError, EOFError) as error:
        raise StaleError(f"{store.url}/{key} cannot be read ({error}). Plan the floor again from the start.") from error


def search_key(job_folder: str) -> str:
    return f"{job_folder}/search.pickle"


def output_key(job_folder: str, stage: str, scheme: int) -> str:
    return f"{job_folder}/{stage}/{scheme}.pickle"


def record_key(job_folder: str) -> str:
    return f"{job_folder}/tasks.json"
