"""What a layout holds that nobody asked for: lounges and stores in spare floor, and desks that complete a bench."""

from dataclasses import replace
from itertools import compress

import numpy as np

from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.geometry.segments import dot
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import MEETING_TYPES, OPEN_OFFICE
from qbiq_dagster.model.layout import Layout


def extra_spaces(scene: Scene) -> Array:
    return np.array([space.request is None for space in scene.layout.spaces], dtype=bool) & ~scene.spaces_of(
        OPEN_OFFICE
    )


def extra_furniture(scene: Scene) -> Array:
    """Which pieces are in no space of the brief, and are no part of a workstation."""
    at_desks = scene.is_open_desk | scene.chairs_at(scene.is_open_desk)
    return np.r_[extra_spaces(scene), True][scene.home] & ~at_desks


def without_extras(scene: Scene) -> Layout:
    """The layout with just what the brief asks for."""
    extra = extra_furniture(scene) | _extra_workstations(scene) | _extra_chairs(scene)
    spaces = compress(scene.layout.spaces, ~extra_spaces(scene))
    return replace(scene.layout, spaces=tuple(spaces), pieces=tuple(compress(scene.layout.pieces, ~extra)))


def _extra_workstations(scene: Scene) -> Array:
    """They come off the end of the largest bench, which can best spare them. No team falls below its count."""
    desks, extra = np.flatnonzero(scene.is_open_desk), np.zeros(len(scene.pieces), dtype=bool)
    if scene.brief.desks is not None and (surplus := len(desks) - scene.brief.desks) > 0:
        first_of_bench = desks[np.unique(scene.bench, return_index=True)[1]]
        along = dot(scene.pieces.centre[desks], scene.pieces.along[first_of_bench[scene.bench]])
        desks = desks[np.lexsort((along, scene.bench, -np.bincount(scene.bench)[scene.bench]))]
        needed = np.zeros(len(scene.pieces), dtype=bool)
        for team in scene.brief.teams:
            needed[desks[scene.desks_of(team.name)[desks]][::-1][: team.desks]] = True
        extra[desks[~needed[desks]][:surplus]] = True
    return extra | scene.chairs_at(extra)


def _extra_chairs(scene: Scene) -> Array:
    """Those past the seats that each meeting room needs."""
    extra = np.zeros(len(scene.pieces), dtype=bool)
    for space in np.flatnonzero(scene.spaces_of(*MEETING_TYPES)):
        extra[np.flatnonzero(scene.is_chair & (scene.home == space))[scene.standards[space].seats :]] = True
    return extra
