"""One DXF entity as points or as a label, and the part of a block that an insert shows."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from ezdxf import path as paths
from ezdxf.lldxf.encoding import decode_dxf_unicode, decode_mif_to_unicode
from ezdxf.math import Vec3
from ezdxf.render.trace import TraceBuilder
from ezdxf.xclip import XClip
from numpy.typing import NDArray

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.readers.cad.linework import Caption

UNFILLED_BOUNDARY = 8 | 32  # the flags of a box around text, and of stray edges that close nothing
ARC_STEP_DEGREES = 6
CURVE_ERROR = 0.002  # of a curve's own size, since the units are not known yet
_CURVES = {"LWPOLYLINE", "POLYLINE", "SPLINE", "ELLIPSE", "SOLID", "TRACE", "3DFACE"}
_COMPOUNDS = {"MLINE", "ACAD_PROXY_ENTITY"}
DRAWN = {"LINE", "ARC", "CIRCLE", "HATCH", "MPOLYGON", "MLINE", *_CURVES}  # a proxy may have no graphics
HAIR = 1e-6  # of a shape's own size: more than rounding moves a point


def decoded(text: str) -> str:
    """Without the escapes that older files use for other alphabets."""
    return decode_mif_to_unicode(decode_dxf_unicode(text)) if "\\" in text else text


def label_of(entity: Any) -> Caption:
    at = entity.dxf.insert if entity.dxftype() == "MTEXT" else entity.ocs().to_wcs(entity.dxf.insert)
    return Caption(decoded(entity.plain_text()), at.x, at.y, decoded(entity.dxf.layer))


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


def width_of(entity: Any) -> float:
    """The greatest width of a polyline."""
    kind, dxf = entity.dxftype(), entity.dxf
    if kind == "LWPOLYLINE" and entity.has_width:
        return float(dxf.const_width or np.max(entity.get_points("se")))
    if kind == "POLYLINE" and entity.is_2d_polyline and entity.has_width:
        own = (width for vertex in entity.vertices for width in (vertex.dxf.start_width, vertex.dxf.end_width))
        return max(dxf.default_start_width, dxf.default_end_width, *own)
    return 0.0


def edges(polyline: Any, width: float) -> Iterator[NDArray[np.float64]]:
    """The rings around the band that a polyline with a width fills."""
    faces = TraceBuilder.from_polyline(polyline, 360 // ARC_STEP_DEGREES).faces_wcs(polyline.ocs(), 0)
    corners = np.array([[corner.xyz[:2] for corner in face] for face in faces]).reshape(-1, 4, 2)
    seam = width / 100  # closes the hairlines between faces
    band = shapely.union_all(
        shapely.buffer(shapely.convex_hull(shapely.multipoints(corners)), seam, join_style="mitre")
    )
    for ring in shapely.get_rings(polygons_of(band.buffer(-seam, join_style="mitre").simplify(seam / 10))):
        yield shapely.get_coordinates(ring)


def clip_of(insert: Any) -> tuple[Any, bool] | None:
    """The boundary of an insert's XCLIP in the block's coordinates, and whether it hides what is inside."""
    clip = XClip(insert)
    if not clip.is_clipping_enabled:
        return None
    path = clip.get_block_clipping_path()
    corners = np.array([corner.xyz[:2] for corner in map(Vec3, path.inner_polygon() or path.vertices)])
    area = shapely.box(*corners.flat) if len(corners) == 2 else shapely.make_valid(shapely.Polygon(corners))
    hair = HAIR * area.length * (-1 if clip.is_inverted_clip else 1)  # a line on the boundary shows
    return area.buffer(hair, join_style="mitre"), clip.is_inverted_clip


def _flattened(path: paths.Path) -> NDArray[np.float64]:
    points = np.array([vertex.xyz[:2] for vertex in path.control_vertices()]).reshape(-1, 2)
    if path.has_curves and 0 < (size := np.ptp(points, axis=0).max()) < np.inf:
        return np.array([vertex.xyz[:2] for vertex in path.flattening(CURVE_ERROR * size, segments=4)])
    return points
