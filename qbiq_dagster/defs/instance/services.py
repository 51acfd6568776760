"""Runs Dagster's code server, webserver and daemon, and the app, for `qbiq ui`."""

import os
import socket
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from qbiq_dagster.compute.errors import ComputeError
from qbiq_dagster.compute.settings import ComputeSettings
from qbiq_dagster.defs.environment import instance_folder
from qbiq_dagster.defs.instance.opening import LOCATION, instance_settings, open_instance
from qbiq_dagster.defs.instance.supervisor import Supervisor
from qbiq_dagster.defs.links import APP_URL, DAGSTER_URL

HOST = "127.0.0.1"
APP = ["uvicorn", "--factory", "qbiq_dagster.app.server:application", "--log-level", "warning"]


def serve(settings: ComputeSettings, port: int, app_port: int | None, tell: Callable[[str], None]) -> None:
    """Returns only by an exception: KeyboardInterrupt, or ComputeError."""
    _checked_free(port, "--port")
    app_port = _checked_free(app_port, "--app-port") if app_port else _beside(port)
    links = {APP_URL: f"http://{HOST}:{app_port}", DAGSTER_URL: f"http://{HOST}:{port}"}
    (settings.home / "inbox").mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        stack.enter_context(open_instance(settings.home))  # made once, before three services race to make it
        folder = instance_folder(settings.home)
        try:  # two daemons on one instance would each start every run
            stack.enter_context(FileLock(folder / "ui.lock", blocking=False))
        except Timeout as error:
            raise ComputeError(f"qbiq ui is already running on {folder}.") from error
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="qbiq-")))
        code, workspace = str(scratch / "code"), scratch / "workspace.yaml"
        workspace.write_text(yaml.dump({"load_from": [{"grpc_server": {"socket": code, "location_name": LOCATION}}]}))
        (scratch / "dagster.yaml").write_text(yaml.dump(instance_settings(folder)))
        environment = {
            "QBIQ_HOME": str(settings.home),
            "DAGSTER_HOME": str(scratch),
            "DAGSTER_DISABLE_TELEMETRY": "1",
            # Dagster drops the first entry of Python's path, taking it for the current folder, which -P leaves out.
            "PYTHONPATH": os.pathsep.join(filter(None, [str(scratch), os.environ.get("PYTHONPATH")])),
        }
        services = Supervisor(settings.home / "ui.log", {**os.environ, **environment, **links})
        stack.callback(services.stop)

        # The app opens the instance as `qbiq plan` does. uvicorn would import from the current folder.
        address = ["--host", HOST, "--port", str(app_port), "--app-dir", str(scratch)]
        services.start("The app", [*APP, *address], {"DAGSTER_HOME": str(folder)})
        location = ["-m", LOCATION, "--location-name", LOCATION, "--empty-working-directory"]
        services.start("Dagster's code server", ["dagster", "api", "grpc", "--socket", code, *location])
        services.tend(Path(code).exists, tell, 0.05)
        shared = ["-w", str(workspace)]
        services.start("Dagster's webserver", ["dagster-webserver", "--host", HOST, "--port", str(port), *shared])
        services.start("Dagster's daemon", ["dagster-daemon", "run", "--log-level", "warning", *shared])
        services.tend(lambda: _is_listening(port) and _is_listening(app_port), tell, 0.1)

        tell(f"Dagster UI: {links[DAGSTER_URL]}")
        tell(f"Inbox:      {settings.home / 'inbox'}")
        tell(f"Results:    {settings.home / 'results'}")
        if settings.bucket:
            tell(f"Bucket:     s3://{settings.bucket}/uploads/ and s3://{settings.bucket}/results/")
        tell(f"App:        {links[APP_URL]}")
        tell("Open the app in your browser. Press Ctrl-C to stop.")
        services.tend(lambda: False, tell, 1.0)


def _checked_free(port: int, flag: str) -> int:
    try:
        with socket.create_server((HOST, port)) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise ComputeError(f"Port {port} cannot be used: {cause}. Choose another with {flag}.") from error


def _beside(port: int) -> int:
    """The next port, or any that is free if that is not: nobody asked for it, so it must not stop Dagster's UI."""
    with suppress(ComputeError, OverflowError):
        return _checked_free(port + 1, "--app-port")
    return _checked_free(0, "--app-port")


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
