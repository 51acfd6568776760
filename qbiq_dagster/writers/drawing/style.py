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

CORE = Style("A-FLOR-CORE-EXST", "#dcdddf", key="Core, not planned")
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
TOP = Style("A-FURN", PAPER, "#59626a", 0.13)
SEAT = Style("A-FURN", "#e4e7e9", "#59626a", 0.09)
BACK = Style("A-FURN", "#9ba5ad", "#59626a", 0.09)
DETAIL = Style("A-FURN", None, "#7d868e", 0.09)
DEVICE = Style("A-FURN", "#59626a")
KEYBOARD = Style("A-FURN", "#f8f4ec")
PLANT = Style("A-FURN", "#a9c69f", "#5f8457", 0.09)

ROUTE = Style("A-ANNO-EGRS", None, "#c8372d", 0.5, dashed=True, key="Longest walk to an exit")
ROUTE_END = Style("A-ANNO-EGRS", "#c8372d")
DAYLIGHT_REACH = Style("A-ANNO-DAYL", "#ffd84d24", "#c99700", 0.25, dashed=True, key="Within reach of a window")
DAYLIT = Style("A-ANNO-DAYL", "#ffc21a", "#8a6800", 0.13, key="Open-plan desk in daylight")
UNLIT = Style("A-ANNO-DAYL", "#4b5a78", "#2b3446", 0.13, key="Open-plan desk without daylight")

BAR = Style("A-ANNO-LEGN", INK, INK, 0.13)
FRAME = Style("A-ANNO-LEGN", PAPER, SOFT_INK, 0.13)
SUBPLANS = tuple(style._replace(stroke=SOFT_INK, weight_mm=0.18) for style in PURPOSES.values())
