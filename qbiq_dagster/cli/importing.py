"""`qbiq import`."""

from pathlib import Path
from typing import Any

import click

from qbiq_dagster.cli.flags import FILE, PATH, takes
from qbiq_dagster.jobs.options import DrawingOptions


@click.command("import")
@click.argument("drawing", type=FILE)
@click.option("--out", type=PATH, required=True, metavar="FLOOR.geojson", help="The floor file to write.")
@takes(DrawingOptions)
def import_(drawing: Path, out: Path, **corrections: Any) -> None:
    """Write what is understood of a drawing as a floor file, with a picture beside it."""
    from qbiq_dagster.cli import terminal
    from qbiq_dagster.jobs.importing import import_drawing, picture_path
    from qbiq_dagster.readers import Corrections

    floor = import_drawing(drawing, out, Corrections.checked(**corrections))
    terminal.show_findings(floor.findings)
    terminal.show_lines([f"Wrote {out}: {floor.free.area:,.0f} m² to plan. Check it in {picture_path(drawing, out)}"])
