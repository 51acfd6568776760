"""`qbiq ui`."""

from contextlib import suppress

import click

from qbiq_dagster.compute.settings import read_settings

PORT = click.IntRange(1, 65535)


@click.command()
@click.option("--port", type=PORT, default=3000, help="The port of Dagster's UI, on loopback.")
@click.option("--app-port", type=PORT, help="The port of the app, on loopback. By default the next one.")
def ui(port: int, app_port: int | None) -> None:
    """Run the app and Dagster's UI, and plan whatever is dropped in the inbox or the bucket."""
    if app_port == port:
        raise click.BadParameter("The app needs a port of its own.", param_hint="--app-port")
    with suppress(KeyboardInterrupt):
        from qbiq_dagster.defs.instance.services import serve

        serve(read_settings(), port, app_port, click.echo)
