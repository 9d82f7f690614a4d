"""Decides when to search for people and where, within a budget of work per media second."""

import math
from collections.abc import Sequence

import numpy as np

from edge.config import PlayerSettings
from edge.events import Box
from edge.media import ShotFrame
from edge.vision.finder import Window
from edge.vision.strategies import STRATEGIES

# Searches saved up are spent on the first frames of the next shot.
_SAVED_S, _NEW_SHOT_S = 1.0, 0.3
# With somebody this tall, as a share of the picture, half the size will do, at a quarter of the cost.
_CLOSE = 0.55
_CLOSE_COST = 0.55
# The detector begins to miss people under this height.
_SMALL_PX = 16
_SLOWER_WHEN_EMPTY = 2


class SearchPlan:
    def __init__(self, settings: PlayerSettings) -> None:
        self._settings = settings
        self._whole, self._wide = STRATEGIES[settings.strategy](), STRATEGIES[settings.wide_strategy]()
        self.height_px = settings.search_height_px
        """The size that people are searched for and followed at, for now."""
        self._credit = 0.0
        self._t = self._shot_t = self._wide_t = self._tiled_t = -math.inf

    def learn(self, box: Box) -> None:
        """A number was read here."""
        self._whole.learn(box)
        self._wide.learn(box)

    def windows(self, shot: ShotFrame, heights: Sequence[float], kits: Sequence[np.ndarray]) -> list[Window]:
        """Where to search this frame, if anywhere, given the heights of the people being followed."""
        t, settings = shot.frame.t, self._settings
        if shot.starts:
            self._shot_t = t
        if shot.starts or shot.view != "long":
            self._wide_t = t
        passed_s, self._t = min(t - self._t, _SAVED_S), t
        rate = settings.searches_per_s if heights else settings.searches_per_s / _SLOWER_WHEN_EMPTY
        self._credit = min(self._credit + passed_s * rate, 1.5)
        is_close = max(heights) > _CLOSE if heights else shot.view == "closeup" and shot.starts
        cost = _CLOSE_COST if is_close else 1
        is_new = t - self._shot_t < _NEW_SHOT_S and self._credit > -settings.searches_per_s * _SAVED_S
        if not settings.searches_per_s or (self._credit < cost and not is_new):
            return []
        self._credit = max(self._credit - cost, 0) if shot.starts else self._credit - cost
        picture = shot.frame.picture
        own_px = round(math.sqrt(picture.width * picture.height) * 3 / 4)
        self.height_px = min(max(settings.search_height_px // (2 if is_close else 1), 96), own_px)
        return [*self._whole.windows(shot, self.height_px, kits), *self._tiles(shot, heights, kits)]

    def _tiles(self, shot: ShotFrame, heights: Sequence[float], kits: Sequence[np.ndarray]) -> list[Window]:
        """A closer search of a camera that stays so wide that its people are specks."""
        t, settings = shot.frame.t, self._settings
        is_small = not heights or sorted(heights)[len(heights) // 2] * settings.search_height_px < _SMALL_PX
        has_detail = shot.frame.picture.height >= 3 * settings.search_height_px
        if t - self._wide_t <= settings.wide_after_s or not is_small or not has_detail:
            self._tiled_t = t
            return []
        count = int(min(t - self._tiled_t, _SAVED_S) * settings.wide_tiles_per_s)
        if count:
            self._tiled_t = t
        height_px = 2 * settings.search_height_px
        return [window for _ in range(count) for window in self._wide.windows(shot, height_px, kits)]
