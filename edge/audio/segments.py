"""Cuts sound into segments, each of one class."""

from collections.abc import Iterator

import numpy as np

from edge.audio.model import BOUNDARY, STEP_S, SoundScores
from edge.events import AUDIO_LABELS, Audio

# A boundary is settled once this much has been heard after it, and is never placed further back.
_SETTLED_STEPS, _OLDEST_STEPS, _SHORTEST_STEPS = 15, 20, 5
# Nats for changing class; the model's own belief in a boundary at that step pays towards it.
_CHANGE_COST = -5.0
_BOUNDARY_WORTH = 4.0
_FLOOR = 0.1
# With no boundary to be heard, another class must lead in this many hearings on end.
_LEAST_BOUNDARY_LOGIT, _PATIENCE = -5.0, 7
# Commentary counts from its first words, and outlasts its pauses.
_OWN_PATIENCE = {("noise", "speech_noise"): 2, ("speech_noise", "noise"): 16}


class Segmenter:
    def __init__(self) -> None:
        self._label: int | None = None
        self._since_step = self._doubts = 0

    def push(self, hearing: SoundScores, origin_t: float, final: bool = False) -> Iterator[Audio]:
        steps = min(_OLDEST_STEPS, hearing.end_step - self._since_step)
        if steps < (1 if final else _SETTLED_STEPS):
            return
        memberships = hearing.memberships[-steps:]
        # Row k: the evidence for each class from step k on.
        evidence = np.log(memberships[::-1] + _FLOOR).cumsum(0)[::-1]
        # The first moments of a segment still sound like the one before, so its class comes from the rest.
        start, label = 0, int(evidence[steps // 2].argmax())
        if self._label is not None:
            self._doubts = 0 if label == self._label else self._doubts + 1
            logits = hearing.logits[-steps - 1 :, BOUNDARY]
            boundary = np.maximum((logits[1:] + logits[:-1]) / 2, _LEAST_BOUNDARY_LOGIT)
            gain = evidence[:, label] - evidence[:, self._label] + _BOUNDARY_WORTH * boundary
            start = int(gain.argmax())
            is_heard = boundary[start] > _LEAST_BOUNDARY_LOGIT and gain[start] > _CHANGE_COST
            patience = _OWN_PATIENCE.get((AUDIO_LABELS[self._label], AUDIO_LABELS[label]), _PATIENCE)
            if not self._doubts or not (is_heard or self._doubts >= patience):
                return
            if steps - start < _SETTLED_STEPS and not final:
                return
        t = origin_t if self._label is None else origin_t + (hearing.end_step - steps + start) * STEP_S
        self._label, self._doubts = label, 0
        self._since_step = hearing.end_step - steps + start + _SHORTEST_STEPS
        yield Audio(
            t=t, label=AUDIO_LABELS[label], confidence=round(float(memberships[start:, label].mean()), 3)
        )
