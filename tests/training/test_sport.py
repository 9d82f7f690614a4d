import cv2
import numpy as np
import pytest
from sklearn.svm import SVC

from edge import InputError
from edge.demo.scene import Shot, draw_shot, scatter
from edge.files import MODELS
from edge.training.svm import fit_svm
from tests.footage import RED, SKY, found, refusal, touchline, write_video


@pytest.mark.parametrize("classes", [2, 3, 5])
def test_the_runtime_svm_is_scikit_learns(classes):
    rng, labels = np.random.default_rng(classes), np.arange(200) % classes
    x = rng.normal(size=(200, 6)) + np.eye(6)[labels] * 3
    ours, probes = fit_svm(x, labels, np.arange(200)), rng.normal(size=(50, 6)) * 2
    theirs = SVC(C=4, gamma=1, decision_function_shape="ovo").fit((x - ours.mean) * ours.scale, labels)
    expected = theirs.decision_function((probes - ours.mean) * ours.scale).reshape(50, -1)
    np.testing.assert_allclose(ours.decisions(probes), expected, atol=0.02)
    assert (ours.probabilities(x).argmax(1) == labels).mean() > 0.9


def test_a_model_is_trained_on_a_folder_and_used(tmp_path, clip):
    for label, view in (("pitch", "long"), ("stands", "outfield")):
        (folder := tmp_path / "own" / label).mkdir(parents=True)
        for seed in range(5):
            shot = Shot(view, 1, scatter(seed, (RED, SKY)) if view == "long" else (), seed)
            cv2.imwrite(str(folder / f"{seed}.JPG"), draw_shot(shot, 0))
        write_video(folder / "moving.mp4", [draw_shot(shot, step / 25) for step in range(15)])
    result = touchline("train", "sport", tmp_path / "own", "--out", tmp_path / "own.npz")
    assert "100.0% of 12" in result.stdout, result.stderr
    assert cv2.imread(str(tmp_path / "own.confusion.png")).shape[0] > 100
    events = found(clip, "sport", start=2, end=4, settings={"sport.model": tmp_path / "own.npz"})
    assert [event.sport for event in events] == ["pitch"]


def test_too_few_examples_are_refused(tmp_path, clip):
    for label in "ab":
        (tmp_path / label).mkdir()
        (tmp_path / label / "one.mp4").symlink_to(clip)
    assert "too few examples" in refusal(touchline("train", "sport", tmp_path))


def test_a_model_of_other_features_is_refused(clip):
    with pytest.raises(InputError, match="Train it again"):
        found(clip, "sport", settings={"sport.model": MODELS / "transitions.npz"})
