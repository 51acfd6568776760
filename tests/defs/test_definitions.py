import subprocess
import sys

import dagster as dg
import pytest
import sqlalchemy

from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.defs.builder import build_definitions
from qbiq_dagster.defs.instance.opening import open_instance
from qbiq_dagster.model.errors import InputError


@pytest.mark.parametrize("backend", ["local", "lambda"])
@pytest.mark.parametrize(("bucket", "sensors"), [("", {"inbox_sensor"}), ("plans", {"inbox_sensor", "bucket_sensor"})])
def test_the_code_location_loads_in_each_mode_without_touching_anything(monkeypatch, home, backend, bucket, sensors):
    monkeypatch.setenv("QBIQ_BACKEND", backend)
    monkeypatch.setenv("QBIQ_BUCKET", bucket)
    definitions = build_definitions(read_settings())
    dg.Definitions.validate_loadable(definitions)

    assert {sensor.name for sensor in definitions.sensors} == sensors
    assert {sensor.default_status for sensor in definitions.sensors} == {dg.DefaultSensorStatus.RUNNING}
    specs = definitions.resolve_all_asset_specs()
    names = {"uploaded_plan", "subplans", "scored_layouts", "optimised_results", "deliverables"}
    assert {spec.key.to_user_string() for spec in specs} == names
    assert all(spec.description and spec.code_version and spec.partitions_def.name == "plan" for spec in specs)
    assert not list(home.iterdir())


def test_with_no_bucket_the_slow_libraries_stay_unloaded():
    slow = "{'boto3', 'dagster_aws', 'clarabel', 'onnxruntime', 'ezdxf', 'ifcopenshell'}"
    code = f"import sys; from qbiq_dagster.definitions import defs; print({slow} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(("name", "value"), [("QBIQ_BACKEND", "cloud"), ("QBIQ_BUCKET", "plans/folder")])
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        read_settings()


def test_the_instance_is_private_and_runs_one_plan_at_a_time(home):
    with open_instance(home) as instance:
        assert not instance.telemetry_enabled
        assert not instance.nux_enabled
        assert instance.get_concurrency_config().run_queue_config.max_concurrent_runs == 1


def test_an_interrupted_first_start_leaves_a_home_that_works(home):
    def interrupt(_connection, _cursor, statement, *_):
        if "CREATE TABLE dynamic_partitions" in statement:
            raise KeyboardInterrupt

    sqlalchemy.event.listen(sqlalchemy.Engine, "before_cursor_execute", interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            open_instance(home)
    finally:
        sqlalchemy.event.remove(sqlalchemy.Engine, "before_cursor_execute", interrupt)
    with open_instance(home, ["tower"]) as instance:
        assert instance.get_dynamic_partitions("plan") == ["tower"]


def test_a_dagster_home_of_the_users_keeps_its_settings(home, tmp_path, monkeypatch):
    monkeypatch.setenv("DAGSTER_HOME", str(tmp_path))
    (tmp_path / "dagster.yaml").write_text("run_queue: {max_concurrent_runs: 4}")
    with open_instance(home) as instance:
        assert instance.get_concurrency_config().run_queue_config.max_concurrent_runs == 4
        assert not instance.telemetry_enabled
    assert not list(home.iterdir())
