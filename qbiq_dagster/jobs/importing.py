"""Writes what is understood of a drawing as a floor file, with a picture beside it."""

import json
from pathlib import Path

from qbiq_dagster.assess.work import no_work
from qbiq_dagster.model.errors import InputError
from qbiq_dagster.model.floor import Floor
from qbiq_dagster.model.geojson import MEMBER, floor_to_geojson
from qbiq_dagster.readers.corrections import Corrections
from qbiq_dagster.readers.floors import GEOJSON_SUFFIXES, read_floor
from qbiq_dagster.readers.picture import floor_png
from qbiq_dagster.writers.disk import write_whole
from qbiq_dagster.writers.geojson import layout_geojson
from qbiq_dagster.writers.seal import check_replaceable, sealed


def picture_path(path: Path, out: Path) -> Path:
    """Beside the floor file, and never the picture that it is read from."""
    return out.with_suffix(".read.png" if out.with_suffix(".png").resolve() == path.resolve() else ".png")


def import_drawing(path: Path, out: Path, corrections: Corrections | None = None) -> Floor:
    if out.suffix.lower() not in GEOJSON_SUFFIXES or out.resolve() == path.resolve():
        raise InputError(f"{out}: the floor file needs a name of its own that ends in .geojson")
    for target in (out, picture := picture_path(path, out)):
        check_replaceable(target)
    floor, lines = read_floor(path, corrections or Corrections())
    collection = floor_to_geojson(floor)
    if floor.fit_out:
        collection = json.loads(layout_geojson(floor, floor.fit_out.layout, work=no_work(floor)))
        collection[MEMBER]["keep_walls"] = floor.fit_out.fixed
    text = json.dumps(collection).encode()
    write_whole({picture: sealed(floor_png(floor, lines), "png"), out: sealed(text, "geojson")})
    return floor
