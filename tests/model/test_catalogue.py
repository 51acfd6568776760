"""Adding a type of space is one entry, as the manual shows."""

import re
import subprocess
import sys
from pathlib import Path

from tests.support.pipeline import write_inputs

MANUAL = Path(__file__).parents[2] / "docs/development.md"
PROGRAM = """
import sys
from qbiq_dagster.model.catalogue import SPACES, SpaceType
SPACES.update({%s})
import qbiq_dagster as qbiq
best = qbiq.plan(sys.argv[1], {"desks": 4, "spaces": {"library": 1}}, alternatives=1, backend="in-process").layouts[0]
print([space.type for space in best.plan.spaces].count("library"), b"Library" in best.document("svg"))
"""


def test_the_manuals_new_type_is_planned_and_drawn(tmp_path):
    (entry,) = re.findall(r'```python\n("library".*?)```', MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    command = [sys.executable, "-c", PROGRAM % entry, write_inputs(tmp_path)[0]]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.stdout == "1 True\n", ended.stderr
