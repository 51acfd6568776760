"""The benchmarks are too slow to run here, but a rename that breaks one should show."""

from importlib import import_module
from pathlib import Path

import pytest

FILES = sorted(Path(__file__).parent.glob("[!_]*.py"))


@pytest.mark.parametrize("name", [file.stem for file in FILES if "\ndef main(" in file.read_text(encoding="utf-8")])
def test_a_benchmark_loads(name):
    assert callable(import_module(f"tests.benchmarks.{name}").main)
