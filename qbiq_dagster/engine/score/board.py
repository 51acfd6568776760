"""A scheme with spaces placed in it. It sets up the compiled search, and reads candidates back from it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.partition.block_plan import PLACE, settle
from qbiq_dagster.engine.partition.blocks import Anchors, block_plan_from, ground_of, groups_of, places_at
from qbiq_dagster.engine.programme import Programme, Requirement
from qbiq_dagster.engine.score.annealing import NOTHING, Schedule, anneal
from qbiq_dagster.engine.score.filling import put
from qbiq_dagster.engine.score.frontage import Frontage, running
from qbiq_dagster.engine.score.judging import unbroken
from qbiq_dagster.engine.score.options import as_options, as_placement, options_for, rear_depth
from qbiq_dagster.engine.score.placement import Candidate, Form, Placement
from qbiq_dagster.engine.score.tables import OPTION, SLICE, VACANT, WANT, Arrangement, Losses, Tables
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.catalogue import OPEN_OFFICE, PANTRY, RECEPTION
from qbiq_dagster.model.standards import MOST_BENCH_SLOTS

LIKE_NEIGHBOUR_LOSS = -3.0  # offices of one grade stand in runs
STEP_LOSS = 4.0
TILED_LOSS, SAME_ROW_LOSS = -1.0, -14.0
WINDOW_HARDNESS, STATED_WINDOW_HARDNESS = 2, 8  # so that those who asked for the glass get it first
VISITOR_HARDNESS = 4
SPREAD = 2.0  # rooms of one kind crowd each other within this many sides of the square that each would serve
JUDGING = Schedule(NOTHING)
BAY_SLICES = 6
PACKING, TRUSTED_DESKS = (0.5, 1.03), 4  # the most that a prediction changes, and how few desks say little
BAY_LINK_M = 3.8  # between two bays: across a corridor, but not past a room, where a link would be left to chance
SIDE_LIGHT = 0.4  # of the daylit floor where a row does not end at the glass, since rooms may stand between


def _slices(frontage: Frontage, desk_m: float) -> Array:
    strips, slices = frontage.strips, np.zeros(len(frontage.begin), SLICE)
    depth = strips.high - strips.low
    slots = np.clip((depth - 0.1) // desk_m, 0, MOST_BENCH_SLOTS)
    lit = np.where(strips.glazed, strips.lit_slots(desk_m), SIDE_LIGHT * slots * strips.lit_m / np.maximum(depth, 1))
    slices["subplan"], slices["station"] = strips.subplan, frontage.stations.nearest(strips.front)[1]
    slices["bay"] = np.cumsum((np.arange(len(depth)) - frontage.begin) % BAY_SLICES == 0) - 1
    slices["x"], slices["y"] = (strips.front - strips.low[:, None] * strips.axes[:, 1]).T
    slices["out_x"], slices["out_y"] = strips.axes[:, 1].T
    slices["width"], slices["low"], slices["high"] = strips.width, strips.low, strips.high
    slices["lit_slots"], slices["dark_slots"] = lit, slots - lit
    slices["fronted"], slices["opens_on"], slices["packing"] = strips.fronted, frontage.opens_on, 1
    slices["walled"] = strips.walled
    return slices


def _bays(frontage: Frontage, slices: Array, desk_m: float) -> tuple[Array, Array]:
    """Each bay as a place, and three points along it."""
    sizes = np.bincount(slices["bay"])
    middle = sizes.cumsum() - (sizes + 1) // 2
    strips = frontage.strips
    depth = (strips.high - strips.low)[middle]
    out = np.clip(depth[:, None] * (0, 0.5, 1), desk_m / 2, np.maximum(depth[:, None] - desk_m / 2, desk_m / 2))
    points = strips.front[middle, None] + out[..., None] * strips.axes[middle, 1, None]
    return places_at(frontage.stations, points[:, ::2]), points


def _hardness(required: Requirement) -> float:
    standard = required.standard
    for_window = STATED_WINDOW_HARDNESS if required.window_stated else WINDOW_HARDNESS
    fussiness = (for_window if standard.window == "window" else 1) * (VISITOR_HARDNESS if standard.visitors else 1)
    return standard.area_m2 * standard.siting.precedence * fussiness


def _pair_loss(kinds: Sequence[Requirement]) -> Array:
    table, form = np.divmod(np.arange(len(kinds) * len(Form)), len(Form))
    in_runs = np.array([each.in_runs for each in kinds])[table]
    row = np.where(form == Form.REAR, -np.array([rear_depth(each) for each in kinds])[table], form)
    pairs = np.where(row[:, None] != row, STEP_LOSS, np.where(form == Form.THROUGH, TILED_LOSS, SAME_ROW_LOSS))
    return np.pad(pairs + LIKE_NEIGHBOUR_LOSS * np.diag(in_runs), ((1, 0), (1, 0)))


class Board:
    def __init__(
        self,
        site: Site,
        frontage: Frontage,
        programme: Programme,
        anchors: Anchors,
        random: np.random.Generator,
        standing: Sequence[Placement] = (),
        barred: Collection[Placement] = (),
    ) -> None:
        """It starts with what is `standing`, and offers the rest no site that touches a `barred` one."""
        self.frontage, self.programme, self.random = frontage, programme, random
        desk_m, slices = programme.desk_size_m[0], _slices(frontage, programme.desk_size_m[0])
        alike = [each.kind for each in programme.requirements]
        counts, placed = Counter[Requirement](), Counter[Requirement]()
        for kind, each in zip(alike, programme.requirements):
            counts[kind] += each.count
        for placement in standing:
            placed[alike[placement.required]] += placement.rooms
        kinds = [replace(kind, count=count) for kind, count in counts.items()]
        table_of = np.array([list(counts).index(kind) for kind in alike])
        parts = [
            options_for(site, frontage, programme, kind)
            if not standing or placed[plain] < kind.count
            else np.zeros(0, OPTION)
            for plain, kind in zip(counts, kinds)
        ]
        for _, start, stop, *_ in barred:
            parts = [part[(part["stop"] <= start) | (part["start"] >= stop)] for part in parts]
        sizes = [len(part) for part in parts]
        options = np.concatenate([*parts, as_options(standing)], dtype=OPTION)
        table = np.r_[np.repeat(np.arange(len(parts)), sizes), table_of[[each.required for each in standing]]]
        options["kind"] = 1 + len(Form) * table + options["form"]
        first_option = np.array([np.searchsorted(part["start"], np.arange(len(slices) + 1)) for part in parts])
        bays, points = _bays(frontage, slices, desk_m)
        self.tables = Tables(
            slices=slices,
            first_slice=frontage.strips.first,
            walled_ends=frontage.ends_at_wall,
            bay_fronts=points[:, 0].copy(),
            lit_desks=running(slices["lit_slots"] * slices["width"] / programme.row_m),
            options=options,
            first_option=first_option + (np.cumsum(sizes) - sizes)[:, None],
            wants=self._wants(table_of, kinds),
            pair_loss=_pair_loss(kinds),
            desk_m=float(desk_m),
            row_m=programme.row_m,
            desks=programme.desks_sought,
            as_many_as_fit=programme.desks is None,
        )
        self.arrangement = Arrangement(
            np.full(len(slices), VACANT), np.zeros(len(slices), int), np.zeros(len(alike), int)
        )
        named = self.tables._replace(options=options.view(np.recarray))
        for number, placement in enumerate(standing):
            put(named, self.arrangement, sum(sizes) + number, placement.required, 1)
        for_spaces = np.zeros(len(slices) // 2, PLACE)  # no space is narrower than two slices
        of = np.arange(len(bays)).repeat(points.shape[1])
        self.ground = ground_of(frontage.stations, programme, bays, for_spaces, points.reshape(-1, 2), of, BAY_LINK_M)
        self.groups = groups_of(programme)
        self.plan = block_plan_from(frontage.stations, self.ground, anchors)

    def _wants(self, table_of: Array, kinds: Sequence[Requirement]) -> Array:
        wants = np.zeros(len(table_of), WANT)
        for want, table, required in zip(wants, table_of, self.programme.requirements):
            standard, count = required.standard, kinds[table].count
            want["table"], want["count"], want["hardness"] = table, required.count, _hardness(required)
            want["spread_loss"] = standard.siting.spread_loss * (count > 1)
            want["spread_m"] = SPREAD * (self.programme.area_m2 / max(count, 1)) ** 0.5
            want["enclosed"], want["breaks_desks"] = standard.enclosed, standard.siting.breaks_desks
            want["is_loud"], want["visitors"] = required.type in (PANTRY, RECEPTION), standard.visitors
            want["is_first"] = (
                want["is_loud"] or standard.visitors or required.type == OPEN_OFFICE or required.window_stated
            )
        return wants

    def anneal(self, schedule: Schedule = JUDGING, trials: int = 0) -> Losses:
        return anneal(self.tables, self.arrangement, self.ground, self.groups, self.plan, self.random, schedule, trials)

    def settle(self, fullness: float, moves: int) -> None:
        """Moves only the teams."""
        self.anneal()
        spaces = np.unique(self.arrangement.option[self.arrangement.option != VACANT]).size
        count = len(self.ground.places) - len(self.tables.slices) // 2 + spaces
        settle(self.ground, count, self.groups, self.plan, fullness, self.random, moves)

    def calibrate(self, desks: Array) -> None:
        """Scales the formula, so that each subplan holds about as many desks as are predicted for it as it stands."""
        self.anneal()
        slices, bays = self.tables.slices, self.ground.places[: len(self.ground.first_link) - 1]
        subplan = slices["subplan"][np.searchsorted(slices["bay"], np.arange(len(bays)))]
        by_formula = np.bincount(subplan, bays["lit"] + bays["dark"], len(desks))
        slices["packing"] *= np.clip((desks + TRUSTED_DESKS) / (by_formula + TRUSTED_DESKS), *PACKING)[
            slices["subplan"]
        ]

    @property
    def changeable(self) -> tuple[Array, ...]:
        return *self.arrangement, *self.plan

    @property
    def anchors(self) -> Anchors:
        return Anchors(self.frontage.stations.points[self.plan.anchors], self.plan.order)

    @property
    def missing(self) -> int:
        return int(np.maximum(self.tables.wants["count"] - self.arrangement.placed, 0).sum())

    def candidate(self, subplan: int) -> Candidate:
        span = slice(*self.tables.first_slice[subplan : subplan + 2])
        standing = dict(zip(self.arrangement.option[span].tolist(), self.arrangement.required[span].tolist()))
        standing.pop(VACANT, None)
        return tuple(as_placement(self.tables.options[option], required) for option, required in standing.items())

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return tuple(map(self.candidate, range(len(self.tables.walled_ends))))

    def unbroken_desks(self, subplan: int, candidate: Candidate) -> float:
        first, end = self.tables.first_slice[subplan : subplan + 2]
        edges = [first, *(edge for each in candidate if each.form != Form.FRONT for edge in each[1:3]), end]
        return sum(unbroken(self.tables, start, stop) for start, stop in zip(edges[::2], edges[1::2]))
