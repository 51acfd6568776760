"""One DXF entity as points or as a label."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from ezdxf import path as paths
from ezdxf.lldxf.encoding import decode_dxf_unicode, decode_mif_to_unicode
from numpy.typing import NDArray

from qbiq_dagster.readers.cad.linework import Label

UNFILLED_BOUNDARY = 8 | 32  # the flags of a box around text, and of stray edges that close nothing
ARC_STEP_DEGREES = 6
CURVE_ERROR = 0.002  # of a curve's own size, since the units are not known yet
_CURVES = {"LWPOLYLINE", "POLYLINE", "SPLINE", "ELLIPSE", "SOLID", "TRACE", "3DFACE"}
_COMPOUNDS = {"MLINE", "ACAD_PROXY_ENTITY"}


def decoded(text: str) -> str:
    """Without the escapes that older files use for other alphabets."""
    return decode_mif_to_unicode(decode_dxf_unicode(text)) if "\\" in text else text


def label_of(entity: Any) -> Label:
    at = entity.dxf.insert if entity.dxftype() == "MTEXT" else entity.ocs().to_wcs(entity.dxf.insert)
    return Label(decoded(entity.plain_text()), at.x, at.y)


def outlines(entity: Any) -> Iterator[NDArray[np.float64]]:
    kind, dxf = entity.dxftype(), entity.dxf
    if kind == "LINE":
        yield np.array([dxf.start.xyz[:2], dxf.end.xyz[:2]])
    elif kind in ("ARC", "CIRCLE"):
        start, sweep = (dxf.start_angle, (dxf.end_angle - dxf.start_angle) % 360 or 360) if kind == "ARC" else (0, 360)
        angles = np.radians(start + np.linspace(0, sweep, 4 + int(sweep / ARC_STEP_DEGREES)) % 360)
        ocs = entity.ocs()
        rim = abs(dxf.radius) * np.column_stack([np.cos(angles), np.sin(angles)])
        yield rim @ np.array([ocs.ux.xyz[:2], ocs.uy.xyz[:2]]) + ocs.to_wcs(dxf.center).xyz[:2]
    elif kind in _COMPOUNDS or (kind == "POLYLINE" and (entity.is_poly_face_mesh or entity.is_polygon_mesh)):
        for part in entity.virtual_entities():
            yield from outlines(part)
    elif kind in ("HATCH", "MPOLYGON"):
        for boundary in entity.paths:
            if not boundary.path_type_flags & UNFILLED_BOUNDARY:
                outline = paths.from_hatch_boundary_path(boundary, entity.ocs(), dxf.elevation.z)
                yield from map(_flattened, outline.sub_paths())
    elif kind in _CURVES:
        yield _flattened(paths.make_path(entity))


def _flattened(path: paths.Path) -> NDArray[np.float64]:
    points = np.array([vertex.xyz[:2] for vertex in path.control_vertices()]).reshape(-1, 2)
    if path.has_curves and 0 < (size := np.ptp(points, axis=0).max()) < np.inf:
        return np.array([vertex.xyz[:2] for vertex in path.flattening(CURVE_ERROR * size, segments=4)])
    return points
