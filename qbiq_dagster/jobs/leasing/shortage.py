"""Says what would fit, where a brief does not."""

from collections.abc import Iterator, Sequence

from qbiq_dagster.engine.stacking import EASY_LOAD, Stack
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.leasing import Premises, lines_short

ROUNDING_M2 = 10


def what_would_fit(premises: Sequence[Premises]) -> Iterator[Finding]:
    for each in premises:
        if each.results and each.best and (short := lines_short(each.best)):
            lines = "; ".join(f"{line.label}, {line.placed:g} in place of {line.asked:g}" for line in short)
            sentence = f"{each.name} does not hold its brief. It would with these lines cut: {lines}."
            stack = Stack([each.results.floor], each.best.brief)
            lacking_m2 = (stack.load_m2(each.best.brief) - stack.placed_m2(each.best)) / EASY_LOAD
            if lacking_m2 >= ROUNDING_M2:
                sentence += f" All of it would take about {round(lacking_m2, -1):,.0f} m² more of free floor."
            yield Finding("missed", "does_not_fit", sentence, (each.name,))
