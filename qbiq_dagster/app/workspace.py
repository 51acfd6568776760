"""All that the routes share."""

from qbiq_dagster.app.inputs import Inputs
from qbiq_dagster.app.jobs import Jobs
from qbiq_dagster.app.planning import warm_up
from qbiq_dagster.app.projects import Project, Projects
from qbiq_dagster.app.runs import end_interrupted
from qbiq_dagster.app.worklist import Worklist
from qbiq_dagster.compute.settings import ComputeSettings


class Workspace:
    def __init__(self, settings: ComputeSettings, dagster_url: str | None) -> None:
        self.settings, self.dagster_url = settings, dagster_url
        self.projects = Projects(settings.home / "app" / "projects", Project)
        self.jobs = Jobs(settings.home / "app" / "jobs", settings.home / "results")
        end_interrupted(self.jobs, settings)
        self.worklist = Worklist(self.jobs, warm_up)

    def inputs(self, project: str) -> Inputs:
        return Inputs(self.projects, self.projects.get(project))

    def remove_job(self, id: str) -> None:
        """With the edits of its layouts."""
        self.worklist.stop(id)
        for edit in self.jobs.all():
            if edit.source and edit.source.partition("-")[0] == id:
                self.jobs.remove(edit.id)
        self.jobs.remove(id)
