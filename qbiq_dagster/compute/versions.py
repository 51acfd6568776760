"""Hashes that say whether stored work still applies."""

import json
from dataclasses import fields
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]


@cache
def code_version(*packages: str) -> str:
    """A hash of the source of some packages; by default, of those that make and read the stored objects."""
    digest = sha256()
    for folder in packages or ("geometry", "model", "assess", "engine", "compute"):
        for name in sorted(path.relative_to(PACKAGE).as_posix() for path in (PACKAGE / folder).rglob("*.py")):
            digest.update(f"{name}\0{(PACKAGE / name).read_text(encoding='utf-8')}\0".encode())
    return digest.hexdigest()[:16]


def packaged_model_bytes() -> bytes:
    # Found on disk, because to import the engine's own path to it would import onnxruntime.
    (path,) = (PACKAGE / "engine").rglob("*.onnx")
    return path.read_bytes()


@cache
def model_version() -> str:
    return sha256(packaged_model_bytes()).hexdigest()


def fingerprint(*values: Any) -> str:
    """A hash of dataclasses and geometry by value. Pickles will not do: they vary with what is cached and shared."""

    def plain(value: Any) -> Any:
        if isinstance(value, frozenset):
            return sorted(value)
        return getattr(value, "wkb_hex", None) or {field.name: getattr(value, field.name) for field in fields(value)}

    return sha256(json.dumps(values, default=plain, sort_keys=True).encode()).hexdigest()[:20]
