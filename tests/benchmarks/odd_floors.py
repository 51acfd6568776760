"""Plans several hundred generated floors and briefs that training never saw, and counts how each ends."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from qbiq_dagster.assess import check_plannable
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.training.briefs import generate_brief
from qbiq_dagster.training.floors import generate_floor
from tests.benchmarks.tables import head, row
from tests.support.solve import Brisk, solve

SEEDS = range(20_000, 20_300)


def ending(seed):
    floor = generate_floor(seed)
    try:
        check_plannable(floor)
    except InputError:
        return "Refused as not plannable"
    try:
        best = solve(Brisk(floor, generate_brief(floor, seed), 1, seed)).entries[0]
    except InputError:
        return f"No valid layout (seed {seed})"
    except Exception as error:
        return f"Crashed (seed {seed}): {error!r}"
    return "Valid, and meets the brief" if best.brief_met else "Valid, and says what did not fit"


def main(shared: Path) -> None:
    head("Ending", "Floors")
    with ProcessPoolExecutor() as pool:
        for name, count in Counter(pool.map(ending, SEEDS)).most_common():
            row(name, count)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
