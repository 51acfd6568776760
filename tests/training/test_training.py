import numpy as np
from click.testing import CliRunner

from qbiq_dagster.engine.score.features import FEATURES
from qbiq_dagster.engine.score.model import OUTCOMES, ScoringModel, packaged_model
from qbiq_dagster.training.__main__ import main
from qbiq_dagster.training.fit import fit
from qbiq_dagster.training.labels import Example, examples, generated_search


def made_up_floor(random):
    """Its loss follows one feature of each subject, and the floor itself shifts both the loss and another."""
    shift, floor = random.normal(), []
    for _ in range(6):
        scheme, assembly = np.r_[1, random.normal(size=2)], np.r_[1, random.normal(size=3)]
        scheme[2] += 3 * shift
        loss, candidates = np.exp(0.3 * (scheme[1] + assembly[3]) + shift), random.uniform(0, 20, (4, 8))
        floor.append(Example(scheme, assembly, loss, candidates, candidates[:, : len(OUTCOMES)] * (2, 1, 1, 0.05)))
    return floor


def test_the_exported_networks_have_learnt_their_examples():
    random = np.random.default_rng(0)
    model = ScoringModel(fit([made_up_floor(random) for _ in range(80)]))
    unseen = [example for _ in range(10) for example in made_up_floor(random)]
    candidates, outcomes = np.concatenate([e.candidates for e in unseen]), np.concatenate([e.outcomes for e in unseen])
    assert (np.abs(model.predict("candidate", candidates) - outcomes).mean(axis=0) < 0.25 * outcomes.std(axis=0)).all()
    assert model.predict("scheme", np.c_[np.ones(2), np.eye(2)]).argmax() == 0
    assert model.predict("assembly", np.c_[np.ones(3), np.eye(3)]).argmax() == 2


def test_the_packaged_model_still_agrees_with_what_the_engine_builds():
    built = examples(generated_search(10_001), packaged_model(), 3)
    predicted = packaged_model().predict("candidate", np.concatenate([example.candidates for example in built]))
    assert np.corrcoef(predicted[:, 0], np.concatenate([example.outcomes[:, 0] for example in built]))[0, 1] > 0.9
    for subject in ("scheme", "assembly"):
        losses = packaged_model().predict(subject, np.array([getattr(example, subject) for example in built]))
        assert 0.5 < losses.mean() / np.mean([example.loss for example in built]) < 2


def test_one_command_rebuilds_a_model(tmp_path):
    out = tmp_path / "model.onnx"
    assert CliRunner().invoke(main, ["--floors", "4", "--schemes", "2", "--out", str(out)]).exit_code == 0
    assert ScoringModel(out.read_bytes()).predict("candidate", np.ones((3, len(FEATURES)))).shape == (3, len(OUTCOMES))
