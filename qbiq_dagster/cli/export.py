"""`qbiq export`."""

from pathlib import Path

import click

from qbiq_dagster.cli.flags import PATH, takes
from qbiq_dagster.jobs.options import DeliveryOptions


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--layout", default=1, metavar="N", help="Which alternative, counted from 1.")
@click.option("--format", "kind", type=click.Choice(["dxf", "pdf", "xlsx", "ifc", "svg", "glb"]), required=True)
@click.option("--out", type=PATH, required=True, metavar="FILE", help="The file to write.")
@takes(DeliveryOptions, only=["units"], units=None)
def export(folder: Path, layout: int, kind: str, out: Path, units: str | None = None) -> None:
    """Write any alternative of a finished job in another format, by default in the units that the job had."""
    from qbiq_dagster.jobs.finished import load_layout

    load_layout(folder, layout).export(out, kind, units)
    click.echo(f"Wrote {click.format_filename(out)}")
