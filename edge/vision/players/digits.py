"""The digit model: reads a whole shirt number, or says that none is legible."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from edge.events import Box
from edge.inference import Network, softmax
from edge.media import Picture

CROP_PX = 48
NO_TENS = 10
# A crop this much coarser than the model's input still reads as well, and spares a JPEG decode.
# At a glance, any will do.
_COARSEST, _AT_A_GLANCE = 0.6, 0.0


def crop_side(width: float, height: float) -> float:
    """Wide enough to show a second digit, or the rest of a sponsor's word."""
    return 1.75 * max(height, 0.8 * width)


@dataclass
class Reading:
    number: str
    legible: float
    """How sure it is that this is a whole shirt number."""
    certainty: float
    """How sure it is of the digits, if so."""
    shirt: np.ndarray
    """YCrCb samples of the cloth around the digits."""
    chances: np.ndarray
    """Of each number, by tens and units. What they leave of 1 is the chance of no whole number."""

    def belief_in(self, number: str) -> float:
        return self.legible * self.certainty * (self.number == number)


class DigitModel:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / "digits.tflite")

    def read(self, picture: Picture, box: Box, zoom: float = 1, glance: bool = False) -> Reading:
        x, y, w, h = box
        side = crop_side(w * picture.width, h * picture.height) / zoom
        across, down = side / picture.width, side / picture.height
        area = x + (w - across) / 2, y + (h - down) / 2, across, down
        crop = picture.sample(CROP_PX, CROP_PX, area, _AT_A_GLANCE if glance else _COARSEST)
        logits = self._network(crop)[0].ravel()
        tens, units = softmax(logits[1:12]), softmax(logits[12:22])
        number = f"{'' if tens.argmax() == NO_TENS else tens.argmax()}{units.argmax()}"
        legible = 1 / (1 + math.exp(-logits[0]))
        return Reading(
            number,
            legible,
            float(tens.max() * units.max()),
            _cloth(crop, w / across, h / down),
            legible * np.outer(tens, units),
        )


def _cloth(crop: np.ndarray, width: float, height: float) -> np.ndarray:
    """A ring just outside the digits: wide enough to cross a stripe, too narrow to reach the grass."""
    near_x, near_y = (min(round(CROP_PX * share / 2) + 2, CROP_PX // 2 - 5) for share in (width, height))
    left, right, top, bottom = (CROP_PX // 2 + offset for offset in (-near_x, near_x, -near_y, near_y))
    strips = (
        crop[top:bottom:2, left - 3 : left : 2],
        crop[top:bottom:2, right : right + 3 : 2],
        crop[bottom : bottom + 5 : 2, left:right:2],
    )
    return np.concatenate([strip.reshape(-1, 3) for strip in strips])
