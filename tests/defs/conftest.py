import shutil

import pytest

from qbiq_dagster import readers
from qbiq_dagster.compute.session import OpenJob, Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.instance.opening import open_instance
from qbiq_dagster.defs.uploads import inbox
from qbiq_dagster.engine.problem import Search
from tests.support.pipeline import write_inputs


@pytest.fixture(scope="session")
def empty_history(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    open_instance(folder).dispose()
    return folder


@pytest.fixture
def instance(empty_history, tmp_path):
    with open_instance(shutil.copytree(empty_history, tmp_path / "history")) as instance:
        yield instance


@pytest.fixture(autouse=True)
def no_quiet_time(monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_S", 0.0)


@pytest.fixture(scope="session")
def one_search(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    write_inputs(folder)
    inputs = readers.read_inputs(folder / "small.geojson", folder / "small.brief.yaml")
    with Session(ComputeSettings(folder)) as session:
        job = session.open(session.submit("small", Search(*inputs, 3)))
        made = {"partition": job.partition()}
        made["score"] = job.score(made["partition"])
        made["optimise"] = job.optimise(made["score"])
        return made, job.alternatives(made["optimise"])


@pytest.fixture
def searches(one_search, monkeypatch):
    """Answers every search with one real search of the small floor, and lists the stages that were asked for."""
    made, alternatives = one_search
    asked = []

    def answer(stage):
        def call(opened, *_):
            asked.append(stage)
            return made[stage].model_copy(update={"job": opened.job})

        return call

    for stage in made:
        monkeypatch.setattr(OpenJob, stage, answer(stage))
    monkeypatch.setattr(OpenJob, "alternatives", lambda *_: alternatives)
    return asked
