"""Names the spaces that fill spare floor."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.model.layout import Space


def named_extras(programme: Programme, spaces: Sequence[Space]) -> Iterator[Space]:
    """One answers a line of the brief that is short, if it would do. The rest never bear a name of the user's."""
    placed = Counter(space.request for space in spaces)
    theirs = {required.standard.label.casefold() for required in programme.requirements if required.is_named}
    for space in spaces:
        if space.request is None:
            for required in programme.requirements:
                fits = (
                    required.type == space.type
                    and required.standard.least_m2 <= space.polygon.area <= required.standard.most_m2
                )
                if fits and placed[required.request] < required.count:
                    placed[required.request] += 1
                    space = replace(space, request=required.request, label=required.standard.label)
                    break
        if space.request is None and space.label.casefold() in theirs:
            space = replace(space, label=f"Extra {space.label.lower()}")
        yield space
