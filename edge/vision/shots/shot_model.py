"""The shot model: a view and an embedding for one frame."""

from pathlib import Path

import numpy as np

from edge.events import Box
from edge.inference import Network, softmax
from edge.media import WHOLE, Frame, ShotFrame

INPUT_SIZE = (224, 128)
EMBEDDING_SIZE = 192
_BAR_LUMA = 14


def without_bars(frame: Frame) -> Box:
    """The part of the picture inside any letterbox or pillarbox."""
    lit = frame.thumbnail[..., 0] > _BAR_LUMA
    if (lit[0].any() and lit[:, 0].any()) or not lit.any():
        return WHOLE
    x, y = (
        min(int(line.argmax()), int(line[::-1].argmax()), len(line) * 3 // 8) / len(line)
        for line in (lit.max(0), lit.max(1))
    )
    return x, y, 1 - 2 * x, 1 - 2 * y


class ShotModel:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / "shots.tflite")

    def classify(self, shot: ShotFrame) -> np.ndarray:
        """The probability of each view. Leaves the overview and the embedding on `shot`."""
        shot.overview = shot.frame.picture.sample(*INPUT_SIZE, without_bars(shot.frame))
        logits, embedding = self._network(shot.overview)
        shot.embedding = embedding.ravel()
        return softmax(logits.ravel())
