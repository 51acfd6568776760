"""From a layout to its faults, or to an alternative with everything measured."""

from dataclasses import replace

from qbiq_dagster.assess.check import find_faults
from qbiq_dagster.assess.composition import measure_design, unused_share
from qbiq_dagster.assess.corridors import Circulation
from qbiq_dagster.assess.daylight import daylit_desks, spaces_on_glass
from qbiq_dagster.assess.escape import measure_escape
from qbiq_dagster.assess.figures import measure_figures, measure_quantities, seats_on
from qbiq_dagster.assess.fit import count_placed
from qbiq_dagster.assess.organisation import measure_organisation
from qbiq_dagster.assess.scene import Scene
from qbiq_dagster.assess.teams import count_seated, wish_walk_m
from qbiq_dagster.assess.variety import use_map
from qbiq_dagster.assess.work import measure_work, work_quantities
from qbiq_dagster.model.alternative import Contender, Partition
from qbiq_dagster.model.brief import Brief
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Layout


def faults(floor: Floor, brief: Brief, layout: Layout) -> list[Finding]:
    """Every way in which the layout is not valid, each naming the thing and where it is."""
    return list(find_faults(Scene(floor, brief, layout)))


def evaluate(floor: Floor, brief: Brief, layout: Layout, scheme: int) -> Contender | None:
    """The layout with all its measures, or None if it is not valid."""
    scene = Scene(floor, brief, layout)
    return None if any(find_faults(scene)) else measure(scene, scheme)


def measure(scene: Scene, scheme: int) -> Contender:
    """For a layout that has been checked already."""
    measured = measure_afresh(scene, scheme)
    if not scene.site.floor.fit_out:
        return measured
    work = measure_work(scene)
    partitions = tuple(Partition(*wall[:3]) for wall in work.kept + work.new)
    return replace(measured, quantities=work_quantities(scene, work), partitions=partitions, work=work)


def measure_afresh(scene: Scene, scheme: int) -> Contender:
    """As if it were built on an empty floor."""
    brief, layout = scene.brief, scene.layout
    circulation, daylit, on_glass = Circulation(scene), daylit_desks(scene), spaces_on_glass(scene)
    design = measure_design(scene, daylit, on_glass, circulation.dead_end_m(scene.site.bounds))
    walls = zip(scene.partitions.ends.tolist(), scene.partitions.glazed.tolist())
    escape = measure_escape(scene, circulation)
    wish_walks_m = tuple(wish_walk_m(scene, wish) for wish in brief.wishes)
    return Contender(
        layout=layout,
        scheme=scheme,
        figures=measure_figures(scene, design, daylit, on_glass, unused_share(scene)),
        design=design,
        quantities=measure_quantities(scene),
        escape=escape,
        worst_route=escape.worst_route,
        partitions=tuple(Partition(tuple(start), tuple(end), glazed) for (start, end), glazed in walls),
        placed=count_placed(scene, on_glass),
        seated=count_seated(scene),
        wish_walks_m=wish_walks_m,
        style=brief.style,
        organisation=measure_organisation(scene, wish_walks_m),
        space_seats=tuple(scene.count_by_space(seats_on(scene)).tolist()),
        open_desks=frozenset(scene.desk_number[scene.is_open_desk].tolist()),
        daylit_desks=frozenset(scene.desk_number[daylit].tolist()),
        use=use_map(scene),
    )
