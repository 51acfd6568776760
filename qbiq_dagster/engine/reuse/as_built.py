"""A fit-out as it stands, by the same figures as any layout, with the rules that it breaks."""

from dataclasses import replace

import numpy as np
import shapely

from qbiq_dagster.assess.check import find_faults
from qbiq_dagster.assess.measure import measure_afresh
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.work import built_scene, no_work
from qbiq_dagster.engine.reuse.built import built_on
from qbiq_dagster.engine.reuse.corridors import Bias, between, lay_corridors
from qbiq_dagster.geometry.shapes import grown
from qbiq_dagster.model.alternative import AsBuilt, Partition
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.fitout import solids
from qbiq_dagster.model.floor import Floor

ROUND_FURNITURE = Bias(desks=4.0, walls=20.0)
# A drawing's furniture is read only roughly, and its corridors are inferred, so it is not judged by these.
ROUGH = ("overlap", "off_floor", "in_corridor", "corridor_broken", "unfurnished", "desk_and_chair", "unreachable")


def as_built(floor: Floor) -> AsBuilt:
    scene = built_scene(floor)
    is_drawn = not scene.layout.corridors
    if is_drawn and (corridors := lay_corridors(floor, ROUND_FURNITURE, np.random.default_rng(0))):
        standing = shapely.union_all([*scene.spaces, *solids(built_on(floor).walls), *grown(scene.footprints, 0.01)])
        scene = Scene(floor, scene.brief, replace(scene.layout, corridors=between(corridors, standing)))
    faults = [_as_built(fault) for fault in find_faults(scene) if not (is_drawn and fault.code in ROUGH)]
    partitions = tuple(Partition(*wall[:3]) for wall in built_on(floor).walls)
    return AsBuilt(replace(measure_afresh(scene, -1), partitions=partitions, work=no_work(floor)), tuple(faults))


def _as_built(fault: Finding) -> Finding:
    return replace(fault, sentence=f"As built, {fault.sentence}.")


def as_built_findings(built: AsBuilt) -> list[Finding]:
    sentence = (
        f"As built, the floor breaks the rules for a valid layout in {len(built.faults)} "
        f"place{'s' * (len(built.faults) > 1)}, which the report lists. The alternatives break none of those rules."
    )
    return [Finding("note", "as_built_faults", sentence)] if built.faults else []
