"""The outside checkers' figures for the test floors, on each kind of brief. Each floor's own go to standard error."""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import mean, median

import qbiq_dagster
from qbiq_dagster.writers.geojson import layout_geojson
from tests.benchmarks.tables import head, row

ALTERNATIVES, AUDITED = 10, 3
LARGEST_M2 = 5_000
KINDS = ("usual", "teams", "cellular", "tight")
# The least and the most of each figure.
TARGETS = {
    **dict.fromkeys(("brief_met", "teams_met", "wishes_met", "greeted", "clear_doors"), (1, 1)),
    **dict.fromkeys(("pantry_at_door", "visitor_desks", "sealed_m2", "escape_faults"), (0, 0)),
    **dict.fromkeys(("visitor_walk_m", "team_rooms_m"), (0, 15)),
    "meeting_walk_m": (0, 25),
    "team_together": (0.9, 1),
    "noisy_desks": (0, 0.03),
    **dict.fromkeys(("ragged_desks", "single_row_desks"), (0, 0.05)),
    "office_spread": (0, 0.1),
    "lounge_share": (0, 0.12),
    "idle_share": (0, 0.09),
    "dead_end_m": (0, 15.2),
    "reception_m": (0, 3),
    "rooms_on_size": (0.9, 1),
}
CELLULAR_TARGETS = TARGETS | {"meeting_walk_m": (0, 35)}
FIGURES = (("offices_on_glass", mean), ("daylit_share", median), ("daylit_share", min), ("extra_desks", max))


def checked(script, layouts, *options):
    command = [sys.executable, script, layouts, *options, "--json"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)


def figures_of(shared, brief):
    """Of the first layout, with the faults of the first few."""
    floor = brief.with_suffix("").with_suffix(".geojson")
    results = qbiq_dagster.plan(floor, brief, alternatives=ALTERNATIVES, backend="in-process").results
    with tempfile.TemporaryDirectory() as folder:
        for entry in results.entries[:AUDITED]:
            Path(folder, f"{entry.number}.geojson").write_text(layout_geojson(results.floor, entry.alternative.layout))
        audited = checked(shared / "audit.py", folder, "--floor", floor, "--brief", brief)["layouts"]
        figures = audited[0] | checked(shared / "organisation.py", Path(folder, "1.geojson"), "--brief", brief)[0]
    figures["escape_faults"] = sum(check.fault == "layout" for check in results.entries[0].escape.checks)
    figures |= {"floor": floor.stem, "faults": [fault for each in audited for fault in each["faults"]]}
    print(brief.name, json.dumps(figures), file=sys.stderr, flush=True)
    return figures


def summary(kind, firsts):
    def total(name):
        return sum(first[name] for first in firsts)

    yield "Floors with a fault", sum(bool(first["faults"]) for first in firsts)
    for name, (least, most) in (CELLULAR_TARGETS if kind == "cellular" else TARGETS).items():
        held = [least <= first[name] <= most for first in firsts if first.get(name) is not None]
        yield f"`{name}`", f"{sum(held)} of {len(held)}" if held else ""
    yield "`jogs` and `slivers`, a room", (total("jogs") + total("slivers")) / total("rooms")
    for name, over in FIGURES:
        yield f"`{name}`, {over.__name__}", f"{over(first[name] for first in firsts):.3g}"


def main(shared: Path, kinds=(*KINDS, "max")) -> None:
    floors = sorted(shared.glob("floors/**/*.geojson"))
    floors = [path for path in floors if qbiq_dagster.read_floor(path).free.area < LARGEST_M2]
    with ProcessPoolExecutor() as pool:
        briefs = {
            kind: [path for each in floors if (path := each.with_suffix(f".{kind}.yaml")).exists()] for kind in kinds
        }
        planned = {kind: pool.map(partial(figures_of, shared), paths) for kind, paths in briefs.items()}
        firsts = {kind: list(figures) for kind, figures in planned.items()}
    if columns := {kind: dict(summary(kind, firsts[kind])) for kind in kinds if kind != "max"}:
        head("Figure", *map(str.capitalize, columns))
        for name in next(iter(columns.values())):
            row(name, *(column[name] for column in columns.values()))
    if "max" in kinds:
        head("As many as fit", "Faults", "Share of rooms placed", "Desks")
        for first in firsts["max"]:
            row(first["floor"], len(first["faults"]), first["brief_met"], first["desks"])
        row("Total", "", "", sum(first["desks"] for first in firsts["max"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *filter(None, [sys.argv[2:]]))
