"""What a drawing holds or refers to that is not read, though it may be part of the building."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from qbiq_dagster.model.finding import Finding
from qbiq_dagster.readers.cad.roles import UNKNOWN, layer_role

MOST_NAMED = 8  # in one sentence
# How the types begin that annotate a drawing, and draw nothing that is built.
_ANNOTATION = (
    *("DIM", "ARC_DIM", "LARGE_RADIAL", "LEADER", "MLEADER", "MULTILEADER", "TOLERANCE", "ACAD_TABLE", "ATTDEF"),
    *("POINT", "RAY", "XLINE", "VIEWPORT", "WIPEOUT", "LIGHT", "SHAPE"),
)
_NOT_SHELL = ("ignore", "furniture")


def listing(names: Iterable[str]) -> str:
    names = sorted(names)
    return ", ".join(names[:MOST_NAMED]) + f" and {len(names) - MOST_NAMED:,} more" * (len(names) > MOST_NAMED)


@dataclass
class Omissions:
    references: set[str] = field(default_factory=set)
    undefined: set[str] = field(default_factory=set)  # blocks
    hidden: set[str] = field(default_factory=set)  # layers that hold something
    skipped: Counter[tuple[str, str]] = field(default_factory=Counter)  # by type and layer

    def skip(self, kind: str, layer: str) -> None:
        if not kind.startswith(_ANNOTATION) or kind.startswith("POINTCLOUD"):
            self.skipped[kind, layer] += 1

    def findings(self) -> tuple[Finding, ...]:
        hidden = [layer for layer in self.hidden if layer_role(layer) not in (UNKNOWN, *_NOT_SHELL)]
        skipped = [
            f"{count:,} {kind} on layer {layer}"
            for (kind, layer), count in self.skipped.items()
            if layer_role(layer) not in _NOT_SHELL
        ]
        said = {
            "references_missing": (
                self.references,
                "It refers to other files ({}), which are not opened. Bind them to include them.",
            ),
            "blocks_missing": (
                self.undefined,
                "Part of it may be missing: it places blocks that are empty or not defined ({}).",
            ),
            "layers_hidden": (hidden, "Layers that are off or frozen are left out ({}). Turn them on to include them."),
            "entities_skipped": (
                skipped,
                "Some entities cannot be read ({}). If they show the building, explode or trace them into lines.",
            ),
        }
        return tuple(
            Finding("unused", code, sentence.format(listing(names)))
            for code, (names, sentence) in said.items()
            if names
        )
