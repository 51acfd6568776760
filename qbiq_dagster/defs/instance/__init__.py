"""The Dagster instance: its history, its runs, and the services of `qbiq ui`."""
