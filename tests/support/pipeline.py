"""A small floor, and the pipeline driven by hand as the daemon would drive it."""

import json
import subprocess
import sys
import time

import dagster as dg
import psutil
from dagster._core.remote_origin import RegisteredCodeLocationOrigin, RemoteJobOrigin, RemoteRepositoryOrigin

from qbiq_dagster.compute.settings import read_settings
from qbiq_dagster.defs.assets.planning import PLAN_JOB
from qbiq_dagster.defs.builder import build_definitions

QBIQ = [sys.executable, "-m", "qbiq_dagster.cli"]
BRIEF = "desks: 12\nspaces: {meeting: 1, office: 1}\n"


def floor_text(width=22.0, depth=13.0):
    shapes = {
        "outline": {"type": "Polygon", "coordinates": [[[0, 0], [width, 0], [width, depth], [0, depth], [0, 0]]]},
        "entrance": {"type": "Point", "coordinates": [0, depth / 2]},
        "exit": {"type": "Point", "coordinates": [width, depth / 2]},
    }
    features = [{"type": "Feature", "geometry": shape, "properties": {"kind": kind}} for kind, shape in shapes.items()]
    return json.dumps({"type": "FeatureCollection", "features": features})


def write_inputs(folder, brief=BRIEF):
    """The arguments of `qbiq plan` for the small floor."""
    (folder / "small.geojson").write_text(floor_text())
    (folder / "small.brief.yaml").write_text(brief)
    return [str(folder / "small.geojson"), "--brief", str(folder / "small.brief.yaml")]


def qbiq(*arguments, **options):
    return subprocess.run([*QBIQ, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"still waiting for {condition}"
        time.sleep(0.2)
    return found


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


class Pipeline:
    """The real definitions, under the environment's settings."""

    def __init__(self, instance):
        self.instance = instance
        self.restart()

    def restart(self):
        """Forget all that a sensor holds in memory."""
        self.definitions = build_definitions(read_settings())
        self.job = self.definitions.resolve_job_def(PLAN_JOB.name)

    def tick(self, place):
        """The run requests of one tick, by plan."""
        resources = {"storage": self.definitions.resources["storage"]}
        context = dg.build_sensor_context(
            instance_ref=self.instance.get_ref(), definitions=self.definitions, resources=resources
        )
        with context:
            tick = self.definitions.resolve_sensor_def(f"{place}_sensor").evaluate_tick(context)
        for request in tick.dynamic_partitions_requests:
            self.instance.add_dynamic_partitions(request.partitions_def_name, request.partition_keys)
        return {request.partition_key: request for request in tick.run_requests}

    def run(self, plan, *assets, tags=None, **configs):
        return self.job.execute_in_process(
            {"ops": {name: {"config": config} for name, config in configs.items()}},
            self.instance,
            partition_key=plan,
            asset_selection=[dg.AssetKey(name) for name in assets] or None,
            tags=tags,
            raise_on_error=False,
        )

    def serve(self, place):
        """One tick, and the results of its runs by plan."""
        return {plan: self.run(plan, tags=request.tags) for plan, request in self.tick(place).items()}

    def add_run(self, request, status):
        """The record of a run that some other process has, or had."""
        origin = RemoteJobOrigin(RemoteRepositoryOrigin(RegisteredCodeLocationOrigin("here"), "all"), PLAN_JOB.name)
        return self.instance.add_run(
            dg.DagsterRun(PLAN_JOB.name, tags=request.tags, status=status, remote_job_origin=origin)
        )


def shown(result, asset):
    (materialisation,) = result.asset_materializations_for_node(asset)
    return {name: entry.value for name, entry in materialisation.metadata.items()}


def failure_of(result):
    (event,) = result.get_step_failure_events()
    return event.step_failure_data.error.to_string()
