"""An SVG as a PDF of one page, so that its styles, clips and symbols are drawn as a browser draws them."""

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import typst
from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from qbiq_dagster.model.errors import question
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers import limits

_NAMESPACE = "http://www.w3.org/2000/svg"
_PAGE = b'#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes(sys.inputs.svg), format: "svg")'
# An SVG inside an SVG could hold links of its own.
_HELD_WITHIN = re.compile(r"#|data:image/(png|jpe?g);base64,\s*(iVBOR|/9j/)")
# Illustrator declares its namespaces as entities. With the declarations gone, any name will do for those.
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*\[.*?\]\s*>", re.DOTALL)
_NAMESPACE_ENTITY = re.compile(rb'"&ns_(\w+);"')


def svg_as_pdf(path: Path) -> tuple[bytes, tuple[Finding, ...]]:
    root = _parsed(path.read_bytes())
    links = 0
    for element in root.iter():
        for key, target in list(element.attrib.items()):
            if _name(key) == "href" and not _HELD_WITHIN.match(target):
                links += _name(element.tag) != "a"
                del element.attrib[key]
    _check_size(root)
    try:
        text = ElementTree.tostring(root, encoding="unicode")
        pdf = typst.compile(_PAGE, sys_inputs={"svg": text}, ignore_system_fonts=True)
    except typst.TypstError as error:
        raise question("damaged", f"it cannot be drawn as an SVG: {error}") from error
    sentence = f"It links to other files ({links:,}), which are not opened. Embed them to include them."
    return pdf, (Finding("unused", "references_missing", sentence),) * bool(links)


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _parsed(data: bytes) -> Element:
    if _NAMESPACE_ENTITY.search(data):
        data = _DOCTYPE.sub(b"", data, count=1).replace(b'"&ns_svg;"', f'"{_NAMESPACE}"'.encode())
        data = _NAMESPACE_ENTITY.sub(rb'"urn:\1"', data.replace(b"&ns_xlink;", b"http://www.w3.org/1999/xlink"))
    if (count := data.count(b"<") - data.count(b"</")) > limits.SHEET_PATHS:
        raise question("too_large", f"it has {count:,} elements, over the limit of {limits.SHEET_PATHS:,}")
    try:
        root = fromstring(data)
    except DefusedXmlException as error:
        raise question(
            "svg_entities", "it declares entities, which are never followed. Save it as plain SVG."
        ) from error
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise question("damaged", f"it is damaged, or is not an SVG: {error}") from error
    if _name(root.tag) != "svg":
        raise question("wrong_format", "it is XML, but not an SVG")
    if root.tag == "svg":
        root.set("xmlns", _NAMESPACE)
    return root


def _check_size(root: Element) -> None:
    """Symbols that use symbols multiply, so a small file can draw without end."""
    by_id = {f"#{each.get('id')}": each for each in root.iter()}
    sizes: dict[Element, int] = {}

    def size(element: Element, depth: int) -> int:
        if depth > limits.SVG_NESTING:
            raise question("too_large", f"its groups and symbols nest deeper than the limit of {limits.SVG_NESTING}")
        if element not in sizes:
            used = [by_id[value] for key, value in element.items() if _name(key) == "href" and value in by_id]
            parts = [*element, *used * (_name(element.tag) == "use")]
            sizes[element] = 1 + sum(size(part, depth + 1) for part in parts)
        return sizes[element]

    if (count := size(root, 0)) > limits.SHEET_PATHS:
        raise question("too_large", f"it draws {count:,} elements, over the limit of {limits.SHEET_PATHS:,}")
