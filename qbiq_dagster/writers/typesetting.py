"""A Typst template to a PDF. Every template can import `parts.typ`, which has the letterhead, tables and legends."""

from base64 import b64decode
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import noto_cjk_sans_jp_regular
import orjson
import typst

from qbiq_dagster.writers import fonts
from qbiq_dagster.writers.disk import blaming
from qbiq_dagster.writers.letterhead import Letterhead
from qbiq_dagster.writers.units import Units

TEMPLATES = Path(__file__).parent / "templates"
PAPERS: dict[str, dict[str, tuple[float, float]]] = {
    "metric": {"A3": (420, 297), "A2": (594, 420), "A1": (841, 594), "A0": (1189, 841)},
    "imperial": {
        "ANSI B": (431.8, 279.4),
        "ANSI C": (558.8, 431.8),
        "ANSI D": (863.6, 558.8),
        "ANSI E": (1117.6, 863.6),
    },
}


def typeset(
    template: str, head: Letterhead, units: Units, data: Mapping[str, Any], pictures: Mapping[str, str]
) -> bytes:
    """`pictures` are SVGs by their file names. A template reads users' text as `data`, so none can become markup."""
    whole = {**data, "head": replace(head, logo=head.logo and "logo.png"), "page": min(PAPERS[units.system].values())}
    files = {
        "data.json": orjson.dumps(whole, tuple, orjson.OPT_SERIALIZE_NUMPY),
        "logo.png": b64decode(head.logo or ""),
        **{name: (TEMPLATES / name).read_bytes() for name in (template, "parts.typ")},
        **{f"font-{bold}.ttf": fonts.font_file(bold) for bold in (False, True)},
        **{name: svg.encode() for name, svg in pictures.items()},
    }
    with TemporaryDirectory(prefix="qbiq-") as folder, blaming(Path(folder).parent):
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        font_folders: list[Any] = [folder, str(Path(noto_cjk_sans_jp_regular.__file__).parent)]
        return typst.compile(str(Path(folder, template)), root=folder, font_paths=font_folders, pdf_tags=False)
