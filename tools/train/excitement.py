"""Trains the highlight model for sound, after the sound model: `python -m tools.train.excitement`.

The only labels are for 132 ten-second clips of one sport. An LSTM fitted to them learns that
broadcast's timbre, so they fit just one weight for each cue of excitement. That rule then labels
long constructed feeds, on which the LSTMs are trained. `--folds` adds models for `tools.evaluate`.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from edge.highlights.features import SHAPE_SIZE, SoundFeatures
from edge.media.items import CUES
from edge.training.family import Family
from edge.training.matches import Example, hear
from tools.corpus import MODELS, SOUND_FOLDS, cached, excited_clips

# Which way each cue points in any sport. A weight that comes out the other way is dropped.
_SIGNS = {"level": 1, "floor": 1, "pitch": 1, "effort": 1, "pauses": -1, "cheer": 1}
_COLUMNS = [CUES.index(cue) for cue in _SIGNS]
_SPAN_S = 3
# Half of the labelled clips are highlights; of a match, a few percent.
_RARITY = 2.5


def _relative(seconds: np.ndarray) -> np.ndarray:
    features = SoundFeatures()
    return np.array([features.push(second) for second in seconds])


def _cues(rows: np.ndarray) -> np.ndarray:
    """Averaged over a few seconds, since one loud word is not a highlight."""
    signed = rows[:, _COLUMNS] * list(_SIGNS.values())
    return np.column_stack([np.convolve(cue, np.ones(_SPAN_S) / _SPAN_S, "same") for cue in signed.T])


def _fit_rule(clips: Sequence[np.ndarray], labels: Sequence[bool]) -> tuple[np.ndarray, float]:
    """A clip is judged by its most exciting moment, which is found again as the weights improve."""
    cues, weights = [_cues(_relative(clip)) for clip in clips], np.ones(len(_SIGNS))
    for _ in range(4):
        peaks = np.array([own[(own @ weights).argmax()] for own in cues])
        weights = LogisticRegression(C=0.3).fit(peaks, labels).coef_[0].clip(0)
    scaled = LogisticRegression(C=10).fit((peaks @ weights)[:, None], labels)
    return weights * scaled.coef_[0, 0], scaled.intercept_[0] - _RARITY


def train(clips: Sequence[np.ndarray], labels: Sequence[bool], path: Path) -> None:
    weights, bias = _fit_rule(clips, labels)
    print(dict(zip(_SIGNS, weights.round(2).tolist(), strict=True)), round(bias, 2), flush=True)
    rng, feeds = np.random.default_rng(0), []
    for _ in range(200):
        stretches = [_relative(clips[i]) for i in rng.integers(len(clips), size=40)]
        rows = np.concatenate(
            [own + rng.normal(0, 0.4, own.shape[1]) + rng.normal(0, 0.2) for own in stretches]
        )
        rows[:, len(CUES) :] = rng.permutation(rows[:, len(CUES) :])
        rows = (rows + rng.normal(0, 0.15, rows.shape)).clip(-2, 2).astype(np.float32)
        rows[np.repeat(rng.random(len(rows)) < 0.05, 10)[: len(rows)]] = 0
        silent = np.zeros((len(rows), SHAPE_SIZE), np.float32), [np.zeros(0, np.int32)] * len(rows)
        feeds.append(Example(*silent, rows, expit(_cues(rows) @ weights + bias)))
    torch.manual_seed(0)
    family = Family("stim", ["sound"], feeds)
    family.fit(feeds, 400, window_s=60)
    family.save(path)


def main() -> None:
    known = [([second.features for second in hear(path)], *about) for path, about in excited_clips().items()]
    for held in [*range(SOUND_FOLDS if "--folds" in sys.argv else 0), None]:
        clips, labels = zip(
            *((np.array(clip), label) for clip, fold, label in known if fold != held), strict=True
        )
        train(
            clips,
            labels,
            MODELS / "highlights-sound.npz" if held is None else cached(f"sound-fold{held}.npz"),
        )


if __name__ == "__main__":
    main()
