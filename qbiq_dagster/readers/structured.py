"""YAML and JSON files: briefs and price books."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from qbiq_dagster.model.errors import InputError

STRUCTURED_SUFFIXES = (".yaml", ".yml", ".json")


def _once_each(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """Both parsers would keep the last of a repeated key, and drop a line of the brief unseen."""
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise InputError(f"{key!r} is given twice")
        mapping[key] = value
    return mapping


class _Loader(yaml.BaseLoader):
    """Leaves every value as text, since YAML's own guesses make 010 eight and a layer named NO false."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        return _once_each(self.construct_pairs(node, deep))

    def construct_scalar(self, node: Any) -> Any:
        return None if not node.style and node.value in ("", "~", "null") else super().construct_scalar(node)

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # a few lines of them can expand without end
            raise InputError("YAML aliases (*name) are not read. Write the value out, or quote it if it is text.")
        return super().compose_node(parent, index)


def load_structured(path: Path) -> Any:
    is_json = path.suffix.lower() == ".json"
    data = path.read_text(encoding="utf-8-sig")
    try:
        loaded = json.loads(data, object_pairs_hook=_once_each) if is_json else yaml.load(data, _Loader)
    except (ValueError, TypeError, RecursionError, yaml.YAMLError) as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())
        raise InputError(f"it is not valid {'JSON' if is_json else 'YAML'}: {cause}") from error
    if not loaded:
        raise InputError("it is empty")
    return loaded
