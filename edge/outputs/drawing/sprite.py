"""A small graphic with soft edges, and blending it into a yuv420p picture."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

Colour = tuple[int, int, int]
"""Y, U and V: BT.709 in the limited range."""

_BT709 = np.array([[46.56, 156.63, 15.81], [-25.66, -86.34, 112.0], [112.0, -101.73, -10.27]]) / 255


def colour_of(hex_rgb: str) -> Colour:
    y, u, v = np.rint(_BT709 @ list(bytes.fromhex(hex_rgb[1:])) + (16, 128, 128)).astype(int).tolist()
    return y, u, v


@dataclass(frozen=True)
class Rect:
    left: float
    top: float
    width: float
    height: float

    def overlaps(self, other: "Rect", gap_px: float = 0) -> bool:
        """`gap_px` is the room wanted between them from side to side."""
        is_level = self.top < other.top + other.height and other.top < self.top + self.height
        right, other_right = self.left + self.width + gap_px, other.left + other.width + gap_px
        return is_level and self.left < other_right and other.left < right


def rounded(width: int, height: int, radius: float) -> np.ndarray:
    """The opacity of a rectangle with round corners, from 0 to 1."""
    x, y = (np.maximum(np.abs(np.arange(n) + 0.5 - n / 2) - (n / 2 - radius), 0) for n in (width, height))
    opacity: np.ndarray = np.clip(radius + 0.5 - np.hypot(x, y[:, None]), 0, 1)
    return opacity


class Sprite:
    def __init__(self, image: np.ndarray, opacity: np.ndarray) -> None:
        """From rows of `Colour`, and each pixel's opacity from 0 to 1."""
        self.height, self.width = opacity.shape
        layers = np.dstack([image * opacity[..., None], 255 * opacity]).astype(np.float32)
        layers = np.pad(layers, ((0, self.height % 2), (0, self.width % 2), (0, 0)))
        halved = cv2.resize(layers, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        # For each plane: the colour times its opacity, and how much of the picture shows through.
        self._planes = [
            (np.rint(layer[..., index]).astype(np.uint8), np.rint(255 - layer[..., 3]).astype(np.uint8))
            for index, layer in enumerate((layers, halved, halved))
        ]

    def blend(self, planes: Sequence[np.ndarray], left: int, top: int, opacity: float = 1) -> None:
        """Touches only the pixels under it. It may lie partly or wholly outside the picture."""
        for plane, (colour, clear), step in zip(planes, self._planes, (1, 2, 2), strict=True):
            x, y = left // step, top // step
            under = plane[max(y, 0) : max(y + colour.shape[0], 0), max(x, 0) : max(x + colour.shape[1], 0)]
            if not under.size:
                continue
            part = np.s_[max(-y, 0) : max(-y, 0) + under.shape[0], max(-x, 0) : max(-x, 0) + under.shape[1]]
            covered = cv2.add(cv2.multiply(under, clear[part], scale=1 / 255), colour[part])
            under[:] = covered if opacity >= 1 else cv2.addWeighted(covered, opacity, under, 1 - opacity, 0)
