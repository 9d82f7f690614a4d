"""What the word networks see and say. Training imports this too, so the two cannot drift apart."""

import math
from enum import IntEnum

import numpy as np

from edge.kernels.pixels import resample

Rect = tuple[float, float, float, float]
"""Left, top, right and bottom of a word's capitals, in pixels."""

ALPHABET = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:.-&+/() ?"
"""`_` is the reader's blank, and `?` a logo or a word in another script."""
STRIP_HEIGHT_PX = 24
STRIP_STEP_PX = 2
"""The reader gives one set of odds for this many columns."""
LONGEST_STRIP_PX = 256
PADDING, CONTRAST = 128, 52
"""The mean of a strip, and its standard deviation."""
CELL_PX = 4
"""The finder gives one answer for a square of this side."""
FARTHEST_EDGE_PX = 16
_LEVELS = np.arange(256, dtype=np.float32)
_CAPITAL_PX = 17
_SIDE_MARGIN = 0.25
# Condensed type is stretched, so that a doubled 1 has room for a blank.
_STRETCH = 1.1


class Role(IntEnum):
    OTHER = 0
    SCORE = 1
    CLOCK = 2
    TEAM = 3


def cut_strip(luma: np.ndarray, rect: Rect, stretch: float = 1) -> np.ndarray:
    """One word at the reader's height and at full contrast."""
    left, top, right, bottom = rect
    height = bottom - top
    span = right - left + 2 * _SIDE_MARGIN * height
    step_y = height / _CAPITAL_PX
    width = min(max(round(span / step_y * _STRETCH * stretch), 8), LONGEST_STRIP_PX - 8)
    (rows, columns), tall = luma.shape, step_y * STRIP_HEIGHT_PX
    x, y = left - _SIDE_MARGIN * height, (top + bottom - tall) / 2
    strip = resample(luma, (x / columns, y / rows, span / columns, tall / rows), width, STRIP_HEIGHT_PX)
    letters = strip[3:-3].astype(np.float32).ravel()
    mean = float(letters.sum()) / len(letters)
    deviation = math.sqrt(max(float(letters @ letters) / len(letters) - mean**2, 0))
    levels = (_LEVELS - mean) * (CONTRAST / (deviation + 4)) + (PADDING + 0.5)
    return np.asarray(levels.clip(0, 255).astype(np.uint8).take(strip))
