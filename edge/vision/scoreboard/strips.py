"""What the word networks see and say. Training imports this too, so the two cannot drift apart."""

from enum import IntEnum

import cv2
import numpy as np

Rect = tuple[float, float, float, float]
"""Left, top, right and bottom of a word's capitals, in pixels."""

ALPHABET = "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:.-&+/() ?"
"""`_` is the reader's blank, and `?` a logo or a word in another script."""
STRIP_HEIGHT_PX = 24
STRIP_STEP_PX = 2
"""The reader gives one set of odds for this many columns."""
LONGEST_STRIP_PX = 256
PADDING = 128
CELL_PX = 4
"""The finder gives one answer for a square of this side."""
FARTHEST_EDGE_PX = 16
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
    step_x = span / width
    first_x = left - _SIDE_MARGIN * height + step_x / 2 - 0.5
    first_y = (top + bottom) / 2 - step_y * (STRIP_HEIGHT_PX - 1) / 2 - 0.5
    strip = cv2.warpAffine(
        luma,
        np.array([[step_x, 0, first_x], [0, step_y, first_y]]),
        (width, STRIP_HEIGHT_PX),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    mean, deviation = (value.item() for value in cv2.meanStdDev(strip[3:-3]))
    gain = 52 / (deviation + 4)
    return cv2.addWeighted(strip, gain, strip, 0, PADDING - gain * mean)
