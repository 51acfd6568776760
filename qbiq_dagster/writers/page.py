"""What any HTML page of ours needs to stand alone: its templates, and its scripts inside it."""

import re
from base64 import b64encode
from pathlib import Path
from string import printable
from typing import Any

from qbiq_dagster.writers import fonts
from qbiq_dagster.writers.letterhead import Letterhead
from qbiq_dagster.writers.view import SCRIPTS

TEMPLATES = Path(__file__).parent / "templates"
SIGNS = "²×–−…≤≥·‹›•"  # what pages and their scripts use beyond ASCII
_IMPORT = re.compile(r'(?<=from ")\.[./\w]*/([\w-]+\.js)')


def page(template: str, head: Letterhead, text: str, **values: Any) -> str:
    """A template that extends `page.html`. `text` has every character that it may show, for the font that it holds."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([TEMPLATES, SCRIPTS]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    text += printable + SIGNS + str(head)
    faces = fonts.font_face(text) + fonts.font_face(text, bold=True)
    return environment.get_template(template).render(head=head, fonts=faces, **values)


def import_map(first: str) -> dict[str, dict[str, str]]:
    """This module and all that it imports, by their file names, as addresses that hold their own text."""
    files = {file.name: file for folder in (SCRIPTS, TEMPLATES) for file in folder.glob("*.js")}
    imports, wanted = {}, [first]
    for name in wanted:
        if name not in imports:
            text = files[name].read_text(encoding="utf-8")
            wanted += _IMPORT.findall(text)
            imports[name] = "data:text/javascript;base64," + b64encode(_IMPORT.sub(r"\1", text).encode()).decode()
    return {"imports": imports}
