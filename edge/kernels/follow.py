"""Finds where boxes of one picture have moved to in the next."""

import numpy as np

from edge.kernels import _follow

# What a step away from the guess must gain, summed over 60 pixels: plain cloth matches anywhere.
STEP_COST = 40
# A match this good near the guess ends the search.
GOOD_COST = 1200
_FARTHEST_PX = 1 << 16


def follow(before: np.ndarray, after: np.ndarray, boxes_px: np.ndarray, guesses_px: np.ndarray) -> np.ndarray:
    """Each box's shift in whole pixels, up to 2/3 of its height (16 at least) to either side of its guess."""
    if before.shape != after.shape or before.shape[2:] != (3,) or not before.size:
        raise ValueError("the two images must have the same, non-empty shape of height x width x 3")
    if boxes_px.shape != (len(guesses_px), 4) or guesses_px.shape[1:] != (2,):
        raise ValueError("each box needs four numbers, and a guess of two")
    boxes, shifts = (
        np.rint(each).clip(-_FARTHEST_PX, _FARTHEST_PX).astype(np.int32, order="C")
        for each in (boxes_px, guesses_px)
    )
    _follow.follow(before, after, boxes, shifts, STEP_COST, GOOD_COST)
    return shifts
