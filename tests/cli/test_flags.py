"""An option that is declared once reaches the command line and Dagster."""

from dataclasses import fields
from pathlib import Path

import pytest
from click.testing import CliRunner

from qbiq_dagster.cli import plan, qbiq, terminal
from qbiq_dagster.defs.assets.config import stated_in_full
from qbiq_dagster.examples import EXAMPLE_BRIEF, EXAMPLE_FLOOR
from qbiq_dagster.jobs.options import CRITERIA, DeliveryOptions, DrawingOptions, declared
from qbiq_dagster.model.advice import with_flag
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.results import Weights


@pytest.fixture
def given(monkeypatch):
    """The options that `qbiq plan` makes of its flags."""
    seen = []
    monkeypatch.setattr(plan, "_plan", lambda _floor, _brief, _out, options: seen.append(options))

    def call(flags):
        ended = CliRunner().invoke(qbiq, ["plan", str(EXAMPLE_FLOOR), *flags.split()], catch_exceptions=False)
        assert ended.exit_code == 0, ended.output
        return seen.pop()

    return call


def test_the_flags_of_0924e65_reach_dagsters_config(given):
    options = given(
        f"--alternatives 7 --seed 3 --workers 2 --backend lambda --stack other --weights cost=3,build-time=0 "
        f"--weight design=1 --prices {EXAMPLE_BRIEF} --escape-rules adb --imperial --units cm --storey 2 --level 0 "
        "--layer A=wall --layer B=core --entrance 1,2 --exit 3,4 --region 0,0,9,9 --keep-walls"
    )
    assert (options["workers"], options["backend"], options["stack"]) == (2, "lambda", "other")
    inputs, terms = stated_in_full(EXAMPLE_FLOOR, None, Path("out"), options)
    assert (inputs.alternatives, inputs.seed) == (7, 3)
    assert inputs.options()["drawing"] == {
        "units": "cm",
        "storey": "2",
        "level": 0,
        "layers": ["A=wall", "B=core"],
        "entrances": ["1,2"],
        "exits": ["3,4"],
        "region": "0,0,9,9",
        "keep_walls": True,
    }
    assert terms.options() == {
        "weights": {"cost": 3, "build_time": 0, "design": 1},
        "prices": str(EXAMPLE_BRIEF),
        "escape_rules": "adb",
        "units": "imperial",
    }


def test_the_environment_gives_the_usual_number_of_alternatives(given, monkeypatch):
    assert given("")["alternatives"] == 50
    monkeypatch.setenv("QBIQ_ALTERNATIVES", "4")
    assert [given(flags)["alternatives"] for flags in ("", "--alternatives 9")] == [4, 9]


def test_the_declared_choices_are_the_models():
    assert set(CRITERIA) == {field.name for field in fields(Weights)}
    assert set(declared(DeliveryOptions)["escape_rules"].choices) == set(RULE_SETS)


@pytest.mark.parametrize("setting", declared(DrawingOptions))
def test_advice_names_the_flag_of_its_setting(setting):
    (flag,) = [each.opts[0] for each in plan.plan.params if each.name == f"drawing_{setting}"]
    assert flag in with_flag(Finding("question", "any", "Which?", setting=setting)).rstrip(".").split()


def test_a_heading_is_not_said_twice(capsys):
    terminal.show_findings([Finding("unused", "any", "Not used: a cell."), Finding("unused", "any", "It is hidden.")])
    assert capsys.readouterr().out == "Not used: a cell.\nNot used: It is hidden.\n"
