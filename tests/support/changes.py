"""Changes that a client might ask for, drawn at random."""

import numpy as np

from qbiq_dagster.model.catalogue import OPEN_OFFICE, SPACES

KINDS = ("swap", "retype", "resize", "move", "add", "desks", "remove")
ADDED = ("phone_booth", "focus", "office", "huddle", "meeting", "conference", "storage", "lounge")
MOST_RATIO = 2.5  # between the areas of two spaces that are swapped, and of two types that take one another's place


def _alike(one_m2, other_m2):
    return 1 / MOST_RATIO < one_m2 / other_m2 < MOST_RATIO


def sensible_change(kind, layout, random):
    """As plain data, or None if the space that was drawn has no such change."""
    plan = layout.plan
    spaces = [space for space in plan.spaces if space.request is not None and space.type != OPEN_OFFICE]
    space = random.choice(spaces)
    area, standard = space.polygon.area, SPACES[space.type]
    match kind:
        case "swap":
            others = [each.tag for each in spaces if each.type != space.type and _alike(each.polygon.area, area)]
            return {"swap": [space.tag, random.choice(others)]} if others else None
        case "retype":
            types = [
                name
                for name, each in SPACES.items()
                if each.enclosed and name not in (space.type, OPEN_OFFICE) and _alike(each.area_m2, area)
            ]
            return {"retype": {space.tag: random.choice(types)}} if types else None
        case "resize":
            size = round(area * random.choice([0.8, 0.9, 1.1, 1.2, 1.35]), 1)
            return {"resize": {space.tag: size}} if 1.1 * standard.least_m2 < size < standard.most_m2 else None
        case "move":
            towards = [(desk.x, desk.y) for bench in plan.benches for desk in bench.desks]
            towards += [each.polygon.centroid.coords[0] for each in spaces if each is not space]
            return {"move": {space.tag: np.round(random.choice(towards), 1).tolist()}}
        case "add":
            return {"add": {random.choice(ADDED): 1}}
        case "desks":
            return {"add": {"desks": random.choice([2, 4, 6])}}
    return {"remove": [space.tag]}
