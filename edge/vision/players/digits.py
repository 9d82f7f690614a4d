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
# The model's corrections to a box share one int8 scale with its logits, so they are magnified.
MEND_GAIN = 10


def crop_side(width: float, height: float) -> float:
    """Wide enough to show a second digit, or the rest of a sponsor's word."""
    return 1.75 * max(height, 0.8 * width)


def likeliest(chances: np.ndarray) -> tuple[str, float]:
    """A number and its chance."""
    tens, units = divmod(int(chances.argmax()), 10)
    return str(units) if tens == NO_TENS else f"{tens}{units}", float(chances[tens, units])


@dataclass
class Digits:
    chances: np.ndarray
    """Of each number, by tens and units. What they leave of 1 is the chance of no whole number."""
    box: Box
    """Where the model would rather have looked: around the whole number, if there is one."""


class DigitModel:
    def __init__(self, folder: Path) -> None:
        self._network = Network(folder / "digits.tflite")

    def read(self, picture: Picture, box: Box, zoom: float = 1) -> Digits:
        x, y, w, h = box
        side = crop_side(w * picture.width, h * picture.height) / zoom
        across, down = side / picture.width, side / picture.height
        area = x + (w - across) / 2, y + (h - down) / 2, across, down
        logits = self._network(picture.sample(CROP_PX, CROP_PX, area))[0].ravel()
        legible = 1 / (1 + math.exp(-logits[0]))
        shift_x, shift_y, log_zoom = (logits[22:] / MEND_GAIN).tolist()
        growth = math.exp(log_zoom) / zoom
        x, y = x + shift_x * across + w * (1 - growth) / 2, y + shift_y * down + h * (1 - growth) / 2
        chances = legible * np.outer(softmax(logits[1:12]), softmax(logits[12:22]))
        return Digits(chances, (x, y, w * growth, h * growth))
