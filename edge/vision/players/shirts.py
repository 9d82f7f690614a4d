"""Where on a body the shirt is, and what colours it has."""

import numpy as np

from edge.events import Box
from edge.media import Picture
from edge.vision.kits import shirt_of

# A person on the move is about this many times as tall as wide.
_TALL = 2.3
_EDGE = 0.02
_SAMPLE_PX = 8
# The middle of a torso is the least likely to be background; the middle of a number's cloth is ink.
_RING = np.hypot(*np.meshgrid(*[np.linspace(-1, 1, _SAMPLE_PX, dtype=np.float32)] * 2))
_TORSO_WEIGHTS, _CLOTH_WEIGHTS = np.exp(-(_RING**2) / 2), np.exp(-((_RING - 0.9) ** 2) * 3)


def torso_of(body: Box, aspect: float) -> Box:
    """From the shoulders to the waist, also of a body that the picture cuts off."""
    x, y, w, h = body
    is_cut_above, is_cut_below = y < _EDGE, y + h > 1 - _EDGE
    whole = min(max(h, _TALL * w * aspect), 2.2 * h) if is_cut_above or is_cut_below else h
    head_y = y if is_cut_below else y + h - whole
    top = max(head_y + 0.2 * whole, y)
    bottom = min(max(head_y + 0.45 * whole, top + 0.1 * h), y + h)
    return x + 0.27 * w, top, 0.46 * w, bottom - top


def torso_shirt(picture: Picture, body: Box) -> np.ndarray:
    torso = torso_of(body, picture.width / picture.height)
    return shirt_of(picture.sample(_SAMPLE_PX, _SAMPLE_PX, torso, 0), _TORSO_WEIGHTS)


def cloth_around(picture: Picture, number: Box) -> np.ndarray:
    """The shirt that a number is on, whatever the pose of its wearer."""
    x, y, w, h = number
    across = max(1.35 * w, 1.2 * h * picture.height / picture.width)
    area = x + (w - across) / 2, y - 0.25 * h, across, 1.7 * h
    return shirt_of(picture.sample(_SAMPLE_PX, _SAMPLE_PX, area, 0), _CLOTH_WEIGHTS)
