"""Formulas for all that the model predicts: they lead the search as training starts, and are the baseline to beat."""

import numpy as np

from qbiq_dagster.engine.score.features import column
from qbiq_dagster.engine.score.model import Subject
from qbiq_dagster.geometry.shapes import Array


class Formula:
    def predict(self, subject: Subject, features: Array) -> Array:
        if subject != "candidate":
            return features[:, :1]  # the engine's own estimate comes first

        def of(name: str) -> Array:
            return column(features, name)

        lit = of("bench_lit_desks") + of("behind_lit_m2") / 2.8
        dark = 0.8 * of("bench_dark_desks") + of("wide_forecourt_m2") / 8 + (of("behind_m2") - of("behind_lit_m2")) / 8
        idle = 0.04 * of("open_m2") + 0.5 * (of("nook_m2") + of("narrow_forecourt_m2") + of("open_shallow_m2"))
        flaws = 0.2 * of("sliver_gaps") + 0.15 * of("uneven_backs_m") + 0.125 * of("runs") + 0.5 * of("lone_rooms")
        return np.stack([lit, dark, idle, flaws], axis=1)
