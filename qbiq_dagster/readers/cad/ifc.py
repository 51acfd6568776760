"""One storey of an IFC model as linework, by a horizontal section."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
import shapely
from ifcopenshell.util import element as elements
from ifcopenshell.util import placement
from ifcopenshell.util.unit import calculate_unit_scale
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.linework import Label, Linework, Mark
from qbiq_dagster.readers.cad.storeys import named_storey
from qbiq_dagster.readers.quantities import METRES_PER_UNIT
from qbiq_dagster.readers.words import matcher, plain, vocabulary

CUT_M = 1.213  # above the floor; not round, so that it meets no vertex
HEAD_M = 2.0
SLAB_REACH_M = 0.6  # from the storey's level to the top of its slab
_CUT = ("IfcWall", "IfcColumn", "IfcCurtainWall", "IfcPlate")
_SEEN_FROM_ABOVE = ("IfcDoor", "IfcWindow", "IfcStair", "IfcStairFlight", "IfcTransportElement", "IfcSpace", "IfcSlab")
_TELLING = ("IfcWall", "IfcColumn", "IfcPlate", "IfcDoor", "IfcWindow", "IfcSpace", "IfcStair")


def read_ifc(path: Path, wanted: str | None) -> Linework:
    model = _load(path)
    scale = calculate_unit_scale(model)
    storeys = sorted(model.by_type("IfcBuildingStorey"), key=_level)
    if not storeys:
        raise InputError("it has no storeys")
    names = [storey.Name or storey.LongName or str(number) for number, storey in enumerate(storeys, 1)]
    listing = ", ".join(map(repr, names))
    contents = _contents(model, storeys)
    chosen = named_storey(wanted, names, listing) if wanted else _typical(contents, names, listing)
    note = f"The storey is {names[chosen]!r}"
    note += "." if wanted or len(names) == 1 else f", the typical floor. Choose another with --storey: {listing}."
    marks, labels = _section(model, contents, chosen, _level(storeys[chosen]) * scale)
    if not marks:
        raise InputError(f"storey {names[chosen]!r} has no walls, columns or slabs. The storeys are: {listing}.")
    units = next((unit for unit, metres in METRES_PER_UNIT.items() if np.isclose(metres, scale)), "m")
    per_metre = 1 / METRES_PER_UNIT[units]
    marks = [mark._replace(points=mark.points * per_metre) for mark in marks]
    labels = [Label(text, x * per_metre, y * per_metre) for text, x, y in labels]
    return Linework(marks, labels, units, (note,), is_model=True)


def _load(path: Path) -> Any:
    data = path.read_bytes()
    if b"ISO-10303-21" not in data[:1024]:
        raise InputError("it is not an IFC file")
    if b"END-ISO-10303-21" not in data[-1024:]:
        raise InputError("it is cut short")
    del data
    try:
        model = ifcopenshell.open(path)
    except (ifcopenshell.Error, OSError, RuntimeError) as error:
        raise InputError(f"it cannot be read as IFC 2x3 or IFC 4: {error}") from error
    if len(model.by_type("IfcProduct")) > limits.IFC_PRODUCTS:
        raise InputError(f"it has more than the limit of {limits.IFC_PRODUCTS:,} elements")
    return model


def _level(product: Any) -> float:
    """In the model's units."""
    if product.ObjectPlacement is None:
        return getattr(product, "Elevation", None) or 0.0
    return float(placement.get_local_placement(product.ObjectPlacement)[2, 3])


def _contents(model: Any, storeys: list[Any]) -> list[list[Any]]:
    """What each storey holds of the classes that are read, which are few among a fitted model's elements."""
    contents: dict[Any, list[Any]] = {storey: [] for storey in storeys}
    for product in {each for name in (*_CUT, *_SEEN_FROM_ABOVE) for each in model.by_type(name)}:
        parent, passed = product, set()
        while parent is not None and parent not in contents and parent not in passed:
            passed.add(parent)
            parent = elements.get_parent(parent)
        contents.get(parent, []).append(product)
    return list(contents.values())


def _typical(contents: list[list[Any]], names: list[str], listing: str) -> int:
    """The occupied storey whose contents are most like the others'."""
    classes = [Counter(_class(each, _TELLING) for each in content) for content in contents]
    counts = np.array([[count[name] for name in _TELLING] for count in classes])
    not_typical = matcher(vocabulary("drawings")["not_typical"])
    fit = np.array([not not_typical.search(plain(name)) for name in names])
    if not fit.any():
        raise InputError(f"none of its storeys is named like an office floor. Give --storey one of: {listing}.")
    # A roof with a plain name has a parapet and perhaps a lift motor room: little of what the other storeys have.
    for amount in (counts.sum(axis=1), counts[:, 1:].sum(axis=1)):
        fit &= amount >= 0.35 * np.percentile(amount[fit], 75, method="higher")
    candidates = np.flatnonzero(fit)
    shares = counts[candidates] / np.maximum(1, counts[candidates].max(axis=0))
    unlikeness = np.abs(shares[:, None] - shares[None]).sum(axis=(1, 2))
    unlikeness[0] += 1.0  # the ground floor is the least likely to be typical, and then the top
    unlikeness[-1] += 0.1
    return int(candidates[np.argmin(unlikeness.round(6))])


