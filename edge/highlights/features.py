"""One row of features a second, from chat and from sound. Training uses the same classes."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np

from edge.kernels.text import subwords
from edge.media.items import CUES

BUCKETS = 2**16
SHAPE_SIZE = 9
SOUND_SIZE = len(CUES) + 20
# A flood is counted in full, but only this much of it is read.
_MOST_READ, _LETTERS_READ = 100, 48
_USUAL_S = 180


@dataclass
class ChatSecond:
    count: int = 0
    letters: int = 0
    texts: list[str] = field(default_factory=list)

    def add(self, text: str) -> None:
        self.count += 1
        self.letters += min(len(text), 200)
        if len(self.texts) < _MOST_READ:
            self.texts.append(text[:_LETTERS_READ])


class ChatFeatures:
    def __init__(self) -> None:
        self._seconds = 0
        self._usual = self._recent = 0.0
        self._said: deque[set[str]] = deque(maxlen=5)

    def push(self, second: ChatSecond) -> tuple[np.ndarray, np.ndarray]:
        """The rate and shape of the messages, which hold in any language; and their subwords."""
        self._seconds += 1
        self._usual += (second.count - self._usual) / min(self._seconds, _USUAL_S)
        self._recent += (second.count - self._recent) / min(self._seconds, 6)
        folded, read = [text.casefold() for text in second.texts], len(second.texts) + 0.5
        self._said.append(set(folded))
        echoes = len(folded) - len(self._said[-1]) + len(self._said[-1] & set().union(*list(self._said)[:-1]))
        shape = [
            math.log((second.count + 0.5) / (self._usual + 0.5)),
            2 * math.log((self._recent + 0.3) / (self._usual + 0.3)),
            float(second.count > 0),
            math.log((second.letters + 15) / (second.count + 0.5) / 30),
            sum(len(text) < 12 for text in folded) / read,
            sum(text.isupper() for text in second.texts) / read,
            sum("!" in text or "??" in text for text in folded) / read,
            sum("@" in text for text in folded) / read,
            echoes / read,
        ]
        return np.array(shape, np.float32), subwords(" ".join(folded), BUCKETS)


class SoundFeatures:
    """Each cue as it stands against this feed's own recent past."""

    # What a feed is taken to sound like until it has been heard, and how many seconds that is worth.
    # The level's counts for little, since it depends on a gain knob. The floor is relative to the level.
    _PRIOR = np.array([-2.5, -1.1, 0.6, -0.2, 0.4, 0.2, 0.7, 0.7, -1.2], np.float32)
    _PRIOR_S = (5, *[40] * (len(CUES) - 1))

    def __init__(self) -> None:
        self._usual = np.zeros(SOUND_SIZE, np.float32)
        self._weight_s = np.zeros(SOUND_SIZE, np.float32)
        self._level, self._heard_s = 0.0, 0
        self._usual[: len(CUES)], self._weight_s[: len(CUES)] = self._PRIOR, self._PRIOR_S

    def push(self, heard: np.ndarray) -> np.ndarray:
        if heard[0] < -5.5:
            # Silence says nothing about the feed's usual level, and is as dull as can be.
            return np.zeros(SOUND_SIZE, np.float32)
        self._weight_s = np.minimum(self._weight_s + 1, _USUAL_S)
        heard = heard.copy()
        self._heard_s = min(self._heard_s + 1, _USUAL_S)
        self._level += (heard[0] - self._level) / self._heard_s
        heard[1] -= self._level
        self._usual += (heard - self._usual) / self._weight_s
        return (heard - self._usual).clip(-2, 2)
