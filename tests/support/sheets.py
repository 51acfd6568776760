"""Draws a floor as a leasing sheet, and measures a reading of one against the floor that it was drawn from."""

import io
from dataclasses import dataclass

import numpy as np
import shapely
from matplotlib import rc_context
from matplotlib.figure import Figure
from PIL import Image, ImageFilter
from shapely import LineString, affinity
from shapely.plotting import patch_from_polygon

PAPERS = {"A4": (297, 210), "A3": (420, 297), "A1": (841, 594)}
RATIOS = (50, 75, 100, 125, 150, 200, 250, 300, 400, 500, 600, 750)


@dataclass(frozen=True)
class Style:
    walls: str = "filled"  # or outlined, hatched, grey
    paper: str = "A3"
    turn: float = 0  # of the plan on the page, in degrees
    pen: float = 1  # times the usual line weights
    font: str = "DejaVu Sans"
    bar: str | None = "m"  # or ft
    bar_times: float = 1  # how wrong the bar is
    note: str = ""  # in the title block; {ratio} is the true one
    dimensions: bool = False
    frame: bool = True
    labels: bool = True
    text_as_outlines: bool = False
    dpi: int = 200
    skew: float = 0  # of a scan
    noise: float = 0
    ratio: int | None = None


def draw_sheet(path, *floors, **style):
    """The floors side by side, in the format that the name ends in; .scan.pdf holds a picture. Gives the ratio."""
    style = Style(**style)
    width, height = PAPERS[style.paper]
    figure = Figure((width / 25.4, height / 25.4))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(0, height))
    axes.axis("off")
    pen = _Pen(axes, style)
    room = np.array([(width - 110) / len(floors), height - 70])
    bounds = [np.reshape(affinity.rotate(each.outline, style.turn, (0, 0)).bounds, (2, 2)) for each in floors]
    fits = max(((high - low + 2) * 1000 / room).max() for low, high in bounds)
    ratio = style.ratio or next(each for each in RATIOS if each >= fits)
    for number, (floor, box) in enumerate(zip(floors, bounds)):
        shift = (25 + room[0] * (number + 0.5), 42 + room[1] / 2) - box.mean(axis=0) * 1000 / ratio
        pen.place = lambda shape, shift=shift: shapely.transform(
            affinity.rotate(shape, style.turn, (0, 0)), lambda points: points * 1000 / ratio + shift
        )
        _plan(pen, floor)
    pen.place = lambda shape: shape
    _margins(pen, width, height, ratio)
    _save(figure, path, style)
    return ratio


class _Pen:
    def __init__(self, axes, style):
        self.axes, self.style, self.place = axes, style, None

    def line(self, shape, weight=0.25):
        for part in shapely.get_parts(self.place(shape)):
            if not part.is_empty:
                self.axes.plot(*part.xy, color="black", linewidth=weight * self.style.pen, solid_capstyle="butt")

    def area(self, shape, **look):
        for part in shapely.get_parts(self.place(shapely.orient_polygons(shape))):
            if part.area:
                self.axes.add_artist(patch_from_polygon(part, **look)).set_zorder(1 + 2 * (look["linewidth"] > 0))

    def solid(self, shape):
        face = {"filled": "#222222", "grey": "#999999"}.get(self.style.walls, "none")
        hatch = "//////" * (self.style.walls == "hatched")
        self.area(shape, facecolor=face, edgecolor="#111111", linewidth=0.45 * self.style.pen, hatch=hatch)

    def text(self, point, words, size, **look):
        x, y = self.place(shapely.Point(point)).coords[0]
        self.axes.text(x, y, words, size=size, family=self.style.font, **{"ha": "center"} | look)


def _grown(shape, by):
    return shape.buffer(by, join_style="mitre", cap_style="flat")


