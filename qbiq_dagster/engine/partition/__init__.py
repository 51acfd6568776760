"""Stage 1: corridor schemes, each cut into subplans."""

import hashlib
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.errors import GEOSException
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site, site_of
from qbiq_dagster.engine.partition.arcs import Arc, follows_curves, sample_arcs
from qbiq_dagster.engine.partition.band_features import band_features
from qbiq_dagster.engine.partition.corridor_features import corridor_features
from qbiq_dagster.engine.partition.estimate import BAND_WEIGHTS, CORRIDOR_WEIGHTS, estimate
from qbiq_dagster.engine.partition.graph import build_graph
from qbiq_dagster.engine.partition.lines import CentreLine, candidate_lines, door_starts
from qbiq_dagster.engine.partition.network import Network
from qbiq_dagster.engine.partition.parameters import Parameters, sample_parameters
from qbiq_dagster.engine.partition.routes import NARROW_CORRIDOR_M, route_lines
from qbiq_dagster.engine.partition.strips import slice_subplans
from qbiq_dagster.engine.partition.subplans import CurvedSubplan, Subplan, cut_subplans
from qbiq_dagster.engine.problem import SchemeSummary, Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.geometry.segments import lengths_of, segments_of, unit
from qbiq_dagster.geometry.shapes import Array, grown, narrow_parts, polygons_of

STAGE = 1
MOST_ROUTES = 4
LEAST_SPUR_M = 5.0
USELESS_M = 1.0
NOTCH_M = 0.25  # half the width of a notch between corridors that is filled in
INSIDE_ARCS_REACH = (0.45, 0.9)  # of the usual: a curve has little frontage inside, so rooms there need more corridor
ON_ARC_M = 0.02  # allowed for rounding


@dataclass(frozen=True)
class Scheme:
    summary: SchemeSummary
    corridors: BaseGeometry
    subplans: tuple[Subplan, ...]
    corridor_loss: float


def _network(site: Site, parameters: Parameters, arcs: list[Arc], random: np.random.Generator) -> Network | None:
    """On the usual lines if they join the doors, or else narrower, with a sure route to each door that they miss."""
    routes: list[CentreLine] = []
    for _ in range(3):
        lines, doors = candidate_lines(site, parameters, arcs, random)
        network = Network(build_graph(site, parameters, lines + routes, doors), parameters, site.main_entrances)
        missed = network.join_doors()
        if not len(missed):
            network.reach_floor()
            network.close_loops()
            return network
        parameters = replace(parameters, corridor_m=NARROW_CORRIDOR_M)
        routes += [line for door in missed[:MOST_ROUTES] for line in route_lines(site)[door] if line not in routes]
    return None


def _with_lobbies(site: Site, segments: Array, width: float) -> Array:
    """An entrance that no corridor leaves, as in a part too small to need one, gets a short length."""
    for angle, at in door_starts(site, width):
        if not (np.abs(segments - at).sum(axis=2) < 0.01).any():
            stubs = np.array([[at, at + length * unit(angle)] for length in (3.5, 2.2, 1.3)])
            fits = shapely.contains(site.roomy, shapely.buffer(shapely.points(stubs[:, 1]), width / 2))
            segments = np.concatenate([segments, stubs[[int(np.argmax(fits)) if fits.any() else -1]]])
    return segments


def _runs(segments: Array, doors: Array) -> BaseGeometry:
    """Joins stretches end to end, and drops each short hook that leads nowhere."""

    def joined(pieces: Array) -> BaseGeometry:
        return shapely.line_merge(shapely.multilinestrings(pieces)).simplify(0.002)

    straights = segments_of(joined(segments))
    ends = np.concatenate([straights.reshape(-1, 2), doors])
    loose = (np.abs(straights[:, :, None] - ends).sum(axis=3) < 0.01).sum(axis=2).min(axis=1) == 1
    at_door = (np.abs(straights[:, :, None] - doors).sum(axis=3) < 0.01).any(axis=(1, 2))
    hooks = loose & ~at_door & (lengths_of(straights) < LEAST_SPUR_M)
    return joined(straights[~hooks])


