"""Scores sound by a rule: a weighted sum of cues, each against this feed's own recent past."""

import math
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import msgspec
import numpy as np

from edge.files import read_limited
from edge.media.items import CUES

FILE_NAME = "highlights-sound.json"
# One loud word is not a highlight, so each second is judged with its two neighbours.
SPAN_S = 3


class Weights(msgspec.Struct):
    cues: dict[str, float]
    bias: float


def load_weights(folder: Path) -> Weights:
    return msgspec.json.decode(read_limited(folder / FILE_NAME, "model", 1), type=Weights)


class SoundRule:
    """Takes and gives seconds as a trained `Scorer` does."""

    reads_chat, hears_sound = False, True

    def __init__(self, weights: Weights) -> None:
        self._weights = np.array([weights.cues.get(cue, 0) for cue in CUES], np.float32)
        self._bias = weights.bias
        self._sums: deque[float] = deque(maxlen=SPAN_S)

    def push(self, shape: np.ndarray, tokens: np.ndarray, sound: np.ndarray) -> Iterator[float]:
        yield from self._add(float(sound[: len(CUES)] @ self._weights))

    def flush(self) -> Iterator[float]:
        yield from self._add(0.0)

    def _add(self, total: float) -> Iterator[float]:
        self._sums.append(total)
        if len(self._sums) > SPAN_S // 2:
            yield 1 / (1 + math.exp(-self._bias - sum(self._sums) / SPAN_S))
