import pytest

from qbiq_dagster.compute.session import Session
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.compute.solve import solve
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.model.brief import Brief, SpaceRequest
from tests.support.fitted import fitted_office


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    floor = fitted_office().read(tmp_path_factory.mktemp("fitted"), reuse=True)
    return Search(floor, Brief(12, (SpaceRequest("meeting", 2), SpaceRequest("office", 2))), 1)


def outcomes(alternatives):
    return [(each.scheme, each.layout.pieces, each.work, each.quantities) for each in alternatives]


@pytest.fixture(scope="module")
def reference(search):
    return outcomes(solve(search, "in-process").alternatives)


@pytest.mark.parametrize("backend", ["local", pytest.param("lambda", marks=pytest.mark.aws)])
def test_a_fit_out_is_reused_alike_on_every_back_end(backend, search, reference, request, tmp_path):
    settings = request.getfixturevalue("on_lambda")() if backend == "lambda" else ComputeSettings(tmp_path, workers=1)
    with Session(settings) as session:
        job = session.open(session.submit("reuse", search))
        built = job.optimise(job.score(job.partition()))
        assert outcomes(job.alternatives(built)) == reference != []
