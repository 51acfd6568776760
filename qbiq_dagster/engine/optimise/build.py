"""Builds one choice of candidates out into a furnished layout."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import shapely

from qbiq_dagster.assess.grid import Grid
from qbiq_dagster.assess.walks import CELL_M
from qbiq_dagster.engine.optimise.access import OpenFloor
from qbiq_dagster.engine.optimise.desks import seat
from qbiq_dagster.engine.optimise.extras import named_extras
from qbiq_dagster.engine.optimise.rails import Rail, rails_of
from qbiq_dagster.engine.optimise.rooms import FACE_M
from qbiq_dagster.engine.optimise.spaces import Cut, cut_spaces
from qbiq_dagster.engine.optimise.spare import Spare, use_spare_floor
from qbiq_dagster.engine.optimise.walls import refined, unrefined
from qbiq_dagster.engine.optimise.zones import Surroundings
from qbiq_dagster.engine.partition.strips import slice_subplans
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.engine.score import Scored
from qbiq_dagster.engine.score.placement import Placement
from qbiq_dagster.engine.score.repair import repaired
from qbiq_dagster.engine.site import Site
from qbiq_dagster.geometry.shapes import grown, opened, polygons_of, welded
from qbiq_dagster.model.layout import Layout, Piece, Space, footprints
from qbiq_dagster.model.standards import DOOR_M

MOST_REPAIRS = 2
WELD_M = 0.0005


class Built(NamedTuple):
    layout: Layout
    open_floor: OpenFloor
    rails: list[Rail]


def _numbered(pieces: Iterable[Piece]) -> tuple[Piece, ...]:
    """Each work chair follows its desk, and takes its number."""
    numbered, count = [], 0
    for piece in pieces:
        count += piece.type == "desk"
        numbered.append(piece if piece.desk is None else Piece(*piece[:6], count))
    return tuple(numbered)


def _clear_of_doors(site: Site, pieces: list[Piece]) -> list[Piece]:
    """Less any cabinet or the like that stands at one of the floor's doors, as where a corridor meets it off centre."""
    blocking = shapely.dwithin(shapely.multipoints(site.floor.doors), footprints(pieces), DOOR_M / 2 + 0.01)
    return [piece for piece, blocks in zip(pieces, blocking) if not blocks or piece.desk is not None]


def _spaces(cut: Cut, spares: list[Spare]) -> tuple[Space, ...]:
    spaces = []
    placed: dict[int | None, int] = {}
    polygons = welded([space.polygon for space in cut.spaces], WELD_M)
    for space, polygon in zip(cut.spaces, polygons):
        need = space.cell.need
        placed[need.request] = placed.get(need.request, 0) + 1
        request = None if need.type == "storage" and placed[need.request] > need.count else need.request
        spaces.append((need.type, polygon, need.standard.enclosed, need.standard.label, request, space.doors))
    spaces += [("lounge", spare.zone, False, spare.label, None, ()) for spare in spares if spare.zone]
    return tuple(Space(f"S{number}", *space) for number, space in enumerate(spaces, 1))


def _cut(site: Site, programme: Programme, scored: Scored, refine: bool) -> Cut:
    scheme, candidates = scored.scheme, scored.assembly.candidates
    strips = slice_subplans(site, scheme.subplans)
    failed: set[Placement] = set()
    for repairs_left in range(MOST_REPAIRS, -1, -1):
        walls = [[unrefined(strips, candidate)] for candidate in candidates]
        if refine:
            best = refined(site, programme, strips, scheme.subplans, candidates)
            walls = [[first, *other] for first, other in zip(best, walls)]
        cut = cut_spaces(site, programme, scheme.corridors, scheme.subplans, candidates, walls)
        if not cut.failures or not repairs_left:
            break
        failed.update(cut.failures)
        candidates = repaired(site, programme, scheme, candidates, failed)
    return cut


def build(site: Site, programme: Programme, scored: Scored, random: np.random.Generator, refine: bool = True) -> Built:
    """With `refine` off the quadratic programme is left out, to measure what it adds."""
    cut = _cut(site, programme, scored, refine)
    corridors = grown(shapely.union_all(grown([scored.scheme.corridors, *cut.aisles], 0.004)), -0.004).simplify(0.001)
    polygons = np.array([space.polygon for space in cut.spaces], dtype=object)
    enclosed = np.array([bool(space.doors) for space in cut.spaces], dtype=bool)
    rooms = shapely.union_all(grown(polygons[enclosed], FACE_M))
    public = site.free.difference(rooms)
    in_zones = footprints(
        [piece for space in cut.spaces if not space.doors for piece in space.pieces if piece.kind != "chair"]
    )
    kept_clear = shapely.union_all(
        [
            grown(corridors, 0.001),
            *grown(polygons[~enclosed], 0.001),
            *cut.approaches,
            *shapely.buffer(site.floor.doors, DOOR_M / 2 + 0.03, cap_style="square"),
        ]
    )
    doorsteps = shapely.get_coordinates(shapely.centroid(cut.approaches))
    for_furniture = opened(public.difference(kept_clear), 0.1).simplify(0.001)
    for_walking = public.difference(shapely.union_all([site.columns, *in_zones]))
    floor = OpenFloor(for_furniture, for_walking, corridors, doorsteps, Grid.over(site.floor.free, CELL_M))
    shapely.prepare([corridors, rooms])

    rails = rails_of(site, scored.scheme.subplans, random)
    seating = seat(site, programme, floor, rails, refine)
    at_desks = [piece for bench in seating.benches for piece in bench.pieces(seating.spacing)]
    chairs = np.array([(piece.x, piece.y) for piece in at_desks if piece.kind == "chair"]).reshape(-1, 2)
    spares = use_spare_floor(Surroundings(site, corridors, rooms), floor, seating, chairs)
    pieces = at_desks + _clear_of_doors(site, [piece for each in cut.spaces for piece in each.pieces])
    pieces += [piece for spare in spares for piece in spare.pieces]
    return Built(
        Layout(tuple(polygons_of(corridors)), tuple(named_extras(programme, _spaces(cut, spares))), _numbered(pieces)),
        floor,
        rails[0],
    )
