"""How a rule set judges what was measured for escape."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from typing import Literal

from qbiq_dagster.model.escape import (
    LEFT_BY_DOORS,
    Escape,
    EscapeCheck,
    Fault,
    LargeRoom,
    Rule,
    RuleSet,
    Suite,
    Verdict,
)

CHECKS: dict[Rule, tuple[str, Literal["m", "count"], Literal["most", "least"]]] = {
    "longest_walk": ("Longest walk to an exit", "m", "most"),
    "common_path": ("Walk before a choice of ways", "m", "most"),
    "dead_end": ("Longest dead end", "m", "most"),
    "corridor": ("Main corridor width", "m", "least"),
    "open_doors": ("Corridor left by open doors", "m", "least"),
    "exits": ("Exits", "count", "least"),
    "exits_apart": ("Distance between exits", "m", "least"),
    "room_doors": ("Outward doors of a large room", "count", "least"),
    "room_doors_apart": ("Distance between a large room's doors", "m", "least"),
}
ROOM_RULES = ("room_doors", "room_doors_apart")  # these hold wherever the floor's exits are

NO_WAY_OUT = "The floor, or a part of it, has no way out, so no walk was measured. A lift is not a way out."
NO_DEAD_END = "Dead ends were not measured: that takes a corridor between two exits."
NO_CORRIDOR = "No corridor leads to a way out, so no width was measured."
LEVEL_UNKNOWN = "The floor's level is not known, and would settle it."
PASS_ON_GUESS = "A pass rests on a way out that was guessed, and not read from the floor. Mark the real exits."
FAILURE_ON_GUESS = "A failure rests on ways out that were guessed, and not read from the floor. Mark the real exits."
CORE_LEFT_OUT = "the people in cores beyond a quarter of the gross area, which were taken for other tenants' floor"


def judge(escape: Escape, rules: RuleSet) -> Verdict:
    """Each check shows the part of the floor, or the room, that fares worst."""
    checks = _worst(escape, rules)
    if escape.by_read_doors:
        by_read_doors = _worst(escape.by_read_doors, rules)
        checks = {rule: _with_guess(check, by_read_doors.get(rule)) for rule, check in checks.items()}
    left_out = rules.counts_cores and any(suite.core_left_out for suite in escape.suites)
    return Verdict(
        rules,
        sum(rules.people(*suite.uses) for suite in escape.suites),
        tuple(checks[rule] for rule in CHECKS if rule in checks),
        rules.not_checked + (CORE_LEFT_OUT,) * left_out,
    )


def _with_guess(check: EscapeCheck, by_read_doors: EscapeCheck | None) -> EscapeCheck:
    if check.rule in ROOM_RULES or check.value is None or (check.passed and by_read_doors and by_read_doors.passed):
        return check
    return replace(check, doubt=FAILURE_ON_GUESS if check.fault else PASS_ON_GUESS)


def _worst(escape: Escape, rules: RuleSet) -> dict[Rule, EscapeCheck]:
    checks = [
        *_walk_checks(escape, rules),
        *_shared_exit_checks(escape.suites, rules),
        *(check for suite in escape.suites for check in (*_exit_checks(suite, rules), *_width_checks(suite, rules))),
        *(check for room in escape.large_rooms for check in _room_checks(room, rules)),
    ]
    checks.sort(key=lambda check: (bool(check.fault), not check.passed, -_margin(check)))
    return {check.rule: check for check in checks}


def _margin(check: EscapeCheck) -> float:
    return inf if check.value is None else (check.limit - check.value) * (1 if check.bound == "most" else -1)


def _check(rule: Rule, value: float | None, limit: float, fault: Fault | None, doubt: str | None = None) -> EscapeCheck:
    """The `fault` stands if the value misses the limit. The `doubt` stands if it is not known, or no fault is given."""
    label, unit, bound = CHECKS[rule]
    check = EscapeCheck(rule, label, value, limit, unit, bound, None)
    if value is not None and _margin(check) >= 0:
        return check
    return replace(check, fault=fault) if fault and value is not None else replace(check, doubt=doubt)


def _walk_checks(escape: Escape, rules: RuleSet) -> Iterator[EscapeCheck]:
    def walk(rule: Rule, walk_m: float | None, bare_m: float | None, limit: float) -> EscapeCheck:
        return _check(rule, walk_m, limit, "building" if (bare_m or 0) > limit else "layout", NO_WAY_OUT)

    yield walk("longest_walk", escape.longest_walk_m, escape.bare_longest_walk_m, rules.longest_walk_m)
    yield walk("common_path", escape.common_path_m, escape.bare_common_path_m, rules.common_path_m)


def _exits_needed(suite: Suite, people: int, rules: RuleSet) -> tuple[int, int]:
    """On the best and on the worst of the levels that the floor may be on."""
    for_load = rules.exits_for_people(people)
    if not rules.one_exit_by_level or suite.on_common_corridor:
        return for_load, for_load
    if suite.level is None:
        return for_load, max(for_load, 2)
    most = dict(enumerate(rules.one_exit_by_level)).get(suite.level, -1)
    needed = max(for_load, 1 + (people > most))
    return needed, needed


def _level_doubt(suite: Suite, rules: RuleSet) -> str:
    ground, above = rules.one_exit_by_level
    as_suite = " It is also enough for a suite on a common corridor." * (suite.on_common_corridor is None)
    return (
        f"One exit is enough for {ground} people at ground level, for {above} on the next storey, and never above."
        f"{as_suite} {LEVEL_UNKNOWN}"
    )


def _exit_checks(suite: Suite, rules: RuleSet) -> Iterator[EscapeCheck]:
    needed, at_worst = _exits_needed(suite, rules.people(*suite.uses), rules)
    doubt = _level_doubt(suite, rules) if needed < at_worst else None
    if suite.exits < needed:
        anyway, _ = _exits_needed(suite, rules.people(*suite.asked_uses), rules)
        yield _check("exits", suite.exits, needed, "building" if suite.exits < anyway else "layout")
    else:
        yield _check("exits", suite.exits, at_worst, None, doubt)
    if needed == 1 and min(at_worst, suite.exits) < 2:
        return
    if rules.dead_end_m is not None:
        why = NO_DEAD_END if suite.dead_end_m is None else doubt
        yield _check("dead_end", suite.dead_end_m, rules.dead_end_m, None if doubt else "layout", why)
    if rules.exits_apart is not None and suite.exits > 1:
        limit = rules.exits_apart * suite.diagonal_m
        yield _check("exits_apart", suite.exits_apart_m, limit, None if doubt else "building", doubt)


def _shared_exit_checks(suites: Sequence[Suite], rules: RuleSet) -> Iterator[EscapeCheck]:
    """Where one part is left through another, the exits that lead outside must serve everyone."""
    if any(suite.inner_exits for suite in suites):
        whole = replace(
            max(suites, key=lambda suite: suite.exits - suite.inner_exits),
            exits=sum(suite.exits - suite.inner_exits for suite in suites),
            uses=tuple(use for suite in suites for use in suite.uses),
            asked_uses=tuple(use for suite in suites for use in suite.asked_uses),
        )
        yield from (check for check in _exit_checks(whole, rules) if check.rule == "exits")


def _width_checks(suite: Suite, rules: RuleSet) -> Iterator[EscapeCheck]:
    if (limit := rules.corridor_for(rules.people(*suite.uses), suite.exits)) is None:
        return
    yield _check("corridor", suite.corridor_m, limit, "layout", NO_CORRIDOR)
    if suite.past_doors_m is not None:
        yield _check("open_doors", suite.past_doors_m, LEFT_BY_DOORS * limit, "layout")


def _room_checks(room: LargeRoom, rules: RuleSet) -> Iterator[EscapeCheck]:
    if (needed := rules.exits_for(room.use)) > 1:
        yield _check("room_doors", room.doors, needed, "layout")
        if rules.exits_apart is not None and room.doors > 1:
            yield _check("room_doors_apart", room.doors_apart_m, rules.exits_apart * room.diagonal_m, "layout")
