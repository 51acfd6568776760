"""What the model is told of a whole assembly, beyond the features of its scheme."""

from collections import Counter

from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.local_search import Assembly
from qbiq_dagster.engine.score.placement import Form
from qbiq_dagster.model.catalogue import OFFICE_TYPES, PANTRY, RECEPTION


def assembly_features(board: Board, assembly: Assembly) -> list[float]:
    programme, frontage = board.programme, board.frontage
    desks, rooms = max(programme.desks_sought, 10), max(programme.rooms, 8)
    lit, dark, idle_m2, flaws, unbroken = assembly.outcomes.sum(axis=0).tolist()
    losses: Counter[str] = Counter()
    forms: Counter[int] = Counter()
    offices = blind_offices = 0
    for placement in (each for candidate in assembly.candidates for each in candidate):
        kind = programme.requirements[placement.required].type
        losses[kind] += round(placement.loss)
        forms[placement.form] += 1
        if kind in OFFICE_TYPES:
            on_glass = (
                placement.form != Form.FRONT and frontage.glazed[placement.stop] > frontage.glazed[placement.start]
            )
            offices, blind_offices = offices + placement.rooms, blind_offices + placement.rooms - bool(on_glass)
    return [
        min(lit / desks, 1.5),
        max(1 - lit / desks, 0),
        min((lit + dark) / desks, 1.6),
        min(max(1.12 - (lit + dark) / desks, 0), 0.3),
        idle_m2 / programme.area_m2,
        flaws / rooms,
        unbroken / desks,
        min(board.missing / rooms, 0.2),
        float(board.missing > 0),
        blind_offices / max(offices, 1),
        forms[Form.FRONT] / rooms,
        forms[Form.REAR] / rooms,
        losses.total() / programme.area_m2,
        (assembly.losses.siting - losses.total()) / programme.area_m2,  # how well they sit together
        min(losses[RECEPTION] / 80, 1),
        losses[PANTRY] / programme.area_m2,
    ]
