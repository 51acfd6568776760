"""Figures of a scheme's corridors, whatever is put beside them."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from qbiq_dagster.assess.site import Site
from qbiq_dagster.assess.symmetry import lopsidedness
from qbiq_dagster.engine.programme import Programme
from qbiq_dagster.geometry.curves import SHARPEST_FACET
from qbiq_dagster.geometry.segments import angles_of, lengths_of, rings_of, turn_between
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.model.standards import SHARP_TURN

NOWHERE = shapely.Polygon()


def corridor_features(
    site: Site,
    programme: Programme,
    straights: Array,
    corridors: BaseGeometry,
    dead_end_m: float,
    on_arcs: BaseGeometry = NOWHERE,
    beside_arcs: BaseGeometry = NOWHERE,
) -> dict[str, float]:
    """An arc counts as one straight: `on_arcs` covers the centre lines of those, and `beside_arcs` their edges."""
    lengths, share = lengths_of(straights), corridors.area / programme.area_m2
    corners = sharp = short = 0
    for edges in rings_of(corridors.simplify(0.05)):
        angles, inland = angles_of(edges), ~site.on_edge(edges.mean(axis=1))
        facet = shapely.contains(beside_arcs, shapely.linestrings(edges))
        turns = np.abs(turn_between(np.roll(angles, 1), angles))
        turns = turns[inland & np.roll(inland, 1) & ~(facet & np.roll(facet, 1) & (turns < SHARPEST_FACET))]
        corners, sharp = corners + len(turns), sharp + int(np.sum(turns > SHARP_TURN))
        short += int(np.sum((lengths_of(edges) < 1.2) & inland & ~facet))
    along = np.concatenate(
        [np.linspace(start, end, int(length) + 2) for (start, end), length in zip(straights, lengths)]
    )
    chords = shapely.contains(on_arcs, shapely.linestrings(straights))
    arcs = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(straights[chords]))))
    runs_m = np.r_[lengths[~chords], shapely.length(arcs)]
    counts = {
        "straights": len(runs_m),
        "short_straights": np.sum(runs_m < 3.2),
        "corners": corners,
        "sharp_corners": sharp,
        "short_edges": short,
        "on_glass_m": max(site.on_glass(along, 3.0).sum() - 4 * len(site.floor.doors), 0),
    }
    thousands_m2 = max(programme.area_m2 / 1000, 0.35)
    return {name: count / thousands_m2 for name, count in counts.items()} | {
        "corridor_share": share,
        "excess_corridor": max(share - 0.195, 0),
        "corridor_m": corridors.area / lengths.sum(),
        "dead_end_m": min(dead_end_m, 20),
        "long_dead_end": float(np.clip((dead_end_m - 13.5) / 2, 0, 1)),
        "excess_dead_end_m": float(np.clip(dead_end_m - 14, 0, 20)),
        "lopsidedness": lopsidedness(site.floor, along),
    }
