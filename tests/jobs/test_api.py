import json
import re
import shutil
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from xml.etree import ElementTree

import pytest

import qbiq_dagster as qbiq
from qbiq_dagster.jobs.options import CRITERIA, DeliveryOptions, DrawingOptions, declared
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.results import Weights
from qbiq_dagster.readers import EXAMPLE_FLOOR, Corrections

SUITE = Path(__file__).parent / "version1/layouts/01.geojson"
QUICK = {"alternatives": 1, "backend": "in-process"}


def test_the_manuals_example_runs_as_a_bare_script_without_dagster(tmp_path, home):
    example = re.search(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/api.md").read_text(), re.DOTALL)[1]
    (tmp_path / "example.py").write_text(example + "import sys\nassert 'dagster' not in sys.modules\n")
    shutil.copy(EXAMPLE_FLOOR, tmp_path)
    printed = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True)
    assert re.findall(r"stage='(\w+)'", printed)[-1] == "optimise"
    assert len(json.loads((tmp_path / "out/summary.json").read_text())["layouts"]) == 3
    assert (tmp_path / "second.dxf").exists()
    assert not list(home.iterdir())


def test_paths_and_the_objects_read_from_them_give_the_same_layouts(tmp_path):
    (brief := tmp_path / "brief.json").write_text('{"desks": 10, "spaces": {"huddle": 1}}')
    from_paths = qbiq.plan(str(SUITE), brief, seed=3, **QUICK).layouts[0]
    from_objects = qbiq.plan(qbiq.read(SUITE), qbiq.read(brief), seed=3, **QUICK).layouts[0]
    assert from_paths.brief_met and from_paths.desks >= 10
    assert from_paths.plan.benches == from_objects.plan.benches
    assert ElementTree.fromstring(from_paths._repr_svg_()).tag.endswith("svg")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"alternatives": 0}, "from 1 to 500"),
        ({"seed": -1}, "0 or more"),
        ({"seed": 1.5}, "0 or more"),
        ({"escape_rules": "nfpa"}, "one of ibc"),
        ({"weights": {"costs": 1}}, "Did you mean 'cost'"),
        ({"drawing": {"units": "furlongs"}}, "furlongs"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(qbiq.InputError, match=cause):
        qbiq.plan(SUITE, **options)


def test_nothing_given_is_passed_over():
    with pytest.raises(TypeError, match="no option 'alternative'"):
        qbiq.plan(SUITE, alternative=3)
    with pytest.raises(qbiq.InputError, match="read already"):
        qbiq.plan(qbiq.read(SUITE), drawing={"units": "cm"})


def test_an_exception_in_the_callback_cancels_the_job():
    def stop(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        qbiq.plan(SUITE, progress=stop, **QUICK)


def test_the_options_are_those_that_the_readers_and_the_ranking_take():
    assert {*declared(DrawingOptions), "reuse"} == Corrections.model_fields.keys()  # which is an option of the job
    assert CRITERIA.keys() == asdict(Weights()).keys()
    assert declared(DeliveryOptions)["escape_rules"].choices == tuple(RULE_SETS)
    assert all(getattr(qbiq, name).__name__ == name for name in dir(qbiq))
