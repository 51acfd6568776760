"""Colours, line weights and CAD layers."""

from typing import NamedTuple

from qbiq_dagster.model.catalogue import SPACES

INK = "#22282e"
SOFT_INK = "#5b646c"
PAPER = "#ffffff"


class Style(NamedTuple):
    layer: str  # as the AIA's CAD layer guidelines name it
    fill: str | None = None
    stroke: str | None = None
    weight_mm: float = 0.0  # on paper
    dashed: bool = False
    key: str = ""  # what the legend calls it


def mixed(colour: str, other: str, share: float) -> str:
    """The colour, with this share of the other in it."""
    channels = zip(bytes.fromhex(colour[1:7]), bytes.fromhex(other[1:7]))
    return "#" + bytes(round(one + share * (two - one)) for one, two in channels).hex()


def _use(fill: str, key: str) -> Style:
    return Style("A-AREA", fill, key=key)


OPEN_PLAN = Style("A-FLOR-OTLN", "#f1f1ed", key="Open plan")
CORRIDOR = Style("A-AREA-CIRC", PAPER, "#d9d5c9", 0.09, key="Corridor")
PURPOSES = {
    "office": _use("#c9dbea", "Offices"),
    "meeting": _use("#cde0c8", "Meeting"),
    "quiet": _use("#dfd4e8", "Focus and calls"),
    "social": _use("#f8e8bd", "Pantry and lounge"),
    "reception": _use("#f2cfc0", "Reception"),
    "support": _use("#cfdfdf", "Support"),
    "team": _use("#f3efe6", "Team rooms"),
}
USE_OF_TYPE = {name: PURPOSES[each.purpose] for name, each in SPACES.items()}
SPARE = Style("A-AREA-SPAR", "#fdfdf8", "#8a9a7b", 0.13, dashed=True, key="Spare floor")
SPARE_HATCH = Style("A-AREA-PATT", None, "#d5dccb", 0.13)

TEAM_LAYER, TEAM_LABELS = "A-AREA-TEAM", "A-AREA-TEAM-IDEN"
# Stronger than the colours of uses. Neighbours in the list differ in lightness as well as in hue.
TEAM_COLOURS = (
    *("#2a78c2", "#e2762b", "#2f9a68", "#9558b8", "#d2455a", "#14a3b4"),
    *("#b8930c", "#d666a8", "#4b56b0", "#7f9a2e", "#8d6548", "#5d7887"),
)

CORE = Style("A-FLOR-CORE-EXST", "#dcdddf", key="Core, not planned")
STAIR = Style("A-FLOR-STRS-EXST", "#f4f4f5", SOFT_INK, 0.18)
LIFT = STAIR._replace(layer="A-FLOR-EVTR-EXST")
STRUCTURE = Style("A-WALL-EXST", INK, INK, 0.35, key="Existing wall, column")
COLUMN = STRUCTURE._replace(layer="S-COLS-EXST")
WINDOW = Style("A-GLAZ-EXST", "#edf6fb", INK, 0.18, key="Window")
PANE = Style("A-GLAZ-EXST", None, "#4f93b8", 0.25)
SOLID = Style("A-WALL", "#3f474f", "#3f474f", 0.18, key="Solid partition")
GLAZED = Style("A-GLAZ", "#bfe2f5", "#2a739c", 0.18, key="Glazed partition")
LEAF = Style("A-DOOR", None, "#3f474f", 0.18)
SWING = Style("A-DOOR", None, "#7d868e", 0.09)
WAY_IN = Style("A-ANNO-SYMB", "#b4532f", key="Entrance")
WAY_OUT = Style("A-ANNO-SYMB", "#2d7d52", key="Exit")
CORE_DOOR = Style("A-ANNO-SYMB", "#8b9299", key="Door in the core")

DESK = Style("A-FURN", "#e3d3b8", "#59626a", 0.13)
DISTANT_DESK = Style("A-FURN", "#c9ad7f")
DISTANT_FURNITURE = Style("A-FURN", "#ffffffb0")
FAINT_FURNITURE = Style("A-FURN", "#d9dbd9")
TOP = Style("A-FURN", PAPER, "#59626a", 0.13)
SEAT = Style("A-FURN", "#e4e7e9", "#59626a", 0.09)
BACK = Style("A-FURN", "#9ba5ad", "#59626a", 0.09)
DETAIL = Style("A-FURN", None, "#7d868e", 0.09)
DEVICE = Style("A-FURN", "#59626a")
KEYBOARD = Style("A-FURN", "#f8f4ec")
PLANT = Style("A-FURN", "#a9c69f", "#5f8457", 0.09)

ROUTE = Style("A-ANNO-EGRS", None, "#c8372d", 0.5, dashed=True, key="Longest walk to an exit")
ESCAPE_CORRIDOR = Style("A-AREA-CIRC", "#cfe8d6", key="Corridor")
FAINT_WALL = Style("A-WALL", "#7d868e")
ROUTE_END = Style("A-ANNO-EGRS", "#c8372d")
DAYLIGHT_REACH = Style("A-ANNO-DAYL", "#ffd84d24", "#c99700", 0.25, dashed=True, key="Within reach of a window")
DAYLIT = Style("A-ANNO-DAYL", "#ffc21a", "#8a6800", 0.13, key="Open-plan desk in daylight")
UNLIT = Style("A-ANNO-DAYL", "#4b5a78", "#2b3446", 0.13, key="Open-plan desk without daylight")

DIMENSION = Style("A-ANNO-DIMS", None, SOFT_INK, 0.13)
BAR = Style("A-ANNO-LEGN", INK, INK, 0.13)
FRAME = Style("A-ANNO-LEGN", PAPER, SOFT_INK, 0.13)
SUBPLANS = tuple(style._replace(stroke=SOFT_INK, weight_mm=0.18) for style in PURPOSES.values())
