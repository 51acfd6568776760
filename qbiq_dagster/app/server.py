"""The web application, which `qbiq ui` runs under uvicorn."""

import os

from starlette.applications import Starlette
from starlette.middleware import Middleware

from qbiq_dagster.app.guard import Guard
from qbiq_dagster.app.routes import files, jobs, pages, projects
from qbiq_dagster.app.workspace import Workspace
from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.defs.links import DAGSTER_URL


def application() -> Starlette:
    app = Starlette(
        routes=[*projects.ROUTES, *files.ROUTES, *jobs.ROUTES, *pages.ROUTES], middleware=[Middleware(Guard)]
    )
    app.state.workspace = Workspace(read_settings(), os.environ.get(DAGSTER_URL))
    return app
