"""One storey of an IFC model as linework, by a horizontal section."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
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

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.linework import Caption, Linework, Mark
from qbiq_dagster.readers.cad.omissions import listing
from qbiq_dagster.readers.cad.roles import layer_role
from qbiq_dagster.readers.cad.shapes import hull
from qbiq_dagster.readers.cad.storeys import named_storey, storey_chosen
from qbiq_dagster.readers.quantities import METRES_PER_UNIT
from qbiq_dagster.readers.words import matcher, plain, vocabulary

CUT_M = 1.213  # above the floor; not round, so that it meets no vertex
HEAD_M = 2.0
SLAB_REACH_M = 0.6  # from the storey's level to the top of its slab
GROUND_M = 1.5  # the most that the ground floor lies from a model's zero
LEAST_STOREY_M = 2.2  # a level any closer to the last is a landing, a ceiling or the top of a slab
_PROXY = "IfcBuildingElementProxy"
_PROXY_ROLES = ("core", "lift", "stair", "column", "wall", "structure")  # read by name, if as tall as a person
_OF_PARTS = ("IfcWall", "IfcColumn", "IfcSlab", "IfcDoor", "IfcWindow")  # all that is in one of these is a part of it
_CUT = ("IfcWall", "IfcColumn", "IfcCurtainWall", "IfcPlate")
_SEEN_FROM_ABOVE = ("IfcDoor", "IfcWindow", "IfcStair", "IfcStairFlight", "IfcTransportElement", "IfcSpace", "IfcSlab")
_TELLING = ("IfcWall", "IfcColumn", "IfcPlate", "IfcDoor", "IfcWindow", "IfcSpace", "IfcStair")


def read_ifc(path: Path, wanted: str | None, furnished: bool = False) -> Linework:
    model = _load(path)
    scale = calculate_unit_scale(model)
    storeys = sorted(model.by_type("IfcBuildingStorey"), key=_level)
    if not storeys:
        raise question("no_storeys", "it has no storeys")
    names = tuple(storey.Name or storey.LongName or str(number) for number, storey in enumerate(storeys, 1))
    choices = ", ".join(map(repr, names))
    contents = _contents(model, storeys)
    chosen = named_storey(wanted, names, choices, names) if wanted else _typical(contents, names, choices)
    is_guess = not wanted and len(names) > 1
    which = f"The storey is {names[chosen]!r}" + f", the typical floor among {choices}" * is_guess + "."
    marks, labels, unread = _section(model, contents, chosen, _level(storeys[chosen]) * scale)
    marks += _furniture(model, contents[chosen]) if furnished else []
    if not marks:
        cause = f"storey {names[chosen]!r} has no walls, columns or slabs. The storeys are: {choices}."
        raise question("storey_empty", cause, "storey", names)
    findings = [storey_chosen(which, is_guess, names)]
    if counts := Counter(f"{each.is_a()} {each.Name or ''}".strip() for each in unread):
        named = listing(f"{name} ({count:,})" for name, count in counts.items())
        sentence = f"Elements with no class of their own, or no shape that can be built, are left out: {named}."
        findings.append(Finding("unused", "entities_skipped", sentence))
    units = next((unit for unit, metres in METRES_PER_UNIT.items() if np.isclose(metres, scale)), "m")
    per_metre = 1 / METRES_PER_UNIT[units]
    marks = [mark._replace(points=mark.points * per_metre) for mark in marks]
    labels = [Caption(text, x * per_metre, y * per_metre) for text, x, y, _ in labels]
    level = _above_ground([_level(storey) * scale for storey in storeys], names, chosen)
    return Linework(marks, labels, units, tuple(findings), is_model=True, level=level)


def _above_ground(heights: list[float], names: tuple[str, ...], chosen: int) -> int | None:
    """Counted from the storey at the model's zero. A model of some upper floors may start at zero too."""
    ground = int(np.argmin(np.abs(heights)))
    is_named_upper = any(1 < int(number) < 100 for number in re.findall(r"\d{1,9}", names[ground]))
    if len(heights) < 2 or abs(heights[ground]) > GROUND_M or is_named_upper:
        return None
    way = 1 if chosen >= ground else -1
    level, last = 0, heights[ground]
    for height in (heights[index] for index in range(ground, chosen + way, way)):
        if abs(height - last) >= LEAST_STOREY_M:
            level, last = level + way, height
    return level


def _load(path: Path) -> Any:
    data = path.read_bytes()
    if b"ISO-10303-21" not in data[:1024]:
        raise question("wrong_format", "it is not an IFC file")
    if b"END-ISO-10303-21" not in data[-1024:]:
        raise question("file_damaged", "it is cut short")
    del data
    try:
        model = ifcopenshell.open(path)
    except (ifcopenshell.Error, OSError, RuntimeError) as error:
        raise question("file_damaged", f"it cannot be read as IFC 2x3 or IFC 4: {error}") from error
    if len(model.by_type("IfcProduct")) > limits.IFC_PRODUCTS:
        raise question("over_limit", f"it has more than the limit of {limits.IFC_PRODUCTS:,} elements")
    return model


def _level(product: Any) -> float:
    """In the model's units."""
    if product.ObjectPlacement is None:
        return getattr(product, "Elevation", None) or 0.0
    return float(placement.get_local_placement(product.ObjectPlacement)[2, 3])


