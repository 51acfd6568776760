"""`qbiq ui`."""

from contextlib import suppress

import click

from qbiq_dagster.compute.settings import read_settings


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=3000, help="The port, on loopback.")
def ui(port: int) -> None:
    """Run the Dagster UI, and plan whatever is dropped in the inbox or the bucket."""
    with suppress(KeyboardInterrupt):
        from qbiq_dagster.defs.instance.services import serve

        serve(read_settings(), port, click.echo)
