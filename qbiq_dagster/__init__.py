"""An open engine for office space planning: a floor and a brief in, ranked furnished layouts out.

    job = qbiq_dagster.plan("level-3.dxf", "brief.xlsx", alternatives=10)
    job.write("out")

Each name is imported when it is first used: the command line and the Lambda functions start from this package too.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from qbiq_dagster.compute.errors import ComputeError as ComputeError
    from qbiq_dagster.engine.search import Progress as Progress
    from qbiq_dagster.jobs.finished import FinishedJob as FinishedJob
    from qbiq_dagster.jobs.finished import RankedLayout as RankedLayout
    from qbiq_dagster.jobs.finished import load as load
    from qbiq_dagster.jobs.inputs import read as read
    from qbiq_dagster.jobs.inputs import read_brief as read_brief
    from qbiq_dagster.jobs.inputs import read_floor as read_floor
    from qbiq_dagster.jobs.inputs import read_original as read_original
    from qbiq_dagster.jobs.inputs import read_plan as read_plan
    from qbiq_dagster.jobs.inputs import read_prices as read_prices
    from qbiq_dagster.jobs.inputs import read_sheet_picture as read_sheet_picture
    from qbiq_dagster.jobs.leasing.comparing import compare as compare
    from qbiq_dagster.jobs.leasing.finished import LeasingJob as LeasingJob
    from qbiq_dagster.jobs.leasing.splitting import split as split
    from qbiq_dagster.jobs.leasing.stacking import stack as stack
    from qbiq_dagster.jobs.planning import plan as plan
    from qbiq_dagster.jobs.revising import revise as revise
    from qbiq_dagster.model.errors import InputError as InputError
    from qbiq_dagster.model.finding import Finding as Finding

_NAMES = {
    "compute.errors": ("ComputeError",),
    "engine.search": ("Progress",),
    "jobs.finished": ("FinishedJob", "RankedLayout", "load"),
    "jobs.inputs": (
        "read",
        "read_brief",
        "read_floor",
        "read_original",
        "read_plan",
        "read_prices",
        "read_sheet_picture",
    ),
    "jobs.leasing.comparing": ("compare",),
    "jobs.leasing.finished": ("LeasingJob",),
    "jobs.leasing.splitting": ("split",),
    "jobs.leasing.stacking": ("stack",),
    "jobs.planning": ("plan",),
    "jobs.revising": ("revise",),
    "model.errors": ("InputError",),
    "model.finding": ("Finding",),
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