def _contents(model: Any, storeys: list[Any]) -> list[list[Any]]:
    """What each storey holds of the classes that are read, which are few among a fitted model's elements."""
    contents: dict[Any, list[Any]] = {storey: [] for storey in storeys}
    for product in {each for name in (*_CUT, *_SEEN_FROM_ABOVE, _PROXY) for each in model.by_type(name)}:
        parent, passed = product, set()
        while parent is not None and parent not in contents and parent not in passed:
            passed.add(parent)
            parent = elements.get_parent(parent)
        contents.get(parent, []).append(product)
    return list(contents.values())


def _typical(contents: list[list[Any]], names: tuple[str, ...], choices: str) -> int:
    """The occupied storey whose contents are most like the others'."""
    classes = [Counter(_class(each, _TELLING) for each in content) for content in contents]
    counts = np.array([[count[name] for name in _TELLING] for count in classes])
    not_typical = matcher(vocabulary("drawings")["not_typical"])
    fit = np.array([not not_typical.search(plain(name)) for name in names])
    if not fit.any():
        raise question(
            "which_storey", f"none of its storeys is named like an office floor: {choices}.", "storey", names
        )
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


def _section(
    model: Any, contents: list[list[Any]], chosen: int, level: float
) -> tuple[list[Mark], list[Caption], set[Any]]:
    """The marks, the labels, and those of the storey's elements that are not read."""
    # Walls and columns of a lower storey may run up through this one; all else is near its own storey.
    reached, near = chain(*contents[: chosen + 2]), chain(*contents[max(0, chosen - 1) : chosen + 2])
    cut = _bodies(each for each in reached if _class(each, _CUT) or _proxy_role(each))
    seen = _bodies(each for each in near if _class(each, _SEEN_FROM_ABOVE))
    marks: list[Mark] = []
    labels = []
    pierced = {part for part, whole in cut.items() if _has_way_through(part) or _has_way_through(whole)}
    cut_meshes = _meshes(model, list(cut.keys() - pierced), openings=False) + _meshes(
        model, list(pierced), openings=True
    )
    for part, triangles in cut_meshes:
        if not cut[part].is_a(_PROXY) or np.ptp(triangles[..., 2]) > HEAD_M:
            marks += _marks(_cut(triangles, level + CUT_M), _layer(cut[part]), cut[part])
    seen_meshes = _meshes(model, list(seen), openings=True)
    for part, triangles in seen_meshes:
        product, layer = seen[part], _layer(seen[part])
        low, high = triangles[..., 2].min() - level, triangles[..., 2].max() - level
        if product.is_a("IfcSlab") and layer != "IfcStair":
            if abs(high) < SLAB_REACH_M:
                marks += _marks(_shadow(triangles).boundary, "IfcSlab", product)
        elif product.is_a("IfcSpace"):
            if low < CUT_M < high and (shadow := _shadow(triangles)).area:
                labels.append(Caption(product.LongName or product.Name or "", *shadow.representative_point().coords[0]))
        elif low < HEAD_M and high > (-SLAB_REACH_M if "Stair" in layer else SLAB_REACH_M):
            around = hull(shapely.multipoints(triangles[..., :2].reshape(-1, 2)))
            way = layer_role(product.Name or "") if product.is_a("IfcDoor") else None
            for each in (layer, way) if way in ("entrance", "exit") else (layer,):
                marks += _marks(around.boundary if around.area else around, each, product)
    built = {whole for part, _ in cut_meshes + seen_meshes for whole in (part, (cut.get(part) or seen[part]))}
    unread = {each for each in contents[chosen] if each.Representation and each not in built}
    return marks, labels, {each for each in unread if layer_role(each.Name or "") not in ("furniture", "ignore")}


def _furniture(model: Any, contents: list[Any]) -> list[Mark]:
    """The outline of each piece from above. It is slow to mesh, so it is read only for a fit-out."""
    pieces = _bodies(each for each in contents if each.is_a("IfcFurnishingElement"))
    meshes = _meshes(model, list(pieces), openings=False)
    around = (shapely.oriented_envelope(shapely.multipoints(mesh[..., :2].reshape(-1, 2))) for _, mesh in meshes)
    return [Mark(shapely.get_coordinates(box), "furniture") for box in around if box.area]


def _bodies(products: Iterable[Any]) -> dict[Any, Any]:
    """Each thing that has a shape, with the element that it is, or is a part of."""
    bodies: dict[Any, Any] = {}
    for product in products:
        if (whole := elements.get_aggregate(product)) and _class(whole, _OF_PARTS):
            continue
        found, waiting = set(), [product]
        while waiting:
            found.add(part := waiting.pop())
            parts = [each for each in elements.get_parts(part) if each not in found and each.is_a("IfcElement")]
            waiting += [each for each in parts if _class(product, _OF_PARTS) or each.is_a("IfcBuildingElementPart")]
        bodies |= {part: product for part in found if part.Representation}
    return bodies


def _proxy_role(product: Any) -> str | None:
    role = layer_role(product.Name or "") if product.is_a(_PROXY) else None
    return role if role in _PROXY_ROLES else None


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
        return _proxy_role(product) or product.is_a().removesuffix("StandardCase")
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
