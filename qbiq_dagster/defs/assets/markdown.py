"""Pictures, tables and lists as Dagster's Markdown metadata. Users' words stay words."""

import base64
import re
from collections.abc import Iterable, Sequence

import dagster as dg

from qbiq_dagster.defs.records import ShownTable

PICTURE_PIXELS = 1000


def pictures(captioned: Iterable[tuple[str, str]]) -> dg.MetadataValue:
    """From pairs of a caption and an SVG."""
    parts = [f"{_text(caption)}\n\n![{_text(caption)}]({_picture(svg)})" for caption, svg in captioned]
    return dg.MetadataValue.md("\n\n".join(parts))


def table(content: ShownTable) -> dg.MetadataValue:
    """As Dagster's own table, which the UI shows in place."""
    return dg.MetadataValue.table(
        [dg.TableRecord(dict(zip(content.header, row))) for row in content.rows],
        dg.TableSchema([dg.TableColumn(name) for name in content.header]),
    )


def sentences(lines: Sequence[str]) -> dg.MetadataValue:
    return dg.MetadataValue.text(" ".join(lines) or "None.")


def _picture(svg: str) -> str:
    """The UI does not shrink a picture to fit, so a drawing's size on paper gives way to one in pixels."""
    fitted = re.sub(r'width="[\d.]+mm" height="[\d.]+mm"', f'width="{PICTURE_PIXELS}"', svg, count=1)
    return f"data:image/svg+xml;base64,{base64.b64encode(fitted.encode()).decode()}"


def _text(words: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(words.split()))
