"""Draws the pictures of docs/method.md from one scheme of the example floor: `python docs/method/draw.py`."""

from importlib.resources import files
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from shapely.plotting import plot_polygon

from qbiq_dagster.assess.site import site_of
from qbiq_dagster.engine.optimise import optimise
from qbiq_dagster.engine.optimise.chains import unrefined
from qbiq_dagster.engine.partition import partition
from qbiq_dagster.engine.problem import Search
from qbiq_dagster.engine.programme import programme_of
from qbiq_dagster.engine.score import score, screened
from qbiq_dagster.engine.score.board import Board
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.model import packaged_model
from qbiq_dagster.geometry.shapes import Box
from qbiq_dagster.jobs.inputs import floor_and_brief
from qbiq_dagster.model.catalogue import SPACES

SHARED = {"reception": 1, "pantry": 1, "boardroom": 1, "conference": 2, "phone_booth": 10, "focus": 4, "lounge": 3}
TEAMS = {
    name: {"desks": desks, "spaces": {"office": offices, "huddle": 2, "meeting": 1}}
    for name, desks, offices in (("Engineering", 70, 4), ("Sales", 48, 3), ("Finance", 30, 3))
}
COLOURS = dict(zip(TEAMS, ("#4c78a8", "#e08a3c", "#5a9e6f"), strict=True))


def fill(polygon, colour, edge="#444444"):
    plot_polygon(polygon, add_points=False, facecolor=colour, edgecolor=edge, linewidth=0.5)


def space(polygon, standard):
    fill(polygon, "#f2cfcf" if standard.visitors else "#dbe4ee" if standard.enclosed else "#e2efd9")
    plt.text(*polygon.centroid.coords[0], standard.code, ha="center", va="center", fontsize=6)


def start(floor, corridors):
    plt.figure(figsize=(6.4, 5))
    fill(floor.outline, "white")
    for polygon in floor.cores:
        fill(polygon, "#a8a8a8")
    for polygon in corridors:
        fill(polygon, "#f3ead7", "none")


def save(name):
    plt.gca().set_aspect("equal")
    plt.axis("off")
    plt.savefig(Path(__file__).with_name(f"{name}.png"), dpi=110, bbox_inches="tight")


def main():
    example = files("qbiq_dagster") / "examples/tower.geojson"
    search = Search(*floor_and_brief(example, {"spaces": SHARED, "teams": TEAMS}, None))
    floor, site, programme, model = search.floor, site_of(search.floor), programme_of(search), packaged_model()
    schemes = {number: scheme for number in range(30) if (scheme := partition(search, number))}
    likeliest = sorted(screened(search, [each.summary for each in schemes.values()], model), key=lambda each: each.loss)
    scored = min((score(search, schemes[each.scheme], model) for each in likeliest[:8]), key=lambda s: s.summary.loss)
    scheme, assembly = scored.scheme, scored.assembly

    start(floor, [scheme.corridors])
    for number, subplan in enumerate(scheme.subplans):
        fill(subplan.polygon, plt.cm.Pastel2(number % 6))
    save("1-partition")

    start(floor, [scheme.corridors])
    frontage, standing = Frontage(site, scheme), [each for row in assembly.candidates for each in row]
    for subplan, candidate in zip(scheme.subplans, assembly.candidates, strict=True):
        for each, (left, right) in zip(candidate, unrefined(frontage.strips, candidate), strict=True):
            site_taken = subplan.frame.rectangle(Box(left, each.near_m, right, each.far_m))
            space(site_taken.intersection(subplan.polygon), programme.requirements[each.required].standard)
    board = Board(site, frontage, programme, assembly.anchors, search.random(0, 0), standing)
    board.anneal()
    for name, seats in zip(TEAMS, board.plan.seats, strict=False):
        bays = board.ground.places[np.flatnonzero(seats)]
        plt.plot([bays["x0"], bays["x1"]], [bays["y0"], bays["y1"]], color=COLOURS[name], linewidth=7, alpha=0.55)
    save("2-score")

    layout = optimise(search, scored).layout
    start(floor, layout.corridors)
    for each in layout.spare:
        fill(each.polygon, "#f1f1f6", "#bbbbbb")
    for each in layout.spaces:
        space(each.polygon, SPACES[each.type])
    for piece, polygon in zip(layout.pieces, layout.footprints, strict=True):
        fill(polygon, COLOURS.get(piece.team, "#c9bfae"), "none")
    save("3-optimise")


if __name__ == "__main__":
    main()
