"""Turns predicted outcomes into one loss for a whole floor, in m² of floor thrown away."""

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.geometry.shapes import Array

MISSING_SPACE_LOSS = 200.0
MISSING_DESK_LOSS = 12.0
DARK_DESK_LOSS = 1.8
IDLE_LOSS = 0.8
FLAW_M2 = 36.0
UNBROKEN_LOSS = 0.6  # for each desk that comes after a break was due
DESKS_A_SURPLUS_DESK = 4  # a surplus bench becomes a break
SQUEEZE = 0.05  # what the least clearances add
SPARE_LIT_LOSS = 0.5  # predictions err, and spare capacity pays for wider spacing and for breaks between teams


def outcome_loss(programme: Programme, outcomes: Array) -> float:
    """From the sums of the model's outcomes, and then of the unbroken desks."""
    lit, dark, idle, flaws, unbroken = outcomes.tolist()
    loss = IDLE_LOSS * idle + FLAW_M2 * flaws
    if programme.desks is None:
        return loss / 2 + MISSING_DESK_LOSS * (1.5 * programme.desks_sought - lit - 0.9 * dark)
    sought = programme.desks
    in_dark = max(sought - lit, 0)
    loss += DARK_DESK_LOSS * (in_dark + 2 * max(in_dark - 0.2 * sought, 0)) + SPARE_LIT_LOSS * max(
        1.3 * sought - lit, 0
    )
    loss += UNBROKEN_LOSS * max(unbroken - DESKS_A_SURPLUS_DESK * max(lit - sought, 0), 0)
    return loss + MISSING_DESK_LOSS * max(in_dark - dark - SQUEEZE * lit, 0)
