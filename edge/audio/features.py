"""Short-time features of sound, computed once for every audio stage and for training."""

from dataclasses import dataclass, fields

import numpy as np

from edge.kernels.sound import FilterBank, frame
from edge.media import SAMPLE_RATE

FFT_SIZE, HOP, MEL_BANDS, MFCCS = 512, 320, 64, 20
FRAME_RATE = SAMPLE_RATE // HOP
HZ_PER_BIN = SAMPLE_RATE / FFT_SIZE
# From a calm man's voice to a shout.
_PITCH_LAGS = slice(SAMPLE_RATE // 500, SAMPLE_RATE // 80)


def _mel_filters() -> np.ndarray:
    """Triangles of height one, evenly spaced on the HTK mel scale from 60 Hz to 7.6 kHz."""
    corners = 700 * np.expm1(np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), MEL_BANDS + 2))
    hertz = np.arange(FFT_SIZE // 2 + 1) * HZ_PER_BIN
    return np.array([np.interp(hertz, corners[i : i + 3], (0, 1, 0)) for i in range(MEL_BANDS)])


_WINDOW = np.hanning(FFT_SIZE + 1)[:-1].astype(np.float32)
_BANK = FilterBank(_mel_filters())
_DCT = np.cos(np.pi / MEL_BANDS * np.outer(np.arange(MEL_BANDS) + 0.5, np.arange(MFCCS))).astype(np.float32)
_DCT /= np.linalg.norm(_DCT, axis=0)


@dataclass
class Features:
    """One row per frame. Frame `n` starts at sample `n * HOP`."""

    rms: np.ndarray
    zero_crossings: np.ndarray
    centroid_hz: np.ndarray
    spread_hz: np.ndarray
    log_mel_db: np.ndarray
    magnitudes: np.ndarray

    @classmethod
    def joined(cls, runs: "list[Features]") -> "Features":
        return cls(*(np.concatenate([getattr(run, field.name) for run in runs]) for field in fields(cls)))

    def mfccs(self) -> np.ndarray:
        return self.log_mel_db @ _DCT

    def mel_bytes(self) -> np.ndarray:
        """The sound model's input: 0.4 dB a step, from -60 dB."""
        return ((self.log_mel_db + 60) * 2.5).clip(0, 255).astype(np.uint8)

    def low_energy_ratio(self) -> float:
        return float(np.mean(self.rms < 0.5 * self.rms.mean()))

    def pitch(self) -> tuple[np.ndarray, np.ndarray]:
        """Each frame's pitch in Hz and how voiced it is, from the autocorrelation of its harmonics."""
        harmonics = self.magnitudes.copy()
        harmonics[:, :3] = harmonics[:, round(3000 / HZ_PER_BIN) :] = 0
        correlation = np.fft.irfft(harmonics)
        # Only peaks count: a low rumble correlates at every short lag.
        trough = np.minimum.accumulate(correlation[:, : _PITCH_LAGS.stop], axis=1)[:, _PITCH_LAGS]
        peaks = np.where(trough < 0, correlation[:, _PITCH_LAGS], 0)
        return SAMPLE_RATE / (peaks.argmax(1) + _PITCH_LAGS.start), peaks.max(1) / (correlation[:, 0] + 1e-9)


def measure(samples: np.ndarray) -> Features:
    """The features of every whole frame in `samples`. Clipped and non-finite samples are harmless."""
    clean = np.where(np.isfinite(samples), samples, 0).clip(-4, 4).astype(np.float32, copy=False)
    frames, timed = frame(clean, HOP, _WINDOW)
    magnitudes, bands, shape = _BANK.measure(np.fft.rfft(frames))
    shape *= HZ_PER_BIN
    return Features(
        timed[:, 0], timed[:, 1], shape[:, 0], shape[:, 1], 10 * np.log10(bands + 1e-10), magnitudes
    )


class FeatureStream:
    """Measures a stream in runs of a fixed number of frames, however it was cut into blocks."""

    def __init__(self, frames: int) -> None:
        self._step = frames * HOP
        # Frames are centred on their hop.
        self._waiting = np.zeros((FFT_SIZE - HOP) // 2, np.float32)

    def push(self, samples: np.ndarray) -> list[Features]:
        self._waiting = np.concatenate([self._waiting, samples])
        runs = []
        while len(self._waiting) >= self._step + FFT_SIZE - HOP:
            runs.append(measure(self._waiting[: self._step + FFT_SIZE - HOP]))
            self._waiting = self._waiting[self._step :]
        return runs

    def flush(self, multiple: int) -> Features | None:
        """What is left, cut down to a multiple of so many frames."""
        frames = (len(self._waiting) - (FFT_SIZE - HOP) // 2) // HOP // multiple * multiple
        padded = np.concatenate([self._waiting, self._waiting[::-1]])
        return measure(padded[: frames * HOP + FFT_SIZE - HOP]) if frames > 0 else None
