"""Colour statistics of a YCrCb thumbnail, and how two thumbnails differ."""

import numpy as np

from edge.kernels import _compare

COLOUR_BINS = 4 * 7 * 7
BLOCK_W, BLOCK_H = 8, 6


def _check_image(image: np.ndarray) -> None:
    if image.ndim != 3 or image.shape[2] != 3 or not image.size:
        raise ValueError("an image is a non-empty array of height x width x 3")


def _check_pair(before: np.ndarray, after: np.ndarray) -> None:
    if before.shape != after.shape or not before.size:
        raise ValueError("the two arrays must have the same, non-empty shape")


def coherence(image: np.ndarray, least_px: int) -> np.ndarray:
    """The colour coherence vector: per colour, the share in areas of `least_px` or more, and the rest."""
    _check_image(image)
    out = np.zeros((2, COLOUR_BINS), np.float32)
    _compare.coherence(image, least_px, out, np.empty((3, image.size // 3), np.int32))
    return out


def connected_areas(mask: np.ndarray) -> np.ndarray:
    """For each true cell, the number of its area, from 1. Cells join across their sides."""
    if mask.ndim != 2 or not mask.size:
        raise ValueError("a mask is a non-empty array of height x width")
    out = np.empty(mask.shape, np.int32)
    _compare.connected_areas(np.ascontiguousarray(mask, np.uint8), out, np.empty(mask.size, np.int32))
    return out


def histograms(image: np.ndarray) -> np.ndarray:
    """A 33-bin histogram of each channel, interpolated so that a small change moves it little."""
    _check_image(image)
    out = np.empty((3, 33), np.float32)
    _compare.histograms(image, out)
    return out


def best_shift(before: np.ndarray, after: np.ndarray) -> tuple[int, int, float]:
    """Where the picture `after` lies in `before`, and the mean difference that remains."""
    _check_pair(before, after)
    work = np.empty((2, after.size), np.uint8)
    return _compare.best_shift(before, after, after.shape[1] * 3 // 8, after.shape[0] // 4, work)


def match_blocks(before: np.ndarray, after: np.ndarray, shift: tuple[int, int] = (0, 0)) -> np.ndarray:
    """Five maps over the blocks of `after`: difference, difference after motion, texture, dx and dy."""
    _check_pair(before, after)
    out = np.empty((5, after.shape[0] // BLOCK_H, after.shape[1] // BLOCK_W), np.float32)
    _compare.match_blocks(before, after, *shift, out, np.empty((*after.shape[::-1], BLOCK_W), np.uint8))
    return out


def summarise_blocks(blocks: np.ndarray) -> tuple[float, ...]:
    """Of `match_blocks`: both mean differences, the second over texture, the shares of textured
    blocks that match well and badly, and the scatter of their motion."""
    return _compare.summarise_blocks(blocks.reshape(5, -1))


def row_distances(a: np.ndarray, b: np.ndarray) -> list[float]:
    """For each pair of histograms, the share that has moved."""
    _check_pair(a, b)
    return _compare.row_distances(a, b)
