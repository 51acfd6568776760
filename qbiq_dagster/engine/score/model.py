"""The trained model. It predicts how a scheme, a candidate for a subplan, and a whole assembly will turn out."""

import hashlib
import os
from functools import cache
from pathlib import Path
from typing import Literal, Protocol

import numpy as np

from qbiq_dagster.geometry.shapes import Array

MODEL_PATH = Path(__file__).with_name("model.onnx")
OUTCOMES = ("lit_desks", "dark_desks", "idle_m2", "flaws")
Subject = Literal["scheme", "candidate", "assembly"]


class Predictor(Protocol):
    def predict(self, subject: Subject, features: Array) -> Array:
        """For each row of features, a candidate's OUTCOMES or else one figure: the finished layout's loss."""


class ScoringModel:
    """One network for each subject, side by side in one ONNX graph."""

    def __init__(self, data: bytes) -> None:
        # Floor plans are confidential, and onnxruntime reads this when it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self.version = hashlib.sha256(data).hexdigest()
        self._session = onnxruntime.InferenceSession(data, options, providers=["CPUExecutionProvider"])
        # A run must feed every network.
        self._blanks = {each.name: np.zeros((1, each.shape[1]), np.float32) for each in self._session.get_inputs()}

    def predict(self, subject: Subject, features: Array) -> Array:
        feed = self._blanks | {f"{subject}_features": features.astype(np.float32)}
        predicted = self._session.run([f"{subject}_predicted"], feed)[0].reshape(len(features), -1).astype(float)
        return np.maximum(predicted, 0) if subject == "candidate" else np.exp(predicted)


@cache
def packaged_model() -> ScoringModel:
    return ScoringModel(MODEL_PATH.read_bytes())
