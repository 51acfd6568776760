"""Turns the desks that a floor would hold into a loss, in m² of floor thrown away."""

from qbiq_dagster.engine.compiled import compilable

MISSING_DESK_LOSS = 12.0
DARK_DESK_LOSS = 1.8
MOST_DARK = 0.2  # of the desks; each beyond it counts three times
IDLE_LOSS = 0.8
FLAW_M2 = 36.0
UNBROKEN_LOSS = 0.6  # for each desk that comes after a break was due
DESKS_A_SURPLUS_DESK = 4  # a surplus bench becomes a break
SQUEEZE = 0.05  # what the least clearances add
SPARE_LIT_LOSS, SPARE_LIT = 0.5, 1.3  # predictions err, and spare capacity pays for wider spacing and even benches
DARK_WORTH = 0.9  # of a daylit desk, where as many as fit are asked for
PAST_ANY_FLOOR = 1.5  # times the desks sought, which keeps that loss above nothing


@compilable
def desk_loss(sought: int, as_many_as_fit: bool, lit: float, dark: float, unbroken: float) -> float:
    if as_many_as_fit:
        return MISSING_DESK_LOSS * (PAST_ANY_FLOOR * sought - lit - DARK_WORTH * dark)
    in_dark = max(sought - lit, 0)
    loss = DARK_DESK_LOSS * (in_dark + 2 * max(in_dark - MOST_DARK * sought, 0))
    loss += SPARE_LIT_LOSS * max(SPARE_LIT * sought - lit, 0)
    loss += UNBROKEN_LOSS * max(unbroken - DESKS_A_SURPLUS_DESK * max(lit - sought, 0), 0)
    return loss + MISSING_DESK_LOSS * max(in_dark - dark - SQUEEZE * lit, 0)
