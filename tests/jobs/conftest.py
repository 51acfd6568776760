from tests.writers.conftest import job, results  # noqa: F401
