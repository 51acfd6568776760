"""What the model is told of a whole assembly, beyond the features of its scheme.

Each is capped where more would say no more.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from qbiq_dagster.engine.partition.block_plan import MISS_LOSS
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.local_search import Assembly
from qbiq_dagster.engine.score.losses import VISITOR_WALK_M
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.model.catalogue import OFFICE, PANTRY, RECEPTION


def _of_desks(board: Board, assembly: Assembly) -> dict[str, float]:
    programme, losses = board.programme, assembly.losses
    desks, has_teams = max(programme.desks_sought, 10), bool(programme.teams)
    lit, dark, _, _, unbroken = assembly.outcomes.sum(axis=0).tolist()
    held = (losses.lit + losses.dark) / desks  # less those beside visitors and the pantry
    return {
        "lit": min(lit / desks, 1.5),
        "in_the_dark": max(1 - lit / desks, 0),
        "held": min((lit + dark) / desks, 1.6),
        "too_few": float(np.clip(0.95 - held, 0, 0.3)),
        "barely_enough": float(np.clip(1.15 - held, 0, 0.3)),
        "little_choice": float(np.clip(1.4 - held, 0, 0.4)) * has_teams,
        "unbroken": unbroken / desks,
        "blocks_missed": min(losses.blocks / MISS_LOSS, 8),
        "any_block_missed": float(np.clip(losses.blocks / MISS_LOSS - 0.004 * desks, 0, 1)),
    }


def _of_offices(board: Board, offices: Sequence[Placement]) -> dict[str, float]:
    strips, areas, slanting, blind = board.frontage.strips, [], 0, 0
    for each in offices:
        span = slice(each.start, each.stop)
        depths = np.minimum(strips.high[span], each.far_m) - np.maximum(strips.low[span], each.near_m)
        width = strips.width[span].sum()
        areas.append(depths.mean() * (width - each.aisle_m) / each.rooms)
        slanting += bool(np.ptp(depths) > 0.1)
        blind += each.rooms - bool(each.form != Form.FRONT and strips.glazed[span].any())
    off_grade = np.abs(np.array(areas) / np.median(areas) - 1) if len(areas) > 1 else np.zeros(1)
    return {
        "furthest_off_grade": min(off_grade.max(), 0.3),
        "any_off_grade": float(np.clip(off_grade.max() / 0.05 - 1.5, 0, 1)),
        "slanting_offices": min(slanting, 5),
        "stacked_offices": min(sum(each.rooms > 1 for each in offices), 3),
        "blind_offices": blind / max(len(offices), 1),
    }


def assembly_features(board: Board, assembly: Assembly) -> list[float]:
    programme, walks_m = board.programme, board.frontage.from_entrance_m
    placements = [(each, programme.requirements[each.required]) for row in assembly.candidates for each in row]
    rooms, (_, _, idle_m2, flaws, _) = programme.flaw_rooms, assembly.outcomes.sum(axis=0).tolist()
    forms, losses = Counter(each.form for each, _ in placements), Counter[str]()
    for each, required in placements:
        losses[required.type] += round(each.loss)
    visited = (walks_m[each.start : each.stop].min() + each.near_m for each, its in placements if its.standard.visitors)
    past_m = max(visited, default=0) - VISITOR_WALK_M
    features = {
        "idle": idle_m2 / programme.area_m2,
        "flaws": flaws / rooms,
        "missing": min(board.missing / rooms, 0.2),
        "any_missing": float(board.missing > 0),
        "sealed": min(assembly.losses.sealed / MISS_LOSS, 6),
        "any_sealed": float(assembly.losses.sealed > 0),
        "gaps": assembly.losses.gaps / rooms,
        "visitors_far": float(np.clip(past_m, 0, 15)),
        "visitors_too_far": float(np.clip(past_m / 2 + 0.6, 0, 1)),
        "in_front": forms[Form.FRONT] / rooms,
        "at_rear": forms[Form.REAR] / rooms,
        "alone": losses.total() / programme.area_m2,
        "together": (assembly.losses.siting - losses.total()) / programme.area_m2,
        "reception_astray": min(losses[RECEPTION] / 160, 1),
        "pantry_astray": float(np.clip(losses[PANTRY] / max(programme.pantries, 1) / 100 - 0.6, 0, 1)),
        "pantry": losses[PANTRY] / programme.area_m2,
    }
    offices = [each for each, required in placements if required.type == OFFICE]
    return list((features | _of_desks(board, assembly) | _of_offices(board, offices)).values())
