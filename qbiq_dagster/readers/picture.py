"""A picture of the floor that was understood, over the linework that it was read from."""

import textwrap
import warnings
from io import BytesIO
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from shapely.plotting import patch_from_polygon

from qbiq_dagster.model.advice import with_flag
from qbiq_dagster.model.floor import Floor

WIDTH_IN, DPI = 14.0, 130
MARGIN_IN, LINE_IN = 0.7, 0.19
AREAS = {"Free floor": "#fdf3d0", "Core": "#7f8ea3b0", "Neighbour": "#d9d9d9c0", "Wall": "#5a3a22", "Column": "#111111"}
WINDOW, SYMBOL, DOUBT = "#0096e6", "#0b5d2a", "#d4148c"
DOORS = {
    "Entrance": ("#d62728", "*", 22),
    "Lift: no way out": ("#7b2fbe", "s", 11),
    "Exit": ("#169c46", "^", 13),
    "Core door": ("#f08c00", "o", 9),
}


def floor_png(floor: Floor, linework: Any) -> bytes:
    places = shapely.multipoints(np.reshape([doubt.place or () for doubt in floor.doubts], (-1, 2)))
    west, south, east, north = floor.outline.union(places).buffer(3).bounds
    headed = [(f"Doubt {number}: ", doubt) for number, doubt in enumerate(floor.doubts, 1)]
    headed += [("• ", finding) for finding in floor.findings if finding not in floor.doubts]
    notes = [
        line
        for head, finding in headed
        for line in textwrap.wrap(with_flag(finding), 165, initial_indent=head, subsequent_indent="  ")
    ]
    plan_in = min(10.0, (WIDTH_IN - 2 * MARGIN_IN) * (north - south) / (east - west))
    below_in = 1.3 + LINE_IN * len(notes)
    height_in = below_in + plan_in + MARGIN_IN
    figure = Figure((WIDTH_IN, height_in), DPI)
    axes = figure.add_axes(
        (MARGIN_IN / WIDTH_IN, below_in / height_in, 1 - 2 * MARGIN_IN / WIDTH_IN, plan_in / height_in)
    )
    axes.set(xlim=(west, east), ylim=(south, north), aspect="equal")
    axes.tick_params(labelsize=9)
    legend = _draw(axes, floor, linework)
    _scale_bar(axes, west, south, east - west)
    areas = f"{floor.outline.area:,.0f} m² inside the outer wall, {floor.free.area:,.0f} m² free"
    axes.set_title(f"{floor.name}: {areas}. Axes in metres.", loc="left", parse_math=False)
    figure.legend(
        handles=legend, loc="upper center", bbox_to_anchor=(0.5, (below_in - 0.3) / height_in), ncols=7, frameon=False
    )
    figure.text(
        MARGIN_IN / WIDTH_IN,
        (below_in - 1.05) / height_in,
        "\n".join(notes),
        va="top",
        size=9.5,
        linespacing=1.4,
        parse_math=False,
    )
    png = BytesIO()
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # letters that the font lacks
        figure.savefig(png, format="png")
    return png.getvalue()


def _draw(axes: Axes, floor: Floor, linework: Any) -> list[Any]:
    legend: list[Any] = axes.plot(*_strokes(linework), color="#8a8a8a", linewidth=0.35, zorder=2, label="Drawing")
    cores = [core for core in floor.cores if core not in floor.neighbours]
    for order, ((label, colour), shapes) in enumerate(
        zip(AREAS.items(), (floor.outline, cores, floor.neighbours, floor.walls, floor.columns))
    ):
        if len(parts := shapely.get_parts(shapes)):
            patch = patch_from_polygon(shapely.multipolygons(parts), facecolor=colour, edgecolor="#222222")
            axes.add_artist(patch).set(linewidth=0.8, zorder=3 if order else 1)
            legend.append(Patch(facecolor=colour, edgecolor="#222222", label=label))
    label, dashes = ("Glazing, assumed", (0, (3, 2))) if floor.glass_assumed else ("Glazing", "solid")
    legend += axes.plot(
        *_strokes(floor.glass),
        color=WINDOW,
        linewidth=2.2,
        zorder=8,
        label=label,
        linestyle=dashes,
        solid_capstyle="butt",
    )
    entrances = [door for door in floor.entrances if door not in floor.lift_doors]
    for (label, (colour, marker, size)), doors in zip(
        DOORS.items(), (entrances, floor.lift_doors, floor.exits, floor.core_doors)
    ):
        for is_assumed, name, face, edge in (
            (False, label, colour, "white"),
            (True, f"{label}, assumed", "white", colour),
        ):
            if shown := [door for door in doors if (door in floor.assumed) == is_assumed]:
                look: dict[str, Any] = {
                    "markerfacecolor": face,
                    "markeredgecolor": edge,
                    "markeredgewidth": 1 + is_assumed,
                }
                legend += axes.plot(
                    *shapely.get_coordinates(shown).T, marker, markersize=size, zorder=9, label=name, **look
                )
    if symbols := floor.stairs + floor.lifts:
        legend += axes.plot(*_strokes(shapely.boundary(symbols)), color=SYMBOL, zorder=8, label="Stair or lift")
    for number, doubt in enumerate(floor.doubts, 1):
        ring = {"boxstyle": "circle", "facecolor": DOUBT, "edgecolor": "white"}
        x, y = doubt.place or (0, 0)
        axes.text(x, y, str(number), color="white", weight="bold", ha="center", va="center", bbox=ring, zorder=11)
    return legend + [Patch(color=DOUBT, label="Doubt")] * bool(floor.doubts)


def _strokes(lines: Any) -> Any:
    """The x and y of all the lines as one, broken by gaps, which draws far faster than many."""
    points, owner = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    return np.insert(points, np.flatnonzero(np.diff(owner)) + 1, np.nan, axis=0).T


def _scale_bar(axes: Axes, west: float, south: float, width_m: float) -> None:
    length = max((step for step in (2, 5, 10, 20, 50, 100) if step <= width_m / 5), default=1)
    x, y = west + 1, south + 0.8
    axes.plot([x, x + length], [y, y], color="black", linewidth=4, solid_capstyle="butt", zorder=10)
    axes.annotate(f"{length} m", (x + length, y), (5, 0), textcoords="offset points", va="center", zorder=10)
