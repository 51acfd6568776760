"""The trade's numbers: clearances and limits."""

import math

PARTITION_M = 0.10
DOOR_M = 0.90
DESK_M = (1.4, 0.7)
DAYLIGHT_REACH_M = 7.5
SHARP_TURN = math.radians(104)  # in the edge of a corridor
PULL_SIDE_M, LATCH_SIDE_M = 1.525, 0.455  # clear for a wheelchair, on the side that a door swings to
TURNING_M = 1.525  # across the circle in which it turns
MOST_BENCH_SLOTS = 6  # desks in one row of a bench
PASSING_M, EARSHOT_M = 3.0, 2.5  # from a desk to a visitor who passes it, and to a pantry or reception that it hears
TEAM_DESKS = 36  # the most between two breaks

# The least that a valid layout may have. The engine's own defaults are more generous.
LEAST_CORRIDOR_M = 1.12
LEAST_AISLE_M = 0.80
LEAST_CHAIR_ZONE_M = 0.90
MOST_WALK_TO_CORRIDOR_M = 15.2
MOST_WALK_TO_EXIT_M = 91.4
MOST_ROOM_ASPECT = 2.5
LEAST_ROOM_FILL = 0.7
