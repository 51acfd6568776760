"""The visible linework of a DXF file, with its blocks expanded."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

import ezdxf
import numpy as np
from ezdxf import recover
from ezdxf.document import Drawing

from qbiq_dagster.model.errors import InputError
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.entities import decoded, label_of, outlines
from qbiq_dagster.readers.cad.linework import Label, Linework, Mark

INSUNITS = {1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m", 14: "dm", 21: "ft"}

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # it logs each repair that it makes


def read_dxf(path: Path) -> Linework:
    return linework_of(_load(path))


def linework_of(document: Drawing) -> Linework:
    space = document.modelspace() or max(document.layouts, key=len)
    expander = _Expander(document, _hidden_layers(document))
    expander.count(space)
    content = expander.expand(space)
    notes = []
    if references := ", ".join(sorted(expander.references)):
        notes.append(f"It refers to other files ({references}), which are not opened. Bind them to include them.")
    if undefined := len(expander.undefined):
        notes.append(f"Part of it may be missing: it places blocks that are empty or not defined ({undefined}).")
    if not content.marks:
        raise InputError(" ".join(["it has no visible linework.", *notes]))
    return Linework(content.marks, content.labels, INSUNITS.get(document.header.get("$INSUNITS", 0)), tuple(notes))


def _load(path: Path) -> Drawing:
    with path.open("rb") as file:
        start = file.read(1024)
        file.seek(max(0, path.stat().st_size - 1024))
        end = file.read()
    if start.startswith(b"AC10"):
        raise InputError("it is a DWG file. Rename it to end in .dwg.")
    if b"EOF" not in end:
        raise InputError("it is cut short, or is not a DXF file")
    # The strict reader is the faster by half, but takes spaces at the end of a line for part of a name.
    if not re.search(rb"SECTION[ \t]", start):
        with suppress(Exception):  # ezdxf raises errors of many types on damaged files
            return ezdxf.readfile(path)
    try:
        return recover.read(BytesIO(b"\n".join(line.rstrip() for line in path.read_bytes().splitlines())))[0]
    except Exception as error:
        raise InputError(f"it is not a DXF file that can be read: {error}") from error


def _hidden_layers(document: Drawing) -> set[str]:
    layers = [layer for layer in document.layers if layer.dxf.name.lower() not in ("0", "defpoints")]
    off_is_meant = not all(layer.is_off() for layer in layers)  # LibreDWG marks every layer as off
    hidden = {layer.dxf.name.lower() for layer in layers if layer.is_frozen() or (off_is_meant and layer.is_off())}
    return hidden | {"defpoints"}


@dataclass
class _Content:
    marks: list[Mark] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


class _Expander:
    """Flattens each block once, and places copies of the result."""

    def __init__(self, document: Drawing, hidden: set[str]) -> None:
        self.document, self.hidden = document, hidden
        self.references: set[str] = set()
        self.undefined: set[str] = set()
        self._sizes: dict[str, tuple[int, int]] = {}
        self._blocks: dict[str, _Content] = {}
        self._dashed = {
            linetype.dxf.name.lower() for linetype in document.linetypes if len(linetype.simplified_line_pattern()) > 1
        }

    def count(self, entities: Iterable[Any], within: tuple[str, ...] = ()) -> tuple[int, int]:
        """How many entities these expand to, and how deep they nest. Raises past the limits, without expanding."""
        total = depth = 0
        for entity in entities:
            total += 1
            if entity.dxftype() != "INSERT" or (block := entity.block()) is None:
                continue
            if block.name in within:
                raise InputError(f"its block {block.name!r} contains itself")
            if block.name not in self._sizes and len(within) < limits.BLOCK_NESTING:
                self._sizes[block.name] = self.count(block, (*within, block.name))
            size, nesting = self._sizes.get(block.name, (0, 0))
            total, depth = total + max(1, size) * abs(entity.mcount), max(depth, nesting + 1)
        if len(within) + depth > limits.BLOCK_NESTING:
            raise InputError(f"its blocks are nested deeper than the limit of {limits.BLOCK_NESTING}")
        if total > limits.ENTITIES:
            raise InputError(f"with its blocks expanded it has more than the limit of {limits.ENTITIES:,} entities")
        return total, depth

    def expand(self, entities: Iterable[Any]) -> _Content:
        content = _Content()
        for entity in entities:
            kind = entity.dxftype()
            if not entity.dxf.is_supported("layer") or entity.dxf.invisible or entity.dxf.layer.lower() in self.hidden:
                continue
            try:
                if kind == "INSERT":
                    for insert in entity.multi_insert() if entity.mcount > 1 else [entity]:
                        self._place(insert, content)
                    content.labels += map(label_of, entity.attribs)
                elif kind in ("TEXT", "MTEXT"):
                    content.labels.append(label_of(entity))
                else:
                    content.marks += self._marks(entity)
            except (ezdxf.DXFError, ArithmeticError, LookupError, TypeError, ValueError):
                continue  # a degenerate entity, which CAD programs do not draw either
        return content

    def _marks(self, entity: Any) -> list[Mark]:
        layer, linetype = entity.dxf.layer, entity.dxf.linetype.lower()
        if linetype == "bylayer" and layer in self.document.layers:
            linetype = self.document.layers.get(layer).dxf.linetype.lower()
        name, dashed = decoded(layer), linetype in self._dashed
        return [Mark(points, name, dashed=dashed) for points in outlines(entity) if len(points) > 1]

    def _place(self, insert: Any, content: _Content) -> None:
        if (block := insert.block()) is None:
            self.undefined.add(insert.dxf.name)
            return
        if not len(block):  # converters from DWG leave a block empty when they cannot read it
            is_reference = block.block.is_xref or block.block.is_xref_overlay
            (self.references if is_reference else self.undefined).add(block.name)
        if block.name not in self._blocks:
            self._blocks[block.name] = self.expand(block)
        inner, matrix = self._blocks[block.name], np.array(list(insert.matrix44().rows()))
        turn, shift = matrix[:2, :2], matrix[3, :2]
        own_layer, name = decoded(insert.dxf.layer), decoded(block.name)
        content.marks += [
            Mark(points @ turn + shift, own_layer if layer == "0" else layer, (name, *blocks), dashed)
            for points, layer, blocks, dashed in inner.marks
        ]
        content.labels += [Label(label.text, *(label[1:] @ turn + shift)) for label in inner.labels]
