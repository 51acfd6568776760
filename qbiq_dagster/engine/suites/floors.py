"""A cut as floors: one for each suite's own job, and the whole with its new walls."""

from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.geometry.shapes import grown, polygons_of
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.leasing import SuiteCut
from qbiq_dagster.model.standards import PARTITION_M

DOORWAY_M = 1.1
SEAM_M = 1e-3  # closes the hairlines between shapes that abut
OF_DOORS = ("entrances", "exits", "core_doors")  # the settings of findings that are about the building's doors


def _others(cut: SuiteCut, number: int) -> BaseGeometry:
    """The other suites, with this one's half of the walls between."""
    others = [suite.polygon for place, suite in enumerate(cut.suites) if place != number]
    return shapely.union_all(shapely.buffer(others, PARTITION_M / 2, join_style="mitre", mitre_limit=2))


def suite_floor(floor: Floor, cut: SuiteCut, number: int, name: str) -> Floor:
    """The rest of the building is core to it, and its doors are its ways out."""
    rest = shapely.union_all([_others(cut, number), *grown([cut.corridor, *cut.pockets], SEAM_M)])
    neighbours = tuple(polygons_of(rest.intersection(grown(floor.free, SEAM_M)).simplify(SEAM_M / 10), 0.01))
    entrance, *exits = cut.suites[number].doors
    return replace(
        floor,
        name=name,
        cores=(*floor.cores, *neighbours),
        neighbours=(*floor.neighbours, *neighbours),
        entrances=(entrance,),
        exits=tuple(exits),
        core_doors=(),
        lift_doors=(),
        assumed=tuple(each for each in floor.assumed if each not in floor.doors),
        findings=tuple(each for each in floor.findings if each.is_doubt or each.setting not in OF_DOORS),
    )


def walled_floor(floor: Floor, cut: SuiteCut) -> Floor:
    """The corridor's walls stand in the corridor. Pockets are shut off, as cores."""
    suites = [suite.polygon for suite in cut.suites]
    fronts = grown(shapely.union_all(grown(suites, SEAM_M)), PARTITION_M - 2 * SEAM_M).intersection(
        grown(cut.corridor, SEAM_M)
    )
    between = [_others(cut, number).intersection(grown(suite, SEAM_M)) for number, suite in enumerate(suites)]
    doorways = [
        suite.polygon.boundary.intersection(door.buffer(DOORWAY_M / 2)).buffer(2 * PARTITION_M, cap_style="flat")
        for suite in cut.suites
        for door in suite.doors
    ]
    walls = shapely.union_all([fronts, *between]).difference(shapely.union_all(doorways))
    return replace(floor, walls=(*floor.walls, *polygons_of(walls, 0.005)), cores=(*floor.cores, *cut.pockets))