def _plan(pen, floor):
    cores = shapely.union_all(floor.cores)
    facade = _grown(floor.outline, 0.35).difference(floor.outline)
    glass = _grown(shapely.union_all(floor.windows), 0.4).intersection(facade) if floor.windows else facade
    walls = [facade.difference(glass), *floor.walls, *(core.difference(_grown(core, -0.25)) for core in floor.cores)]
    if pen.style.walls == "filled":
        pen.area(floor.free, facecolor="#dce8f4", linewidth=0)
    openings, rooms = [], shapely.Polygon()
    for doors, use in ((floor.entrances, "LIFTS"), (floor.exits, "stair"), (floor.core_doors, "WC")):
        for door in doors:
            at, half = _from_door(floor, door), 0.9 if use == "LIFTS" else 0.5
            openings.append(at(shapely.box(-half, -0.05, half, 0.4)))
            for side in (1, -1)[: 1 + (use == "LIFTS")]:
                leaf, turns = min(2 * half, 1.0) * (0.9 if use == "LIFTS" else 1), np.linspace(0, np.pi / 2, 12)
                arc = np.column_stack([side * (half - leaf * np.sin(turns)), leaf * np.cos(turns)])
                pen.line(at(LineString([(side * half, 0), *arc])))
            if door.distance(cores) < 0.1:
                room = _room(pen, at, use, min(floor.cores, key=door.distance), rooms)
                rooms = rooms.union(room)
                walls.append(_grown(room, 0.2).difference(rooms).intersection(cores))
    openings = shapely.union_all(openings)
    for offset in (0, 0.175, 0.35):
        pen.line(_grown(floor.outline, offset).boundary.intersection(_grown(glass, 0.001)).difference(openings), 0.3)
    pen.solid(shapely.union_all(walls).difference(openings))
    for column in floor.columns:
        pen.solid(column)
    if pen.style.dimensions:
        _dimensions(pen, *floor.outline.bounds)


def _from_door(floor, door):
    """Places a shape that is drawn with the door at its origin, and y running away from the free floor."""
    ring = min(shapely.get_parts(floor.free.boundary), key=door.distance)
    along = np.subtract(*(ring.interpolate((ring.project(door) + by) % ring.length).coords[0] for by in (0.1, -0.1)))
    x, y = along / np.hypot(*along)
    if floor.free.contains(shapely.Point(door.x - 0.2 * y, door.y + 0.2 * x)):
        x, y = -x, -y
    return lambda shape: affinity.affine_transform(shape, (x, -y, y, x, door.x, door.y))


def _room(pen, at, use, core, taken):
    """Draws what is behind a door in a core, and gives its room."""
    inside = _grown(core, -0.25)
    room = at(shapely.box(-1.3, 0, 1.3, 5.2)).intersection(inside).difference(_grown(taken, 0.2))
    if use == "stair":
        treads = [LineString([(-1.3, depth), (1.3, depth)]) for depth in 1.5 + 0.28 * np.arange(11)]
        for line in (*treads, LineString([(0, 1.5), (0, 4.3)])):
            pen.line(at(line).intersection(core.difference(taken)))
    elif pen.style.labels and room.area:
        pen.text(room.centroid.coords[0], use, 4, va="center")
    for x, y in ((-3.8, 0.4), (-3.8, 2.8), (1.7, 0.4), (1.7, 2.8)) * (use == "LIFTS"):
        if inside.contains(car := at(shapely.box(x, y, x + 2.1, y + 2.1))):
            pen.line(car.exterior, 0.5)
            pen.line(shapely.MultiLineString([car.exterior.coords[0:3:2], car.exterior.coords[1:4:2]]))
    return room


