"""The members of record.zip, key by key. Changing what a key means takes a new version, and a migration.

Lengths are in metres, areas in square metres, angles in radians and money in the price book's currency.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

VERSION = 2

XY = tuple[float, float]
Rings = list[list[XY]]  # a polygon's outer ring, then its holes
Range = tuple[float, float, float]  # low, likely, high


class Stored(BaseModel):
    model_config = ConfigDict(from_attributes=True, extra="forbid", defer_build=True)


class Finding(Stored):
    kind: Literal["assumption", "unused", "question", "fault", "missed", "note"]
    code: str
    sentence: str
    ids: list[str] = []
    place: XY | None = None
    setting: str | None = None


class SpaceRequest(Stored):
    type: str
    count: int
    area_m2: float | None
    seats: int | None
    window: Literal["window", "inside", "any"] | None
    label: str | None
    source: str | None = None
    team: str | None = None
    visitors: bool | None = None


class Team(Stored):
    name: str
    desks: int
    enclosed: bool


class Wish(Stored):
    kind: Literal["near", "apart"]
    one: str
    other: str
    source: str | None = None


class Brief(Stored):
    desks: int | None
    spaces: list[SpaceRequest]
    desk_size_m: XY
    max_cost: float | None
    max_weeks: float | None
    findings: list[Finding]
    currency: str | None = None
    title: str | None = None
    notes: str | None = None
    teams: list[Team] = []
    wishes: list[Wish] = []
    module_m: float | None = None
    style: Literal["open", "mixed", "cellular"] | None = None
    rentable_m2: float | None = None


class Brand(Stored):
    firm: str | None = None
    client: str | None = None
    logo: str | None = Field(default=None, description="A PNG, in base64.", pattern="^[A-Za-z0-9+/=]+$")
    colour: str | None = Field(default=None, pattern="^#[0-9a-f]{6}$")
    contact: str | None = None


class Rate(Stored):
    low: float
    likely: float
    high: float
    hours: float


class PriceBook(Stored):
    currency: str
    rates: dict[str, Rate]
    markups: dict[str, float]
    hours_per_week: float
    setup_weeks: float
    handover_weeks: float


class Difference(Stored):
    fate: Literal["added", "removed", "moved", "resized", "retyped", "refurnished"]
    id: str
    type: str
    tag: str
    label: str
    before: Rings | None
    after: Rings | None
    former_tag: str | None


class Totals(Stored):
    seats: int
    desks: int
    cost: float
    weeks: float


class Revision(Stored):
    layout: int = Field(description="The number of the layout that was revised.")
    asked: list[str]
    before: Totals
    differences: dict[int, list[Difference]] = Field(description="By the number of each new layout.")
    issued: dict[str, int] = Field(description="The highest number ever given to a space, a desk and each kind of tag.")


class Job(Stored):
    """job.json: the inputs as they were understood, and what was said of the outcome."""

    floor: dict[str, Any] = Field(description="A floor file.")
    brief: Brief
    asked: int = Field(description="How many alternatives.")
    seed: int | None
    weights: dict[str, float]
    prices: PriceBook
    brand: Brand = Field(default_factory=lambda: Brand())
    date: str | None = Field(default=None, pattern=r"^\d{4}-\d\d-\d\d$")
    revision: int = 1
    changes: Revision | None = None
    escape_rules: Literal["ibc", "ibc-unsprinklered", "adb"]
    notes: list[Finding]


class Door(Stored):
    opening: tuple[XY, XY] = Field(description="From its hinge.")
    swing: Literal["in", "out"]


class Space(Stored):
    id: str
    tag: str
    type: str
    label: str
    enclosed: bool
    request: int | None = Field(description="The line of the brief's spaces that it answers, from 0.")
    polygon: Rings
    doors: list[Door]
    team: str | None = None
    visitors: bool = False


class Pieces(Stored):
    """A list for each key, with an entry for each piece of furniture."""

    type: list[str]
    x: list[float]
    y: list[float]
    width: list[float]
    depth: list[float]
    angle: list[float]
    desk: list[int | None]
    team: list[str | None]


class Spare(Stored):
    polygon: Rings
    desks: int


class Wall(Stored):
    start: XY
    end: XY
    glazed: bool
    thickness: float


class Work(Stored):
    kept: list[Wall]
    removed: list[Wall]
    new: list[Wall]
    doors_widened: list[XY]


class Plan(Stored):
    corridors: list[Rings]
    spaces: list[Space]
    pieces: Pieces
    pins: list[str] = []
    spare: list[Spare] = []
    screens: list[Wall] = []


class Figures(Stored):
    gross_m2: float
    free_m2: float
    desks: int
    offices: int
    seats: int
    meeting_rooms: int
    meeting_seats: int
    other_seats: int
    m2_per_seat: float | None
    utilisation: float
    efficiency: float
    daylight: float
    privacy: float
    meeting_seats_per_desk: float | None
    pantry_walk_m: float | None
    meeting_walk_m: float | None
    glass_assumed: bool


class Partition(Stored):
    start: XY
    end: XY
    glazed: bool


class Measures(Stored):
    scheme: int
    figures: Figures
    design: dict[str, int | float | None]
    quantities: dict[str, float]
    partitions: list[Partition]
    space_seats: list[int]
    open_desks: list[int]
    daylit_desks: list[int]
    worst_route: list[XY] | None
    work: Work | None = None
    organisation: dict[str, int | float | None] | None = None


class CostLine(Stored):
    item: str
    quantity: float
    amount: Range


class Cost(Stored):
    lines: list[CostLine]
    subtotal: Range
    markups: dict[str, Range]
    total: Range
    by_layout: Range
    per_m2: Range
    per_seat: Range | None


class Phase(Stored):
    label: str
    start_week: float
    weeks: float
    hours: float
    crew: int


class BuildTime(Stored):
    phases: list[Phase]
    weeks: float


class EscapeCheck(Stored):
    rule: str
    label: str
    value: float | None
    limit: float
    unit: Literal["m", "count"]
    bound: Literal["most", "least"]
    fault: Literal["layout", "building"] | None
    doubt: str | None = None


class Verdict(Stored):
    people: int
    checks: list[EscapeCheck]
    not_checked: list[str] = []


class BriefLine(Stored):
    kind: str
    label: str
    asked: int | float | None
    placed: int | float
    met: bool
    doubt: str | None = None
    team: str | None = None


class Quote(Stored):
    number: int
    cost: Cost
    build_time: BuildTime
    escape: Verdict
    unsprinklered: Verdict
    brief_lines: list[BriefLine]
    tier: int
    scores: dict[str, float]
    score: float
    pareto: bool
    trade: str
    name: str = ""


class Alternative(Stored):
    """N.json: the furnished plan of the alternative ranked N, and its figures as they were quoted."""

    plan: Plan
    measures: Measures
    quote: Quote
    brief: Brief | None = Field(default=None, description="Its own, where that is not the job's.")


class FitOut(Stored):
    """fit-out.json, if the floor has one: what is built, and its figures and faults as it stands."""

    plan: Plan
    walls: list[Wall]
    doorways: list[tuple[XY, XY]]
    fixed: bool
    measured: Plan | None = Field(description="With the corridors that were inferred.")
    measures: Measures | None
    faults: list[Finding]
