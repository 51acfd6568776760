"""The model as binary glTF, in metres. As that format has it, y is up, and so the floor's y is -z."""

from collections.abc import Mapping
from math import cos, sin
from typing import Any

import numpy as np
import trimesh
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from qbiq_dagster.geometry.segments import cross
from qbiq_dagster.writers.drawing.plan import Drawing
from qbiq_dagster.writers.solids.model import bodies_of
from qbiq_dagster.writers.solids.prisms import IN_PLACE, Prism

Y_UP = np.array([[1.0, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0], [0, 0, 0, 1]])
GAMMA = 2.2  # glTF's colours are linear


def glb(drawing: Drawing, about: Mapping[str, Any]) -> bytes:
    """Copies of a piece share their meshes."""
    scene = trimesh.Scene(metadata=dict(about))
    corner = np.array(drawing.shell.sheet.point(*drawing.shell.inside[:2]))  # vertices are short floats
    scene.graph.update("Floor", matrix=Y_UP @ _matrix(corner[0], corner[1], 0, 1, 1))
    for number, body in enumerate(bodies_of(drawing)):
        is_fixed = body.places is IN_PLACE
        places = body.places if is_fixed else body.places - (*corner, 0, 0, 0)
        for part, prism in enumerate(each for each in body.prisms if len(each.triangles)):
            name = f"{body.name} {number}.{part}"
            scene.geometry[name] = _mesh(prism, corner * is_fixed)
            for copy, place in enumerate(places):
                scene.graph.update(f"{name}.{copy}", "Floor", matrix=_matrix(*place), geometry=name)
    return trimesh.exchange.gltf.export_glb(scene, include_normals=False)  # a viewer then shades each face flat


def _matrix(x: float, y: float, angle: float, along: float, across: float) -> Any:
    matrix = np.eye(4)
    matrix[:2] = [[along * cos(angle), -across * sin(angle), 0, x], [along * sin(angle), across * cos(angle), 0, y]]
    return matrix


def _mesh(prism: Prism, origin: Any) -> trimesh.Trimesh:
    def raised(points: Any, heights: Any) -> Any:
        return np.dstack([points - origin, np.broadcast_to(heights, points.shape[:2])])

    low, high, top = prism.low, prism.high, prism.triangles
    top = np.where((cross(top[:, 1] - top[:, 0], top[:, 2] - top[:, 0]) > 0)[:, None, None], top, top[:, ::-1])
    faces = [raised(top, high)]
    if high > low:
        faces.append(raised(top[:, ::-1], low))
        faces.append(raised(prism.edges[:, [0, 1, 1]], (low, low, high)))
        faces.append(raised(prism.edges[:, [0, 1, 0]], (low, high, high)))
    *colour, alpha = (channel / 255 for channel in bytes.fromhex(prism.colour[1:].ljust(8, "f")))
    material = PBRMaterial(
        baseColorFactor=[*(channel**GAMMA for channel in colour), alpha],
        metallicFactor=0.0,
        roughnessFactor=0.9,
        alphaMode="BLEND" if alpha < 1 else "OPAQUE",
    )
    vertices = np.concatenate(faces).reshape(-1, 3)
    corners = np.arange(len(vertices)).reshape(-1, 3)
    return trimesh.Trimesh(vertices, corners, visual=TextureVisuals(material=material), process=False)
