"""Lays the scoreboard, the name card and the tags out on a picture."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from edge.config import DisplaySettings
from edge.on_screen import Card
from edge.outputs.drawing import designs
from edge.outputs.drawing.lettering import Lettering
from edge.outputs.drawing.paths import Paths
from edge.outputs.drawing.sprite import Rect
from edge.outputs.drawing.tags import TagPainter
from edge.state import ScoreLine, State

# A unit is a hundredth of the picture's shorter side, times `display.size`.
_CARD_UNITS, _BOARD_UNITS = 9.0, 4.6
_LEAST_CARD_PX, _LEAST_BOARD_PX = 24, 14
# Of the shorter side: screens that overscan lose their edges.
_MARGIN = 0.055
_SLIDE_S = 0.25


class Painter:
    """One for each run of pictures, since it remembers where things were."""

    def __init__(self, settings: DisplaySettings) -> None:
        self._settings, lettering = settings, Lettering(settings.font)
        self._tags = TagPainter(lettering, settings.most_tags)
        self._card_sprite = lru_cache(2)(partial(designs.name_card, lettering))
        self._board_sprite = lru_cache(2)(partial(designs.scoreboard, lettering))
        self._card: Card | None = None
        self._slid = self._t = 0.0

    def paint(self, planes: Sequence[np.ndarray], state: State, paths: Paths, t: float) -> None:
        """Onto the Y, U and V of a yuv420p picture that is the caller's own. `t` is that picture's time."""
        settings, (height, width) = self._settings, planes[0].shape
        unit_px = min(height, width) / 100 * settings.size
        taken = self._paint_scoreboard(planes, state, unit_px, t)
        if state.score and state.score.box:
            taken.append(Rect(*np.multiply(state.score.box, (width, height) * 2).round().tolist()))
        if settings.names in ("both", "cards"):
            self._slide_card(state, min(max(t - self._t, 0) / _SLIDE_S, 1))
            taken += self._paint_card(planes, unit_px)
        if settings.names in ("both", "tags"):
            self._tags.follow(state.players, paths, t)
            self._tags.paint(planes, self._tags.place((width, height), unit_px, taken))
        self._t = t

    def _paint_scoreboard(
        self, planes: Sequence[np.ndarray], state: State, unit_px: float, t: float
    ) -> list[Rect]:
        if not (score := _own_score(state, self._settings)):
            return []
        clock_s, height_px = state.clock.at(t) if state.clock else None, round(_BOARD_UNITS * unit_px)
        margin, width = _margin_px(planes), planes[0].shape[1]
        sprite = self._board_sprite(score, clock_s, max(_LEAST_BOARD_PX, height_px), width - 2 * margin)
        # Broadcasters keep theirs at the top left.
        left = width - margin - sprite.width if score.is_on_board else margin
        sprite.blend(planes, left, margin)
        return [Rect(left, margin, sprite.width, sprite.height)]

    def _slide_card(self, state: State, step: float) -> None:
        """A card slides out only while its name is still good. A cut or a hide takes it at once."""
        wanted = next(iter(state.cards), None)
        shown = next((card for card in state.names if self._card and card.person == self._card.person), None)
        if wanted:
            self._slid = min(1, (self._slid if wanted == shown else 0) + step)
            self._card = wanted
        else:
            self._slid = max(0, self._slid - step) if shown else 0
            self._card = shown if self._slid else None

    def _paint_card(self, planes: Sequence[np.ndarray], unit_px: float) -> list[Rect]:
        if not self._card:
            return []
        (height, width), margin = planes[0].shape, _margin_px(planes)
        height_px = max(_LEAST_CARD_PX, round(_CARD_UNITS * unit_px))
        sprite = self._card_sprite(self._card, height_px, width - 2 * margin)
        inset = round((margin + sprite.width) * (1 - (1 - self._slid) ** 3)) - sprite.width
        left = inset if self._settings.side == "left" else width - inset - sprite.width
        top = height - margin - sprite.height
        sprite.blend(planes, left, top)
        return [Rect(left, top, sprite.width, sprite.height)]


def _margin_px(planes: Sequence[np.ndarray]) -> int:
    return round(_MARGIN * min(planes[0].shape) / 2) * 2


def _own_score(state: State, settings: DisplaySettings) -> ScoreLine | None:
    """What our own scoreboard shows, if there is to be one. Before the first goal, it is 0 - 0."""
    if settings.scoreboard == "never":
        return None
    if state.score:
        return state.score if settings.scoreboard == "always" or not state.score.is_on_board else None
    if state.clock or (settings.scoreboard == "always" and state.match is not None):
        home, away, *_ = *(state.match or ()), None, None
        return ScoreLine(home, away, 0, 0, is_on_board=False)
    return None
