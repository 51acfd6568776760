"""A DWG file as a DXF document in memory.

ezdwg decodes the entities. Its own conversion to DXF mixes the contents of blocks with model space, so the document
is assembled here, from each entity's stored owner.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import ezdwg
import ezdxf
from ezdxf.document import Drawing

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.dxf import linework_of
from qbiq_dagster.readers.cad.linework import Linework

VERSIONS = (b"AC1012", b"AC1014", b"AC1015", b"AC1018", b"AC1021", b"AC1024", b"AC1027", b"AC1032")  # R13 to 2018
ADVICE = "Open it in a CAD program, or in the free ODA File Converter, and save it as DXF."
IN_MODEL_SPACE = 2
_TYPES = (
    "LINE ARC CIRCLE ELLIPSE SPLINE LWPOLYLINE POLYLINE_2D POLYLINE_3D MLINE SOLID HATCH TEXT MTEXT ATTRIB "
    "INSERT MINSERT"
)
# The types that are copied field by field.
_FIELDS = {
    "LINE": ("start", "end"),
    "ARC": ("center", "radius", "start_angle", "end_angle"),
    "CIRCLE": ("center", "radius"),
    "INSERT": ("insert", "xscale", "yscale", "rotation", "column_count", "row_count", "column_spacing", "row_spacing"),
}


def read_dwg(path: Path) -> Linework:
    with path.open("rb") as file:
        version = file.read(6)
    if not version.startswith(b"AC"):
        raise InputError("it is not a DWG file")
    if version not in VERSIONS:
        raise InputError(f"its version of DWG ({version.decode(errors='replace')}) cannot be read. {ADVICE}")
    try:
        document = _document(str(path))
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the native decoder is not an Exception
        raise InputError(f"it is damaged or cut short, or cannot be decoded ({error}). {ADVICE}") from error
    finally:
        ezdwg.clear_decode_caches()  # they are keyed by path, and an upload may be replaced
    if not len(document.modelspace()):
        raise InputError(f"nothing in it could be decoded. {ADVICE}")
    return linework_of(document)


def _document(path: str) -> Drawing:
    source, document = ezdwg.read(path), ezdxf.new()
    document.header["$INSUNITS"] = source.insunits or 0
    for name, linetype in source.linetypes().items():
        if linetype["dashes"] and name not in document.linetypes:
            document.linetypes.add(name, [linetype["pattern_length"], *linetype["dashes"]])
    layers = {}
    for name, layer in source.layers().items():
        layers[layer["handle"]] = name = _legal(name)
        entry = document.layers.get(name) if name in document.layers else document.layers.add(name)
        entry.dxf.linetype = _legal(layer["linetype"] or "Continuous")
        if layer["frozen"] or layer["off"]:
            entry.freeze()
    owned = defaultdict(list)
    for entity in _entities(source, path):
        mode, owner = source.entity_placement(entity.handle) or (None, None)
        owned["model" if mode == IN_MODEL_SPACE else owner].append(entity)
    blocks = {block["name"]: block for block in ezdwg.raw.decode_write_blocks(path)}
    in_model = [block["handle"] for name, block in blocks.items() if name.lower() == "*model_space"]
    waiting: list[tuple[Any, list[Any]]] = [
        (document.modelspace(), [entity for owner in ("model", *in_model) for entity in owned[owner]])
    ]
    while waiting:  # only the blocks that are placed, which may be few of those defined
        layout, entities = waiting.pop()
        for entity in entities:
            for each in (entity, *owned.get(entity.handle, ())):  # an insert owns its attributes
                with suppress(ezdxf.DXFValueError):  # degenerate, so not drawn by CAD programs either
                    _add(layout, each.dxftype, each.dxf, layers.get(each.dxf.get("layer_handle"), "0"))
            block = blocks.get(entity.dxf.get("name"))
            if block and (name := _legal(block["name"])) not in document.blocks:
                copy = document.blocks.new(name, block["base_point"])
                copy.add_point((0, 0))  # so that one with only types that are not copied does not seem lost
                waiting.append((copy, owned[block["handle"]]))
    return document


def _entities(source: Any, path: str) -> list[Any]:
    """Checked against the file's own index, since the decoder passes over what it cannot read."""
    listed = Counter(header[4] for header in ezdwg.raw.list_object_headers_with_type(path))
    if sum(listed[kind] for kind in _TYPES.split()) > limits.DWG_ENTITIES:
        raise InputError(
            f"it has more than the limit of {limits.DWG_ENTITIES:,} entities. Purge it, or save the plan alone."
        )
    entities = list(source.entities().query(_TYPES))
    missing = listed - Counter(entity.dxftype for entity in entities)
    if lost := sum(missing[kind] for kind in (*_FIELDS, "LWPOLYLINE")):
        raise InputError(f"{lost:,} of its lines and blocks cannot be decoded. {ADVICE}")
    return entities


def _legal(name: str) -> str:
    """Without the characters that ezdxf refuses in a name. The bar after a reference's name becomes a bound one's."""
    return "".join("_" if letter in '<>/\\":;?*=`' else letter for letter in name.replace("|", "$0$")) or "_"


def _add(layout: Any, kind: str, data: dict[str, Any], layer: str) -> None:
    if data.get("invisible"):
        return
    common = {"layer": layer, "linetype": _legal(data.get("linetype") or "BYLAYER")}
    flat = {**common, "extrusion": data["extrusion"] if any(data.get("extrusion") or ()) else (0, 0, 1)}
    kind, points = kind.replace("MINSERT", "INSERT"), data.get("points") or []
    if kind in _FIELDS:
        named = {"name": _legal(data.get("name") or "")} if kind == "INSERT" else {}
        layout.new_entity(kind, flat | named | {name: data[name] for name in _FIELDS[kind] if name in data})
    elif kind in ("TEXT", "MTEXT", "ATTRIB"):
        layout.add_text(" ".join(data["text"].split()), dxfattribs={**flat, "insert": data["insert"]})
    elif kind == "ELLIPSE":
        span = {"ratio": data["axis_ratio"], "start_param": data["start_angle"], "end_param": data["end_angle"]}
        layout.new_entity(kind, {**flat, **span, "center": data["center"], "major_axis": data["major_axis"]})
    elif kind == "SPLINE":
        spline = layout.add_spline(data["fit_points"], data["degree"], common)
        spline.control_points, spline.knots, spline.weights = data["control_points"], data["knots"], data["weights"]
    elif kind == "SOLID":
        layout.add_solid(points, flat)
    elif kind == "HATCH":
        for boundary in data["paths"]:
            if boundary["closed"]:
                layout.add_lwpolyline(boundary["points"], "xy", close=True, dxfattribs=flat)
    else:
        bulges = data.get("bulges") or [0] * len(points)
        vertices = [(x, y, bulge) for (x, y, *_), bulge in zip(points, bulges)]
        layout.add_lwpolyline(vertices, "xyb", close=bool(data.get("closed")), dxfattribs=flat)
