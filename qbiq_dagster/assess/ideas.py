"""A name for each alternative, from what sets its structure apart from the others'."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import mean
from typing import NamedTuple

import numpy as np
import shapely

from qbiq_dagster.assess.scene import SEAM_M
from qbiq_dagster.assess.variety import LEADING
from qbiq_dagster.geometry.shapes import grown, polygons_of
from qbiq_dagster.model.catalogue import MEETING_TYPES, OFFICE_TYPES, PANTRY
from qbiq_dagster.model.floor import WINDOW_REACH_M, Floor
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.model.results import Entry

LEAST_LOOP_M2 = 15.0  # of what a corridor goes round: more than a column or a booth
MOST, FEW = 0.75, 0.25  # shares of the rooms of one sort
AT_CORE_M = 2.5  # a room this near the core touches it, or faces it across a corridor
FEW_BLOCKS = 3
ROOMS_TO_SPREAD = 4  # with fewer than this in the average block, the rooms stand between the desks
AT_FRONT_M = 12.0  # from the entrance, as the crow flies
HEART = 0.25  # of the side of a square of the floor's area, from the middle of the desks
NEIGHBOURS_M = 6.0  # from a team's nearest desk to the pantry


class Trait(NamedTuple):
    name: str
    clause: str  # for a sentence


STYLES = {
    "open": Trait("Open plan", "nearly everyone in the open plan"),
    "mixed": Trait("Mixed", "an office for one in seven"),
    "cellular": Trait("Cellular", "an office for every other person"),
}


def _corridors(layout: Layout) -> Trait:
    network = polygons_of(shapely.union_all(grown(np.array(layout.corridors, dtype=object), SEAM_M)))
    loops = sum(shapely.Polygon(ring).area > LEAST_LOOP_M2 for part in network for ring in part.interiors)
    if loops > 1:
        return Trait("Linked loops", f"corridors in {loops} loops")
    return Trait("Loop", "a corridor that makes one loop") if loops else Trait("Spine", "corridors with no loop")


def _rooms(floor: Floor, entry: Entry) -> Iterator[Trait]:
    design, rooms = entry.alternative.design, entry.alternative.layout.rooms
    if design.rooms > FEW_BLOCKS * 2 and design.room_blocks <= FEW_BLOCKS:
        yield Trait("Rooms together", "rooms gathered in three blocks or fewer")
    elif design.rooms > FEW_BLOCKS * 2 and design.rooms < ROOMS_TO_SPREAD * design.room_blocks:
        yield Trait("Rooms between desks", "small blocks of rooms between the desks")
    meeting = [room.polygon for room in rooms if room.type in MEETING_TYPES]
    if len(meeting) > 1:
        on_glass = shapely.dwithin(floor.glass, meeting, WINDOW_REACH_M).mean()
        if shapely.dwithin(shapely.GeometryCollection(floor.cores), meeting, AT_CORE_M).mean() >= MOST:
            yield Trait("Meetings at the core", "most meeting rooms at the core")
        elif on_glass > 1 - 2 * FEW and not floor.glass_assumed:
            yield Trait("Meetings on the glass", "most meeting rooms on the windows")
        elif on_glass <= FEW:
            yield Trait("Meetings inside", "most meeting rooms away from the windows")
    offices = [room.polygon for room in rooms if room.type in OFFICE_TYPES]
    if len(offices) > FEW_BLOCKS:
        runs = shapely.get_parts(shapely.union_all(grown(np.array(offices, dtype=object), AT_CORE_M / 2)))
        if max(shapely.intersects(run, offices).mean() for run in runs) >= MOST:
            yield Trait("Office wing", "most offices side by side")
        elif len(runs) >= len(offices) / 2:
            yield Trait("Offices spread", "offices in ones and twos about the floor")


def _pantry(floor: Floor, entry: Entry) -> Iterator[Trait]:
    layout = entry.alternative.layout
    desks = [piece for piece in layout.pieces if piece.kind == "desk"]
    pantries = [space.polygon for space in layout.spaces if space.type == PANTRY]
    if not desks or not pantries:
        return
    hub, seats = max(pantries, key=lambda each: each.area), shapely.points([(desk.x, desk.y) for desk in desks])
    if not floor.glass_assumed and hub.dwithin(floor.glass, WINDOW_REACH_M):
        yield Trait("Café with a view", "the pantry on the windows")
    elif hub.centroid.distance(shapely.multipoints(seats).centroid) < HEART * floor.free.area**0.5:
        yield Trait("Café at the heart", "the pantry in the middle of the floor")
    elif shapely.dwithin(hub, floor.entrances, AT_FRONT_M).any():
        yield Trait("Café at the front", "the pantry toward the entrance")
    else:
        yield Trait("Café at the back", "the pantry away from the entrance")
    teamed = [at for at, desk in enumerate(desks) if desk.team]
    if teamed and len(entry.brief.teams) > 1:
        gaps = shapely.distance(hub, seats[teamed])
        if gaps.min() < NEIGHBOURS_M:
            team = desks[teamed[int(gaps.argmin())]].team
            yield Trait(f"{team} by the café", f"{team} nearest to the pantry")


def _records(entry: Entry, entries: Sequence[Entry]) -> Iterator[Trait]:
    """What it alone is best at."""
    rivals = [other for other in entries if other is not entry]
    ours, theirs = entry.alternative.figures, [other.alternative.figures for other in rivals]
    if not rivals:
        return
    if not ours.glass_assumed and all(ours.daylight > other.daylight for other in theirs):
        yield Trait("Most daylight", "the most workplaces in daylight")
    if all(ours.efficiency > other.efficiency for other in theirs):
        yield Trait("Least corridor", "the least corridor")
    if all(entry.cost.total.likely < other.cost.total.likely for other in rivals):
        yield Trait("Lowest cost", "the lowest cost")


def ideas(floor: Floor, entries: Sequence[Entry]) -> list[Trait]:
    """For each entry: the two things true of it that the fewest of the leading ones share, in a name of its own."""
    traits = [
        [_corridors(entry.alternative.layout), *_rooms(floor, entry), *_pantry(floor, entry), *_records(entry, entries)]
        for entry in entries
    ]
    has_styles = len({entry.brief.style for entry in entries}) > 1
    found: list[Trait] = []
    stems: list[str] = []
    for at, (entry, own) in enumerate(zip(entries, traits)):
        rivals = traits[:LEADING] if at < LEADING else traits
        shared = {trait: mean(trait in others for others in rivals) for trait in own}
        own = sorted(own, key=shared.__getitem__)
        pairs: list[tuple[Trait, ...]] = sorted(
            combinations(own, 2), key=lambda pair: sum(map(shared.__getitem__, pair))
        )
        if has_styles and entry.brief.style:
            pairs = [(STYLES[entry.brief.style], trait) for trait in own]
        named = [_joined(pair, [team.name for team in entry.brief.teams]) for pair in pairs or [tuple(own)]]
        idea = min(named, key=lambda each: stems.count(each.name))
        stems.append(idea.name)
        found.append(idea._replace(name=f"{idea.name} {repeat}") if (repeat := stems.count(idea.name)) > 1 else idea)
    return found


def _joined(traits: Sequence[Trait], teams: Sequence[str]) -> Trait:
    first, *rest = (trait.name for trait in traits)
    rest = [name if name.startswith(tuple(teams)) else name.lower() for name in rest]
    return Trait(", ".join([first, *rest]), ", and ".join(trait.clause for trait in traits))
