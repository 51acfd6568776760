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
import shapely
from ezdxf import recover
from ezdxf.document import Drawing

from qbiq_dagster.model.errors import question
from qbiq_dagster.readers import limits
from qbiq_dagster.readers.cad.entities import DRAWN, clip_of, decoded, edges, label_of, outlines, width_of
from qbiq_dagster.readers.cad.linework import Caption, Linework, Mark
from qbiq_dagster.readers.cad.omissions import Omissions

INSUNITS = {1: "in", 2: "ft", 4: "mm", 5: "cm", 6: "m", 14: "dm", 21: "ft"}

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # it logs each repair that it makes


def read_dxf(path: Path) -> Linework:
    return linework_of(_load(path), Omissions())


def linework_of(document: Drawing, omissions: Omissions) -> Linework:
    space = document.modelspace() or max(document.layouts, key=len)
    expander = _Expander(document, omissions)
    expander.count(space)
    content = expander.expand(space, in_block=False)
    units = INSUNITS.get(document.header.get("$INSUNITS", 0))
    linework = Linework(content.marks, content.labels, units, omissions.findings())
    if not content.marks:
        raise linework.question("no_linework", "it has no visible linework.")
    return linework


def _load(path: Path) -> Drawing:
    with path.open("rb") as file:
        start = file.read(1024)
        file.seek(max(0, path.stat().st_size - 1024))
        end = file.read()
    if start.startswith(b"AC10"):
        raise question("wrong_format", "it is a DWG file. Rename it to end in .dwg.")
    if b"EOF" not in end:
        raise question("file_damaged", "it is cut short, or is not a DXF file")
    # The strict reader is the faster by half, but takes spaces at the end of a line for part of a name.
    if not re.search(rb"SECTION[ \t]", start):
        with suppress(Exception):  # ezdxf raises errors of many types on damaged files
            return ezdxf.readfile(path)
    try:
        return recover.read(BytesIO(b"\n".join(line.rstrip() for line in path.read_bytes().splitlines())))[0]
    except Exception as error:
        raise question("file_damaged", f"it is not a DXF file that can be read: {error}") from error


def _layers_off(document: Drawing) -> set[str]:
    layers = [layer for layer in document.layers if layer.dxf.name.lower() not in ("0", "defpoints")]
    # LibreDWG marks every layer as off.
    is_meant = not all(layer.is_off() for layer in layers) or (len(layers) < 2 and document.layers.get("0").is_on())
    return {"defpoints"} | {layer.dxf.name.lower() for layer in document.layers if is_meant and layer.is_off()}


@dataclass
class _Content:
    marks: list[Mark] = field(default_factory=list)
    labels: list[Caption] = field(default_factory=list)

    def clipped(self, area: Any, is_inverted: bool) -> "_Content":
        shapely.prepare(area)
        marks = []
        for mark in self.marks:
            line = shapely.linestrings(mark.points)
            if area.intersects(line) and not area.covers(line):
                shown = line.difference(area) if is_inverted else line.intersection(area)
                parts = shapely.get_parts(shapely.line_merge(shown))
                marks += [mark._replace(points=shapely.get_coordinates(part)) for part in parts]
            elif area.covers(line) != is_inverted:
                marks.append(mark)
        labels = [label for label in self.labels if shapely.contains_xy(area, label.x, label.y) != is_inverted]
        return _Content(marks, labels)


