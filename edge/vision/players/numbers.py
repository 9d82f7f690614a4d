"""Reads the number on a person's shirt: finds the digits on the torso, then reads them as a whole."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from edge.events import Box
from edge.inference import Network
from edge.media import Picture
from edge.vision.finder import Finder, Found, Window, overlap
from edge.vision.players.digits import NO_TENS, DigitModel, Digits, likeliest

TORSO_PX = 96
_LEAST_SCORE = 0.25
_STILL_SIDES_PX, _STILL_ZOOMS = (64, TORSO_PX, 160), (1, 0.85, 1.15)
_WORTH_MENDING, _LEAST_CONFIDENCE, _CLEAR = 0.2, 0.15, 0.9
# The share of a number's box that must lie in its wearer's.
_WORN = 0.8
# A body that ends this far down the picture goes on beyond it.
_BOTTOM = 0.97


@dataclass(frozen=True)
class Reading:
    number: str
    confidence: float
    """The chance that the person wears this number, from this look alone."""
    box: Box
    chances: np.ndarray = field(repr=False, compare=False)
    """The same for every number, by tens (or `NO_TENS`) and units."""

    def chance_of(self, number: str) -> float:
        """For a number of one or two digits."""
        return float(self.chances[int(number[0]) if len(number) == 2 else NO_TENS, int(number[-1])])


def torso_square(width: float, height: float, is_cut: bool) -> tuple[float, float]:
    """The top and the side of the square, in the middle of a body's width, where its number lies."""
    side = max(0.62 * height, min(0.9 * width, 1.3 * height))
    if is_cut:
        side = max(side, min(1.5 * width, 0.9 * height))
    return min(0.12 * height if is_cut else 0.04 * height, (height - side) * 0.8), side


class NumberReader:
    def __init__(self, folder: Path) -> None:
        self._finder = Finder(Network(folder / "torso.tflite"), ["number"], [_LEAST_SCORE])
        self._digits = DigitModel(folder)

    def read(self, picture: Picture, body: Box) -> Reading | None:
        """One look, for video. None where no number shows."""
        found = self._find(picture, body, (TORSO_PX,))
        if not found:
            return None
        looks = [self._digits.read(picture, found[0].box)]
        if _is_doubtful(looks[0]):
            looks.append(self._digits.read(picture, looks[0].box))
        return _reading(picture, looks, found[0].score)

    def numbers_in_still(self, picture: Picture, bodies: Iterable[Box]) -> list[tuple[Reading, Box]]:
        """At most one reading for each body, surest first. A still is worth several looks."""
        free = list(bodies)
        found = [item for body in free for item in self._find(picture, body, _STILL_SIDES_PX)[:3]]
        readings = [reading for item in found if (reading := self._study(picture, item))]
        kept: list[tuple[Reading, Box]] = []
        for reading in sorted(readings, key=lambda reading: -reading.confidence):
            wearers = [body for body in free if overlap(reading.box, body) > _WORN]
            if wearers and all(overlap(reading.box, known.box) < 0.5 for known, _ in kept):
                kept.append((reading, min(wearers, key=partial(_distance_from_back, reading.box))))
                free.remove(kept[-1][1])
        return kept

    def _find(self, picture: Picture, body: Box, sides_px: Iterable[int]) -> list[Found]:
        area = _torso(picture, body)
        found = self._finder.find(picture, [Window(area, side, side) for side in sides_px])
        return [item for item in found if overlap(item.box, body) > _WORN]

    def _study(self, picture: Picture, item: Found) -> Reading | None:
        first = self._digits.read(picture, item.box)
        if first.chances.sum() < _WORTH_MENDING:
            return None
        return _reading(
            picture, [self._digits.read(picture, first.box, zoom) for zoom in _STILL_ZOOMS], item.score
        )


def _is_doubtful(look: Digits) -> bool:
    return look.chances.sum() > _WORTH_MENDING and look.chances.max() < _CLEAR


def _reading(picture: Picture, looks: list[Digits], score: float) -> Reading | None:
    chances = np.mean([look.chances for look in looks], axis=0) * min(1.0, 0.65 + score / 2)
    number, confidence = likeliest(chances)
    if confidence < _LEAST_CONFIDENCE or _may_be_cut_off(picture, looks[0].box, number):
        return None
    return Reading(number, confidence, looks[0].box, chances)


def _distance_from_back(number: Box, body: Box) -> float:
    """In the body's widths and heights. A number lies in its middle, a third of the way down."""
    across = (number[0] + number[2] / 2 - body[0]) / body[2]
    down = (number[1] + number[3] / 2 - body[1]) / body[3]
    return math.hypot(across - 0.5, down - 0.33)


def _torso(picture: Picture, body: Box) -> Box:
    x, y, w, h = body
    top_px, side_px = torso_square(w * picture.width, h * picture.height, y + h > _BOTTOM)
    across, down = side_px / picture.width, side_px / picture.height
    return x + (w - across) / 2, y + top_px / picture.height, across, down


def _may_be_cut_off(picture: Picture, box: Box, number: str) -> bool:
    """A lone digit against the side of the picture may have a neighbour beyond it."""
    room = 0.3 * box[3] * picture.height / picture.width
    return len(number) == 1 and (box[0] < room or box[0] + box[2] > 1 - room)
