"""Cuts sound into segments, each of one class."""

from collections.abc import Iterator

import numpy as np

from edge.audio.model import BOUNDARY, STEP_S, Hearing
from edge.events import AUDIO_LABELS, Audio

# A boundary is settled once this much has been heard after it, and is never placed further back.
_SETTLED_STEPS, _OLDEST_STEPS = 13, 18
# Nats for changing class; the model's own belief in a boundary at that step pays towards it.
_CHANGE_COST = 7.0
_BOUNDARY_WORTH = 2.0
_LEAST_BOUNDARY_LOGIT = -5.0
_FLOOR = 0.02


class Segmenter:
    def __init__(self) -> None:
        self._label: int | None = None
        self._since_step = 0

    def push(self, hearing: Hearing, origin_t: float, final: bool = False) -> Iterator[Audio]:
        steps = min(_OLDEST_STEPS, hearing.end_step - self._since_step)
        if steps < (1 if final else _SETTLED_STEPS):
            return
        memberships = hearing.memberships[-steps:]
        # Row k: the evidence for each class from step k on.
        evidence = np.log(memberships[::-1] + _FLOOR).cumsum(0)[::-1]
        if self._label is None:
            start, label = 0, int(evidence[0].argmax())
        else:
            logits = hearing.logits[-steps - 1 :, BOUNDARY]
            boundary = np.maximum((logits[1:] + logits[:-1]) / 2, _LEAST_BOUNDARY_LOGIT)
            gain = evidence - evidence[:, [self._label]] + _BOUNDARY_WORTH * boundary[:, None]
            gain[:, self._label] = -np.inf
            start, label = divmod(int(gain.argmax()), len(AUDIO_LABELS))
            if gain[start, label] < _CHANGE_COST or (steps - start < _SETTLED_STEPS and not final):
                return
        t = origin_t if self._label is None else origin_t + (hearing.end_step - steps + start) * STEP_S
        self._label, self._since_step = label, hearing.end_step - steps + start + 1
        yield Audio(
            t=t, label=AUDIO_LABELS[label], confidence=round(float(memberships[start:, label].mean()), 3)
        )
