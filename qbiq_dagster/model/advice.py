"""How each interface tells a user to answer a finding."""

from qbiq_dagster.model.finding import Finding

# For each setting: how it is given on the command line, and in a brief.
_ANSWERS = {
    "units": ("--units", "units"),
    "storey": ("--storey", "storey"),
    "level": ("--level", "level"),
    "layers": ("--layer NAME=ROLE", "layers"),
    "entrances": ("--entrance X,Y", "entrance"),
    "exits": ("--exit X,Y", "exits"),
    "core_doors": ("--core-door X,Y", "core_doors"),
    "outline": ("--outline X,Y,X,Y,X,Y", "outline"),
    "cores": ("--core X0,Y0,X1,Y1", "cores"),
    "voids": ("--void X0,Y0,X1,Y1", "voids"),
    "floor_areas": ("--floor X0,Y0,X1,Y1", "floor"),
    "columns": ("--column X,Y", "columns"),
    "windows": ("--window X0,Y0,X1,Y1", "windows"),
    "confirm": ("--confirm X,Y", "confirm"),
    "remove": ("--remove X,Y", "remove"),
    "region": ("--region", "region"),
    "keep_walls": ("--keep-walls", "keep_walls"),
    "reuse": ("--reuse", "reuse"),
    "page": ("--page N", "page"),
    "scale": ("--scale", "scale"),
    "area": ("--area M2", "area"),
    "distance": ("--distance X0,Y0,X1,Y1,M", "distance"),
    "prices": ("--prices FILE", None),
}


def with_flag(finding: Finding) -> str:
    """The sentence, and what to type."""
    if not finding.setting:
        return finding.sentence
    advice = "Set it with" if finding.kind in ("question", "note") else "To change this, use"
    flag = _ANSWERS[finding.setting][0]
    if finding.is_doubt and finding.place:
        confirm = "If the reading is right, use --confirm={:.1f},{:.1f}.".format(*finding.place)
        return f"{finding.sentence} {confirm}" + f" If not, use {flag}." * (finding.setting != "confirm")
    return f"{finding.sentence} {advice} {flag}."


def with_key(finding: Finding) -> str:
    """The sentence, and what to write in the brief, for those who have no command line."""
    key = _ANSWERS[finding.setting][1] if finding.setting else None
    return finding.sentence + (f" Set it in the brief, as '{key}' under 'drawing'." if key else "")
