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


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The least that may be given: three files of a label, here all stills for one of them."""
    root = tmp_path_factory.mktemp("trained")
    for label, view in (("pitch", "long"), ("stands", "outfield")):
        (folder := root / "own" / label).mkdir(parents=True)
        for seed in range(3):
            shot = Shot(view, 1, scatter(seed, (RED, SKY)) if view == "long" else (), seed)
            cv2.imwrite(str(folder / f"{seed}.JPG"), draw_shot(shot, 0))
    write_video(folder / "moving.mp4", [draw_shot(shot, step / 25) for step in range(15)])
    return root / "own.npz", touchline("train", "sport", root / "own", "--out", root / "own.npz")


def test_a_model_is_trained_on_a_folder_and_used(trained, clip):
    model, result = trained
    assert "100.0% of 7" in result.stdout, result.stderr
    assert result.stderr == ""
    picture = model.with_name("own.confusion.png")
    assert str(picture) in result.stdout
    assert cv2.imread(str(picture)).shape[0] > 100
    events = found(clip, "sport", start=2, end=4, settings={"sport.model": model})
    assert [event.sport for event in events] == ["pitch"]


def test_a_model_abstains_on_a_picture_unlike_its_classes(trained, tmp_path):
    cv2.imwrite(str(still := tmp_path / "title.png"), draw_shot(Shot("graphic", 1), 0))
    assert [event.sport for event in found(still, "sport", settings={"sport.model": trained[0]})] == ["other"]


@pytest.mark.parametrize(
    ("stamp", "message"), [({"shot_model": "0" * 16}, "another shots.tflite"), ({"version": 3}, "later")]
)
def test_a_model_with_another_stamp_is_refused(trained, tmp_path, clip, stamp, message):
    np.savez(tmp_path / "odd.npz", **(dict(np.load(trained[0])) | stamp))
    with pytest.raises(InputError, match=message):
        found(clip, "sport", settings={"sport.model": tmp_path / "odd.npz"})


def test_too_few_examples_are_refused(tmp_path, clip):
    for label in "ab":
        (tmp_path / label).mkdir()
        (tmp_path / label / "one.mp4").symlink_to(clip)
    assert "too few examples" in refusal(touchline("train", "sport", tmp_path))


def test_a_model_of_other_features_is_refused(clip):
    with pytest.raises(InputError, match="Train it again"):
        found(clip, "sport", settings={"sport.model": MODELS / "transitions.npz"})
