"""Every place where each line of the brief could stand in a scheme, and what would be amiss with it there."""

import numpy as np

from qbiq_dagster.assess.site import Site
from qbiq_dagster.engine.programme import Programme, Requirement
from qbiq_dagster.engine.score.frontage import Frontage
from qbiq_dagster.engine.score.losses import OUT_OF_LINE_LOSS, corner_loss, distance_loss
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.engine.score.singles import singles
from qbiq_dagster.engine.score.stacks import stacks
from qbiq_dagster.engine.score.table import FORM, LIT, LOSS, ROOMS, START, STOP
from qbiq_dagster.model.catalogue import STORE

ROW_DEPTHS_M = (1.5, 3.0, 4.2, 5.4, 7.8, 10.5)  # far enough apart that two rows never make a small step


def rear_depth(required: Requirement) -> float:
    side = min(1.06 * required.standard.area_m2**0.5, 5.4)
    short = max(required.standard.least_width_m, required.furnishable_m[0] + 0.1)
    short = max(short, required.standard.enclosed * (required.standard.area_m2 / 2.2) ** 0.5)
    return min(ROW_DEPTHS_M, key=lambda depth: abs(depth - side) + 9 * (depth < short))


class Options:
    """One requirement's options, in order of their first slice."""

    def __init__(self, site: Site, frontage: Frontage, programme: Programme, number: int) -> None:
        required = programme.requirements[number]
        rows = [frontage.row(Form.THROUGH), frontage.row(Form.FRONT), frontage.row(Form.REAR, rear_depth(required))]
        tables = [singles(frontage, required, row) for row in rows]
        if not 2 < rear_depth(required) < 5:
            # Too small or too large for the shared front row, so it may break the line.
            tables.append(singles(frontage, required, frontage.row(Form.FRONT, rear_depth(required))))
            tables[-1][LOSS] += OUT_OF_LINE_LOSS
        if required.standard.enclosed and required.standard.area_m2 < 13 and required.type != STORE:
            tables += (table for row in rows[:2] for table in stacks(frontage, required, row))
        table = np.concatenate(tables, axis=1)
        table[LOSS] += distance_loss(site, frontage, required, table) + corner_loss(frontage, programme, table)
        self.required = number
        self.table = table[:, np.argsort(table[START], kind="stable")]
        self.start, self.stop, self.form, self.rooms = self.table[[START, STOP, FORM, ROOMS]].astype(int)
        self.shortest = int((self.stop - self.start).min(initial=len(frontage.begin)))
        self.loss, self.lit = self.table[LOSS], self.table[LIT]
        self.first = np.searchsorted(
            self.start, np.arange(len(frontage.begin) + 1)
        ).tolist()  # of those from each slice on

    def placement(self, index: int) -> Placement:
        start, stop, form, near, far, rooms, store, side, aisle, loss, _ = self.table[:, index].tolist()
        return Placement(
            self.required, int(start), int(stop), int(form), near, far, int(rooms), store, int(side), aisle, loss
        )
