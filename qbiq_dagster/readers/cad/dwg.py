"""A DWG file as a DXF document in memory.

ezdwg decodes the entities. Its own conversion to DXF mixes the contents of blocks with model space, so the document
is assembled here, from each entity's stored owner.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ezdxf
from ezdxf.document import Drawing

from qbiq_dagster.model.apart import running_apart
from qbiq_dagster.model.errors import InputError, question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.dwg_decoder import MODEL, Contents, Entity, decode
from qbiq_dagster.readers.cad.dxf import linework_of
from qbiq_dagster.readers.cad.linework import Linework
from qbiq_dagster.readers.cad.omissions import Omissions, listing
from qbiq_dagster.readers.cad.roles import role_of

VERSIONS = (b"AC1012", b"AC1014", b"AC1015", b"AC1018", b"AC1021", b"AC1024", b"AC1027", b"AC1032")  # R13 to 2018
ADVICE = "Open it in a CAD program, or in the free ODA File Converter, and save it as DXF."
# The types that are copied field by field.
_FIELDS = {
    "LINE": ("start", "end"),
    "ARC": ("center", "radius", "start_angle", "end_angle"),
    "CIRCLE": ("center", "radius"),
    "INSERT": ("insert", "xscale", "yscale", "rotation", "column_count", "row_count", "column_spacing", "row_spacing"),
}
_SYMBOLS = ("door", "window", "wc", "furniture")  # a clip on one of these changes no floor
_FRAMING = ("BLOCK", "ENDBLK", "SEQEND")  # they open and close lists of entities, and draw nothing


def read_dwg(path: Path) -> Linework:
    contents, omissions = _contents(path), Omissions()
    document = _document(contents, omissions)
    if not len(document.modelspace()):
        raise _undecoded("nothing in it could be decoded", *omissions.findings())
    linework = linework_of(document, omissions)
    if contents.listed["MLINE"] and contents.listed["MLINESTYLE"] > 1:
        doubt = "The styles of its multilines cannot be decoded, so each is taken to be as wide as its scale."
        styles = Finding("assumption", "multiline_style_assumed", f"{doubt} {ADVICE}")
        return replace(linework, findings=(*linework.findings, styles))
    return linework


def _undecoded(cause: str, *findings: Finding) -> InputError:
    return question("dwg_not_decoded", " ".join([f"{cause}.", *(each.sentence for each in findings), ADVICE]))


def _contents(path: Path) -> Contents:
    with path.open("rb") as file:
        version = file.read(6)
    if not version.startswith(b"AC"):
        raise question("wrong_format", "it is not a DWG file")
    if version not in VERSIONS:
        raise _undecoded(f"its version of DWG ({version.decode(errors='replace')}) cannot be read")
    call = partial(decode, str(path), limits.DWG_ENTITIES)
    with running_apart(call, instead=lambda: "the DWG decoder crashed on it, or ran out of memory") as answer:
        contents = answer()
    if isinstance(contents, str):
        raise _undecoded(contents)
    return contents


def _document(contents: Contents, omissions: Omissions) -> Drawing:
    document = _with_tables(contents)
    clipped = set()
    waiting: list[tuple[Any, int]] = [(document.modelspace(), MODEL)]
    while waiting:  # only the blocks that are placed, which may be few of those defined
        layout, owner = waiting.pop()
        for entity in contents.owned[owner]:
            attributes = [each for each in contents.owned[entity.handle] if each.kind == "ATTRIB"]
            for each in (entity, *attributes):
                _copy(each, layout, omissions)
            if not entity.data or not (block := contents.blocks.get(entity.data.get("name", ""))):
                continue
            if entity.handle in contents.maybe_clipped and role_of(entity.layer, (block["name"],)) not in _SYMBOLS:
                clipped.add(block["name"])
            if (name := _legal(block["name"])) not in document.blocks:
                is_reference = "xref" in block["losses"]
                copy = document.blocks.new(name, block["base_point"], {"flags": ezdxf.const.BLK_XREF * is_reference})
                if any(each.kind not in _FRAMING for each in contents.owned[block["handle"]]):
                    copy.add_point((0, 0))  # so that one with only types that are not copied does not seem lost
                waiting.append((copy, block["handle"]))
    if clipped := {name for name in clipped if len(document.blocks[_legal(name)])}:
        cause = f"it has clipped blocks (among {listing(clipped)}), and their clips cannot be decoded from a DWG."
        raise question("dwg_clips_not_decoded", f"{cause} {ADVICE}")
    return document


def _with_tables(contents: Contents) -> Drawing:
    document = ezdxf.new()
    document.header["$INSUNITS"] = contents.units
    for name, linetype in contents.linetypes.items():
        if linetype["dashes"] and _legal(name) not in document.linetypes:
            document.linetypes.add(_legal(name), [linetype["pattern_length"], *linetype["dashes"]])
    for name, layer in zip(map(_legal, contents.layers), contents.layers.values()):
        entry = document.layers.get(name) if name in document.layers else document.layers.add(name)
        entry.dxf.linetype = _legal(layer["linetype"] or "Continuous")
        if layer["frozen"]:
            entry.freeze()
        if layer["off"]:
            entry.off()
    return document


def _legal(name: str) -> str:
    """Without the characters that ezdxf refuses in a name. The bar after a reference's name becomes a bound one's."""
    return "".join("_" if letter in '<>/\\":;?*=`' else letter for letter in name.replace("|", "$0$")) or "_"


def _copy(entity: Entity, layout: Any, omissions: Omissions) -> None:
    if entity.data is None:
        if entity.kind not in _FRAMING:
            omissions.skip(entity.kind, entity.layer)
    elif not entity.data.get("invisible"):
        try:
            _add(layout, entity.kind, entity.data, _legal(entity.layer))
        except ezdxf.DXFValueError:
            omissions.skip(f"damaged {entity.kind}", entity.layer)


def _add(layout: Any, kind: str, data: dict[str, Any], layer: str) -> None:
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
    elif kind in ("SOLID", "TRACE"):
        layout.add_solid(points, flat)
    elif kind == "3DFACE":
        layout.add_3dface(points, common)
    elif kind == "MLINE":
        spread = {"scale_factor": data["scale"], "justification": data["justification"]}
        layout.add_mline(points, close=data["closed"], dxfattribs=flat | spread)
    elif kind == "HATCH":
        for boundary in data["paths"]:
            if boundary["closed"]:
                layout.add_lwpolyline(boundary["points"], "xy", close=True, dxfattribs=flat)
    else:
        bulges, widths = data.get("bulges") or [0] * len(points), data.get("widths") or [(0, 0)] * len(points)
        vertices = [(x, y, *width, bulge) for (x, y, *_), width, bulge in zip(points, widths, bulges)]
        layout.add_lwpolyline(vertices, "xyseb", close=bool(data.get("closed")), dxfattribs=flat)
