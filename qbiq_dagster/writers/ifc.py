"""One alternative as an IFC4 model, in metres on the origin of the drawing that the floor came from."""

from collections.abc import Iterable, Mapping, Sequence
from math import atan2, cos, sin
from typing import Any

import ifcopenshell
import ifcopenshell.guid
import numpy as np
import shapely
from shapely import LineString, Point, Polygon

from qbiq_dagster.geometry.shapes import polygons_of
from qbiq_dagster.model.catalogue import SPACES
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.layout import Piece
from qbiq_dagster.model.results import Entry
from qbiq_dagster.model.standards import PARTITION_M
from qbiq_dagster.writers.drawing import style
from qbiq_dagster.writers.drawing.marks import DoorMark
from qbiq_dagster.writers.drawing.plan import Drawing, wall_bodies
from qbiq_dagster.writers.drawing.shell import CORE_WALL_M, OPENING_M, OUTER_WALL_M, on_edge
from qbiq_dagster.writers.drawing.style import Style
from qbiq_dagster.writers.drawing.symbols import Symbol, symbol_of
from qbiq_dagster.writers.drawing.teams import TeamLook
from qbiq_dagster.writers.drawing.work import GLASS_LOOKS, REMOVED, STATUS
from qbiq_dagster.writers.letterhead import Letterhead
from qbiq_dagster.writers.names import counted, legible, piece_name, space_names
from qbiq_dagster.writers.solids.furniture import furniture_prisms
from qbiq_dagster.writers.solids.prisms import CEILING_M, DOOR_HEIGHT_M, LEAF_M, SLAB_M
from qbiq_dagster.writers.units import Units

# Not the Reference View, in which an opening is no longer cut from its wall.
VIEW = "ViewDefinition [DesignTransferView_V1.0]"
FURNITURE = {  # IFC's name for each type of piece where it has one
    "desk": "DESK",
    "sofa": "SOFA",
    "cabinet": "FILECABINET",
    "shelving": "SHELF",
    **dict.fromkeys(("task_chair", "meeting_chair", "cafe_chair", "stool", "armchair", "lounge_chair"), "CHAIR"),
    **dict.fromkeys(("table", "round_table", "high_table", "coffee_table", "worktop"), "TABLE"),
}


def ifc(floor: Floor, entry: Entry, drawing: Drawing, units: Units, head: Letterhead) -> bytes:
    alternative = entry.alternative
    model = _Model(floor, f"{head.title}, alternative {entry.number}", head)
    names = space_names(alternative.layout)

    model.element("IfcSlab", "Floor", floor.outline, style.OPEN_PLAN, -SLAB_M, 0, PredefinedType="FLOOR")
    _add_shell(model, floor, drawing)
    if alternative.work:
        for its_look, bodies in (each for each in (*drawing.walls, *drawing.fills) if each.style in STATUS):
            model.partitions_by_status(its_look, bodies)
    else:
        for partition, body in zip(alternative.partitions, wall_bodies(alternative.partitions, drawing.doors)):
            model.partition(body, partition.glazed)
    for door in drawing.doors:
        model.door(door, names[door.space].tag, SPACES[alternative.layout.spaces[door.space].type].glazed)
    members = model.furnish(drawing.pieces, drawing.teams, units)

    spaces = [
        model.space(name.tag, legible(space.label), space.type, space.polygon, style.USE_OF_TYPE[space.type])
        for space, name in zip(alternative.layout.spaces, names)
    ]
    for team, look in drawing.teams.items():
        rooms = [made for made, space in zip(spaces, alternative.layout.spaces) if space.team == team]
        model.team(look, [*members.get(team, ()), *rooms])
    for number, spare in enumerate(alternative.layout.spare, 1):
        label = f"Spare floor, for {counted(spare.desks, 'desk')}"
        spaces.append(model.space(f"SP{number}", label, "spare", spare.polygon, style.SPARE))
    for number, corridor in enumerate(polygons_of(shapely.union_all(alternative.layout.corridors)), 1):
        spaces.append(model.space(f"CO{number}", "Corridor", "corridor", corridor, style.CORRIDOR))
    return model.finish(spaces).encode()


