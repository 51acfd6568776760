"""The commands, as processes where that is what is tested."""

import json
import os
import resource
import signal
import subprocess
import sys

import psutil
import pytest

from qbiq_dagster import cli
from qbiq_dagster.compute.tune import Trial
from qbiq_dagster.defs.instance.opening import open_instance
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.results import Weights
from tests.support.cloud import local_cloud
from tests.support.pipeline import QBIQ, all_ended, floor_text, qbiq, wait_for, write_inputs


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command in this process, and gives its exit status and all that it printed."""
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    monkeypatch.setattr("qbiq_dagster.compute.pool.prestart", lambda *_, **__: None)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["qbiq", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            cli.main()
        return ended.value.code, "".join(capsys.readouterr())

    return call


@pytest.fixture(scope="module")
def two_jobs(tmp_path_factory):
    """Two jobs on one floor, begun together in one empty QBIQ_HOME. The second's brief does not fit."""
    folder = tmp_path_factory.mktemp("jobs")
    floor, _, fits = write_inputs(folder)
    (folder / "crowd.yaml").write_text("desks: 900\nspaces: {meeting: 1}")
    options = {"fits": ["--brief", fits], "crowd": ["--brief", "crowd.yaml", "--imperial", "--weight", "cost=3"]}
    jobs = {
        name: subprocess.Popen(
            [*QBIQ, "plan", floor, *given, "--alternatives", "2", "--workers", "1", "--out", name],
            cwd=folder,
            env=os.environ | {"QBIQ_HOME": str(folder / "home")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        for name, given in options.items()
    }
    printed = {name: job.communicate()[0] for name, job in jobs.items()}
    assert [job.returncode for job in jobs.values()] == [0, 0], printed
    return folder, printed


def layouts(folder):
    return json.loads((folder / "summary.json").read_text())["layouts"]


def test_plan_writes_ranked_layouts_and_shows_the_best(two_jobs):
    folder, printed = two_jobs
    found = layouts(folder / "fits")
    assert [layout["file"] for layout in found] == ["layouts/01.geojson", "layouts/02.geojson"]
    assert found[0]["brief_met"]
    assert f"{found[0]['cost']:,.0f}" in printed["fits"]
    assert str(folder / "fits/report.html") in printed["fits"]
    assert "The brief as understood" in printed["fits"] and "(unverified)" in printed["fits"]  # it has no windows
    assert f"Escape in the first layout: {found[0]['escape']['verdict']}." in printed["fits"]
    assert "Asked" not in printed["fits"]


def test_a_brief_that_does_not_fit_gets_asked_against_placed(two_jobs):
    folder, printed = two_jobs
    nearest = layouts(folder / "crowd")[0]
    assert not nearest["brief_met"]
    assert "The brief is not met" in printed["crowd"]
    assert ["900", str(nearest["desks"]), "(short)"] in [line.split()[-3:] for line in printed["crowd"].splitlines()]


def test_both_jobs_are_in_the_history_with_their_progress(two_jobs):
    with open_instance(two_jobs[0] / "home") as instance:
        runs = instance.get_runs()
        assert [run.is_success for run in runs] == [True, True]
        logged = [entry.user_message for entry in instance.all_logs(runs[0].run_id)]
    stages = {line.split(":")[0] for line in logged if "done, 0 running, 0 failed, of" in line}
    assert stages == {"partition", "score", "optimise"}


def test_a_plan_inherits_nothing_from_the_last_and_takes_a_tilde(run, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    floor, _, brief = write_inputs(tmp_path)
    usual = ["plan", floor, "--alternatives", 1, "--workers", 1, "--out=~/out"]
    first = run(*usual, "--brief", brief, "--imperial", "--weight", "cost=3", "--escape-rules", "adb")
    second = run(*usual)
    assert (first[0], second[0]) == (0, 0)
    assert "ft²" in first[1] and "ft²" not in second[1]
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert (summary["weights"]["cost"], summary["escape_rules"]) == (Weights.cost, RULE_SETS["ibc"].name)
    assert summary["layouts"][0]["brief"][0]["asked"] != 12


def test_export_needs_only_the_folder(two_jobs, run, tmp_path):
    out = tmp_path / "second.svg"
    assert run("export", two_jobs[0] / "fits", "--layout", 2, "--format", "svg", "--out", out)[0] == 0
    assert "<svg" in out.read_text()
    assert run("export", two_jobs[0] / "fits", "--layout", 3, "--format", "svg", "--out", out)[0] == 2


def test_import_passes_on_the_corrections(run, tmp_path):
    floor, out = write_inputs(tmp_path)[0], tmp_path / "read.geojson"
    status, printed = run("import", floor, "--out", out, "--exit", "11,0")
    assert status == 0, printed
    points = [each["geometry"]["coordinates"] for each in json.loads(out.read_text())["features"]]
    assert [11, 0] in points
    assert out.with_suffix(".png").exists()


def test_import_gives_each_finding_its_heading_and_the_flag_to_type(run, tmp_path):
    floor = write_inputs(tmp_path)[0]
    status, printed = run("import", floor, "--out", tmp_path / "read.geojson", "--layer", "A=wall")
    assert status == 0, printed
    assert any(line.startswith("Not used: ") and "layers" in line for line in printed.splitlines())
    assert any(line.startswith("Assumed: ") and "--window" in line for line in printed.splitlines())


@pytest.mark.parametrize(
    ("floor", "options", "words"),
    [
        ("{ not a floor", [], ["small.geojson"]),
        (floor_text(width=400), [], ["small.geojson", "exit"]),
        (floor_text(), ["--alternatives", "0"], ["alternatives"]),
        (floor_text(), ["--alternatives", "501"], ["500"]),
        (floor_text(), ["--seed", "-1"], ["seed"]),
        (floor_text(), ["--weight", "views=2"], ["views", "daylight"]),
        (floor_text(), ["--weight", "cost=nan"], ["Weights"]),
        (floor_text(), ["--units", "cubits"], ["cubits"]),
        (floor_text(), ["--brief", "missing.yaml"], ["missing.yaml"]),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_exits_with_2_and_writes_nothing(run, tmp_path, floor, options, words):
    (tmp_path / "small.geojson").write_text(floor)
    status, printed = run("plan", tmp_path / "small.geojson", "--out", tmp_path / "out", *options)
    assert status == 2
    assert all(word in printed for word in words), printed
    assert "Traceback" not in printed
    assert not (tmp_path / "out").exists()


def test_a_home_that_cannot_be_written_is_named(run, tmp_path, monkeypatch):
    arguments = write_inputs(tmp_path)
    monkeypatch.setenv("QBIQ_HOME", f"{arguments[0]}/home")
    status, printed = run("plan", *arguments, "--out", tmp_path / "out")
    assert status == 1
    assert f"{arguments[0]}/home" in printed


def test_a_disk_with_no_room_ends_in_one_line(tmp_path):
    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    ended = qbiq("plan", *write_inputs(tmp_path), "--workers", 1, "--out", tmp_path / "out", preexec_fn=no_room)
    assert ended.returncode == 1
    (line,) = ended.stderr.splitlines()
    assert "cannot be written" in line


def test_ctrl_c_leaves_no_process_no_results_and_no_run_under_way(tmp_path, home):
    command = [*QBIQ, "plan", *write_inputs(tmp_path), "--out", tmp_path / "out"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as job:
        assert job.stderr.readline() == "Laying corridors...\n"
        workers = psutil.Process(job.pid).children(recursive=True)
        os.killpg(job.pid, signal.SIGINT)
        printed = job.stderr.read()
    assert job.returncode == 1
    assert "Interrupted" in printed and "Traceback" not in printed
    assert workers and wait_for(lambda: all_ended(workers), 10)
    assert not (tmp_path / "out").exists()
    with open_instance(home) as instance:
        assert [run.is_failure for run in instance.get_runs()] == [True]


def test_ctrl_c_that_lands_in_a_finaliser_still_stops_the_command():
    program = """
import time, weakref
from qbiq_dagster.cli.endings import ending_plainly
def interrupt(_):
    raise KeyboardInterrupt
with ending_plainly():
    garbage = set()
    watch = weakref.ref(garbage, interrupt)
    del garbage
    time.sleep(60)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (ended.returncode, ended.stderr) == (1, "Error: Interrupted.\n")


@pytest.mark.aws
def test_the_lambda_back_end_is_examined_and_plans(run, tmp_path, monkeypatch):
    with local_cloud(tmp_path) as cloud:
        for name, value in cloud.variables.items():
            monkeypatch.setenv(name, value)
        status, printed = run("doctor", "--stack", "absent")
        assert status == 1 and "FAULT" in printed

        options = ["--backend", "lambda", "--stack", cloud.name, "--alternatives", 1, "--out", tmp_path / "out"]
        status, printed = run("plan", *write_inputs(tmp_path), *options)
    assert status == 0, printed
    assert f"Lambda: {len(cloud.lambdas.invocations)} invocations" in printed
    assert layouts(tmp_path / "out")[0]["brief_met"]


def test_tune_shows_each_trial_or_why_it_failed(run, monkeypatch):
    def trials(_stack, _floor, _brief, sizes):
        return [Trial("score", sizes[0], None, None, "out of memory"), Trial("score", sizes[1], 1.5, 0.000025)]

    monkeypatch.setattr("qbiq_dagster.compute.tune.tune", trials)
    status, printed = run("tune", "--memory", 128, "--memory", 1024)
    rows = [" ".join(line.split()) for line in printed.splitlines() if "score" in line]
    assert (status, rows) == (0, ["score 128 out of memory", "score 1024 1.50 0.000025"])


def test_help_loads_no_heavy_library():
    loaded = qbiq("plan", "--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "--alternatives" in loaded.stdout
    packages = {line.rpartition("|")[2].strip() for line in loaded.stderr.splitlines()}
    assert "click" in packages
    assert not packages & {"dagster", "numpy", "pydantic", "rich", "shapely"}
