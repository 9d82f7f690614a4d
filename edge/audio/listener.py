"""The audio analyzer: one pass of features and one model feed every audio event."""

import math
from collections import deque
from collections.abc import Iterator

import numpy as np

from edge.audio.features import FRAME_RATE, Features, FeatureStream
from edge.audio.model import CHEER, FRAMES_PER_STEP, STEP_S, WHISTLE, SoundModel, SoundScores, load_cue_model
from edge.audio.segments import Segmenter
from edge.audio.sounds import WhistleCheck, cheers, whistles
from edge.audio.summary import summarise
from edge.events import Audio, Sound
from edge.media import SAMPLE_RATE, Analyzer, Samples, Setup, SoundSummary

_RUN_STEPS = 5
_RUN_S = _RUN_STEPS * STEP_S
# Shorter gaps are filled with the sound before them; after longer ones, listening starts afresh.
_JITTER_S, _LONGEST_FILL_S = 0.08, 1.0
Output = Audio | Sound | SoundSummary


class Listener(Analyzer):
    takes = (Samples,)
    gives = (Audio, Sound, SoundSummary)

    @classmethod
    def create(cls, setup: Setup) -> "Listener":
        return cls(
            setup.model(SoundModel), setup.model(load_cue_model) if setup.settings.highlights.model else None
        )

    def __init__(self, model: SoundModel, cue_model: SoundModel | None = None) -> None:
        """With a `cue_model`, the summaries for highlights come from that."""
        self._model, self._cue_model = model, cue_model
        self._origin_t: float | None = None
        self._begin()

    def _begin(self) -> None:
        self._model.forget()
        if self._cue_model:
            self._cue_model.forget()
        self._stream = FeatureStream(_RUN_STEPS * FRAMES_PER_STEP)
        self._segmenter = Segmenter()
        self._whistles, self._cheers, self._check = whistles(), cheers(), WhistleCheck()
        self._may_be_whistle: deque[bool] = deque(maxlen=2 * _RUN_STEPS)
        self._runs: list[Features] = []
        self._hearing: SoundScores | None = None
        self._samples = self._spotted_steps = 0

    def push(self, samples: Samples) -> Iterator[Output]:
        values = samples.values
        if self._origin_t is not None:
            gap_s = samples.t - self._origin_t - self._samples / SAMPLE_RATE
            if abs(gap_s) > _LONGEST_FILL_S:
                yield from self.flush()
            elif abs(gap_s) > _JITTER_S:
                missing = round(gap_s * SAMPLE_RATE)
                values = np.resize(values, max(0, len(values) + missing))
        if self._origin_t is None:
            self._origin_t = max(samples.t, 0.0)
        self._samples += len(values)
        for run in self._stream.push(values):
            yield from self._hear(run, self._origin_t)

    def flush(self) -> Iterator[Output]:
        if self._origin_t is None:
            return
        if last := self._stream.flush(FRAMES_PER_STEP):
            yield from self._hear(last, self._origin_t)
        if self._hearing:
            yield from self._segmenter.push(self._hearing, self._origin_t, final=True)
            yield from self._spot(self._hearing, self._hearing.end_step, self._origin_t)
        yield from self._whistles.flush()
        yield from self._cheers.flush()
        self._origin_t = None
        self._begin()

    def _hear(self, run: Features, origin_t: float) -> Iterator[Output]:
        hearing = self._hearing = self._model.hear(run.mel_bytes())
        self._may_be_whistle.extend(self._check.push(run))
        yield from self._segmenter.push(hearing, origin_t)
        yield from self._spot(hearing, hearing.end_step - _RUN_STEPS, origin_t)
        cues = self._cue_model.hear(run.mel_bytes()) if self._cue_model else hearing
        self._runs.append(run)
        if sum(len(run.rms) for run in self._runs) >= FRAME_RATE:
            second = math.floor(origin_t + hearing.end_step * STEP_S - _RUN_S)
            yield summarise(second, Features.joined(self._runs), cues)
            self._runs.clear()

    def _spot(self, hearing: SoundScores, up_to_step: int, origin_t: float) -> Iterator[Sound]:
        for step in range(self._spotted_steps, up_to_step):
            logits, t = hearing.logits[step - hearing.end_step].tolist(), origin_t + step * STEP_S
            is_plausible = self._may_be_whistle[step - hearing.end_step]
            yield from self._whistles.push(t, t + STEP_S, logits[WHISTLE], is_plausible)
            yield from self._cheers.push(t, t + STEP_S, logits[CHEER])
        self._spotted_steps = max(self._spotted_steps, up_to_step)
