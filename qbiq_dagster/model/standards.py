"""The trade's numbers: sizes of spaces, and clearances."""

import math
from dataclasses import dataclass
from typing import Literal

Wish = Literal["window", "inside", "any"]

PARTITION_M = 0.10
DOOR_M = 0.90
DESK_M = (1.4, 0.7)
DAYLIGHT_REACH_M = 7.5
SHARP_TURN = math.radians(104)  # in the edge of a corridor
TEAM_DESKS = 36  # the most between two breaks

# The least that a valid layout may have. The engine's own defaults are more generous.
LEAST_CORRIDOR_M = 1.12
LEAST_AISLE_M = 0.80
LEAST_CHAIR_ZONE_M = 0.90
MOST_WALK_TO_CORRIDOR_M = 15.2
MOST_WALK_TO_EXIT_M = 91.4
MOST_ROOM_ASPECT = 2.5
LEAST_ROOM_FILL = 0.7


@dataclass(frozen=True)
class SpaceStandard:
    label: str
    code: str  # what its tags start with
    area_m2: float  # to aim for
    least_m2: float
    most_m2: float
    least_width_m: float
    seats: int  # the fewest chairs that it must hold
    wish: Wish
    enclosed: bool = True
    glazed: bool = True  # whether the wall with the door is glass
    m2_per_seat: float = 2.3  # for each that a brief states beyond the usual


SPACES: dict[str, SpaceStandard] = {
    "phone_booth": SpaceStandard("Phone booth", "B", 1.8, 1.4, 4.5, 1.2, 1, "inside"),
    "focus": SpaceStandard("Focus room", "F", 6.5, 4.5, 9, 2.0, 1, "inside"),
    "office": SpaceStandard("Office", "O", 12, 9, 17, 2.7, 1, "window"),
    "executive": SpaceStandard("Executive office", "E", 20, 16, 30, 3.6, 3, "window"),
    "huddle": SpaceStandard("Huddle room", "H", 10, 8, 15, 2.7, 4, "inside"),
    "meeting": SpaceStandard("Meeting room", "M", 17.5, 14, 28, 3.3, 6, "any"),
    "conference": SpaceStandard("Conference room", "C", 28, 24, 44, 3.6, 12, "any"),
    "boardroom": SpaceStandard("Boardroom", "BR", 46, 34, 70, 4.0, 16, "any"),
    "training": SpaceStandard("Training room", "T", 50, 35, 90, 4.5, 18, "any"),
    "wellness": SpaceStandard("Wellness room", "W", 8, 5, 13, 2.1, 1, "inside", glazed=False),
    "it": SpaceStandard("IT room", "IT", 7.2, 4.5, 18, 1.8, 0, "inside", glazed=False),
    "storage": SpaceStandard("Storage", "S", 8, 4, 20, 1.5, 0, "inside", glazed=False),
    "print": SpaceStandard("Print point", "PR", 5, 2, 14, 1.2, 0, "inside", enclosed=False),
    "reception": SpaceStandard("Reception", "R", 25, 14, 70, 3.0, 1, "any", enclosed=False, m2_per_seat=3.2),
    "pantry": SpaceStandard("Pantry", "P", 40, 9, 200, 2.4, 2, "any", enclosed=False, m2_per_seat=1.4),
    "lounge": SpaceStandard("Lounge", "L", 20, 9, 120, 2.4, 0, "any", enclosed=False, m2_per_seat=3.2),
}
MEETING_TYPES = ("huddle", "meeting", "conference", "boardroom", "training")
OFFICE_TYPES = ("office", "executive")
SHARED_DESK_TYPES = ("office", "focus")  # where the seats that a brief states are desks
SPARE_TYPES = ("lounge", "storage")  # a layout may hold more of these than were asked for
LOUNGE, STORE = "lounge", "storage"
