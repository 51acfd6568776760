"""A small floor with four layouts drawn by rule, measured and ranked by the real evaluator."""

import io
from base64 import b64encode
from dataclasses import replace
from math import pi, radians

from PIL import Image
from shapely import LineString, Point, affinity, box

from qbiq_dagster.assess import evaluate, faults, rank
from qbiq_dagster.model.brand import Brand
from qbiq_dagster.model.brief import Brief, SpaceRequest, Team, Wish
from qbiq_dagster.model.finding import Finding
from qbiq_dagster.model.floor import DrawingFrame, Floor
from qbiq_dagster.model.layout import Door, Layout, Piece, Space, Spare

NAME = '=1+1 </script><b>#strong[東京] מגדל & "Co"'
LABELS = {"meeting": "=A1 <i>会議室", "huddle": "Переговорная 50%%d"}
SOURCE = DrawingFrame("mm", 0.001, (250_000.0, -80_000.0))
ODD_TEAM = "=R&D <b>"
WIDTH, DEPTH = 22.0, 14.0
ROOM_WIDTHS = {"office": 3.2, "meeting": 4.6, "huddle": 3.2, "storage": 2.0, "pantry": 4.5}
# Whether the rooms are on the low side, whether they start from the far end, and the benches of four desks.
VARIANTS = ((False, False, 4), (True, False, 3), (False, True, 3), (True, True, 5))


def _furniture(space_type, x, y):
    if space_type == "office":
        return [Piece("desk", x, y + 0.2, 1.4, 0.7, pi, 100), Piece("task_chair", x, y + 0.9, 0.5, 0.5, pi, 100)]
    if space_type == "storage":
        return [Piece("shelving", x, y + 1.7, 1.6, 0.4)]
    along = (-0.7, 0, 0.7) if space_type == "meeting" else (-0.3, 0.3)
    pieces = [Piece("table", x, y + 0.2, 2 * along[-1] + 0.6, 0.8)]
    for side, angle in ((-0.7, 0.0), (0.7, pi)):
        pieces += [Piece("meeting_chair", x + step, y + 0.2 + side, 0.5, 0.5, angle) for step in along]
    return pieces


def _layout(brief, flipped, from_far_end, benches):
    spaces, pieces, left = [], [], WIDTH - sum(ROOM_WIDTHS.values()) if from_far_end else 0.0
    front = DEPTH / 2 + 0.9
    for line, (request, width) in enumerate(zip(brief.spaces, ROOM_WIDTHS.values())):
        standard = request.standard
        doors = (Door(LineString([(left + 0.15, front), (left + 1.05, front)])),) if standard.enclosed else ()
        polygon = box(left, front, left + width, front + 4.2)
        spaces.append(Space(f"space-{line}", request.type, polygon, standard.enclosed, standard.label, line, doors))
        pieces += _furniture(request.type, left + width / 2, front + 2.1)
        left += width
    for desk in range(4 * benches):
        x, side = (2.4 + 4.3 * (desk // 4)), 1 if desk % 2 else -1
        x, y = WIDTH - x if from_far_end else x, 1.6 + 1.4 * (desk // 2 % 2)
        pieces.append(Piece("desk", x + 0.35 * side, y, 1.4, 0.7, side * pi / 2, desk))
        pieces.append(Piece("task_chair", x + 1.05 * side, y, 0.5, 0.5, side * pi / 2, desk))
    layout = Layout((box(0, DEPTH / 2 - 0.9, WIDTH, front),), tuple(spaces), tuple(pieces))
    return _turned(layout, 180, (WIDTH / 2, DEPTH / 2)) if flipped else layout


def _turned(layout, degrees, about):
    def turn(shape):
        return shape and affinity.rotate(shape, degrees, about)

    def turn_piece(piece):
        centre = turn(Point(piece.x, piece.y))
        return piece._replace(x=centre.x, y=centre.y, angle=piece.angle + radians(degrees))

    spaces = tuple(
        replace(
            space,
            polygon=turn(space.polygon),
            doors=tuple(replace(door, opening=turn(door.opening)) for door in space.doors),
        )
        for space in layout.spaces
    )
    spare = tuple(replace(each, polygon=turn(each.polygon)) for each in layout.spare)
    return Layout(tuple(map(turn, layout.corridors)), spaces, tuple(map(turn_piece, layout.pieces)), spare=spare)


def make_team_results():
    """Two layouts for a brief of teams that asks for more desks than either has, with a brand and spare floor."""
    plain = make_results()
    office, *shared = plain.brief.spaces
    brief = replace(
        plain.brief,
        desks=46,
        spaces=(replace(office, team="Sales"), *shared),
        teams=(Team("Sales", 8), Team(ODD_TEAM, 4)),
        wishes=(Wish("apart", "Sales", ODD_TEAM),),
        title="New offices",
        notes="Move in by June.",
        rentable_m2=1.25 * WIDTH * DEPTH,
    )
    layout = _layout(brief, False, False, 3)
    teams = dict.fromkeys(range(8), "Sales") | dict.fromkeys(range(8, 12), ODD_TEAM)
    layout = replace(
        layout,
        spaces=(replace(layout.spaces[0], team="Sales"), *layout.spaces[1:]),
        pieces=tuple(
            each._replace(team=teams.get(each.desk)) if each.type == "desk" else each for each in layout.pieces
        ),
        spare=(Spare(box(14, 0.5, 21, 5.5), 7),),
    )
    layouts = (layout, _turned(layout, 180, (WIDTH / 2, DEPTH / 2)))
    alternatives = [evaluate(plain.floor, brief, each, scheme) for scheme, each in enumerate(layouts)]
    png = io.BytesIO()
    Image.new("RGB", (60, 20), "navy").save(png, "PNG")
    brand = Brand("Firm & <Co>", "=Client", b64encode(png.getvalue()).decode(), "#b5532a", "desk@example.com\nSuite 4")
    return replace(rank(plain.floor, brief, alternatives, count=2), brand=brand, date="2027-01-05", revision=3)


def make_results(degrees=0.0):
    def turn(*shapes):
        return tuple(affinity.rotate(shape, degrees, (0, 0)) for shape in shapes)

    floor = Floor(
        *turn(box(0, 0, WIDTH, DEPTH)),
        columns=turn(box(0, 0, 0.4, 0.4), box(WIDTH - 0.4, DEPTH - 0.4, WIDTH, DEPTH)),
        windows=turn(LineString([(1, 0), (WIDTH - 1, 0)])),
        entrances=turn(Point(0, DEPTH / 2)),
        exits=turn(Point(WIDTH, DEPTH / 2)),
        name=NAME,
        findings=(Finding("assumption", "wall_kept", "A wall 3.048 m long was kept."),),
        source=SOURCE,
    )
    brief = Brief(12, tuple(SpaceRequest(each, 1, label=LABELS.get(each)) for each in ROOM_WIDTHS))
    layouts = [_turned(_layout(brief, *variant), degrees, (0, 0)) for variant in VARIANTS]
    assert [faults(floor, brief, layout) for layout in layouts] == [[]] * len(layouts)
    alternatives = [evaluate(floor, brief, layout, scheme) for scheme, layout in enumerate(layouts)]
    results = rank(floor, brief, alternatives, count=len(layouts))
    assert len(results.entries) == len(layouts)
    return results
