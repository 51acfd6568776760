import dagster as dg
import pytest

from qbiq_dagster.defs.instance import history
from qbiq_dagster.defs.instance.opening import open_instance
from qbiq_dagster.defs.partitions import PARTITION_TAG


@pytest.mark.parametrize(("ours", "kept"), [(True, [0, 2, 3]), (False, [0, 1, 2, 3])])
def test_a_plans_oldest_runs_are_removed_from_our_own_instance_alone(home, tmp_path, monkeypatch, ours, kept):
    monkeypatch.setattr(history, "KEPT_RUNS", 2)
    with open_instance(home if ours else tmp_path) as instance:
        runs = [instance.add_run(dg.DagsterRun("job", tags={PARTITION_TAG: plan})) for plan in "baaa"]
        for run in runs:
            instance.report_run_failed(run)
        history.forget_old_runs(instance, home, "a")
        assert {run.run_id for run in instance.get_runs()} == {runs[number].run_id for number in kept}
    stored = {path.stem for path in (home if ours else tmp_path).rglob("*-*.db")}
    assert stored == {runs[number].run_id for number in kept}
