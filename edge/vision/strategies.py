"""Search strategies: which windows of a frame the finder looks at.

`Full` and `Strided` cover whole levels of a pyramid (global preprocessing). The others rank the
tiles of one level and take the best few (local preprocessing), in memory that does not grow with it.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from edge.config import StrategyName
from edge.events import Box
from edge.kernels.pixels import resample
from edge.media import WHOLE, Picture, ShotFrame
from edge.vision.finder import CELL_PX, Window
from edge.vision.kits import closeness

TILE = (480, 272)
_GRID = (64, 36)
# Each model knows things of sizes eight times apart and more, so levels can be far apart.
_LEVEL_RATIO = 3
_SMALLEST_LEVEL_PX = 80
_MOST_ENLARGEMENT = 2.0


def whole_window(picture: Picture, height_px: float) -> Window:
    """The whole picture, with the pixel count of a 16:9 picture of this height."""
    scale = min(_MOST_ENLARGEMENT, height_px * 4 / 3 / math.sqrt(picture.width * picture.height))
    width, height = (
        max(2, round(side * scale / CELL_PX)) * CELL_PX for side in (picture.width, picture.height)
    )
    return Window(WHOLE, width, height)


class Strategy:
    def windows(self, shot: ShotFrame, height_px: int, kits: Sequence[np.ndarray]) -> Iterator[Window]:
        raise NotImplementedError

    def learn(self, box: Box) -> None:
        """A number was read here."""


class Full(Strategy):
    """Every level of the pyramid, in every search."""

    def windows(self, shot: ShotFrame, height_px: int, kits: Sequence[np.ndarray]) -> Iterator[Window]:
        level = float(height_px)
        while level >= _SMALLEST_LEVEL_PX:
            yield whole_window(shot.frame.picture, level)
            level /= _LEVEL_RATIO


class Strided(Strategy):
    """Strides over the smaller levels: the detector knows people up to the height of the picture."""

    def windows(self, shot: ShotFrame, height_px: int, kits: Sequence[np.ndarray]) -> Iterator[Window]:
        yield whole_window(shot.frame.picture, height_px)


class _Tiled(Strategy):
    """One tile a search: where interest is highest, less what was searched lately."""

    def __init__(self) -> None:
        self._searched = np.zeros(_GRID[::-1], np.float32)

    def interest(self, shot: ShotFrame, kits: Sequence[np.ndarray]) -> np.ndarray:
        raise NotImplementedError

    def windows(self, shot: ShotFrame, height_px: int, kits: Sequence[np.ndarray]) -> Iterator[Window]:
        level = whole_window(shot.frame.picture, height_px)
        width, height = min(TILE[0], level.width), min(TILE[1], level.height)
        across, down = max(1, _GRID[0] * width // level.width), max(1, _GRID[1] * height // level.height)
        self._searched *= 0.85
        worth = (self.interest(shot, kits) + 0.01) * (1 - self._searched)
        sums = np.pad(worth, ((1, 0), (1, 0))).cumsum(0).cumsum(1)
        tiles = sums[down:, across:] - sums[:-down, across:] - sums[down:, :-across] + sums[:-down, :-across]
        row, column = divmod(int(tiles.argmax()), tiles.shape[1])
        self._searched[row : row + down, column : column + across] = 1
        w, h = width / level.width, height / level.height
        yield Window((min(column / _GRID[0], 1 - w), min(row / _GRID[1], 1 - h), w, h), width, height)


class Motion(_Tiled):
    """Where something moves against the background."""

    def interest(self, shot: ShotFrame, kits: Sequence[np.ndarray]) -> np.ndarray:
        if shot.motion is None:
            return np.ones(_GRID[::-1])
        return resample((shot.motion[1] * 16).clip(0, 255).astype(np.uint8), WHOLE, *_GRID) / 255


class Kit(_Tiled):
    """Where the teams' colours are."""

    def interest(self, shot: ShotFrame, kits: Sequence[np.ndarray]) -> np.ndarray:
        if not kits:
            return np.ones(_GRID[::-1])
        return closeness(shot.frame.thumbnail.reshape(-1, 3), np.concatenate(kits)).reshape(_GRID[::-1])


class Learned(_Tiled):
    """Where numbers have been read before."""

    def __init__(self) -> None:
        super().__init__()
        self._seen = np.full(_GRID[::-1], 0.05)

    def interest(self, shot: ShotFrame, kits: Sequence[np.ndarray]) -> np.ndarray:
        return self._seen

    def learn(self, box: Box) -> None:
        column, row = round(box[0] * _GRID[0]), round(box[1] * _GRID[1])
        self._seen = 0.05 + (self._seen - 0.05) * 0.99
        self._seen[max(0, row - 4) : row + 5, max(0, column - 6) : column + 7] += 0.05


STRATEGIES: dict[StrategyName, type[Strategy]] = {
    "full": Full,
    "strided": Strided,
    "motion": Motion,
    "kit": Kit,
    "learned": Learned,
}
