"""A layout as a GeoJSON file: the floor's features, then the plan's."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
import orjson
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.alternative import Partition
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.fitout import Work, doorways_in
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import floor_to_geojson
from qbiq_dagster.model.layout import Layout
from qbiq_dagster.writers.names import space_names

DECIMALS = 5  # of a metre: a turned desk still measures its full size to a hundredth of a millimetre

_dump = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)


def layout_geojson(floor: Floor, layout: Layout, partitions: Sequence[Partition] = (), work: Work | None = None) -> str:
    """One feature to a line. The same layout always gives the same text."""
    opening, existing = _floor(floor)
    walls = _work(floor, layout, work) if work else _partitions(partitions)
    features = [*existing, *map(_dump, chain(_spaces(layout), walls, _pieces(layout)))]
    return (opening + b',"features":[\n' + b",\n".join(features) + b"\n]}\n").decode()


@lru_cache(maxsize=2)
def _floor(floor: Floor) -> tuple[bytes, list[bytes]]:
    about = floor_to_geojson(floor)
    features = [_dump(each) for each in about.pop("features")]
    return _dump(about).removesuffix(b"}"), features


def _feature(shape: str, coordinates: Any, properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "Feature", "properties": properties, "geometry": {"type": shape, "coordinates": coordinates}}


def _exact(geometry: BaseGeometry, kind: str, **properties: Any) -> dict[str, Any]:
    """With every digit: rounding could make a polygon with a very short edge cross itself."""
    written = orjson.Fragment(shapely.to_geojson(geometry))
    return {"type": "Feature", "properties": {"kind": kind, **properties}, "geometry": written}


def _spaces(layout: Layout) -> Iterator[dict[str, Any]]:
    for corridor in layout.corridors:
        yield _exact(corridor, "corridor")
    for spare in layout.spare:
        yield _exact(spare.polygon, "spare", desks=spare.desks)
    for space, name in zip(layout.spaces, space_names(layout)):
        kind = "room" if space.enclosed else "zone"
        about: dict[str, Any] = {"id": space.id, "type": space.type, "label": space.label, "tag": name.tag}
        about |= {} if space.request is None else {"line": space.request}
        about |= {} if space.team is None else {"team": space.team}
        about |= {"visitors": space.visitors} if space.visitors or SPACES[space.type].visitors else {}
        yield _exact(space.polygon, kind, **about | ({"pinned": True} if space.id in layout.pins else {}))
        for door in space.doors:
            yield _exact(door.opening, "room_door", room=space.id, **({"swing": "out"} if door.swing == "out" else {}))


def _partitions(partitions: Sequence[Partition]) -> Iterator[dict[str, Any]]:
    lines = np.round([partition[:2] for partition in partitions], DECIMALS).tolist()
    for partition, line in zip(partitions, lines):
        yield _feature("LineString", line, {"kind": "partition", "glazed": partition.glazed})


def _work(floor: Floor, layout: Layout, work: Work) -> Iterator[dict[str, Any]]:
    """What is demolished is no `partition`, so that a program which knows no states sees only what will stand."""
    for kind, state, walls in (
        ("demolition", "removed", work.removed),
        ("partition", "kept", work.kept),
        ("partition", "new", work.new),
    ):
        for wall in walls:
            about = {"kind": kind, "state": state, "glazed": wall.glazed, "thickness": wall.thickness}
            about |= {"screen": True} if wall in layout.screens else {}
            yield _feature("LineString", np.round(wall[:2], DECIMALS).tolist(), about)
    if floor.fit_out:
        yield from (_exact(doorway, "doorway") for doorway in doorways_in(layout.screens, floor.fit_out.doorways))


def _pieces(layout: Layout) -> Iterator[dict[str, Any]]:
    corners = shapely.get_coordinates(layout.footprints).round(DECIMALS)
    start = 0
    for piece, end in zip(layout.pieces, shapely.get_num_coordinates(layout.footprints).cumsum().tolist()):
        properties: dict[str, Any] = {"kind": piece.kind, "type": piece.type}
        if piece.desk is not None:
            properties["id" if piece.kind == "desk" else "desk"] = f"desk-{piece.desk}"
        if piece.team is not None:
            properties["team"] = piece.team
        if properties.get("id") in layout.pins:
            properties["pinned"] = True
        yield _feature("Polygon", [corners[start:end]], properties)
        start = end
