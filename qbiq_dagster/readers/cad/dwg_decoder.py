"""The contents of a DWG file as plain data. This runs in a process of its own, since the decoder is native code."""

from collections import Counter, defaultdict
from typing import Any, NamedTuple

import ezdwg

IN_MODEL_SPACE = 2
MODEL = 0  # the owner of what is in model space
TYPES = (
    "LINE ARC CIRCLE ELLIPSE SPLINE LWPOLYLINE POLYLINE_2D POLYLINE_3D MLINE SOLID TRACE 3DFACE HATCH TEXT MTEXT "
    "ATTRIB INSERT MINSERT"
)
_VITAL = ("LINE", "ARC", "CIRCLE", "INSERT", "LWPOLYLINE")


class Entity(NamedTuple):
    handle: int
    kind: str
    layer: str
    data: dict[str, Any] | None  # none if it is not decoded


class Contents(NamedTuple):
    units: int
    linetypes: dict[str, dict[str, Any]]
    layers: dict[str, dict[str, Any]]
    blocks: dict[str, dict[str, Any]]
    owned: dict[int, list[Entity]]  # by the handle of the block or the insert that holds them
    listed: Counter[str]  # how many objects of each type the file's index has
    maybe_clipped: set[int]  # the handles of inserts


def decode(path: str, most_entities: int) -> Contents | str:
    """The contents, or what is wrong with the file."""
    try:
        kinds = {header[0]: header[4] for header in ezdwg.raw.list_object_headers_with_type(path)}
        listed = Counter(kinds.values())
        if sum(listed[kind] for kind in TYPES.split()) > most_entities:
            return f"it has more than the limit of {most_entities:,} entities"
        source = ezdwg.read(path)
        decoded = {entity.handle: entity for entity in source.entities().query(TYPES)}
        missing = listed - Counter(entity.dxftype for entity in decoded.values())
        if lost := sum(missing[kind] for kind in _VITAL):  # the decoder passes over what it cannot read
            return f"{lost:,} of its lines and blocks cannot be decoded"
        layers = source.layers()
        blocks = {block["name"]: block for block in ezdwg.raw.decode_write_blocks(path)}
        # A clip hangs from the insert's extension dictionary, and the decoder opens neither.
        losses = ezdwg.raw.decode_write_property_losses(path) if listed["SPATIAL_FILTER"] else ()
        maybe_clipped = {handle for handle, lost in losses if "extension_dict" in lost}
        owned = _owned(path, kinds, decoded, layers, blocks)
        return Contents(source.insunits or 0, source.linetypes(), layers, blocks, owned, listed, maybe_clipped)
    except BaseException as error:  # a panic in the native decoder is not an Exception
        return f"it is damaged or cut short, or cannot be decoded ({error})"


def _owned(path: str, kinds: dict[int, str], decoded: Any, layers: Any, blocks: Any) -> dict[int, list[Entity]]:
    names = {layer["handle"]: name for name, layer in layers.items()}
    in_model = [block["handle"] for name, block in blocks.items() if name.lower() == "*model_space"]
    placements = ezdwg.raw.decode_entity_placements(path)
    unread = [handle for handle, *_ in placements if handle not in decoded]
    layer_of = dict(ezdwg.raw.decode_object_entity_layer_handles(path, unread))
    owned = defaultdict(list)
    for handle, mode, owner in placements:
        data = dict(decoded[handle].dxf) if handle in decoded else None
        layer = names.get(data.get("layer_handle") if data else layer_of.get(handle), "0")
        owned[MODEL if mode == IN_MODEL_SPACE or owner in in_model else owner].append(
            Entity(handle, kinds[handle], layer, data)
        )
    return owned
