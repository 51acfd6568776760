"""Runs the search's tasks: in this process, on local processes, or on AWS Lambda.

`solve.solve` runs a whole search, and `session.Session` a stage at a time. Nothing is imported here, so that
`pool.prestart` can run before any slow import.
"""