def _add_shell(model: "_Model", floor: Floor, drawing: Drawing) -> None:
    """What stands already. Guesses are not written as windows or doors, which any reader would take for facts."""
    glazing = ("IfcWall", "Outer wall, not surveyed") if floor.glass_assumed else ("IfcCurtainWall", "Existing glazing")
    existing = {
        style.CORE: ("IfcBuildingElementProxy", "Core"),
        style.STRUCTURE: ("IfcWall", "Existing wall"),
        style.COLUMN: ("IfcColumn", "Column"),
        style.WINDOW: glazing,
    }
    kept = shapely.union_all(floor.walls)
    # Where a core stands on the facade, the outer wall is its wall.
    doubled = shapely.union_all(floor.cores).intersection(floor.outline.boundary.buffer(CORE_WALL_M + 0.001))
    for look, geometry in (*drawing.shell.under, *drawing.shell.over):
        if look == style.STRUCTURE:
            for part in polygons_of(geometry.intersection(kept)):
                model.element("IfcWall", "Existing structure", part, style.CORE)
            geometry = geometry.difference(kept).difference(doubled)
        for part in polygons_of(geometry) if look in existing else ():
            model.element(*existing[look], part, style.GLAZED if look == style.WINDOW else style.CORE)
    names = dict.fromkeys(floor.core_doors, "Core door") | dict.fromkeys(floor.exits, "Exit")
    names |= dict.fromkeys(floor.entrances, "Entrance") | dict.fromkeys(floor.lift_doors, "Lift door")
    for point, name in names.items():
        if point not in floor.assumed:
            model.existing_door(floor, point, name)