class _Expander:
    """Flattens each block once, and places copies of the result."""

    def __init__(self, document: Drawing, omissions: Omissions) -> None:
        self.document, self.omissions = document, omissions
        self._frozen = {layer.dxf.name.lower() for layer in document.layers if layer.is_frozen()}
        self._hidden = self._frozen | _layers_off(document)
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
                raise question("file_damaged", f"its block {block.name!r} contains itself")
            if block.name not in self._sizes and len(within) < limits.BLOCK_NESTING:
                self._sizes[block.name] = self.count(block, (*within, block.name))
            size, nesting = self._sizes.get(block.name, (0, 0))
            total, depth = total + max(1, size) * abs(entity.mcount), max(depth, nesting + 1)
        if len(within) + depth > limits.BLOCK_NESTING:
            raise question("over_limit", f"its blocks are nested deeper than the limit of {limits.BLOCK_NESTING}")
        if total > limits.ENTITIES:
            raise question(
                "over_limit", f"with its blocks expanded it has more than the limit of {limits.ENTITIES:,} entities"
            )
        return total, depth

    def expand(self, entities: Iterable[Any], *, in_block: bool) -> _Content:
        content = _Content()
        for entity in entities:
            kind = entity.dxftype()
            if not entity.dxf.is_supported("layer"):  # a custom object, such as AutoCAD Architecture's wall
                self.omissions.skip(kind, decoded(entity.graphic_properties().get("layer", "0")))
                continue
            # Freezing an insert's layer hides all of it. Turning it off hides only what takes that layer.
            if entity.dxf.invisible or self._is_on(
                entity, self._frozen if kind == "INSERT" else self._hidden, in_block
            ):
                continue
            try:
                if kind == "INSERT":
                    self._insert(entity, content, in_block)
                elif kind in ("TEXT", "MTEXT"):
                    content.labels.append(label_of(entity))
                elif (marks := self._marks(entity)) or kind in DRAWN:
                    content.marks += marks
                else:
                    self.omissions.skip(kind, decoded(entity.dxf.layer))
            except (ezdxf.DXFError, shapely.GEOSException, ArithmeticError, LookupError, TypeError, ValueError):
                self.omissions.skip(f"damaged {kind}", decoded(entity.dxf.layer))
        return content

    def _is_on(self, entity: Any, hidden: set[str], in_block: bool) -> bool:
        """Whether one of these layers hides it. In a block, layer 0 stands for the insert's layer."""
        layer = entity.dxf.layer
        if layer.lower() not in hidden or (in_block and layer == "0"):
            return False
        self.omissions.hidden.add(decoded(layer))
        return True

    def _marks(self, entity: Any) -> list[Mark]:
        layer, linetype = entity.dxf.layer, entity.dxf.linetype.lower()
        if linetype == "bylayer" and layer in self.document.layers:
            linetype = self.document.layers.get(layer).dxf.linetype.lower()
        name, dashed, width = decoded(layer), linetype in self._dashed, width_of(entity)
        marks = [Mark(points, name, (), dashed, width) for points in outlines(entity) if len(points) > 1]
        if marks and width > 0:
            marks += [Mark(ring, name, (), dashed, width, is_edge=True) for ring in edges(entity, width)]
        return marks

    def _insert(self, insert: Any, content: _Content, in_block: bool) -> None:
        is_off = self._is_on(insert, self._hidden, in_block)
        content.labels += [
            label_of(attribute)
            for attribute in insert.attribs
            if not (is_off if attribute.dxf.layer == "0" else self._is_on(attribute, self._hidden, in_block))
        ]
        if (block := insert.block()) is None:
            self.omissions.undefined.add(decoded(insert.dxf.name))
            return
        if not len(block):  # converters from DWG leave a block empty when they cannot read it
            is_reference = block.block.is_xref or block.block.is_xref_overlay
            (self.omissions.references if is_reference else self.omissions.undefined).add(decoded(block.name))
        if block.name not in self._blocks:
            self._blocks[block.name] = self.expand(block, in_block=True)
        inner = self._blocks[block.name]
        if is_off:
            inner = _Content(
                [mark for mark in inner.marks if mark.layer != "0"],
                [text for text in inner.labels if text.layer != "0"],
            )
        if clip := clip_of(insert):
            inner = inner.clipped(*clip)
        for each in insert.multi_insert() if insert.mcount > 1 else [insert]:
            _place(inner, each, content)


def _place(inner: _Content, insert: Any, content: _Content) -> None:
    matrix = np.array(list(insert.matrix44().rows()))
    turn, shift = matrix[:2, :2], matrix[3, :2]
    scale = abs(insert.dxf.xscale * insert.dxf.yscale) ** 0.5
    own_layer, name = decoded(insert.dxf.layer), decoded(insert.dxf.name)
    content.marks += [
        Mark(
            points @ turn + shift, own_layer if layer == "0" else layer, (name, *blocks), dashed, width * scale, is_edge
        )
        for points, layer, blocks, dashed, width, is_edge in inner.marks
    ]
    for text, x, y, layer in inner.labels:
        x, y = (x, y) @ turn + shift
        content.labels.append(Caption(text, x, y, own_layer if layer == "0" else layer))
