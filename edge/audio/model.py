"""The sound model: what each tenth of a second holds, given the seconds around it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.audio.features import FRAME_RATE, MEL_BANDS
from edge.events import AUDIO_LABELS
from edge.inference import Network, softmax

FRAMES_PER_STEP = 5
STEP_S = FRAMES_PER_STEP / FRAME_RATE
WINDOW_STEPS = 45
BOUNDARY, WHISTLE, CHEER = range(len(AUDIO_LABELS), len(AUDIO_LABELS) + 3)


@dataclass
class SoundScores:
    """The model's opinion of the last `WINDOW_STEPS` steps, oldest first."""

    end_step: int
    memberships: np.ndarray
    logits: np.ndarray


class SoundModel:
    def __init__(self, folder: Path, name: str = "sound.tflite") -> None:
        self._network = Network(folder / name)
        self.forget()

    def forget(self) -> None:
        self._window = np.zeros((WINDOW_STEPS * FRAMES_PER_STEP, MEL_BANDS, 1), np.uint8)
        self._steps = 0

    def hear(self, mel_bytes: np.ndarray) -> SoundScores:
        self._window = np.concatenate([self._window[len(mel_bytes) :], mel_bytes[..., None]])
        self._steps += len(mel_bytes) // FRAMES_PER_STEP
        logits = self._network(self._window)[0][:, 0]
        return SoundScores(self._steps, softmax(logits[:, : len(AUDIO_LABELS)]), logits)


def load_cue_model(folder: Path) -> SoundModel:
    """Users' own highlight models rest on what this one hears, so it is never trained again."""
    return SoundModel(folder, "sound-cues.tflite")
