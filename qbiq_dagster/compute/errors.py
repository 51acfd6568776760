"""Failures whose message is meant for the user."""


class ComputeError(Exception):
    """The work could not be done. The message names the cause, and needs no traceback."""


class StaleError(ComputeError):
    """A stage's stored output is gone, or comes from another release or back end. Running that stage again mends it."""


class NoLayoutError(ComputeError):
    """The back end ran, and every task of one search was lost. Another search may yet succeed."""
