"""Decides when to search for numbers and where, within a budget of work per media second."""

import logging
import math
from collections.abc import Sequence

import numpy as np

from edge.config import PlayerSettings
from edge.events import Box
from edge.media import ShotFrame
from edge.vision.finder import SMALLEST_PX, Window
from edge.vision.strategies import STRATEGIES, Full

log = logging.getLogger(__name__)

# A still has no later frame to fall back on, so it is searched in finer detail.
STILL_HEIGHT_PX = 400
# Searches saved up in wide shots are spent on every frame of the close shot that follows.
_SAVED_S = 4.0
# The view can be wrong, so other shots get a look now and then.
_GLANCE_S = 0.8
_HOPELESS_S = 60.0


class SearchPlan:
    def __init__(self, settings: PlayerSettings) -> None:
        self._settings = settings
        self._close, self._wide = STRATEGIES[settings.strategy](), STRATEGIES[settings.wide_strategy]()
        self._credit = settings.searches_per_s * _SAVED_S
        self._t: float | None = None
        self._last_tiles: list[Window] = []
        self._close_t = self._hope_t = 0.0
        self._searched_t = self._tiled_t = -math.inf

    def learn(self, box: Box) -> None:
        self._hope_t = self._t or 0
        self._close.learn(box)
        self._wide.learn(box)

    def windows(self, shot: ShotFrame, undecided: bool, kits: Sequence[np.ndarray]) -> list[Window]:
        """Where to look in this frame, if anywhere. `undecided` asks for another look at once."""
        t, settings = shot.frame.t, self._settings
        if shot.frame.is_still:
            return list(Full().windows(shot, STILL_HEIGHT_PX, kits))
        if self._t is None:
            self._t = self._close_t = self._hope_t = t
        self._credit = min(
            self._credit + (t - self._t) * settings.searches_per_s, settings.searches_per_s * _SAVED_S
        )
        self._t = t
        if shot.view == "graphic":
            # Its numbers are scores, prices and temperatures, even one that was first seen a moment ago.
            return []
        if (
            shot.view == "long"
            and t - self._close_t > settings.wide_after_s
            and not (undecided and self._searched_t > self._tiled_t)
        ):
            if tiles := self._wide_windows(shot, undecided, kits):
                return tiles
        elif shot.view in ("closeup", "medium"):
            self._close_t, self._hope_t = t, max(self._hope_t, t)
        wanted = (
            shot.view in ("closeup", "medium")
            or undecided
            or (shot.view in ("long", "outfield") and t - self._searched_t > _GLANCE_S)
        )
        if not wanted or self._credit < (0 if undecided else 1) or not settings.searches_per_s:
            return []
        self._credit -= 1
        self._searched_t = t
        return list(self._close.windows(shot, settings.search_height_px, kits))

    def _wide_windows(self, shot: ShotFrame, undecided: bool, kits: Sequence[np.ndarray]) -> list[Window]:
        t, picture = shot.frame.t, shot.frame.picture
        if t - self._hope_t > _HOPELESS_S:
            log.warning(
                "no shirt number has been legible in a minute of wide shots: "
                "they must be about %d pixels high. Zoom in, or use a higher resolution",
                2 * SMALLEST_PX,
            )
            self._hope_t = math.inf
        # A JPEG must be decoded whole for one tile, so it gets fewer looks with more tiles in each.
        tiles = 4 if picture.is_lazy else 1
        if (t - self._tiled_t) * self._settings.wide_tiles_per_s < tiles * (1 + picture.is_lazy) / (
            1 + undecided
        ):
            return []
        self._tiled_t = t
        if not undecided or not self._last_tiles:
            native_px = round(math.sqrt(picture.width * picture.height) * 3 / 4)
            self._last_tiles = [
                window for _ in range(tiles) for window in self._wide.windows(shot, max(native_px, 540), kits)
            ]
        return list(dict.fromkeys(self._last_tiles))
