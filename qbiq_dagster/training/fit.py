"""Fits the networks, and exports them as one ONNX graph."""

from collections.abc import Sequence
from functools import reduce

import numpy as np
from onnx import ModelProto, compose
from skl2onnx import convert_sklearn
from skl2onnx.common.data_types import FloatTensorType
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from qbiq_dagster.engine.score.model import Subject, prior
from qbiq_dagster.geometry.shapes import Array
from qbiq_dagster.training.labels import Example

# What counts as an equal error in each outcome.
UNITS = np.array([4.0, 5.0, 8.0, 0.5])
MOST = np.array([np.inf, np.inf, 60.0, np.inf])  # a whole wing left idle says nothing of the candidate beside it
FLOOR_EFFECT = 0.85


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


def _table(floor: Sequence[Example], subject: Subject) -> Array:
    features, losses = np.array([getattr(each, subject) for each in floor]), np.c_[[each.loss for each in floor]]
    return np.c_[np.log(losses / prior(features)), features]


def _fit_losses(floors: Sequence[Sequence[Example]], subject: Subject) -> Pipeline:
    """Linear, as the labels are noisy. Schemes compete within a floor, so most of each floor's mean is set aside."""
    tables = [_table(floor, subject) for floor in floors if floor]
    whole = np.concatenate(tables)
    within = np.concatenate([table - FLOOR_EFFECT * (table.mean(axis=0) - whole.mean(axis=0)) for table in tables])
    scaler = StandardScaler().fit(whole[:, 1:])
    return make_pipeline(scaler, Ridge(150).fit(scaler.transform(within[:, 1:]), within[:, 0]))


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
    models += [_exported(subject, _fit_losses(floors, subject)) for subject in subjects]
    for model in models[1:]:  # each asks for the oldest operators that would do, and they must agree
        model.ClearField("opset_import")
        model.opset_import.extend(models[0].opset_import)
        model.ir_version = models[0].ir_version
    return reduce(lambda first, second: compose.merge_models(first, second, []), models).SerializeToString()
