"""Prints every table of docs/benchmarks.md: `python -m tests.benchmarks FOLDER`."""

import subprocess
import sys

for name in (
    "speed",
    "floors",
    "revise",
    "reuse",
    "leasing",
    "model",
    "odd_floors",
    "imports",
    "sheets",
    "limits",
    "outputs",
    "pipeline",
    "app",
    "lambda_backend",
):
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", sys.argv[1]], check=True)