def _dimensions(pen, west, south, east, north):
    for start, stop, aside in (((west, north), (east, north), (0, 1)), ((west, south), (west, north), (-1, 0))):
        ends, aside = np.array([start, stop]), np.array(aside)
        pen.line(LineString(ends + 2 * aside))
        for end in ends:
            pen.line(LineString([end + 0.7 * aside, end + 2.3 * aside]))
            pen.line(LineString([end + 2 * aside - 0.2, end + 2 * aside + 0.2]), 0.6)
        words, turn = f"{1000 * np.hypot(*(ends[1] - ends[0])):.0f}", pen.style.turn - 90 * aside[0]
        pen.text(ends.mean(axis=0) + 2.2 * aside, words, 7, rotation=turn, rotation_mode="anchor", va="baseline")


def _margins(pen, width, height, ratio):
    style, left = pen.style, width - 59
    if style.frame:
        pen.line(shapely.box(8.4, 9, width - 8.4, height - 9).exterior, 0.8)
        pen.line(LineString([(left - 4, 9), (left - 4, height - 9)]), 0.8)
    pen.text((left, height - 30), "Level 4", 14, ha="left")
    pen.text((left, height - 48), "Office to let\nNot for construction", 8, ha="left")
    pen.text((left, 18), style.note.format(ratio=ratio), 8, ha="left")
    pen.text((left + 21, height - 80), "N", 6)
    pen.line(shapely.Point(left + 21, height - 89).buffer(5).exterior)
    if style.bar:
        step, metres = (5, 5) if style.bar == "m" else (20, 20 * 0.3048)
        length = metres * 1000 / ratio * style.bar_times
        for number, face in enumerate(("black", "white")):
            block = shapely.box(21 + number * length, 18, 21 + (number + 1) * length, 19.5)
            pen.area(block, facecolor=face, edgecolor="black", linewidth=0.4)
        for number, words in enumerate(("0", f"{step}", f"{2 * step} {style.bar}")):
            pen.text((21 + number * length, 20.7), words, 7)


def _save(figure, path, style):
    if path.suffix in (".pdf", ".svg") and not path.name.endswith(".scan.pdf"):
        with rc_context({"svg.fonttype": "path" if style.text_as_outlines else "none"}):
            return figure.savefig(path)
    figure.savefig(raw := io.BytesIO(), format="rgba", dpi=style.dpi)
    size = (figure.get_size_inches() * style.dpi).astype(int)
    picture = Image.frombuffer("RGBA", tuple(size), raw.getbuffer()).convert("RGB")
    if style.skew or style.noise:
        picture = picture.convert("L").rotate(style.skew, Image.Resampling.BICUBIC, fillcolor=255)
        tones = np.asarray(picture.filter(ImageFilter.GaussianBlur(0.6)), dtype=np.float32) * 0.93
        tones += style.noise * np.random.default_rng(0).standard_normal(tones.shape, dtype=np.float32)
        picture = Image.fromarray(tones.clip(0, 255).astype(np.uint8))
    options = {".png": {"dpi": (style.dpi,) * 2}, ".jpg": {"quality": 60}, ".pdf": {"resolution": style.dpi}}
    return picture.save(path, **options[path.suffix])


def likeness(read, true, turn=0.0):
    """The overlap of the free floors, and the shares of columns, stair doors and entrances that were found."""
    start, target = (np.array(each.free.centroid.coords[0]) for each in (read, true))

    def moved(shape):
        return affinity.translate(affinity.rotate(shape, -turn, tuple(start)), *(target - start))

    def found(wanted, among, within):
        among = shapely.union_all([moved(each.centroid) for each in among if each not in read.assumed])
        return float(np.mean([among.dwithin(each.centroid, within) for each in wanted])) if wanted else 1.0

    free = moved(read.free).buffer(0)
    return {
        "overlap": free.intersection(true.free).area / free.union(true.free).area,
        "columns": found(true.columns, read.columns, 0.4),
        "stair doors": found(true.exits, read.ways_out, 1.0),
        "entrance": found(true.entrances, read.entrances, 1.0),
    }


def meets_target(figures):
    return (
        figures["overlap"] >= 0.95 and figures["columns"] >= 0.9 and figures["stair doors"] == figures["entrance"] == 1
    )
