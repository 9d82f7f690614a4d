"""Tells a caption that pops on, or a whip pan, from a cut: much of the picture is still there."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

# The top, left, height and width of parts of a 64x36 thumbnail, each over a third of it. One lies clear
# of any usual caption or side panel, and one stays in view through a pan of a third of the width.
_PARTS = [(1, 1, 20, 40), (1, 23, 20, 40), (15, 1, 20, 40), (15, 23, 20, 40), (3, 1, 30, 30), (3, 33, 30, 30)]
# Detail counts up to this many levels, so that a scoreboard or a black bar cannot outweigh the grass.
_STRONGEST = 4
# The least likeness for each width of smear, which hides motion blur. The corpus's cuts reach 0.38 and 0.47.
_SAME = {1: 0.55, 5: 0.62}
_DRIFT_PX = 3
# A caption changes at least this share of the picture by this many levels.
_CAPTION_SHARE, _CAPTION_LEVELS = 0.04, 20


def _mean_over(image: np.ndarray, rows: int, columns: int) -> np.ndarray:
    padded = np.pad(image, ((rows // 2,), (columns // 2,)), mode="edge")
    return sliding_window_view(padded, (rows, columns)).mean((2, 3))


def _detail(thumbnail: np.ndarray, smear_px: int) -> np.ndarray:
    """What is left of the luma without its broad layout, which two views of one pitch share."""
    luma = _mean_over(thumbnail[..., 0].astype(np.float32), 1, smear_px)
    detail = luma - _mean_over(luma, 7, 1)
    detail -= _mean_over(detail, 1, 7 + 2 * smear_px)
    return np.tanh(detail / _STRONGEST)


def _likeness(before: np.ndarray, after: np.ndarray, reach_px: int) -> float:
    """The best correlation of a part of `after` with a place nearby in `before`."""
    best = 0.0
    for top, left, height, width in _PARTS:
        part = after[top : top + height, left : left + width]
        rows = slice(max(0, top - reach_px), top + height + reach_px)
        columns = slice(max(0, left - reach_px), left + width + reach_px)
        places = sliding_window_view(before[rows, columns], part.shape)
        products = np.einsum("ijkl,kl->ij", places, part)
        energies = np.einsum("ijkl,ijkl->ij", places, places) * float((part * part).sum())
        best = max(best, float((products / (np.sqrt(energies) + 0.002 * part.size)).max()))
    return best


def is_same_scene(before: np.ndarray, after: np.ndarray, pan_px: float) -> bool:
    """Of two thumbnails. `pan_px` is how far the camera moved in the steps on either side.

    A jump in time on one calm camera also keeps the scene, but has neither a pan nor a caption to explain it.
    """
    changed = np.abs(after.astype(np.int16) - before).max(2) > _CAPTION_LEVELS
    if pan_px < _DRIFT_PX and changed.mean() < _CAPTION_SHARE:
        return False
    reach_px = _DRIFT_PX + round(3 * pan_px)
    return any(
        _likeness(_detail(before, smear_px), _detail(after, smear_px), reach_px) > least
        for smear_px, least in _SAME.items()
    )
