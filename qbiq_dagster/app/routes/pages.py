"""The one page that every view's address gives, and what it loads."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from starlette.responses import FileResponse, Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from qbiq_dagster.app.inputs import ALTERNATIVES
from qbiq_dagster.app.routes.answers import LASTING, route
from qbiq_dagster.app.routes.files import ACCEPTED
from qbiq_dagster.app.workspace import Workspace
from qbiq_dagster.engine import stacking, suites
from qbiq_dagster.jobs.leasing import comparing
from qbiq_dagster.jobs.options import CRITERIA, PlanOptions, declared
from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES
from qbiq_dagster.model.escape import RULE_SETS
from qbiq_dagster.model.results import Weights
from qbiq_dagster.writers import fonts
from qbiq_dagster.writers.deliver import FORMATS
from qbiq_dagster.writers.drawing.style import USE_OF_TYPE
from qbiq_dagster.writers.page import TEMPLATES
from qbiq_dagster.writers.view import SCRIPTS

APP = Path(__file__).parent.parent
# Addresses mirror the package, so that a module's imports hold both on the disk and in the browser.
_FOLDERS = (APP / "scripts", APP / "styles", SCRIPTS, TEMPLATES)
_VIEWS = ("/", "/projects/{rest:path}", "/jobs/{rest:path}", "/studies/{id}")


def page(_: Workspace) -> Response:
    return FileResponse(APP / "index.html")


def font(_: Workspace, weight: int) -> Response:
    return Response(fonts.font_file(bold=weight > 400), headers=LASTING, media_type="font/ttf")


def about(workspace: Workspace) -> Any:
    """What the pages must not have a copy of."""
    return {
        "isWarm": workspace.worklist.is_warm,
        "dagster": workspace.dagster_url,
        "inbox": str(workspace.settings.home / "inbox"),
        "accepted": {role: {"suffixes": suffixes, "bytes": most} for role, (suffixes, most) in ACCEPTED.items()},
        "types": {
            name: {
                "label": each.label,
                "area": each.area_m2,
                "seats": each.seats,
                "colour": USE_OF_TYPE[name].fill,
                "group": USE_OF_TYPE[name].key,
            }
            for name, each in SPACES.items()
            if name != OPEN_OFFICE
        },
        "formats": FORMATS,
        "alternatives": {"usual": ALTERNATIVES, "within": declared(PlanOptions)["alternatives"].within},
        "rules": {name: each.name for name, each in RULE_SETS.items()},
        "most": {"compare": comparing.MOST_FLOORS, "stack": stacking.MOST_FLOORS, "split": suites.MOST_SUITES},
        "criteria": CRITERIA,
        "weights": asdict(Weights()),
    }


ROUTES = [
    route("GET", "/api/about", about),
    route("GET", "/static/font-{weight}.ttf", font),
    *(Mount(f"/static/{each.relative_to(APP.parent).as_posix()}", StaticFiles(directory=each)) for each in _FOLDERS),
    *(route("GET", path, page) for path in _VIEWS),
]
