"""The figures that a client compares, and the bill of quantities."""

import numpy as np
import shapely

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.arrays import share
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.alternative import Design, Figures
from qbiq_dagster.model.catalogue import MEETING_TYPES, OFFICE_TYPES, PANTRY, SPACES
from qbiq_dagster.model.layout import sofa_seats
from qbiq_dagster.model.prices import Quantities

RETREAT_TYPES = tuple(name for name, each in SPACES.items() if each.private)


def seats_on(scene: Scene) -> Array:
    """How many can sit on each piece."""
    seats, sofas = (scene.is_chair | scene.pieces_of("armchair")).astype(int), scene.pieces_of("sofa")
    seats[sofas] = [sofa_seats(2 * half) for half in scene.pieces.half[sofas, 0]]
    return seats


def measure_figures(scene: Scene, design: Design, daylit: Array, on_glass: Array, unused_share: float) -> Figures:
    floor = scene.site.floor
    desks, seats = int(scene.is_open_desk.sum()), int(scene.is_seat.sum())
    meeting_seats = _meeting_seats(scene)
    retreats = int(scene.spaces_of(*RETREAT_TYPES).sum())
    return Figures(
        gross_m2=floor.outline.area,
        free_m2=floor.free.area,
        desks=desks,
        offices=seats - desks,
        seats=seats,
        meeting_rooms=int(scene.spaces_of(*MEETING_TYPES).sum()),
        meeting_seats=meeting_seats,
        other_seats=int(seats_on(scene).sum()) - seats - meeting_seats,
        m2_per_seat=floor.free.area / seats if seats else None,
        utilisation=1 - unused_share / (1 - design.corridor_share) if design.corridor_share < 1 else 0.0,
        efficiency=1 - design.corridor_share,
        daylight=share(np.where(scene.is_open_desk, daylit, np.r_[on_glass, False][scene.home])[scene.is_seat], 0.0),
        privacy=(seats - desks + retreats) / max(1, seats + retreats),
        meeting_seats_per_desk=meeting_seats / seats if seats else None,
        pantry_walk_m=_mean_walk(scene, PANTRY),
        meeting_walk_m=_mean_walk(scene, *MEETING_TYPES),
        glass_assumed=floor.glass_assumed,
    )


def _meeting_seats(scene: Scene) -> int:
    return int(seats_on(scene)[scene.pieces_in(*MEETING_TYPES)].sum())


def _mean_walk(scene: Scene, *types: str) -> float | None:
    """From each seat's chair to the door or edge of the nearest of these spaces, where it can get to one."""
    if (distance := scene.walk_to(*types)) is None:
        return None
    walks = scene.piece_spots[scene.chairs_at(scene.is_seat)].walks(distance)
    walks = walks[np.isfinite(walks)]
    return float(walks.mean()) if len(walks) else None


def measure_quantities(scene: Scene) -> Quantities:
    walls, free_m2 = scene.partitions, shapely.area(scene.site.free)
    length_m = 2 * scene.pieces.half.max(axis=1, initial=0)
    in_office = scene.pieces_in(*OFFICE_TYPES)  # all that stands there is in the office's set, which has one desk
    shared_desks = np.maximum(scene.count_by_space(scene.is_desk)[scene.spaces_of(*OFFICE_TYPES)] - 1, 0)
    workstations = scene.is_desk & ~in_office & ~scene.pieces_in(*MEETING_TYPES)
    loose = ~in_office & ~scene.pieces_in(*MEETING_TYPES) & ~scene.chairs_at(workstations)
    quantities = {
        "solid_partition": walls.length_m[~walls.glazed].sum(),
        "glazed_partition": walls.length_m[walls.glazed].sum(),
        "solid_door": np.sum(~scene.glazed[scene.door_room]),
        "glass_door": np.sum(scene.glazed[scene.door_room]),
        "finishes": free_m2,
        "services": free_m2,
        "room_services": len(scene.rooms),
        "pantry_joinery": length_m[scene.pieces_of("kitchen", "island")].sum(),
        "reception_desk": scene.pieces_of("reception_desk").sum(),
        "workstation": workstations.sum() + shared_desks.sum(),
        "office_set": scene.spaces_of(*OFFICE_TYPES).sum(),
        "meeting_seat": _meeting_seats(scene),
        "av": scene.spaces_of(*MEETING_TYPES).sum(),
        "loose_seat": seats_on(scene)[loose].sum(),
        "storage": length_m[scene.pieces_of("cabinet", "shelving", "lockers") & ~in_office].sum(),
    }
    # Rounded as they are shown, so that a reader who multiplies them out gets the same totals.
    return {item: round(float(quantity), 1) for item, quantity in quantities.items()}
