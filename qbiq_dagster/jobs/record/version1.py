"""Brings the members of a version 1 record to version 2. Every figure stays as it was quoted."""

from typing import Any

import shapely

from qbiq_dagster.jobs.record.convert import rings

_RULES = {
    "IBC 2021 Group B, sprinklered": "ibc",
    "IBC 2021 Group B, not sprinklered": "ibc-unsprinklered",
    "England, Approved Document B": "adb",
}
_PIECE = ("type", "x", "y", "width", "depth", "angle", "desk")
_VISITED = ("conference", "boardroom", "training")
_EARLIER = {
    "kind": "note",
    "code": "earlier_checks",
    "sentence": "These verdicts are as an earlier release quoted them. It took lifts and guessed doors for exits, and "
    "did not hold rooms to their stated windows and sizes. Plan the floor again before relying on them.",
}


def job(old: dict[str, Any]) -> dict[str, Any]:
    brief = dict(old["brief"])
    brief["findings"] = [
        {"kind": "assumption", "code": "assumed", "sentence": each} for each in brief.pop("assumptions")
    ]
    brief["spaces"] = [
        {"window" if key == "wish" else key: value for key, value in line.items()} for line in brief["spaces"]
    ]
    notes = [{"kind": "note", "code": "outcome", "sentence": each} for each in old["notes"]]
    kept = {key: old[key] for key in ("floor", "asked", "weights", "prices")}
    return kept | {
        "brief": brief,
        "seed": None,
        "escape_rules": _RULES[old["rules"]["name"]],
        "notes": [*notes, _EARLIER],
    }


def _space(old: dict[str, Any]) -> dict[str, Any]:
    """It had one door at most, and only a booth's swung outward. Its tag follows from the order of the spaces."""
    swing = "out" if old["type"] == "phone_booth" else "in"
    doors = [{"opening": list(shapely.from_wkb(old["door"]).coords), "swing": swing}] if old["door"] else []
    kept = {key: old[key] for key in ("id", "type", "label", "enclosed", "request")}
    return kept | {
        "tag": "",
        "visitors": old["type"] in _VISITED,
        "polygon": rings(shapely.from_wkb(old["polygon"])),
        "doors": doors,
    }


def alternative(old: dict[str, Any], old_job: dict[str, Any]) -> dict[str, Any]:
    its = old["alternative"]
    layout, kinds = its["layout"], {each["properties"]["kind"] for each in old_job["floor"]["features"]}
    plan: dict[str, Any] = {
        "corridors": [rings(shapely.from_wkb(each)) for each in layout["corridors"]],
        "spaces": [_space(each) for each in layout["spaces"]],
        "pieces": {key: [piece[place] for piece in layout["pieces"]] for place, key in enumerate(_PIECE)},
    }
    plan["pieces"]["team"] = [None] * len(layout["pieces"])
    measures = {
        key: its[key] for key in ("scheme", "design", "quantities", "space_seats", "open_desks", "daylit_desks")
    }
    measures |= {
        "figures": its["figures"] | {"glass_assumed": "window" not in kinds},
        "partitions": [dict(zip(("start", "end", "glazed"), each)) for each in its["partitions"]],
        "worst_route": list(shapely.from_wkb(its["escape"]["worst_route"]).coords),
    }
    quote = {key: value for key, value in old.items() if key != "alternative"}
    quote |= {name: {key: old[name][key] for key in ("people", "checks")} for name in ("escape", "unsprinklered")}
    return {"plan": plan, "measures": measures, "quote": quote}
