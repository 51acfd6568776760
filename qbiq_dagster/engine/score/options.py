"""Every place where each line of the brief could stand in a scheme, and what would be amiss with it there."""

import numpy as np

from qbiq_dagster.engine.programme import Need, Programme
from qbiq_dagster.engine.score.losses import OUT_OF_LINE_LOSS, corner_loss, distance_loss
from qbiq_dagster.engine.score.placement import Form, Placement
from qbiq_dagster.engine.score.singles import singles
from qbiq_dagster.engine.score.stacks import stacks
from qbiq_dagster.engine.score.survey import Survey
from qbiq_dagster.engine.score.table import FORM, LIT, LOSS, ROOMS, START, STOP
from qbiq_dagster.engine.site import Site

ROW_DEPTHS_M = (1.5, 3.0, 4.2, 5.4, 7.8, 10.5)  # far enough apart that two rows never make a small step


def rear_depth(need: Need) -> float:
    side = min(1.06 * need.standard.area_m2**0.5, 5.4)
    short = max(need.standard.least_width_m, need.furnishable_m[0] + 0.1)
    short = max(short, need.standard.enclosed * (need.standard.area_m2 / 2.2) ** 0.5)
    return min(ROW_DEPTHS_M, key=lambda depth: abs(depth - side) + 9 * (depth < short))


class Options:
    """One need's options, in order of their first slice."""

    def __init__(self, site: Site, survey: Survey, programme: Programme, number: int) -> None:
        need = programme.needs[number]
        rows = [survey.row(Form.THROUGH), survey.row(Form.FRONT), survey.row(Form.REAR, rear_depth(need))]
        tables = [singles(survey, need, row) for row in rows]
        if not 2 < rear_depth(need) < 5:
            # Too small or too large for the shared front row, so it may break the line.
            tables.append(singles(survey, need, survey.row(Form.FRONT, rear_depth(need))))
            tables[-1][LOSS] += OUT_OF_LINE_LOSS
        if need.standard.enclosed and need.standard.area_m2 < 13 and need.type != "storage":
            tables += (table for row in rows[:2] for table in stacks(survey, need, row))
        table = np.concatenate(tables, axis=1)
        table[LOSS] += distance_loss(site, survey, need, table) + corner_loss(survey, programme, table)
        self.need = number
        self.table = table[:, np.argsort(table[START], kind="stable")]
        self.start, self.stop, self.form, self.rooms = self.table[[START, STOP, FORM, ROOMS]].astype(int)
        self.shortest = int((self.stop - self.start).min(initial=len(survey.begin)))
        self.loss, self.lit = self.table[LOSS], self.table[LIT]
        self.first = np.searchsorted(
            self.start, np.arange(len(survey.begin) + 1)
        ).tolist()  # of those from each slice on

    def placement(self, index: int) -> Placement:
        start, stop, form, near, far, rooms, store, side, aisle, loss, _ = self.table[:, index].tolist()
        return Placement(
            self.need, int(start), int(stop), int(form), near, far, int(rooms), store, int(side), aisle, loss
        )
