"""Cuts and scales a picture straight from its YUV planes."""

from collections.abc import Sequence

import numpy as np

from edge.kernels import _pixels

_FULL = np.arange(257).clip(0, 255).astype(np.uint8)
_LUMA = np.round((np.arange(257) - 16) * 255 / 219).clip(0, 255).astype(np.uint8)
_CHROMA = np.round((np.arange(257) - 128) * 255 / 224 + 128).clip(0, 255).astype(np.uint8)


def resample(
    plane: np.ndarray, area: Sequence[float], width: int, height: int, levels: np.ndarray = _FULL
) -> np.ndarray:
    """`area` (x, y, width and height as fractions) of a plane. Past its edge, the edge repeats."""
    if (
        plane.dtype != np.uint8
        or plane.ndim != 2
        or not plane.size
        or (plane.shape[1] > 1 and plane.strides[1] != 1)
    ):
        raise ValueError("a plane is a non-empty 2-D uint8 array with contiguous rows")
    x, y, w, h = area
    if not (min(width, height) > 0 and 0 < w < 100 and 0 < h < 100 and abs(x) < 100 and abs(y) < 100):
        raise ValueError("the area and the size must be positive and finite")
    rows, columns = plane.shape
    out = np.empty((height, width), np.uint8)
    work = np.empty((2, max(columns, width) + 1), np.uint32)
    sums = np.empty((2, columns + 1), np.uint16)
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
