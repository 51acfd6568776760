"""One number for how far a plan falls short of an architect's: the targets that it misses, and its lesser flaws."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from qbiq_dagster.model.alternative import Alternative

# Ordinary plans differ by about 0.5 in their lesser flaws, so one that misses no target beats one that misses any.
FIRST_MISS_LOSS = 0.5
MISS_LOSS = 0.3  # for each target missed, and up to as much again by how far
PAST_LIMIT_LOSS = 0.12  # for a lesser flaw that has grown enough to be seen at a glance
FLAW_LOSS, LONE_ROOM_LOSS, ROOM_BLOCK_LOSS = 1.2, 0.6, 0.15  # for one in each room
LEAST_ROOMS = 8  # that flaws are shared among, so that one jog does not damn a small suite
CELLULAR_SHARE = 0.25  # of the seats, in offices: well over a mixed plan's seventh


class Target(NamedTuple):
    least: float = -inf
    most: float = inf
    far: float = 1.0  # a miss by this much has half of the loss that distance can add

    def missed_by(self, figure: float | None) -> float:
        return 0.0 if figure is None else max(0.0, self.least - figure, figure - self.most) / self.far


# The shares of the floor are sampled on a grid, so their limits stand 0.003 inside the round figures.
TARGETS = {
    "greeted": Target(least=1),
    "pantry_at_door": Target(most=0),
    "visitor_walk_m": Target(most=14.5, far=10),  # 15, less what a route on the grid can gain at its corners
    "visitor_desks": Target(most=0, far=6),
    "noisy_desks": Target(most=0.03, far=0.06),
    "meeting_walk_m": Target(most=25, far=12),
    "sealed_m2": Target(most=0, far=10),
    "ragged_desks": Target(most=0.05, far=0.15),
    "single_row_desks": Target(most=0.05, far=0.15),
    "office_spread": Target(most=0.10, far=0.2),
    "clear_doors": Target(least=1, far=0.2),
    "teams_met": Target(least=1, far=0.2),
    "team_together": Target(least=0.9, far=0.25),
    "team_rooms_m": Target(most=15, far=12),
    "wishes_met": Target(least=1, far=0.5),
    "lounge_share": Target(most=0.117, far=0.08),
    "idle_share": Target(most=0.087, far=0.05),
    "dead_end_m": Target(most=15.2, far=10),
    "reception_m": Target(most=3, far=5),
}
CELLULAR_TARGETS = TARGETS | {"meeting_walk_m": Target(most=35, far=12), "rooms_on_size": Target(least=0.9, far=0.2)}


def missed_targets(alternative: Alternative) -> Mapping[str, float]:
    """By the figure's name, how far each is missed: 1 is far."""
    figures = vars(alternative.design) | (vars(alternative.organisation) if alternative.organisation else {})
    is_cellular = alternative.figures.offices > CELLULAR_SHARE * alternative.figures.seats
    targets = CELLULAR_TARGETS if is_cellular else TARGETS
    return {name: by for name, target in targets.items() if (by := target.missed_by(figures.get(name)))}


def target_loss(alternative: Alternative) -> float:
    misses = missed_targets(alternative).values()
    return FIRST_MISS_LOSS * bool(misses) + MISS_LOSS * sum(1 + by / (1 + by) for by in misses)


def flaw_loss(alternative: Alternative) -> float:
    """0 is flawless and about 1 is poor. Each flaw costs in proportion, and a step and twice as much past its limit."""
    design, rooms = alternative.design, max(LEAST_ROOMS, alternative.design.rooms)
    turning = alternative.organisation.turning_circles if alternative.organisation else None
    flaws = (  # how much there is, the loss for one unit of it, and its limit
        ((design.jogs + design.slivers) / rooms, FLAW_LOSS, inf),
        (1 - design.rooms_on_size, 0.25, 0.15),
        (1 - design.offices_on_glass, 0.3, inf),
        (1 - design.daylit_share, 0.3, 0.245),
        (design.idle_share, 1.1, inf),
        (design.lounge_share, 0.5, inf),
        (design.corridor_share, 0.2, 0.218),
        (design.dead_end_m or 0, 0.002, inf),
        (design.reception_m or 0, 0.005, inf),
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
        (0 if turning is None else 1 - turning, 0.15, inf),
    )
    past = sum(PAST_LIMIT_LOSS + (amount - limit) * loss for amount, loss, limit in flaws if amount > limit)
    return past + sum(amount * loss for amount, loss, _ in flaws)


def design_loss(alternative: Alternative) -> float:
    return target_loss(alternative) + flaw_loss(alternative)
