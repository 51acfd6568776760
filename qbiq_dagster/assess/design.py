"""One number for how far a plan falls short of an architect's."""

from math import inf

from qbiq_dagster.model.alternative import Alternative

PAST_LIMIT_LOSS = 0.12
FLAW_LOSS, LONE_ROOM_LOSS, ROOM_BLOCK_LOSS = 1.2, 0.6, 0.15  # for one in each room
DENSE_M2_PER_SEAT = 9.0  # a denser plan has less excuse for idle floor and lounges


def design_loss(alternative: Alternative) -> float:
    """0 is flawless and about 1 is poor. Each flaw costs in proportion, and a step and twice as much past its limit."""
    design, dense = alternative.design, (alternative.figures.m2_per_seat or inf) < DENSE_M2_PER_SEAT
    rooms = max(8, design.rooms)
    flaws = (  # how much there is, the loss for one unit of it, and its limit
        ((design.jogs + design.slivers) / rooms, FLAW_LOSS, inf),
        (1 - design.rooms_on_size, 0.25, 0.15),
        (1 - design.offices_on_glass, 0.3, inf),
        (1 - design.daylit_share, 0.3, 0.245),
        (design.idle_share, 1.1, 0.087 if dense else 0.097),
        (design.lounge_share, 0.5, 0.117 if dense else 0.196),
        (design.corridor_share, 0.2, 0.218),
        (design.dead_end_m or 0, 0.002, 15.2),
        (design.reception_m or 0, 0.005, 3),
        (design.stray_desks, 0.02, 0),
        (design.largest_bench, 0, 12),
        (design.extra_desks, 0.001, 5),
        (design.extra_rooms, 0.02, 0),
        (design.rooms_with_column / rooms, 0.3, inf),
        (design.room_blocks / rooms, ROOM_BLOCK_LOSS, inf),
        (design.lone_rooms / rooms, LONE_ROOM_LOSS, inf),
        (design.sharp_corners / rooms, 0.6, inf),
        (design.corridor_corners / rooms, 0.04, inf),
        (max(design.bunching - 0.2, 0), 0.2, inf),
        (design.open_space_shortfall, 0.12, inf),
        (design.lopsidedness, 0.08, inf),
        (design.corridor_on_glass, 3.0, inf),
        (design.sealed_share, 4.0, inf),
        (design.unbroken_desks, 0.08, inf),
    )
    past = sum(PAST_LIMIT_LOSS + (amount - limit) * loss for amount, loss, limit in flaws if amount > limit)
    return past + sum(amount * loss for amount, loss, _ in flaws)
