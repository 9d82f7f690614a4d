"""Needs the `train-highlights` extra, so it runs only when named: see `.ci/run`."""

import numpy as np
import pytest

from edge import analyze
from edge.demo import sound
from edge.highlights.model import Scorer
from edge.training.family import Family
from edge.training.matches import read_match
from tests.footage import touchline
from tests.highlights.test_excitement import write_wav

SECONDS = 130


@pytest.fixture(scope="module")
def matches(tmp_path_factory):
    """Each has a goal, with a roar and a burst of chat, and each of those once more by itself."""
    root, rng = tmp_path_factory.mktemp("matches"), np.random.default_rng(0)
    for name in "abcdef":
        (folder := root / name).mkdir()
        goal, roar, burst = rng.permutation([20, 60, 100]) + rng.integers(0, 10, 3)
        t = np.arange(SECONDS * 16_000) / 16_000
        thrill = sum((t > start) * (t < start + 8) for start in (goal, roar)).astype(float)
        write_wav(folder / "sound.wav", 0.02 * (1 + 5 * thrill) * sound.crowd(rng, thrill))
        lines = [f"{second},quiet game" for second in range(SECONDS)]
        lines += [f"{start + i / 5},WOW" for start in (goal, burst) for i in range(40)]
        (folder / "chat.csv").write_text("\n".join(["seconds,text", *lines]))
        (folder / "highlights.csv").write_text(f"start,end\n{goal},{goal + 8}\n")
    return root


@pytest.mark.parametrize(
    ("kind", "inputs"), [("stim", ["sound"]), ("mtim", ["chat"]), ("mtim", ["chat", "sound"])]
)
def test_the_quantised_steps_give_the_trained_models_scores(matches, tmp_path, kind, inputs):
    example = read_match(matches / "a", inputs)
    family = Family(kind, inputs, [example])
    family.fit([example], 30)
    family.save(tmp_path / "model.npz")
    for live, logits in zip((True, False), family.score(example), strict=True):
        scorer = Scorer(tmp_path / "model.npz", live)
        rows = zip(example.shape, example.tokens, example.sound, strict=True)
        scores = [score for row in rows for score in scorer.push(*row)] + list(scorer.flush())
        np.testing.assert_allclose(scores, 1 / (1 + np.exp(-logits)), atol=0.06)


def test_a_joint_model_learns_what_neither_input_shows_alone(matches, tmp_path):
    unseen = (matches / "f").rename(tmp_path / "f")
    result = touchline(
        "train", "highlights", matches, "--model", "m-stim", "--steps", 120, "--out", tmp_path / "m.npz"
    )
    assert "held out of a trial" in result.stdout, result.stderr
    settings = {"highlights.model": tmp_path / "m.npz"}
    seconds = analyze(unseen / "sound.wav", chat=unseen / "chat.csv", only="excitement", settings=settings)
    assert read_match(unseen, ["chat"]).labels[np.argmax([second.score for second in seconds])] == 1