class _Model:
    def __init__(self, floor: Floor, name: str, head: Letterhead) -> None:
        self.file = ifcopenshell.file(schema="IFC4")
        self.file.header.file_description.description = (VIEW,)
        self.file.header.file_name.organization = (head.firm,)
        self.make: Any = self.file.create_entity
        self.elements: list[Any] = []
        self.styles: dict[Style, Any] = {}
        self.corner = np.array(floor.outline.bounds[:2])  # shapes are stored near it, for viewers with short floats
        self.up = self.make("IfcDirection", (0.0, 0.0, 1.0))
        self.level = self.axes()
        context = self.make("IfcGeometricRepresentationContext", None, "Model", 3, 1e-5, self.level)
        self.body = self.make(
            "IfcGeometricRepresentationSubContext",
            ContextIdentifier="Body",
            ContextType="Model",
            ParentContext=context,
            TargetView="MODEL_VIEW",
        )
        measures = {"LENGTHUNIT": "METRE", "AREAUNIT": "SQUARE_METRE", "PLANEANGLEUNIT": "RADIAN"}
        si_units = [self.make("IfcSIUnit", UnitType=kind, Name=unit) for kind, unit in measures.items()]
        whole = self.rooted(
            "IfcProject",
            name,
            Description="; ".join((*head.lines, *head.notes)),
            RepresentationContexts=[context],
            UnitsInContext=self.make("IfcUnitAssignment", si_units),
        )
        self.placement = None
        x, y = self.corner + np.array(floor.source.origin) * floor.source.metres_per_unit
        for kind, its_name, axes in (
            ("IfcSite", "Site", self.level),
            ("IfcBuilding", "Building", self.level),
            ("IfcBuildingStorey", legible(floor.name), self.axes(x, y)),
        ):
            self.placement = self.placed(axes)
            part = self.rooted(kind, its_name, ObjectPlacement=self.placement, CompositionType="ELEMENT")
            self.rooted("IfcRelAggregates", RelatingObject=whole, RelatedObjects=[part])
            whole = part
        self.storey = whole

    def finish(self, spaces: Sequence[Any]) -> str:
        if spaces:
            self.rooted("IfcRelAggregates", RelatingObject=self.storey, RelatedObjects=spaces)
        self.rooted("IfcRelContainedInSpatialStructure", RelatedElements=self.elements, RelatingStructure=self.storey)
        return self.file.to_string()

    def rooted(self, kind: str, name: str | None = None, **attributes: Any) -> Any:
        return self.make(kind, GlobalId=ifcopenshell.guid.new(), Name=name and name[:255], **attributes)

    def axes(self, x: float = 0.0, y: float = 0.0, z: float = 0.0, angle: float | None = None) -> Any:
        at = self.make("IfcCartesianPoint", (float(x), float(y), float(z)))
        if angle is None:
            return self.make("IfcAxis2Placement3D", at)
        return self.make("IfcAxis2Placement3D", at, self.up, self.make("IfcDirection", (cos(angle), sin(angle), 0.0)))

    def placed(self, axes: Any) -> Any:
        return self.make("IfcLocalPlacement", self.placement, axes)

    def solid(self, polygon: Polygon, low: float, high: float, look: Style | None) -> Any:
        outer, *holes = map(self._curve, shapely.get_rings(shapely.simplify(polygon, 1e-4)))
        if holes:
            profile = self.make("IfcArbitraryProfileDefWithVoids", "AREA", None, outer, holes)
        else:
            profile = self.make("IfcArbitraryClosedProfileDef", "AREA", None, outer)
        solid = self.make("IfcExtrudedAreaSolid", profile, self.axes(z=low), self.up, high - low)
        if look is not None:
            self.make("IfcStyledItem", solid, [self._surface(look)])
        return solid

    def _curve(self, ring: LineString) -> Any:
        points = [self.make("IfcCartesianPoint", point) for point in shapely.get_coordinates(ring)[:-1].tolist()]
        return self.make("IfcPolyline", [*points, points[0]])

    def _surface(self, look: Style) -> Any:
        if look not in self.styles:
            colour = self.make("IfcColourRgb", None, *(part / 255 for part in bytes.fromhex((look.fill or "")[1:])))
            shading = self.make("IfcSurfaceStyleShading", colour, 0.6 if look in GLASS_LOOKS else 0.0)
            self.styles[look] = self.make("IfcSurfaceStyle", None, "BOTH", [shading])
        return self.styles[look]

    def shape(self, items: Iterable[Any], kind: str = "SweptSolid") -> Any:
        return self.make("IfcShapeRepresentation", self.body, "Body", kind, list(items))

    def product(self, kind: str, name: str, shape: Any, axes: Any, **attributes: Any) -> Any:
        definition = self.make("IfcProductDefinitionShape", None, None, [shape])
        return self.rooted(kind, name, ObjectPlacement=self.placed(axes), Representation=definition, **attributes)

    def prism(self, geometry: Any, look: Style | None, low: float, high: float) -> Any:
        local = shapely.transform(geometry, lambda points: points - self.corner)
        return self.shape(self.solid(part, low, high, look) for part in polygons_of(local))

    def element(
        self, kind: str, name: str, geometry: Any, look: Style, low: float = 0, high: float = CEILING_M, **more: Any
    ) -> Any:
        self.elements.append(self.product(kind, name, self.prism(geometry, look, low, high), self.level, **more))
        return self.elements[-1]

    def partition(self, body: Polygon, glazed: bool, name: str | None = None) -> Any:
        name = name or (style.GLAZED if glazed else style.SOLID).key
        return self.element("IfcWall", name, body, style.GLAZED if glazed else style.TOP, PredefinedType="PARTITIONING")

    def partitions_by_status(self, look: Style, bodies: Sequence[Polygon]) -> None:
        """One that is to go is only as high as a skirting, so that no viewer shows it standing."""
        high = SLAB_M / 2 if look == REMOVED else CEILING_M
        walls = [
            self.element("IfcWall", look.key, body, look, 0, high, PredefinedType="PARTITIONING") for body in bodies
        ]
        status = self.make("IfcPropertyEnumeratedValue", "Status", None, [self.make("IfcLabel", STATUS[look])])
        common = self.rooted("IfcPropertySet", "Pset_WallCommon", HasProperties=[status])
        self.rooted("IfcRelDefinesByProperties", RelatedObjects=walls, RelatingPropertyDefinition=common)

    def door(self, door: DoorMark, tag: str, glazed: bool) -> None:
        """The partitions stop at a door, so it gets a short wall of its own to stand in."""
        # An IFC door opens toward its own y axis. Looking that way, a left-hand door has its hinge on the left.
        is_left = door.opens_anticlockwise
        line = LineString(door[:2] if is_left else door[1::-1])
        wall = self.partition(line.buffer(PARTITION_M / 2, cap_style="flat"), glazed, "Wall over door")
        name, look = (f"Glass door, {tag}", style.GLAZED) if glazed else (f"Solid door, {tag}", style.BACK)
        self._hang(name, line, wall, PARTITION_M, look, "SINGLE_SWING_LEFT" if is_left else "SINGLE_SWING_RIGHT")

    def existing_door(self, floor: Floor, point: Point, name: str) -> None:
        """A floor gives a door's middle, and nothing of its swing."""
        at, out = on_edge(floor.free, point)
        thickness = OUTER_WALL_M if floor.outline.boundary.dwithin(Point(at), LEAF_M) else CORE_WALL_M
        middle, half = at + out * thickness / 2, out[::-1] * (-1, 1) * OPENING_M / 2
        line = LineString([middle - half, middle + half])
        wall = self.element("IfcWall", "Existing wall", line.buffer(thickness / 2, cap_style="flat"), style.CORE)
        self._hang(name, line, wall, thickness, style.BACK, "NOTDEFINED")

    def _hang(self, name: str, line: LineString, wall: Any, thickness: float, look: Style, operation: str) -> None:
        """A door in an opening of the wall, with its x axis along the line."""
        start, end = shapely.get_coordinates(line) - self.corner
        axes = self.axes(start[0], start[1], 0, atan2(*(end - start)[::-1]))
        void, leaf = (
            self.shape([self.solid(shapely.box(0, -half, line.length, half), 0, DOOR_HEIGHT_M, its_look)])
            for half, its_look in ((thickness, None), (LEAF_M / 2, look))
        )
        opening = self.product("IfcOpeningElement", "Opening", void, axes, PredefinedType="OPENING")
        size = {"OverallHeight": DOOR_HEIGHT_M, "OverallWidth": line.length}
        door = self.product("IfcDoor", name, leaf, axes, PredefinedType="DOOR", OperationType=operation, **size)
        self.elements.append(door)
        self.rooted("IfcRelVoidsElement", RelatingBuildingElement=wall, RelatedOpeningElement=opening)
        self.rooted("IfcRelFillsElement", RelatingOpeningElement=opening, RelatedBuildingElement=door)

    def furnish(self, pieces: Sequence[Piece], teams: Mapping[str, TeamLook], units: Units) -> dict[str, list[Any]]:
        """Pieces of one type, size and team share their shape. Returns each team's."""
        alike: dict[tuple[Symbol, str], list[Piece]] = {}
        for piece in pieces:
            alike.setdefault((symbol_of(piece), piece.team or ""), []).append(piece)
        in_place = self.make("IfcCartesianTransformationOperator3D", LocalOrigin=self.level.Location)
        of_team: dict[str, list[Any]] = {}
        for (symbol, team), group in alike.items():
            name, kind = piece_name(symbol.type), FURNITURE.get(symbol.type, "USERDEFINED")
            solids = (
                self.solid(part, prism.low, prism.high, style.TOP._replace(fill=prism.colour))
                for prism in furniture_prisms(symbol, teams[team].desk.fill if team else None)
                for part in prism.polygons
            )
            source = self.make("IfcRepresentationMap", self.level, self.shape(solids))
            family = self.rooted(
                "IfcFurnitureType",
                f"{name}, {units.size(*symbol.size)}",
                RepresentationMaps=[source],
                ElementType=name,
                AssemblyPlace="FACTORY",
                PredefinedType=kind,
            )
            members = [
                self.product(
                    "IfcFurniture",
                    name,
                    self.shape([self.make("IfcMappedItem", source, in_place)], "MappedRepresentation"),
                    self.axes(piece.x - self.corner[0], piece.y - self.corner[1], 0, piece.angle),
                )
                for piece in group
            ]
            self.rooted("IfcRelDefinesByType", RelatedObjects=members, RelatingType=family)
            self.elements += members
            of_team.setdefault(team, []).extend(members)
        return of_team

    def team(self, look: TeamLook, members: Sequence[Any]) -> None:
        group = self.rooted("IfcGroup", look.name, Description=counted(look.desks, "desk"), ObjectType="Team")
        if members:
            self.rooted("IfcRelAssignsToGroup", RelatedObjects=members, RelatingGroup=group)

    def space(self, tag: str, label: str, use: str, polygon: Polygon, look: Style) -> Any:
        shape = self.prism(polygon, look, 0, CEILING_M)
        about = {"LongName": label[:255], "ObjectType": use, "CompositionType": "ELEMENT", "PredefinedType": "INTERNAL"}
        space = self.product("IfcSpace", tag, shape, self.level, **about)
        area = self.make("IfcQuantityArea", "GrossFloorArea", AreaValue=polygon.area)
        quantities = self.rooted("IfcElementQuantity", "Qto_SpaceBaseQuantities", Quantities=[area])
        self.rooted("IfcRelDefinesByProperties", RelatedObjects=[space], RelatingPropertyDefinition=quantities)
        return space
