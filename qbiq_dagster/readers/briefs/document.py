"""What a brief may say, in any format, and the Brief that it comes to on a given floor."""

import math
import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainValidator, field_validator, model_validator

from qbiq_dagster.model.brief import Brief, SpaceRequest, Style, Team, Wish, same_currency
from qbiq_dagster.model.catalogue import OFFICE_TYPES, SPACES
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.standards import DESK_M
from qbiq_dagster.readers import limits, quantities
from qbiq_dagster.readers.briefs.headcount import M2_PER_PERSON, people_for, shared_out, spaces_for
from qbiq_dagster.readers.briefs.lines import Count, Line, area_of, choice, desk_sides_m, lines_from, people_in
from qbiq_dagster.readers.briefs.rentable import load_factor_from, rentable_area
from qbiq_dagster.readers.briefs.rooms import DESKS, NOT_PLANNED
from qbiq_dagster.readers.briefs.teams import TeamDocument, check_names, teams_from
from qbiq_dagster.readers.briefs.wishes import Places, pairs_from
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.settings import Settings
from qbiq_dagster.readers.words import plain


def _density(given: Any) -> float:
    if not re.search(r"\d", str(given)):
        return M2_PER_PERSON[choice("density", given)]
    return quantities.area_m2(re.sub(r"\s*(/|per\b).*", "", str(given)))


def _currency(given: Any) -> str:
    if code := quantities.currency(given) or (re.fullmatch(r"[A-Za-z]{3}", str(given)) and str(given).upper()):
        return code
    raise ValueError(f"{given!r} is not a currency such as USD or EUR")


def _module_m(given: Any) -> float:
    """With no unit stated, only one makes a module of the figure. Feet are left out: 3 could be either."""
    for unit in ("m", "mm", "cm"):
        if limits.MODULE_M[0] <= (module := quantities.length_m(given, unit)) <= limits.MODULE_M[1]:
            return module
    raise ValueError("it must be from {:g} to {:g} m. If it is not in metres, add the unit.".format(*limits.MODULE_M))


def _prose(given: Any) -> str:
    if isinstance(given, dict):
        return "\n".join(f"{key}: {_prose(value)}" for key, value in given.items())
    return "\n".join(map(_prose, given)) if isinstance(given, list) else str(given or "")


def _unused(code: str, what: str, why: str) -> Finding:
    return Finding("unused", code, f"Not used: {what}, as {why}.")


