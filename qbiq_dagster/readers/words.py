"""The vocabularies in data/, and the plain form in which people's words are looked up there."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@cache
def vocabulary(name: str) -> Any:
    return yaml.safe_load(files(__package__).joinpath("data", f"{name}.yaml").read_text(encoding="utf-8"))


def plain(text: object) -> str:
    """Lower-case words with single spaces, and no accents or punctuation."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", str(text))
    letters = "".join(each for each in unicodedata.normalize("NFKD", spaced) if not unicodedata.combining(each))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", letters.casefold()))


def matcher(entries: list[str]) -> re.Pattern[str]:
    """Finds any of a vocabulary's entries in plain text. `*` is any text; a last word `only` allows no others."""

    def pattern(entry: str) -> str:
        words = entry.removesuffix(" only")
        body = ".*".join(re.escape(plain(piece)) for piece in words.split("*"))
        if words != entry:
            return f"^{body}$"
        return body if unicodedata.east_asian_width(entry[0]) == "W" else rf"\b{body}\b"

    return re.compile("|".join(map(pattern, entries)))


@cache
def _section(name: str) -> re.Pattern[str]:
    return matcher(vocabulary("briefs")[name])


def says(section: str, text: object) -> bool:
    """Whether a text has any of the words in a section of a brief's vocabulary."""
    return bool(_section(section).search(plain(text)))
