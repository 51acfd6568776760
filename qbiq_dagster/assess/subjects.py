"""What a fault is about: its name in a sentence, its ids and its place."""

from collections.abc import Iterable
from typing import NamedTuple

from qbiq_dagster.model.finding import Finding


class Subject(NamedTuple):
    name: str
    place: tuple[float, float] | None = None
    ids: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.name

    def part(self, what: str) -> "Subject":
        return self._replace(name=f"the {what} of {self.name}")

    def fault(self, code: str, words: str, other: "Subject | None" = None) -> Finding:
        """The words stand between this subject and any other."""
        sentence = f"{self} {words} {other}" if other else f"{self} {words}"
        return Finding("fault", code, sentence, self.ids + (other.ids if other else ()), self.place)


def at(name: str, point: Iterable[float], *ids: str) -> Subject:
    x, y = map(float, point)
    return Subject(f"the {name.replace('_', ' ')} at ({x:.1f}, {y:.1f})", (x, y), ids)
