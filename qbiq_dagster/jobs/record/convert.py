"""Results to the stored form and back. The schema, and not the classes, says which keys there are."""

from dataclasses import asdict, replace
from functools import cache
from typing import Any

import cattrs
import shapely
from shapely import LineString, Polygon

from qbiq_dagster.jobs.record import schema
from qbiq_dagster.model.alternative import Alternative, AsBuilt
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.escape import IBC_UNSPRINKLERED, RULE_SETS, RuleSet
from qbiq_dagster.model.fitout import FitOut
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import floor_from_geojson, floor_to_geojson
from qbiq_dagster.model.layout import Layout, Piece, Wall
from qbiq_dagster.model.results import Entry, Results


def rings(polygon: Polygon) -> list[Any]:
    if not shapely.get_num_interior_rings(polygon):  # as nearly all are; taking rings apart is slow
        return [shapely.get_coordinates(polygon).tolist()]
    return [shapely.get_coordinates(ring).tolist() for ring in shapely.get_rings(polygon)]


def _stored(form: type[schema.Stored], source: object, **instead: Any) -> Any:
    return form(**{key: getattr(source, key) for key in form.model_fields.keys() - instead.keys()}, **instead)


def stored_job(results: Results) -> schema.Job:
    rules = next(key for key, each in RULE_SETS.items() if each == results.rules)
    floor = floor_to_geojson(results.floor)
    changes = results.changes and _converter().unstructure(results.changes)
    return _stored(
        schema.Job, results, changes=changes, floor=floor, weights=asdict(results.weights), escape_rules=rules
    )


def stored_plan(layout: Layout) -> schema.Plan:
    spaces = [
        _stored(
            schema.Space,
            space,
            tag=tag,
            polygon=rings(space.polygon),
            doors=[
                _stored(schema.Door, door, opening=shapely.get_coordinates(door.opening).tolist())
                for door in space.doors
            ],
        )
        for space, tag in zip(layout.spaces, layout.tags)
    ]
    pieces = schema.Pieces(
        **{key: [getattr(each, key) for each in layout.pieces] for key in schema.Pieces.model_fields}
    )
    corridors = [rings(corridor) for corridor in layout.corridors]
    spare = [_stored(schema.Spare, each, polygon=rings(each.polygon)) for each in layout.spare]
    return schema.Plan(
        corridors=corridors,
        spaces=spaces,
        pieces=pieces,
        pins=sorted(layout.pins),
        spare=spare,
        screens=[_stored(schema.Wall, wall) for wall in layout.screens],
    )


def _stored_measures(its: Alternative) -> schema.Measures:
    return _stored(
        schema.Measures,
        its,
        design=vars(its.design),
        organisation=vars(its.organisation) if its.organisation else None,
        open_desks=sorted(its.open_desks),
        daylit_desks=sorted(its.daylit_desks),
        worst_route=list(its.worst_route.coords) if its.worst_route else None,
    )


def stored_fit_out(fit_out: FitOut, as_built: AsBuilt | None) -> schema.FitOut:
    return _stored(
        schema.FitOut,
        fit_out,
        plan=stored_plan(fit_out.layout),
        doorways=[list(doorway.coords) for doorway in fit_out.doorways],
        measured=as_built and stored_plan(as_built.alternative.layout),
        measures=as_built and _stored_measures(as_built.alternative),
        faults=as_built.faults if as_built else [],
    )


def stored_alternative(entry: Entry, job_brief: Brief) -> schema.Alternative:
    its, measures = entry.alternative, _stored_measures(entry.alternative)
    brief = None if entry.brief == job_brief else schema.Brief.model_validate(entry.brief)
    quote = _stored(schema.Quote, entry)
    return schema.Alternative(plan=stored_plan(its.layout), measures=measures, quote=quote, brief=brief)


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(detailed_validation=False)
    converter.register_structure_hook(Floor, lambda stored, _: floor_from_geojson(stored))
    converter.register_structure_hook(Polygon, lambda stored, _: Polygon(stored[0], stored[1:]))
    converter.register_unstructure_hook(Polygon, rings)
    converter.register_structure_hook(LineString, lambda stored, _: LineString(stored))
    converter.register_structure_hook(Wall, lambda stored, _: Wall(**stored))
    for as_it_is in (RuleSet, Piece, float):  # a count that was quoted as 12 is not to become 12.0
        converter.register_structure_hook(as_it_is, lambda stored, _: stored)
    return converter


def _pieces(stored: schema.Pieces) -> list[Piece]:
    return [Piece(*row) for row in zip(*(getattr(stored, key) for key in Piece._fields), strict=True)]


def _layout(stored: schema.Plan) -> dict[str, Any]:
    return stored.model_dump(exclude={"pieces"}) | {"pieces": _pieces(stored.pieces)}


def _alternative(plan: schema.Plan, measures: schema.Measures) -> dict[str, Any]:
    partitions = [(each.start, each.end, each.glazed) for each in measures.partitions]
    return measures.model_dump() | {"partitions": partitions, "layout": _layout(plan)}


def with_fit_out(results: Results, stored: schema.FitOut) -> Results:
    plain = stored.model_dump(include={"walls", "doorways", "fixed", "faults"})
    floor = replace(results.floor, fit_out=_converter().structure(plain | {"layout": _layout(stored.plan)}, FitOut))
    if not stored.measured or not stored.measures:
        return replace(results, floor=floor)
    as_built = _converter().structure(plain | {"alternative": _alternative(stored.measured, stored.measures)}, AsBuilt)
    return replace(results, floor=floor, as_built=as_built)


def results_from(job: schema.Job, alternatives: list[schema.Alternative]) -> Results:
    rules = RULE_SETS[job.escape_rules]

    def entry(stored: schema.Alternative) -> Entry:
        quote, measures = stored.quote.model_dump(), _alternative(stored.plan, stored.measures)
        quote["escape"]["rules"], quote["unsprinklered"]["rules"] = rules, IBC_UNSPRINKLERED
        return _converter().structure(
            quote | {"alternative": measures, "brief": (stored.brief or job.brief).model_dump()}, Entry
        )

    results = _converter().structure(job.model_dump() | {"rules": rules, "entries": ()}, Results)
    return replace(results, entries=tuple(map(entry, alternatives)))