def _to_the_walls(site: Site, corridors: BaseGeometry) -> BaseGeometry:
    """With each strip between a corridor and a wall that is too narrow for anything but walking."""
    narrow = polygons_of(narrow_parts(site.planned.difference(corridors), USELESS_M, 0.001), 0.05)
    strips = [part for part in narrow if corridors.intersection(grown(part, 0.01)).length > 0.5 * part.length]
    return shapely.union_all([corridors, *grown(strips, 0.001)]) if strips else corridors


def _corridors(site: Site, runs: BaseGeometry, doors: Array, width: float) -> BaseGeometry:
    body = shapely.buffer(runs, width / 2, cap_style="flat", join_style="mitre", mitre_limit=2)
    # Each run is carried a little past its door and cut back, so that it meets a slanting wall flush.
    thresholds = [
        shapely.LineString([end, end + (end - before) * 0.4 / np.hypot(*(end - before))])
        for line in map(shapely.get_coordinates, shapely.get_parts(runs))
        for end, before in ((line[0], line[1]), (line[-1], line[-2]))
        if np.abs(doors - end).sum(axis=1).min() < 0.01
    ]
    whole = shapely.union_all([body, *shapely.buffer(thresholds, width / 2, cap_style="flat")])
    # GEOS now and then shrinks a true ring to nothing.
    closed = _to_the_walls(site, grown(grown(whole, NOTCH_M), -NOTCH_M) or whole)
    return shapely.MultiPolygon(polygons_of(closed.intersection(site.planned).simplify(0.001), 1.5))


def _scheme(search: Search, number: int) -> Scheme | None:
    site, programme, random = site_of(search.floor), programme_of(search), search.random(STAGE, number)
    parameters = sample_parameters(programme, len(site.way_out_doors), random)
    arcs = sample_arcs(site, parameters, random) if follows_curves(site, number) else []
    if arcs:
        parameters = replace(parameters, dark_reach_m=parameters.dark_reach_m * random.uniform(*INSIDE_ARCS_REACH))
    network = _network(site, parameters, arcs, random)
    if network is None:
        return None
    parameters = network.parameters
    segments, dead_end_m = network.centre_lines(site.way_out_doors)
    segments, doors = _with_lobbies(site, segments, parameters.corridor_m), network.graph.points[network.graph.doors]
    runs = _runs(segments, doors)
    corridors = _corridors(site, runs, doors, parameters.corridor_m)
    curves = shapely.MultiLineString([arc.centre for arc in arcs])
    beside_curves = grown(curves, parameters.corridor_m / 2 + ON_ARC_M)
    subplans = cut_subplans(site, corridors, beside_curves, random)
    if not subplans:
        return None
    straights = segments_of(runs)
    features = corridor_features(
        site, programme, straights, corridors, dead_end_m, grown(curves, ON_ARC_M), beside_curves
    )
    features |= band_features(site, programme, slice_subplans(site, subplans), corridors.area)
    own_loss = estimate(features, CORRIDOR_WEIGHTS)
    loss = own_loss + estimate(features, BAND_WEIGHTS)
    figures = np.round([loss, *features.values()], 4).tolist()
    shape = hashlib.sha256(np.unique(np.round(straights.reshape(-1, 2)) + 0.0, axis=0).tobytes()).hexdigest()[:12]
    on_arcs = any(isinstance(subplan, CurvedSubplan) for subplan in subplans)
    summary = SchemeSummary(
        number, loss, shape, len(subplans), float(lengths_of(straights).sum()), features=figures, on_arcs=on_arcs
    )
    return Scheme(summary, corridors, tuple(subplans), own_loss)


def partition(search: Search, number: int) -> Scheme | None:
    """Scheme `number` of a search, or None if its lines do not join the doors or rounding defeats an overlay."""
    try:
        return _scheme(search, number)
    except GEOSException:
        return None
