"""Integrated loudness by ITU-R BS.1770. PyAV 17, which JetPack 6 gets, cannot read FFmpeg's own meter."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

RATE = 48_000
SILENT_LUFS = -70.0
_STEP, _STEPS_IN_GATE = RATE // 10, 4
_OFFSET_DB, _RELATIVE_GATE = -0.691, 0.1
# The numerator and the denominator of the standard's shelf, and of its high-pass.
_FILTERS = (
    ((1.53512486, -2.69169619, 1.19839281), (1, -1.69065929, 0.73248077)),
    ((1, -2, 1), (1, -1.99004745, 0.99007225)),
)
_WEIGHTS = np.prod([np.abs(np.fft.rfft(b, _STEP) / np.fft.rfft(a, _STEP)) ** 2 for b, a in _FILTERS], axis=0)


def _powers(blocks: Iterable[np.ndarray]) -> Iterator[float]:
    waiting = np.zeros((2, 0), np.float32)
    for block in blocks:
        waiting = np.hstack([waiting, block])
        while waiting.shape[1] >= _STEP:
            step, waiting = np.hsplit(waiting, [_STEP])
            yield float(2 * (np.abs(np.fft.rfft(step)) ** 2 * _WEIGHTS).sum() / _STEP**2)


def loudness_lufs(blocks: Iterable[np.ndarray]) -> float:
    """Of stereo sound at `RATE`, in blocks of any length."""
    powers = list(_powers(blocks))
    if len(powers) < _STEPS_IN_GATE:
        return SILENT_LUFS
    gates = np.convolve(powers, np.ones(_STEPS_IN_GATE) / _STEPS_IN_GATE, "valid")
    audible = gates[gates > 10 ** ((SILENT_LUFS - _OFFSET_DB) / 10)]
    if not len(audible):
        return SILENT_LUFS
    return _OFFSET_DB + 10 * math.log10(audible[audible > _RELATIVE_GATE * audible.mean()].mean())