def _class(product: Any, among: tuple[str, ...]) -> str | None:
    return next((name for name in among if product.is_a(name)), None)


def _section(model: Any, contents: list[list[Any]], chosen: int, level: float) -> tuple[list[Mark], list[Label]]:
    # Walls and columns of a lower storey may run up through this one; all else is near its own storey.
    reached, near = chain(*contents[: chosen + 2]), chain(*contents[max(0, chosen - 1) : chosen + 2])
    cut = [each for each in reached if _class(each, _CUT) and each.Representation]
    seen = [each for each in near if _class(each, _SEEN_FROM_ABOVE) and each.Representation]
    marks: list[Mark] = []
    labels = []
    pierced = [each for each in cut if _has_way_through(each)]
    whole_meshes = _meshes(model, list(set(cut) - set(pierced)), openings=False)
    for product, triangles in whole_meshes + _meshes(model, pierced, openings=True):
        marks += _marks(_cut(triangles, level + CUT_M), _layer(product), product)
    for product, triangles in _meshes(model, seen, openings=True):
        low, high = triangles[..., 2].min() - level, triangles[..., 2].max() - level
        whole = elements.get_aggregate(product)
        if product.is_a("IfcSlab") and not (whole and whole.is_a("IfcStair")):
            if abs(high) < SLAB_REACH_M:
                marks += _marks(_shadow(triangles).boundary, "IfcSlab", product)
        elif product.is_a("IfcSpace"):
            if low < CUT_M < high and (shadow := _shadow(triangles)).area:
                labels.append(Label(product.LongName or product.Name or "", *shadow.representative_point().coords[0]))
        elif low < HEAD_M and high > (-SLAB_REACH_M if "Stair" in _layer(product) else SLAB_REACH_M):
            hull = shapely.multipoints(triangles[..., :2].reshape(-1, 2)).convex_hull
            marks += _marks(hull.boundary if hull.area else hull, _layer(product), product)
    return marks, labels


def _has_way_through(product: Any) -> bool:
    """Cutting openings is slow, and those of windows would only break the outline."""
    openings = [relation.RelatedOpeningElement for relation in product.HasOpenings]
    return any(
        not any(fill.RelatedBuildingElement.is_a("IfcWindow") for fill in getattr(each, "HasFillings", ()))
        for each in openings
    )


def _layer(product: Any) -> str:
    """A layer's name that says what the element is, as a CAD drawing's would."""
    whole = elements.get_aggregate(product)
    if whole and whole.is_a("IfcStair"):
        return "IfcStair"
    if product.is_a("IfcPlate"):
        return "IfcCurtainWall"
    if not product.is_a("IfcWall"):
        return product.is_a().removesuffix("StandardCase")
    common = elements.get_pset(product, "Pset_WallCommon") or {}
    return "IfcWall bearing" if common.get("LoadBearing") else "IfcWall"


def _meshes(model: Any, products: list[Any], *, openings: bool) -> list[tuple[Any, NDArray[np.float64]]]:
    """Each product with its triangles, in metres."""
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    settings.set("disable-opening-subtractions", not openings)
    settings.set("mesher-linear-deflection", 0.02)
    meshes = []
    shapes: Any = ifcopenshell.geom.iterate(settings, model, include=products) if products else ()
    for shape in shapes:
        corners = np.array(shape.geometry.verts).reshape(-1, 3)
        if len(faces := np.array(shape.geometry.faces, dtype=int).reshape(-1, 3)):
            meshes.append((model.by_id(shape.id), corners[faces]))
    return sorted(meshes, key=lambda mesh: mesh[0].id())


def _cut(triangles: NDArray[np.float64], height: float) -> BaseGeometry:
    starts, ends = triangles, np.roll(triangles, -1, axis=1)
    crossing = (starts[..., 2] < height) != (ends[..., 2] < height)
    edges = np.stack([starts[crossing], ends[crossing]])  # two of each triangle that is cut
    # Always upward, so that the two triangles on an edge round its point the same way.
    start, end = np.where((edges[0, :, 2] < height)[:, None], edges, edges[::-1])
    points = start[:, :2] + (end - start)[:, :2] * ((height - start[:, 2]) / (end - start)[:, 2])[:, None]
    lines = shapely.union_all(shapely.linestrings(points.reshape(-1, 2, 2)), grid_size=0.001)
    return shapely.line_merge(lines)


def _shadow(triangles: NDArray[np.float64]) -> BaseGeometry:
    flat = shapely.polygons(triangles[..., :2])
    return shapely.union_all(flat[shapely.area(flat) > 1e-6], grid_size=0.001)


def _marks(lines: BaseGeometry, layer: str, product: Any) -> Iterator[Mark]:
    for line in shapely.get_parts(shapely.simplify(lines, 0.002)):
        if shapely.length(line):
            yield Mark(shapely.get_coordinates(line), layer, (product.Name or "",))
