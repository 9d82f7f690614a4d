"""Cuts and scales a picture straight from its YUV planes."""

from collections.abc import Sequence

import numpy as np

from edge.kernels import _pixels

_TAPS = 5
_FULL = np.arange(256, dtype=np.uint8)
_LUMA = np.round((np.arange(256) - 16) * 255 / 219).clip(0, 255).astype(np.uint8)
_CHROMA = np.round((np.arange(256) - 128) * 255 / 224 + 128).clip(0, 255).astype(np.uint8)


def resample(
    plane: np.ndarray, area: Sequence[float], width: int, height: int, levels: np.ndarray = _FULL
) -> np.ndarray:
    """`area` (x, y, width and height as fractions) of a plane. Past its edge, the edge repeats."""
    x, y, w, h = area
    rows, columns = plane.shape
    out = np.empty((height, width), np.uint8)
    work = np.empty((3, width), np.uint64)
    sums = np.empty((2, columns + _TAPS), np.uint16)
    _pixels.resample(plane, x * columns, y * rows, w * columns, h * rows, levels, out, sums, work)
    return out


def sample_yuv(
    planes: Sequence[np.ndarray], area: Sequence[float], width: int, height: int, full_range: bool
) -> np.ndarray:
    """`area` of Y, U and V planes as one full-range YCrCb picture, with chroma at half resolution."""
    luma_levels, chroma_levels = (_FULL, _FULL) if full_range else (_LUMA, _CHROMA)
    luma = resample(planes[0], area, width, height, luma_levels)
    blue, red = (
        resample(plane, area, (width + 1) // 2, (height + 1) // 2, chroma_levels) for plane in planes[1:]
    )
    out = np.empty((height, width, 3), np.uint8)
    _pixels.interleave(luma, red, blue, out)
    return out
