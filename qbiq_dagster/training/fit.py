"""Fits the networks, and exports them as one ONNX graph."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from onnx import ModelProto, compose
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from qbiq_dagster.engine.score.model import Subject
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.training.labels import Example, table_of

# What counts as an equal error in each outcome.
UNITS = np.array([4.0, 5.0, 8.0, 0.5])
MOST = np.array([np.inf, np.inf, 60.0, np.inf])  # a whole wing left idle says nothing of the candidate beside it
CLEAR_WIN = 1.0  # a pair counts by how far apart its losses are, up to this
TRUST = 0.003  # in the pairs, against small weights: the labels are noisy
ESTIMATE_LEEWAY = 10.0  # the engine's own estimate, which comes first, is hardly held back: the rest correct it


def _fit_candidates(examples: Sequence[Example]) -> Pipeline:
    features, outcomes = (
        np.concatenate([e.candidates for e in examples]),
        np.concatenate([e.outcomes for e in examples]),
    )
    network = MLPRegressor(
        hidden_layer_sizes=(64, 32), alpha=1.0, early_stopping=True, n_iter_no_change=25, max_iter=500, random_state=0
    )
    pipeline = make_pipeline(StandardScaler(), network).fit(features, np.minimum(outcomes, MOST) / UNITS)
    network.coefs_[-1] *= UNITS
    network.intercepts_[-1] *= UNITS
    return pipeline


def fit_ranking(tables: Sequence[tuple[Array, Array]]) -> Pipeline:
    """From each floor's features and losses. It learns which of two is worse, since only those of a floor compete.

    That gives an order; it is then scaled to the logarithm of the loss.
    """
    scaler = StandardScaler().fit(np.concatenate([features for features, _ in tables]))
    scaled = [(scaler.transform(features), losses) for features, losses in tables]
    gaps = np.concatenate([(rows[:, None] - rows).reshape(-1, rows.shape[1]) for rows, _ in scaled])
    worse = np.concatenate([(losses[:, None] - losses).ravel() for _, losses in scaled])
    weights = np.concatenate([np.full(len(losses) ** 2, 1 / len(losses)) for _, losses in scaled])
    pairs = LogisticRegression(C=TRUST, fit_intercept=False, max_iter=1000)
    leeway = np.r_[ESTIMATE_LEEWAY, np.ones(gaps.shape[1] - 1)]
    order = leeway * pairs.fit(gaps * leeway, worse > 0, weights * np.minimum(np.abs(worse), CLEAR_WIN)).coef_[0]
    scores, logs = [rows @ order for rows, _ in scaled], [np.log(losses) for _, losses in scaled]
    score, log = (np.concatenate([each - each.mean() for each in floors]) for floors in (scores, logs))
    slope, features = score @ log / (score @ score), np.concatenate([rows for rows, _ in scaled])
    return make_pipeline(
        scaler, LinearRegression().fit(features, slope * features @ order + np.concatenate(logs).mean())
    )


def _exported(subject: Subject, pipeline: Pipeline) -> ModelProto:
    inputs = [("features", FloatTensorType([None, pipeline.n_features_in_]))]
    outputs = [("predicted", FloatTensorType([None, 1]))]
    model = convert_sklearn(pipeline, subject, inputs, final_types=outputs)
    return compose.add_prefix(model, f"{subject}_")


@threadpool_limits.wrap(limits=1)  # the networks are small, and threads only get in each other's way
def fit(floors: Sequence[Sequence[Example]], others: Sequence[Example] = ()) -> bytes:
    """Only the candidates are learnt from `others`."""
    models = [_exported("candidate", _fit_candidates([*others, *(example for floor in floors for example in floor)]))]
    subjects: tuple[Subject, ...] = ("scheme", "assembly")
    models += [_exported(each, fit_ranking([table_of(floor, each) for floor in floors if floor])) for each in subjects]
    for model in models[1:]:  # each asks for the oldest operators that would do, and they must agree
        model.ClearField("opset_import")
        model.opset_import.extend(models[0].opset_import)
        model.ir_version = models[0].ir_version
    return reduce(lambda first, second: compose.merge_models(first, second, []), models).SerializeToString()
