"""Fits the rule for excitement in sound, after the sound model: `python -m tools.train.excitement`.

The only labels are for 132 ten-second clips of one sport. An LSTM fitted to them learns that
broadcast's timbre, so they fit just one weight for each cue of excitement.
"""

from collections.abc import Sequence

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression

from edge.audio.model import SoundModel
from edge.highlights.features import SoundFeatures
from edge.highlights.rule import FILE_NAME, SPAN_S, Weights
from edge.media.items import CUES
from edge.training.matches import hear
from tools.corpus import MODELS, excited_clips

# Which way each cue points in any sport. A weight that comes out the other way is dropped.
_SIGNS = {"level": 1, "floor": 1, "pitch": 1, "effort": 1, "pauses": -1, "cheer": 1}
_COLUMNS = [CUES.index(cue) for cue in _SIGNS]
# Half of the labelled clips are highlights; of a match, a few percent.
_RARITY = 2.5


def _relative(seconds: np.ndarray) -> np.ndarray:
    features = SoundFeatures()
    return np.array([features.push(second) for second in seconds])


def _cues(rows: np.ndarray) -> np.ndarray:
    """Averaged over a few seconds, since one loud word is not a highlight."""
    signed = rows[:, _COLUMNS] * list(_SIGNS.values())
    return np.column_stack([np.convolve(cue, np.ones(SPAN_S) / SPAN_S, "same") for cue in signed.T])


def fit_rule(clips: Sequence[np.ndarray], labels: Sequence[bool]) -> Weights:
    """A clip is judged by its most exciting moment, which is found again as the weights improve."""
    cues, weights = [_cues(_relative(clip)) for clip in clips], np.ones(len(_SIGNS))
    for _ in range(4):
        peaks = np.array([own[(own @ weights).argmax()] for own in cues])
        weights = LogisticRegression(C=0.3).fit(peaks, labels).coef_[0].clip(0)
    scaled = LogisticRegression(C=10).fit((peaks @ weights)[:, None], labels)
    signed = weights * scaled.coef_[0, 0] * list(_SIGNS.values())
    by_cue = {cue: round(float(weight), 3) for cue, weight in zip(_SIGNS, signed, strict=True) if weight}
    return Weights(by_cue, round(float(scaled.intercept_[0]) - _RARITY, 3))


def heard_clips() -> list[tuple[np.ndarray, int, bool]]:
    """Each labelled clip's seconds, with its fold and whether it is a highlight."""
    model = SoundModel(MODELS)
    return [
        (np.array([s.features for s in hear(path, model)]), *about) for path, about in excited_clips().items()
    ]


def main() -> None:
    clips, _, labels = zip(*heard_clips(), strict=True)
    (MODELS / FILE_NAME).write_bytes(
        msgspec.json.format(msgspec.json.encode(fit_rule(clips, labels))) + b"\n"
    )


if __name__ == "__main__":
    main()
