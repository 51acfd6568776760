import errno
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from qbiq_dagster.jobs.finished import FinishedJob, load_layout
from qbiq_dagster.jobs.folder import check_folder, replace_results
from qbiq_dagster.jobs.record import write_record
from qbiq_dagster.model.errors import InputError


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != ".qbiq-lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def small_job(mark, layouts):
    return dict.fromkeys(("summary.json", *(f"layouts/{number:02}.geojson" for number in range(1, layouts + 1))), mark)


@pytest.fixture
def used(job, tmp_path):
    return shutil.copytree(job, tmp_path / "out")


@pytest.fixture
def put(results):
    def put(folder, files):
        pairs = files.items() if isinstance(files, dict) else files
        return replace_results(folder, pairs, lambda path, digests: write_record(path, results, "metric", digests))

    return put


def assert_holds_only(folder, files):
    found = contents(folder)
    assert found.pop("record.zip")
    assert found == files


def test_a_smaller_job_leaves_no_stale_file_and_spares_the_users(used, results):
    theirs = ["notes.txt", "error.json", "layouts/99.geojson", "documents/04.dxf"]
    for name in theirs:
        (used / name).write_text("mine")
    assert FinishedJob(replace(results, entries=results.entries[:1])).write(used, source={"key": "a"}) == []
    ours = {"summary.json", "report.html", "report.pdf", "record.zip", "layouts/01.geojson"}
    assert set(contents(used)) == {*ours, "documents/01.xlsx", "documents/01.dxf", "documents/01.svg", *theirs}
    assert all((used / name).read_text() == "mine" for name in theirs)
    assert '"key": "a"' in (used / "summary.json").read_text("utf-8")


def test_a_file_that_the_user_changed_is_kept_each_time(used, put):
    for edit in ("first", "second"):
        (used / "layouts/01.geojson").write_text(edit)
        (notice,) = put(used, small_job(b"new", 1))
        assert Path(notice.split(" kept as ")[1].removesuffix(".")).read_text() == edit
    kept = {"kept/01.edited-1.geojson": b"first", "kept/01.edited-2.geojson": b"second"}
    assert_holds_only(used, small_job(b"new", 1) | kept)


@pytest.mark.parametrize("name", ["report.html", "summary.json", "record.zip", "layouts/02.geojson"])
def test_someone_elses_file_is_never_overwritten(tmp_path, put, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="choose another folder"):
        put(tmp_path, small_job(b"new", 2))
    assert contents(tmp_path) == {name: b"mine"}


def test_a_record_cannot_claim_a_file_outside_its_folder(used, put, results):
    (used.parent / "precious").write_text("mine")
    (used / "summary.json").unlink()
    for name in ("report.html", "report.pdf"):
        (used / name).unlink()
    write_record(used / "record.zip", results, "metric", {"../precious": "", str(used.parent / "precious"): ""})
    put(used, small_job(b"new", 0))
    assert (used.parent / "precious").read_text() == "mine"


def test_a_file_or_a_read_only_folder_is_refused_and_nothing_is_made(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="not a folder"):
        check_folder(tmp_path / "file/out")
    check_folder(tmp_path / "new/out")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # root may write whatever the mode
    with pytest.raises(InputError, match="read-only"):
        check_folder(tmp_path / "new/out")
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_fault_while_writing_leaves_the_earlier_results(used, put, fault):
    def files():
        yield "layouts/01.geojson", b"new"
        raise fault

    before = contents(used)
    with pytest.raises(type(fault)):
        put(used, files())
    assert contents(used) == before


def test_an_export_that_cannot_be_written_is_named_and_leaves_the_earlier_one(job, tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    load_layout(job, 2).export(out := tmp_path / "plan.svg", "svg")
    earlier = out.read_bytes()
    monkeypatch.setattr(os, "replace", no_room)
    with pytest.raises(OSError, match=r"No space.*plan\.svg"):
        load_layout(job, 1).export(out, "svg")
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    with pytest.raises(InputError, match="read-only"):
        load_layout(job, 1).export(out, "svg")
    assert contents(tmp_path) == {"plan.svg": earlier}


def test_ctrl_c_during_the_swap_lets_it_finish(used, put, monkeypatch):
    move = os.replace

    def interrupt_then_move(source, target):
        signal.raise_signal(signal.SIGINT)
        move(source, target)

    monkeypatch.setattr(os, "replace", interrupt_then_move)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background ignores it
    try:
        with pytest.raises(KeyboardInterrupt):
            put(used, small_job(b"new", 2))
    finally:
        signal.signal(signal.SIGINT, usual)
    assert_holds_only(used, small_job(b"new", 2))


@pytest.mark.parametrize("moves", range(4))
def test_a_swap_cut_short_has_no_summary_and_the_next_job_mends_it(used, put, monkeypatch, moves):
    move, left = os.replace, iter(range(moves))

    def move_until_cut(source, target):
        if next(left, None) is None:
            raise OSError(errno.EIO, "cut short")
        move(source, target)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="cut short"):
        patch.setattr(os, "replace", move_until_cut)
        put(used, small_job(b"cut", 2))
    assert not (used / "summary.json").exists()
    put(used, small_job(b"next", 1))
    assert_holds_only(used, small_job(b"next", 1))


def test_jobs_at_once_leave_one_whole_result(tmp_path, put):
    jobs = [small_job(bytes([layouts]), layouts) for layouts in range(1, 9)]
    with ThreadPoolExecutor(len(jobs)) as pool:
        assert list(pool.map(lambda files: put(tmp_path, files), jobs)) == [[]] * len(jobs)
    assert_holds_only(tmp_path, jobs[(tmp_path / "summary.json").read_bytes()[0] - 1])
