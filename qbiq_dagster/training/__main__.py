"""Rebuilds the packaged model: generates floors, builds out their schemes, trains, and exports."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click
from rich.progress import track

from qbiq_dagster.engine.score.model import MODEL_PATH, ScoringModel
from qbiq_dagster.training.fit import fit
from qbiq_dagster.training.formula import Formula
from qbiq_dagster.training.labels import Example, examples, generated_search

FIRST_ROUND_SHARE = 0.2
COMPLETIONS = 2


def first_round(seed: int) -> list[Example]:
    """Led by the formula. Half are left unpolished, so that the model also meets poor candidates."""
    return examples(generated_search(seed), Formula(), 3, trials=None if seed % 2 else 0)


def second_round(seed: int, model: bytes, count: int) -> list[Example]:
    """Led by the first round's model, so that the next one learns from its mistakes."""
    return examples(generated_search(seed), ScoringModel(model), count, COMPLETIONS)


def _labelled(work: "partial[list[Example]]", seeds: Sequence[int], title: str) -> list[list[Example]]:
    with ProcessPoolExecutor() as pool:
        return list(track(pool.map(work, seeds), title, total=len(seeds)))


@click.command(help=__doc__)
@click.option("--floors", default=220, show_default=True, type=click.IntRange(4, 9_999), help="How many to generate.")
@click.option("--schemes", default=5, show_default=True, type=click.IntRange(2), help="How many to build of each.")
@click.option("--out", default=MODEL_PATH, type=click.Path(dir_okay=False, path_type=Path), help="The ONNX file.")
def main(floors: int, schemes: int, out: Path) -> None:
    split = round(FIRST_ROUND_SHARE * floors)
    first = _labelled(partial(first_round), range(split), "First round")
    second = _labelled(partial(second_round, model=fit(first), count=schemes), range(split, floors), "Second round")
    out.write_bytes(fit(second, [example for floor in first for example in floor]))
    built = [example for floor in first + second for example in floor]
    click.echo(f"Learnt from {len(built)} layouts, with {sum(len(each.outcomes) for each in built)} candidates.")


if __name__ == "__main__":
    main()
