"""Sums up one second of sound for the highlight model."""

import numpy as np

from edge.audio.features import Features
from edge.audio.model import CHEER, STEP_S, SoundScores
from edge.events import AUDIO_LABELS
from edge.media import SoundSummary

_VOICED = 0.3
_CALM_PITCH_HZ = 130
_STEPS = round(1 / STEP_S)
_MUSIC = [AUDIO_LABELS.index("music"), AUDIO_LABELS.index("speech_music")]
_NOISE = [AUDIO_LABELS.index("noise"), AUDIO_LABELS.index("speech_noise")]


def summarise(second: int, features: Features, hearing: SoundScores) -> SoundSummary:
    """The cues of `media.items.CUES` in order, then the mean MFCCs."""
    levels_db = np.sort(20 * np.log10(features.rms + 1e-4))
    floor_db, level_db = levels_db[len(levels_db) // 10], levels_db[len(levels_db) * 3 // 4]
    pitch_hz, voicing = features.pitch()
    voiced = np.sort(pitch_hz[voicing > _VOICED])
    pitch = np.log2(voiced[len(voiced) // 2] / _CALM_PITCH_HZ) if len(voiced) > 4 else 0
    bands = (10 ** (features.log_mel_db / 10)).mean(0)
    # A raised voice and a roar both move energy from the fundamental up to the formants.
    effort_db = 10 * np.log10((bands[16:42].sum() + 1e-6) / (bands[:10].sum() + 1e-6))
    memberships = hearing.memberships[-_STEPS:].mean(0)
    cues = [
        level_db / 10,
        floor_db / 10,
        pitch,
        effort_db / 10,
        len(voiced) / len(voicing),
        features.low_energy_ratio(),
        np.log2(features.centroid_hz.mean() / 1000 + 0.1),
        memberships[_NOISE].sum(),
        hearing.logits[-_STEPS:, CHEER].max() / 4,
    ]
    return SoundSummary(
        second,
        np.concatenate([cues, features.mfccs().mean(0) / 30], dtype=np.float32),
        float(memberships[_MUSIC].sum()),
    )