class BriefDocument(Settings):
    desks: Count | None = None
    spaces: tuple[Line, ...] = Field(default=(), validation_alias="rooms")
    desk_size: Annotated[tuple[float, float], BeforeValidator(desk_sides_m)] | None = None
    headcount: Annotated[int, BeforeValidator(people_in), Field(ge=1, le=limits.DESKS)] | None = None
    style: Annotated[Style, BeforeValidator(lambda given: choice("style", given))] | None = None
    density: Annotated[float, BeforeValidator(_density), Field(ge=4, le=50)] | None = None  # m² a person
    max_cost: Annotated[float, BeforeValidator(quantities.money), Field(gt=0)] | None = Field(
        default=None, validation_alias="budget"
    )
    currency: Annotated[str, BeforeValidator(_currency)] | None = None
    max_weeks: Annotated[float, BeforeValidator(quantities.weeks), Field(gt=0)] | None = None
    teams: Annotated[tuple[TeamDocument, ...], PlainValidator(teams_from)] = Field(
        default=(), validation_alias="departments"
    )
    near: Annotated[tuple[tuple[str, str], ...], PlainValidator(pairs_from)] = ()
    apart: Annotated[tuple[tuple[str, str], ...], PlainValidator(pairs_from)] = ()
    module: Annotated[float, BeforeValidator(_module_m)] | None = None
    rentable: Annotated[float, BeforeValidator(quantities.area_m2), Field(gt=0)] | None = None
    load_factor: Annotated[float, BeforeValidator(load_factor_from)] | None = None
    drawing: Corrections = Corrections()
    name: str | None = Field(default=None, validation_alias="title")
    notes: Annotated[str, BeforeValidator(_prose)] | None = None  # the author's own, which are only printed
    _findings: tuple[Finding, ...] = ()
    _wishes: tuple[Wish, ...] = ()

    def noting(self, findings: list[Finding], wishes: tuple[Wish, ...] = ()) -> Self:
        """With what a spreadsheet's reader has to tell, and the wishes in its remarks."""
        self._findings, self._wishes = tuple(findings), wishes
        return self

    @model_validator(mode="before")
    @classmethod
    def _with_the_budgets_currency(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keys = {plain(key): key for key in given}
        sign = quantities.currency(given.get(keys.get("max cost") or keys.get("budget")) or "")
        stated = (written := given.get(keys.get("currency"))) and _currency(written)
        if sign and stated and not same_currency(sign, stated):
            raise ValueError(f"the budget is in {sign}, but the currency is given as {stated}")
        return given if not sign or (stated and sign == "$") else {**given, keys.get("currency", "currency"): sign}

    @model_validator(mode="after")
    def _sizes_are_in_metres(self) -> Self:
        """Sizes with no unit are in metres, unless together they look more like square feet."""
        bare = [line for line in self.lines if line.kind in SPACES and line.size and not quantities.has_unit(line.size)]
        ratios = [area_of(line.size) / SPACES[line.kind].area_m2 for line in bare]
        as_m2, as_sf = (sum(abs(math.log(each * m2)) for each in ratios) for m2 in (1, quantities.area_m2("1 sf")))
        if as_sf < as_m2 and any(area_of(line.size) > SPACES[line.kind].most_m2 for line in bare):
            raise ValueError("the sizes have no unit, and look like square feet. Add the unit, such as m2, sf or ft.")
        return self

    @model_validator(mode="after")
    def _totals_are_sane(self) -> Self:
        totals: Counter[str] = Counter({DESKS: self.desks if isinstance(self.desks, int) else 0})
        for line in self.lines:
            if line.kind not in NOT_PLANNED:
                totals[line.kind] += (line.desks or 0) if line.kind == DESKS else line.request.count
        for type_, total in totals.items():
            if total > (limit := limits.DESKS if type_ == DESKS else limits.SPACES_OF_A_TYPE):
                raise ValueError(f"{type_}: {total:,} in all is over the limit of {limit:,}")
        return self

    @model_validator(mode="after")
    def _teams_and_wishes_make_sense(self) -> Self:
        check_names(self.team_names)
        for team in self._teams(self._staff):
            if not team.desks and not any(line.team == team.name and line.count for line in self.lines):
                raise ValueError(f"the team {team.name!r} has no desks and no rooms")
            if team.enclosed and not team.desks:
                raise ValueError(f"the team {team.name!r} is enclosed, but has no desks to enclose")
        if self.headcount and self._staff.total() > self.headcount:
            raise ValueError(f"the teams have more people than the headcount of {self.headcount:,}")
        if self.near or self.apart:  # the largest floor gives every room that a brief can be left to work out
            self.brief(limits.FLOOR_M2)
        return self

    _lines = field_validator("spaces", mode="plain")(lines_from)

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        """The shared lines, and the teams'."""
        return (*self.spaces, *(line for team in self.teams for line in team.lines))

    @property
    def team_names(self) -> list[str]:
        listed = [team.name for team in self.teams]
        return [*listed, *dict.fromkeys(line.team for line in self.spaces if line.team and line.team not in listed)]

    @property
    def _staff(self) -> Counter[str]:
        """For each team that gives a headcount and no desks, its people who have no office of the team's."""
        staff = Counter({team.name: team.headcount for team in self.teams if team.headcount})
        for line in self.lines:
            if line.team and line.team in staff:
                staff[line.team] -= staff[line.team] if line.kind == DESKS else line.workplaces
        return +staff

    def _teams(self, by_headcount: Counter[str]) -> tuple[Team, ...]:
        desks = by_headcount.copy()
        for line in self.lines:
            if line.team and line.kind == DESKS:
                if line.desks is None:
                    raise ValueError(f"the team {line.team!r} needs a number of desks. Only shared desks can be max.")
                desks[line.team] += line.desks
        enclosed = {team.name for team in self.teams if team.enclosed}
        return tuple(Team(name, desks[name], name in enclosed) for name in self.team_names)

    def brief(self, free_m2: float) -> Brief:
        """What is asked for. If that is only a number of people, and in no style, it comes in all three."""
        first = self._brief(free_m2, self.style or "open")
        if self.style or self.lines or self.desks is not None or first.wishes:
            return first
        return replace(first, other_styles=(self._brief(free_m2, "mixed"), self._brief(free_m2, "cellular")))

    def _brief(self, free_m2: float, style: Style) -> Brief:
        """A headcount, given or taken from the floor's area, fills in what is left unsaid."""
        desk_lines = [line for line in self.lines if line.kind == DESKS]
        requests = [line.request for line in self.lines if line.kind in SPACES]
        counts = [line.desks for line in desk_lines]
        counts += [None if self.desks == "max" else self.desks] * (self.desks is not None)
        desks = None if None in counts else sum(filter(None, counts))
        findings = [*self._findings, *self._passed_over(), *(each for line in self.lines for each in line.findings)]
        sizes = {size for size in (self.desk_size, *(line.desk_size_m for line in desk_lines)) if size}
        if len(sizes) > 1:
            sentence = "The brief has several sizes of desk. All are planned at the largest."
            findings.append(Finding("assumption", "desk_sizes", sentence))
        people, derived, remarks = self._from_headcount(free_m2, style, requests, counts)
        requests += [SpaceRequest(type_, count) for type_, count in derived.items()]
        if not counts:
            seated = sum(line.workplaces for line in self.lines) + sum(derived.get(each, 0) for each in OFFICE_TYPES)
            desks = max(0, people - seated)
            if not people:
                sentence = "The brief names no desks and no headcount, so no open-plan desks are planned."
                findings.append(Finding("assumption", "no_desks", sentence))
        staff = self._staff
        if not counts:  # the shared offices seat some of each team
            staff = shared_out(min(desks or 0, staff.total()), staff)
        elif desks is not None:
            desks += staff.total()
        requests.sort(key=lambda request: list(SPACES).index(request.type))  # the order of lines changes no layout
        requests = [request for request in requests if request.count]
        written = [*(Wish("near", *pair) for pair in self.near), *(Wish("apart", *pair) for pair in self.apart)]
        rentable_m2, about_rent = rentable_area(self.rentable, self.load_factor, free_m2)
        return Brief(
            desks,
            tuple(requests),
            max(sizes, default=DESK_M),
            self.max_cost,
            self.max_weeks,
            (*findings, *remarks, *about_rent),
            self.currency if self.max_cost else None,
            self.name,
            self.notes,
            self._teams(staff),
            Places(self.team_names, requests).wishes([*written, *self._wishes]),
            self.module,
            style=style if people else None,
            rentable_m2=rentable_m2,
        )

    def _from_headcount(
        self, free_m2: float, style: Style, requests: list[SpaceRequest], desks: list[int | None]
    ) -> tuple[int, dict[str, int], list[Finding]]:
        """The people to seat, the rooms that they need beyond those listed, and what the user must be told of it."""
        density = self.density or M2_PER_PERSON["balanced"]
        headcount = self.headcount or sum(team.headcount or 0 for team in self.teams)
        is_styled = bool(self.style or self.density)
        by_area = not headcount and ((is_styled and not desks) if requests else (is_styled or not desks))
        people = people_for(free_m2, style, density) if by_area else headcount
        rooms, findings = spaces_for(people, style, density), []
        if requests:
            has_offices = any(request.type in OFFICE_TYPES for request in requests)
            offices = 0 if has_offices or style == "open" else rooms.get("office", 0)
            if desks and None not in desks:
                offices = min(offices, max(0, people - sum(filter(None, desks))))
            rooms = {"office": offices} if offices else {}
            if self.style and not offices and (has_offices or style != "open"):
                findings.append(_unused("style_unused", "the style", "the brief's own lines say where people sit"))
            if self.density and not by_area:
                findings.append(_unused("density_unused", "the density", "the brief lists its rooms"))
            if self.headcount and desks and not offices:
                seats = sum(filter(None, desks)) + self._staff.total() + sum(line.workplaces for line in self.lines)
                why = "the brief gives its desks" + f": {seats:,} with those in offices" * (None not in desks)
                if seats != people:
                    findings.append(_unused("headcount_unused", f"the headcount of {people:,}", why))
        if rooms or by_area:
            sentence = (
                ("The offices are" if requests and not by_area else "The brief is")
                + f" worked out for {people:,} {'person' if people == 1 else 'people'}"
                + f" on {free_m2:,.0f} m² of free floor" * by_area
                + f": {style} style, {density:.3g} m² a person."
            )
            findings.append(Finding("assumption", "brief_derived", sentence))
        return people, rooms, findings

    def _passed_over(self) -> list[Finding]:
        """What a line or a key says that no plan can use. A spreadsheet's ledger has taken out its own."""
        findings = [
            _unused(f"{kind}_unused", names, why)
            for kind, why in NOT_PLANNED.items()
            if (names := ", ".join(repr(line.type) for line in self.lines if line.kind == kind))
        ]
        for line in self.lines:
            if line.kind == DESKS and line.size and not line.desk_size_m:
                findings.append(_unused("desk_detail_unused", f"the size of {line.type!r}", "no desk can have it"))
            if line.kind == DESKS and line.wish:
                findings.append(_unused("desk_detail_unused", f"the window of {line.type!r}", "only rooms have one"))
            if line.kind == DESKS and line.visitors:
                findings.append(_unused("desk_detail_unused", f"the visitors of {line.type!r}", "only rooms have any"))
        for team in self.teams:
            lines = [line for line in self.lines if line.team == team.name]
            seats = sum((line.desks or 0) if line.kind == DESKS else line.workplaces for line in lines)
            if team.headcount not in (None, seats) and team.name not in self._staff:
                findings.append(
                    _unused("headcount_unused", f"the headcount of {team.name!r}", f"its lines seat {seats:,}")
                )
        if self.currency and not self.max_cost:
            findings.append(_unused("currency_unused", "the currency", "the brief has no budget"))
        return findings
