"""The `qbiq` command. Each command imports what it needs when it runs, so that help is instant."""

import atexit
import gc
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.defs.environment import ALTERNATIVES
from qbiq_dagster.endings import ending_plainly


class _Path(click.Path):
    """A shell leaves the ~ in --out=~/plans, and in anything quoted."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)


FILE = _Path(exists=True, dir_okay=False, path_type=Path)
PATH = _Path(path_type=Path)
UNITS = click.Choice(["metric", "imperial"])
CRITERIA = ("design", "utilisation", "cost", "build_time", "efficiency", "daylight")

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _options(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _weights(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    weights = {}
    for pair in filter(None, ",".join(given).split(",")):
        name, _, value = pair.partition("=")
        weights[click.Choice(CRITERIA)(name.strip().replace("-", "_"))] = click.FLOAT(value)
    return weights


stack_option = click.option("--stack", metavar="NAME", help="The stack on AWS.  [default: QBIQ_STACK, or qbiq]")
search_options = _options(
    click.option(
        "--alternatives",
        default=ALTERNATIVES,
        envvar="QBIQ_ALTERNATIVES",
        help="How many different layouts to look for.",
    ),
    click.option("--seed", default=0, help="The same seed gives the same layouts."),
    click.option("--out", type=PATH, default="out", metavar="DIR", help="The folder for the results."),
    click.option("--workers", type=click.IntRange(1, 10_000), help="Processes, or tasks at once on Lambda."),
    click.option("--backend", type=click.Choice(["local", "lambda"]), help="[default: QBIQ_BACKEND, or local]"),
    stack_option,
    click.option(
        "--weight",
        "--weights",
        "weights",
        multiple=True,
        metavar="NAME=NUMBER",
        callback=_weights,
        help=f"How much a criterion counts in the ranking: {', '.join(CRITERIA)}. May be repeated.",
    ),
    click.option("--prices", type=FILE, help="A price book, in place of the built-in estimates."),
    click.option("--escape-rules", type=click.Choice(["ibc", "ibc-unsprinklered", "adb"]), default="ibc"),
    click.option("--imperial/--metric", default=False, help="The units of the reports and drawings."),
)
drawing_options = _options(
    click.option("--units", metavar="U", help="The drawing's units: mm, cm, dm, m, in or ft."),
    click.option("--storey", metavar="NAME", help="The storey to read, by name or number."),
    click.option("--level", type=int, metavar="N", help="Storeys above the ground: 0 for the ground floor."),
    click.option("--layer", "layers", multiple=True, metavar="NAME=ROLE", help="What a layer holds. May be repeated."),
    click.option("--entrance", "entrances", multiple=True, metavar="X,Y", help="A main door, in metres."),
    click.option("--exit", "exits", multiple=True, metavar="X,Y", help="An escape door. May be repeated."),
    click.option("--region", metavar="X0,Y0,X1,Y1", help="Use only this part of the floor."),
    click.option("--keep-walls", is_flag=True, help="Keep the partitions that the drawing shows."),
)


@click.group(context_settings={"show_default": True, "help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="qbiq-dagster")
def qbiq() -> None:
    """Office space planning: a floor and a brief in, ranked furnished layouts out.

    Exit status: 0 done, 2 bad input or a question for you, 1 anything else.
    """


@qbiq.command()
@click.argument("floor", type=FILE)
@click.option("--brief", type=FILE, help="What to place. By default a balanced brief for the floor's area.")
@search_options
@drawing_options
def plan(floor: Path, brief: Path | None, **options: Any) -> None:
    """Plan a floor file or a drawing."""
    _plan(lambda: (floor, brief), **options)


@qbiq.command()
@search_options
def demo(**options: Any) -> None:
    """Plan the example that comes with the package."""
    _plan(_example, **options)


@qbiq.command("import")
@click.argument("drawing", type=FILE)
@click.option("--out", type=PATH, required=True, metavar="FLOOR.geojson", help="The floor file to write.")
@drawing_options
def import_(drawing: Path, out: Path, **corrections: Any) -> None:
    """Write what is understood of a drawing as a floor file, with a picture beside it."""
    from qbiq_dagster import readers, terminal
    from qbiq_dagster.jobs.importing import import_drawing, picture_path

    floor = import_drawing(drawing, out, readers.Corrections.checked(**corrections))
    terminal.show_lines((finding.sentence for finding in floor.findings), "Assumed: ")
    terminal.show_lines([f"Wrote {out}: {floor.free.area:,.0f} m² to plan. Check it in {picture_path(out)}"])


@qbiq.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--layout", default=1, metavar="N", help="Which alternative, counted from 1.")
@click.option("--format", "kind", type=click.Choice(["dxf", "pdf", "xlsx", "ifc", "svg"]), required=True)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The file to write.")
@click.option("--imperial/--metric", default=None, help="By default the units that the job had.")
def export(folder: Path, layout: int, kind: Any, out: Path, imperial: bool | None) -> None:
    """Write any alternative of a finished job in another format."""
    from qbiq_dagster.jobs.finished import load_layout

    load_layout(folder, layout).export(out, kind, None if imperial is None else _units(imperial))
    click.echo(f"Wrote {click.format_filename(out)}")


@qbiq.command()
@click.option("--port", type=click.IntRange(1, 65535), default=3000, help="The port, on loopback.")
def ui(port: int) -> None:
    """Run the Dagster UI, and plan whatever is dropped in the inbox or the bucket."""
    with suppress(KeyboardInterrupt):
        from qbiq_dagster.defs.instance.services import serve

        serve(read_settings(), port, click.echo)


@qbiq.command()
@stack_option
@click.option("--workers", type=click.IntRange(1, 10_000), help="Tasks at once, to compare with the account's limit.")
def doctor(stack: str | None, workers: int | None) -> None:
    """Check that the stack on AWS is ready for the Lambda back end."""
    from qbiq_dagster import terminal
    from qbiq_dagster.compute.doctor import examine

    findings = examine(read_settings(stack=stack).stack, workers)
    rows = [("ok" if finding.ok else "FAULT", finding.subject, finding.detail) for finding in findings]
    terminal.show_table(("", "Checked", "Found"), rows, justify_right=False)
    if not all(finding.ok for finding in findings):
        raise ComputeError("The stack is not ready.")


@qbiq.command()
@click.argument("floor", type=FILE, required=False)
@click.option("--brief", type=FILE, help="The brief for FLOOR.")
@click.option("--memory", type=click.IntRange(128, 10_240), multiple=True, metavar="MB", help="A size to try.")
@stack_option
def tune(floor: Path | None, brief: Path | None, memory: tuple[int, ...], stack: str | None) -> None:
    """Time and price each Lambda function at several memory sizes, on FLOOR or the example."""
    from qbiq_dagster import readers, terminal
    from qbiq_dagster.compute import tune as tuning

    inputs = readers.read_inputs(*((floor, brief) if floor else _example()))
    trials = tuning.tune(read_settings(stack=stack).stack, *inputs, memory or tuning.MEMORY_MB)
    rows = [
        (
            each.function,
            str(each.memory_mb),
            *([each.error] if each.error else [f"{each.seconds:.2f}", f"{each.dollars:.6f}"]),
        )
        for each in trials
    ]
    terminal.show_table(("Function", "Memory MB", "Seconds", "Dollars"), rows)


def _example() -> tuple[Path, Path | None]:
    from qbiq_dagster import readers

    return readers.EXAMPLE_FLOOR, readers.EXAMPLE_BRIEF


def _units(imperial: bool) -> Any:
    return "imperial" if imperial else "metric"


def _plan(
    files: Callable[[], tuple[Path, Path | None]],
    alternatives: int,
    seed: int,
    out: Path,
    workers: int | None,
    backend: str | None,
    stack: str | None,
    weights: dict[str, float],
    prices: Path | None,
    escape_rules: Any,
    imperial: bool,
    **drawing: Any,
) -> None:
    settings = read_settings(backend=backend, workers=workers, stack=stack)
    is_local = settings.backend == "local"
    from qbiq_dagster.compute.pool import prestart

    # Workers load the engine while this process loads Dagster. The last starts late, so as not to take this core.
    if is_local:
        prestart(workers, all_but=1)
    from qbiq_dagster import terminal

    with terminal.progress_bar() as show:
        from qbiq_dagster.defs.assets import config
        from qbiq_dagster.jobs.folder import check_folder

        if is_local:
            prestart(workers)
        from qbiq_dagster.defs import launch

        check_folder(out)
        floor, brief = files()
        plan = config.PlanConfig(
            floor_file=str(floor.absolute()),
            brief_file=str(brief.absolute()) if brief else None,
            alternatives=alternatives,
            seed=seed,
            drawing=config.DrawingConfig(**drawing),
            reset=[config.ALL],  # the command line states a job in full
        )
        wanted = config.DeliveryConfig(
            weights=config.WeightsConfig(**weights),
            prices_file=str(prices.absolute()) if prices else None,
            escape_rules=escape_rules,
            units=_units(imperial),
            out=str(out.absolute()),
            check_again=1,
            reset=[config.ALL],
        )
        delivered = launch.run_plan(settings, plan, wanted, show)
    terminal.show_delivery(delivered)


def main() -> None:
    # Collecting among the libraries' objects, as they load and again at exit, would cost a second.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the workers' cores
    with ending_plainly():
        qbiq()


if __name__ == "__main__":
    main()
