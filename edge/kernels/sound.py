"""Short-time measurements of sound."""

import numpy as np

from edge.kernels import _sound


def frame(samples: np.ndarray, hop: int, window: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every whole frame, windowed and without DC; and each one's RMS and zero-crossing rate."""
    if hop < 1 or not len(window):
        raise ValueError("the hop and the window must not be empty")
    count = max(0, (len(samples) - len(window)) // hop + 1)
    frames, measures = np.empty((count, len(window)), np.float32), np.empty((count, 2), np.float32)
    _sound.frame(samples, hop, window, frames, measures)
    return frames, measures


class FilterBank:
    def __init__(self, filters: np.ndarray) -> None:
        self._filters = np.ascontiguousarray(filters, np.float32)
        self._spans = np.array([(used[0], used[-1] + 1) for used in map(np.flatnonzero, filters)], np.int32)

    def measure(self, spectra: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of complex64 spectra: magnitudes, power in each band, and centroid and spread in bins."""
        if spectra.dtype != np.complex64 or spectra.shape[1:] != self._filters.shape[1:]:
            raise ValueError("spectra must be complex64, as wide as the filters")
        magnitudes = np.empty(spectra.shape, np.float32)
        bands, shape = (np.empty((len(spectra), width), np.float32) for width in (len(self._filters), 2))
        _sound.spectra(spectra.view(np.float32), self._filters, self._spans, magnitudes, bands, shape)
        return magnitudes, bands, shape
