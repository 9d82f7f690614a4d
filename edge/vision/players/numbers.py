"""Reads the number on a person's shirt: finds the digits on the torso, then reads them as a whole."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from edge.events import Box
from edge.inference import Network
from edge.media import Picture
from edge.vision.finder import Finder, Found, Window, overlap
from edge.vision.players.digits import NO_TENS, DigitModel

TORSO_PX = 96
_LEAST_SCORE = 0.25
_LEAST_CONFIDENCE, _CLEAR = 0.15, 0.9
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
        self._finder = Finder(Network(folder / "finder.tflite"), ("number", "face"), (_LEAST_SCORE, 0.999))
        self._digits = DigitModel(folder)

    def read(self, picture: Picture, body: Box) -> Reading | None:
        """One look, for video. None where no number shows."""
        found = self._find(picture, body, [Window(_torso(picture, body), TORSO_PX, TORSO_PX)])
        return self._read(picture, found[0]) if found else None

    def numbers_in_still(self, picture: Picture, bodies: Iterable[Box]) -> list[tuple[Reading, Box]]:
        """The best reading of each body that has one, surest first. A still is worth several looks."""
        readings = []
        for body in bodies:
            area = _torso(picture, body)
            found = self._find(picture, body, [Window(area, side, side) for side in (64, TORSO_PX, 160)])
            readings += [(reading, body) for item in found[:3] if (reading := self._read(picture, item))]
        kept: list[tuple[Reading, Box]] = []
        for reading, body in sorted(readings, key=lambda pair: -pair[0].confidence):
            if all(body != other and overlap(reading.box, known.box) < 0.5 for known, other in kept):
                kept.append((reading, body))
        return kept

    def _find(self, picture: Picture, body: Box, windows: list[Window]) -> list[Found]:
        found = self._finder.find(picture, windows)
        return [item for item in found if item.label == "number" and overlap(item.box, body) > 0.8]

    def _read(self, picture: Picture, item: Found) -> Reading | None:
        looks = [self._digits.read(picture, item.box).chances]
        if _LEAST_CONFIDENCE < looks[0].max() < _CLEAR:
            # A wider look shows a missed second digit or the rest of a word.
            looks.append(self._digits.read(picture, item.box, zoom=0.85).chances)
        chances = np.mean(looks, axis=0) * min(1.0, 0.65 + item.score / 2)
        tens, units = divmod(int(chances.argmax()), 10)
        number = str(units) if tens == NO_TENS else f"{tens}{units}"
        if chances.max() < _LEAST_CONFIDENCE or _may_be_cut_off(picture, item.box, number):
            return None
        return Reading(number, float(chances.max()), item.box, chances)


def _torso(picture: Picture, body: Box) -> Box:
    x, y, w, h = body
    top_px, side_px = torso_square(w * picture.width, h * picture.height, y + h > _BOTTOM)
    across, down = side_px / picture.width, side_px / picture.height
    return x + (w - across) / 2, y + top_px / picture.height, across, down


def _may_be_cut_off(picture: Picture, box: Box, number: str) -> bool:
    """A lone digit against the side of the picture may have a neighbour beyond it."""
    room = 0.3 * box[3] * picture.height / picture.width
    return len(number) == 1 and (box[0] < room or box[0] + box[2] > 1 - room)
